"""The terms that tell each section from the rest of its parent (method, "Distinctive terms")."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sitegrove.analysis.subjects.page_terms import FULL_STRESS
from sitegrove.results.arrays import Flags, Floats, Ints
from sitegrove.results.structure import Sections
from sitegrove.results.subjects import PageTerms

TERMS = 8
CANDIDATES = 20
MIN_PAGES = 2  # one page's term says nothing of its section
KEPT = 2000  # a section hands only its commonest terms up, so deep trees cost no more
SMOOTHING = 0.015
MIN_LEAD = 1.25  # how many times commoner than elsewhere


class Tally(NamedTuple):
    """The terms of some pages, in order of their numbers."""

    terms: Ints
    stress: Floats  # summed over the pages, of which each gives up to 1
    pages: Floats  # that have the term
    size: int  # all the pages


def distinctive_terms(
    terms: PageTerms, sections: Sections, counted: Flags
) -> tuple[tuple[str, ...], ...]:
    """Up to `TERMS` for each section, from the pages that are marked in `counted`."""
    parents = [section.parent for section in sections.sections]
    direct = _direct_tallies(terms, sections, counted)
    children: list[dict[int, Tally]] = [{} for _ in parents]
    found: list[tuple[str, ...]] = [() for _ in parents]
    for number in reversed(range(len(parents))):
        whole = _sum([direct.pop(), *children[number].values()])
        for child, tally in children.pop().items():
            elsewhere = whole.stress[np.searchsorted(whole.terms, tally.terms)] - tally.stress
            # One page more keeps a parent's lone page from ruling out every term that it has.
            found[child] = _best(tally, elsewhere / (whole.size - tally.size + 1), terms.names)
        if parents[number] >= 0:
            children[parents[number]][number] = _commonest(whole)
        else:
            found[number] = _best(whole, np.zeros_like(whole.stress), terms.names)
    return tuple(found)


def _direct_tallies(terms: PageTerms, sections: Sections, counted: Flags) -> list[Tally]:
    """For each section, the pages that are in none of its subsections."""
    pages = np.flatnonzero(counted)
    shape = len(sections.sections), len(counted)
    members = csr_array((np.ones(len(pages), np.float32), (sections.section[pages], pages)), shape)
    # The real part sums the stress, and the imaginary part counts the pages.
    values = (terms.stress / FULL_STRESS + 1j).astype(np.complex64)
    sums = members @ csr_array((values, terms.terms, terms.starts), (shape[1], len(terms.names)))
    sums.sort_indices()
    bounds = sums.indptr.tolist()
    return [
        Tally(sums.indices[start:end], sums.data[start:end].real, sums.data[start:end].imag, size)
        for start, end, size in zip(bounds, bounds[1:], np.diff(members.indptr), strict=False)
    ]


def _commonest(tally: Tally) -> Tally:
    if len(tally.terms) <= KEPT:
        return tally
    kept = np.sort(np.argsort(-tally.stress, kind="stable")[:KEPT])
    return Tally(tally.terms[kept], tally.stress[kept], tally.pages[kept], tally.size)


def _sum(tallies: list[Tally]) -> Tally:
    if len(tallies) == 1:
        return tallies[0]
    terms, at = np.unique(np.concatenate([t.terms for t in tallies]), return_inverse=True)
    stress = np.bincount(at, np.concatenate([t.stress for t in tallies])).astype(np.float32)
    pages = np.bincount(at, np.concatenate([t.pages for t in tallies])).astype(np.float32)
    return Tally(terms, stress, pages, sum(t.size for t in tallies))


def _best(tally: Tally, rest: Floats, names: tuple[str, ...]) -> tuple[str, ...]:
    """Rank by p log(p / q): the term's mean stress here, p, against that elsewhere, q."""
    share = tally.stress / max(tally.size, 1)
    usable = np.flatnonzero((tally.pages >= min(MIN_PAGES, tally.size)) & (share > MIN_LEAD * rest))
    worth = share[usable] * np.log((share[usable] + SMOOTHING) / (rest[usable] + SMOOTHING))
    best = tally.terms[usable[np.argsort(-worth, kind="stable")[:CANDIDATES]]]
    chosen: list[str] = []
    for term in map(names.__getitem__, best.tolist()):
        if not any(term in other or other in term for other in chosen):
            chosen.append(term)
            if len(chosen) == TERMS:
                break
    return tuple(chosen)
