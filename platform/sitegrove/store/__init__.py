"""Sites in Neo4j. No other package uses the driver.

Methods import what they need, so that listing sites does not wait for NumPy.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any, Self

from sitegrove.connection import Connection
from sitegrove.store.catalog import (
    SnapshotInfo,
    UnknownSiteError,
    check_site_name,
    current_entries,
    read_whole,
    site_entries,
    stored_entries,
)
from sitegrove.store.database import Database, StoreError
from sitegrove.store.queries import answer
from sitegrove.store.schema import prepare

if TYPE_CHECKING:
    from sitegrove.results import Snapshot
    from sitegrove.store.draft import Draft
    from sitegrove.store.patch import Revision
    from sitegrove.store.recipe import Memory
    from sitegrove_loaders.capture.facts import Capture
    from sitegrove_loaders.records import Progress

__all__ = ["SnapshotInfo", "Store", "StoreError", "UnknownSiteError", "check_site_name"]

QUERY_SECONDS = 120.0
QUERY_ROWS = 1_000_000


class Store:
    """The sites on one server. Opening it migrates them, and finishes interrupted changes."""

    def __init__(self, connection: Connection, progress: Progress = lambda _: None) -> None:
        self.connection = connection
        self.database = Database(connection)
        self._finished: set[str] = set()  # the sites whose removal this store has finished
        try:
            if prepare(self.database, progress):
                from sitegrove.store.purge import finish_interrupted

                with suppress(StoreError):  # if it cannot be done, only that site must suffer
                    self._finished = finish_interrupted(self.database)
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

        return read_whole(
            self.database, name, snapshot, lambda entry: read_snapshot(self.database, entry, texts)
        )

    def revision(self, name: str) -> Revision:
        """Start to analyse the current snapshot again. Nothing changes until that is published."""
        from sitegrove.store.patch import Revision

        return read_whole(self.database, name, None, lambda entry: Revision(self.database, entry))

    def memory(self, name: str) -> Memory | None:
        """A site's recipe and corrections, if it has any."""
        from sitegrove.store.recipe import read_memory

        stored_entries(self.database, name)  # a change that is under way ends first
        return read_memory(self.database, name)

    def remember(self, name: str, memory: Memory) -> None:
        """Replace a stored site's recipe, and analyse nothing."""
        from sitegrove.store.owner import Owner
        from sitegrove.store.recipe import memory_steps
        from sitegrove.store.steps import change

        with Owner() as owner:
            change(self.database, name, "patch", owner, lambda _: [], memory_steps(name, memory))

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
        """Remove all but the newest `keep` snapshots and the last whole one. Returns those."""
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

        if name not in purge_abandoned(self.database) | self._finished:  # else it is run again
            site_entries(self.database, name)
        return remove_snapshots(self.database, name, keep)
