"""One way of comparing pages: by bags of tokens, weighed by TF-IDF."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sitegrove.results.arrays import Floats

Numbers = NDArray[Any]

# A search follows a page's rarest tokens to this many other pages, so its time is linear.
_VISITS_IN_ALL = 4_000_000
_FEWEST_VISITS, _MOST_VISITS = 60, 3000
_ENTRIES_AT_ONCE = 4_000_000


class Channel:
    """Each page as a vector of length 1. All are rows of one matrix, the old pages first."""

    def __init__(self, counts: sparse.csr_array) -> None:
        """`counts` has each page's tokens, and is used up."""
        holders = np.bincount(counts.indices, minlength=counts.shape[1])
        rarity = np.log((counts.shape[0] + 1) / np.maximum(holders, 1), dtype=np.float32)
        counts.data = (1 + np.log(counts.data, dtype=np.float32)) * rarity[counts.indices]
        self.lengths = np.sqrt(counts.power(2).sum(axis=1))
        counts.data /= np.repeat(self.lengths, np.diff(counts.indptr))
        counts.data[(holders < 2)[counts.indices]] = 0  # they count for the length alone
        counts.eliminate_zeros()
        self._vectors = counts

    def cosines(self, rows: Numbers, others: Numbers) -> Floats:
        """Of each row with the other one beside it."""
        sizes = np.diff(self._vectors.indptr)
        parts = [
            self._vectors[rows[part]].multiply(self._vectors[others[part]]).sum(axis=1)
            for part in _parts(sizes[rows] + sizes[others])
        ]
        return np.concatenate([np.zeros(0), *parts], dtype=np.float32)

    def shares(self, rows: Numbers, others: Numbers, cosines: Floats) -> Floats:
        """How much of each row is in the other one, from 0 to 1."""
        ratio = self.lengths[others] / np.maximum(self.lengths[rows], np.finfo(np.float32).eps)
        shares: Floats = np.minimum(cosines * ratio, 1)
        return shares

    def nearest(self, rows: Numbers, among: Numbers, count: int) -> tuple[Numbers, Numbers]:
        """For each of `rows`, up to `count` of `among` that share most of its rare tokens."""
        holders = self._vectors[among].T.tocsr()
        spread = np.diff(holders.indptr)
        visits = np.clip(_VISITS_IN_ALL // max(len(rows), 1), _FEWEST_VISITS, _MOST_VISITS)
        found_rows, found = [rows[:0]], [among[:0]]
        for part in _parts(np.diff(self._vectors.indptr)[rows] + visits):
            asked = self._vectors[rows[part]]
            cost = spread[asked.indices]
            asked.data[_spent_before(asked, cost, cost) + cost > visits] = 0
            asked.eliminate_zeros()
            scores = asked @ holders
            best = _spent_before(scores, -scores.data, np.ones(scores.nnz, dtype=np.int64)) < count
            found_rows.append(rows[part][_row_numbers(scores)[best]])
            found.append(among[scores.indices[best]])
        return np.concatenate(found_rows), np.concatenate(found)


def token_counts(rows: Numbers, tokens: Numbers, height: int) -> sparse.csr_array:
    """A matrix with a column for each token that occurs, from a row number beside each token."""
    distinct, columns = np.unique(tokens, return_inverse=True)
    ones = np.ones(len(tokens), dtype=np.float32)
    places = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((ones, places), shape=(height, len(distinct)))


def _row_numbers(matrix: sparse.csr_array) -> Numbers:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _spent_before(matrix: sparse.csr_array, rank: Numbers, cost: Numbers) -> Numbers:
    """For each entry, the cost of those in its row that have a lower rank."""
    rows = _row_numbers(matrix)
    span = 2 * float(np.abs(rank).max(initial=0)) + 1
    order = np.argsort(rows * span + rank, kind="stable")
    totals = np.concatenate([[0], np.cumsum(cost[order])])
    spent = np.empty(len(order), dtype=np.int64)
    spent[order] = totals[:-1] - totals[matrix.indptr[rows]]
    return spent


def _parts(sizes: Numbers) -> list[Numbers]:
    """Runs of positions, each of a size that fits in memory."""
    runs = np.cumsum(sizes, dtype=np.int64) // _ENTRIES_AT_ONCE
    return np.split(np.arange(len(sizes)), np.flatnonzero(np.diff(runs)) + 1) if len(sizes) else []
