"""An edit is a change of a page's own text. The texts are given, however a page is parsed."""

from dataclasses import replace

import pytest

from compare.sites import prose, short
from exports.planted import planted
from sitegrove.compare.changes import compare
from sitegrove_loaders.capture.text import digest
from sketch import html

PATHS = ["/", *(f"/p{n}" for n in range(1, 16))]


def linking(links):
    """Each page's title is the anchor of the links to it."""
    anchors = {p: "".join(f'<a href="{t}">Item {t}</a>' for t in links.get(p, ())) for p in PATHS}
    return planted({path: html(f"Item {path}", body=anchors[path]) for path in PATHS})


@pytest.fixture(scope="module")
def plain():
    return linking({})


def saying(snapshot, lines):
    """Each page has its prose, and then its `lines`."""
    paths = [short(page.url) for page in snapshot.capture.pages]
    texts = ["\n".join([prose(path), *lines.get(path, ())]) for path in paths]
    pages = tuple(
        replace(page, content_hash=digest(text), body_hash=0)
        for page, text in zip(snapshot.capture.pages, texts, strict=True)
    )
    return replace(snapshot, capture=replace(snapshot.capture, pages=pages, texts=texts))


def edits(old, new):
    found = compare(old, new).edits
    return {short(new.capture.pages[e.pair.new].url): (e.removed, e.added) for e in found}


@pytest.mark.parametrize(
    ("before", "after", "is_edit"),
    [
        ("Posted by Ada | 999 views", "Posted by Ada | 1,204 views", False),
        ("1 comment", "2 comments", False),
        ("发布：2021-03-04 浏览次数：88", "发布：2021-03-04 浏览次数：131", False),
        ("Просмотров: 12", "Просмотров: 40", False),
        ("Ada, 6 days ago", "Ada, a week ago", False),
        ("Last updated: 3 March 2025", "Last updated: 10 April 2025", False),
        ("The fair opens on 3 May 2025", "The fair opens on 10 May 2025", True),
        ("Applications must be updated by 2025", "Applications must be updated by 2026", True),
        ("Weight: 5 kg", "Weight: 7 kg", True),
        ("Download: $5", "Download: $6", True),
        ("We moved 3 years ago.", "We closed 3 years ago.", True),
        ("One line. And another.", "One line.\nAnd another.", False),
    ],
)
def test_a_line_that_changes_on_one_page(plain, before, after, is_edit):
    found = edits(saying(plain, {"/p1": [before]}), saying(plain, {"/p1": [after]}))
    assert found == ({"/p1": ([before], [after])} if is_edit else {})


@pytest.mark.parametrize(
    ("line", "is_edit"),
    [("Ansichten {}", False), ("{}", False), ("{} €", True), ("{}.50", True), ("Preis: {}", True)],
)
def test_a_figure_that_rises_on_every_page_is_a_counter_unless_it_is_a_price(plain, line, is_edit):
    def week(start):  # many products have one price
        figures = (start + (n // 12 if is_edit else n) for n in range(len(PATHS)))
        return saying(plain, {p: [line.format(n)] for p, n in zip(PATHS, figures, strict=True)})

    old, new = week(10), week(171)
    assert len(edits(old, new)) == len(PATHS) * is_edit


def test_a_figure_that_most_pages_keep_is_edited_on_the_others(plain):
    lines = {path: [f"Seats: {n}"] for n, path in enumerate(PATHS)}
    more = {path: [f"Seats: 4{path[-1]}"] for path in PATHS[1:4]}
    assert [*edits(saying(plain, lines), saying(plain, lines | more))] == PATHS[1:4]


def test_a_line_that_many_pages_gain_is_the_templates(plain):
    lines = {path: ["We are closed over the holidays."] for path in PATHS[:6]}
    lines["/p1"] = [*lines["/p1"], "It now comes in blue."]
    assert edits(saying(plain, {}), saying(plain, lines)) == {
        "/p1": ([], ["It now comes in blue."])
    }


def test_teasers_rotate_around_an_edit():
    def week(turn, own):
        links = {"/p1": PATHS[turn : turn + 2], "/p2": PATHS[turn + 2 : turn + 4]}
        lines = {
            page: [
                line
                for t in targets
                for line in (f"Item {t}", f"{prose(t)[:90]}… Read more", f"{t} in stock")
            ]
            for page, targets in links.items()
        }
        return saying(linking(links), lines | {"/p2": [own, *lines["/p2"]]})

    assert edits(week(4, "Ships in May."), week(9, "Sold out.")) == {
        "/p2": (["Ships in May."], ["Sold out."])
    }


def test_variants_that_share_a_text_and_link_to_each_other_are_both_edited():
    linked = linking({"/p1": ["/p2"], "/p2": ["/p1"]})
    old, new = (saying(linked, {p: [prose(seed)] for p in PATHS[1:3]}) for seed in "ab")
    assert [*edits(old, new)] == ["/p1", "/p2"]


def test_a_new_name_for_the_site_is_no_edit():
    def named(name, first):
        titles = {path: f"Item {path}" for path in PATHS} | {"/p1": first}
        return saying(planted({p: html(f"{t} | {name}") for p, t in titles.items()}), {})

    assert edits(named("Shop", "Rye"), named("Store", "Oats")) == {"/p1": (["Rye"], ["Oats"])}
