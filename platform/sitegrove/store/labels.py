"""The labels that analysts type. They say whether a node's snapshot is current, past or hidden."""

from __future__ import annotations

from typing import Literal

from sitegrove.store import batches
from sitegrove.store.batches import Batch
from sitegrove.store.keys import Block, block_range

State = Literal["current", "past", "hidden"]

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
OMITTED = "OmittedPage"
_FURTHER = {
    Block.PAGE: [*ROLE_LABELS.values(), SUBSITE_ROOT, OMITTED, f"Past{OMITTED}"],
    Block.SECTION: [SUBSITE_ROOT],
}


def known_labels(block: Block) -> list[str]:
    """All that sitegrove ever gives to a block's nodes. Any other label is an analyst's."""
    return [LABELS[block], f"Past{LABELS[block]}", *_FURTHER.get(block, ())]


def relabel(serial: int, state: State) -> list[Batch]:
    """The steps that put a snapshot's nodes into a state. They touch no link."""
    steps = []
    for block, label in LABELS.items():
        start, end = block_range(serial, block)
        labels = {"label": label, "known": known_labels(block), "state": state}
        extent = {"start": start, "end": end, "limit": batches.WEIGHT}
        steps.append(Batch("write/relabel", labels | extent))
    return steps
