"""Diffusion, accumulation, the verdict and the split, against plain loops."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegrove.analysis.subjects.accumulation import accumulate
from sitegrove.analysis.subjects.diffusion import diffuse
from sitegrove.analysis.subjects.split import split
from sitegrove.analysis.verdict import judge
from sitegrove.results.subjects import Verdict
from sitegrove.settings import Settings
from sitegrove_loaders.capture.facts import LINK
from sitegrove_loaders.kinds import Kind

DOMAINS = ("law", "sport", "travel")
PAGES = 9
SCORE = st.sampled_from([0, 0, 0.125, 0.5, 1])
VECTORS = st.lists(st.tuples(SCORE, SCORE, SCORE), min_size=PAGES, max_size=PAGES)
WEIGHTS = st.lists(st.sampled_from([0, 1, 64, 256]), min_size=PAGES, max_size=PAGES)
PAGE = st.integers(0, PAGES - 1)
INNER_KINDS = [kind for kind in Kind if kind != Kind.OUTWARD]
LINKS = st.lists(
    st.tuples(PAGE, PAGE, st.sampled_from(INNER_KINDS), st.booleans()).filter(
        lambda link: link[0] != link[1]
    ),
    max_size=25,
)


@st.composite
def trees(draw):
    order = draw(st.permutations(range(PAGES)))
    parent = [-1] * PAGES
    for place in range(1, PAGES):
        parent[order[place]] = order[draw(st.integers(0, place - 1))]
    return parent


def floats(values):
    return np.array(values, np.float32)


def rows_of(links):
    rows = np.zeros(len(links), LINK)
    for column, name in enumerate(("source", "target", "kind", "template")):
        rows[name] = [link[column] for link in links]
    return rows


def line_of(parent, page):
    """A page and its ancestors."""
    return [] if page < 0 else [page, *line_of(parent, parent[page])]


def plain_diffusion(own, links, passes, settings):
    merged = own
    for _ in range(settings.diffusion_rounds):
        after = own.copy()
        for page in range(len(own)):
            received, total = own[page], float(own[page].any())
            for source, target, kind, template in links:
                other = target if source == page else source
                if page in (source, target) and passes[other] and merged[other].any():
                    weight = getattr(settings, f"{kind.name.lower()}_weight")
                    weight *= settings.template_weight if template else 1
                    received, total = received + weight * merged[other], total + weight
            if total:
                share = settings.merge_share if own[page].any() else 1
                after[page] = (1 - share) * own[page] + share * received / total
        merged = after
    return merged


@given(
    VECTORS,
    LINKS,
    st.lists(st.booleans(), min_size=PAGES, max_size=PAGES),
    st.builds(
        Settings,
        diffusion_rounds=st.integers(0, 3),
        merge_share=st.sampled_from([0, 0.4, 1]),
        template_weight=st.sampled_from([0, 0.3]),
        downward_weight=st.just(3.0),
        upward_weight=st.sampled_from([0, 0.7]),
    ),
)
def test_diffusion_equals_a_plain_loop(own, links, passes, settings):
    found = diffuse(floats(own), rows_of(links), np.array(passes), settings)
    assert found == pytest.approx(plain_diffusion(floats(own), links, passes, settings), abs=1e-5)


@given(trees(), VECTORS, WEIGHTS)
def test_accumulation_equals_a_plain_loop(parent, merged, weight):
    tree = accumulate(np.array(parent, np.int32), floats(merged), floats(weight))
    for top in range(PAGES):
        under = [page for page in range(PAGES) if top in line_of(parent, page)]
        total = sum(weight[page] for page in under)
        mean = sum(weight[page] * floats(merged[page]) for page in under) / (total or 1)
        assert tree.scores[top] == pytest.approx(mean, abs=1e-6)
        assert (tree.pages[top], tree.weight[top]) == (len(under), total)


@given(trees(), VECTORS, WEIGHTS, st.integers(1, 4), st.integers(1, 3))
def test_sub_sites_are_the_highest_single_subtrees_of_enough_size(
    parent, merged, weight, depth, pages
):
    settings = Settings(split_depth=depth, subsite_pages=pages, subsite_words=60)
    tree = accumulate(np.array(parent, np.int32), floats(merged), floats(weight))
    single = [judge(scores, DOMAINS, settings).kind == "single" for scores in tree.scores]
    expected = {}
    for top in range(PAGES):
        under = tuple(page for page in range(PAGES) if top in line_of(parent, page))
        line = line_of(parent, top)
        large = len(under) >= pages and sum(weight[page] for page in under) >= 60
        highest = single[top] and not any(single[page] for page in line[1:-1])
        if large and highest and 1 <= len(line) - 1 <= depth:
            expected[top] = under
    assert {found.root: found.pages for found in split(tree, DOMAINS, settings)} == expected


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ([0.125, 0.5, 0], Verdict("single", "sport", 4.0)),
        ([0.25, 0.5, 0], Verdict("single", "sport", 2.0)),
        ([0.5, 0.25, 0.5], Verdict("mixed", None, 1.0)),
        ([0, 0, 0.5], Verdict("single", "travel", 1000.0)),
        ([2**-10, 2**-12, 0], Verdict("unknown", None, 4.0)),
        ([0, 0, 0], Verdict("unknown", None, None)),
    ],
)
def test_a_verdict_needs_the_floor_and_the_ratio(scores, verdict):
    assert judge(floats(scores), DOMAINS, Settings(verdict_ratio=2)) == verdict


def test_a_chain_deeper_than_the_stack_accumulates():
    parent = np.arange(-1, 9_999, dtype=np.int32)
    merged = np.zeros((10_000, 1), np.float32)
    merged[-1] = 1
    assert accumulate(parent, merged, np.ones(10_000, np.float32)).scores[0] == pytest.approx(1e-4)
