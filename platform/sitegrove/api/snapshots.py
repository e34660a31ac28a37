"""What snapshots and journals take on disk, and freeing it."""

from __future__ import annotations

from typing import TypedDict

from sitegrove.api.connect import open_store
from sitegrove.api.sites import SnapshotRow, snapshot_rows
from sitegrove.home import journal_folder
from sitegrove.store import SnapshotInfo, Store, UnknownSiteError
from sitegrove.store.purge import surplus
from sitegrove_loaders.crawl.journal import journal_size, prune_journals
from sitegrove_loaders.errors import SitegroveError


class Holding(TypedDict):
    """Snapshots of a site, newest first, and the size of journals."""

    site: str
    snapshots: list[SnapshotRow]
    journal_bytes: int


def snapshots(site: str | None = None) -> list[Holding]:
    """What is kept of one site, or of each."""
    with open_store() as store:
        return [
            Holding(
                site=name,
                snapshots=snapshot_rows(_snapshots(store, name)),
                journal_bytes=journal_size(journal_folder(name)),
            )
            for name in _names(store, site)
        ]


def prune(site: str | None = None, *, keep: int = 1, keep_journals: int = 1) -> list[Holding]:
    """Remove all but the newest snapshots and journals of one site, or of each.

    The last snapshot that is not partial stays too. Returns what was removed.
    """
    if keep < 1 or keep_journals < 0:
        raise SitegroveError("Keep at least 1 snapshot, and 0 or more journals.")
    with open_store() as store:
        return [
            Holding(
                site=name,
                snapshots=snapshot_rows(_snapshots(store, name) and store.prune(name, keep)),
                journal_bytes=prune_journals(journal_folder(name), keep_journals),
            )
            for name in _names(store, site)
        ]


def prunable(site: str | None = None, *, keep: int = 1) -> list[SnapshotRow]:
    """The snapshots that `prune` would remove."""
    with open_store() as store:
        kept = (_snapshots(store, name) for name in _names(store, site))
        return snapshot_rows(info for each in kept for info in surplus(each, max(keep, 1)))


def _names(store: Store, site: str | None) -> list[str]:
    return [info.site for info in store.sites()] if site is None else [site]


def _snapshots(store: Store, name: str) -> list[SnapshotInfo]:
    try:
        return store.snapshots(name)
    except UnknownSiteError:
        if journal_folder(name).exists():  # a crawl that was never analysed
            return []
        raise
