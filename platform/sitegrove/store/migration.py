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
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import Progress

_CHUNKS = 4


def migrate_sites(database: Database, progress: Progress) -> None:
    for entry in current_entries(database):
        migrate_site(database, entry.info.site, progress)


def migrate_site(database: Database, site: str, progress: Progress) -> None:
    """Several runs may be at it."""
    while left := [entry for entry in stored_entries(database, site) if not entry.is_migrated]:
        progress(
            f"Migrating {site}: {counted(left[0].info.pages, 'page')} of {left[0].info.taken_at}."
        )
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
    old = Stored(database, entry, compared=[*model.FACTS, *model.RESULTS]).sheets
    snapshot = Snapshot(place.site, place.snapshot, capture, analysis)
    new = fact_sheets(place, capture) | result_sheets(place, snapshot, {})
    start, end = block_range(place.serial, Block.CAPTURE_PACK)[0], place.first(Block.PRIVATE_FACTS)
    packs = Batch("write/purge_nodes", {"start": start, "end": end, "limit": _CHUNKS}, 10_000)
    ties = [Batch("write/link_sites", {"site": place.site})] * entry.info.current
    further = chain(_set_aside(old, new), [packs, *ties], memory_steps(place.site, memory))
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
