"""The first round's answers, and the cautious means by which the second learns from them."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.sparse import Array, Pairs, unpack

_PRESUMED_CASES = 2  # added to those seen, so that a few prove little


class FirstTree:
    def __init__(self, chances: Pairs, size: int) -> None:
        self.chances = chances
        self.best = chances.best(size)  # each page's likeliest parent, or -1
        self.sure = chances.get(np.arange(size), self.best)
        self.children = np.bincount(unpack(chances.keys)[1], chances.values, size)  # expected


def rate(hits: Array, prior: float = 0, cases: int = _PRESUMED_CASES) -> float:
    """The mean, as if `cases` more had the value `prior`."""
    return float(hits.sum() + prior * cases) / (len(hits) + cases)


def others_mean(groups: Array, values: Array, prior: float = 0.1) -> Array:
    """The mean over the rest of each row's group, drawn towards `prior` in a small one."""
    total = np.bincount(groups, values)[groups] - values + prior
    mean: Array = (total / np.bincount(groups)[groups]).astype(np.float32)
    return mean


def mean_outside(groups: Array, parts: Array, values: Array, prior: float = 0.3) -> Array:
    """The mean over the other parts of each row's group, so that no list vouches for itself."""
    total = np.bincount(groups, values)[groups] - np.bincount(parts, values)[parts] + prior
    mean: Array = total / (np.bincount(groups)[groups] - np.bincount(parts)[parts] + 1)
    return mean.astype(np.float32)
