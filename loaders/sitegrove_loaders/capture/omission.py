"""A capture without some of its pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from sitegrove_loaders.capture.facts import Capture, Resource, Rows
from sitegrove_loaders.records import State

REASON = "left out by a correction"


def without_pages(capture: Capture, omitted: Sequence[int]) -> Capture:
    """Those pages become addresses that were not fetched, and lose the links that leave them."""
    if not omitted:
        return capture
    size, inside = len(capture.pages), len(capture.pages) + len(capture.resources)
    is_kept = np.ones(size, np.bool_)
    is_kept[list(omitted)] = False
    kept = np.flatnonzero(is_kept).tolist()
    others = sorted([*omitted, *range(size, inside)], key=capture.addresses.__getitem__)
    numbers = np.append(np.arange(len(capture.addresses)), -1)  # so that -1 stays -1
    numbers[kept + others] = np.arange(inside)

    def resource(old: int) -> Resource:
        if old < size:
            page = capture.pages[old]
            return Resource(page.url, State.NOT_FETCHED, REASON, in_sitemap=page.in_sitemap)
        found = capture.resources[old - size]
        if found.copy_of >= 0 and not is_kept[found.copy_of]:
            return Resource(found.url, State.NOT_FETCHED, REASON, in_sitemap=found.in_sitemap)
        hop, original = numbers[[found.redirects_to, found.copy_of]].tolist()
        return replace(found, redirects_to=hop, copy_of=original)

    def renumbered(rows: Rows) -> Rows:
        left: Rows = rows[is_kept[rows["source"]]]
        for name in {"source", "target", "via"}.intersection(left.dtype.names or ()):
            left[name] = numbers[left[name]]
        return left

    links = renumbered(capture.links)
    return replace(
        capture,
        root=int(numbers[capture.root]),
        pages=tuple(capture.pages[page] for page in kept),
        resources=tuple(map(resource, others)),
        occurrences=renumbered(capture.occurrences),
        links=links[np.lexsort([links[name] for name in ("kind", "target", "source")])],
        copy_links=np.sort(renumbered(capture.copy_links)),
        texts=_Chosen(capture.texts, kept),
    )


class _Chosen(Sequence[str]):
    def __init__(self, texts: Sequence[str], pages: list[int]) -> None:
        self._texts, self._pages = texts, pages

    def __len__(self) -> int:
        return len(self._pages)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self._texts[page] for page in self._pages[index]]
        return self._texts[self._pages[index]]
