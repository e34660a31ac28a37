import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegrove.analysis.logical_tree import EVIDENCE
from sitegrove.analysis.trees import children_of, subtree
from sitegrove.results.structure import Role
from sketch import capture_of, html, sketch
from tree.built import Built
from tree.made_sites import KINDS, make_site

METHODS = ("learned", "rules", "folders")


@pytest.mark.parametrize("method", ["learned", "rules"])
def test_a_frame_outranks_a_downward_link(method):
    built = Built(sketch("/ -> /a/ /b/", "/a/ -> /a/y", "/b/ frames /a/x"), method)
    assert (built.parents["/a/x"], built.evidence["/a/x"]) == ("/b/", ("frame",))


def test_a_frameset_and_its_frames_act_as_one_page():
    frames = '<html><frameset><frame src="/menu"><frame src="/cover"></frameset></html>'
    pages = {"/": frames, "/menu": html("Menu", "/a", "/b"), "/cover": html("Cover")}
    built = Built(capture_of(pages | {"/a": html("Apples"), "/b": html("Pears")}))
    assert built.parents == {"/": None, "/menu": "/", "/cover": "/", "/a": "/", "/b": "/"}


def test_the_rules_prefer_a_downward_link_and_then_the_nearest_center():
    site = sketch(
        "/ -> /a/ /b/ /a/b/x", "/a/ -> /a/b/ /a/b/c/y", "/a/b/ -> /a/b/c/y", "/b/ -> /a/b/"
    )
    parents = Built(site, "rules").parents
    assert (parents["/a/b/"], parents["/a/b/c/y"]) == ("/a/", "/a/b/")


def test_folders_alone_ignore_links():
    built = Built(sketch("/ -> /a/ /b/", "/b/ -> /a/x"), "folders")
    assert (built.parents["/a/x"], built.evidence["/a/x"]) == ("/a/", ("folder",))


@pytest.mark.parametrize("method", METHODS)
def test_an_unlinked_page_is_placed_and_marked(method):
    built = Built(sketch("/ -> /a/", "/a/ -> /a/x /a/y", "/a/lost -> /a/"), method)
    assert built.parents["/a/lost"] == "/a/"
    assert [built.paths[page] for page in np.flatnonzero(built.tree.unlinked)] == ["/a/lost"]


@pytest.mark.parametrize(
    ("code", "declaration"),
    [
        ("up", '<a rel="up" href="/fruit">Fruit</a>'),
        ("up", '<p>Up: <a href="/fruit">Fruit</a></p>'),
        ("trail", '<p class="breadcrumb"><a href="/">Home</a> › <a href="/fruit">Fruit</a></p>'),
    ],
)
def test_a_declared_parent_outweighs_a_listing(code, declaration):
    pages = {
        "/": html("Home", "/fruit", "/autumn"),
        "/fruit": html("Fruit"),
        "/autumn": html("Autumn", "/pear", "/spade"),
        "/spade": html("Spade"),
        "/pear": html("Pear", body=declaration),
    }
    built = Built(capture_of(pages))
    assert (built.parents["/pear"], built.runners_up["/pear"]) == ("/fruit", "/autumn")
    assert built.evidence["/pear"][0] == code
    assert built.confidence["/pear"] > 0.9


def test_declarations_that_form_a_cycle_still_give_a_tree():
    pages = {
        "/": html("Home", "/a"),
        "/a": html("Apples", "/b", head='<link rel="up" href="/b">'),
        "/b": html("Pears", head='<link rel="up" href="/a">'),
    }
    assert Built(capture_of(pages)).parents == {"/": None, "/a": "/", "/b": "/a"}


def test_up_links_that_skip_levels_do_not_flatten_the_tree():
    up = '<link rel="up" href="/guide">'
    topics = {"/fruit": ["/pears", "/plums"], "/tools": ["/spades", "/rakes"]}
    pages = {"/": html("Home", "/guide"), "/guide": html("Page /guide", *topics)}
    for topic, members in topics.items():
        pages[topic] = html(f"Page {topic}", *members, head=up)
        pages |= {member: html(f"Page {member}", head=up) for member in members}
    parents = Built(capture_of(pages)).parents
    assert (parents["/fruit"], parents["/pears"]) == ("/guide", "/fruit")


def test_section_numbers_place_pages_that_only_the_contents_list():
    titles = {"/q": "1. Fruit", "/w": "1.1. Pears", "/e": "2. Tools", "/r": "2.1. Spades"}
    pages = {path: html(title) for path, title in titles.items()}
    built = Built(capture_of({"/": html("Contents", *titles), **pages}))
    assert built.parents == {"/": None, "/q": "/", "/w": "/q", "/e": "/", "/r": "/e"}
    assert built.evidence["/w"][0] == "numbering"


def test_an_all_in_one_table_of_contents_adopts_only_its_top_level():
    chapters = {f"/{c}": [f"/{c}{n}x" for n in range(4)] for c in "abc"}

    def item(path, inner=""):
        return f'<li><a href="{path}">Page {path}</a>{inner}</li>'

    outline = "".join(item(c, f"<ul>{''.join(map(item, s))}</ul>") for c, s in chapters.items())
    pages = {path: html(f"Page {path}") for c, s in chapters.items() for path in (c, *s)}
    built = Built(capture_of({"/": html("Book", body=f"<ul>{outline}</ul>"), **pages}))
    expected = {path: chapter for chapter, sections in chapters.items() for path in sections}
    assert built.parents == expected | dict.fromkeys(chapters, "/") | {"/": None}


@pytest.mark.parametrize("numbered", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_made_up_sites_get_their_parents(kind, numbered):
    site = make_site(kind, 1, numbered)
    built, parents = Built(capture_of(site.pages())), site.parents()
    right = sum(built.parents[path] == parent for path, parent in parents.items())
    assert right / len(parents) >= 0.85
    hubs = {"Site map", "All pages", "Recent changes", "Active topics"}
    adopted = {parent for path, parent in built.parents.items() if path not in site.first_pages}
    assert not adopted & {node.path for node in site.nodes if node.title in hubs}


def test_roles_follow_function():
    text = "<p>" + "word " * 80 + "</p>"
    stories = [f"/news/{n}" for n in range(12)]
    pages = {
        "/": html("Home", "/news/", "/links", "/words", "/map"),
        "/news/": html("News", *stories[:6], body='<a href="/news/?page=2">2</a>'),
        "/news/?page=2": html("News", *stories[6:]),
        "/links": html("Friends", *(f"http://friend{n}.test/" for n in range(12))),
        "/words": html("Glossary", body=text),
        "/map": html("Site map", "/news/", *stories),
    }
    told = {p: html(f"Story {c}", body=text) for p, c in zip(stories, "abcdefghijkl", strict=True)}
    roles = Built(capture_of(pages | told)).roles
    assert roles == dict.fromkeys(stories, Role.CONTENT) | {
        "/": Role.CENTER,
        "/news/": Role.CENTER,
        "/news/?page=2": Role.INDEX,
        "/links": Role.INDEX,
        "/words": Role.REFERENCE,
        "/map": Role.INDEX,
    }


def test_a_long_chain_needs_no_recursion():
    pages = {
        f"/{n}": html(f"Turn {n}", f"/{n + 1}", head=f'<link rel="up" href="/{n - 1}">')
        for n in range(1200)
    }
    assert Built(capture_of({"/": html("Home", "/0"), **pages})).parents["/1199"] == "/1198"


PATHS = st.sampled_from(["/", "/a/", "/a/x", "/a/page/2/", "/a/b/", "/b.html", "/b/y", "/c?page=2"])
MARKUP = st.sampled_from(
    [
        '<a href="{}">Next</a>',
        '<a href="{}">2</a>',
        '<a rel="up" href="{}">Fruit</a>',
        '<iframe src="{}"></iframe>',
        '<ul><li><a href="{}">1.1 Pears</a>',
        '<h2><a href="{}">Fruit</a></h2>',
        '<p class="breadcrumb"><a href="/">Home</a> › <a href="{}">Fruit</a></p>',
    ]
)
PAGES = st.builds(
    lambda title, parts: html(title, body="".join(parts)),
    st.sampled_from(["", "Fruit", "1 Fruit", "1.1 Pears", "Site map"]),
    st.lists(st.builds(str.format, MARKUP, PATHS), max_size=5),
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(PATHS, PAGES, min_size=1), st.sampled_from(METHODS))
def test_any_site_gives_one_tree_that_its_roles_agree_with(pages, method):
    capture = capture_of(pages)
    built = Built(capture, method)
    tree, children = built.tree, children_of(built.tree.parent)
    assert tree.parent[capture.root] == -1
    assert sorted(subtree(children, capture.root)) == list(range(len(capture.pages)))
    assert ((tree.confidence >= 0) & (tree.confidence <= 1)).all()
    for page, role in enumerate(built.roles.values()):
        if page != capture.root:
            assert tree.evidence[page] and set(tree.evidence[page]) <= EVIDENCE.keys()
            assert tree.runner_up[page] not in (page, tree.parent[page])
            assert role != Role.CENTER or children[page]
    assert Built(capture_of(dict(reversed(pages.items()))), method).parents == built.parents
