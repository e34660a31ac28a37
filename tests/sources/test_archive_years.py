"""Archives that span years, hosts and users."""

import pytest

from sitegrove_loaders.dates import start_of
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.sources import SourceOptions, archive_in
from sitegrove_loaders.sources.archive.series import Every
from sources.making import http, misses, page, read, read_bytes, record, response, titles, write

OLD, NEW = "2011-03-01", "2019-09-01"


def crawl(day, host="", **pages):
    """A home page that links to each page."""
    own = (response(f"{host}/{name}", name, *links, day=day) for name, links in pages.items())
    return response(f"{host}/", f"Home {day[:4]}", *pages, day=day) + b"".join(own)


def answer(url, status, day, *headers):
    return record("response", url, http(b"", *headers, status=status), day)


def archive(folder, *records):
    return archive_in([write(folder, {"a.warc": b"".join(records)})])


@pytest.mark.parametrize(
    ("later", "lives"),
    [
        ([(404, NEW)], False),
        ([(410, "2011-03-08")], False),
        ([(404, "2015-01-01"), (503, NEW)], False),
        ([(404, "2009-01-01")], True),
        ([(404, OLD)], True),
        ([(503, NEW)], True),
        ([(403, NEW)], True),
        ([], True),
    ],
)
def test_only_a_later_404_or_410_ends_a_linked_page(tmp_path, later, lives):
    records = crawl(OLD, a=()) + response("/", "Home", "a", day=NEW)
    capture = read_bytes(tmp_path, "a.warc", records + b"".join(answer("/a", *at) for at in later))
    assert ("/a" in titles(capture), "/a" in misses(capture)) == (lives, not lives)


def test_a_redirect_years_later_is_no_passing_one(tmp_path):
    records = crawl(OLD, a=()) + crawl(NEW, b=()) + answer("/a", 302, NEW, "Location: /b")
    assert read_bytes(tmp_path, "a.warc", records).pages[1].aliases == ("https://site.test/a",)


def test_a_site_that_has_closed_names_its_last_date(tmp_path):
    with pytest.raises(SourceError, match=f"no page left.*--as-of {OLD}"):
        read_bytes(tmp_path, "a.warc", crawl(OLD) + answer("/", 410, NEW))


def test_an_old_site_is_not_mixed_into_the_new_one_unless_asked(tmp_path):
    records = crawl(OLD, about=["guestbook"], guestbook=(), links=()) + crawl(NEW, shop=["about"])
    capture = read_bytes(tmp_path, "a.warc", records)
    assert [*titles(capture)] == ["/", "/about", "/shop"]
    assert [r.reason for r in capture.resources] == ["last captured in 2011"]
    assert "years earlier" in capture.origin.partial
    assert "2 pages that only earlier crawls had (2011)" in capture.origin.notes[0]
    assert len(read(tmp_path, since="2011").pages) == 5
    assert [*titles(read(tmp_path, since="April 2011"))] == ["/", "/shop"]
    assert titles(read(tmp_path, as_of="2018"))["/"] == "Home 2011"


def test_last_years_pages_count_while_links_lead_to_them(tmp_path):
    records = crawl("2018-09-01", a=["b"], b=["c"], c=(), d=()) + response(
        "/", "Home", "a", day=NEW
    )
    capture = read_bytes(tmp_path, "a.warc", records)
    assert ([*titles(capture)], capture.origin.partial) == (["/", "/a", "/b", "/c"], None)
    assert len(read(tmp_path, max_pages=3).pages) == 3


def test_an_old_spelling_does_not_come_back_beside_the_new(tmp_path):
    old = response("/index.html", "Old", day=OLD) + response("/A/", "Old", day=OLD)
    assert [*titles(read_bytes(tmp_path, "a.warc", old + crawl(NEW, a=())))] == ["/", "/a"]


def test_one_stray_capture_does_not_outdate_a_site(tmp_path):
    orphans = b"".join(response(f"/{n}", "Page", day=OLD) for n in range(12))
    records = crawl(OLD) + orphans + response("/stray", "Stray", day=NEW)
    assert len(read_bytes(tmp_path, "a.warc", records).pages) == 14


def test_dates_that_leave_nothing_are_explained(tmp_path):
    write(tmp_path, {"a.warc": crawl(OLD)})
    with pytest.raises(SourceError, match=f"since 2012: its first is from {OLD}"):
        read(tmp_path, since="2012")
    with pytest.raises(SourceError, match="--since 2012 is later than --as-of 2011"):
        read(tmp_path, since="2012", as_of="2011")
    with pytest.raises(SourceError, match="--since 'soon' is not a date"):
        start_of("soon")


def test_a_site_that_moved_to_https_and_www_has_each_page_once(tmp_path):
    new = crawl(NEW, "https://www.site.test", a=["http://site.test/b"], b=())
    capture = read_bytes(tmp_path, "a.warc", crawl(OLD, "http://site.test", a=(), b=()) + new)
    assert capture.origin.scope.prefix == capture.origin.root == "https://www.site.test/"
    assert {p.captured_at[:10] for p in capture.pages} == {NEW}
    assert [p.aliases for p in capture.pages] == [(f"http://site.test/{p}",) for p in ("", *"ab")]


@pytest.mark.parametrize(
    ("every", "days"),
    [
        (Every.YEAR, ["2018-12-20", "2019-03-02"]),
        (Every.MONTH, ["2018-12-20", "2019-01-10", "2019-03-02"]),
        (Every.CRAWL, ["2018-12-20", "2019-01-03", "2019-01-10", "2019-03-02"]),
    ],
)
def test_a_series_has_a_snapshot_for_each_period(tmp_path, every, days):
    crawls = [crawl(day, a=()) for day in ("2018-12-20", "2019-01-03", "2019-01-10", "2019-03-01")]
    resumed, error = response("/b", "B", day="2019-03-02"), answer("/", 503, "2020-01-01")
    series = archive(tmp_path, *crawls, resumed, error).series(SourceOptions(), every)
    assert [taken_at[:10] for taken_at, _ in series] == days


def test_each_snapshot_of_a_series_has_the_pages_of_its_time(tmp_path):
    second = response("/", "Home", "a", "c", day="2019-02-01") + response(
        "/c", "c", day="2019-02-01"
    )
    found = archive(
        tmp_path, crawl("2019-01-01", a=(), b=()), second, answer("/a", 503, "2019-02-01")
    )
    pages = []
    for taken_at, options in found.series(SourceOptions(), Every.MONTH):
        capture = read(tmp_path, as_of=options.as_of, current_from=options.current_from)
        assert capture.origin.taken_at == taken_at
        pages.append([*titles(capture)])
    assert pages == [["/", "/a", "/b"], ["/", "/a", "/c"]]


def test_users_folders_are_sites_of_their_own(tmp_path):
    records = [
        response("/", "Campus", "~ada/", "~/media/map"),
        response("/~/media/map", "Map"),
        *(response(f"/%7Eada/notes/{n}", "Note") for n in range(5)),
        response("/~ada/", "Ada", "/"),
        response("/~bo/cv", "Bo"),
    ]
    sites = archive(tmp_path, *records).sites()
    assert [site.scope.removeprefix("https://site.test") for site in sites] == [
        "/~ada/",
        "/",
        "/~bo/",
    ]
    campus = read(tmp_path)
    assert ([*titles(campus)], campus.outside) == (["/", "/~/media/map"], (sites[0].scope,))
    assert len(read(tmp_path, scope="site.test/~ada").pages) == 6


def test_what_other_sites_only_frame_is_a_widget(tmp_path):
    frames = b'<iframe data-src="//maps.test/view?at=1&amp;z=2"></iframe><iframe src=//club.test/>'
    found = archive(
        tmp_path,
        record("response", "/", http(page("Home", "http://baker.test/") + frames)),
        response("https://maps.test/view?at=1&z=2&origin=site.test", "Map"),
        *(response(f"https://www.video.test/embed/{n}", "Player") for n in range(4)),
        response("https://chat.test/box", "Chat"),
        record(
            "request", "https://chat.test/box", b"GET /box HTTP/1.1\r\nSec-Fetch-Dest: iframe\r\n"
        ),
        response("http://baker.test/", "One page"),
        crawl("2024-05-01", "https://club.test", a=(), b=()),
    )
    widgets = sorted(site.scope.split("/")[2] for site in found.widgets(found.sites()))
    assert widgets == ["chat.test", "maps.test", "www.video.test"]
