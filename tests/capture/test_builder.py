import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegrove_loaders.capture.links import link_kinds
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import Listed, Miss, Redirect, State
from sketch import BASE, capture_of, html, page_of, path_of, sketch


def links_of(capture):
    return {
        (path_of(capture, row["source"]), path_of(capture, row["target"])): (
            Kind(row["kind"]).name,
            row["count"],
        )
        for row in capture.links
    }


def states_of(capture):
    return {r.url.removeprefix(BASE): (r.state, r.reason) for r in capture.resources}


def test_links_have_the_six_kinds_and_repeats_merge():
    capture = sketch(
        "/a/b/one -> /a/b/two /a/b/two#end /a/b/c/deep /a/up /a/bc/x http://other.test/ /a/b/one",
        "/a/b/one frames /inset",
    )
    assert {target: row for (_, target), row in links_of(capture).items()} == {
        "/a/b/two": ("HORIZONTAL", 2),
        "/a/b/c/deep": ("DOWNWARD", 1),
        "/a/up": ("UPWARD", 1),
        "/a/bc/x": ("CROSSWISE", 1),
        "http://other.test/": ("OUTWARD", 1),
        "/inset": ("FRAME", 1),
    }


def test_a_link_is_nofollow_only_if_every_repeat_is():
    body = "<a href=/a rel=nofollow>A</a><a href=/a>A</a>" + "<a href=/b rel=nofollow>B</a>" * 2
    assert capture_of({"/": body}).links["nofollow"].tolist() == [False, True]


FOLDERS = st.lists(st.sampled_from(["a", "ab", "a-", "a0", "b"]), max_size=3)


@given(st.lists(FOLDERS, min_size=1, max_size=8))
def test_kinds_agree_with_comparing_folders_step_by_step(folders):
    urls = ["/".join([BASE, *steps, "page?next=/x/"]) for steps in folders]
    source, target = np.indices((len(urls), len(urls)), dtype=np.int32).reshape(2, -1)
    for s, t, kind in zip(source, target, link_kinds(source, target, urls), strict=True):
        here, there = folders[s], folders[t]
        if here == there:
            assert kind == Kind.HORIZONTAL
        elif there[: len(here)] == here:
            assert kind == Kind.DOWNWARD
        else:
            assert kind == (Kind.UPWARD if here[: len(there)] == there else Kind.CROSSWISE)


def test_redirects_stubs_and_an_equal_index_file_are_aliases():
    stub = html("Moved", head='<meta http-equiv=refresh content="0;url=/d/">')
    pages = {"/": html("Home", "/old", "/stub", "/d/index.html"), "/stub": stub}
    capture = capture_of(
        pages | {"/d/": html("D"), "/d/index.html": html("D")},
        Redirect(f"{BASE}/old", f"{BASE}/older", 301),
        Redirect(f"{BASE}/older", f"{BASE}/d/", 302),
    )
    assert [page.url for page in capture.pages] == [f"{BASE}/", f"{BASE}/d/"]
    assert capture.pages[1].aliases == tuple(
        BASE + path for path in ("/d/index.html", "/old", "/older", "/stub")
    )
    assert links_of(capture) == {("/", "/d/"): ("DOWNWARD", 3)}
    assert path_of(capture, capture.resources[1].redirects_to) == "/older"


def test_a_page_is_in_the_sitemap_under_any_spelling_but_not_by_a_redirect():
    records = Redirect(f"{BASE}/old", f"{BASE}/a", 301), Listed(f"{BASE}/old"), Listed(f"{BASE}/b/")
    capture = capture_of({"/": html("Home"), "/a": html("A"), "/b": html("B")}, *records)
    assert [page.in_sitemap for page in capture.pages] == [False, False, True]
    assert capture.resources[0].in_sitemap


def test_an_index_file_that_differs_stays_a_page():
    assert len(capture_of({"/": html("Welcome"), "/index.html": html("Contents")}).pages) == 2


def test_what_is_no_page_keeps_its_state():
    capture = capture_of(
        {"/": html("Home", "/ping", "/lost", "/never", "/out", "/" + "x" * 5000)},
        Redirect(f"{BASE}/ping", f"{BASE}/pong", 301),
        Redirect(f"{BASE}/pong", f"{BASE}/ping", 301),
        Redirect(f"{BASE}/out", "http://other.test/", 302),
        Miss(f"{BASE}/lost", State.FAILED, "HTTP 404", 404),
    )
    *states, (_, too_long) = states_of(capture).items()
    assert dict(states) == {
        "/lost": (State.FAILED, "HTTP 404"),
        "/never": (State.NOT_FETCHED, "not fetched"),
        "/out": (State.REDIRECTED, "HTTP 302"),
        "/ping": (State.FAILED, "redirect loop"),
        "/pong": (State.REDIRECTED, "HTTP 301"),
    }
    assert too_long == (State.FAILED, "address longer than 4,000 characters")
    assert links_of(capture)["/", "http://other.test/"] == ("OUTWARD", 1)


def test_a_mirror_answers_a_folder_with_its_index_file():
    pages = {"/index.html": html("Home", "d", "a.html"), "/a.html": html("A")}
    capture = capture_of(pages | {"/d/index.html": html("D")}, kind="mirror")
    assert capture.origin.root == f"{BASE}/index.html"
    assert set(links_of(capture)) == {("/index.html", "/a.html"), ("/index.html", "/d/index.html")}
    assert f"{BASE}/d/" in capture.pages[1].aliases


def test_a_source_without_pages_is_refused():
    with pytest.raises(SourceError, match="No HTML page"):
        capture_of({}, Listed(f"{BASE}/a"))


def templated(number):
    """Only repetition shows what is the template here."""
    menu = "".join(f'<a href="/{n}">Part {n}</a> ' for n in range(3) if n != number)
    story = (
        f'<p>Story {number} is told at some length before it cites <a href="/{9 - number}">one</a>'
    )
    return f"<title>{number}</title><div>{menu}</div>{story}<p>Copyright, and all rights reserved"


def test_repetition_marks_template_links_and_text():
    capture = capture_of({f"/{n}": templated(n) for n in range(6)})
    for row in capture.links:
        assert row["template"] == (path_of(capture, row["target"]) in ("/0", "/1", "/2"))
    assert capture.texts[4] == "Story 4 is told at some length before it cites one"
    assert capture.pages[4].words == 11


def test_a_sections_own_menu_is_template_too():
    pages = {f"/other{n}": html(f"Other {n}") for n in range(30)}
    pages |= {f"/{n}": html(f"P{n}", *(f"/{m}" for m in range(4) if m != n)) for n in range(4)}
    assert capture_of(pages).links["template"].all()


def test_a_link_that_a_few_stories_cite_is_no_template():
    pages = {f"/other{n}": html(f"Other {n}") for n in range(30)}
    story = "<p>Story {} is told at some length before it cites <a href=/other0>its source</a>"
    pages |= {f"/{n}": story.format(n) for n in range(4)}
    assert capture_of(pages).links["template"].tolist() == [False] * 4


def test_copies_of_a_page_keep_their_text():
    capture = capture_of({f"/{n}": "<p>One story under four addresses" for n in range(4)})
    assert list(capture.texts) == ["One story under four addresses"] * 4


def test_the_script_of_a_text_outranks_a_declared_language():
    page = capture_of({"/": "<html lang=en><p>北京今天天气晴朗，适合出门旅游。"}).pages[0]
    assert (page.language, page.words) == ("zh", 7)


@given(st.integers())
def test_the_order_of_arrival_does_not_matter(seed):
    records = [page_of(templated(n), f"/{n}") for n in range(6)]
    records += [Redirect(f"{BASE}/9", f"{BASE}/1", 301), Listed(f"{BASE}/2"), Listed(f"{BASE}/x")]
    first = capture_of({}, *records)
    random.Random(seed).shuffle(records)
    second = capture_of({}, *records)
    assert (first.pages, first.resources) == (second.pages, second.resources)
    assert (first.anchors, list(first.texts)) == (second.anchors, list(second.texts))
    assert np.array_equal(first.occurrences, second.occurrences)
    assert np.array_equal(first.links, second.links)
