"""A domain model: texts in, a score for each domain out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec
import numpy as np

from sitegrove.models.encoder import Encoder
from sitegrove.models.function_words import FUNCTION_WORDS
from sitegrove.models.site_usage import evidence_in_site, softmax
from sitegrove.models.table import Table
from sitegrove.models.terms import TermCounts, count_terms, count_words
from sitegrove.results.arrays import Flags, Floats, Ints
from sitegrove.settings.subjects import Thresholds

MIN_TERMS = 6  # fewer make no sentence
SHORT_TERMS = 60  # more leave no doubt of the language
# Cosines lie closer together than probabilities.
THRESHOLDS = {
    "linear": Thresholds(),
    "centroid": Thresholds(verdict_ratio=1.3, verdict_share=0, page_share=0, clear_share=0.5),
}
_READ_AS = {"bs": "hr", "sr": "hr", "nb": "no", "nn": "no"}  # their words have the same roots


class Card(msgspec.Struct, frozen=True, kw_only=True):
    """What a model says of itself."""

    name: str
    method: Literal["centroid", "linear"]
    domains: tuple[str, ...]
    languages: tuple[str, ...] = ()  # of its terms; none means that any page is tried
    floor: float = 0.0  # a page whose best domain weighs no more than this is unknown
    unseen_idf: float = 0.0  # how much a term that it never saw dilutes the others
    damping: float = 0.0  # how much less sure it is of a short text: see `weigh`
    reads_names: bool = False  # it reads a page with its names, and among its site's pages
    encoder: str = ""  # the sentence encoder that reads the other languages
    encoder_floor: float = 0.0
    thresholds: Thresholds | None = None  # None takes those of the method
    description: str = ""
    texts: int = 0  # how many it learned from


@dataclass(frozen=True, eq=False)
class Model:
    """A table for its own languages, lexicons for others, and perhaps an encoder for the rest."""

    card: Card
    table: Table
    lexicons: Mapping[str, Callable[[], Table]] = field(default_factory=dict)  # read when needed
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

    @property
    def languages(self) -> list[str]:
        """Those that it reads without an encoder. None means that any page is tried."""
        kin = (code for code, read_as in _READ_AS.items() if read_as in self.lexicons)
        return sorted([*self.card.languages, *self.lexicons, *kin])

    def score(
        self, texts: Sequence[str], languages: Sequence[str], one_site: bool = False
    ) -> Floats:
        """A row for each text, of zeros if its subject is unknown.

        The centroid method gives cosines, and the linear one probabilities. Texts that are of
        `one_site` explain each other's words.
        """
        raw, lengths = self._weigh(texts, languages, one_site)
        scores, long_enough = self._finish(raw, self.card.floor), lengths >= MIN_TERMS
        if self.encoder is not None and self.head is not None:
            left = np.flatnonzero(long_enough & ~scores.any(axis=1))
            vectors = self.encoder.encode([texts[n] for n in left.tolist()])
            raw = vectors @ self.head[:-1] + self.head[-1]
            scores[left] = self._finish(raw, self.card.encoder_floor)
        scores[~long_enough] = 0
        return scores

    def _weigh(
        self, texts: Sequence[str], languages: Sequence[str], one_site: bool
    ) -> tuple[Floats, Ints]:
        """Each text's evidence, from the table for its language, and its number of terms."""
        card, groups = self.card, defaultdict(list)
        for number, language in enumerate(languages):
            groups[self._lexicon_for(language)].append(number)
        raw = np.zeros((len(texts), len(card.domains)), np.float32)
        lengths = np.zeros(len(texts), np.int32)
        for language, numbers in groups.items():
            table, read, rows = self.look_up([texts[n] for n in numbers], language)
            reading = table.read(read, rows, card.unseen_idf, card.damping)
            raw[numbers] = (
                evidence_in_site(reading, read.counts) if one_site else reading.evidence()
            )
            lengths[numbers] = read.lengths
            if one_site and not language:
                is_english = np.array([languages[n] == "en" for n in numbers])
                raw[np.array(numbers)[is_english & _is_strange(read, rows)]] = 0
        return raw, lengths

    def look_up(self, texts: Sequence[str], language: str) -> tuple[Table, TermCounts, Ints]:
        """The table for a language, the texts' terms, and the row of each term there or -1."""
        if not (language := self._lexicon_for(language)):
            read = count_terms(texts)
            return self.table, read, self.table.find(read.terms)
        read = count_words(texts, language)
        if language not in self.lexicons:
            return self.table, read, np.full(len(read.terms), -1, np.int32)
        lexicon = self.lexicons[language]()
        return lexicon, read, lexicon.find_roots(read.terms, language)

    def evidence(self, read: TermCounts) -> Floats:
        """What each text's terms weigh for each domain, in the model's own table."""
        rows = self.table.find(read.terms)
        return self.table.read(read, rows, self.card.unseen_idf, self.card.damping).evidence()

    def keywords(self, limit: int) -> dict[str, list[str]]:
        """The terms that speak most for each domain."""
        terms = self.table.terms
        return {
            domain: [terms[n] for n in np.argsort(-column, kind="stable")[:limit] if column[n] > 0]
            for domain, column in zip(self.card.domains, self.table.weights.T, strict=True)
        }

    def _lexicon_for(self, language: str) -> str:
        """Empty for the model's own table."""
        own = not self.card.languages or language in self.card.languages
        return "" if own else _READ_AS.get(language, language)

    def _finish(self, raw: Floats, floor: float) -> Floats:
        scores = softmax(raw) if self.card.method == "linear" else raw
        return np.where(raw.max(axis=1, keepdims=True) > floor, scores, 0).astype(np.float32)


def _is_strange(read: TermCounts, rows: Ints) -> Flags:
    """Short texts of mostly unknown words. The few English ones in them are loan words."""
    short = np.flatnonzero(read.lengths < SHORT_TERMS)
    counts, known = read.counts[short], rows >= 0
    for term in np.unique(counts.indices).tolist():
        known[term] |= read.terms[term] in FUNCTION_WORDS
    strange = np.zeros(len(read.lengths), bool)
    strange[short] = counts @ known.astype(np.float32) < counts.sum(axis=1) / 2
    return strange
