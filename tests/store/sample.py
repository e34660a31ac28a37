"""A site with one of everything that the store keeps, and an analysis of it written by hand."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace

import numpy as np

from sitegrove.results import Analysis
from sitegrove.results.structure import (
    Directory,
    LogicalTree,
    Metrics,
    PageTree,
    Role,
    Section,
    Sections,
)
from sitegrove.results.subjects import Subjects, SubSite, Verdict
from sitegrove.results.topics import Forest, Overruled, Topic
from sitegrove.settings import Settings
from sitegrove.store.recipe import CorrectionNode, Memory, Recipe
from sitegrove_loaders.records import Crumb, Listed, Miss, Redirect, State, Trail
from sketch import BASE, capture_of, html

AWKWARD = "'}) DETACH DELETE x // $site `\\"
HOME, LOST, NEWS, NEWS_2, STORY, SPORT, CUP = range(7)
PATHS = ("/", "/lost", "/news/", "/news/2", "/news/story", "/sport/", "/sport/cup")
MEMORY = Memory(
    Recipe(source=(f"{BASE}/",), exclude=("/old/",), settings={"tree": "rules"}),
    [CorrectionNode("name", "/news/", "Latest", 3, imported=True)],
    is_new=True,
)


def sample_capture(taken_at="2024-05-01T10:00:00Z"):
    twin = '<link rel="canonical" href="/sport/index.html"><meta name="robots" content="noindex">'
    french = '<link rel="alternate" hreflang="fr" href="http://fr.test/">'
    odd = '<a rel="nofollow" href="/">Home</a> <a href="/start">Start</a>'
    outside = ("http://other.test/a", "http://other.test/b", "http://other.test/b")
    pages = {
        "/": html("Home", "/news/", "/sport/", "/gone", *outside, head=french),
        "/lost": html(AWKWARD, body="<p>An orphan about the harbour.</p>"),
        "/news/": html("News", "/", "/news/story", "/news/2", body="<p>Harbour news.</p>"),
        "/news/2": html("More news", "/start", body="<p>Older harbour news.</p>"),
        "/news/story": html("Story", "/old", "/away", body=f"<p>Rain, C++ and AND. {odd}</p>"),
        "/sport/": html("Sport", "/sport/cup", body='<a rel="nofollow" href="/gone">Gone</a>'),
        "/sport/cup": html(
            "杯赛", "http://other.test/a", body="<p>北京的足球和比赛。</p>", head=twin
        ),
    }
    capture = capture_of(
        {path: markup.replace("<html>", '<html lang="en">') for path, markup in pages.items()},
        Miss(f"{BASE}/gone", State.FAILED, "Not Found", 404),
        Redirect(f"{BASE}/old", f"{BASE}/older", 301),
        Redirect(f"{BASE}/older", f"{BASE}/sport/cup", 302),
        Redirect(f"{BASE}/start", f"{BASE}/", 301),
        Redirect(f"{BASE}/away", "http://third.test/x", 301),
        Listed(f"{BASE}/lost"),
        taken_at=taken_at,
    )
    assert [page.url for page in capture.pages] == [BASE + path for path in PATHS]
    links = capture.links.copy()
    links["nofollow"] |= links["source"] == CUP
    links["template"] = (links["target"] == HOME) | (links["source"] == CUP)
    return replace(
        capture,
        origin=replace(capture.origin, partial="capped at 7 pages"),
        pages=tuple(replace(page, captured_at=taken_at) for page in capture.pages),
        links=links,
    )


def sample_analysis():
    def ints(*values):
        return np.array(values, dtype=np.int32)

    def floats(*values):
        return np.array(values, dtype=np.float32)

    nothing, news, sport, both = (0, 0), (0.5, 0.125), (0, 0.75), (0.25, 0.5)
    crumbs = (Crumb("Home", f"{BASE}/"), Crumb("News", f"{BASE}/news/"), Crumb("Story", None))
    return Analysis(
        settings=Settings(),
        trails=(None,) * 4 + (Trail(crumbs, "visible", 0.5),) + (None,) * 2,
        first_page=ints(HOME, LOST, NEWS, NEWS, STORY, SPORT, CUP),
        page_tree=PageTree(
            (
                Directory(f"{BASE}/", -1, HOME),
                Directory(f"{BASE}/news/", 0, NEWS),
                Directory(f"{BASE}/sport/", 0, SPORT),
            ),
            directory=ints(0, 0, 1, 1, 1, 2, 2),
            parent=ints(-1, HOME, HOME, NEWS, NEWS, HOME, SPORT),
        ),
        tree=LogicalTree(
            parent=ints(-1, HOME, HOME, NEWS, NEWS, HOME, SPORT),
            confidence=floats(1, 0.25, 1, 1, 0.7, 1, 1),
            runner_up=ints(-1, -1, -1, -1, NEWS_2, -1, -1),
            evidence=((), ("folder",), *[("listed", "folder")] * 5),
            unlinked=np.arange(7) == LOST,
        ),
        roles=tuple(map(Role, "center reference center index content center content".split())),  # noqa: SIM905
        sections=Sections(
            (
                Section(HOME, "Home", -1, 7),
                Section(NEWS, "News", 0, 3),
                Section(SPORT, "Sport", 0, 2),
            ),
            section=ints(0, 0, 1, 1, 1, 2, 2),
        ),
        forest=Forest(
            topics=(
                Topic("Home", f"{BASE}/", HOME, -1, "trail"),
                Topic("News", f"{BASE}/news/", NEWS, 0, "trail", ("Latest",), 2),
                Topic("Local", None, -1, 1, "trail", (), 1),
            ),
            filed=((STORY, 1), (STORY, 2)),
            overruled=(Overruled(2, 0, 1, "outweighed"),),
        ),
        subjects=Subjects(
            model="sample",
            domains=("politics", "sport"),
            own=floats(nothing, nothing, nothing, nothing, news, nothing, sport),
            merged=floats((0.25, 0.25), nothing, news, news, news, sport, sport),
            weight=floats(1, 0, 1, 1, 1, 1, 1),
            accumulated=floats(both, nothing, news, news, news, sport, sport),
            directories=floats(both, news, sport),
            verdict=Verdict("single", "sport", 2.0),
            subsites=(SubSite(SPORT, "sport", 9.0, (SPORT, CUP), "Sport leads."),),
            terms=((), ("harbour",), ("cup",)),
            section_scores=floats(both, news, sport),
        ),
        metrics=Metrics(
            tree_depth=ints(0, 1, 1, 2, 2, 1, 2),
            click_depth=ints(0, -1, 1, 2, 2, 1, 2),
            content_depth=ints(0, -1, 1, 2, 2, 1, 2),
            pagerank=floats(0.25, *[0.125] * 6),
            content_pagerank=floats(*[0.125] * 6, 0.25),
        ),
    )


def load(store, name, taken_at="2024-05-01T10:00:00Z", **origin):
    capture = sample_capture(taken_at)
    with store.draft(name, replace(capture, origin=replace(capture.origin, **origin))) as draft:
        return draft.publish(sample_analysis())


def comparable(value):
    """Nested lists that are equal only if types, array layouts and values all are."""
    if is_dataclass(value):
        return [
            type(value),
            *(comparable(getattr(value, f.name)) for f in fields(value) if f.compare),
        ]
    if isinstance(value, np.ndarray):
        return [value.dtype, value.shape, repr(value.tolist())]  # so that NaN equals NaN
    if isinstance(value, tuple):
        return [type(value), *map(comparable, value)]
    if isinstance(value, Sequence) and not isinstance(value, str):
        return list(value)
    return value
