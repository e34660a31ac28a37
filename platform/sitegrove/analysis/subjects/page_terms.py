"""The words and phrases that each page stresses (method, "Distinctive terms")."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from sitegrove.analysis.subjects.phrases import find_phrases
from sitegrove.models import Model
from sitegrove.models.table import TELLING_WEIGHT
from sitegrove.results.arrays import Floats
from sitegrove.results.subjects import PageTerms
from sitegrove_loaders.language.words import roots

# How much of each text is read. A large site's sections have pages enough to make do with less.
SITE_BYTES, LEAST_BYTES, MOST_BYTES = 1_000_000, 450, 1500
PAGE_TERMS = 32
MOST_COUNTED = 4  # occurrences; more tell no more
TITLE_COUNT = 3
FULL_STRESS = 255
# What a word is worth as a term, beside one that names a subject
NAME_WORTH = 0.6  # the model lacks it: a name or jargon
RARE_WORTH, COMMON_WORTH = 0.45, 0.1  # it names no subject
UNTITLED_WORTH = 0.5  # multiplies that of a term in no title: a credit, a unit, a user's name
COMMON_IDF, RARE_IDF = 2.5, 7.0
MIN_PAGES = 2  # in a batch: a rarer term could describe no section
MAX_VOCABULARY = 500_000


class TermCollector:
    """Takes the pages in order, a batch at a time. The forms of a word are one term."""

    def __init__(self, model: Model, pages: int) -> None:
        """`model` tells how common each word is in its language, and if it names a subject."""
        self._model = model
        self._bytes = min(max(SITE_BYTES // max(pages, 1), LEAST_BYTES), MOST_BYTES)
        self._worth = array("f")
        self._numbers: dict[str, int] = {}  # by root
        self._spellings: list[tuple[float, str]] = []  # each term's best, after its merit
        self._sizes, self._terms, self._stress = array("i", [0]), array("i"), array("B")

    def add(self, titles: Sequence[str], texts: Sequence[str], languages: Sequence[str]) -> None:
        by_language = defaultdict(list)
        for page, language in enumerate(languages):
            by_language[language].append(page)
        parts = [
            self._occurrences(pages, titles, texts, language)
            for language, pages in by_language.items()
        ]
        page, term, count = np.concatenate(parts, axis=1)
        counts = csr_array((count, (page, term)), (len(texts), len(self._spellings))).tocoo()
        worth = np.array(self._worth)
        in_titles = np.bincount(term[count == TITLE_COUNT], minlength=len(worth))
        worth[in_titles == 0] *= UNTITLED_WORTH
        page, term = counts.coords
        spread = np.bincount(term)[term]
        stress = np.minimum(counts.data / MOST_COUNTED, 1) * worth[term]
        # Among terms that a page stresses equally, those that other pages have too come first.
        order = np.lexsort((-spread, -stress, page))
        rank = np.arange(len(order)) - np.searchsorted(page[order], page[order])
        kept = order[rank < PAGE_TERMS]
        self._sizes.extend(np.bincount(page[kept], minlength=len(texts)).tolist())
        self._terms.extend(term[kept].tolist())
        self._stress.extend(np.ceil(FULL_STRESS * stress[kept]).astype(np.uint8).tolist())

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
        """Three rows: the page, the term and what the occurrence counts for."""
        seen = {titles[n] for n in pages}
        read = [part for n in pages for part in (titles[n], _opening(texts[n], seen, self._bytes))]
        names, part, found = find_phrases(read, language)
        page = np.array(pages)[part // 2]
        holds = csr_array((np.ones(len(page), bool), (page, found)), (len(texts), len(names)))
        spread = np.bincount(holds.indices)
        common = np.flatnonzero(spread >= min(MIN_PAGES, len(pages)))
        numbers = np.full(len(names), -1)
        spelled = [names[n] for n in common.tolist()]
        numbers[common] = self._number(spelled, spread[common].tolist(), language)
        rows = np.stack([page, numbers[found], np.where(part % 2, 1, TITLE_COUNT)])
        return rows[:, rows[1] >= 0]

    def _number(self, spelled: list[str], counts: list[int], language: str) -> list[int]:
        numbers, new = [], []
        for name, key, count in zip(spelled, roots(spelled, language), counts, strict=True):
            spelling = count / len(name) ** 2, name  # the bare form, unless it is much rarer
            if (number := self._numbers.get(key, -1)) >= 0:
                self._spellings[number] = max(self._spellings[number], spelling)
            elif len(self._numbers) < MAX_VOCABULARY:
                number = self._numbers[key] = len(self._numbers)
                self._spellings.append(spelling)
                new.append(name)
            numbers.append(number)
        self._worth.extend(_worth(self._model, new, language).tolist() if new else ())
        return numbers


def _worth(model: Model, terms: list[str], language: str) -> Floats:
    """From 0 to 1. A phrase is worth as much as its best word, and as a name at least."""
    table, read, rows = model.look_up(terms, language)
    neutral = np.interp(table.idf[rows], (COMMON_IDF, RARE_IDF), (COMMON_WORTH, RARE_WORTH))
    telling = np.minimum(table.weights[rows].max(axis=1, initial=0) / TELLING_WEIGHT, 1)
    of_words = np.where(rows < 0, NAME_WORTH, np.maximum(neutral, telling))
    worth: Floats = np.where(read.lengths > 1, NAME_WORTH, COMMON_WORTH).astype(np.float32)
    term, word = read.counts.nonzero()
    np.maximum.at(worth, term, of_words[word])
    return worth


def _opening(text: str, seen: set[str], size: int) -> str:
    """The first bytes of the lines that are not yet `seen`, up to a space if one is near.

    A teaser or a notice that many pages repeat would make a phrase of any two of its words.
    """
    lines, room = [], size
    for line in text.split("\n"):
        if line not in seen:
            seen.add(line)
            lines.append(data := line[: room + 1].encode())
            if (room := room - len(data) - 1) < 0:
                break
    if len(data := b"\n".join(lines)) > size:
        end = max(data.rfind(gap, size // 2, size) for gap in (b" ", b"\n", "。".encode()))
        data = data[: end if end > 0 else size]
    return data.decode(errors="ignore")
