"""From the pages' own scores to the subjects of pages, sections and the site."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sitegrove.analysis.subjects.accumulation import (
    Subtrees,
    Votes,
    accumulate_directories,
    accumulate_pages,
    accumulate_sections,
)
from sitegrove.analysis.subjects.diffusion import diffuse
from sitegrove.analysis.subjects.distinctive import distinctive_terms
from sitegrove.analysis.subjects.names import favour_named, name_sections
from sitegrove.analysis.subjects.split import OTHERS_SHARE, Heading, split
from sitegrove.analysis.verdict import judge
from sitegrove.results.arrays import Flags, Floats
from sitegrove.results.structure import LogicalTree, PageTree, Role, Sections
from sitegrove.results.subjects import PageScores, Subjects, SubSite
from sitegrove.settings.subjects import SubjectSettings
from sitegrove_loaders.capture.facts import Capture

ARTICLE_WORDS = 100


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
    read = np.asarray(own.any(axis=1))
    votes = Votes(own, weight, read, settings.verdict_coverage)
    # An article that says nothing is foreign or off the taxonomy, whatever surrounds it.
    held = ~read & (role == Role.CONTENT) & (words >= ARTICLE_WORDS)
    held |= read & clear & (words >= settings.clear_words)
    held[list(pinned)] = True

    named = name_sections(sections, accumulate_sections(sections, votes).scores, domains)
    start = favour_named(own, np.where(held, -1, named[sections.section]), settings.name_weight)
    around = accumulate_sections(sections, replace(votes, scores=start)).scores
    around *= _has_share(around, settings.page_share)[:, None]  # a medley says nothing of a page
    # An index or a reference page is tied to many page sets, and would carry one into another.
    passes = (role != Role.INDEX) & (role != Role.REFERENCE)
    merged = diffuse(start, around[sections.section], capture.page_links, passes, held, settings)
    merged = merged * (held | _has_share(merged, settings.page_share))[:, None]

    votes = replace(votes, scores=merged)
    logical, physical = (
        accumulate_sections(sections, votes),
        accumulate_directories(page_tree, votes),
    )
    verdict = judge(logical.scores[0], domains, settings)
    headings = {n: Heading(s.title, named[n]) for n, s in enumerate(sections.sections)}
    chosen = logical
    if settings.split_tree == "folders":
        chosen, headings = physical, _of_directories(physical, sections, headings)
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
        accumulated=accumulate_pages(tree, votes).scores,
        directories=physical.scores,
        verdict=replace(verdict, coverage=float(logical.coverage[0])),
        subsites=() if verdict.domain else subsites,
        terms=distinctive_terms(scores.terms, sections, weight > 0),
        section_scores=logical.scores,
        named=named,
        clear=clear,
        held=held,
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


def _of_directories(
    tree: Subtrees, sections: Sections, headings: Mapping[int, Heading]
) -> dict[int, Heading]:
    """A directory has the heading of the section that its page heads."""
    headed, pages = sections.headed_by(), enumerate(tree.page.tolist())
    return {node: headings[headed[page]] for node, page in pages if page in headed}


def _is_portal(subsites: Sequence[SubSite], domain: str, weight: Floats) -> bool:
    """One subject may lead a site that has whole channels on others."""
    others = [subsite for subsite in subsites if subsite.domain != domain]
    held = sum(weight[list(subsite.pages)].sum() for subsite in others)
    return len({s.domain for s in others}) > 1 and bool(held >= OTHERS_SHARE * weight.sum())
