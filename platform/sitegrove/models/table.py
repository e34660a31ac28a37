"""A table of weights from terms to domains, and how a text's words are found in it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sitegrove.models.terms import TermCounts
from sitegrove.results.arrays import Floats, Ints
from sitegrove_loaders.language.words import roots

TF_POWER = 0.7
# A word that a lexicon lacks may start or end with one that it has, of so many letters or more.
LEAST_PART = 5
LEAST_PARTS = {"ko": 2, "ja": 3}
COMPOUNDING = ("da", "de", "fi", "hu", "ja", "ko", "nl", "no", "sv")
TELLING_WEIGHT = 3.5  # of a term that names a subject


class Reading(NamedTuple):
    """Some texts, by the terms that a table knows."""

    features: csr_array  # a row for each text
    weights: Floats  # a row for each of its columns

    def evidence(self) -> Floats:
        """What each text's terms weigh for each domain."""
        evidence: Floats = self.features @ self.weights
        return evidence


@dataclass(frozen=True, eq=False)
class Table:
    terms: list[str]
    idf: Floats
    weights: Floats  # a row for each term

    def find(self, terms: list[str]) -> Ints:
        """The row of each term, or -1."""
        return np.fromiter(map(self._rows.get, terms, repeat(-1)), np.int32, len(terms))

    def find_roots(self, words: list[str], language: str) -> Ints:
        """The same in a lexicon, whose terms are the roots of one language."""
        keys = roots(words, language)
        rows, least = self.find(keys), LEAST_PARTS.get(language, LEAST_PART)
        for missing in np.flatnonzero(rows < 0).tolist():
            rows[missing] = self._find_part(keys[missing], least, language in COMPOUNDING)
        return rows

    def read(self, read: TermCounts, rows: Ints, unseen_idf: float, damping: float) -> Reading:
        """`rows` has the row of each term."""
        known = np.flatnonzero(rows >= 0)
        idf = np.full(len(rows), unseen_idf, np.float32)
        idf[known] = self.idf[rows[known]]
        return Reading(weigh(read.counts, idf, damping)[:, known], self.weights[rows[known]])

    def _find_part(self, key: str, least: int, compounding: bool) -> int:
        rows = self._rows
        for size in range(len(key) - 1, least - 1, -1):
            if (start := key[:size]) in rows:
                return rows[start]
            if compounding and (end := key[-size:]) in rows:
                return rows[end]
        return -1

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))


def weigh(counts: csr_array, idf: Floats, damping: float = 0) -> csr_array:
    """TF-IDF rows of unit length, in which a term's repeats count ever less.

    `damping` counts as one more term, so that a short text's row is shorter.
    """
    values = counts.data**TF_POWER * idf[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(rows, values * values, counts.shape[0]) + damping**2)
    unit = (values / np.maximum(lengths, 1e-9)[rows]).astype(np.float32)
    return csr_array((unit, counts.indices, counts.indptr), shape=counts.shape)
