"""Making a whole draft a snapshot, and the current one unless the site has a newer."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime

from sitegrove.store.batches import Batch, Place
from sitegrove.store.catalog import locked_entries
from sitegrove.store.database import Database, Row, StoreError, Transaction
from sitegrove.store.labels import relabel
from sitegrove.store.owner import Owner, hold
from sitegrove.store.steps import change


def switch(
    database: Database, place: Place, owner: Owner, properties: Row, further: Iterable[Batch]
) -> bool:
    """Returns whether the snapshot became current. A restored one has a `rank` already."""
    current = False

    def decide(transaction: Transaction) -> list[Batch]:
        nonlocal current
        entries = locked_entries(transaction, place.site)
        hold(transaction, place.serial, owner.token)
        if any(entry.info.id == place.snapshot for entry in entries):
            raise StoreError(f"{place.site!r} already has the snapshot {place.snapshot}.")
        now = datetime.now(UTC)
        # A time, so that the ranks in a backup also hold among another server's snapshots.
        highest = max([int(now.timestamp() * 1000), *(entry.rank + 1 for entry in entries)])
        rank = properties.get("rank") or highest
        before = next((entry for entry in entries if entry.info.current), None)
        current = not before or (properties["taken_at"], rank) > (before.info.taken_at, before.rank)
        stored_at = now.isoformat(timespec="milliseconds").replace("+00:00", "Z")
        published = {
            "site": place.site,
            "serial": place.serial,
            "properties": properties | {"rank": rank, "stored_at": stored_at, "revision": 1},
            "current": current,
        }
        return [
            Batch("write/publish", published),
            *(relabel(before.serial, "past") if current and before else ()),
            *relabel(place.serial, "current" if current else "past"),
            Batch("write/link_sites", {"site": place.site}),
        ]

    change(database, place.site, "switch", owner, decide, further)
    # Two sites that switch at once do not see each other until both have committed.
    database.write("write/link_sites", site=place.site)
    return current
