"""Removing snapshots and abandoned drafts. A kill at any step leaves work for the next command."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sitegrove.store import batches
from sitegrove.store.batches import Batch
from sitegrove.store.catalog import Entry, SnapshotInfo, locked_entries
from sitegrove.store.database import Database, Row, Transaction, run
from sitegrove.store.keys import snapshot_range
from sitegrove.store.labels import relabel
from sitegrove.store.owner import DraftLostError, Owner, forget, has_died, hold
from sitegrove.store.steps import change, finish

_STEPS = (("write/purge_relationships", 25_000), ("write/purge_nodes", 2_000))


def surplus(snapshots: Sequence[SnapshotInfo], keep: int) -> list[SnapshotInfo]:
    """What lies past the newest `keep`. Unless that is none, the last whole snapshot stays too."""
    whole = next((info for info in snapshots if not info.partial), None) if keep else None
    return [info for info in snapshots[keep:] if info is not whole]


def remove_snapshots(database: Database, name: str, keep: int) -> list[SnapshotInfo]:
    """Hide a site's surplus snapshots and purge them. With its last one, the site goes."""
    doomed: list[Entry] = []

    def decide(transaction: Transaction) -> list[Batch]:
        entries = locked_entries(transaction, name)
        unwanted = surplus([entry.info for entry in entries], keep)
        doomed[:] = [entry for entry in entries if entry.info in unwanted]
        steps = [
            Batch("write/withdraw", {"serial": entry.serial, "owner": owner.token})
            for entry in doomed
        ]
        steps += [step for entry in doomed for step in relabel(entry.serial, "hidden")]
        if not keep:
            every = {"site": name, "all": True, "limit": batches.WEIGHT}
            steps.append(Batch("write/drop_corrections", every))
        return steps

    with Owner() as owner:
        change(database, name, "removal", owner, decide)
        for entry in doomed:
            purge_draft(database, entry.serial, owner)
    return [entry.info for entry in doomed]


def finish_interrupted(database: Database) -> set[str]:
    """Finish the changes of runs that have died, and name the sites that lost a snapshot."""
    for row in database.read("read/pending"):
        if row["owner"] and has_died(row["owner"], math.inf):  # helping a living one does no harm
            finish(database, row["site"])
    return purge_abandoned(database, only_withdrawn=True)


def purge_abandoned(database: Database, only_withdrawn: bool = False) -> set[str]:
    """Purge the drafts of runs that have died, and name the sites that they were of."""

    def take_over(transaction: Transaction, draft: Row) -> None:
        hold(transaction, draft["serial"], draft["owner"])
        run(transaction, "write/pass_draft", serial=draft["serial"], owner=owner.token)

    # A draft that is published or dropped during the read shows with some of its values gone.
    drafts = [row for row in database.read("read/drafts") if None not in row.values()]
    dead = [row for row in drafts if has_died(row["owner"], row["idle_seconds"])]
    chosen = [row for row in dead if row["withdrawn"] or not only_withdrawn]
    if not chosen:
        return set()
    with Owner() as owner:
        for draft in chosen:
            with suppress(DraftLostError):  # another run was quicker
                database.transact(partial(take_over, draft=draft))
                purge_draft(database, draft["serial"], owner)
    for draft in chosen:
        forget(draft["owner"])
    return {draft["site"] for draft in chosen}


def purge_draft(database: Database, serial: int, owner: Owner) -> None:
    """Delete a draft in batches. Each goes on from the last key, so the time is linear."""

    def delete(transaction: Transaction, name: str, **parameters: int) -> list[Row]:
        hold(transaction, serial, owner.token)
        return run(transaction, name, **parameters)

    for name, limit in _STEPS:
        start, end = snapshot_range(serial)
        done = limit
        while done == limit:
            [row] = database.transact(partial(delete, name=name, start=start, end=end, limit=limit))
            done, start = row["done"], row["last"]
    database.transact(partial(delete, name="write/drop_draft", serial=serial))
