"""Sections, subjects and tags that a user sets, and the topics that follow them."""

import json

from hypothesis import given
from hypothesis import strategies as st

from sitegrove.analysis.corrections import apply_corrections
from sitegrove.analysis.corrections.topics import correct_forest
from sitegrove.analysis.run import analyze_capture
from sitegrove.analysis.sections import find_sections
from sitegrove.results.corrections import read_corrections
from sitegrove.settings import Settings
from sketch import BASE, capture_of, html, parents_of, path_of

TREE = {
    "/": ("Home", None),
    "/tea/": ("Tea", "/"),
    "/tea/green/": ("Green", "/tea/"),
    "/tea/green/sencha": ("Sencha", "/tea/green/"),
    "/tea/green/matcha": ("Matcha", "/tea/green/"),
    "/tea/assam": ("Assam", "/tea/"),
    "/pots/": ("Pots", "/"),
    "/pots/iron": ("Iron", "/pots/"),
    "/pots/clay": ("Clay", "/pots/"),
    "/gifts": ("Gifts", "/"),
}
LATER = "/pots/page/2/"


def trail(path):
    steps = []
    while path:
        steps.insert(0, {"name": TREE[path][0], "item": BASE + path})
        path = TREE[path][1]
    items = [{"position": n, **step} for n, step in enumerate(steps, 1)]
    data = {"@type": "BreadcrumbList", "itemListElement": items}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def page(path, body=""):
    children = [child for child, (_, parent) in TREE.items() if parent == path]
    return html(TREE[path][0], *children, head=trail(path), body=body)


SITE = capture_of(
    {path: page(path) for path in TREE}
    | {"/pots/": page("/pots/", f'<a rel="next" href="{LATER}">2</a>')}
    | {LATER: page("/pots/", '<a rel="prev" href="/pots/">1</a> More pots')}
)
INFERRED = analyze_capture(SITE, Settings())


def correct(*lines):
    corrections = read_corrections("\n".join(lines))
    tree, roles, first_page = INFERRED.tree, INFERRED.roles, INFERRED.first_page
    return apply_corrections(SITE, tree, roles, corrections, first_page, ("food", "Art"))


def by_path(values):
    return {path_of(SITE, page): value for page, value in values.items()}


def topics(*lines):
    """Each topic's parent, and the topics of each page, by name."""
    forest = correct_forest(SITE, INFERRED.forest, correct(*lines))
    names = [topic.name for topic in forest.topics]
    parents = {t.name: names[t.parent] if t.parent >= 0 else None for t in forest.topics}
    return parents, {path_of(SITE, page): names[topic] for page, topic in forest.filed}


def test_a_pattern_takes_a_listing_as_one_page():
    assert INFERRED.first_page[SITE.find(BASE + LATER)] == SITE.find(f"{BASE}/pots/")
    corrected = correct("parent /pots/* /gifts", "role */page/* center")
    parents = parents_of(SITE, corrected.tree.parent)
    assert (parents["/pots/"], parents[LATER]) == ("/gifts", "/pots/")
    assert "only later pages" in corrected.problems[0]


def test_a_later_page_that_is_named_whole_leaves_its_listing():
    later = SITE.find(BASE + LATER)
    assert correct(f"parent {LATER} /gifts").first_page[later] == later


def test_a_section_without_a_page_gathers_its_pages_under_the_page_above_them_all():
    corrected = correct("section /tea/*a* Fine > Rare", "section /gifts Extras")
    parents = parents_of(SITE, corrected.tree.parent)
    assert (parents["/tea/green/sencha"], parents["/tea/assam"]) == ("/tea/", "/tea/")
    sections = find_sections(SITE, corrected.tree, corrected.roles, corrected.names)
    paths = {p.url: sections.path(n) for p, n in zip(SITE.pages, sections.section, strict=True)}
    assert paths[f"{BASE}/tea/green/matcha"] == ["Tea", "Fine", "Rare"]
    assert paths[f"{BASE}/gifts"] == ["Extras"]


def test_a_section_keeps_the_order_among_its_pages():
    corrected = correct("section /tea/* Drinks")
    assert by_path(corrected.tree.groups) == {"/tea/": ("Drinks",)}
    assert (corrected.tree.parent == INFERRED.tree.parent).all()


def test_a_subject_holds_down_to_a_page_with_its_own():
    corrected = correct("subject /tea/green/ art", "subject /tea/ FOOD", "subject /gifts cars")
    subjects = by_path(corrected.subjects)
    assert (subjects["/tea/assam"], subjects["/tea/green/sencha"]) == ("food", "Art")
    assert subjects.keys() == {path for path in TREE if path.startswith("/tea/")}
    assert "line 3: the model's domains are food, Art" in corrected.problems[0]


def test_tags_add_up():
    tags = correct("tag /tea/green/*a new", "tag */sencha best seller", "tag */sencha new").tags
    assert by_path(tags) == {
        "/tea/green/matcha": ("new",),
        "/tea/green/sencha": ("best seller", "new"),
    }


def test_topics_follow_a_name_and_a_moved_topic():
    parents, filed = topics("name /tea/ Teas", "parent /tea/green/ /pots/")
    assert parents == {"Home": None, "Teas": "Home", "Pots": "Home", "Green": "Pots"}
    assert (filed["/tea/green/sencha"], filed["/tea/assam"]) == ("Green", "Teas")


def test_a_new_parent_and_a_new_section_become_topics():
    parents, filed = topics("parent /pots/iron /gifts", "section /tea/assam Black")
    assert (parents["Gifts"], parents["Black"]) == ("Home", "Tea")
    assert [filed[p] for p in ("/pots/iron", "/pots/clay", "/tea/assam")] == [
        "Gifts",
        "Pots",
        "Black",
    ]


def test_the_parent_that_trails_gave_is_kept_as_overruled():
    forest = correct_forest(SITE, INFERRED.forest, correct("parent /tea/green/ /"))
    [lost] = forest.overruled
    names = (forest.topics[lost.topic].name, forest.topics[lost.parent].name)
    assert (*names, lost.reason) == ("Green", "Tea", "corrected")


PATHS = st.sampled_from([*TREE, "/tea/*", "*a"])
LINES = st.one_of(
    st.builds("parent {} {}".format, PATHS, PATHS),
    st.builds("section {} {}".format, PATHS, st.sampled_from(["A", "A > B"])),
    st.builds("name {} N".format, PATHS),
)


@given(st.lists(LINES, max_size=6))
def test_any_corrections_leave_a_forest_that_agrees_with_the_tree(lines):
    corrected = correct(*lines)
    forest = correct_forest(SITE, INFERRED.forest, corrected)
    assert all(topic.parent < n for n, topic in enumerate(forest.topics))
    assert {page for page, _ in forest.filed} == set(range(len(SITE.pages)))
    filed = dict(forest.filed)
    for page in corrected.placed:
        topic = forest.topics[filed[page]]
        while topic.page in (page, -1):
            topic = forest.topics[topic.parent]
        assert topic.page == corrected.tree.parent[page]
