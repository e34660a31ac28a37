import json

import numpy as np

from sitegrove.analysis.listings import fold_listings
from sitegrove.analysis.topics import induce_forest
from sitegrove.analysis.topics.from_trails import trail_evidence
from sitegrove.analysis.trails import choose_trails
from sitegrove.results.structure import LogicalTree, Role
from sketch import BASE, capture_of, html, path_of


def page(title, *trails, body=""):
    """A page that declares trails such as "Home=/ > Label > Tea=/tea"."""
    lists = [
        {
            "@type": "BreadcrumbList",
            "itemListElement": [
                dict(zip(("name", "item"), step.split("=", 1), strict=False))
                for step in f"{trail} > {title}".split(" > ")
            ],
        }
        for trail in trails
    ]
    head = f'<script type="application/ld+json">{json.dumps(lists)}</script>'
    return html(title, head=head, body=body)


def induce(pages, parents=None, confidence=0.5, role=Role.CONTENT):
    """The capture and its forest. In the logical tree, pages hang from `parents` or the root."""
    capture = capture_of({"/": html("Home"), **pages})
    size = len(capture.pages)
    above = [(parents or {}).get(path_of(capture, n), "/") for n in range(size)]
    parent = np.array([capture.find(BASE + path) for path in above], np.int32)
    parent[capture.root] = -1
    tree = LogicalTree(
        parent, np.full(size, confidence), parent, ((),) * size, np.zeros(size, bool)
    )
    roles = (role,) * size
    return capture, induce_forest(
        capture, choose_trails(capture), fold_listings(capture), tree, roles
    )


def name_path(forest, number):
    topic = forest.topics[number]
    return f"{name_path(forest, topic.parent)} > {topic.name}" if topic.parent >= 0 else topic.name


def outline(forest):
    return sorted(name_path(forest, number) for number in range(len(forest.topics)))


def filed(capture, forest, path):
    return sorted(name_path(forest, t) for n, t in forest.filed if path_of(capture, n) == path)


def test_trails_add_up_and_plain_pages_are_only_filed():
    capture, forest = induce(
        {
            "/tea": page("Tea", "Home=/"),
            "/sencha": page("Sencha", "Home=/ > Tea=/tea > Green=/green"),
            "/assam": page("Assam", "Home=/ > Tea=/tea"),
        }
    )
    assert outline(forest) == ["Home", "Home > Tea", "Home > Tea > Green"]
    assert [(t.url, t.page >= 0, t.support, t.source) for t in forest.topics[1:]] == [
        (f"{BASE}/tea", True, 3, "trail"),
        (f"{BASE}/green", False, 1, "trail"),
    ]
    assert filed(capture, forest, "/assam") == filed(capture, forest, "/tea") == ["Home > Tea"]


def test_unlinked_namesakes_stay_apart_under_several_roots():
    _, forest = induce(
        {
            "/1": page("One", "Tea=/tea > News > May=/t5"),
            "/2": page("Two", "Cups=/cups > News > May=/c5"),
        }
    )
    assert outline(forest) == [
        *("Cups", "Cups > News", "Cups > News > May"),
        *("Tea", "Tea > News", "Tea > News > May"),
    ]
    assert [topic.url for topic in forest.topics if topic.name == "News"] == [None, None]


def test_a_step_that_lacks_its_link_on_one_page_is_the_same_topic():
    _, forest = induce(
        {"/1": page("One", "Home=/ > Tea=/tea"), "/2": page("Two", "Home > Tea > Green=/green")}
    )
    assert outline(forest) == ["Home", "Home > Tea", "Home > Tea > Green"]


def test_a_part_of_the_front_page_is_a_topic_of_its_own():
    _, forest = induce({"/1": page("One", "Forum=/ > Drinks=/#c2 > Tea=/tea")})
    assert outline(forest) == ["Forum", "Forum > Drinks", "Forum > Drinks > Tea"]


def test_one_address_keeps_all_its_names():
    names = ["Teas", "Tea", "Teas"]
    _, forest = induce(
        {f"/p{n}x": page(f"P{n}", f"Home=/ > {x}=/tea") for n, x in enumerate(names)}
    )
    assert (forest.topics[1].name, forest.topics[1].other_names) == ("Teas", ("Tea",))


def test_a_page_with_two_trails_is_filed_twice():
    capture, forest = induce({"/pot": page("Pot", "Home=/ > Tea=/tea", "Home=/ > Sale=/sale")})
    assert filed(capture, forest, "/pot") == ["Home > Sale", "Home > Tea"]


def test_the_majority_places_a_topic_and_the_rest_is_kept():
    tops = {"/one": "Tea=/tea", "/two": "Tea=/tea", "/three": "Sale=/sale"}
    _, forest = induce({p: page(p, f"Home=/ > {top} > Pots=/pots") for p, top in tops.items()})
    assert outline(forest) == ["Home", "Home > Sale", "Home > Tea", "Home > Tea > Pots"]
    (lost,) = forest.overruled
    names = forest.topics[lost.topic].name, forest.topics[lost.parent].name
    assert (*names, lost.support, lost.reason) == ("Pots", "Sale", 1, "outweighed")


def test_pages_that_name_each_other_give_a_forest():
    _, forest = induce({"/tea": page("Tea", "Cups=/cups"), "/cups": page("Cups", "Tea=/tea")})
    assert outline(forest) == ["Cups", "Cups > Tea"]
    assert [lost.reason for lost in forest.overruled] == ["cycle"]


def test_a_paginated_listing_is_one_topic():
    pager = '<a href="/news/">1</a> <a href="/news/?page=2" rel="next">2</a>'
    _, forest = induce(
        {
            "/news/": page("News", "Home=/", body=f"Latest {pager}"),
            "/news/?page=2": page("News", "Home=/", body=f"Older {pager}"),
            "/story": page("Story", "Home=/ > News=/news/?page=2"),
        }
    )
    assert [topic.url for topic in forest.topics] == [f"{BASE}/", f"{BASE}/news/"]


def test_a_later_page_that_is_a_center_is_no_topic_of_its_own():
    pager = '<a href="/news/">1</a> <a href="/news/?page=2" rel="next">2</a>'
    pages = {
        "/news/": html("News", body=f"Latest {pager}"),
        "/news/?page=2": page("News", "Home=/", body=f"Older {pager}"),
    }
    _, forest = induce(pages, role=Role.CENTER)
    assert f"{BASE}/news/?page=2" not in [topic.url for topic in forest.topics]


def test_a_last_label_that_pages_share_is_a_topic():
    pages = {
        f"/{label}{word}": page(label, "Home=/").replace(f"<h1>{label}", f"<h1>{word}")
        for label in ("Sport", "Law")
        for word in ("one", "two", "three")
    }
    assert outline(induce(pages)[1]) == ["Home", "Home > Law", "Home > Sport"]


def sources(forest):
    return {name_path(forest, n): topic.source for n, topic in enumerate(forest.topics)}


def test_without_trails_the_logical_tree_gives_topics():
    pages = {"/tea": html("Tea"), "/green": html("Green"), "/sencha": html("Sencha")}
    capture, forest = induce(pages, {"/green": "/tea", "/sencha": "/green"})
    assert sources(forest) == {"Home": "tree", "Home > Tea": "tree", "Home > Tea > Green": "tree"}
    assert filed(capture, forest, "/sencha") == ["Home > Tea > Green"]


def test_without_trails_nested_menus_give_topics():
    menu = """<nav><ul><li><a href="/tea">Teas</a><ul><li><a href="/green">Green</a></ul>
        <li><a href="/cups">Cups</a></ul></nav>"""
    paths = ("/", "/tea", "/green", "/cups")
    _, forest = induce({path: html("Shop" + path, body=menu) for path in paths})
    assert sources(forest) == {
        "Shop/": "tree",
        "Shop/ > Cups": "menu",
        "Shop/ > Teas": "menu",
        "Shop/ > Teas > Green": "menu",
    }


def test_a_menu_does_not_move_a_topic_of_whose_place_the_tree_is_sure():
    menu = (
        """<nav><ul><li><a href="/tea">Teas</a><ul><li><a href="/cups">Cups</a></ul></ul></nav>"""
    )
    pages = {path: html("Shop" + path, body=menu) for path in ("/", "/tea", "/cups")}
    assert sources(induce(pages, confidence=0.9)[1]).keys() == {
        "Shop/",
        "Shop/ > Cups",
        "Shop/ > Teas",
    }


def test_without_trails_a_site_map_gives_topics():
    listed = """<ul><li><a href="/tea">Tea</a><ul><li><a href="/green">Green</a>
        <ul><li><a href="/sencha">Sencha</a></ul></ul></ul>"""
    pages = {path: html(path) for path in ("/tea", "/green", "/sencha")}
    capture, forest = induce({**pages, "/all": html("Site map", body=listed)})
    assert sources(forest)["Home > Tea > Green"] == "sitemap"
    assert filed(capture, forest, "/sencha") == ["Home > Tea > Green"]
    _, forest = induce({**pages, "/all": html("Sitemap generator guide", body=listed)})
    assert "sitemap" not in sources(forest).values()


def test_the_pages_of_one_listing_have_one_vote():
    pages = {f"/list{n}": page("List", "Home=/ > Tea=/tea") for n in range(3)}
    capture = capture_of({"/": html("Home"), **pages})
    keys = [f"{BASE}/", *[f"{BASE}/list0"] * 3]
    evidence = trail_evidence(capture, choose_trails(capture), keys, ())
    assert evidence.structure.pairs == {(f"{BASE}/", f"{BASE}/tea"): 1}
