"""Rows, cut into transactions of bounded size."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from sitegrove.store.database import Row
from sitegrove.store.keys import Block, first_key

Relationship = tuple[int, int, str, Row]  # the keys of its ends, its type and its properties

_T = TypeVar("_T")
# Weights stand for the heap that a transaction takes. A label or a relationship weighs 1.
WEIGHT = 10_000
_NODE = 5
_CHARACTERS = 400


class Batch(NamedTuple):
    """A statement's name and its parameters.

    One with a `limit` among them returns what it has `done`, and is repeated until that is less.
    """

    statement: str
    parameters: Row
    weight: int = 0


@dataclass(frozen=True)
class Place:
    """The snapshot that rows are made for."""

    site: str
    snapshot: str
    serial: int

    def first(self, block: Block) -> int:
        return first_key(self.serial, block)

    def node(self, block: Block | None, key: int, properties: Row) -> Row:
        """With the properties that say where it belongs."""
        if block is not None and block >= Block.TEXT:
            return {"key": key, **properties}
        return {"key": key, "site": self.site, "snapshot": self.snapshot, **properties}


def node_batches(rows: Iterable[Row]) -> Iterator[Batch]:
    return cut("write/nodes", rows, _weigh_node)


def property_batches(rows: Iterable[tuple[int, Row]]) -> Iterator[Batch]:
    return cut("write/properties", rows, lambda row: _weigh_node(row[1]))


def relationship_batches(rows: Iterable[Relationship]) -> Iterator[Batch]:
    """A link to a host counts once for each address that it holds."""
    return cut("write/relationships", rows, lambda row: len(row[3].get("urls", [row])))


def page_batches(rows: Iterable[tuple[Row, int, str]]) -> Iterator[Batch]:
    """A row is a page's properties, the key of its text, and the text."""
    return cut("write/pages", rows, lambda row: _NODE + len(row[2]) // _CHARACTERS)


def cut(
    statement: str, rows: Iterable[_T], weigh: Callable[[_T], int] = lambda _: 1
) -> Iterator[Batch]:
    batch, weight = [], 0
    for row in rows:
        batch.append(row)
        weight += weigh(row)
        if weight >= WEIGHT:
            yield Batch(statement, {"rows": batch}, weight)
            batch, weight = [], 0
    if batch:
        yield Batch(statement, {"rows": batch}, weight)


def _weigh_node(properties: Row) -> int:
    return _NODE + len(properties.get("body", "")) // _CHARACTERS
