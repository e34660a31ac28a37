"""Links to other sites, each of which is a server of the test's own."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import sitegrove
from audit.garden import page
from sitegrove_loaders.crawl.other_hosts import OtherHosts
from sketch import write_site

STATUSES = {"/robots.txt": 200, "/fine": 200, "/moved": 301, "/members": 403}


@pytest.fixture
def other_site():
    """Its address, and the path and headers of each request that it got."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append((self.path, dict(self.headers)))
            body = b"User-agent: *\nDisallow: /barred\n"
            self.send_response(STATUSES.get(self.path, 404))
            self.send_header("Content-Length", str(len(body)))
            if self.path == "/moved":
                self.send_header("Location", "/nowhere")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_what_is_gone_is_found_politely_and_kept(other_site, serve, site_name, tmp_path):
    other, requests = other_site
    linked = ["/fine", "/gone", "/moved", "/members", "/barred", "/cart?add-to-cart=7"]
    write_site(tmp_path, {"/": page("Front", None, [other + path for path in linked])})
    options = sitegrove.CrawlOptions(delay=0, cookies="key=secret", auth="me:secret")
    sitegrove.analyze(serve(tmp_path), site=site_name, crawl=options)

    def gone(**options):
        found = sitegrove.audit(site_name, **options)
        return [sorted(f["urls"]) for f in found if f["finding"] == "broken-outside-link"]

    assert (gone(), requests) == ([], [])
    with pytest.warns(sitegrove.SitegroveWarning, match="3 of 6 addresses"):
        assert gone(outside_links=True) == [[f"{other}/gone", f"{other}/moved"]]
    asked = ["/fine", "/gone", "/members", "/moved", "/nowhere", "/robots.txt"]
    assert gone() == [[f"{other}/gone", f"{other}/moved"]]
    assert sorted(path for path, _ in requests) == asked
    assert not any({"Cookie", "Authorization", "Referer"} & set(sent) for _, sent in requests)


def test_only_ones_own_robots_rules_can_be_ignored(other_site):
    other, requests = other_site
    web = OtherHosts("http://127.0.0.1:1/", sitegrove.CrawlOptions(delay=0, ignore_robots=True))
    web.get(f"{other}/barred")
    web.close()
    assert [path for path, _ in requests] == ["/robots.txt"]
