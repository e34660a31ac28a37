import gzip
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from warcio import ArchiveIterator

from crawl.web import moved, page, reply, run_crawl
from sitegrove_loaders.crawl import journal as journals
from sitegrove_loaders.crawl import probes
from sitegrove_loaders.crawl.journal import (
    Journal,
    JournalError,
    close_journal,
    journal_size,
    list_journals,
    prune_journals,
)

CHAIN = {
    "/": page("Home", "old", "lost", "a.pdf"),
    "/old": moved("/a"),
    "/a.pdf": reply("%PDF", content_type="application/pdf"),
    "/a": page("A", "b"),
    "/b": page("B", "c"),
    "/c": page("C"),
}
PAGES = {"/": "Home", "/a": "A", "/b": "B", "/c": "C"}
SCRIPT = """
import sys
from pathlib import Path
from crawl.web import run_crawl
{}
try:
    run_crawl(sys.argv[1], Path(sys.argv[2]), concurrency=1)
except BaseException as error:
    sys.exit(str(error))
"""
# Written by format 1. Never change it: later versions must go on reading it.
FROZEN = Path(__file__).with_name("journal-1")


def start_crawl(site, journal, prelude=""):
    return subprocess.Popen(
        [sys.executable, "-c", SCRIPT.format(prelude), f"{site.origin}/", journal],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        stderr=subprocess.PIPE,
        text=True,
    )


def responses(journal):
    found = {}
    for part in sorted(journal.glob("*/*.warc.gz")):
        with part.open("rb") as file:
            for record in ArchiveIterator(file):
                body = record.content_stream().read()
                if record.rec_type == "response":
                    path = "/" + record.rec_headers["WARC-Target-URI"].split("/", 3)[3]
                    found[path] = int(record.http_headers.get_statuscode()), body
    return found


def test_warcio_reads_every_response(site, crawl, journal):
    packed = reply(gzip.compress(b"<title>C</title>"), content_encoding="gzip")
    site.routes = CHAIN | {"/c": packed}
    crawl()
    found = responses(journal)
    assert set(found) == {*CHAIN, "/lost", "/robots.txt", "/sitemap.xml", f"/{probes.NAME}"}
    assert (found["/old"][0], found["/lost"][0]) == (301, 404)
    assert found["/c"] == (200, b"<title>C</title>")


@pytest.mark.parametrize("ending", ["kill"] if sys.platform == "win32" else ["kill", "interrupt"])
def test_a_stopped_crawl_goes_on_where_it_was(site, crawl, journal, ending):
    reached, released = threading.Event(), threading.Event()
    site.routes = CHAIN | {"/b": lambda _: (reached.set(), released.wait(60), [])[2]}
    # A shell starts background jobs with Ctrl-C ignored.
    prelude = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with start_crawl(site, journal, prelude) as process:
        assert reached.wait(60)
        process.kill() if ending == "kill" else process.send_signal(signal.SIGINT)
        message = process.communicate(timeout=60)[1]
    released.set()
    assert ending == "kill" or "--max-time 0" in message

    site.routes, site.requests = CHAIN, []
    saved = crawl(max_time=0)
    assert saved.pages == {"/": "Home", "/a": "A"}
    assert saved.origin.partial.startswith("the crawl was interrupted")
    assert not site.requests

    whole = crawl()
    assert (whole.pages, whole.origin.partial) == (PAGES, None)
    assert site.asked == ["/b", "/c"]


@pytest.mark.parametrize("end", [b"", bytes(8)], ids=["cut", "wrong checksum"])
def test_a_torn_record_is_cut_off_and_fetched_again(site, crawl, journal, end):
    site.routes = CHAIN
    crawl()
    (part,) = journal.glob("*/*.warc.gz")
    part.write_bytes(part.read_bytes()[:-8] + end)
    site.requests = []
    assert crawl().pages == PAGES
    assert [request.target for request in site.requests] == ["/robots.txt", f"/{probes.NAME}"]
    gzip.decompress(part.read_bytes())


def test_a_crawl_whose_analysis_was_not_stored_is_not_fetched_again(site, crawl):
    site.routes = CHAIN
    first = crawl()
    site.requests = []
    assert crawl().records == first.records
    assert site.asked == []


def test_a_later_crawl_reuses_what_is_unchanged(site, crawl, journal):
    date = "Sun, 06 Nov 1994 08:49:37 GMT"
    site.routes = CHAIN | {
        "/a": page("A", "b", etag='"1"'),
        "/b": page("B", "c", last_modified=date),
        "/c": page("C", etag='"old"'),
    }
    crawl()
    site.routes["/a"] = lambda r: reply(status=304 if r.headers["If-None-Match"] == '"1"' else 400)
    site.routes["/b"] = lambda r: reply(
        status=304 if r.headers["If-Modified-Since"] == date else 400
    )
    site.routes["/c"] = page("New")
    for _ in range(2):  # each crawl stands alone, so pruning loses no page
        close_journal(journal)
        prune_journals(journal, keep=1)
        result = crawl()
        assert result.pages == PAGES | {"/c": "New"}
        assert result.origin.notes == ("2 of the answers were unchanged since the last crawl.",)


def test_what_a_guest_saw_is_not_replayed_to_a_member(site, crawl):
    site.routes = CHAIN | {"/c": lambda r: page("Member" if r.headers["Cookie"] else "Guest")}
    assert crawl().pages["/c"] == "Guest"
    assert crawl(cookies="id=1").pages["/c"] == "Member"


@pytest.mark.parametrize(
    ("option", "form"), [("cookies", "id={}"), ("auth", "ada:{}"), ("headers", "X-Key: {}")]
)
def test_what_one_login_saw_is_replayed_only_to_that_login(site, crawl, option, form):
    site.routes = {"/": page("First")}
    crawl(**{option: form.format("one")})
    site.routes = {"/": page("Second")}
    assert crawl(**{option: form.format("one")}).pages == {"/": "First"}
    assert crawl(**{option: form.format("two")}).pages == {"/": "Second"}


def test_a_crawl_left_open_for_long_is_not_replayed(site, crawl, journal):
    site.routes = dict(CHAIN)
    crawl()
    for part in journal.glob("*/*.warc.gz"):
        os.utime(part, (1e9, 1e9))
    site.routes["/c"] = page("New")
    assert crawl().pages["/c"] == "New"


def test_a_time_cap_leaves_the_rest_for_the_next_run(site, crawl):
    site.routes = CHAIN | {"/b": reply(status=429, retry_after="59")}
    capped = crawl(max_time=3)
    assert capped.origin.partial.startswith("--max-time 3 was reached")
    assert capped.misses["/b"] == ("not_fetched", "the crawl ended first")
    site.routes, site.requests = CHAIN, []
    assert crawl().pages == PAGES
    assert "/" not in site.asked


def test_two_runs_at_once_both_get_the_whole_site(site, journal):
    both = threading.Barrier(2, timeout=30)
    site.routes = CHAIN | {"/b": lambda _: (both.wait(), CHAIN["/b"])[1]}
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(run_crawl, [f"{site.origin}/"] * 2, [journal] * 2))
    assert [result.pages for result in results] == [PAGES, PAGES]
    assert set(PAGES) <= set(responses(journal))


if sys.platform != "win32":  # which has no limit on a file's size to stand for a full disk

    def test_a_full_disk_is_named_and_loses_nothing(site, crawl, journal):
        site.routes = CHAIN | {"/b": page("B", "c", x=os.urandom(30_000).hex())}
        limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
        with start_crawl(site, journal, limit) as process:
            assert "the disk is full" in process.communicate(timeout=60)[1]
        assert "/a" in responses(journal)
        site.requests = []
        assert crawl().pages == PAGES
        assert site.asked == ["/b", "/c"]


def test_pruning_frees_old_crawls_but_none_in_use(site, crawl, journal):
    site.routes = CHAIN
    for _ in range(3):
        crawl()
        close_journal(journal)
    sizes = [info.size for info in list_journals(journal)]
    assert journal_size(journal) == sum(sizes) > 0
    assert prune_journals(journal, keep=1) == sum(sizes[:2])
    in_use = Journal(journal, "variant")
    assert prune_journals(journal, keep=0) == sizes[2]
    assert [info.closed for info in list_journals(journal)] == [False]
    in_use.close()


def test_a_journal_of_format_1_is_still_read(journal):
    shutil.copytree(FROZEN, journal, copy_function=shutil.copy)
    result = run_crawl("http://a.example/", journal, max_time=0)
    assert result.pages == PAGES
    assert result.redirects == {"/old": "/a"}
    assert result.misses == {
        "/lost": ("failed", "HTTP 404 Not Found"),
        "/a.pdf": ("not_html", "application/pdf"),
    }


def test_a_newer_journal_is_refused(site, crawl, monkeypatch):
    site.routes = CHAIN
    with monkeypatch.context() as later:
        later.setattr(journals, "FORMAT", 2)
        crawl()
    with pytest.raises(JournalError, match=r"format 2.*Upgrade"):
        crawl()
