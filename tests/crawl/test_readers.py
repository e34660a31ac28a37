"""URLs, robots files and sitemaps, whole and mutated."""

import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegrove_loaders import sitemaps
from sitegrove_loaders.crawl.robots import Robots
from sitegrove_loaders.errors import PageError
from sitegrove_loaders.records import Scope
from sitegrove_loaders.sitemaps import read_sitemap
from sitegrove_loaders.urls import folder_of, in_scope, normalize, resolve, resolver, twin_key

BASE = "http://a.example/d/page?q=1"
A, B = "http://a.example/a?x=1&y=2", "http://a.example/th%C3%A9"
ENTRIES = (
    "<url><loc>http://a.example/a?x=1&amp;y=2</loc></url><url><loc>http://a.example/thé</loc></url>"
)
XML = f'<?xml version="1.0" encoding="UTF-8"?><urlset xmlns="urn:sitemap">{ENTRIES}</urlset>'
SITEMAPS = {
    "plain": XML.encode(),
    "gzip": gzip.compress(XML.encode(), mtime=0),
    "mark": XML.encode("utf-8-sig"),
    "utf-16": XML.replace("UTF-8", "UTF-16").encode("utf-16"),
    "latin-1": XML.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
    "warning first": f"\n\n<b>Warning</b>: slow query\n{XML}".encode(),
    "bare ampersand": XML.replace("&amp;", "&").encode(),
    "cdata": XML.replace("&amp;", "&")
    .replace("<loc>", "<loc>\n<![CDATA[")
    .replace("</loc>", "]]> </loc>")
    .encode(),
    "prefix": XML.replace("<u", "<s:u")
    .replace("</u", "</s:u")
    .replace("xmlns", "xmlns:s")
    .encode(),
    "images": XML.replace(
        "</url>", '<i:image xmlns:i="urn:i"><i:loc>http://a.example/p.png</i:loc></i:image></url>'
    ).encode(),
    "cut": XML.removesuffix("</url></urlset>").encode(),
    "lines": f"\ufeff{A}\r\n\r\n  http://a.example/thé \r{A}".encode(),
    "rss": f"<rss><link>{BASE}</link><item><link>{A}</link></item><item><link>{B}</link>".encode(),
    "atom": (
        f'<feed><entry><link href="{A}"/><link rel="edit" href="http://a.example/e"/></entry>'
        f'<entry><link rel="alternate" href="{B}"/></entry></feed>'
    ).encode(),
}
ROBOTS = (
    b"User-agent: *\nDisallow: /a*$\nAllow: /%C3%A9\nCrawl-delay: 1\nSitemap: http://a.example/s"
)
HREFS = [
    b"../a b/%7e%c3%a9;jsessionid=1?utm_x=1&k=%2f#f",
    b"HTTPS://u:p@B.example:443/./x/",
    b"//[::1]/",
]
SPLINTERS = st.sampled_from([*(bytes([c]) for c in b"%/\\.?#&;=:@[]<>*$ \t\n\0\xff"), b"%2", b".."])


@st.composite
def mutated(draw, originals):
    data = draw(st.sampled_from(originals))
    for _ in range(draw(st.integers(1, 5))):
        at = draw(st.integers(0, len(data)))
        data = (
            data[:at]
            + draw(SPLINTERS | st.binary(max_size=3))
            + data[at + draw(st.integers(0, 4)) :]
        )
    return data


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("", BASE),
        ("#top", BASE),
        ("?p=2", "http://a.example/d/page?p=2"),
        (" x\n.html ", "http://a.example/d/x.html"),
        ("\u3000x\u00a0", "http://a.example/d/%E3%80%80x%C2%A0"),
        ("x #top", "http://a.example/d/x%20"),
        ("..\\..\\%2e%2e/x", "http://a.example/x"),
        ("HTTP://u:p@A.example:80", "http://a.example/"),
        ("//bücher.example/", "http://xn--bcher-kva.example/"),
        ("http:x", "http://a.example/d/x"),
        ("%7eada/%c3%a9%2f", "http://a.example/d/~ada/%C3%A9%2F"),
        ("100%", "http://a.example/d/100%"),
        ("x;jsessionid=1?a=1&PHPSESSID=2&utm_source=3", "http://a.example/d/x?a=1"),
        ("x?a=1;PHPSESSID=0123456789abcdef", "http://a.example/d/x?a=1"),
        ("/(S(lit3py55t21z5v55vlm25s55))/x.aspx", "http://a.example/x.aspx"),
        ("x?sid=7&s=tea", "http://a.example/d/x?sid=7&s=tea"),
        ("x?PHPSESSID=1f;topic=5", "http://a.example/d/x?topic=5"),
        ("x?sid=2004051112345678", "http://a.example/d/x?sid=2004051112345678"),
        ("..;jsessionid=1/x", "http://a.example/x"),
        ("%2%45%2%45/x", "http://a.example/d/%252E%252E/x"),
        (
            "x?session_id=4f9a01c2&sessionid=12",
            "http://a.example/d/x?session_id=4f9a01c2&sessionid=12",
        ),
        ("mailto:a@a.example", None),
        ("http://[site", None),
    ],
)
def test_an_href_has_one_normal_form(href, url):
    assert resolve(BASE, href) == url


def test_a_query_is_escaped_in_its_pages_encoding():
    assert resolve(BASE, "é?é=€中", "cp1252") == "http://a.example/d/%C3%A9?%E9=%80%26%2320013%3B"


@settings(max_examples=400)
@given(mutated(HREFS), st.sampled_from(["utf-8", "gb18030"]))
def test_a_mutated_href_gives_a_stable_address_or_none(href, encoding):
    url = resolve(BASE, href.decode(errors="surrogateescape"), encoding)
    if url is not None:
        assert normalize(url) == url
        assert url.isascii() and "#" not in url
        assert in_scope(Scope(folder_of(url)), url)
        assert twin_key(url)


@settings(max_examples=200)
@given(mutated(HREFS))
def test_a_link_that_other_pages_had_still_starts_from_its_own_page(href):
    href = href.decode(errors="surrogateescape")
    for base in (BASE, "http://a.example/", "https://a.example/d/", "http://b.example/e/f"):
        for reading in (("utf-8", ()), ("gb18030", ()), ("utf-8", ("*",))):
            assert resolver(base, *reading)(href) == resolve(base, href, *reading)


@pytest.mark.parametrize("name", SITEMAPS)
def test_a_sitemap_is_read_however_it_is_saved(name):
    assert read_sitemap(SITEMAPS[name]) == ((A, B), (), {})


def test_entities_in_a_sitemap_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("secret")
    entity = f'<!DOCTYPE u [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    text = f"{entity}<urlset><url><loc>http://a.example/&e;</loc></url></urlset>"
    assert read_sitemap(text.encode()).pages == ("http://a.example/&e;",)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"<html><p>http://a.example/", "not a sitemap"),
        (b"Not found", "not a sitemap"),
        (SITEMAPS["gzip"][:-20], "cut short"),
        (gzip.compress(bytes(2 << 20)), "more than 1 MiB"),
        (b"http://a.example/\n" * 11, "more than 10 addresses"),
    ],
    ids=range(5),
)
def test_what_is_no_sitemap_or_too_large_is_named(content, reason, monkeypatch):
    monkeypatch.setattr(sitemaps, "MAX_SITEMAP_BYTES", 1 << 20)
    monkeypatch.setattr(sitemaps, "MAX_SITEMAP_URLS", 10)
    with pytest.raises(PageError, match=reason):
        read_sitemap(content)


@settings(max_examples=300)
@given(mutated(list(SITEMAPS.values())))
def test_a_mutated_sitemap_gives_addresses_or_a_named_error(content):
    with suppress(PageError):
        assert all(normalize(url) == url for url in read_sitemap(content, BASE).pages)


@settings(max_examples=200)
@given(mutated([ROBOTS]), mutated(HREFS))
def test_a_mutated_robots_file_does_not_void_the_rules_after_it(content, href):
    rules = Robots(b"#\n" + content + b"\nDisallow:\nUser-agent: sitegrove\nDisallow: /private")
    url = resolve(BASE, href.decode(errors="replace")) or BASE
    assert rules.allows(url)
    assert not rules.allows("http://a.example/private")
    assert rules.delay == 0
