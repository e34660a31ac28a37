"""A stored site's trees, sub-sites and single pages. Each reads only what it shows."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from sitegrove.analysis.trees import subtree_sizes
from sitegrove.api.addresses import page_url
from sitegrove.api.connect import open_store, read_site, warn_if_partial
from sitegrove.output.explanation import Explanation, explain_page
from sitegrove.output.outline import SubSiteRow, TopicRow, TreeRow, reading_order, tree_rows
from sitegrove.store import SnapshotInfo
from sitegrove.store.parts import read_part
from sitegrove_loaders.errors import SitegroveError

_Row = dict[str, Any]


def tree(site: str, *, depth: int | None = None, pages: bool = False) -> list[TreeRow]:
    """The logical tree in reading order: its sections, or with `pages` every page."""
    if pages:
        return tree_rows(read_site(site), depth, pages)
    _, sections = _read(site, "section_outline", depth=sys.maxsize if depth is None else depth)
    nearest: dict[int, str | None] = {}  # the page at or above each section
    rows = []
    for section, level in _in_order(sections, [s["pages"] for s in sections], depth):
        above = nearest.get(section["parent"])
        nearest[section["key"]] = section["url"] or above
        rows.append(
            TreeRow(
                url=section["url"],
                title=section["title"],
                parent=above,
                depth=level,
                role=section["role"] or "group",
                pages=section["pages"],
                verdict=section["verdict"],
                domain=section["domain"] if section["verdict"] == "single" else None,
                terms=section["terms"],
            )
        )
    return rows


def topics(site: str, *, depth: int | None = None) -> list[TopicRow]:
    """The topic forest in reading order."""
    _, found = _read(site, "topic_outline")
    ids = {topic["key"]: topic["id"] for topic in found}
    return [
        TopicRow(
            id=topic["id"],
            name=topic["name"],
            url=topic["url"],
            parent=ids.get(topic["parent"]),
            depth=level,
            source=topic["source"],
            pages=topic["pages"],
        )
        for topic, level in _in_order(found, None, depth)
    ]


def subsites(site: str) -> list[SubSiteRow]:
    """The sub-sites, largest first."""
    return split_of(site)[1]


def split_of(site: str) -> tuple[SnapshotInfo, list[SubSiteRow]]:
    """The sub-sites, and the snapshot that they are of."""
    info, found = _read(site, "subsites")
    return info, [
        SubSiteRow(
            root=row["root"],
            title=row["title"],
            domain=row["domain"],
            second=row["second"],
            ratio=round(row["ratio"], 2),
            pages=row["pages"],
            reason=row["reason"],
        )
        for row in found
    ]


def explain(site: str, url: str) -> Explanation:
    """A page's place, and the evidence for it. `url` may be a path."""
    with open_store() as store:
        meant = page_url(store, store.snapshots(site)[0], url)
        info, found = read_part(store.database, site, "placement", url=meant)
    if not found:  # another run has just replaced the snapshot
        raise SitegroveError(f"{site} has no page {url!r}.")
    warn_if_partial(site, info.partial)
    return explain_page(found[0])


def _read(site: str, part: str, **parameters: object) -> tuple[SnapshotInfo, list[_Row]]:
    with open_store() as store:
        info, rows = read_part(store.database, site, part, **parameters)
    warn_if_partial(site, info.partial)
    return info, rows


def _in_order(
    nodes: list[_Row], sizes: list[int] | None, depth: int | None
) -> Iterator[tuple[_Row, int]]:
    """Each node with its level. Without `sizes`, a branch is as large as it has nodes."""
    numbers = {node["key"]: number for number, node in enumerate(nodes)}
    parent = np.array([numbers.get(node["parent"], -1) for node in nodes], np.int32)
    order = reading_order(parent, sizes or subtree_sizes(parent).tolist(), depth)
    return ((nodes[number], level) for number, level in order)
