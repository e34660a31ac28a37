"""New results for a stored snapshot, as the writes that make the difference."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count

import msgspec

from sitegrove.results import Analysis, Snapshot
from sitegrove.settings import Settings
from sitegrove.store.batches import (
    Batch,
    Place,
    Relationship,
    cut,
    node_batches,
    property_batches,
    relationship_batches,
)
from sitegrove.store.catalog import Entry, locked_entries
from sitegrove.store.columns import Table
from sitegrove.store.database import Database, Row, StoreError, Transaction
from sitegrove.store.keys import Block
from sitegrove.store.labels import LABELS, known_labels
from sitegrove.store.owner import Owner
from sitegrove.store.reading import LateTexts, Stored
from sitegrove.store.recipe import Memory, memory_steps
from sitegrove.store.sheets import RESULTS, STAGES, Sheet, Sheets, chunk_sheet, result_sheets
from sitegrove.store.steps import change
from sitegrove_loaders.capture.omission import without_pages


class OvertakenError(StoreError):
    """Another run changed the snapshot first."""


class Revision:
    """A snapshot's facts and kept stages, from which to analyse it again."""

    def __init__(self, database: Database, entry: Entry) -> None:
        self._database = database
        self._stored = Stored(database, entry, compared=[*RESULTS.tables, STAGES])
        self.capture = self._stored.capture(LateTexts(self._stored))
        self.stages = self._stored.stages()

    @property
    def settings(self) -> Settings:
        """The defaults, if an edit has spoiled those of the snapshot."""
        try:
            return msgspec.json.decode(self._stored.entry.properties["settings"], type=Settings)
        except (msgspec.DecodeError, KeyError, TypeError):
            return Settings()

    def publish(self, analysis: Analysis, memory: Memory | None = None) -> Snapshot:
        """Write what differs. The snapshot keeps its id, and nodes keep what analysts added."""
        place, old = self._stored.place, self._stored.sheets
        capture = without_pages(self.capture, analysis.omitted)
        snapshot = Snapshot(place.site, place.snapshot, capture, analysis)
        new = result_sheets(place, snapshot, old)
        if analysis.stages is not self.stages:
            new[STAGES] = chunk_sheet(place, STAGES.block, analysis.stages)
        revise(self._database, self._stored.entry, old, new, memory_steps(place.site, memory))
        return snapshot


def revise(
    database: Database, entry: Entry, old: Sheets, new: Sheets, further: Iterable[Batch]
) -> None:
    """Turn the `old` sheets into the `new`, unless the snapshot has changed since it was read."""
    place = Place(entry.info.site, entry.info.id, entry.serial)
    own = [sheet for table, sheet in new.items() if table.block is None]
    properties = {name: values[0] for sheet in own for name, values in sheet.columns.items()}

    def decide(transaction: Transaction) -> list[Batch]:
        if entry.state not in [other.state for other in locked_entries(transaction, place.site)]:
            raise OvertakenError(f"Another run changed {place.site!r} meanwhile. Run this again.")
        return [Batch("write/revise", {"serial": place.serial, "properties": properties})]

    with Owner() as owner:
        steps = chain(difference(place, old, new, entry.info.current), further)
        change(database, place.site, "patch", owner, decide, steps)


def difference(place: Place, old: Sheets, new: Sheets, is_current: bool) -> Iterator[Batch]:
    """Relationships go before their nodes, so that no node takes many with it."""
    tables = [table for table in new if table.block is not None]
    gone: list[tuple[int, int, str]] = []
    changed: list[Relationship] = []
    added: list[Relationship] = []
    for table in tables:
        for line in table.relationships:
            before, after = (sheets[table].relationships[line.type] for sheets in (old, new))
            _compare(line.type, line.names, before, after, gone, changed, added)
    yield from cut("write/drop_relationships", gone, lambda _: 2)
    for table in tables:
        yield from _node_steps(place, table, old[table], new[table], is_current)
    yield from cut("write/relationship_properties", changed, lambda _: 2)
    yield from relationship_batches(added)


def _node_steps(
    place: Place, table: Table, old: Sheet, new: Sheet, is_current: bool
) -> Iterator[Batch]:
    assert table.block is not None
    rows = dict(zip(old.keys, count()))
    before = [rows.get(key) for key in new.keys]
    differing: defaultdict[int, list[str]] = defaultdict(list)
    for name, values in new.columns.items():
        stored = old.columns[name]
        if old.keys != new.keys or values != stored:
            for row, (value, at) in enumerate(zip(values, before, strict=True)):
                if at is not None and value != stored[at]:
                    differing[row].append(name)
    made = [row for row, at in enumerate(before) if at is None]

    def node(row: int) -> Row:
        found = {n: v for n, v in new.properties(row, new.columns).items() if v is not None}
        return place.node(table.block, new.keys[row], found)

    yield from cut("write/drop_nodes", sorted(rows.keys() - new.keys), lambda _: 5)
    yield from node_batches(map(node, made))
    yield from property_batches(
        (new.keys[row], new.properties(row, differing[row])) for row in sorted(differing)
    )
    if table.block in LABELS:
        relabelled = made + [row for row, names in differing.items() if "_labels" in names]
        yield from cut("write/labels", _labels(table.block, new, relabelled, is_current))


def _labels(
    block: Block, sheet: Sheet, rows: list[int], is_current: bool
) -> Iterator[tuple[int, list[str], list[str]]]:
    for row in rows:
        own = sheet.columns["_labels"][row] if "_labels" in sheet.columns else None
        labels = own or [LABELS[block]]
        yield sheet.keys[row], known_labels(block), labels if is_current else [f"Past{labels[0]}"]


def _compare(
    type_: str,
    names: tuple[str, ...],
    old: list[tuple[int, int, Row]],
    new: list[tuple[int, int, Row]],
    gone: list[tuple[int, int, str]],
    changed: list[Relationship],
    added: list[Relationship],
) -> None:
    """One that keeps its ends stays, with whatever an analyst has put on it."""
    if old == new:
        return
    before, after = _by_ends(old), _by_ends(new)
    gone += [(*ends, type_) for ends in before.keys() - after.keys()]
    for ends, wanted in after.items():
        if (stored := before.get(ends, [])) == wanted:
            continue
        if len(stored) == len(wanted) == 1:
            own = {name: wanted[0].get(name) for name in names}
            if any(stored[0].get(name) != value for name, value in own.items()):
                changed.append((*ends, type_, own))
        else:
            gone += [(*ends, type_)] * bool(stored)
            added += [(*ends, type_, properties) for properties in wanted]


def _by_ends(rows: list[tuple[int, int, Row]]) -> dict[tuple[int, int], list[Row]]:
    found: dict[tuple[int, int], list[Row]] = {}
    for source, target, properties in rows:
        found.setdefault((source, target), []).append(properties)
    return found
