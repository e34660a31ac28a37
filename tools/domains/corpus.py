"""The labelled texts and keywords of one language, as the features that tables are fitted on."""

from __future__ import annotations

import gzip
import json
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from domains.vectors import ENGLISH, MULTILINGUAL, encode, frequencies
from scipy.sparse import csr_array, diags_array

from sitegrove.models.function_words import FUNCTION_WORDS
from sitegrove.models.table import weigh
from sitegrove.models.terms import RUN, WORD, count_terms

DATA = Path(__file__).parents[1] / "data"
NONE = "none"
COMMON_WORDS = 36_000
BLANK_IDF = 1.0  # of a word that names no subject, so that it dilutes no other
TEXT_WORDS = 150  # of a typical text


@dataclass(frozen=True)
class Row:
    domains: tuple[str, ...]
    text: str
    language: str
    source: str
    title: str = ""


def read_rows(corpus: Path) -> list[Row]:
    with gzip.open(corpus / "train.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [
            Row(tuple(r["domains"]), r["text"], r["language"], r["source"], r["title"])
            for r in map(json.loads, lines)
            if r["source"] != "model-written"  # these are the keywords, in groups
        ]
    for domain, text in tomllib.loads((DATA / "domain_sentences.toml").read_text("utf-8")).items():
        rows += [Row((domain,), line, "en", "sentences") for line in text.splitlines()]
    return [row for row in rows if row.domains != (NONE,)]


def read_keywords(corpus: Path) -> dict[str, dict[str, set[str]]]:
    """For each language, the domains of each keyword. A word that names no subject has none."""
    found: dict[str, dict[str, set[str]]] = {}
    for path in (corpus / "keywords.toml", DATA / "domain_keywords.toml"):
        for domain, lists in tomllib.loads(path.read_text("utf-8")).items():
            for language, words in lists.items():
                for word in words.lower().split():
                    found.setdefault(language, {}).setdefault(word, set()).add(domain)
    return {
        language: {word: set() if NONE in named else named for word, named in sorted(own.items())}
        for language, own in found.items()
    }


def idf_of(shares: np.ndarray) -> np.ndarray:
    """From a word's share of running text, its inverse document frequency."""
    return (0.5 - np.log(1 - np.exp(-TEXT_WORDS * (shares + 2e-6)))).astype("f4")


def votes_of(named: list[set[str]], domains: list[str]) -> np.ndarray:
    """A row for each keyword, which its domains share."""
    votes = np.array([[domain in own for domain in domains] for own in named], "f4")
    return votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)


class Corpus:
    """English or Chinese. `words` have vectors; `terms` are those words, or their pairs."""

    def __init__(
        self,
        language: str,
        rows: list[Row],
        keywords: dict[str, set[str]],
        domains: list[str],
        cache: Path,
    ) -> None:
        rows = [row for row in rows if row.language == language]
        self.domains = domains
        self.labels = np.array([domains.index(row.domains[0]) for row in rows])
        self.source = np.array([row.source for row in rows])
        read = count_terms(f"{row.title}\n{row.text}" for row in rows)
        seen = Counter(dict(zip(read.terms, np.bincount(read.counts.indices), strict=True)))

        def fits(word: str) -> bool:
            if language == "zh":
                return len(word) <= 5 and bool(RUN.fullmatch(word))
            return word.isascii() and bool(WORD.fullmatch(word))

        shares = frequencies(language)
        self.keywords = {word: named for word, named in keywords.items() if fits(word)}
        common = list(filter(fits, shares))[:COMMON_WORDS]
        self.words = list(dict.fromkeys([*common, *self.keywords]))
        encoder, name = (ENGLISH, "english") if language == "en" else (MULTILINGUAL, language)
        self.vectors = encode(self.words, encoder, cache / f"{name}.npz")
        self.shares = np.array([shares.get(word, 0) for word in self.words])

        parts = count_terms(self.words)
        frequent = {term for term, texts in seen.items() if texts >= 5 and fits(term)}
        self.terms = sorted((frequent | set(parts.terms)) - FUNCTION_WORDS)
        self.number = {term: n for n, term in enumerate(self.terms)}
        # A pair of characters stands for the words that hold it, the commonest most.
        holds = (parts.counts.sign() @ self._columns(parts.terms)).T
        weighted = holds @ diags_array(self.shares + 1e-7)
        total = weighted.sum(axis=1)
        self.meaning = (diags_array(1 / np.maximum(total, 1e-12)) @ weighted).astype("f4").tocsr()
        in_texts = np.array([seen[term] for term in self.terms]) / read.lengths.sum()
        self.blank = np.array([keywords.get(term) == set() for term in self.terms])
        self.idf = np.where(self.blank, BLANK_IDF, idf_of((total + in_texts) / 2)).astype("f4")
        self.features = weigh(read.counts @ self._columns(read.terms), self.idf)

    def _columns(self, terms: list[str]) -> csr_array:
        ends = [(n, self.number[term]) for n, term in enumerate(terms) if term in self.number]
        shape = len(terms), len(self.number)
        return csr_array((np.ones(len(ends), "f4"), np.array(ends, np.int32).T), shape=shape)

    def balance(self) -> np.ndarray:
        """Row weights that make the domains equal, and damp a domain's largest sources."""
        cells = list(zip(self.source, self.labels, strict=True))
        sizes = Counter(cells)
        weights = np.array([sizes[cell] for cell in cells]) ** -0.7
        weights /= np.bincount(self.labels, weights)[self.labels]
        return weights / weights.mean()

    def votes(self) -> np.ndarray:
        """A row for each word: its domains, if it is a keyword."""
        return votes_of([self.keywords.get(word, set()) for word in self.words], self.domains)
