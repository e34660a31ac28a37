"""Accumulation (method, section 6)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sitegrove.analysis.trees import top_down
from sitegrove.results.arrays import Floats, Ints
from sitegrove.results.structure import PageTree


@dataclass(frozen=True, eq=False)
class Subtrees:
    """A tree, and what lies under each node, the node included."""

    parent: Ints
    page: Ints  # the page that stands for the node, or -1
    scores: Floats  # the weighted mean of its pages' vectors
    weight: NDArray[np.float64]
    pages: Ints
    first: int = 0  # node `first + n` is page n; the nodes before it are directories


def accumulate(parent: Ints, merged: Floats, weight: Floats) -> Subtrees:
    """Add each page's vector, times its weight, into every page above it."""
    return _roll_up(parent, np.arange(len(parent), dtype=np.int32), merged, weight)


def accumulate_directories(page_tree: PageTree, merged: Floats, weight: Floats) -> Subtrees:
    """The same over the page tree: the directories are the first nodes, and pages are leaves."""
    directories = page_tree.directories
    holder = page_tree.directory.copy()
    for number, directory in enumerate(directories):
        if directory.page >= 0:
            holder[directory.page] = number  # `news.html` belongs with `news/`
    parent = np.array([*(d.parent for d in directories), *holder], np.int32)
    page = np.array([*(d.page for d in directories), *range(len(holder))], np.int32)
    return _roll_up(parent, page, merged, weight)


def _roll_up(parent: Ints, page: Ints, merged: Floats, weight: Floats) -> Subtrees:
    first = len(parent) - len(merged)
    sums = np.zeros((len(parent), merged.shape[1] + 2))
    sums[first:, :-2] = merged * weight[:, None].astype(np.float64)
    sums[first:, -2] = weight
    sums[first:, -1] = 1
    parents = parent.tolist()
    for node in reversed(top_down(parent)):
        if parents[node] >= 0:
            sums[parents[node]] += sums[node]
    total = sums[:, -2].copy()
    scores = (sums[:, :-2] / np.where(total > 0, total, 1)[:, None]).astype(np.float32)
    return Subtrees(parent, page, scores, total, sums[:, -1].astype(np.int32), first)
