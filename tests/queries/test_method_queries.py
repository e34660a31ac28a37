"""The method, worked in Cypher, gives what the analysis stored."""

import random
import uuid
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from sitegrove.analysis.run import analyze_capture
from sitegrove.api.analyze import analyze
from sitegrove.api.query import query
from sitegrove_loaders.kinds import Kind
from sketch import capture_of, html

PORTAL = Path(__file__).parents[2] / "examples" / "portal"
WORDS = (
    "striker goalkeeper penalty league stadium coach and of with",
    "onions garlic butter flour sauce oven and of with",
    "judge court jury trial lawyer prison and of with",
    "doctor patients soup salad vitamin diet and of with",
)


@pytest.fixture(scope="module")
def site(store):
    name = f"test-portal-{uuid.uuid4().hex[:8]}"
    analyze(PORTAL, site=name)
    yield name
    store.delete(name)


@pytest.fixture(scope="module")
def stored(store, site):
    return store.read(site)


def test_link_profiles_count_the_captured_links(site, stored):
    expected = Counter()
    for link in stored.capture.links:
        source = stored.capture.addresses[link["source"]]
        expected[source, Kind(link["kind"]).name.lower()] += int(link["count"])
    rows = query("link-profile", site=site)
    kinds = [kind.name.lower() for kind in Kind]
    assert +Counter({(row["url"], kind): row[kind] for row in rows for kind in kinds}) == expected


def test_the_tree_and_its_centers_are_the_stored_ones(site, stored):
    urls, analysis = [page.url for page in stored.capture.pages], stored.analysis
    parents = {
        url: urls[n] if n >= 0 else None for url, n in zip(urls, analysis.tree.parent, strict=True)
    }
    assert {row["url"]: row["parent"] for row in query("logical-tree", site=site)} == parents
    centers = {url for url, role in zip(urls, analysis.roles, strict=True) if role == "center"}
    assert {row["url"] for row in query("centers", site=site)} == centers


def test_the_forest_is_the_stored_one(site, stored):
    forest, rows = stored.analysis.forest, query("topic-forest", site=site)
    filed = Counter(topic for _, topic in forest.filed)
    assert len(rows) > 10
    assert [(row["name"], row["url"], row["parent"], row["pages"]) for row in rows] == [
        (topic.name, topic.url, topic.parent if topic.parent >= 0 else None, filed[n])
        for n, topic in enumerate(forest.topics)
    ]


def test_scores_accumulate_as_stored_under_any_page(site, stored):
    subjects = stored.analysis.subjects
    for page, accumulated in list(zip(stored.capture.pages, subjects.accumulated, strict=True))[
        ::3
    ]:
        rows = query("scores", site=site, parameters={"url": page.url})
        expected = dict(zip(subjects.domains, accumulated.tolist(), strict=True))
        assert {row["domain"]: row["score"] for row in rows} == pytest.approx(expected, abs=1e-4)


@pytest.fixture(scope="module", params=["example", "channels"])
def portal(request, stored, publish):
    """The example, and a site with a mixed channel, a catch-all, corrections and own settings."""
    if request.param == "example":
        return stored
    corrections = "subject /life/kicks/1.html law\nsubject /health/2.html food\n"
    name = f"test-channels-{uuid.uuid4().hex[:8]}"
    return publish(name, capture_of(channels()), corrections, merge_share=0.6, subsite_words=150)


def channels():
    draw, pages = random.Random(1), {"/": html("Home", "/life/", "/featured/", "/health/")}
    sizes = {"life/kicks": 12, "life/pots": 5, "featured": 6, "health": 6}
    pages["/life/"] = html("Life", "/life/kicks/", "/life/pots/")
    articles = {folder: [f"/{folder}/{n}.html" for n in range(n)] for folder, n in sizes.items()}
    for (folder, own), words in zip(articles.items(), WORDS, strict=True):
        pages[f"/{folder}/"] = html(folder.rpartition("/")[2].title(), *own)
        for path in own:
            pool = [*words.split() * 3, *draw.choice(WORDS).split()]
            text = " ".join(f"the {word}" for word in draw.choices(pool, k=draw.randrange(15, 90)))
            links = draw.sample([p for paths in articles.values() for p in paths], 2)
            pages[path] = html(f"Item {len(pages)}", "/", *links, body=f"<p>{text}</p>")
    return pages


def analysed(portal, changes):
    settings, analysis = replace(portal.analysis.settings, **changes), portal.analysis
    return analyze_capture(portal.capture, settings, analysis.corrections, analysis.stages).subjects


@pytest.mark.parametrize(
    "weights",
    [
        {},
        {"merge_share": 0.9, "section_weight": 0.5, "crosswise_weight": 0, "upward_weight": 3},
        {"template_weight": 0.5, "page_share": 0.6},
    ],
    ids=str,
)
def test_diffusion_is_that_of_an_analysis_with_the_same_weights(portal, weights):
    rows = query("diffusion", site=portal.site, parameters=weights)
    assert [row["url"] for row in rows] == [page.url for page in portal.capture.pages]
    found = np.array([row["scores"] for row in rows])
    assert found == pytest.approx(analysed(portal, weights).merged, abs=1e-4)


@pytest.mark.parametrize(
    "thresholds",
    [
        {},
        {"verdict_ratio": 1.0, "verdict_share": 0.0},
        {"verdict_ratio": 6.0, "subsite_pages": 1, "subsite_words": 0},
        {"subsite_pages": 10},
        {"subsite_words": 700},
        {"verdict_floor": 0.9},
        {"verdict_ratio": 4.0, "split_depth": 1},
    ],
    ids=str,
)
def test_the_split_is_that_of_an_analysis_with_the_same_thresholds(portal, thresholds):
    subsites = analysed(portal, thresholds).subsites
    assert subsites or thresholds
    rows = query("split", site=portal.site, parameters=thresholds)
    assert [(row["root"], row["domain"], row["pages"], row["ratio"]) for row in rows] == [
        (portal.capture.pages[s.root].url, s.domain, len(s.pages), pytest.approx(s.ratio, rel=0.01))
        for s in subsites
    ]
