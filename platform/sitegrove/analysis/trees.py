"""Walks over a tree given as an array of parents, with -1 at the roots. None of them recurses."""

from __future__ import annotations

import numpy as np

from sitegrove.results.arrays import Ints


def depths(parent: Ints) -> Ints:
    """Each node's distance from its root, by pointer doubling."""
    depth = (parent >= 0).astype(np.int32)
    above = parent.copy()
    for _ in range(len(parent).bit_length()):
        if not len(open_nodes := np.flatnonzero(above >= 0)):
            break
        depth[open_nodes] += depth[above[open_nodes]]
        above[open_nodes] = above[above[open_nodes]]
    return depth


def top_down(parent: Ints) -> list[int]:
    """The nodes, each after its parent."""
    order: list[int] = np.argsort(depths(parent), kind="stable").tolist()
    return order


def subtree_sizes(parent: Ints) -> Ints:
    """How many nodes each node heads, itself included."""
    parents, sizes = parent.tolist(), [1] * len(parent)
    for node in reversed(top_down(parent)):
        if parents[node] >= 0:
            sizes[parents[node]] += sizes[node]
    return np.array(sizes, dtype=np.int32)


def children_of(parent: Ints) -> list[list[int]]:
    """Each node's children, in number order."""
    children: list[list[int]] = [[] for _ in parent]
    for node, above in enumerate(parent.tolist()):
        if above >= 0:
            children[above].append(node)
    return children


def subtree(children: list[list[int]], top: int) -> list[int]:
    """A node and everything under it, each after its parent."""
    nodes = [top]
    for node in nodes:
        nodes.extend(children[node])
    return nodes
