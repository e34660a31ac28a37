"""The contents of the tables: made from values, and made into values again."""

from __future__ import annotations

import hashlib
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, field
from functools import cached_property, partial
from itertools import count
from typing import Any, TypedDict, get_args, get_origin

import msgspec
import numpy as np

from sitegrove.results import Analysis, Snapshot
from sitegrove.store import model
from sitegrove.store.batches import Place, Relationship
from sitegrove.store.chunks import pack_chunks, unpack_chunks
from sitegrove.store.columns import VECTOR, Arrow, Arrows, Derived, Field, Pairs, Table, Values
from sitegrove.store.database import Row
from sitegrove.store.keys import Block
from sitegrove.store.labels import OMITTED
from sitegrove.store.layout import Layout, Leaf, without_none
from sitegrove_loaders.capture.facts import Capture

IDENTITY = "_identity"
_SCALARS = frozenset({str, int, float, bool, type(None)})
BARE: Row = {}  # shared by all relationships without properties, which are most
_ORDER = "order"  # among the private values: each block's key numbers, in the order of its records


@dataclass
class Sheet:
    """The nodes of one table. Relationships go by type, as the keys of their ends."""

    keys: list[int]
    columns: dict[str, Values] = field(default_factory=dict)
    relationships: dict[str, list[tuple[int, int, Row]]] = field(default_factory=dict)
    vectors: frozenset[str] = frozenset()

    def properties(self, row: int, names: Iterable[str]) -> Row:
        """Some properties of a node as the driver takes them, with None for the absent."""
        found = {name: self.columns[name][row] for name in names}
        for name in self.vectors.intersection(found):
            if found[name] is not None:
                found[name] = array("f", found[name]).tolist()
        return found

    def nodes(self) -> Iterator[tuple[int, Row]]:
        """Each node's key and the properties that it has."""
        for key, *values in zip(self.keys, *self.columns.values(), strict=True):
            found = {n: v for n, v in zip(self.columns, values, strict=True) if v is not None}
            for name in self.vectors.intersection(found):
                found[name] = array("f", found[name]).tolist()
            yield key, found

    def arrows(self) -> Iterator[Relationship]:
        for type_, rows in self.relationships.items():
            yield from ((source, target, type_, found) for source, target, found in rows)


Sheets = dict[Table, Sheet]


class Part:
    """The facts or the results: one record, its tables, and a block for its private fields."""

    def __init__(
        self, kind: type, name: str, tables: Sequence[Table], block: Block, skipped: str
    ) -> None:
        self.name, self.tables = name, tables
        self.private = chunk_table(block)
        self.public = {path for table in tables for path in table.paths}
        self._make_layout = partial(Layout, kind, name, self.public, [skipped])

    @cached_property
    def layout(self) -> Layout:
        return self._make_layout()

    @cached_property
    def leaves(self) -> dict[str, Leaf]:
        return dict(self.layout.leaves())

    def unpack(self, chunks: Sheet) -> dict[str, Any]:
        """The private values by path."""
        hints = {
            path: list[leaf.hint] if leaf.in_rows else leaf.hint  # type: ignore[name-defined]
            for path, leaf in self.leaves.items()
        }
        hints[_ORDER] = dict[int, list[int]]
        kind = TypedDict("Private", hints, total=False)  # type: ignore[misc]
        return dict(unpack_chunks(kind, iter(chunks.columns["body"])))


def chunk_table(block: Block) -> Table:
    return Table(block, [Derived("body", lambda _: ())])


def chunk_sheet(place: Place, block: Block | None, value: object) -> Sheet:
    assert block is not None
    chunks = [] if value is None else pack_chunks(value)
    return Sheet(_from(place.first(block), len(chunks)), {"body": chunks})


FACTS = Part(Capture, "capture", model.FACTS, Block.PRIVATE_FACTS, "capture.texts")
RESULTS = Part(Analysis, "analysis", model.RESULTS, Block.PRIVATE_RESULTS, "analysis.stages")
STAGES = chunk_table(Block.STAGES)


def vector_names(table: Table) -> frozenset[str]:
    return frozenset(line.names[0] for line in table.properties if line.form is VECTOR)


def fact_sheets(place: Place, capture: Capture) -> Sheets:
    site = Snapshot(place.site, place.snapshot, capture, None)  # type: ignore[arg-type]
    return _Writer(FACTS, place, site, {}).sheets()


def result_sheets(place: Place, site: Snapshot, old: Sheets) -> Sheets:
    """A node that the `old` sheets have too keeps its key."""
    sheets = _Writer(RESULTS, place, site, old).sheets()
    pages = sheets[model.PAGE_RESULTS]
    for page in site.analysis.omitted:  # they have no result, and another label
        pages.keys.append(place.first(Block.PAGE) + page)
        for name, values in pages.columns.items():
            values.append([OMITTED] if name == "_labels" else None)
    return sheets


def build(
    part: Part,
    place: Place,
    sheets: Sheets,
    private: dict[str, Any],
    pages: Sequence[int],
    numbers: Mapping[str, int],
) -> Any:
    """A part's record. `pages` are the numbers that its pages have among all of the snapshot's."""
    return _Reader(part, place, sheets, private, pages, numbers).record()


class _Writer:
    def __init__(self, part: Part, place: Place, site: Snapshot, old: Sheets) -> None:
        self._part, self._place, self._site, self._old = part, place, site, old
        self._values = dict(part.layout.flatten(getattr(site, part.name)))
        self._keys: dict[Block | None, list[int]] = {}

    def sheets(self) -> Sheets:
        sheets = {table: self._nodes(table) for table in self._part.tables}
        for table, sheet in sheets.items():
            for line in table.relationships:
                sources, targets = sheet.keys, self._keys[line.to]
                pairs = self._pairs(line, len(sources))
                rows = [(sources[a], targets[b], found or BARE) for a, b, found in pairs]
                sheet.relationships[line.type] = rows
        private = {p: value for p, value in self._values.items() if p not in self._part.public}
        private[_ORDER] = {
            int(table.block): [key - self._place.first(table.block) for key in sheet.keys]
            for table, sheet in sheets.items()
            if table.identities and table.block
        }
        table = self._part.private
        return sheets | {table: chunk_sheet(self._place, table.block, private)}

    def _nodes(self, table: Table) -> Sheet:
        columns: dict[str, Values] = {}
        size = None
        for line in table.properties:
            columns |= self._columns(line, table, size)
            size = len(columns[line.names[0]])
        assert size is not None
        if table.block is None:
            keys = [0]
        elif table.identities:
            columns[IDENTITY] = _digests(table.identities(self._site))
            keys = _lasting_keys(
                self._place.first(table.block), columns[IDENTITY], self._old.get(table)
            )
        elif self._part is RESULTS:
            first, omitted = self._place.first(table.block), set(self._site.analysis.omitted)
            keys = [first + n for n in range(size + len(omitted)) if n not in omitted]
        else:
            keys = _from(self._place.first(table.block), size)
        self._keys[table.block] = keys
        return Sheet(keys.copy(), columns, vectors=vector_names(table))

    def _columns(
        self, line: Field | Derived, table: Table | None, size: int | None
    ) -> dict[str, Values]:
        value: Any
        if isinstance(line, Derived):
            value = line.values(self._site)
        elif table is not None and table.block is None:
            value = [self._values[line.path]]
        else:
            value = self._values.get(line.path)
            if size and (value is None or not len(value)):  # this snapshot lacks the field
                return {name: [None] * size for name in line.names}
        if line.form is VECTOR and isinstance(value, np.ndarray):
            values = [row.tobytes() for row in value.astype(np.float32, copy=False)]
        elif isinstance(value, np.ndarray):
            values = value.tolist()
        elif isinstance(value, dict):
            values = _plain([value.get(row) for row in range(size or 0)])
        else:
            values = list(value) if isinstance(line, Derived) else _plain(value)
        shown = line.form.show(values, self._site)
        if len(line.names) == 1:
            return {line.names[0]: shown}
        return {name: [row[n] for row in shown] for n, name in enumerate(line.names)}

    def _pairs(self, line: Arrow | Arrows, size: int) -> Pairs:
        if isinstance(line, Arrows):
            return line.pairs(self._site)
        value = self._values[line.path]
        ends = value.items() if isinstance(value, dict) else enumerate(np.asarray(value).tolist())
        columns = [c for f in line.properties for c in self._columns(f, None, size).items()]
        return (
            (source, target, {n: v for n, values in columns if (v := values[source]) is not None})
            for source, target in ends
            if target >= 0
        )


class _Reader:
    def __init__(
        self,
        part: Part,
        place: Place,
        sheets: Sheets,
        private: dict[str, Any],
        pages: Sequence[int],
        numbers: Mapping[str, int],
    ) -> None:
        self._part, self._sheets, self._private, self._numbers = part, sheets, private, numbers
        self._keys: dict[Block | None, list[int]] = {None: [0]}
        for table in part.tables:
            if (block := table.block) is not None:
                order = pages if block is Block.PAGE else private[_ORDER].get(block)
                order = range(len(sheets[table].keys)) if order is None else order
                self._keys[block] = [
                    key + number for key in [place.first(block)] for number in order
                ]
        self._rows = {block: dict(zip(keys, count())) for block, keys in self._keys.items()}

    def record(self) -> Any:
        values: dict[str, Callable[[], Any]] = {}
        for table in self._part.tables:
            sheet = self._in_order(table)
            for line in table.properties:
                if isinstance(line, Field):
                    values[line.path] = partial(
                        self._field, line, sheet.columns, table.block is None
                    )
            for arrows in table.relationships:
                values |= self._relationships(arrows, table, sheet)
        # A field that became public after this snapshot was written is still among the private.
        return self._part.layout.build(
            values | {path: partial(self._private.get, path) for path in self._private}
        )

    def _in_order(self, table: Table) -> Sheet:
        sheet, keys = self._sheets[table], self._keys[table.block]
        if sheet.keys == keys or not table.paths:
            return sheet
        rows = dict(zip(sheet.keys, count()))
        if not all(key in rows for key in keys):
            raise ValueError(f"a {table.block and table.block.name.lower()} node is missing")
        order = [rows[key] for key in keys]
        columns = {name: [values[n] for n in order] for name, values in sheet.columns.items()}
        return Sheet(keys, columns, sheet.relationships)

    def _relationships(
        self, line: Arrow | Arrows, table: Table, sheet: Sheet
    ) -> dict[str, Callable[[], Any]]:
        if not line.path:
            return {}
        sources, targets = self._rows[table.block], self._rows[line.to]
        pairs = [
            (sources[source], targets[target], found)
            for source, target, found in sheet.relationships[line.type]
            if source in sources and target in targets
        ]
        if isinstance(line, Arrows):
            return {line.path: partial(line.take, pairs)}
        ends: Values = [-1] * len(sources)
        columns: dict[str, Values] = {name: [None] * len(sources) for name in line.names}
        for source, target, found in pairs:
            if ends[source] >= 0:
                raise ValueError(f"a node has two {line.type} relationships")
            ends[source] = target
            for name, values in columns.items():
                values[source] = found.get(name)
        leaf = self._part.leaves[line.path]
        if get_origin(leaf.hint) is dict:
            ends = [None if end < 0 else end for end in ends]
        makers = {f.path: partial(self._field, f, columns, False) for f in line.properties}
        return {**makers, line.path: partial(_typed, ends, leaf)}

    def _field(self, line: Field, columns: Mapping[str, Values], is_single: bool) -> Any:
        leaf, stored = self._part.leaves[line.path], [columns[name] for name in line.names]
        if leaf.default and stored[0] and stored[0].count(None) == len(stored[0]):
            return MISSING
        try:
            values = stored[0] if len(stored) == 1 else list(zip(*stored, strict=True))
            values = line.form.take(values, self._numbers)
            if line.form is VECTOR:
                return np.frombuffer(bytearray().join(values), np.float32).reshape(len(values), -1)
            return msgspec.convert(values[0], leaf.hint) if is_single else _typed(values, leaf)
        except (ValueError, TypeError, KeyError, OverflowError, msgspec.DecodeError) as error:
            raise ValueError(f"a value of `{line.names[0]}` is missing or impossible") from error


def _typed(values: Values, leaf: Leaf) -> Any:
    """A column as its field's type, which this also checks."""
    if leaf.in_rows:
        return msgspec.convert(values, list[leaf.hint])  # type: ignore[name-defined]
    hint = without_none(leaf.hint)
    if get_origin(hint) is dict:
        return msgspec.convert({n: v for n, v in enumerate(values) if v is not None}, hint)
    if get_origin(hint) is tuple:
        return msgspec.convert(values, hint)
    dtype = np.dtype(get_args(get_args(hint)[-1])[0])
    kind = {"b": bool, "f": float}.get(dtype.kind, int)
    return np.array(msgspec.convert(values, list[kind]), dtype)  # type: ignore[valid-type]


def _plain(values: Iterable[Any]) -> Values:
    """As the driver gives them back: lists for tuples, and no enums or NumPy scalars."""
    values = list(values)
    if _SCALARS.issuperset(map(type, values)):  # so a large site's texts are not copied
        return values
    encoded = msgspec.msgpack.encode(values, enc_hook=lambda scalar: scalar.item())
    return msgspec.msgpack.decode(encoded, type=list)


def _digests(identities: Iterable[object]) -> Values:
    """Equal identities are told apart by their order."""
    seen: Counter[object] = Counter()
    digests = []
    for identity in identities:
        text = msgspec.json.encode([identity, seen[identity]])
        digests.append(hashlib.blake2b(text, digest_size=9).hexdigest())
        seen[identity] += 1
    return digests


def _lasting_keys(first: int, identities: Values, old: Sheet | None) -> list[int]:
    known = dict(zip(old.columns[IDENTITY], old.keys, strict=True)) if old else {}
    unused = count(max(old.keys, default=first - 1) + 1 if old else first)
    return [known.get(identity) or next(unused) for identity in identities]


def _from(first: int, size: int) -> list[int]:
    return list(range(first, first + size))
