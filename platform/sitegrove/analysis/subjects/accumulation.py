"""Accumulation (method, "Diffusion, merge and accumulation")."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sitegrove.analysis.trees import depths
from sitegrove.results.arrays import Flags, Floats, Ints
from sitegrove.results.structure import LogicalTree, PageTree, Sections

_WEIGHT, _READ_WEIGHT, _PAGES = -3, -2, -1  # the columns that follow the domains'


@dataclass(frozen=True, eq=False)
class Votes:
    """What each page adds to the nodes above it."""

    scores: Floats
    weight: Floats
    read: Flags  # its subject comes from its own text, or from a correction
    least_coverage: float  # a node with a smaller share of read weight has no scores


@dataclass(frozen=True, eq=False)
class Subtrees:
    """A tree, and what lies under each node, the node included."""

    parent: Ints
    page: Ints  # the page that stands for the node, or -1
    scores: Floats  # the weighted mean of its pages' vectors
    weight: NDArray[np.float64]
    coverage: Floats  # the share of that weight that was read
    pages: Ints
    holder: Ints  # the node that each page votes in


def accumulate_pages(tree: LogicalTree, votes: Votes) -> Subtrees:
    """Add each page's vector, times its weight, into itself and every page above it."""
    pages = np.arange(len(tree.parent), dtype=np.int32)
    return _roll_up(tree.parent, pages, pages, votes)


def accumulate_directories(page_tree: PageTree, votes: Votes) -> Subtrees:
    directories = page_tree.directories
    holder = page_tree.directory.copy()
    for number, directory in enumerate(directories):
        if directory.page >= 0:
            holder[directory.page] = number  # `news.html` belongs with `news/`
    parent, page = np.array([(d.parent, d.page) for d in directories], np.int32).T
    return _roll_up(parent, page, holder, votes)


def accumulate_sections(sections: Sections, votes: Votes) -> Subtrees:
    rows = [(s.parent, -1 if s.groups else s.page) for s in sections.sections]
    parent, page = np.array(rows, np.int32).T
    return _roll_up(parent, page, sections.section, votes)


def _roll_up(parent: Ints, page: Ints, holder: Ints, votes: Votes) -> Subtrees:
    weight, pages = votes.weight.astype(np.float64), len(holder)
    rows = np.c_[votes.scores * weight[:, None], weight, weight * votes.read, np.ones(pages)]
    sums = csr_array((np.ones(pages), (holder, np.arange(pages))), (len(parent), pages)) @ rows
    depth = depths(parent)
    deepest_first = np.argsort(-depth, kind="stable")
    for level in np.split(deepest_first, np.flatnonzero(np.diff(depth[deepest_first])) + 1)[:-1]:
        np.add.at(sums, parent[level], sums[level])
    total = sums[:, _WEIGHT].copy()
    sums[:, :_PAGES] /= np.where(total > 0, total, 1)[:, None]
    coverage, scores = sums[:, _READ_WEIGHT], sums[:, :_WEIGHT].astype(np.float32)
    scores[coverage < votes.least_coverage] = 0
    sizes = sums[:, _PAGES].astype(np.int32)
    return Subtrees(parent, page, scores, total, coverage.astype(np.float32), sizes, holder)
