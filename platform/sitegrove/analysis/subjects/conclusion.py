"""From the pages' own scores to the subjects of pages, sections and the site."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sitegrove.analysis.subjects.accumulation import (
    Subtrees,
    Votes,
    accumulate,
    accumulate_directories,
    accumulate_sections,
)
from sitegrove.analysis.subjects.diffusion import diffuse
from sitegrove.analysis.subjects.distinctive import distinctive_terms
from sitegrove.analysis.subjects.names import name_sections
from sitegrove.analysis.subjects.split import Heading, split
from sitegrove.analysis.verdict import judge
from sitegrove.results.arrays import Flags, Floats, Ints
from sitegrove.results.structure import LogicalTree, PageTree, Role, Sections
from sitegrove.results.subjects import PageScores, Subjects, SubSite
from sitegrove.settings.subjects import SubjectSettings
from sitegrove_loaders.capture.facts import Capture

ARTICLE_WORDS = 100
PORTAL_SHARE = 0.2  # of a site's weight, in sub-sites on other subjects than its first


def conclude_subjects(
    capture: Capture,
    scores: PageScores,
    page_tree: PageTree,
    tree: LogicalTree,
    roles: Sequence[Role],
    sections: Sections,
    settings: SubjectSettings,
    pinned: Mapping[int, str],
) -> Subjects:
    """Heed the sections' names, diffuse and accumulate, then judge and split the site.

    `pinned` gives some pages their domain. A name that is no domain makes the page unknown.
    """
    settings, domains = settings.suited_to(scores.thresholds), scores.domains
    role = np.array(roles)
    words = np.array([page.words for page in capture.pages])
    weight = (np.minimum(words, settings.max_page_words) * (role != Role.INDEX)).astype(np.float32)

    own, clear = _pin(scores.own, pinned, domains), _has_share(scores.own, settings.clear_share)
    read = own.any(axis=1)
    votes = Votes(own, weight, read, settings.verdict_coverage)
    # An article that says nothing is foreign or off the taxonomy, whatever surrounds it.
    held = np.where(read, clear & (words >= settings.clear_words), role == Role.CONTENT)
    held &= read | (words >= ARTICLE_WORDS)
    held[list(pinned)] = True

    named = name_sections(sections, accumulate_sections(sections, votes), domains)
    start = _favour(own, np.where(held, -1, named[sections.section]), settings.name_weight)
    around = accumulate_sections(sections, replace(votes, scores=start))[sections.section]
    # An index or a reference page is tied to many page sets, and would carry one into another.
    passes = (role != Role.INDEX) & (role != Role.REFERENCE)
    merged = diffuse(start, around, capture.page_links, passes, held, settings)
    merged = merged * _has_share(merged, settings.page_share)[:, None]

    votes = replace(votes, scores=merged)
    logical, physical = accumulate(tree, sections, votes), accumulate_directories(page_tree, votes)
    root = logical.first + capture.root
    verdict = judge(logical.scores[root], domains, settings)
    chosen = logical if settings.split_tree == "logical" else physical
    headings = _headings(chosen, sections, named, with_groups=chosen is logical)
    backs = np.where(read & (weight > 0), start.argmax(axis=1), -1).astype(np.int32)
    subsites = split(chosen, headings, backs, domains, settings)
    if verdict.domain and _is_portal(subsites, verdict.domain, weight):
        verdict = replace(verdict, kind="mixed", domain=None)
    return Subjects(
        model=scores.model,
        domains=domains,
        own=scores.own,
        merged=merged,
        weight=weight,
        accumulated=logical.scores[logical.first :],
        directories=physical.scores[: physical.first].copy(),
        verdict=replace(verdict, coverage=float(logical.coverage[root])),
        subsites=() if verdict.domain else subsites,
        terms=distinctive_terms(scores.terms, sections, weight > 0),
        section_scores=accumulate_sections(sections, votes),
        named=named,
        clear=clear,
    )


def _pin(own: Floats, pinned: Mapping[int, str], domains: Sequence[str]) -> Floats:
    rows = np.eye(len(domains) + 1, len(domains), dtype=np.float32)  # the last is all zeros
    numbers = {domain: number for number, domain in enumerate(domains)}
    own = own.copy()
    own[list(pinned)] = rows[[numbers.get(domain, -1) for domain in pinned.values()]]
    return own


def _has_share(scores: Floats, share: float | None) -> Flags:
    top = scores.max(axis=1)
    found: Flags = (top > 0) & (top >= (share or 0) * scores.sum(axis=1))
    return found


def _favour(own: Floats, named: Ints, factor: float) -> Floats:
    """Multiply each page's score for its named domain, and keep the sum of its scores."""
    pages = np.flatnonzero((named >= 0) & own.any(axis=1))
    start = own.copy()
    start[pages, named[pages]] *= factor
    start[pages] *= (own[pages].sum(axis=1) / start[pages].sum(axis=1))[:, None]
    return start


def _headings(
    tree: Subtrees, sections: Sections, named: Ints, with_groups: bool
) -> dict[int, Heading]:
    """Of each node that is a section."""
    listed = [(s, Heading(s.title, n)) for s, n in zip(sections.sections, named, strict=True)]
    centers = {section.page: heading for section, heading in listed if not section.groups}
    nodes = np.flatnonzero(np.isin(tree.page, list(centers))).tolist()
    groups = (heading for section, heading in listed if section.groups and with_groups)
    return dict(enumerate(groups)) | {node: centers[tree.page[node]] for node in nodes}


def _is_portal(subsites: Sequence[SubSite], domain: str, weight: Floats) -> bool:
    """One subject may lead a site that has whole channels on others."""
    others = [subsite for subsite in subsites if subsite.domain != domain]
    held = sum(weight[list(subsite.pages)].sum() for subsite in others)
    return len({s.domain for s in others}) > 1 and bool(held >= PORTAL_SHARE * weight.sum())
