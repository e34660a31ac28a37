"""A capture's links and redirects as relationships. They are too many for the table of columns."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from sitegrove.store.batches import Batch, Place, Relationship, relationship_batches
from sitegrove.store.derived import hosts
from sitegrove.store.keys import Block
from sitegrove_loaders.capture.facts import Capture, Rows
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import Region
from sitegrove_loaders.urls import host_of

KINDS = [kind.name for kind in Kind]
POSITIONS = [region.name.lower() for region in Region]
TYPES = {False: "LINKS_TO", True: "NAV_TO"}  # by whether it is a template link
PROPERTIES = ("kind", "count", "anchor", "position", "nofollow", "via", "urls", "counts")
_LINKS = 20_000


def address_keys(place: Place, capture: Capture) -> NDArray[np.int64]:
    """The key of the node that stands for each of the capture's addresses."""
    numbers = {name: number for number, name in enumerate(hosts(capture))}
    outside = [numbers[host_of(url)] for url in capture.outside]
    return np.concatenate(
        [
            place.first(Block.PAGE) + np.arange(len(capture.pages), dtype=np.int64),
            place.first(Block.RESOURCE) + np.arange(len(capture.resources), dtype=np.int64),
            place.first(Block.HOST) + np.array(outside, dtype=np.int64),
        ]
    )


def check_links(capture: Capture) -> None:
    """Raise ValueError if a link of a capture that comes from a file leads nowhere."""
    sizes = {
        "source": len(capture.pages),
        "target": len(capture.addresses),
        "via": len(capture.addresses),
        "anchor": len(capture.anchors),
        "region": len(POSITIONS),
    }
    for rows in (capture.links, capture.occurrences):
        if any(rows[name].max(initial=0) >= size for name, size in sizes.items()):
            raise ValueError("A link leads nowhere.")
    if any(resource.redirects_to >= sizes["target"] for resource in capture.resources):
        raise ValueError("A redirect leads nowhere.")


class LinkBatches:
    """The batches that join a capture's nodes."""

    def __init__(self, place: Place, capture: Capture) -> None:
        self._place, self._capture = place, capture
        self._inside = len(capture.pages) + len(capture.resources)
        self._keys = address_keys(place, capture)

    def __iter__(self) -> Iterator[Batch]:
        links = self._capture.links
        outward = links["target"] >= self._inside
        marked = links["nofollow"] | (links["via"] >= 0)
        for template, type_ in TYPES.items():
            plain = np.flatnonzero(~outward & ~marked & (links["template"] == template))
            for start in range(0, len(plain), _LINKS):
                yield self._plain_links(links[plain[start : start + _LINKS]], type_)
        yield from relationship_batches(
            chain(
                map(self._relationship, _each(links[marked & ~outward])),
                self._outward_links(links[outward]),
                self._redirects(),
            )
        )

    def _plain_links(self, links: Rows, type_: str) -> Batch:
        ends, places = np.unique(np.append(links["source"], links["target"]), return_inverse=True)
        anchors, anchor_places = np.unique(links["anchor"], return_inverse=True)
        parameters = {
            "type": type_,
            "ends": self._keys[ends].tolist(),
            "sources": places[: len(links)].tolist(),
            "targets": places[len(links) :].tolist(),
            "counts": links["count"].tolist(),
            "kinds": links["kind"].tolist(),
            "kind_names": KINDS,
            "positions": links["region"].tolist(),
            "position_names": POSITIONS,
            "anchors": anchor_places.tolist(),
            "anchor_texts": [self._capture.anchors[anchor] for anchor in anchors.tolist()],
        }
        return Batch("write/links", parameters)

    def _relationship(self, link: dict[str, int]) -> Relationship:
        properties = {
            "count": link["count"],
            "kind": KINDS[link["kind"]],
            "position": POSITIONS[link["region"]],
            "anchor": self._capture.anchors[link["anchor"]],
        }
        if link["nofollow"]:
            properties["nofollow"] = True
        if link["via"] >= 0:
            properties["via"] = self._capture.addresses[link["via"]]
        source, target = int(self._keys[link["source"]]), int(self._keys[link["target"]])
        return source, target, TYPES[bool(link["template"])], properties

    def _outward_links(self, links: Rows) -> Iterator[Relationship]:
        """A page's links to one host share a relationship, if they differ only in address."""
        merged: dict[tuple[object, ...], Relationship] = {}
        page = -1
        for link in _each(links):
            if link["source"] != page:
                yield from merged.values()
                merged, page = {}, link["source"]
            source, host, type_, own = self._relationship(link)
            first = (source, host, type_, own | {"count": 0, "urls": [], "counts": []})
            likeness = (host, type_, link["kind"], link["nofollow"], link["via"])
            shared = merged.setdefault(likeness, first)[3]
            shared["count"] += link["count"]
            shared["urls"].append(self._capture.addresses[link["target"]])
            shared["counts"].append(link["count"])
        yield from merged.values()

    def _redirects(self) -> Iterator[Relationship]:
        capture = self._capture
        for key, resource in enumerate(capture.resources, self._place.first(Block.RESOURCE)):
            if (target := resource.redirects_to) >= 0:
                properties = {"url": capture.addresses[target]} if target >= self._inside else {}
                yield key, int(self._keys[target]), "REDIRECTS_TO", properties


def _each(links: Rows) -> Iterator[dict[str, int]]:
    """Rows as plain Python values, a slice at a time."""
    names = links.dtype.names or ()
    for start in range(0, len(links), _LINKS):
        for row in links[start : start + _LINKS].tolist():
            yield dict(zip(names, row, strict=True))
