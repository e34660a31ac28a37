"""From format 1 to format 2. Each snapshot gets one patch, so its nodes stay what they were."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from sitegrove.results import Analysis, Snapshot
from sitegrove.store import model
from sitegrove.store.batches import Batch, Place, property_batches
from sitegrove.store.catalog import Entry, current_entries, stored_entries
from sitegrove.store.chunks import unpack_chunks
from sitegrove.store.database import Database, StoreError
from sitegrove.store.former import former_memory, memory_of, options_file, upgraded
from sitegrove.store.keys import Block, block_range
from sitegrove.store.packing import DAMAGE
from sitegrove.store.patch import OvertakenError, revise
from sitegrove.store.reading import Stored, read_bodies
from sitegrove.store.recipe import memory_steps
from sitegrove.store.sheets import Sheets, fact_sheets, result_sheets
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Progress

_CHUNKS = 4


def migrate_sites(database: Database, progress: Progress) -> None:
    """A snapshot has a revision once it is migrated. Several runs may be at it."""
    sites = [entry.info.site for entry in current_entries(database)]
    for number, site in enumerate(sites, 1):
        while left := [e for e in stored_entries(database, site) if "revision" not in e.properties]:
            progress(f"Migrating {site} ({number} of {len(sites)}): {len(left)} snapshots to go")
            with suppress(OvertakenError):
                _migrate(database, left[0])


def _migrate(database: Database, entry: Entry) -> None:
    place = Place(entry.info.site, entry.info.id, entry.serial)
    try:
        capture, analysis = upgraded(
            unpack_chunks(Capture, read_bodies(database, place, Block.CAPTURE_PACK, _CHUNKS)),
            unpack_chunks(Analysis, read_bodies(database, place, Block.ANALYSIS_PACK, _CHUNKS)),
        )
    except (*DAMAGE, zlib.error):  # it stays as damaged as it was, and holds no other site up
        revise(database, entry, {}, {}, ())
        return
    memory, is_taken = None, False
    if entry.info.current:
        memory = memory_of(None, analysis.corrections)
        with suppress(StoreError):  # the site's next analysis says what is wrong with the file
            memory, is_taken = former_memory(place.site, analysis.corrections), True
    old = Stored(database, entry).sheets
    snapshot = Snapshot(place.site, place.snapshot, capture, analysis)
    new = fact_sheets(place, capture) | result_sheets(place, snapshot, {})
    start, end = block_range(place.serial, Block.CAPTURE_PACK)[0], place.first(Block.PRIVATE_FACTS)
    packs = Batch("write/purge_nodes", {"start": start, "end": end, "limit": _CHUNKS}, 10_000)
    further = chain(_set_aside(old, new), [packs], memory_steps(place.site, memory))
    revise(database, entry, old, new, further)
    if is_taken:
        options_file(place.site).unlink(missing_ok=True)


def _set_aside(old: Sheets, new: Sheets) -> Iterator[Batch]:
    """What an analyst wrote under a name that is now sitegrove's is kept as `former_NAME`."""
    for table in (model.PAGE_FACTS, model.PAGE_RESULTS, model.RESOURCES):
        if (before := old[table]).keys == (after := new[table]).keys:
            yield from property_batches(
                (before.keys[row], {f"former_{name}": value})
                for name, values in before.columns.items()
                if name not in before.vectors and values != after.columns[name]
                for row, value in enumerate(values)
                if value is not None and value != after.columns[name][row]
            )
