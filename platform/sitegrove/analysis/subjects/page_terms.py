"""The words and phrases that each page stresses (method, "Distinctive terms")."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from sitegrove.analysis.subjects.phrases import find_phrases
from sitegrove.results.subjects import PageTerms
from sitegrove_loaders.language.words import stems, without_accents

READ_BYTES = 1500  # of a page's text
PAGE_TERMS = 32
FULL_STRESS = 4  # occurrences; more tell no more
TITLE_STRESS = 3
MIN_PAGES = 2  # in a batch: a rarer term could describe no section
MAX_VOCABULARY = 500_000


class TermCollector:
    """Takes the pages in order, a batch at a time. The forms of a word are one term."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}  # by stem
        self._spellings: list[tuple[int, str]] = []  # each term's commonest, with its count
        self._sizes, self._terms, self._stress = array("i", [0]), array("i"), array("B")

    def add(self, titles: Sequence[str], texts: Sequence[str], languages: Sequence[str]) -> None:
        by_language = defaultdict(list)
        for page, language in enumerate(languages):
            by_language[language].append(page)
        parts = [
            self._occurrences(pages, titles, texts, language)
            for language, pages in by_language.items()
        ]
        page, term, stress = np.concatenate(parts, axis=1)
        counts = csr_array((stress, (page, term)), (len(texts), len(self._spellings))).tocoo()
        page, term = counts.coords
        spread = np.bincount(term)[term]
        # Among terms that a page has equally often, those that other pages have too come first.
        order = np.lexsort((-spread, -counts.data, page))
        rank = np.arange(len(order)) - np.searchsorted(page[order], page[order])
        kept = order[rank < PAGE_TERMS]
        self._sizes.extend(np.bincount(page[kept], minlength=len(texts)).tolist())
        self._terms.extend(term[kept].tolist())
        self._stress.extend(np.minimum(counts.data[kept], FULL_STRESS).tolist())

    def finish(self) -> PageTerms:
        """Terms are numbered in the order of the alphabet, which so settles their ties."""
        used, terms = np.unique(np.array(self._terms, np.int32), return_inverse=True)
        spelled = [self._spellings[number][1] for number in used.tolist()]
        names, numbers = np.unique(np.array(spelled, object), return_inverse=True)
        starts = np.cumsum(self._sizes, dtype=np.int32)
        stress = np.array(self._stress, np.uint8)
        return PageTerms(tuple(names), starts, numbers[terms].astype(np.int32), stress)

    def _occurrences(
        self, pages: list[int], titles: Sequence[str], texts: Sequence[str], language: str
    ) -> np.ndarray[tuple[int, int], np.dtype[np.int64]]:
        """Three rows: the page, the term and the stress of each occurrence."""
        read = [part for n in pages for part in (titles[n], _opening(texts[n]))]
        names, part, found = find_phrases(read, language)
        page = np.array(pages)[part // 2]
        spread = np.bincount(np.unique(page * len(names) + found) % max(len(names), 1))
        common = np.flatnonzero(spread >= min(MIN_PAGES, len(pages)))
        numbers = np.full(len(names), -1)
        spelled = [names[n] for n in common.tolist()]
        numbers[common] = self._number(spelled, spread[common].tolist(), language)
        rows = np.stack([page, numbers[found], np.where(part % 2, 1, TITLE_STRESS)])
        return rows[:, rows[1] >= 0]

    def _number(self, spelled: list[str], counts: list[int], language: str) -> list[int]:
        numbers = []
        for name, stem, count in zip(spelled, stems(spelled, language), counts, strict=True):
            number = self._numbers.get(key := without_accents(stem), -1)
            if number >= 0:
                self._spellings[number] = max(self._spellings[number], (count, name))
            elif len(self._numbers) < MAX_VOCABULARY:
                number = self._numbers[key] = len(self._numbers)
                self._spellings.append((count, name))
            numbers.append(number)
        return numbers


def _opening(text: str) -> str:
    """It ends before a space or a line, if one is near, so as to cut no word."""
    if len(data := text[: READ_BYTES + 1].encode()) <= READ_BYTES:
        return text
    end = max(data.rfind(gap, READ_BYTES // 2, READ_BYTES) for gap in (b" ", b"\n", "。".encode()))
    return data[: end if end > 0 else READ_BYTES].decode(errors="ignore")
