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
    first: int  # node `first + n` is page n; the nodes before it are directories or groups


def accumulate(tree: LogicalTree, sections: Sections, votes: Votes) -> Subtrees:
    """Add each page's vector, times its weight, into every page and group above it.

    The first nodes are the sections that have no page, in their order.
    """
    groups = [(section.page, section.groups) for section in sections.sections if section.groups]
    node = {key: number for number, key in enumerate(groups)}
    first = len(node)
    above = [node.get((page, names[:-1]), first + page) for page, names in node]
    parent = np.r_[above, np.where(tree.parent < 0, -1, first + tree.parent)].astype(np.int32)
    for member, names in tree.groups.items():
        parent[first + member] = node.get((tree.parent[member], names), parent[first + member])
    page = np.r_[np.full(first, -1), np.arange(len(tree.parent))].astype(np.int32)
    return _roll_up(parent, page, np.arange(first, len(parent)), votes, first)


def accumulate_directories(page_tree: PageTree, votes: Votes) -> Subtrees:
    """The same over the page tree: the directories are the first nodes, and pages are leaves."""
    directories = page_tree.directories
    holder = page_tree.directory.copy()
    for number, directory in enumerate(directories):
        if directory.page >= 0:
            holder[directory.page] = number  # `news.html` belongs with `news/`
    parent = np.r_[[d.parent for d in directories], holder].astype(np.int32)
    page = np.r_[[d.page for d in directories], np.arange(len(holder))].astype(np.int32)
    first = len(directories)
    return _roll_up(parent, page, np.arange(first, len(parent)), votes, first)


def accumulate_sections(sections: Sections, votes: Votes) -> Floats:
    """The scores of each section."""
    parent = np.array([section.parent for section in sections.sections], np.int32)
    return _roll_up(parent, np.full_like(parent, -1), sections.section, votes, len(parent)).scores


def _roll_up(
    parent: Ints, page: Ints, holder: NDArray[np.integer], votes: Votes, first: int
) -> Subtrees:
    """`holder` is the node that each page votes in."""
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
    return Subtrees(parent, page, scores, total, coverage.astype(np.float32), sizes, first)
