import random
from dataclasses import replace

import pytest

from crawl.web import html, page, reply
from sitegrove_loaders.crawl import parsed
from sitegrove_loaders.crawl.journal import close_journal
from sitegrove_loaders.parse import pool
from sitegrove_loaders.records import Page

ROUTES = {"/": page("Home", "a", "b?via=1"), "/a": page("A"), "*": page("B")}


@pytest.fixture
def again(site, crawl, journal, monkeypatch):
    """After a first crawl, `again()` gives a new crawl and the paths that it had to parse."""
    site.routes = dict(ROUTES)
    crawl()
    paths, parse_pages = [], pool.parse_pages

    def watched(responses, options):
        paths.extend(response.url.removeprefix(site.origin) for response in responses)
        return parse_pages(responses, options)

    def run(**options):
        close_journal(journal)
        paths.clear()
        return crawl(**options), sorted(path for path in paths if "made-up" not in path)

    monkeypatch.setattr(pool, "parse_pages", watched)
    return run


def pages_of(result):
    return [replace(r, captured_at="") for r in result.records if isinstance(r, Page)]


def test_only_a_changed_page_is_parsed_again(site, again, journal):
    site.routes["/a"] = page("New")
    second, paths = again()
    assert (second.pages["/a"], paths) == ("New", ["/a"])
    third, paths = again()
    assert (pages_of(third), paths) == (pages_of(second), [])
    assert len(list(journal.glob("*/*.parsed"))) == 1


def test_a_kept_page_has_the_time_of_the_new_answer(again, monkeypatch):
    monkeypatch.setattr("sitegrove_loaders.crawl.fetch.now", lambda: "2031-01-01T00:00:00Z")
    times = {r.captured_at for r in again()[0].records if isinstance(r, Page)}
    assert times == {"2031-01-01T00:00:00Z"}


def test_a_changed_header_counts_as_a_change(site, again):
    site.routes["/a"] = page("A", x_robots_tag="noindex")
    result, paths = again()
    assert ([p.head.noindex for p in pages_of(result)], paths) == ([False, True, False], ["/a"])


def test_other_options_read_every_page_anew(again):
    assert again(ignored=("via",))[1] == ["/", "/a", "/b"]


@pytest.mark.parametrize(("name", "later"), [("FORMAT", 2), ("_parser_digest", lambda: b"")])
def test_another_version_reads_every_page_anew(again, monkeypatch, name, later):
    monkeypatch.setattr(parsed, name, later)
    assert again()[1] == ["/", "/a", "/b?via=1"]


def test_a_damaged_file_changes_no_result(again, journal):
    whole, chance = pages_of(again()[0]), random.Random(0)
    for _ in range(12):
        file = max(journal.glob("*/*.parsed"))
        data = bytearray(file.read_bytes())
        at = chance.randrange(len(data))
        data[at:] = chance.choice([b"", chance.randbytes(4) + data[at + 4 :]])
        file.write_bytes(data)
        assert pages_of(again()[0]) == whole


def test_pages_from_the_workers_are_kept_too(site, again):
    site.routes["/a"] = reply(html("Long", extra="<p>Tea is a drink.</p>" * 20_000))
    first, _ = again(workers=1)
    second, paths = again()
    assert (pages_of(second), paths) == (pages_of(first), [])
