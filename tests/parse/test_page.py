import multiprocessing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegrove_loaders.errors import PageError, SitegroveError
from sitegrove_loaders.parse.links import MAX_LINKS
from sitegrove_loaders.parse.page import parse_page
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import MAX_PAGE_BYTES, Mark, Miss, ParseOptions, Region, Response
from sketch import BASE, html, page_of

SENTENCE = "The harbour wall was rebuilt after the storm, and the boats came back in spring."


def paths(page):
    return [link.url.removeprefix(BASE) for link in page.links]


def test_the_head_is_read():
    page = page_of(
        """<html lang="en_GB"><title> Tea \n pots </title>
        <meta name=Description content="All our pots"><meta name=robots content="NOINDEX,nofollow">
        <link rel=canonical href=/pots><link rel="up" href="../"><link rel=next href="?page=2">
        <link rel=alternate hreflang=FR href=/fr/pots>
        <svg><title>Icon</title></svg><h1>Pots</h1><a href=/de/pots hreflang=de>Deutsch</a>""",
        "/shop/pots/",
    )
    head = page.head
    assert (head.title, head.heading, head.description) == ("Tea pots", "Pots", "All our pots")
    assert (head.language, head.noindex, head.canonical) == ("en-gb", True, f"{BASE}/pots")
    assert (head.up, head.next) == (f"{BASE}/shop/", f"{BASE}/shop/pots/?page=2")
    assert head.alternates == (("fr", f"{BASE}/fr/pots"),)
    assert head.switches == (("de", f"{BASE}/de/pots"),)
    assert page.links[0].marks & Mark.NOFOLLOW


@pytest.mark.parametrize(
    ("meta", "header", "noindex", "nofollow"),
    [("none", "", True, True), ("", "noindex", True, False), ("all", "NoFollow", False, True)],
)
def test_robots_rules_come_from_the_page_and_its_header(meta, header, noindex, nofollow):
    body = html("T", "/a", head=f'<meta name=robots content="{meta}">').encode()
    page = parse_page(Response(f"{BASE}/", body, robots=header), ParseOptions())
    assert (page.head.noindex, bool(page.links[0].marks & Mark.NOFOLLOW)) == (noindex, nofollow)


def test_links_start_from_the_declared_base():
    page = page_of(html("T", "a", "/b", head="<base target=_top><base href=../new/>"), "/x/old/")
    assert paths(page) == ["/x/new/a", "/b"]


@pytest.mark.parametrize(
    ("markup", "marks"),
    [
        ('<a href=/a rel="noopener NOFOLLOW">A</a>', Mark.NOFOLLOW),
        ("<a href=/a rel=prev>A</a>", Mark.PREVIOUS),
        ("<a href=/a accesskey=U>A</a>", Mark.UP),
        ("<a href=/a class=pager-next>A</a>", Mark.NEXT),
        ("Next: <a href=/a>A</a>", Mark.NEXT),
        ("<a href=/a aria-current=page>A</a>", Mark.CURRENT),
        ("<a href=/a aria-current=false class=preview>A</a>", 0),
    ],
)
def test_a_link_is_marked_by_what_it_declares(markup, marks):
    assert page_of(f"<p>{markup}").links[0].marks == marks | Mark.LEADS


def test_roles_name_regions_and_the_main_text():
    page = page_of(
        f"""<div role=contentinfo><a href=/a>A</a></div><p>Subscribe
        <div role=main><header><h1>Storm</h1></header><p>{SENTENCE}</div>"""
    )
    assert page.links[0].region == Region.FOOTER
    assert page.lines == ("Storm", SENTENCE)


def test_links_know_their_place():
    page = page_of(
        f"""<nav><ul><li class=active><a href=/a>A</a><ul><li><a href=/a/1>One</a></ul></ul></nav>
        <h2><a href=/b>B</a></h2><p>{SENTENCE} <a href=/c#top>C</a>
        <div><a href=/d><img alt=Door></a></div><iframe src=/e></iframe>"""
    )
    a, one, b, c, d, e = page.links
    assert (a.region, a.depth, one.depth, one.under) == (Region.NAVIGATION, 1, 2, 0)
    assert a.marks & Mark.CURRENT and not one.marks & Mark.CURRENT
    assert b.marks & Mark.HEADING and c.heading == 2
    assert c.marks & Mark.PROSE and c.marks & Mark.FRAGMENT and c.url == f"{BASE}/c"
    assert d.anchor == "Door" and not d.marks & Mark.PROSE
    assert e.marks & Mark.FRAME


def test_text_leaves_out_menus_scripts_and_lists_of_links():
    page = page_of(
        f"""<header>Sign in</header><script>var a</script><p>{SENTENCE}</p><p>Tea<b>pot</b><br>lid
        <ul><li><a href=/a>Another story</a></ul><footer>All rights reserved</footer>"""
    )
    assert page.lines == (SENTENCE, "Teapot", "lid")


@pytest.mark.parametrize("selector", ["div.story", "//div[@class='story']"])
def test_a_selector_names_the_main_text(selector):
    page = page_of("<main>Advert</main><div class=story><p>Story</div>", text_selector=selector)
    assert page.lines == ("Story",)


@pytest.mark.parametrize("selector", ["div[", "//div[", "//p[nothing()]"])
def test_a_bad_selector_is_named(selector):
    with pytest.raises(SitegroveError, match="not valid"):
        page_of("<p>Text", text_selector=selector)


@pytest.mark.parametrize(
    "opening", ["<div>" * 400, "<font size=2>Row<br>" * 3000, "<p>End</p></body></html>"]
)
def test_broken_nesting_loses_no_link(opening):
    page = page_of(f"<title>T</title>{opening}<a href=/a>In <b>bold</b></a></div><a href=/b>B</a>")
    assert [(link.url, link.anchor) for link in page.links] == [
        (f"{BASE}/a", "In bold"),
        (f"{BASE}/b", "B"),
    ]


def test_an_undeclared_encoding_is_guessed():
    title = "北京大学计算机学院新闻中心的最新通知和公告"
    assert page_of(html(title).encode("gbk")).head.title == title


@pytest.mark.parametrize(
    ("content", "target"),
    [("0; URL='new'", "/new"), ("3,new", "/new"), ("600; url=new", None), ("30", None)],
)
def test_only_a_prompt_refresh_makes_a_stub(content, target):
    page = page_of(html("Moved", head=f'<meta http-equiv=Refresh content="{content}">'))
    assert page.refresh == (target and BASE + target)


@pytest.mark.parametrize(("seconds", "target"), [(0, f"{BASE}/new"), (3, None)])
def test_a_page_with_much_to_read_is_a_stub_only_if_it_leaves_at_once(seconds, target):
    refresh = f'<meta http-equiv=refresh content="{seconds};url=new">'
    assert page_of(html("Long", head=refresh, body=f"<p>{SENTENCE}" * 7)).refresh == target


def test_pages_past_a_limit_are_refused():
    with pytest.raises(PageError, match="larger than 32 MiB"):
        parse_page(Response(f"{BASE}/", bytes(MAX_PAGE_BYTES + 1)), ParseOptions())
    with pytest.raises(PageError, match="links"):
        page_of("<a href=a></a>" * (MAX_LINKS + 1))


def test_workers_give_the_same_pages_and_survive_a_refusal():
    body = html("Long", "/a", body=f"<p>{SENTENCE}" * 300).encode()
    responses = [Response(f"{BASE}/{n}", body) for n in range(80)]
    responses.insert(40, Response(f"{BASE}/huge", bytes(MAX_PAGE_BYTES + 1)))
    with ParsePool(ParseOptions(), workers=2) as pool:
        parsed = list(pool.map(responses))
    assert parsed == list(ParsePool(ParseOptions()).map(responses))
    assert [page.url for page in parsed if isinstance(page, Miss)] == [f"{BASE}/huge"]


def test_a_killed_worker_ends_the_run_with_a_message():
    responses = [Response(f"{BASE}/", bytes(500_000))]
    others = set(multiprocessing.active_children())
    with ParsePool(ParseOptions(), workers=1) as pool:
        under_way = pool.submit(responses)
        [worker] = set(multiprocessing.active_children()) - others
        worker.kill()
        with pytest.raises(SitegroveError, match="parses pages was ended"):
            under_way.result()
        with pytest.raises(SitegroveError, match="parses pages was ended"):
            pool.submit(responses)


SCRAPS = [
    *(b"<", b">", b"</", b'"', b"\x00", b"\xff\xfe", b"&#0;", b"&#xD800;", b"&#1;", b"<!--"),
    *(
        b"<a href=",
        b"<ul><li>",
        b"</html>",
        b"<base href=//[>",
        b"<o:p x:y=1 \x01=2>",
        b"<b>" * 300,
    ),
    *(b"<meta charset=utf-16>", b"<meta http-equiv=refresh content=0;>", b"<frameset>", b"<?x"),
]


@given(st.lists(st.tuples(st.integers(0, 400), st.sampled_from(SCRAPS) | st.binary(max_size=8))))
def test_a_mutated_page_still_parses_to_storable_text(mutations):
    body = html("Title", "/a", "b?x=é", body=f"<p>{SENTENCE}").encode()
    for at, scrap in mutations:
        body = body[:at] + scrap + body[at:]
    page = page_of(body)
    assert all(path.startswith(("/", "http")) and "#" not in path for path in paths(page))
    for text in (page.head.title, *page.lines, *(link.anchor for link in page.links)):
        assert text.encode().decode() == text


@pytest.mark.parametrize("rest", ["", "Loose words<p>A paragraph"])
def test_a_page_reads_the_same_without_its_body_tag(rest):
    markup = f"<nav><a href=/a>A</a></nav><main>Tea</main><footer><a href=/b>B</a></footer>{rest}"
    bare, tagged = (page_of(f"<title>T</title>{body}{markup}") for body in ("", "<body>"))
    assert (bare.links, bare.lines) == (tagged.links, tagged.lines)


def test_a_bug_that_one_page_meets_costs_only_that_page():
    # No source gives a body that is text, so it stands for any fault in the parser.
    bodies = [b"<title>One</title>", "<title>Two</title>", b"<title>Three</title>"]
    responses = [Response(f"{BASE}/{n}", body) for n, body in enumerate(bodies)]
    one, two, three = ParsePool(ParseOptions()).map(responses)
    assert (one.head.title, three.head.title) == ("One", "Three")
    assert isinstance(two, Miss) and "failed to read it" in two.reason
