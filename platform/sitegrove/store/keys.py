"""Node keys. One integer holds the snapshot's serial number, the block and the node's number.

So a single small index finds any node, any block and any snapshot.
"""

from enum import IntEnum

_NUMBER_BITS = 28
_BLOCK_BITS = 4


class Block(IntEnum):
    """A kind of node. The values are part of the stored format."""

    PAGE = 0
    RESOURCE = 1
    HOST = 2
    SECTION = 3
    DIRECTORY = 4
    TOPIC = 5
    SUBSITE = 6
    DOMAIN = 7
    TEXT = 8
    CAPTURE_PACK = 9  # these two only in format 1
    ANALYSIS_PACK = 10
    PRIVATE_FACTS = 11
    PRIVATE_RESULTS = 12
    STAGES = 13
    STEP = 14


def first_key(serial: int, block: Block) -> int:
    return ((serial << _BLOCK_BITS) + block) << _NUMBER_BITS


def block_range(serial: int, block: Block) -> tuple[int, int]:
    start = first_key(serial, block)
    return start, start + (1 << _NUMBER_BITS)


def snapshot_range(serial: int) -> tuple[int, int]:
    return first_key(serial, Block.PAGE), first_key(serial + 1, Block.PAGE)
