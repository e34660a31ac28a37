"""The transactions that change what readers see. They move labels, and never touch a link."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from sitegrove.store.catalog import Entry, lock_site
from sitegrove.store.database import Row, StoreError, Transaction, run
from sitegrove.store.keys import Block, block_range, first_key
from sitegrove.store.owner import hold

LABELS = {
    Block.PAGE: "Page",
    Block.RESOURCE: "Resource",
    Block.HOST: "Host",
    Block.SECTION: "Section",
    Block.DIRECTORY: "Directory",
    Block.TOPIC: "Topic",
    Block.SUBSITE: "SubSite",
    Block.DOMAIN: "Domain",
}
ROLE_LABELS = {"center": "Center", "index": "Index", "reference": "Reference"}
SUBSITE_ROOT = "SubSiteRoot"
_COLOURS = {Block.PAGE: [*ROLE_LABELS.values(), SUBSITE_ROOT], Block.SECTION: [SUBSITE_ROOT]}

_Relabel = tuple[int, int, list[str], list[str]]  # a range of keys, labels off, labels on


class Colour(NamedTuple):
    """A further label that a node has while its snapshot is current."""

    block: Block
    number: int
    label: str


class Outcome(NamedTuple):
    current: bool
    withdrawn: int | None  # the serial number of the replaced snapshot, now to be purged


def publish(
    transaction: Transaction,
    serial: int,
    owner: str,
    properties: Row,
    colours: Sequence[Colour],
    replaces: str | None,
) -> Outcome:
    """Make a whole draft a snapshot, and the current one unless the site has a newer."""
    site = properties["site"]
    entries = lock_site(transaction, site)
    hold(transaction, serial, owner)
    replaced = next((entry for entry in entries if entry.info.id == replaces), None)
    others = [entry for entry in entries if entry is not replaced]
    if any(entry.info.id == properties["id"] for entry in others):
        raise StoreError(f"{site!r} already has the snapshot {properties['id']}.")
    now = datetime.now(UTC)
    # A time, so that the ranks in a backup also hold among another server's snapshots.
    highest = max([int(now.timestamp() * 1000), *(entry.rank + 1 for entry in entries)])
    rank = replaced.rank if replaced else properties["rank"] or highest
    # Nothing past becomes current again, so the current snapshot's replacement always is.
    before = next((entry for entry in others if entry.info.current), None)
    current = before is None or (properties["taken_at"], rank) > (before.info.taken_at, before.rank)

    if replaced:
        withdraw(transaction, replaced, owner)
    rows: list[_Relabel] = []
    for block in LABELS:
        if current and before:
            shown = _labels(block, current=True)
            rows.append((*block_range(before.serial, block), shown, _labels(block, current=False)))
        rows.append((*block_range(serial, block), [], _labels(block, current=current)[:1]))
    if current:
        keys = ((first_key(serial, block) + number, label) for block, number, label in colours)
        rows.extend((key, key + 1, [], [label]) for key, label in keys)
    run(transaction, "write/relabel", rows=rows)
    stored_at = now.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    run(
        transaction,
        "write/publish",
        site=site,
        serial=serial,
        properties=properties | {"rank": rank, "stored_at": stored_at},
        current=current,
    )
    return Outcome(current, replaced.serial if replaced else None)


def withdraw(transaction: Transaction, entry: Entry, owner: str) -> None:
    """Hide a snapshot, as a draft of `owner`. The caller has locked its site."""
    rows: list[_Relabel] = [
        (*block_range(entry.serial, block), _labels(block, current=entry.info.current), [])
        for block in LABELS
    ]
    run(transaction, "write/relabel", rows=rows)
    run(transaction, "write/withdraw", serial=entry.serial, owner=owner)


def _labels(block: Block, *, current: bool) -> list[str]:
    """The labels that a block's nodes may have, starting with the one that all have."""
    return [LABELS[block], *_COLOURS.get(block, ())] if current else [f"Past{LABELS[block]}"]
