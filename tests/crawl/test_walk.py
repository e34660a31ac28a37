import gzip
import itertools
import random
import time

import pytest

from crawl.web import html, moved, page, reply, robots, run_crawl, urlset
from sitegrove_loaders.crawl.frontier import Frontier, Visit
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.start import scope_prefix
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import Listed, Page

TREE = {
    "/": page("Home", "a", "b"),
    "/a": page("A", "aa"),
    "/b": page("B", "bb"),
    "/aa": page("AA", "aaa"),
    "/aaa": page("AAA"),
    "/bb": page("BB"),
}


def test_a_crawl_stays_in_its_folder_and_asks_once(site, other, crawl):
    outside = ("/news", "/docs-old/a", f"{other.origin}/docs/", "..%2Fnews", "%2e%2e/news")
    site.routes = {
        "/docs/": page("Docs", "a", "a#top", "a?utm_source=x", "out", *outside),
        "/docs/a": page("A", "./"),
        "/docs/out": moved(f"{other.origin}/docs/"),
    }
    result = crawl("/docs/")
    assert result.pages == {"/docs/": "Docs", "/docs/a": "A"}
    assert sorted(site.asked) == ["/docs/", "/docs/a", "/docs/out"]
    assert not other.requests
    assert result.origin.partial is None


def test_head_relations_and_refreshes_are_followed(site, crawl):
    head = "<link rel=next href=n><link rel=prev href=p><link rel=up href=u>"
    site.routes = {
        "/": reply(html("Home", "stub", "header", extra=head)),
        "/stub": reply('<meta http-equiv=refresh content="0; url=by-meta">'),
        "/header": reply(refresh="0; URL='by-header'"),
        **{path: page("X") for path in ("/n", "/p", "/u", "/by-meta", "/by-header")},
    }
    result = crawl()
    assert set(result.pages) == set(site.routes)
    refreshes = {r.refresh for r in result.records if isinstance(r, Page)}
    assert refreshes == {None, f"{site.origin}/by-meta", f"{site.origin}/by-header"}


def test_redirects_converge_on_one_request(site, crawl):
    site.routes = {
        "/": page("Home", "old", "older", "new", "raw"),
        "/older": moved("old", 307),
        "/old": moved("new#part"),
        "/new": page("New"),
        "/raw": moved("/f\xeate 1"),
        "/f%EAte%201": page("Party"),
    }
    assert crawl().redirects == {"/older": "/old", "/old": "/new", "/raw": "/f%EAte%201"}
    assert site.asked.count("/new") == 1


def test_loops_and_endless_chains_fail_under_the_address_linked(site, crawl):
    site.routes = {
        "/": page("Home", "ping", "self", "0"),
        "/robots.txt": robots(),
        "/ping": moved("/pong"),
        "/pong": moved("/ping"),
        "/self": moved("/self"),
        "*": lambda request: moved(str(int(request.target[1:]) + 1)),
    }
    assert crawl().misses == {
        "/ping": ("failed", "redirect loop"),
        "/self": ("failed", "redirect loop"),
        "/0": ("failed", "more than 20 redirects"),
    }


@pytest.mark.parametrize("gated", ["/", "/a"])
def test_a_detour_that_sets_a_cookie_is_no_loop(site, crawl, gated):
    pages = {"/": page("Home", "a"), "/a": page("A")}
    site.routes = pages | {
        gated: lambda r: pages[gated] if r.headers["Cookie"] == "ok=1" else moved("/gate", 302),
        "/gate": moved(gated, 302, set_cookie="ok=1; Path=/"),
    }
    result = crawl()
    assert (result.pages, result.misses) == ({"/": "Home", "/a": "A"}, {})


def test_a_redirect_that_only_adds_a_session_id_is_no_loop(site, crawl):
    site.routes = {"/": moved("/;jsessionid=AB12", 302), "/;jsessionid=AB12": page("Home")}
    assert crawl().pages == {"/": "Home"}


@pytest.mark.parametrize(
    ("typed", "arrived", "prefix"),
    [
        ("http://a.example/", "https://www.a.example/en/home", "https://www.a.example/"),
        ("http://a.example/docs", "http://a.example/docs/", "http://a.example/docs/"),
        ("http://a.example/docs/", "http://a.example/docs/v2/", "http://a.example/docs/"),
        ("http://a.example/docs/", "http://a.example/manual/x", "http://a.example/manual/"),
    ],
)
def test_the_scope_follows_the_start(typed, arrived, prefix):
    assert scope_prefix(typed, arrived) == prefix


def test_patterns_and_ignored_parameters_choose_pages(site, crawl):
    site.routes = {"/": page("Home", "a1?sort=up", "a1", "a2", "b"), "/a1": page("A1")}
    result = crawl(include=r"/a\d", exclude="2$", ignored=("sort",))
    assert site.asked == ["/", "/a1"]
    assert result.misses == {
        "/a2": ("not_fetched", "matches --exclude"),
        "/b": ("not_fetched", "matches no --include"),
    }


def test_subdomains_are_crawled_only_on_request(site, journal, tmp_path):
    site.routes = {
        "http://www.a.example/": page("Home", "//blog.a.example/", "//not-a.example/"),
        "http://blog.a.example/": page("Blog"),
    }
    start = "http://www.a.example/"
    assert len(run_crawl(start, tmp_path / "plain", proxy=site.origin).pages) == 1
    assert len(run_crawl(start, journal, proxy=site.origin, subdomains=True).pages) == 2
    assert "http://not-a.example/" not in site.asked


def test_the_page_cap_leaves_the_rest_not_fetched(site, crawl):
    site.routes = TREE
    result = crawl(max_pages=4)
    assert sorted(site.asked) == ["/", "/a", "/aa", "/b"]
    assert result.misses == dict.fromkeys(("/bb", "/aaa"), ("not_fetched", "beyond --max-pages"))
    assert result.origin.partial == "--max-pages 4 was reached"


def test_a_cap_that_cuts_nothing_is_not_partial(site, crawl):
    site.routes = TREE
    assert crawl(max_pages=6).origin.partial is None


@pytest.mark.parametrize("order", ["breadth", "depth", "topics"])
def test_depth_counts_the_shortest_path(site, crawl, order):
    site.routes = TREE | {"/b": page("B", "aaa"), "/aaa": page("AAA", "deep")}
    result = crawl(max_depth=2, order=order, concurrency=1)
    assert set(result.pages) == {"/", "/a", "/b", "/aa", "/aaa"}
    assert result.misses == {"/deep": ("not_fetched", "beyond --max-depth")}


def test_depth_order_goes_down_before_it_goes_across(site, crawl):
    site.routes = {"/": page("Home", *"abcdefgh"), "/robots.txt": robots()}
    site.routes["*"] = lambda request: page("X", request.target + "x")
    assert "/axxx" in crawl(order="depth", concurrency=1, max_pages=9).pages


@pytest.mark.parametrize("order", ["breadth", "depth", "topics"])
def test_a_capped_crawl_does_not_depend_on_timing(site, tmp_path, order):
    def answer(request):
        time.sleep(random.random() / 100)
        chance = random.Random(request.target)
        return page("X", *("".join(chance.choices("abcdef", k=3)) for _ in range(4)))

    site.routes = {"*": answer}
    first, second = (
        run_crawl(f"{site.origin}/", tmp_path / name, max_pages=40, order=order) for name in "12"
    )
    assert len(first.pages) == 40
    assert (list(first.pages), first.misses) == (list(second.pages), second.misses)


def test_topics_order_takes_the_site_map_and_then_a_page_of_each_folder(site, crawl):
    news = [f"/news/{letter}" for letter in "abcdefghijkl"]
    site.routes = {"/": page("Home", *news, "sitemap.html"), "*": page("Leaf")}
    site.routes["/sitemap.html"] = page("Map", "/tea/a", "/tea/b", "/jam/a", "/jam/b")
    pages = crawl(order="topics", concurrency=1, max_pages=6).pages
    assert set(pages) == {"/", "/sitemap.html", "/news/a", "/news/b", "/tea/a", "/jam/a"}


def filters_in_query(request):
    chosen = set(request.target.partition("?")[2].split("&")) - {""}
    more = (sorted({*chosen, f"{name}={value}"}) for name in "abcde" for value in "xyz")
    return page("Shop", *("?" + "&amp;".join(pairs) for pairs in more))


def filters_in_path(request):
    return page("Shop", *(f"{name}/" for name in ("red", "blue", "small", "large", "new")))


def calendar(request):
    month = int(request.target.strip("/").rpartition("/")[2])
    return page("Month", *(f"/shop/{month + step}/" for step in range(1, 13)))


@pytest.mark.parametrize("trap", [filters_in_query, filters_in_path, calendar])
def test_a_trap_does_not_use_up_the_cap(site, crawl, trap):
    chain = [f"/{letter}" for letter in "abcdefghij"]
    site.routes = {here: page("Real", there) for here, there in itertools.pairwise(chain)}
    site.routes |= {"/": page("Home", "/shop/1/", "/a"), "/j": page("End"), "*": trap}
    site.routes["/robots.txt"] = robots()
    assert set(chain) <= set(crawl(max_pages=45).pages)


def test_relative_links_on_a_catch_all_page_come_to_an_end(site, crawl):
    site.routes = {"*": page("Any", "a/", "b/")}
    assert len(crawl().pages) == 7


def test_a_path_that_repeats_itself_comes_to_an_end(site, crawl):
    site.routes = {"*": lambda request: page("z" * len(request.target), "a/")}
    assert len(crawl().pages) == 13


def test_sitemaps_lead_to_pages_that_nothing_links_to(site, other, crawl):
    at = site.origin
    parts = (f"{at}/all.xml", f"{at}/1.gz", f"{at}/gone.xml", f"{other.origin}/2.xml")
    index = "".join(f"<sitemap><loc>{url}</loc></sitemap>" for url in parts)
    lines = f"{at}/docs/orphan\n{at}/outside\n{other.origin}/docs/x"
    site.routes = {
        "/robots.txt": robots("Sitemap: /moved.xml"),
        "/moved.xml": moved("/all.xml"),
        "/all.xml": reply(f"<sitemapindex>{index}</sitemapindex>"),
        "/1.gz": reply(gzip.compress(lines.encode()), content_type="application/gzip"),
        "/docs/": page("Docs"),
        "/docs/orphan": page("Orphan"),
    }
    result = crawl("/docs/")
    assert result.pages == {"/docs/": "Docs", "/docs/orphan": "Orphan"}
    assert [r.url for r in result.records if isinstance(r, Listed)] == [f"{at}/docs/orphan"]
    assert result.misses == {"/gone.xml": ("failed", "HTTP 404 Not Found")}
    assert "gone.xml was not read" in result.origin.notes[0]
    assert not other.requests


def test_linked_pages_come_before_those_only_in_a_sitemap(site, crawl):
    listed = urlset(*(f"{site.origin}/{name}" for name in ("x", "y", "z", "aaa")))
    site.routes = TREE | {"/robots.txt": robots("Sitemap: /map.xml"), "/map.xml": listed}
    site.routes["*"] = page("Orphan")
    assert set(crawl(max_pages=6).pages) == set(TREE)


def test_sitemaps_are_read_only_as_far_as_the_cap_can_use_them(site, crawl, monkeypatch):
    monkeypatch.setattr("sitegrove_loaders.crawl.crawler._LEAST_LISTED", 0)
    maps = {f"/{n}.xml": urlset(*(f"{site.origin}/{n}{name}" for name in "abcd")) for n in range(9)}
    site.routes = {"/robots.txt": robots(*(f"Sitemap: {path}" for path in maps)), **maps}
    site.routes["*"] = page("Any")
    assert "only up to 4 addresses" in crawl(max_pages=2).origin.notes[0]
    assert "/2.xml" not in site.asked


def test_the_start_may_be_a_sitemap(site, crawl):
    site.routes = {"/maps/pages": urlset(f"{site.origin}/aa", f"{site.origin}/x/y"), **TREE}
    result = crawl("/maps/pages")
    assert result.origin.root == result.origin.scope.prefix == f"{site.origin}/"
    assert set(result.pages) == set(TREE)


def test_a_list_is_crawled_within_its_common_folder(site, other, crawl):
    site.routes = {"/d/x/a": page("A", "/out"), "/d/y/b": page("B")}
    seeds = [f"{site.origin}/d/x/a", f"{site.origin}/d/y/b", f"{other.origin}/d/"]
    result = crawl("/d/x/a", seeds=seeds)
    assert result.origin.scope.prefix == f"{site.origin}/d/"
    assert (result.pages, result.misses) == ({"/d/x/a": "A", "/d/y/b": "B"}, {})
    assert "1 of the listed addresses" in result.origin.notes[0]


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({}, "HTTP 404"),
        ({"/robots.txt": robots("User-agent: *", "Disallow: /")}, "barred by robots.txt"),
        ({"/robots.txt": reply(status=500)}, "robots.txt answers HTTP 500"),
        ({"/robots.txt": robots("User-agent: *", "Crawl-delay: 900")}, "--delay 900 accepts"),
        ({"/d/": reply(status=401)}, "wants a login"),
        ({"/d/": moved("/login?next=/d/"), "/login?next=/d/": page("In")}, "looks like a login"),
        ({"/d/": moved("/d/")}, "redirect loop"),
        ({"/d/": reply("%PDF", content_type="application/pdf")}, "neither a web page nor"),
    ],
)
def test_a_crawl_without_a_page_names_the_cause(site, crawl, journal, routes, cause):
    site.routes = routes
    with pytest.raises(SourceError, match=cause):
        crawl("/d/")
    assert not list(journal.iterdir())


def test_a_start_that_moves_to_another_host_is_not_followed(site, other, crawl):
    site.routes = {"/": moved(f"{other.origin}/")}
    with pytest.raises(SourceError, match=f"redirects off the site, to {other.origin}/"):
        crawl()
    assert not other.requests


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({"/robots.txt": robots("User-agent: *", "Disallow: /a")}, "robots.txt bars 1"),
        ({"/a": moved("/sign-in"), "/sign-in": page("Who are you?")}, "want a login"),
        ({"/a": moved("http://elsewhere.example/")}, "redirect off the site"),
        ({"/": reply("<div id=app></div><script src=app.js></script>")}, "--render"),
    ],
)
def test_a_nearly_empty_crawl_names_the_cause(site, crawl, routes, cause):
    site.routes = {"/": page("Home", "a"), **routes}
    assert cause in crawl().origin.notes[0]


def test_idle_connections_are_filled_from_the_next_tier_with_a_share_of_the_cap():
    frontier = Frontier(CrawlOptions(max_pages=32))
    for month in range(2, 12):
        frontier.offer(Visit(f"http://a.example/{month}"), "http://a.example/1")
    taken = list(iter(lambda: frontier.pop(under_way=1), None))
    assert len(taken) == 4 + 2  # the first tier, and a sixteenth of the cap
    assert frontier.pop(under_way=0) == Visit("http://a.example/8")
