"""Links that turn pages: previous, next, first, last, up and page numbers."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.capture.facts import Capture, Rows
from sitegrove_loaders.records import Mark
from sitegrove_loaders.words.pagers import Turn, turn_of


def find_turns(capture: Capture, rows: Rows) -> NDArray[np.uint8]:
    """The turn of each of these occurrences, by its markup or else its anchor."""
    by_anchor = np.array([turn_of(anchor) for anchor in capture.anchors], np.uint8)
    turns: NDArray[np.uint8] = by_anchor[rows["anchor"]]
    turns[rows["marks"] & Mark.NEXT > 0] = Turn.NEXT
    turns[rows["marks"] & Mark.PREVIOUS > 0] = Turn.PREVIOUS
    turns[rows["marks"] & Mark.UP > 0] = Turn.UP
    return turns
