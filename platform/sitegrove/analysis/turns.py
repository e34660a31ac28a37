"""Links that turn pages: previous, next, first, last, up and page numbers."""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.capture.facts import Capture, Rows
from sitegrove_loaders.records import Mark
from sitegrove_loaders.words.pagers import Turn, turn_of

# Five steps of an analysis ask, and reading every anchor is the slow part.
_BY_ANCHOR: WeakKeyDictionary[Capture, NDArray[np.uint8]] = WeakKeyDictionary()


def find_turns(capture: Capture, rows: Rows) -> NDArray[np.uint8]:
    """The turn of each of these occurrences, by its markup or else its anchor."""
    if capture not in _BY_ANCHOR:
        _BY_ANCHOR[capture] = np.array([turn_of(anchor) for anchor in capture.anchors], np.uint8)
    turns: NDArray[np.uint8] = _BY_ANCHOR[capture][rows["anchor"]]
    turns[rows["marks"] & Mark.NEXT > 0] = Turn.NEXT
    turns[rows["marks"] & Mark.PREVIOUS > 0] = Turn.PREVIOUS
    turns[rows["marks"] & Mark.UP > 0] = Turn.UP
    return turns
