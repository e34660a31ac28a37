"""The six kinds of link."""

from enum import IntEnum


class Kind(IntEnum):
    """How a link's target lies to its source."""

    DOWNWARD = 0
    UPWARD = 1
    HORIZONTAL = 2
    CROSSWISE = 3
    OUTWARD = 4
    FRAME = 5
