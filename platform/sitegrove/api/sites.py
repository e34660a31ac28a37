"""The stored sites."""

from __future__ import annotations

import shutil

from sitegrove.api.connect import open_store
from sitegrove.home import site_folder
from sitegrove.store import SnapshotInfo, UnknownSiteError


def sites() -> list[SnapshotInfo]:
    """Each site's current snapshot, in name order."""
    with open_store() as store:
        return store.sites()


def delete(site: str) -> None:
    """Remove a site with all its snapshots, journals and remembered options."""
    folder = site_folder(site)
    with open_store() as store:
        try:
            store.delete(site)
        except UnknownSiteError:
            if not folder.exists():  # a crawl that was never analysed leaves only its journal
                raise
    if folder.exists():
        shutil.rmtree(folder)
