import itertools

import pytest

from crawl.web import moved, page, reply, robots
from sitegrove_loaders.crawl.robots import MAX_ROBOTS_BYTES, Robots

ALL = "User-agent: *\n"
RULES = [
    (ALL + "Disallow: /a/\nAllow: /a/open", "/a/open", "/a/shut"),
    (ALL + "Disallow: /p\nAllow: /p\nDisallow: /q", "/p", "/q"),
    (ALL + "Disallow: /*.cgi$", "/x.cgi?a", "/x.cgi"),
    (ALL + "Disallow: /*?", "/x", "/x?a=1"),
    (ALL + "Disallow: /Staff # theirs", "/staff", "/Staff"),
    ("\ufeffUSER-AGENT:*\rDISALLOW:/a\r", "/b", "/a"),
    (ALL + "Disallow: /\n\nUser-agent: SiteGrove/2.0\nDisallow: /a", "/b", "/a"),
    (ALL + "Disallow: /a\n\nUser-agent: site\nUser-agent: sitegrove-x\nDisallow: /", "/b", "/a"),
    (ALL + "Disallow: /a\nUser-agent: x\nDisallow: /b\n" + ALL + "Disallow: /c", "/b", "/c"),
    (ALL + "Noindex: /\nSitemap: /s\n\nUser-agent: x\nDisallow: /a", "/b", "/a"),
    ("Disallow: /b\n" + ALL + "Disallow:\nDisallow: /a", "/b", "/a"),
    (ALL + "Disallow: /thé", "/the", "/th%C3%A9"),
    (ALL + "Disallow: /%7eada\nDisallow: /a%2fb", "/a/b", "/~ada"),
    (ALL + "Disallow: /%CC%E5", "/%D3%FD", "/%CC%E5"),
    (ALL + "Disallow: /file-%2A.html", "/file-1.html", "/file-*.html"),
    (ALL + "Disallow: /" + "*a" * 40 + "$", "/" + "a" * 200 + "b", "/" + "a" * 200),
]


@pytest.mark.parametrize(("text", "allowed", "barred"), RULES)
def test_rules_follow_rfc_9309(text, allowed, barred):
    rules = Robots(text.encode())
    assert rules.allows(f"http://a.example{allowed}")
    assert not rules.allows(f"http://a.example{barred}")


def test_an_empty_group_of_our_own_outranks_the_general_one():
    rules = Robots(b"User-agent: *\nDisallow: /\nUser-agent: sitegrove\nDisallow:")
    assert rules.allows("http://a.example/x")


def test_another_user_agent_adds_its_rules_to_ours():
    text = b"User-agent: sitegrove\nDisallow: /a\nUser-agent: ownbot\nDisallow: /b"
    rules = Robots(text, "Mozilla/5.0 (compatible; OwnBot/1.0)")
    assert [rules.allows(f"http://a.example/{name}") for name in "abc"] == [False, False, True]


def test_barred_pages_are_never_asked_for_even_through_a_redirect(site, crawl):
    site.routes = {
        "/robots.txt": robots(ALL, "Disallow: /staff"),
        "/": page("Home", "staff/a", "go"),
        "/go": moved("/staff/b"),
    }
    blocked = ("blocked", "barred by robots.txt")
    assert crawl().misses == {"/staff/a": blocked, "/staff/b": blocked}
    assert site.asked == ["/", "/go"]
    assert site.requests[0].headers["User-Agent"].startswith("sitegrove/")


def test_ignoring_robots_is_recorded(site, crawl):
    site.routes = {"/robots.txt": robots(ALL, "Disallow: /", "Crawl-delay: 900"), "/": page("Home")}
    result = crawl(ignore_robots=True)
    assert (result.pages, result.origin.robots_ignored) == ({"/": "Home"}, True)


@pytest.mark.parametrize("answer", [reply(status=401), reply(status=403), moved("/robots.txt")])
def test_an_unavailable_file_bars_nothing(site, crawl, answer):
    site.routes = {"/robots.txt": answer, "/": page("Home")}
    assert crawl().pages == {"/": "Home"}


def test_five_redirects_to_the_file_are_followed(site, crawl):
    steps = ["/robots.txt", "/1", "/2", "/3", "/4", "/5"]
    site.routes = {here: moved(there) for here, there in itertools.pairwise(steps)}
    site.routes |= {"/5": robots(ALL, "Disallow: /a"), "/": page("Home", "a")}
    assert crawl().misses == {"/a": ("blocked", "barred by robots.txt")}


def test_the_start_of_an_oversized_file_counts(site, crawl):
    text = robots(ALL, "#" * 600_000, "Disallow: /a", "#" * MAX_ROBOTS_BYTES, "Disallow: /")
    site.routes = {"/robots.txt": text, "/": page("Home", "a")}
    assert crawl().misses == {"/a": ("blocked", "barred by robots.txt")}


def test_crawl_delay_holds_whatever_the_delay_and_concurrency(site, crawl):
    site.routes = {"/robots.txt": robots(ALL, "Crawl-delay: 0.2"), "*": page("X", "a", "b", "c")}
    crawl()
    assert site.requests[-1].time - site.requests[0].time >= 0.6
