"""Loading a snapshot: batches that no reader sees, and then the switch."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, count, groupby

from sitegrove.results import Analysis, Snapshot
from sitegrove.store import model
from sitegrove.store.batches import (
    Batch,
    Place,
    node_batches,
    page_batches,
    property_batches,
    relationship_batches,
)
from sitegrove.store.catalog import check_site_name
from sitegrove.store.database import Database, Row, Transaction, count_changes
from sitegrove.store.keys import Block
from sitegrove.store.links import LinkBatches
from sitegrove.store.owner import Owner, hold
from sitegrove.store.purge import purge_abandoned, purge_draft
from sitegrove.store.recipe import Memory, memory_steps
from sitegrove.store.sheets import STAGES, Sheets, chunk_sheet, fact_sheets, result_sheets
from sitegrove.store.switch import switch
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.capture.omission import without_pages

# Bytes on disk, with indexes and long values, as measured on real sites.
_NODE_BYTES, _RELATIONSHIP_BYTES, _PROPERTY_BYTES = 100, 34, 28


@contextmanager
def open_draft(
    database: Database, name: str, capture: Capture, restored: tuple[str, int] | None = None
) -> Iterator[Draft]:
    """`restored` is the id and the rank of a snapshot that comes from a backup."""
    snapshot_id, rank = restored or (secrets.token_hex(4), None)
    check_site_name(name)
    purge_abandoned(database)  # first, since a full disk may be why they were abandoned
    with Owner() as owner:
        [row] = database.write("write/open_draft", site=name, owner=owner.token)
        place = Place(name, snapshot_id, row["serial"])
        draft = Draft(database, owner, place, capture, rank)
        try:
            yield draft
        finally:
            draft.stop()
        if not draft.published:
            purge_draft(database, place.serial, owner)


class Draft:
    """A snapshot on its way in. Threads write the capture while the caller analyses it."""

    def __init__(
        self, database: Database, owner: Owner, place: Place, capture: Capture, rank: int | None
    ) -> None:
        self.published = False
        self.current = False  # stays so if the site has a snapshot that was taken later
        self._database, self._owner, self._place, self._capture = database, owner, place, capture
        self._rank = rank
        self._stopped = False
        self._sizes: list[int] = []
        # Neo4j's record format locks a link's ends only at the commit, and `hold` lets one batch
        # commit at a time. Another server's format may lock them sooner, and deadlock on the hubs.
        self._width = 2 if database.is_private else 1
        self._writers = ThreadPoolExecutor(self._width, "sitegrove-write")
        self._tasks = ThreadPoolExecutor(1, "sitegrove-load")
        self._facts = self._tasks.submit(self._write_facts)

    def publish(self, analysis: Analysis, memory: Memory | None = None) -> Snapshot:
        """Add the analysis and switch. The site's memory changes with that."""
        place = self._place
        capture = without_pages(self._capture, analysis.omitted)
        snapshot = Snapshot(place.site, place.snapshot, capture, analysis)
        sheets = result_sheets(place, snapshot, {})
        sheets[STAGES] = chunk_sheet(place, STAGES.block, analysis.stages)
        for batch in self._new_nodes(sheets):  # they take no lock that the facts' batches need
            self._write(batch)
        properties = self._facts.result() | _own_properties(sheets)
        self._write_all(property_batches(sheets[model.PAGE_RESULTS].nodes()))
        self._write_all(_arrows(sheets))
        properties |= {"site": place.site, "id": place.snapshot, "rank": self._rank}
        self.current = switch(
            self._database,
            place,
            self._owner,
            properties | {"bytes": sum(self._sizes)},
            memory_steps(place.site, memory, restored=self._rank is not None),
        )
        self.published = True
        return snapshot

    def _write_facts(self) -> Row:
        """Returns those that belong on the snapshot's own node."""
        place, capture = self._place, self._capture
        sheets = fact_sheets(place, capture)
        pages = (place.node(Block.PAGE, *node) for node in sheets[model.PAGE_FACTS].nodes())
        self._write_all(page_batches(zip(pages, count(place.first(Block.TEXT)), capture.texts)))
        self._write_all(chain(self._new_nodes(sheets), _arrows(sheets)))
        properties = _own_properties(sheets)
        del sheets
        self._write_all(LinkBatches(place, capture))
        return properties

    def _new_nodes(self, sheets: Sheets) -> Iterator[Batch]:
        return node_batches(
            self._place.node(table.block, *node)
            for table, sheet in sheets.items()
            if table.block not in (None, Block.PAGE)
            for node in sheet.nodes()
        )

    def stop(self) -> None:
        """Let the batches under way finish, and write no more."""
        self._stopped = True
        self._tasks.shutdown(cancel_futures=True)
        self._writers.shutdown(cancel_futures=True)

    def _write_all(self, batches: Iterable[Batch]) -> None:
        """Batches of one statement go side by side. The next statement may need their nodes."""
        for _, alike in groupby(batches, lambda batch: batch.statement):
            queued: deque[Future[None]] = deque()
            for batch in alike:
                queued.append(self._writers.submit(self._write, batch))
                if len(queued) > self._width:
                    queued.popleft().result()
            for written in queued:
                written.result()

    def _write(self, batch: Batch) -> None:
        def write(transaction: Transaction) -> int:
            made = count_changes(transaction, batch.statement, batch.parameters)
            hold(transaction, self._place.serial, self._owner.token)
            return (
                made.nodes_created * _NODE_BYTES
                + made.relationships_created * _RELATIONSHIP_BYTES
                + made.properties_set * _PROPERTY_BYTES
            )

        if self._stopped:
            raise CancelledError
        self._sizes.append(self._database.transact(write))
        if batch.statement == "write/pages":
            self._sizes.append(sum(len(row[2].encode()) for row in batch.parameters["rows"]))
        elif batch.statement == "write/nodes":
            self._sizes.append(sum(len(row.get("body", b"")) for row in batch.parameters["rows"]))


def _arrows(sheets: Sheets) -> Iterator[Batch]:
    return relationship_batches(arrow for sheet in sheets.values() for arrow in sheet.arrows())


def _own_properties(sheets: Sheets) -> Row:
    [sheet] = (sheet for table, sheet in sheets.items() if table.block is None)
    return next(sheet.nodes())[1]
