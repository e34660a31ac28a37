"""What the English table knows, carried over to the words of other languages."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from domains.corpus import BLANK_IDF, Corpus, idf_of
from domains.tables import borrow, nearest, standard
from domains.vectors import MULTILINGUAL, as_printed, common_roots, encode

from sitegrove.models.table import Table
from sitegrove_loaders.language.words import roots

ANCHORS = 20_000  # the encoder's vectors of rarer words are mostly noise
NEIGHBOURS_SHARE, LINEAR_SHARE = 1.2, 0.5
KEYWORD_WEIGHT = 5.0
WEAK = 0.5  # a root that weighs less for every domain names no subject
SMALL = 0.15  # of a root's largest weight; less is left out


class Bridge:
    """A word gets the weights of the English words nearest to it, and those of a linear fit."""

    def __init__(self, english: Corpus, weights: np.ndarray, cache: Path) -> None:
        words = list(dict.fromkeys([*english.words[:ANCHORS], *english.keywords]))
        self._anchors = standard(encode(words, MULTILINGUAL, cache / "en.npz"))
        padded = np.vstack([weights, np.zeros_like(weights[:1])])
        self._weights = padded[[english.number.get(word, -1) for word in words]]
        square = self._anchors.T @ self._anchors + 3 * np.eye(self._anchors.shape[1], dtype="f4")
        self._linear = np.linalg.solve(square, self._anchors.T @ self._weights)
        self._cache = cache

    def _carry(self, vectors: np.ndarray) -> np.ndarray:
        vectors = standard(vectors)
        borrowed = borrow(nearest(vectors, self._anchors), self._weights, 12, 0.68)
        return NEIGHBOURS_SHARE * borrowed + LINEAR_SHARE * vectors @ self._linear

    def lexicon(self, language: str, keywords: dict[str, np.ndarray]) -> Table:
        """`keywords` has the votes of the language's own keywords. They mend the encoder's gaps."""
        common = common_roots(language)
        printed = [as_printed(word, language) for word, _ in common.values()]
        vectors = encode(printed, MULTILINGUAL, self._cache / f"{language}.npz")
        weights = dict(zip(common, self._carry(vectors), strict=True))
        listed: dict[str, list[np.ndarray]] = {}
        for root, votes in zip(roots(list(keywords), language), keywords.values(), strict=True):
            listed.setdefault(root, []).append(votes)
        for root, all_votes in listed.items():
            votes = np.mean(all_votes, axis=0)
            weights[root] = (weights.get(root, 0) / 3 + KEYWORD_WEIGHT * votes) * votes.any()
        terms = sorted(weights)
        shares = np.array([common.get(root, ("", 0))[1] for root in terms])
        blank = [root in listed and not np.any(listed[root]) for root in terms]
        idf = np.where(blank, BLANK_IDF, idf_of(shares))
        return Table(terms, idf, sparse(np.array([weights[root] for root in terms])))


def sparse(weights: np.ndarray) -> np.ndarray:
    """Mostly zeros, which pack well. A softmax does not notice the shift."""
    weights = weights - np.median(weights, axis=1, keepdims=True)
    top = weights.max(axis=1, keepdims=True)
    return np.where((weights >= SMALL * top) & (top >= WEAK), weights, 0).astype("f4")
