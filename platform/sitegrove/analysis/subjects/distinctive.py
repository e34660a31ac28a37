"""The terms that tell each section from the rest of its parent. No model is involved."""

from __future__ import annotations

from itertools import compress, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sitegrove.models.languages import COMMON_WORDS
from sitegrove.models.terms import RUN, TermCounts
from sitegrove.results.arrays import Ints
from sitegrove.results.structure import Sections

TERMS = 8
CANDIDATES = 24
MIN_PAGES = 2  # one page's term says nothing of its section
KEPT = 3000  # a section hands only its commonest terms up, so deep trees cost no more
MAX_VOCABULARY = 500_000
SMOOTHING = 0.02
MIN_LEAD = 1.25  # how many times commoner than elsewhere
PARTICLES = "的了是在和也都这那のはをにがと"  # a pair with one of these spans two words


class Tally(NamedTuple):
    """On how many pages each term is."""

    terms: Ints
    pages: NDArray[np.float32]


class SectionTerms:
    """Takes the pages in batches, best in the order of their sections."""

    def __init__(self, sections: Sections) -> None:
        self._sections = sections
        self._numbers: dict[str, int] = {}
        self._tallies: list[list[Tally]] = [[] for _ in sections.sections]

    def add(self, pages: Ints, read: TermCounts) -> None:
        common = np.bincount(read.counts.indices, minlength=len(read.terms)) >= MIN_PAGES
        terms = list(compress(read.terms, common.tolist()))
        numbers = np.fromiter(map(self._numbers.get, terms, repeat(-1)), np.int32, len(terms))
        new = np.flatnonzero(numbers < 0)
        numbers[new] = [self._number(terms[n]) for n in new.tolist()]
        present = read.counts[:, np.flatnonzero(common)[numbers >= 0]].sign()
        numbers = numbers[numbers >= 0]
        sections, rows = np.unique(self._sections.section[pages], return_inverse=True)
        members = csr_array((np.ones(len(pages), np.float32), (rows, np.arange(len(pages)))))
        totals = members @ present
        for row, section in enumerate(sections.tolist()):
            part = slice(totals.indptr[row], totals.indptr[row + 1])
            tally = Tally(numbers[totals.indices[part]], totals.data[part])
            self._tallies[section].append(_commonest(tally))

    def finish(self) -> tuple[tuple[str, ...], ...]:
        sections, names = self._sections.sections, list(self._numbers)
        children: list[dict[int, Tally]] = [{} for _ in sections]
        found: list[tuple[str, ...]] = [() for _ in sections]
        for number in reversed(range(len(sections))):
            section = sections[number]
            whole = _sum([*self._tallies[number], *children[number].values()])
            for child, tally in children[number].items():
                size = sections[child].pages
                elsewhere = whole.pages[np.searchsorted(whole.terms, tally.terms)] - tally.pages
                # One page more keeps a parent's lone page from ruling out every term that it has.
                rest = elsewhere / (section.pages - size + 1)
                found[child] = _best(tally, size, rest, names)
            children[number], self._tallies[number] = {}, []
            if section.parent >= 0:
                children[section.parent][number] = _commonest(whole)
            else:
                found[number] = _best(whole, section.pages, np.zeros_like(whole.pages), names)
        return tuple(found)

    def _number(self, term: str) -> int:
        if term in COMMON_WORDS or term[0] in PARTICLES or term[1] in PARTICLES:
            return -1
        if len(self._numbers) >= MAX_VOCABULARY:
            return -1
        return self._numbers.setdefault(term, len(self._numbers))


def _commonest(tally: Tally) -> Tally:
    if len(tally.terms) <= KEPT:
        return tally
    kept = np.argsort(-tally.pages, kind="stable")[:KEPT]
    return Tally(tally.terms[kept], tally.pages[kept])


def _sum(tallies: list[Tally]) -> Tally:
    if not tallies:
        return Tally(np.zeros(0, np.int32), np.zeros(0, np.float32))
    terms, at = np.unique(np.concatenate([t.terms for t in tallies]), return_inverse=True)
    pages = np.bincount(at, np.concatenate([t.pages for t in tallies]))
    return Tally(terms, pages.astype(np.float32))


def _best(tally: Tally, size: int, rest: NDArray[np.float32], names: list[str]) -> tuple[str, ...]:
    """Rank by p log(p / q): the term's share of pages here, p, against its share elsewhere, q."""
    share = tally.pages / size
    worth = share * np.log((share + SMOOTHING) / (rest + SMOOTHING))
    worth[(tally.pages < min(MIN_PAGES, size)) | (share < MIN_LEAD * rest)] = 0
    best = [n for n in np.lexsort((tally.terms, -worth))[:CANDIDATES].tolist() if worth[n] > 0]
    return _join_pairs([(names[tally.terms[n]], float(tally.pages[n])) for n in best])[:TERMS]


def _join_pairs(ranked: list[tuple[str, float]]) -> tuple[str, ...]:
    """Mend words that were read as pairs: overlapping pairs on about as many pages are one term.

    >>> _join_pairs([("服务", 10), ("linux", 9), ("务器", 9), ("器材", 3)])
    ('服务器', 'linux', '器材')
    """
    joined: list[tuple[str, float]] = []
    for term, pages in ranked:
        for at, (other, others) in enumerate(joined if RUN.match(term) else ()):
            if min(pages, others) < 0.9 * max(pages, others):
                continue
            if other[-1] == term[0] or other[0] == term[1]:
                joined[at] = (other + term[1] if other[-1] == term[0] else term[0] + other, others)
                break
        else:
            joined.append((term, pages))
    return tuple(term for term, _ in joined)
