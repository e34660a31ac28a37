"""The log of links as a Capture's occurrences: renumbered, and with copies' links folded in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.capture.addresses import Addresses
from sitegrove_loaders.capture.facts import COPY_LINK, Rows
from sitegrove_loaders.capture.link_log import LinkLog
from sitegrove_loaders.capture.links import mark_templates


class Occurrences(NamedTuple):
    rows: Rows
    anchors: tuple[str, ...]
    copy_links: Rows


def renumber(log: LinkLog, arrival: Mapping[str, int], found: Addresses, root: int) -> Occurrences:
    """`arrival` has each parsed page's number in the log."""
    size = len(found.pages)
    copies = [url for url in found.copy if found.end[url] < size]
    rows, of_copies = log.take(*([arrival[url] for url in urls] for urls in (found.pages, copies)))
    originals = np.array([found.end[url] for url in copies], dtype=np.int32)
    of_copies["source"] = originals[of_copies["source"]]

    def numbers(table: Mapping[str, int]) -> NDArray[np.int32]:
        return np.array([table.get(url, -1) for url in log.urls], dtype=np.int32)

    copy_links = _copy_links(rows, of_copies, numbers(found.copy))
    vias, ends = numbers(found.via), numbers(found.end)
    anchors = sorted({"", *log.anchors})
    rank = {anchor: n for n, anchor in enumerate(anchors)}
    ranks = np.array([rank[anchor] for anchor in log.anchors], dtype=np.int32)
    for table in (rows, of_copies):
        table["via"] = vias[table["target"]]
        table["target"] = ends[table["target"]]
        table["anchor"] = ranks[table["anchor"]]
    rows["template"] = mark_templates(rows, size)
    if len(needed := _needed(rows, of_copies, root, size + len(found.resources))):
        after = np.searchsorted(rows["source"], needed["source"], side="right")
        rows = np.insert(rows, after, needed)
    return Occurrences(rows, tuple(anchors), copy_links)


def _copy_links(rows: Rows, of_copies: Rows, copy_at: NDArray[np.int32]) -> Rows:
    """Who links to each copy. One that only copies link to has their originals."""

    def counted(table: Rows) -> Rows:
        targets = copy_at[table["target"]]
        ends = np.column_stack([table["source"][targets >= 0], targets[targets >= 0]])
        pairs, counts = np.unique(ends, axis=0, return_counts=True)
        links = np.zeros(len(pairs), dtype=COPY_LINK)
        links["source"], links["target"], links["count"] = *pairs.T, counts
        return links

    own, others = counted(rows), counted(of_copies)
    return np.sort(np.concatenate([own, others[~np.isin(others["target"], own["target"])]]))


def _needed(rows: Rows, of_copies: Rows, root: int, inside: int) -> Rows:
    """The copies' links to what no other route reaches: without them it would seem an orphan."""
    if not len(of_copies):
        return of_copies
    reached = _reached(rows, root, inside)
    needed: Rows = of_copies[of_copies["target"] < inside]
    needed = needed[~reached[needed["target"]] & (needed["target"] != needed["source"])]
    _, firsts = np.unique(needed[["source", "target"]], return_index=True)
    lent: Rows = needed[firsts]
    lent["block"] = lent["under"] = lent["heading"] = -1  # those were the copy's
    return lent


def _reached(rows: Rows, root: int, inside: int) -> NDArray[np.bool_]:
    from scipy.sparse import csr_array  # slow to import; its `csgraph` is slower still

    within = rows["target"] < inside
    ends = rows["source"][within], rows["target"][within]
    graph = csr_array((np.ones(len(ends[0]), dtype=bool), ends), shape=(inside, inside))
    reached = np.zeros(inside, dtype=bool)
    level = np.array([root])
    while len(level):
        reached[level] = True
        targets = graph[level].indices
        level = np.unique(targets[~reached[targets]])
    return reached
