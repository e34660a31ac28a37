from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegrove.analysis.logical_tree.spanning import best_edges

SIZE = 5
NODES = st.integers(1, SIZE - 1)


def is_tree(parent):
    def reaches_root(node):
        for _ in range(SIZE):
            node = parent.get(node, 0)
        return node == 0

    return all(map(reaches_root, parent))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.dictionaries(st.tuples(NODES, NODES), st.integers(0, 9), min_size=5),
    st.lists(st.integers(0, 5), min_size=SIZE - 1, max_size=SIZE - 1),
)
def test_no_tree_scores_more(inner, to_root):
    scores = {(child, parent): n for (child, parent), n in inner.items() if child != parent}
    scores |= {(child, 0): n for child, n in enumerate(to_root, 1)}
    edges = sorted(scores)
    child, parent = np.array(edges).T
    rows = best_edges(SIZE, 0, child, parent, np.array([scores[edge] for edge in edges], float))
    chosen = [edges[row] for row in rows[1:]]
    options = [[edge for edge in edges if edge[0] == node] for node in range(1, SIZE)]
    best = max(sum(map(scores.get, tree)) for tree in product(*options) if is_tree(dict(tree)))
    assert [node for node, _ in chosen] == list(range(1, SIZE))
    assert is_tree(dict(chosen))
    assert sum(map(scores.get, chosen)) == best


def test_a_long_ladder_of_cycles_is_resolved():
    size = 5000
    edges = [(n, above) for n in range(1, size) for above in {0, n - 1, min(n + 1, size - 2)} - {n}]
    child, parent = np.array(edges).T
    score = np.where(parent == 0, -50.0 - child, np.where(parent > child, 1.0, 0.0))
    rows = best_edges(size, 0, child, parent, score)
    assert parent[rows[-1]] == size - 2
    assert (parent[rows[1:]] == 0).sum() == 1
