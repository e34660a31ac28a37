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


def kind_between(source_folder: str, target_folder: str) -> Kind:
    """The kind of a link within a site, from the folders of its ends (each ends with a slash)."""
    source, target = source_folder.partition("://")[2], target_folder.partition("://")[2]
    if source == target:
        return Kind.HORIZONTAL
    if target.startswith(source):
        return Kind.DOWNWARD
    return Kind.UPWARD if source.startswith(target) else Kind.CROSSWISE
