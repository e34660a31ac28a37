"""Logins, proxies and TLS."""

import base64
import gzip
import socket
import ssl
import threading
from contextlib import closing

import pytest
import trustme

from crawl.web import Site, moved, page, reply, robots, run_crawl
from sitegrove.api.naming import locate
from sitegrove_loaders.crawl.options import CrawlOptions, crawl_options
from sitegrove_loaders.crawl.other_hosts import OtherHosts
from sitegrove_loaders.errors import SitegroveError, SourceError

SECRETS = {"auth": "ada:pw-secret", "headers": "X-Key: key-secret", "cookies": "id=jar-secret"}


def basic(login: str) -> str:
    return f"Basic {base64.b64encode(login.encode()).decode()}"


def secrets_in(request) -> list[str]:
    return [request.headers[n] for n in ("Authorization", "X-Key", "Cookie") if request.headers[n]]


@pytest.fixture
def secure(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with Site(context) as server:
        server.routes = {"/": page("Home", "a"), "/a": page("A")}
        yield server


def test_secrets_go_to_their_site_and_are_kept_nowhere(site, other, crawl, journal):
    site.routes = {
        "/robots.txt": moved(f"{other.origin}/robots.txt"),
        "/": page("Home", "a", "logout", set_cookie="fresh=set-secret"),
        "/a": page("A"),
    }
    other.routes = {"/robots.txt": robots()}
    result = crawl(**SECRETS)
    sent = [basic("ada:pw-secret"), "key-secret", "id=jar-secret; fresh=set-secret"]
    assert secrets_in(site.requests[-1]) == sent
    assert secrets_in(other.requests[0]) == []
    assert result.misses == {"/logout": ("not_fetched", "a link that acts: logout")}
    stored = b"".join(gzip.decompress(part.read_bytes()) for part in journal.glob("*/*.gz"))
    assert b"<title>A" in stored
    for text in (stored.decode(), repr(result), repr(CrawlOptions(**SECRETS))):
        assert "secret" not in text
        assert basic("ada:pw-secret") not in text


def test_a_login_in_the_address_is_used_and_not_shown(site, journal):
    site.routes = {"/": page("Home")}
    result = run_crawl(site.origin.replace("//", "//ada:p%40ss@") + "/", journal)
    assert site.requests[-1].headers["Authorization"] == basic("ada:p@ss")
    assert result.origin.location == f"{site.origin}/"


@pytest.mark.parametrize("pair", ["preview=Zx81kQp0Lm44secret", "password=secret"])
def test_a_token_in_the_address_goes_where_the_site_puts_it_and_nowhere_else(
    site, crawl, journal, pair
):
    links = (f"a?n=1&amp;{pair}", "open", f"/share?to=%2F%3F{pair.replace('=', '%3D')}")
    site.routes = {
        f"/?{pair}": moved(f"/en/?{pair}", 302),
        f"/en/?{pair}": page("Home", *links),
        f"/en/a?n=1&{pair}": page("A"),
        "/en/open": page("Open"),
    }
    for _ in ("live", "from the journal"):
        result = crawl(f"/?{pair}")
        assert result.pages == {"/en/": "Home", "/en/a?n=1": "A", "/en/open": "Open"}
        stored = b"".join(gzip.decompress(part.read_bytes()) for part in journal.glob("*/*.gz"))
        assert "secret" not in stored.decode() + repr(result)


def test_a_token_may_be_traded_for_a_cookie(site, crawl):
    site.routes = {
        "/?bypass=secret": moved("/", 307, set_cookie="in=1"),
        "/": lambda request: page("Home") if request.headers["Cookie"] else reply(status=401),
    }
    assert crawl("/?bypass=secret").pages == {"/": "Home"}


def test_a_refused_token_is_not_repeated(site, crawl):
    with pytest.raises(SourceError, match="HTTP 404") as refusal:
        crawl("/?api_key=secret")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "typed", ["ada:secret@a.example", "ada:se/cret@a.example:81/", "a.example/?token=secret"]
)
def test_an_address_without_its_scheme_is_refused_without_its_secret(typed):
    with pytest.raises(SourceError, match=r"a\.example") as refusal:
        locate(typed)
    assert "cret" not in str(refusal.value)


def test_another_host_gets_no_secret_and_has_its_own_rules(site, other):
    other.routes = {"/robots.txt": robots("User-agent: *", "Disallow: /b"), "*": page("A")}
    with closing(OtherHosts(f"{site.origin}/", CrawlOptions(delay=0, **SECRETS))) as hosts:
        assert hosts.get(f"{other.origin}/a").status == 200
        assert hosts.get(f"{other.origin}/b").state == "blocked"
    assert [secrets_in(request) for request in other.requests] == [[], []]


@pytest.mark.parametrize("honest", [True, False], ids=["at once", "when connecting"])
def test_a_public_site_cannot_lead_to_a_private_address(other, monkeypatch, honest):
    def addresses_of(url):
        return ["127.0.0.1"] if honest and url.startswith(other.origin) else []

    monkeypatch.setattr("sitegrove_loaders.crawl.reach._addresses_of", addresses_of)
    with closing(OtherHosts("http://a.example/", CrawlOptions(delay=0))) as hosts:
        assert hosts.get(f"{other.origin}/a").reason == "it is on a private address"
    assert not other.requests


def test_options_may_be_a_dictionary():
    assert crawl_options({"max_pages": 3}) == CrawlOptions(max_pages=3)
    with pytest.raises(SitegroveError, match="no option 'pages'"):
        crawl_options({"pages": 3})


def test_a_cookie_that_the_site_renews_replaces_the_given_one(site, crawl):
    site.routes = {"/": page("Home", "a", set_cookie="id=new")}
    crawl(cookies="id=old; lang=fr")
    assert site.requests[-1].headers["Cookie"] == "lang=fr; id=new"


def test_a_move_to_www_keeps_the_secrets_and_a_subdomain_gets_none(site, journal):
    site.routes = {
        "http://a.example/": moved("http://www.a.example/"),
        "http://www.a.example/": page("Home", "//blog.a.example/"),
        "http://blog.a.example/": page("Blog"),
    }
    proxy = site.origin.replace("//", "//me:word@")
    result = run_crawl("http://a.example/", journal, proxy=proxy, subdomains=True, **SECRETS)
    assert result.origin.scope.prefix == "http://www.a.example/"
    assert {r.target: len(secrets_in(r)) for r in site.requests if r.target.endswith("/")} == {
        "http://a.example/": 3,
        "http://www.a.example/": 3,
        "http://blog.a.example/": 0,
    }
    assert {r.headers["Proxy-Authorization"] for r in site.requests} == {basic("me:word")}


def test_the_environment_names_the_default_proxy(site, other, journal, monkeypatch):
    other.routes = {f"{site.origin}/": page("Through the proxy")}
    monkeypatch.setenv("http_proxy", other.origin)
    assert run_crawl(f"{site.origin}/", journal).pages == {"/": "Through the proxy"}


def test_a_move_to_https_sets_the_scope(site, secure, crawl, tmp_path):
    site.routes = {"/": moved(f"{secure.origin}/")}
    result = crawl(ca_bundle=tmp_path / "ca.pem")
    assert result.origin.scope.prefix == f"{secure.origin}/"
    assert result.pages == {"/": "Home", "/a": "A"}


def test_an_unknown_authority_is_refused(secure, journal):
    with pytest.raises(SourceError, match=r"certificate is not trusted.*--ca-bundle"):
        run_crawl(f"{secure.origin}/", journal)


def test_a_proxy_over_tls_must_be_trusted_too(secure, journal, tmp_path):
    secure.routes = {"http://a.example/": page("Through the proxy")}
    with pytest.raises(SourceError, match="certificate is not trusted"):
        run_crawl("http://a.example/", journal, proxy=secure.origin)
    assert not secure.requests
    trusted = {"proxy": secure.origin, "ca_bundle": tmp_path / "ca.pem"}
    assert run_crawl("http://a.example/", journal, **trusted).pages == {"/": "Through the proxy"}


@pytest.mark.parametrize(
    ("name", "value"),
    [("ALL_PROXY", "socks5://me:secret@127.0.0.1:1080"), ("REQUESTS_CA_BUNDLE", "absent.pem")],
)
def test_an_unusable_variable_is_named(secure, journal, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SourceError, match=name) as refusal:
        run_crawl(f"{secure.origin}/", journal)
    assert "secret" not in str(refusal.value)


def test_https_goes_through_a_proxys_tunnel(secure, journal, tmp_path):
    def relay(source, target):
        while data := source.recv(65536):
            target.sendall(data)

    def tunnel():
        client, _ = listener.accept()
        with client, socket.create_connection(secure.server_address) as server:
            heads.append(client.recv(65536))
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            threading.Thread(target=relay, args=(server, client), daemon=True).start()
            relay(client, server)

    heads: list[bytes] = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=tunnel, daemon=True).start()
        options = {"proxy": f"127.0.0.1:{listener.getsockname()[1]}", "concurrency": 1, **SECRETS}
        result = run_crawl(f"{secure.origin}/", journal, ca_bundle=tmp_path / "ca.pem", **options)
    assert result.pages == {"/": "Home", "/a": "A"}
    assert heads[0].startswith(b"CONNECT")
    assert b"secret" not in heads[0]


def test_a_proxys_refusal_is_named_without_its_password(site, secure, journal):
    site.routes = {"*": reply(status=407)}
    proxy = site.origin.replace("//", "//me:secret@")
    with pytest.raises(SourceError, match="the proxy answers HTTP 407") as refusal:
        run_crawl(f"{secure.origin}/", journal, proxy=proxy)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"max_pages": 0}, "--max-pages"),
        ({"max_depth": -1}, "--max-depth"),
        ({"delay": float("nan")}, "--delay"),
        ({"timeout": 0}, "--timeout"),
        ({"concurrency": 1000}, "--concurrency"),
        ({"order": "random"}, "--order"),
        ({"exclude": "*.pdf"}, "regular expression"),
        ({"user_agent": "a\r\nb"}, "--user-agent"),
        ({"headers": "X: secret\r\nY: 1"}, "header"),
        ({"cookies": "secret"}, "cookie"),
        ({"auth": "secret"}, "--auth"),
        ({"proxy": "socks5://me:secret@host"}, "--proxy"),
        ({"ca_bundle": "absent.pem"}, "--ca-bundle"),
    ],
)
def test_a_bad_option_is_named_without_showing_secrets(options, named):
    with pytest.raises(SitegroveError, match=named) as refusal:
        CrawlOptions(**options)
    assert "secret" not in str(refusal.value)
