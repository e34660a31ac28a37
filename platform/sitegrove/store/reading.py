"""A stored snapshot, back as values. Each is read from the place that `model.py` gives it."""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import count
from sys import intern
from typing import Any

import numpy as np

from sitegrove.analysis.trees import depths
from sitegrove.results import Analysis, Snapshot, Stages
from sitegrove.results.arrays import Ints
from sitegrove.store.batches import Place
from sitegrove.store.catalog import DamagedError, Entry
from sitegrove.store.chunks import unpack_chunks
from sitegrove.store.columns import Table, Values
from sitegrove.store.database import Database, Row, StoreError
from sitegrove.store.keys import Block, block_range
from sitegrove.store.link_reading import count_links, with_stored_links
from sitegrove.store.packing import DAMAGE
from sitegrove.store.sheets import (
    BARE,
    FACTS,
    IDENTITY,
    RESULTS,
    STAGES,
    Sheet,
    Sheets,
    build,
    vector_names,
)
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.capture.omission import without_pages
from sitegrove_loaders.capture.spool import Spool

_NODES, _TEXTS, _CHUNKS = 2_500, 500, 4
_READERS = 3  # Neo4j gathers one batch while Python takes another apart
_UNREADABLE = (*DAMAGE, KeyError, OverflowError, zlib.error)


class Stored:
    """The nodes of one snapshot, as they were when this was made.

    The `compared` tables are read whole. Of the others, the sheets lack what is derived.
    """

    def __init__(self, database: Database, entry: Entry, compared: Sequence[Table] = ()) -> None:
        self.entry = entry
        self.place = Place(entry.info.site, entry.info.id, entry.serial)
        self._database = database
        tables = {table: table.without_derived() for table in (*FACTS.tables, *RESULTS.tables)}
        tables |= {table: table for table in (FACTS.private, RESULTS.private, *compared)}
        with ThreadPoolExecutor(_READERS, "sitegrove-read") as readers:
            self._link_counts = readers.submit(count_links, database, self.place, entry.all_pages)
            sheets = self._read(list(tables.values()), readers)
        self.sheets = {table: sheets[read] for table, read in tables.items()}

    def capture(self, texts: Sequence[str], every_link: bool = False) -> Capture:
        """With all its pages, also those that corrections leave out. It uses up their sheets."""
        with self._blaming("Undo the edit, or analyse the site again."):
            private = FACTS.unpack(self.sheets.pop(FACTS.private)) | {"capture.texts": texts}
            sheets = {table: self.sheets.pop(table) for table in FACTS.tables}
            capture = build(FACTS, self.place, sheets, private, range(self.entry.all_pages), {})
            if len(capture.resources) != len(private["capture.resources.redirects_to"]):
                raise ValueError("a resource node is missing")
            counts = None if every_link else self._link_counts.result()
            return with_stored_links(self._database, self.place, capture, counts)

    def snapshot(self, whole: Capture) -> Snapshot:
        advice = "`sitegrove reanalyze` writes its results again."
        with self._blaming(advice if self.entry.info.current else "Undo the edit."):
            private = RESULTS.unpack(self.sheets[RESULTS.private])
            omitted = set(private["analysis.omitted"])
            capture = without_pages(whole, private["analysis.omitted"])
            pages = [page for page in range(len(whole.pages)) if page not in omitted]
            numbers = {page.url: number for number, page in enumerate(capture.pages)}
            analysis = build(RESULTS, self.place, self.sheets, private, pages, numbers)
            _check(analysis)
        return Snapshot(self.place.site, self.place.snapshot, capture, _with_depths(analysis))

    def stages(self) -> Stages | None:
        """None if they were not kept, or by a sitegrove that had others."""
        with suppress(*_UNREADABLE):
            return unpack_chunks(Stages, iter(self.sheets[STAGES].columns["body"]))
        return None

    def texts(self) -> Spool:
        try:
            texts = Spool(read_bodies(self._database, self.place, Block.TEXT, _TEXTS))
        except OSError as error:
            raise StoreError(f"Cannot write a temporary file: {error.strerror}.") from error
        except AttributeError:
            texts = Spool()
        with self._blaming("Analyse the site again, or restore it from a backup."):
            if len(texts) != self.entry.all_pages:
                raise ValueError("a text is missing")
        return texts

    @contextmanager
    def _blaming(self, advice: str) -> Iterator[None]:
        try:
            yield
        except _UNREADABLE as error:
            info = self.entry.info
            raise DamagedError(
                f"The snapshot {info.id} of {info.site!r} is damaged: {error}. {advice}"
            ) from error

    def _read(self, tables: Sequence[Table], readers: ThreadPoolExecutor) -> Sheets:
        """The tables of one block share a read. Pages have no gaps, so theirs go side by side."""
        sheets = {table: _empty(table) for table in tables}
        jobs = []
        for block in dict.fromkeys(table.block for table in tables):
            own = [table for table in tables if table.block is block]
            if block is None:
                for table in own:
                    _extend(
                        sheets[table],
                        _sheet(table, self.place, [{**self.entry.properties, "key": 0}], []),
                    )
                continue
            start, end = block_range(self.place.serial, block)
            if block is Block.PAGE:
                starts = range(start, start + self.entry.all_pages, _NODES)
                jobs += [(own, first, first + _NODES) for first in starts]
            else:
                jobs.append((own, start, end))
        for parts in readers.map(lambda job: list(self._read_range(*job)), jobs):
            for table, part in parts:
                _extend(sheets[table], part)
        return sheets

    def _read_range(
        self, tables: list[Table], start: int, end: int
    ) -> Iterator[tuple[Table, Sheet]]:
        types = sorted({line.type for table in tables for line in table.relationships})
        limit = _CHUNKS if "body" in _empty(tables[0]).columns else _NODES
        while start < end:
            [row] = self._database.read(
                "read/nodes", start=start, end=end, limit=limit, types=types
            )
            for table in tables:
                yield table, _sheet(table, self.place, row["nodes"], row["relationships"])
            start = row["nodes"][-1]["key"] + 1 if len(row["nodes"]) == limit else end


class LateTexts(Sequence[str]):
    """A snapshot's texts, read from the graph only if someone asks for one."""

    def __init__(self, stored: Stored) -> None:
        self._stored = stored

    @cached_property
    def _texts(self) -> Spool:
        return self._stored.texts()

    def __len__(self) -> int:
        return self._stored.entry.all_pages

    def __getitem__(self, index: Any) -> Any:
        return self._texts[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)


def read_snapshot(database: Database, entry: Entry, texts: bool) -> Snapshot:
    stored = Stored(database, entry)
    return stored.snapshot(stored.capture(stored.texts() if texts else ("",) * entry.all_pages))


def read_exactly(database: Database, entry: Entry) -> Snapshot:
    """For a backup: every link from its relationship, and the omitted pages in the capture too."""
    stored = Stored(database, entry)
    capture = stored.capture(stored.texts(), every_link=True)
    return replace(stored.snapshot(capture), capture=capture)


def read_bodies(database: Database, place: Place, block: Block, size: int) -> Iterator[Any]:
    for start in count(place.first(block), size):
        [row] = database.read("read/bodies", start=start, end=start + size)
        yield from row["bodies"]
        if len(row["bodies"]) < size:
            return


def _empty(table: Table) -> Sheet:
    names = [name for line in table.properties for name in line.names]
    columns: dict[str, Values] = {name: [] for name in names + [IDENTITY] * bool(table.identities)}
    return Sheet([], columns, {line.type: [] for line in table.relationships}, vector_names(table))


def _sheet(table: Table, place: Place, nodes: list[Row], relationships: list[Values]) -> Sheet:
    sheet, shared = _empty(table), _Shared()
    sheet.keys = [node["key"] for node in nodes]
    for name in sheet.columns:
        compact = _vector if name in sheet.vectors else shared.value
        sheet.columns[name] = [compact(node.get(name)) for node in nodes]
    # One that ends anywhere else is an analyst's own.
    ends = {line.type: range(*block_range(place.serial, line.to)) for line in table.relationships}
    for source, leaving in zip(sheet.keys, relationships, strict=False):
        for type_, target, found in leaving:
            if type_ in ends and type(target) is int and target in ends[type_]:
                sheet.relationships[type_].append((source, target, shared.row(found)))
    return sheet


class _Shared:
    """Holds equal texts, and lists of them, once. The driver makes an object of each."""

    def __init__(self) -> None:
        self._known: dict[object, Any] = {}

    def value(self, value: Any) -> Any:
        if type(value) is str:
            return self._known.setdefault(value, value)
        if type(value) is list and (not value or type(value[0]) is str):
            if (key := tuple(value)) not in self._known:
                self._known[key] = list(map(self.value, value))
            return self._known[key]
        return value

    def row(self, row: Row) -> Row:
        return {intern(name): self.value(value) for name, value in row.items()} if row else BARE


def _vector(value: Any) -> Any:
    try:
        return None if value is None else array("f", value).tobytes()
    except TypeError:
        return value


def _extend(sheet: Sheet, part: Sheet) -> None:
    sheet.keys += part.keys
    for name, values in part.columns.items():
        sheet.columns[name] += values
    for type_, rows in part.relationships.items():
        sheet.relationships[type_] += rows


def _check(analysis: Analysis) -> None:
    """What everything that shows an analysis relies on, and an edit could have broken."""
    if (analysis.tree.parent < 0).sum() != 1 or _has_cycle(analysis.tree.parent):
        raise ValueError("its CHILD_OF relationships are no tree")
    if min(analysis.sections.section.min(), analysis.page_tree.directory.min()) < 0:
        raise ValueError("a page lies in no section or directory")
    for nodes in analysis.sections.sections, analysis.page_tree.directories, analysis.forest.topics:
        if _has_cycle(np.array([node.parent for node in nodes], np.int32)):
            raise ValueError("its PART_OF relationships make a cycle")


def _has_cycle(parent: Ints) -> bool:
    depth, below = depths(parent), parent >= 0
    return bool((depth[below] != depth[parent[below]] + 1).any())


def _with_depths(analysis: Analysis) -> Analysis:
    """The depths follow the relationships, since walks over the tree go by them."""
    metrics = replace(analysis.metrics, tree_depth=depths(analysis.tree.parent))
    return replace(analysis, metrics=metrics)
