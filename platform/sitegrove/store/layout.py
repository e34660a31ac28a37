"""Nested records as a flat map from paths to values, and back, led by their type hints.

A record is taken apart only as far as the public paths go. Below a tuple of records, a path has a
list with a value for each. So whatever has no column is found without being named anywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import MISSING, dataclass, fields, is_dataclass
from itertools import repeat
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints


@dataclass(frozen=True)
class Leaf:
    hint: Any
    in_rows: bool  # it lies below a tuple of records
    default: Callable[[], Any] | None


class Layout:
    """The fields of one type of record. `skipped` paths are left at their defaults or given."""

    def __init__(
        self,
        kind: Any,
        path: str,
        public: Collection[str],
        skipped: Collection[str] = (),
        in_rows: bool = False,
    ) -> None:
        self._path = path
        self._optional = get_origin(kind) is UnionType
        self._many = get_origin(kind) is tuple
        self._kind = record_of(kind)
        self._in_rows = in_rows or self._many
        self._parts: dict[str, Layout | Leaf] = {}
        self._skipped = skipped
        hints = get_type_hints(self._kind)
        for field in fields(self._kind):
            below, hint = f"{path}.{field.name}", hints[field.name]
            if any(other.startswith(f"{below}.") for other in public):
                self._parts[field.name] = Layout(hint, below, public, skipped, self._in_rows)
            elif field.default is not MISSING:
                self._parts[field.name] = Leaf(hint, self._in_rows, repeat(field.default).__next__)
            else:
                factory = None if field.default_factory is MISSING else field.default_factory
                self._parts[field.name] = Leaf(hint, self._in_rows, factory)

    def leaves(self) -> Iterator[tuple[str, Leaf]]:
        if self._optional:  # its own path says that it is there
            yield self._path, Leaf(bool, False, None)
        for name, part in self._parts.items():
            if isinstance(part, Layout):
                yield from part.leaves()
            elif f"{self._path}.{name}" not in self._skipped:
                yield f"{self._path}.{name}", part

    def flatten(self, record: Any) -> Iterator[tuple[str, Any]]:
        if self._optional:
            if record is None:
                return
            yield self._path, True
        for name, part in self._parts.items():
            value = list(map(attrgetter(name), record)) if self._in_rows else getattr(record, name)
            if isinstance(part, Layout):
                yield from part.flatten(value)
            elif f"{self._path}.{name}" not in self._skipped:
                yield f"{self._path}.{name}", value

    def build(self, values: Mapping[str, Callable[[], Any]]) -> Any:
        """`values` makes the value of a path, or gives MISSING where the default is to stand."""
        if self._optional and self._path not in values:
            return None
        found: dict[str, Any] = {}
        for name, part in self._parts.items():
            path = f"{self._path}.{name}"
            if isinstance(part, Layout):
                found[name] = part.build(values)
            elif path in values and (value := values[path]()) is not MISSING:
                found[name] = value
            elif part.default is None:
                raise ValueError(f"{path} is missing")
            else:
                found[name] = repeat(part.default()) if self._in_rows else part.default()
        return tuple(map(self._kind, *found.values())) if self._in_rows else self._kind(**found)


def record_of(hint: Any) -> Any:
    """The record in `Record`, `Record | None` or `tuple[Record, ...]`."""
    return hint if is_dataclass(hint) else get_args(hint)[0]


def without_none(hint: Any) -> Any:
    others = [part for part in get_args(hint) if part is not NoneType]
    return others[0] if NoneType in get_args(hint) and len(others) == 1 else hint
