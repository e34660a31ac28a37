"""The user's say in how files are read, and what a source tells of its sites."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class SourceOptions:
    """How to read a mirror, an archive or another crawler's files."""

    base_url: str | None = None  # the address of a mirror's top folder
    scope: str | None = None  # which site of several: a host, or a URL whose folder is the site
    as_of: str | None = None  # a date as typed; later captures are left out
    max_pages: int = 1_000_000
    columns: Mapping[str, str] = field(default_factory=dict)  # English header -> the file's
    since: str | None = None  # a date as typed; earlier captures are left out, and no later ones
    current_from: str | None = None  # in a series: earlier captures count only if they are linked


@dataclass(frozen=True, slots=True)
class SourceSite:
    """One of the sites that a source holds."""

    scope: str  # the value for `SourceOptions.scope`
    pages: int
    first: str  # capture times, ISO 8601 in UTC; empty if the source does not say
    last: str
    www: bool = False  # it has pages both with `www.` and without
