"""Runs the model over many pages at once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sitegrove_loaders.blocks import SURE
from sitegrove_loaders.parse.text.sheet import Sheet

_PIECES_AT_ONCE = 1500  # so that the network's arrays stay in the processor's cache
_MOST_PIECES = 50_000  # a page with more is all text, and would take the model a gigabyte


def judge(sheets: Sequence[Sheet], weights: Mapping[str, Any] | None = None) -> list[list[int]]:
    """Each piece's chance, from 0 to `SURE`. A call has its cost, so judge many pages at once."""
    from sitegrove_loaders.parse.text.features import describe  # these two import NumPy
    from sitegrove_loaders.parse.text.network import chances, shipped_weights

    found = [[SURE] * len(sheet.pieces) for sheet in sheets]
    for batch in _batches(sheets):
        flat = chances(describe([sheets[number] for number in batch]), weights or shipped_weights())
        rounded, start = (flat * SURE).round().astype(int).tolist(), 0
        for number in batch:
            found[number] = rounded[start : (start := start + len(found[number]))]
    return found


def _batches(sheets: Sequence[Sheet]) -> Iterator[list[int]]:
    batch, size = [], 0
    for number, sheet in enumerate(sheets):
        if 0 < len(sheet.pieces) <= _MOST_PIECES and not sheet.is_selected:
            batch.append(number)
            size += len(sheet.pieces)
        if batch and (size >= _PIECES_AT_ONCE or number == len(sheets) - 1):
            yield batch
            batch, size = [], 0
