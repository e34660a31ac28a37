"""Diffusion, accumulation, the verdict and the split, against plain loops."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegrove.analysis.subjects.accumulation import Votes, accumulate_pages, accumulate_sections
from sitegrove.analysis.subjects.diffusion import diffuse
from sitegrove.analysis.subjects.split import Heading, split
from sitegrove.analysis.verdict import judge
from sitegrove.results.structure import Section, Sections
from sitegrove.results.subjects import Verdict
from sitegrove.settings import Settings
from sitegrove.settings.subjects import Thresholds
from sitegrove_loaders.capture.facts import LINK
from sitegrove_loaders.kinds import Kind

DOMAINS = ("law", "sport", "travel")
PAGES = 9
SCORE = st.sampled_from([0, 0, 0.125, 0.5, 1])
VECTORS = st.lists(st.tuples(SCORE, SCORE, SCORE), min_size=PAGES, max_size=PAGES)
WEIGHTS = st.lists(st.sampled_from([0, 1, 64, 256]), min_size=PAGES, max_size=PAGES)
FLAGS = st.lists(st.booleans(), min_size=PAGES, max_size=PAGES)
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


def accumulated(parent, merged, weight, read=None, least_coverage=0):
    read = np.ones(len(parent), bool) if read is None else np.array(read)
    votes = Votes(floats(merged), floats(weight), read, least_coverage)
    return accumulate_pages(SimpleNamespace(parent=np.array(parent, np.int32)), votes)


def plain_diffusion(own, around, links, passes, held, settings):
    merged = own
    for _ in range(settings.diffusion_rounds):
        after = own.copy()
        for page in range(len(own)):
            received = own[page] + settings.section_weight * around[page]
            total = own[page].any() + settings.section_weight * around[page].any()
            for source, target, kind, template in links:
                other = target if source == page else source
                if page in (source, target) and passes[other] and merged[other].any():
                    weight = getattr(settings, f"{kind.name.lower()}_weight")
                    weight *= settings.template_weight if template else 1
                    received, total = received + weight * merged[other], total + weight
            if total and not held[page]:
                share = settings.merge_share if own[page].any() else 1
                after[page] = (1 - share) * own[page] + share * received / total
        merged = after
    return merged


@given(
    VECTORS,
    VECTORS,
    LINKS,
    FLAGS,
    FLAGS,
    st.builds(
        Settings,
        diffusion_rounds=st.integers(0, 3),
        merge_share=st.sampled_from([0, 0.4, 1]),
        template_weight=st.sampled_from([0, 0.3]),
        section_weight=st.sampled_from([0, 2]),
        downward_weight=st.just(3.0),
        upward_weight=st.sampled_from([0, 0.7]),
    ),
)
def test_diffusion_equals_a_plain_loop(own, around, links, passes, held, settings):
    own, around = floats(own), floats(around)
    found = diffuse(own, around, rows_of(links), np.array(passes), np.array(held), settings)
    expected = plain_diffusion(own, around, links, passes, held, settings)
    assert found == pytest.approx(expected, abs=1e-5)


@given(trees(), VECTORS, WEIGHTS, FLAGS)
def test_accumulation_equals_a_plain_loop(parent, merged, weight, read):
    tree = accumulated(parent, merged, weight, read, least_coverage=0.3)
    for top in range(PAGES):
        under = [page for page in range(PAGES) if top in line_of(parent, page)]
        total = sum(weight[page] for page in under)
        coverage = sum(weight[page] for page in under if read[page]) / (total or 1)
        mean = sum(weight[page] * floats(merged[page]) for page in under) / (total or 1)
        assert tree.scores[top] == pytest.approx(mean * (coverage >= 0.3), abs=1e-6)
        assert tree.coverage[top] == pytest.approx(coverage)
        assert (tree.pages[top], tree.weight[top]) == (len(under), total)


@given(trees(), VECTORS, WEIGHTS, st.integers(1, 4), st.integers(1, 4))
def test_sub_sites_are_the_highest_single_subtrees_of_enough_size(
    parent, merged, weight, depth, pages
):
    settings = Settings(split_depth=depth, subsite_pages=pages, subsite_words=60, clear_share=0)
    tree, backs = accumulated(parent, merged, weight), floats(merged).argmax(axis=1)
    under = [tuple(p for p in range(PAGES) if top in line_of(parent, p)) for top in range(PAGES)]
    total = [sum(weight[page] for page in members) for members in under]
    large = [len(under[top]) >= pages and total[top] >= 60 for top in range(PAGES)]
    domain = [judge(scores, DOMAINS, settings).domain for scores in tree.scores]

    def is_single(top):
        parts = [n for n in range(PAGES) if parent[n] == top and large[n] and domain[n]]
        others = sum(total[n] for n in parts if domain[n] != domain[top])
        backing = sum(backs[page] == tree.scores[top].argmax() for page in under[top])
        return domain[top] and backing >= min(3, pages) and others < 0.2 * total[top]

    single = list(map(is_single, range(PAGES)))
    expected = {}
    for top in range(PAGES):
        line = line_of(parent, top)
        highest = single[top] and not any(single[page] for page in line[1:-1])
        if large[top] and highest and 1 <= len(line) - 1 <= depth:
            expected[top] = under[top]
    assert {s.root: s.pages for s in split(tree, {}, backs, DOMAINS, settings)} == expected


def test_a_section_without_a_page_can_be_a_sub_site():
    merged = [[0, 0, 0], *[[0.25, 0.75, 0]] * 5, *[[0, 0, 1]] * 5]
    listed = Section(0, "Home", -1, 11), Section(0, "Ball", 0, 5, ("Ball",))
    sections = Sections(listed, np.array([0, *[1] * 5, *[0] * 5]))
    tree = accumulate_sections(sections, Votes(floats(merged), floats([100] * 11), np.ones(11), 0))
    (found,) = split(tree, {1: Heading("Ball")}, floats(merged).argmax(axis=1), DOMAINS, Settings())
    assert (found.title, found.domain, found.second) == ("Ball", "sport", "law")
    assert (found.root, found.pages) == (1, (1, 2, 3, 4, 5))


@pytest.mark.parametrize(("named", "roots"), [(-1, {2, 3}), (1, {1})])
def test_the_split_goes_below_a_channel_with_a_part_on_another_subject(named, roots):
    merged = [[0, 0, 0], [0, 0, 0], [0, 1, 0], [1, 0, 0]]
    tree = accumulated([-1, 0, 1, 1], merged, [0, 0, 900, 300])
    settings, headings = Settings(subsite_pages=1), {1: Heading("Channel", named)}
    assert {
        s.root for s in split(tree, headings, np.array([-1, -1, 1, 0]), DOMAINS, settings)
    } == roots


@pytest.mark.parametrize(
    ("sport", "heading", "mixed_siblings", "found"),
    [
        (0.7, Heading("Leeds"), 2, 1),
        (0.7, Heading("Leeds"), 3, 0),  # the siblings show that the division is not by subject
        (0.9, Heading("Leeds"), 3, 1),
        (0.7, Heading("Rugby", 1), 3, 1),
        (0.9, Heading("Featured"), 0, 0),
        (0.9, Heading("Local news"), 0, 0),
    ],
)
def test_a_section_that_is_single_by_chance_is_no_sub_site(sport, heading, mixed_siblings, found):
    merged = [[0, 0, 0], [1 - sport, sport, 0], *[[0.4, 0.3, 0.3]] * mixed_siblings]
    tree = accumulated([-1, *[0] * (1 + mixed_siblings)], merged, [200] * len(merged))
    settings = Settings(subsite_pages=1).suited_to(Thresholds())
    assert len(split(tree, {1: heading}, floats(merged).argmax(axis=1), DOMAINS, settings)) == found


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
    assert accumulated(parent, merged, np.ones(10_000)).scores[0] == pytest.approx(1e-4)
