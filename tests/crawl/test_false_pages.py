"""What a live site adds to telling stand-ins: made-up addresses, redirects and the journal."""

import pytest

from crawl.web import html, moved, page, reply
from sitegrove_loaders.errors import SourceError

HOME = reply(
    html("Apiary", "/honey", "/wax", "/lost", extra="<p>Bees since 1921, on the moor.</p>")
)
REAL = {"/": HOME, "/honey": page("Honey", "/"), "/wax": page("Wax", "/")}


def outcome(site, capture):
    causes = {r.url.removeprefix(site.origin): r.cause for r in capture.resources}
    return {p.url.removeprefix(site.origin) for p in capture.pages}, causes


def in_basque(request):
    text = f"<p>Ez dago {request.target} orririk. Eskaera {request.time}.</p>"
    return reply(html("Erlategia", "/", extra=text))


@pytest.mark.parametrize("rest", [in_basque, HOME], ids=["unknown words", "the home page"])
def test_what_any_address_gets_is_no_page(site, crawl, rest):
    site.routes = REAL | {"*": rest}
    capture = crawl().capture()
    assert outcome(site, capture) == (set(REAL), {"/lost": "not_found"})
    assert capture.origin.partial is None


def test_an_error_page_that_unknown_addresses_redirect_to_is_none_either(site, crawl):
    site.routes = REAL | {"/akatsa": in_basque, "*": moved("/akatsa", 302)}
    assert outcome(site, crawl().capture()) == (set(REAL), {"/lost": "", "/akatsa": "not_found"})


def test_a_folder_may_have_a_catch_all_of_its_own(site, crawl):
    site.routes = REAL | {"/wax": page("Wax", "/shop/a", "/shop/b")}
    site.routes["*"] = lambda r: in_basque(r) if "/shop/" in r.target else reply(status=404)
    assert outcome(site, crawl().capture())[0] == set(REAL)


def test_the_page_that_a_catch_all_falls_back_on_stays(site, crawl):
    site.routes = REAL | {"*": REAL["/honey"]}
    assert outcome(site, crawl().capture()) == (set(REAL), {"/lost": "not_found"})


def test_an_applications_empty_shell_is_no_broken_link(site, crawl):
    site.routes = {"*": reply("<title>App</title><div id=app></div><script src=/a.js></script>")}
    capture = crawl(seeds=[f"{site.origin}/a", f"{site.origin}/b"]).capture()
    assert not [resource for resource in capture.resources if resource.state == "failed"]


def test_one_page_at_every_address_is_not_called_the_whole_site(site, crawl):
    site.routes = {"*": reply(html("Erlategia", extra="<p>Laster itzuliko gara, barkatu.</p>"))}
    assert "every address shows one page" in crawl().capture().origin.blocked


def test_a_notice_is_not_replayed_once_it_is_gone(site, crawl):
    site.routes = {"*": page("Wartungsarbeiten")}
    with pytest.raises(SourceError, match="maintenance"):
        crawl().capture()
    site.routes = REAL
    assert set(crawl().pages) == set(REAL)


@pytest.mark.parametrize("wall", [reply(status=403), page("Are you a robot?")])
def test_a_ban_ends_the_crawl_and_the_next_run_goes_on(site, crawl, wall):
    paths = [f"/{one}{other}" for one in "ghijklmn" for other in "opqrstuv"]
    pages = {"/": page("Home", *paths), **{path: page(path[1:]) for path in paths}}
    site.routes = {
        "*": lambda r: wall if len(site.asked) > 9 else pages.get(r.target, reply(status=404))
    }
    origin = crawl(delay=0.01).capture().origin
    assert "began to refuse" in origin.blocked
    assert len(site.asked) < len(paths)
    site.routes = pages
    assert len(crawl().capture().pages) == len(pages)
