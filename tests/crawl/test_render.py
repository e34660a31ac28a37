import pytest

from crawl.web import page, reply, robots
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Page

SHELL = reply("<!DOCTYPE html><title>Shell</title><body><script src=/static/app.js></script>")
APP = """
fetch('/private/data'); fetch('OTHER/data'); new WebSocket('OTHER'.replace('http', 'ws'));
new Image().src = 'OTHER/pixel'; fetch('/app/buy', {method: 'POST'});
fetch('/api' + location.pathname).then(answer => answer.json()).then(data => {
  document.title = data.title;
  document.body.innerHTML = data.links.map(href => `<a href="${href}">${href}</a>`).join(' ');
});
"""


def test_scripts_write_links_within_the_crawls_rules(site, other, crawl):
    site.routes = {
        "/robots.txt": robots("User-agent: *", "Disallow: /private"),
        "/static/app.js": reply(APP.replace("OTHER", other.origin), content_type="text/javascript"),
        "/app/": SHELL,
        "/app/a": SHELL,
        "/app/old": reply("<script>location.replace('new')</script>"),
        "/app/new": page("New"),
        "/api/app/": reply('{"title": "Home", "links": ["a", "old", "/outside"]}'),
        "/api/app/a": reply('{"title": "Thé", "links": []}'),
    }
    result = crawl("/app/", render=True, headers="X-Key: 1")
    assert result.pages == {"/app/": "Home", "/app/a": "Thé", "/app/old": "", "/app/new": "New"}
    assert f"{site.origin}/app/new" in {r.refresh for r in result.records if isinstance(r, Page)}
    assert sorted(site.asked) == sorted(set(site.routes) - {"/robots.txt"})
    assert all(request.headers["X-Key"] == "1" for request in site.requests)
    assert not other.requests
    assert "other hosts were not loaded" in result.origin.notes[0]
    assert "/private/data" in result.origin.notes[1]

    site.requests = []
    assert crawl("/app/", render=True, headers="X-Key: 1").records == result.records
    assert site.asked == []


def test_a_script_that_never_ends_costs_only_its_page(site, crawl):
    stuck = reply("<script>for (;;);</script>")
    site.routes = {"/": page("Home", "stuck", "ok"), "/stuck": stuck, "/ok": page("OK")}
    result = crawl(render=True, timeout=8)
    assert result.pages == {"/": "Home", "/ok": "OK"}
    assert "did not end within 8 s" in result.misses["/stuck"][1]


def test_a_missing_browser_is_named_before_any_request(site, crawl, monkeypatch, tmp_path):
    monkeypatch.setenv("SITEGROVE_CHROMIUM", str(tmp_path / "absent"))
    with pytest.raises(SitegroveError, match="SITEGROVE_CHROMIUM"):
        crawl(render=True)
    assert not site.requests
