"""Sites in Neo4j. No other package uses the driver.

Methods import what they need, so that listing sites does not wait for NumPy.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Self

from sitegrove.connection import Connection
from sitegrove.store.catalog import (
    SnapshotInfo,
    UnknownSiteError,
    check_site_name,
    current_entries,
    site_entries,
)
from sitegrove.store.database import Database, StoreError
from sitegrove.store.queries import answer
from sitegrove.store.schema import prepare

if TYPE_CHECKING:
    from sitegrove.results import Snapshot
    from sitegrove.store.draft import Draft
    from sitegrove_loaders.capture.facts import Capture

__all__ = ["SnapshotInfo", "Store", "StoreError", "UnknownSiteError", "check_site_name"]

QUERY_SECONDS = 120.0
QUERY_ROWS = 1_000_000


class Store:
    """The sites on one server. Opening it checks the login and the stored format."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.database = Database(connection)
        try:
            prepare(self.database)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def draft(self, name: str, capture: Capture) -> AbstractContextManager[Draft]:
        """Start to load a capture. Nothing shows until the draft is published."""
        from sitegrove.store.draft import open_draft

        return open_draft(self.database, name, capture)

    def read(self, name: str, snapshot: str | None = None, texts: bool = True) -> Snapshot:
        """The snapshot with an id, or the current one. Without `texts`, each text is empty."""
        from sitegrove.store.reading import read_snapshot

        return read_snapshot(self.database, name, snapshot, texts)

    def sites(self) -> list[SnapshotInfo]:
        """Each site's current snapshot, in name order."""
        return [entry.info for entry in current_entries(self.database)]

    def snapshots(self, name: str) -> list[SnapshotInfo]:
        """A site's snapshots, newest first. The first is the current one."""
        return [entry.info for entry in site_entries(self.database, name)]

    def delete(self, name: str) -> list[SnapshotInfo]:
        """Remove a site, and return the snapshots that it had."""
        return self._remove(name, keep=0)

    def prune(self, name: str, keep: int) -> list[SnapshotInfo]:
        """Remove all but the newest `keep` snapshots of a site, and return those removed."""
        if keep < 1:
            raise StoreError("Keep at least one snapshot. `sitegrove delete` removes a site.")
        return self._remove(name, keep)

    def query(
        self,
        cypher: str,
        parameters: Mapping[str, object] | None = None,
        *,
        timeout: float = QUERY_SECONDS,
        max_rows: int = QUERY_ROWS,
    ) -> list[dict[str, Any]]:
        """The rows of a read-only query, in values that JSON can hold."""
        columns, rows = self.table(cypher, parameters, timeout=timeout, max_rows=max_rows)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def table(
        self,
        cypher: str,
        parameters: Mapping[str, object] | None = None,
        *,
        timeout: float = QUERY_SECONDS,
        max_rows: int = QUERY_ROWS,
    ) -> tuple[list[str], list[list[Any]]]:
        """The same as column names and rows, so that an empty answer still has its columns."""
        return answer(self.database, cypher, parameters or {}, timeout, max_rows)

    def _remove(self, name: str, keep: int) -> list[SnapshotInfo]:
        from sitegrove.store.purge import purge_abandoned, remove_snapshots

        if name not in purge_abandoned(self.database):  # else a killed removal is run again
            site_entries(self.database, name)
        return remove_snapshots(self.database, name, keep)
