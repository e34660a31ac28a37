"""Small parts of a site's current snapshot, at a cost that does not grow with the rest."""

from __future__ import annotations

from sitegrove.store.catalog import Entry, SnapshotInfo, read_whole
from sitegrove.store.database import Database, Row
from sitegrove.store.keys import Block, block_range

_BLOCKS = {
    "section_outline": Block.SECTION,
    "topic_outline": Block.TOPIC,
    "subsites": Block.SUBSITE,
    "placement": Block.PAGE,
}


def read_part(
    database: Database, name: str, part: str, **parameters: object
) -> tuple[SnapshotInfo, list[Row]]:
    """`part` names a statement in `read/`."""

    def read(entry: Entry) -> tuple[SnapshotInfo, list[Row]]:
        start, end = block_range(entry.serial, _BLOCKS[part])
        [row] = database.read(f"read/{part}", start=start, end=end, **parameters)
        return entry.info, row["rows"]

    return read_whole(database, name, None, read)
