"""The sites and snapshots that a database holds."""

from __future__ import annotations

import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import TypeVar

from sitegrove.store.database import Database, Row, StoreError, Transaction, run

_T = TypeVar("_T")

MAX_NAME_LENGTH = 500
_READS, _PAUSE_SECONDS = 20, 0.05


class UnknownSiteError(StoreError):
    """No site is stored under a name."""


class DamagedError(StoreError):
    """A snapshot lacks a part, or has been edited into something that cannot be."""


@dataclass(frozen=True)
class SnapshotInfo:
    """A snapshot in brief."""

    site: str
    id: str
    root: str
    source: str  # crawl, mirror, warc and so on
    location: str
    taken_at: str
    stored_at: str
    partial: str | None  # why pages are missing
    robots_ignored: bool
    pages: int
    verdict: str
    domain: str | None
    model: str
    bytes: int  # an estimate of the space that it takes in Neo4j
    current: bool
    blocked: str | None = None  # the wall or outage that the run met
    omitted: int | None = None  # pages that corrections leave out, beside `pages`


@dataclass(frozen=True)
class Entry:
    """A snapshot with what only the store needs to know."""

    info: SnapshotInfo
    serial: int
    rank: int  # orders the snapshots of a site that were taken at the same time
    properties: Row  # of its node

    @property
    def all_pages(self) -> int:
        return self.info.pages + (self.info.omitted or 0)

    @property
    def is_migrated(self) -> bool:
        return "revision" in self.properties

    @property
    def state(self) -> tuple[int, int, bool]:
        """It differs after any change that a reader could notice."""
        return self.serial, self.properties.get("revision", 0), self.info.current


def check_site_name(name: str) -> None:
    """Refuse a name that could not be typed again or stored."""
    unprintable = any(unicodedata.category(character) in ("Cc", "Cs") for character in name)
    if not name.strip() or len(name) > MAX_NAME_LENGTH or unprintable:
        raise StoreError(f"A site's name needs 1 to {MAX_NAME_LENGTH} printable characters.")


def current_entries(database: Database) -> list[Entry]:
    return _read_between_switches(database, "read/sites")


def stored_entries(database: Database, name: str) -> list[Entry]:
    """A site's snapshots, newest first, or none if there is no such site."""
    return _read_between_switches(database, "read/snapshots", site=name)


def site_entries(database: Database, name: str) -> list[Entry]:
    """The same for a name that a user typed. A wrong one is compared with every site's."""
    if entries := stored_entries(database, name):
        return entries
    names = {entry.info.site.casefold(): entry.info.site for entry in current_entries(database)}
    near = get_close_matches(name.casefold(), names, n=3)
    near = near or [known for known in names if name.casefold() in known][:3]
    hint = " or ".join(repr(names[known]) for known in near)
    advice = f"Did you mean {hint}?" if hint else "`sitegrove sites` lists the stored ones."
    raise UnknownSiteError(f"There is no site {name!r}. {advice}")


def find_entry(database: Database, name: str, snapshot: str | None) -> Entry:
    """The snapshot with an id, or the current one."""
    for entry in site_entries(database, name):
        if entry.info.current if snapshot is None else entry.info.id == snapshot:
            return entry
    raise StoreError(f"{name!r} has no snapshot {snapshot!r}. `sitegrove snapshots` lists them.")


def read_whole(
    database: Database, name: str, snapshot: str | None, read: Callable[[Entry], _T]
) -> _T:
    """Reads are not isolated, so one counts only if the snapshot is the same after it."""
    entry = find_entry(database, name, snapshot)
    if not entry.is_migrated:  # an older sitegrove was loading it during the migration
        from sitegrove.store.migration import migrate_site

        migrate_site(database, name, lambda _: None)
        entry = find_entry(database, name, snapshot)
    while True:
        before = entry.state
        try:
            found = read(entry)
        except DamagedError:
            if (entry := find_entry(database, name, snapshot)).state == before:
                raise
        else:
            if (entry := find_entry(database, name, snapshot)).state == before:
                return found


def locked_entries(transaction: Transaction, name: str) -> list[Entry]:
    """The snapshots of a site that the transaction has locked, newest first."""
    return _entries(run(transaction, "read/snapshots", site=name))


def _read_between_switches(database: Database, statement: str, **parameters: str) -> list[Entry]:
    """Neo4j lets a read see half of a commit, so read until each site has one current snapshot."""
    for _ in range(_READS):
        rows = database.read(statement, **parameters)
        while pending := {row["site"] for row in rows if row["pending"]}:
            from sitegrove.store.steps import finish  # seldom needed, and slow to import

            for site in pending:
                finish(database, site)
            rows = database.read(statement, **parameters)
        entries = _entries(rows)
        if sum(entry.info.current for entry in entries) == len({row["site"] for row in rows}):
            break
        time.sleep(_PAUSE_SECONDS)
    return entries


def _entries(rows: list[Row]) -> list[Entry]:
    return [_entry(row) for row in rows if "rank" in (row["snapshot"] or ())]


def _entry(row: Row) -> Entry:
    stored = row["snapshot"] | {"current": row["current"]}
    info = SnapshotInfo(**{field.name: stored.get(field.name) for field in fields(SnapshotInfo)})
    return Entry(info, stored["serial"], stored["rank"], stored)
