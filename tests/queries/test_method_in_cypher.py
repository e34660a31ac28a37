"""The queries that compute give what the Python routines give, on random sites."""

import random
import uuid
from collections import Counter, defaultdict
from dataclasses import replace

import pytest

from sitegrove.analysis.logical_tree.rules import center_scores, choose_by_rules
from sitegrove.analysis.logical_tree.units import find_units
from sitegrove.analysis.topics.repair import Structure, repair
from sitegrove.api.query import query
from sketch import BASE, capture_of, html

FOLDERS = ["/", "/a/", "/a/b/", "/c/", "/d/"]
TOPICS = [f"/topic-{letter}" for letter in "pqrstu"]
WEIGHTS = {
    "center_links_weight": 0.2,
    "center_brevity_weight": 5,
    "center_name_weight": 0,
    "center_position_weight": 1,
}


def random_site(seed):
    """Pages in folders with any links, a listing of three pages, a frameset and a link list."""
    draw = random.Random(seed)
    paths = [*FOLDERS, *(f"{draw.choice(FOLDERS)}{name}.html" for name in "efghijklmnopqrstu")]
    pages = {}
    for path in paths:
        text = " ".join(f"word{draw.randrange(999)}" for _ in range(draw.randrange(200)))
        pages[path] = html(f"On {path}", *draw.sample(paths, draw.randrange(5)), body=text)
    pages["/"] = html("Home", "/list/", "/framed", "/links", *draw.sample(paths, 3))
    listing = ["/list/", "/list/page/2/", "/list/page/3/"]
    for path, following in zip(listing, [*listing[1:], None], strict=True):
        pager = f'<a rel="next" href="{following}">Next</a>' if following else ""
        pages[path] = html("List", *draw.sample(paths, 3), body=pager)
    pages["/framed"] = '<title>Framed</title><frameset><frame src="/frame"></frameset>'
    pages["/frame"] = html("Frame", *draw.sample(paths, 3))
    outside = [f"http://other.test/{n}" for n in range(12)]
    return pages | {"/links": html("Links", *outside, *draw.sample(paths, 6))}


@pytest.fixture(scope="module", params=range(3))
def linked(request, publish):
    capture = capture_of(random_site(request.param))
    name = f"test-links-{uuid.uuid4().hex[:8]}"
    return publish(name, capture, tree="rules", center_position_weight=3.0)


@pytest.mark.parametrize("weights", [{}, WEIGHTS], ids=["the site's", "others"])
def test_center_scores(linked, weights):
    scores = center_scores(linked.capture, replace(linked.analysis.settings, **weights))
    rows = query("center-scores", site=linked.site, parameters={"least": 0, **weights})
    expected = {page.url: score for page, score in zip(linked.capture.pages, scores, strict=True)}
    assert {row["url"]: row["score"] for row in rows} == pytest.approx(expected)


@pytest.mark.parametrize("weights", [{}, WEIGHTS], ids=["the site's", "others"])
def test_the_choice_of_parent(linked, weights):
    capture, urls = linked.capture, linked.capture.addresses
    unit = find_units(capture, linked.analysis.first_page)
    assert (unit != range(len(unit))).sum() == 3
    choices = choose_by_rules(capture, unit, replace(linked.analysis.settings, **weights))
    offers = defaultdict(list)
    for child, parent, score in zip(choices.child, choices.parent, choices.score, strict=True):
        offers[urls[child]].append((-score, urls[parent]))
    rows = query("parent-by-rules", site=linked.site, parameters=weights)
    assert {row["url"]: row["parent"] for row in rows} == {u: min(o)[1] for u, o in offers.items()}


def with_trail(title, steps):
    crumbs = "".join(f'<li><a href="{step}">Step {step}</a></li>' for step in steps)
    return html(title, body=f'<ol class="breadcrumb">{crumbs}<li>{title}</li></ol>')


@pytest.mark.parametrize("seed", range(3))
def test_the_forest_of_trails_that_contradict_each_other(publish, seed):
    draw, structure = random.Random(seed), Structure()
    pages = {"/": html("Home"), **{topic: html(topic) for topic in TOPICS}}
    for number in range(25):
        steps = draw.sample(TOPICS, draw.randrange(2, 5))
        pages[f"/item-{number}"] = with_trail(f"Item {number}", steps)
        structure.add_path([BASE + step for step in steps])
    parents, overruled = repair(structure)
    assert "cycle" in overruled.values()
    site = publish(f"test-trails-{uuid.uuid4().hex[:8]}", capture_of(pages)).site
    rows = query("trail-forest", site=site)
    assert {row["topic"]: row["parent"] for row in rows if row["parent"]} == parents
    assert sum(row["overruled"] for row in rows) == len(overruled)
    strict = query("trail-forest", site=site, parameters={"support": 3})
    strong = Structure(pairs=Counter({p: n for p, n in structure.pairs.items() if n >= 3}))
    assert {row["topic"]: row["parent"] for row in strict if row["parent"]} == repair(
        strong
    ).parents
