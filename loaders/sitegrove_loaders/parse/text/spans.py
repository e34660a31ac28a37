"""The runs of pieces that surround each piece, for a batch of pages laid end to end."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.parse.text.sheet import Sheet

Array = NDArray[Any]

# The elements around a piece: the three nearest that hold more than it, then the nearest with
# this many characters, then the nearest with this share of the page.
_NEAREST = 3
_SIZES = (600, 3000)
_PAGE_SHARE = 0.4
ELEMENTS = _NEAREST + len(_SIZES) + 1
_NEIGHBOURS = 6
PAGE, BEFORE, AFTER, SLOT = range(ELEMENTS, ELEMENTS + 4)  # rows of `Spans`, after the elements
COUNT = SLOT + 6


class Spans(NamedTuple):
    """`order` lists the pieces twice: as they stand, and by slot. A span is a run of it."""

    order: Array
    starts: Array  # a row for each kind of span, a column for each piece
    ends: Array

    def sums(self, values: Array, kinds: slice = slice(None)) -> Array:
        """Of a value, or a row of values, for each piece."""
        running = np.zeros((len(self.order) + 1, *values.shape[1:]))
        np.cumsum(values.take(self.order, axis=0), axis=0, out=running[1:])
        sums: Array = running.take(self.ends[kinds], axis=0)
        sums -= running.take(self.starts[kinds], axis=0)
        return sums

    def by_piece(self) -> Spans:
        """With a row for each piece."""
        return Spans(self.order, self.starts.T.copy(), self.ends.T.copy())


def find_spans(sheets: Sequence[Sheet], sizes: Array, slots: Array, is_heading: Array) -> Spans:
    counts = np.array([len(sheet.pieces) for sheet in sheets])
    page = np.repeat(np.arange(len(sheets)), counts)
    page_ends = counts.cumsum()
    first, end, here = (page_ends - counts)[page], page_ends[page], np.arange(len(page))

    by_slot = np.argsort(keys := page << 32 | slots, kind="stable")
    sorted_keys = keys[by_slot]
    slot = (len(page) + sorted_keys.searchsorted(keys, side) for side in ("left", "right"))
    heading = np.maximum.accumulate(np.where(is_heading, here, -1))
    spans = [
        *_elements(sheets, page_ends - counts, sizes, first, end),
        (first, end),
        (first, here),
        (here + 1, end),
        tuple(slot),
        (np.maximum(heading, first), np.maximum(heading + 1, first)),
        (np.maximum(here - 1, first), here),
        (here + 1, np.minimum(here + 2, end)),
        (np.maximum(here - _NEIGHBOURS, first), here),
        (here + 1, np.minimum(here + 1 + _NEIGHBOURS, end)),
    ]
    starts, ends = (np.array(side) for side in zip(*spans, strict=True))
    return Spans(np.concatenate([here, by_slot]), starts, ends)


def _elements(
    sheets: Sequence[Sheet], offsets: Array, sizes: Array, first: Array, end: Array
) -> list[tuple[Array, Array]]:
    starts, ends, parent, innermost = _nest(sheets, offsets, len(sizes))
    running = np.concatenate([[0], sizes.cumsum()])
    size, page_size = running[ends] - running[starts], (running[end] - running[first])[starts]
    found = [innermost]
    while len(found) < _NEAREST:
        found.append(parent[found[-1]])
    for least in (*_SIZES, _PAGE_SHARE * page_size):
        up = np.where(size >= least, np.arange(len(size)), parent)
        while not np.array_equal(further := up[up], up):
            up = further
        found.append(up[innermost])
    return [(starts[groups], ends[groups]) for groups in found]


def _nest(sheets: Sequence[Sheet], offsets: Array, total: int) -> tuple[Array, Array, Array, Array]:
    """The groups' starts, ends and parents, and each piece's group. A page is its own parent."""
    groups = [[*sheet.groups, (0, len(sheet.pieces))] for sheet in sheets]
    bounds = np.fromiter(chain.from_iterable(chain.from_iterable(groups)), np.int64).reshape(-1, 2)
    bounds += np.repeat(offsets, list(map(len, groups)))[:, None]
    stride = total + 1
    starts, rest = np.divmod(np.unique(bounds[:, 0] * stride + total - bounds[:, 1]), stride)
    ends = total - rest  # by start, and the outer one first
    closed = np.sort(ends)
    level = np.arange(len(starts)) - closed.searchsorted(starts, "right")
    by_level = np.argsort(keys := level * stride + starts)

    def around(levels: Array, positions: Array) -> Array:
        found: Array = by_level[
            keys[by_level].searchsorted(levels * stride + positions, "right") - 1
        ]
        return found

    here = np.arange(total)
    depth = starts.searchsorted(here, "right") - closed.searchsorted(here, "right")
    return starts, ends, around(np.maximum(level - 1, 0), starts), around(depth - 1, here)
