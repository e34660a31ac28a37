"""A stored snapshot, back as the values that were written."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from sitegrove.results import Analysis, Snapshot
from sitegrove.store.catalog import Entry, find_entry, site_entries
from sitegrove.store.chunks import unpack_chunks
from sitegrove.store.database import Database, StoreError
from sitegrove.store.keys import Block, first_key
from sitegrove.store.packing import DAMAGE
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.capture.spool import Spool

_T = TypeVar("_T")
_TEXTS, _CHUNKS = 500, 4


def read_snapshot(database: Database, name: str, snapshot: str | None, texts: bool) -> Snapshot:
    """Reads are not isolated, so a snapshot counts as read only if it is still there after."""
    while True:
        entry = find_entry(database, name, snapshot)
        found = _read(database, entry, texts)
        if any(other.serial == entry.serial for other in site_entries(database, name)):
            if found is None:
                raise StoreError(
                    f"The snapshot {entry.info.id} of {name!r} is damaged. "
                    "Analyse the site again, or restore it from a backup."
                )
            return found


def read_pack(database: Database, serial: int, block: Block, kind: type[_T]) -> _T | None:
    """The value in a pack, or None if the pack is not whole."""
    try:
        return unpack_chunks(kind, _bodies(database, serial, block, _CHUNKS))
    except (*DAMAGE, zlib.error):
        return None


def _read(database: Database, entry: Entry, texts: bool) -> Snapshot | None:
    capture = read_pack(database, entry.serial, Block.CAPTURE_PACK, Capture)
    analysis = read_pack(database, entry.serial, Block.ANALYSIS_PACK, Analysis)
    if capture is None or analysis is None:
        return None
    if texts:
        try:
            spool = Spool(_bodies(database, entry.serial, Block.TEXT, _TEXTS))
        except OSError as error:
            raise StoreError(f"Cannot write a temporary file: {error.strerror}.") from error
        if len(spool) != len(capture.pages):
            return None
        capture = replace(capture, texts=spool)
    else:
        capture = replace(capture, texts=("",) * len(capture.pages))
    return Snapshot(entry.info.site, entry.info.id, capture, analysis)


def _bodies(database: Database, serial: int, block: Block, size: int) -> Iterator[Any]:
    for start in count(first_key(serial, block), size):
        [row] = database.read("read/bodies", start=start, end=start + size)
        yield from row["bodies"]
        if len(row["bodies"]) < size:
            return
