import json
from dataclasses import replace

import pytest

from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.production import is_private
from sitegrove_loaders.parse.page import parse_page
from sitegrove_loaders.records import Listed, Origin, ParseOptions, Response, Scope
from sitegrove_loaders.sitemaps import read_sitemap
from sketch import BASE, capture_of, html, path_of

LIVE = "https://www.live.example"


def canonical(url):
    return f'<link rel=canonical href="{url}">'


def answered(head="", body="", **headers):
    markup = html("Page", head=head, body=body).encode()
    page = parse_page(Response(f"{BASE}/a/page", markup, "text/html", **headers), ParseOptions())
    return capture_of({"/": html("Home")}, page).pages[1]


@pytest.mark.parametrize(
    ("head", "header", "reason"),
    [
        ("<meta name=BingBot content=NoIndex>", "", "noindex for bingbot in a meta element"),
        ("<meta name=robots content=all><meta name=robots content=none>", "", "noindex in a meta"),
        ("<meta name=googlebot-news content=noindex>", "", ""),
        ("<meta name=robots content='max-image-preview:none, max-snippet: -1'>", "", ""),
        ("", "gptbot: noarchive, noindex", ""),
        ("", "gptbot: noarchive; noindex", "noindex in X-Robots-Tag"),
        ("", "gptbot: none, yandex: noindex", "noindex for yandex in X-Robots-Tag"),
        (canonical("/"), "", "canonical names another page"),
        (canonical("/gone"), "", "canonical names another address"),
        (canonical("https://paper.example/first"), "", "canonical names another site"),
        (canonical("page"), "", ""),
        (canonical("/") + canonical("/gone"), "", ""),
    ],
)
def test_a_page_says_why_it_is_not_indexable(head, header, reason):
    page = answered(head, robots=header)
    assert page.unindexable.startswith(reason)
    assert page.indexable == (not reason)


def test_a_canonical_link_counts_in_a_header_but_not_in_the_body():
    header = '</wp-json/>; rel="https://api.w.org/", <../>; title="a, b"; rel=canonical'
    assert answered("<base href=/x/y/z/>", link_header=header).head.canonical == f"{BASE}/"
    assert answered(body=canonical("/")).head.canonical is None


def test_hreflang_comes_from_pages_headers_and_sitemaps():
    xml = (
        f'<urlset xmlns:x="x"><url><x:link rel="alternate" hreflang="FR" href="{BASE}/fr"/>'
        f"<loc>{BASE}/en</loc></url><url><loc>{BASE}/</loc></url></urlset>"
    )
    listed = read_sitemap(xml.encode()).listed()
    assert listed == [Listed(f"{BASE}/en", (("fr", f"{BASE}/fr"),)), Listed(f"{BASE}/")]
    markup = html("En", head="<link rel=alternate hreflang=de href=/de>").encode()
    response = Response(f"{BASE}/en", markup, link_header='</it>; rel="alternate"; hreflang=it')
    [page] = capture_of({}, parse_page(response, ParseOptions()), *listed).pages
    assert page.head.alternates == tuple((code, f"{BASE}/{code}") for code in ("de", "fr", "it"))


def test_a_mirror_s_pages_are_spelled_as_the_site_does():
    pages = {
        "/index.html": html("Home", "/linked", "/plain.html"),
        "/a/index.html": html("A", head=canonical("/a")),
        "/b/index.html": html("B", head=canonical("/b/index.html")),
        "/c/index.html": html(
            "C", head=canonical("index.html") + "<meta property=og:url content=./>"
        ),
        "/linked.html": html("Linked"),
        "/plain.html": html("Plain"),
    }
    spelled = [
        page.public_url.removeprefix(BASE) for page in capture_of(pages, kind="mirror").pages
    ]
    assert spelled == ["/a", "/b/index.html", "/c/", "/", "/linked", "/plain.html"]


def built_for(prefix, named=True):
    """A site whose links, trails and canonical links all name `prefix`."""

    def page(path, *above):
        steps = [{"name": step, "item": prefix + step} for step in above]
        trail = json.dumps({"@type": "BreadcrumbList", "itemListElement": steps})
        head = f'<script type="application/ld+json">{trail}</script>'
        return html(path, f"{prefix}/tea/", head=head + canonical(prefix + path) * named)

    return {
        "/": page("/"),
        **{f"/tea/{n}": page(f"/tea/{n}", "/", "/tea/") for n in ("", "a", "b")},
    }


@pytest.mark.parametrize(("prefix", "named"), [(LIVE, True), (f"{LIVE}/shop", True), (LIVE, False)])
def test_a_staging_copy_is_read_as_one_site(prefix, named):
    capture = capture_of(built_for(prefix, named), Listed(f"{prefix}/tea/a"))
    assert capture.outside == ()
    assert all(page.indexable for page in capture.pages)
    assert {path_of(capture, target) for target in capture.links["target"]} == {"/tea/"}
    page = capture.pages[2]
    assert [step.url for step in page.head.trails[0].crumbs] == [f"{BASE}/", f"{BASE}/tea/"]
    assert page.in_sitemap
    assert prefix in capture.origin.notes[0]


def test_a_few_reprints_do_not_make_a_site_a_copy():
    pages = {f"/{n}": html(n, head=canonical(f"/{n}")) for n in "abc"}
    pages |= {f"/{n}": html(n, head=canonical(f"{LIVE}/{n}")) for n in "yz"}
    assert [page.indexable for page in capture_of(pages).pages] == [True] * 3 + [False] * 2


def test_a_live_site_that_names_its_staging_copy_is_not_indexable():
    builder = CaptureBuilder()
    for path, markup in built_for("https://staging.live.example").items():
        builder.add(parse_page(Response(LIVE + path, markup.encode()), ParseOptions()))
    origin = Origin("crawl", LIVE, f"{LIVE}/", Scope(f"{LIVE}/"), "")
    capture = builder.finish(replace(origin, taken_at="2024-05-01T10:00:00Z"))
    assert {page.unindexable for page in capture.pages} == {"canonical names another site"}


def test_a_registered_name_never_makes_a_test_site():
    hosts = ["www.test-achats.be", "dev-blog.io", "staging.shop.be", "shop-test2.agency.be"]
    assert [is_private(f"https://{host}/") for host in hosts] == [False, False, True, True]
