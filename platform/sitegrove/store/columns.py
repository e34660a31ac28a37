"""The kinds of line in the table of columns, `model.py`.

A column is a list with a value for each node of a label, in the form that Neo4j holds. None is an
absent property. A vector is the bytes of its float32 values, which are compact and compare fast.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sitegrove.results import Snapshot
from sitegrove.store.database import Row
from sitegrove.store.keys import Block

Values = list[Any]
Pairs = Iterable[tuple[int, int, Row]]  # the rows of a relationship's ends, and its properties


class Form(NamedTuple):
    """How values look in the graph. `take` undoes `show`, given the pages' numbers by URL."""

    show: Callable[[Values, Snapshot], Values]
    take: Callable[[Values, Mapping[str, int]], Values]


def unless(absent: object) -> Form:
    """The property is absent where the value is this one."""
    return Form(
        lambda values, _: [None if value == absent else value for value in values],
        lambda values, _: [absent if value is None else value for value in values],
    )


PLAIN = Form(lambda values, _: values, lambda values, _: values)
VECTOR = Form(lambda values, _: values, lambda values, _: values)  # the rows of a matrix
IF_SET = unless("")
IF_ANY = unless([])
IF_KNOWN = Form(  # NaN is absent
    lambda values, _: [None if value != value else value for value in values],
    lambda values, _: [np.nan if value is None else value for value in values],
)
PAGE_URL = Form(  # -1 is absent
    lambda pages, site: [None if page < 0 else site.capture.pages[page].url for page in pages],
    lambda urls, numbers: [-1 if url is None else numbers[url] for url in urls],
)


@dataclass(frozen=True)
class Field:
    """A field of the capture or the analysis, whose one home is a property.

    `path` leads there from a `Snapshot`, through tuples of records too. With several names, the
    form gives a tuple for each node. A name that starts with `_` is private.
    """

    name: str | tuple[str, ...]
    path: str
    form: Form = PLAIN

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,) if isinstance(self.name, str) else self.name


@dataclass(frozen=True)
class Derived:
    """A property that follows from the fields. It is written and compared, and never read back."""

    name: str
    values: Callable[[Snapshot], Iterable[Any]]
    form: Form = PLAIN

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name,)


@dataclass(frozen=True)
class Arrow:
    """A field that numbers one node or none for each node, as a relationship."""

    type: str
    to: Block
    path: str
    properties: tuple[Field, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for field in self.properties for name in field.names)


@dataclass(frozen=True)
class Arrows:
    """Any number of relationships. If they are the home of a field, `take` makes its value."""

    type: str
    to: Block
    pairs: Callable[[Snapshot], Pairs]
    names: tuple[str, ...] = ()  # of their properties
    path: str = ""
    take: Callable[[Pairs], object] = list


@dataclass(frozen=True, eq=False)
class Table:
    """The columns of one label. The first is never empty, and so gives the number of nodes."""

    block: Block | None  # None for the snapshot's own node
    properties: Sequence[Field | Derived]
    relationships: Sequence[Arrow | Arrows] = ()
    # What tells a node from the others when the results change. Facts go by their numbers.
    identities: Callable[[Snapshot], Iterable[Hashable]] | None = None

    @property
    def paths(self) -> list[str]:
        arrows = [line for line in self.relationships if isinstance(line, Arrow)]
        lines = [*self.properties, *self.relationships, *(f for a in arrows for f in a.properties)]
        return [line.path for line in lines if not isinstance(line, Derived) and line.path]

    def without_derived(self) -> Table:
        """All that it takes to make the values again."""
        fields = [line for line in self.properties if isinstance(line, Field)]
        return Table(self.block, fields, [line for line in self.relationships if line.path])
