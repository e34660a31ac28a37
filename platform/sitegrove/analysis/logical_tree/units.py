"""Pages that act as one: a listing's pages, and a frameset with its frames."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.logical_tree.pairs import Array
from sitegrove.results.arrays import Ints
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.kinds import Kind


def click_depths(size: int, root: int, source: Array, target: Array) -> Ints:
    """Fewest links from the root, or -1. The links are sorted by source."""
    starts = np.searchsorted(source, np.arange(size + 1))
    depth = np.full(size, -1, np.int32)
    depth[root] = 0
    queue = [root]
    for page in queue:
        linked = target[starts[page] : starts[page + 1]]
        if len(fresh := linked[depth[linked] < 0]):
            depth[fresh] = depth[page] + 1
            queue.extend(set(fresh.tolist()))
    return depth


def find_units(capture: Capture, first_page: Ints) -> Ints:
    """For each page, the page that it is a part of, or itself. No part has parts."""
    links, size = capture.page_links, len(first_page)
    frames = links[links["kind"] == Kind.FRAME]
    if not len(frames):
        return first_page
    depth = click_depths(size, capture.root, links["source"], links["target"])
    depth[depth < 0] = size
    embedders = np.bincount(frames["target"], minlength=size)
    linkers = np.bincount(links["target"], minlength=size)
    unit, placed = first_page.copy(), {capture.root}
    for row in frames[np.argsort(depth[frames["source"]], kind="stable")]:
        holder, frame = int(unit[first_page[row["source"]]]), int(first_page[row["target"]])
        # An inline frame may be a widget on many pages, or a page with a life of its own.
        private = embedders[frame] == linkers[frame] == 1
        is_part = private or capture.pages[row["source"]].head.frameset
        if is_part and frame != holder and frame not in placed:
            unit[frame] = holder
            placed |= {holder, frame}
    units: Ints = unit[first_page]
    return units
