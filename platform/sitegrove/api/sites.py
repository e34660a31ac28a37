"""The stored sites."""

from __future__ import annotations

import shutil
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from typing import TypedDict, cast

from sitegrove.api.connect import open_store
from sitegrove.home import site_folder
from sitegrove.store import SnapshotInfo, UnknownSiteError


class SnapshotRow(TypedDict):
    site: str
    id: str
    root: str
    source: str
    location: str
    taken_at: str
    stored_at: str
    partial: str | None
    robots_ignored: bool
    pages: int
    verdict: str
    domain: str | None
    model: str
    bytes: int
    current: bool


def snapshot_rows(snapshots: Iterable[SnapshotInfo]) -> list[SnapshotRow]:
    """The public fields of the store's records."""
    names = SnapshotRow.__annotations__
    return [cast(SnapshotRow, {name: getattr(info, name) for name in names}) for info in snapshots]


def sites() -> list[SnapshotRow]:
    """Each site's current snapshot, in name order."""
    with open_store() as store:
        return snapshot_rows(store.sites())


def sites_meant(typed: str, stored: Collection[str]) -> list[str]:
    """The names that a typed one stands for. `*` is a wildcard, unless a site has that name."""
    if "*" not in typed or typed in stored:
        return [typed]
    if names := [name for name in stored if fnmatchcase(name, typed)]:
        return names
    raise UnknownSiteError(f"No stored site matches {typed!r}. `sitegrove sites` lists them.")


def delete(site: str) -> None:
    """Remove a site with all its snapshots, journals, recipe and corrections."""
    folder = site_folder(site)
    with open_store() as store:
        try:
            store.delete(site)
        except UnknownSiteError:
            if not folder.exists():  # a crawl that was never analysed leaves only its journal
                raise
    if folder.exists():
        shutil.rmtree(folder)
