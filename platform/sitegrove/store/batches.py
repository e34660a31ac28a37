"""Rows, cut into transactions of bounded size."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from sitegrove.store.database import Row
from sitegrove.store.keys import Block, first_key

Relationship = tuple[int, int, str, Row]  # the keys of its ends, its type and its properties

_T = TypeVar("_T")
_NODES = 2_000
_CHARACTERS_A_NODE = 2_000
_RELATIONSHIPS = 10_000


class Batch(NamedTuple):
    """A statement's name and its parameters."""

    statement: str
    parameters: Row


@dataclass(frozen=True)
class Place:
    """The snapshot that rows are made for."""

    site: str
    snapshot: str
    serial: int
    rank: int | None  # None until the switch, unless it comes from a backup

    def first(self, block: Block) -> int:
        return first_key(self.serial, block)

    def keyed(self, block: Block, nodes: Iterable[Row]) -> Iterator[Row]:
        """A block's nodes, in order, with the properties that say where they belong."""
        for key, node in enumerate(nodes, self.first(block)):
            yield {"key": key, "site": self.site, "snapshot": self.snapshot, **node}


def node_batches(rows: Iterable[Row]) -> Iterator[Batch]:
    return _cut("write/nodes", rows, _NODES)


def property_batches(rows: Iterable[tuple[int, Row]]) -> Iterator[Batch]:
    return _cut("write/properties", rows, _NODES)


def relationship_batches(rows: Iterable[Relationship]) -> Iterator[Batch]:
    """A link to a host counts once for each address that it holds."""
    return _cut("write/relationships", rows, _RELATIONSHIPS, lambda r: len(r[3].get("urls", [r])))


def page_batches(rows: Iterable[tuple[Row, int, str]]) -> Iterator[Batch]:
    """A row is a page's properties, the key of its text, and the text."""
    return _cut("write/pages", rows, _NODES, lambda row: 1 + len(row[2]) // _CHARACTERS_A_NODE)


def _cut(
    statement: str, rows: Iterable[_T], size: int, weigh: Callable[[_T], int] = lambda _: 1
) -> Iterator[Batch]:
    batch, weight = [], 0
    for row in rows:
        batch.append(row)
        weight += weigh(row)
        if weight >= size:
            yield Batch(statement, {"rows": batch})
            batch, weight = [], 0
    if batch:
        yield Batch(statement, {"rows": batch})
