"""The best tree as a whole: a maximum spanning arborescence (Chu, Liu and Edmonds; Tarjan)."""

from __future__ import annotations

from heapq import heapify, heappop, heappush

import numpy as np

from sitegrove.analysis.sparse import Array


def best_edges(size: int, root: int, child: Array, parent: Array, score: Array) -> Array:
    """For each node, the edge to its parent in the tree of the greatest total score, or -1.

    Edges are sorted by child. The root has none, and every node that has edges can reach it.
    """
    starts = np.searchsorted(child, np.arange(size + 1)).tolist()
    parents, costs = parent.tolist(), (-score).tolist()
    # Nodes from `size` up stand for contracted cycles.
    leader, inside = list(range(size)), [-1] * size
    heaps: dict[int, tuple[list[tuple[float, int]], float]] = {}  # with an offset to every cost
    chosen, paid, walk_of = [-1] * size, [0.0] * size, [-1] * size
    walk_of[root] = size

    def find(node: int) -> int:
        while leader[node] != node:
            leader[node] = leader[leader[node]]
            node = leader[node]
        return node

    def heap_of(node: int) -> tuple[list[tuple[float, int]], float]:
        if node in heaps:
            return heaps[node]
        heap = [(costs[edge], edge) for edge in range(starts[node], starts[node + 1])]
        heapify(heap)
        return heap, 0.0

    def contract(cycle: list[int]) -> int:
        merged = len(leader)
        parts = [(heap, offset - paid[node]) for node in cycle for heap, offset in [heap_of(node)]]
        largest, base = max(parts, key=lambda part: len(part[0]))
        for heap, offset in parts:
            for cost, edge in heap if heap is not largest else ():
                heappush(largest, (cost + offset - base, edge))
        for node in cycle:
            leader[node] = inside[node] = merged
            heaps.pop(node, None)
        heaps[merged] = largest, base
        leader.append(merged)
        paid.append(0.0)
        for column in (inside, chosen, walk_of):
            column.append(-1)
        return merged

    for start in range(size):
        node, path = find(start), []
        while walk_of[node] < 0 and starts[start] < starts[start + 1]:
            heap, offset = heap_of(node)
            while find(parents[heap[0][1]]) == node:
                heappop(heap)
            paid[node], chosen[node], walk_of[node] = heap[0][0] + offset, heap[0][1], start
            path.append(node)
            node = find(parents[chosen[node]])
            if walk_of[node] == start:
                cycle = [path.pop()]
                while cycle[-1] != node:
                    cycle.append(path.pop())
                node = contract(cycle)

    # The edge into a cycle displaces the edges of the nested members that it enters by.
    edges, displaced = np.full(size, -1), [False] * len(chosen)
    for node in reversed(range(len(chosen))):
        if chosen[node] >= 0 and not displaced[node]:
            member = int(child[chosen[node]])
            edges[member] = chosen[node]
            while member != node:
                displaced[member] = True
                member = inside[member]
    return edges
