"""A capture's links and redirects as the graph has them now.

Reading every link takes ten times as long as reading all else. So the parser's record of them
stands in for each page that still has as many relationships as were written.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from sitegrove.store.batches import Place
from sitegrove.store.database import Database, Row
from sitegrove.store.keys import Block
from sitegrove.store.links import KINDS, POSITIONS, TYPES, address_keys
from sitegrove_loaders.capture.facts import LINK, Capture, Rows
from sitegrove_loaders.capture.links import link_kinds

_COUNTED_PAGES, _READ_PAGES = 50_000, 200


def count_links(database: Database, place: Place, pages: int) -> NDArray[np.int64]:
    """How many content links, and in a second row template links, leave each page."""
    first, parts = place.first(Block.PAGE), []
    for start in range(first, first + pages, _COUNTED_PAGES):
        [row] = database.read("read/degrees", start=start, end=start + _COUNTED_PAGES)
        parts.append(np.array([row["content"], row["template"]], np.int64))
    return np.concatenate(parts, axis=1)


def with_stored_links(
    database: Database, place: Place, capture: Capture, counts: NDArray[np.int64] | None
) -> Capture:
    """Without `counts`, every link is read."""
    keys = address_keys(place, capture)
    pages = np.arange(len(capture.pages))
    if counts is not None:
        pages = pages[(counts != _written(capture, keys)).any(axis=0)]
    reader = _Reader(database, capture, keys)
    capture = reader.with_links(pages) if len(pages) else capture
    hops = [n for n, resource in enumerate(capture.resources) if resource.redirects_to >= 0]
    return reader.with_redirects(capture, hops) if hops else capture


def _written(capture: Capture, keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """A page's links to one host share a relationship, if they differ only in address."""
    links, size = capture.links, len(capture.pages)
    outward = links["target"] >= size + len(capture.resources)
    cells = links["template"] * size + links["source"]
    counts = np.bincount(cells[~outward], minlength=2 * size)
    out = links[outward]
    likeness = np.stack(
        [out["via"], out["kind"] * 2 + out["nofollow"], keys[out["target"]], cells[outward]]
    )
    likeness = likeness[:, np.lexsort(likeness)]
    firsts = np.diff(likeness, axis=1, prepend=-2).any(axis=0)
    return (counts + np.bincount(likeness[-1, firsts], minlength=2 * size)).reshape(2, size)


class _Reader:
    def __init__(self, database: Database, capture: Capture, keys: NDArray[np.int64]) -> None:
        self._database, self._capture, self._keys = database, capture, keys
        inside = len(capture.pages) + len(capture.resources)
        self._by_key = dict(zip(keys[:inside].tolist(), count()))
        self._by_url = dict(zip(capture.addresses, count()))

    def with_links(self, pages: NDArray[np.int64]) -> Capture:
        capture = self._capture
        anchors = dict(zip(capture.anchors, count()))
        again = np.isin(capture.links["source"], pages)
        parts = [capture.links[~again]]
        for start in range(0, len(pages), _READ_PAGES):
            some = pages[start : start + _READ_PAGES].tolist()
            ends = np.searchsorted(capture.links["source"], [some[0], some[-1] + 1])
            recorded = {row[:3]: row for row in capture.links[slice(*ends)].tolist()}
            rows = (
                row
                for source, type_, key, found in self._leaving(some)
                for row in self._rows(source, type_, key, found, anchors, recorded)
            )
            parts.append(np.array(list(rows), LINK))
        links: Rows = np.concatenate(parts)
        if (untold := links["kind"] == len(KINDS)).any():  # an analyst's own links may lack it
            inside = capture.addresses[: len(self._by_key)]
            links["kind"][untold] = link_kinds(
                links["source"][untold], links["target"][untold], inside
            )
        links = links[np.lexsort([links[name] for name in ("kind", "target", "source")])]
        return replace(capture, links=links, anchors=tuple(anchors))

    def with_redirects(self, capture: Capture, hops: Sequence[int]) -> Capture:
        first = len(capture.pages)
        targets = {
            source - first: self._by_key.get(key, self._by_url.get(found.get("url", ""), -1))
            for start in range(0, len(hops), _COUNTED_PAGES)
            for source, _, key, found in self._leaving(
                [first + n for n in hops[start : start + _COUNTED_PAGES]]
            )
        }
        resources = list(capture.resources)
        for number in hops:
            if (target := targets.get(number, -1)) != resources[number].redirects_to:
                resources[number] = replace(resources[number], redirects_to=target)
        return replace(capture, resources=tuple(resources))

    def _leaving(self, addresses: list[int]) -> Iterator[tuple[int, str, int, Row]]:
        [row] = self._database.read("read/links", keys=self._keys[addresses].tolist())
        for source, relationships in row["nodes"]:
            for type_, key, found in relationships:
                yield self._by_key[source], type_, key, found

    def _rows(
        self,
        source: int,
        type_: str,
        key: int,
        found: Row,
        anchors: dict[str, int],
        recorded: dict[tuple[int, ...], tuple[int, ...]],
    ) -> Iterator[tuple[int, ...]]:
        """The rows of `LINK` for one relationship."""
        kind = KINDS.index(found["kind"]) if "kind" in found else len(KINDS)
        anchor = anchors.setdefault(str(found.get("anchor", "")), len(anchors))
        looks = anchor, POSITIONS.index(found.get("position", POSITIONS[0]))
        marks = self._by_url.get(found.get("via", ""), -1), bool(found.get("nofollow"))
        if key in self._by_key:
            ends = [(self._by_key[key], found.get("count", 1))]
        else:
            urls = zip(found.get("urls", ()), found.get("counts", ()), strict=True)
            ends = [(self._by_url[url], times) for url, times in urls if url in self._by_url]
        for number, (target, times) in enumerate(ends):
            # A shared relationship shows only the anchor and position of its first link.
            own = recorded.get((source, target, kind)) if number else None
            shown = own[4:6] if own else looks
            if type_ in TYPES.values() and target != source:
                yield source, target, kind, times, *shown, *marks, type_ == TYPES[True]
