"""A domain model: texts in, a score for each domain out (method, section 1)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Literal

import msgspec
import numpy as np
from scipy.sparse import csr_array

from sitegrove.models.encoder import Encoder
from sitegrove.models.languages import guess_languages
from sitegrove.models.terms import TermCounts
from sitegrove.results.arrays import Floats
from sitegrove.settings.subjects import Thresholds

MIN_TERMS = 6  # fewer make no sentence
TF_POWER = 0.7
# Cosines lie closer together than probabilities.
THRESHOLDS = {
    "linear": Thresholds(),
    "centroid": Thresholds(verdict_ratio=1.5, verdict_share=0, page_share=0, clear_share=0.5),
}


class Card(msgspec.Struct, frozen=True, kw_only=True):
    """What a model says of itself."""

    name: str
    method: Literal["centroid", "linear"]
    domains: tuple[str, ...]
    languages: tuple[str, ...] = ()  # of its terms; none means that any page is tried
    floor: float = 0.0  # a page whose best domain weighs no more than this is unknown
    unseen_idf: float = 0.0  # how much a term that it never saw dilutes the others
    encoder: str = ""  # the sentence encoder that reads the other languages
    encoder_floor: float = 0.0
    thresholds: Thresholds | None = None  # None takes those of the method
    description: str = ""
    texts: int = 0  # how many it learned from


@dataclass(frozen=True, eq=False)
class Model:
    """A table of weights from terms to domains and, with an encoder, one from its vectors."""

    card: Card
    terms: list[str]
    idf: Floats
    weights: Floats  # a row for each term
    head: Floats | None = None  # a row for each of the encoder's dimensions, then the bias
    encoder: Encoder | None = None
    digest: str = ""  # of the file

    @property
    def label(self) -> str:
        """How a snapshot records the model."""
        return f"{self.card.name}@{self.digest}" if self.digest else self.card.name

    @property
    def thresholds(self) -> Thresholds:
        return self.card.thresholds or THRESHOLDS[self.card.method]

    def score(self, texts: Sequence[str], read: TermCounts, languages: Sequence[str]) -> Floats:
        """A row for each text, of zeros if its subject is unknown. `read` is the texts' terms.

        The centroid method gives cosines, and the linear one probabilities.
        """
        scores = self._finish(self.evidence(read), self.card.floor)
        long_enough = read.lengths >= MIN_TERMS
        spoken = {"", *self.card.languages}
        foreign = np.array(
            [found not in spoken for found in guess_languages(read, languages)], bool
        )
        if self.card.languages:
            scores[foreign] = 0
        if self.encoder is not None and self.head is not None:
            left = np.flatnonzero(long_enough & ~scores.any(axis=1))
            vectors = self.encoder.encode([texts[n] for n in left.tolist()])
            raw = vectors @ self.head[:-1] + self.head[-1]
            scores[left] = self._finish(raw, self.card.encoder_floor)
        scores[~long_enough] = 0
        return scores

    def evidence(self, read: TermCounts) -> Floats:
        """What each text's terms weigh for each domain."""
        rows = np.fromiter(map(self._rows.get, read.terms, repeat(-1)), np.int32, len(read.terms))
        known = np.flatnonzero(rows >= 0)
        idf = np.full(len(rows), self.card.unseen_idf, np.float32)
        idf[known] = self.idf[rows[known]]
        evidence: Floats = weigh(read.counts, idf)[:, known] @ self.weights[rows[known]]
        return evidence

    def keywords(self, limit: int) -> dict[str, list[str]]:
        """The terms that speak most for each domain."""
        return {
            domain: [
                self.terms[n] for n in np.argsort(-column, kind="stable")[:limit] if column[n] > 0
            ]
            for domain, column in zip(self.card.domains, self.weights.T, strict=True)
        }

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.terms, range(len(self.terms)), strict=True))

    def _finish(self, raw: Floats, floor: float) -> Floats:
        top = raw.max(axis=1, keepdims=True)
        if self.card.method == "linear":
            raw = np.exp(raw - top)
            raw /= raw.sum(axis=1, keepdims=True)
        return np.where(top > floor, raw, 0).astype(np.float32)


def weigh(counts: csr_array, idf: Floats) -> csr_array:
    """TF-IDF rows of unit length, in which a term's repeats count ever less."""
    values = counts.data**TF_POWER * idf[counts.indices]
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    lengths = np.sqrt(np.bincount(rows, values * values, counts.shape[0]))
    unit = (values / np.maximum(lengths, 1e-9)[rows]).astype(np.float32)
    return csr_array((unit, counts.indices, counts.indptr), shape=counts.shape)
