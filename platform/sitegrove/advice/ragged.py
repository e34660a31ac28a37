"""Rows of unequal length. Picking a few is many times quicker than from a SciPy matrix."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer[Any]]


class Ragged:
    """Finds the entries of some rows, in arrays that are sorted by row."""

    def __init__(self, sorted_rows: Numbers, size: int) -> None:
        self._starts = np.searchsorted(sorted_rows, np.arange(size + 1, dtype=sorted_rows.dtype))

    def row(self, number: int) -> slice:
        return slice(self._starts[number], self._starts[number + 1])

    def pick(self, rows: Numbers, most: int) -> tuple[Numbers, Numbers]:
        """Where the first `most` entries of each row lie, and which of `rows` each belongs to."""
        starts = self._starts[rows]
        sizes = np.minimum(self._starts[rows + 1] - starts, most)
        owners = np.repeat(np.arange(len(rows)), sizes)
        return np.arange(len(owners)) + (starts - sizes.cumsum() + sizes)[owners], owners


def largest(values: NDArray[np.floating[Any]], count: int) -> Numbers:
    """Where the largest values lie, the largest first. Of equal ones, the earlier wins."""
    return np.argsort(-values, kind="stable")[:count]
