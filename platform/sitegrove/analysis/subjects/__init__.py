"""What pages, sections and the site are about (method, sections 1, 6 and 7)."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.subjects.accumulation import accumulate, accumulate_directories
from sitegrove.analysis.subjects.diffusion import diffuse
from sitegrove.analysis.subjects.distinctive import SectionTerms
from sitegrove.analysis.subjects.split import split
from sitegrove.analysis.verdict import judge
from sitegrove.models import Model
from sitegrove.models.terms import MAX_CHARACTERS, count_terms
from sitegrove.results.arrays import Floats
from sitegrove.results.structure import LogicalTree, PageTree, Role, Sections
from sitegrove.results.subjects import Subjects
from sitegrove.settings.subjects import SubjectSettings
from sitegrove_loaders.capture.facts import Capture

BATCH = 1000  # pages whose text is in memory at once
ARTICLE_WORDS = 100


def find_subjects(
    capture: Capture,
    page_tree: PageTree,
    tree: LogicalTree,
    roles: tuple[Role, ...],
    sections: Sections,
    model: Model,
    settings: SubjectSettings,
) -> Subjects:
    """Score the pages, diffuse and accumulate the scores, then judge and split the site."""
    domains = model.card.domains
    own, terms = _read_pages(capture, sections, model)
    counted = np.array([role != Role.INDEX for role in roles], bool)
    # An index or a reference page is tied to many page sets, and would carry one into another.
    passes = counted & np.array([role != Role.REFERENCE for role in roles], bool)
    merged = diffuse(own, capture.page_links, passes, settings)
    words = np.array([page.words for page in capture.pages])
    articles = np.array([role == Role.CONTENT for role in roles], bool) & (words >= ARTICLE_WORDS)
    merged[articles & ~own.any(axis=1)] = 0  # foreign or off the taxonomy, whatever links to it
    weight = (np.minimum(words, settings.max_page_words) * counted).astype(np.float32)
    logical = accumulate(tree.parent, merged, weight)
    physical = accumulate_directories(page_tree, merged, weight)
    verdict = judge(logical.scores[capture.root], domains, settings)
    chosen = logical if settings.split_tree == "logical" else physical
    return Subjects(
        model=model.label,
        domains=domains,
        own=own,
        merged=merged,
        weight=weight,
        accumulated=logical.scores,
        directories=physical.scores[: physical.first].copy(),
        verdict=verdict,
        subsites=() if verdict.kind == "single" else split(chosen, domains, settings),
        terms=terms,
    )


def _read_pages(
    capture: Capture, sections: Sections, model: Model
) -> tuple[Floats, tuple[tuple[str, ...], ...]]:
    """Each page's own vector and each section's terms, from one pass over the texts."""
    own = np.zeros((len(capture.pages), len(model.card.domains)), np.float32)
    section_terms = SectionTerms(sections)
    order = np.argsort(sections.section, kind="stable").astype(np.int32)
    for pages in np.array_split(order, -(-len(order) // BATCH)):
        texts = [capture.texts[n][:MAX_CHARACTERS] for n in pages.tolist()]
        read = count_terms(texts)
        own[pages] = model.score(texts, read, [capture.pages[n].language for n in pages.tolist()])
        section_terms.add(pages, read)
    return own, section_terms.finish()
