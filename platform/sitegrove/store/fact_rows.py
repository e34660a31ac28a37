"""A Capture as the nodes and relationships that analysts query."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count

import numpy as np

from sitegrove.store.batches import (
    Batch,
    Place,
    Relationship,
    node_batches,
    page_batches,
    relationship_batches,
)
from sitegrove.store.database import Row
from sitegrove.store.keys import Block
from sitegrove_loaders.capture.facts import Capture, PageFacts, Rows
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import Region

_LINKS = 20_000
_KINDS = [kind.name for kind in Kind]
_POSITIONS = [region.name.lower() for region in Region]
_TYPES = {False: "LINKS_TO", True: "NAV_TO"}  # by whether it is a template link


class FactRows:
    """The batches that write a capture."""

    def __init__(self, place: Place, capture: Capture) -> None:
        self._place, self._capture = place, capture
        self._inside = len(capture.pages) + len(capture.resources)
        self._redirected = {r.url for r in capture.resources if r.redirects_to >= 0 and r.status}
        hosts = [_host(url) for url in capture.outside]
        self._hosts = {name: number for number, name in enumerate(sorted(set(hosts)))}
        # The key of the node that stands for each of the capture's addresses.
        self._keys = np.concatenate(
            [
                place.first(Block.PAGE) + np.arange(len(capture.pages), dtype=np.int64),
                place.first(Block.RESOURCE) + np.arange(len(capture.resources), dtype=np.int64),
                place.first(Block.HOST) + np.array([self._hosts[h] for h in hosts], dtype=np.int64),
            ]
        )

    def __iter__(self) -> Iterator[Batch]:
        capture, place = self._capture, self._place
        resources = (
            {
                "url": resource.url,
                "state": resource.state.value,
                "reason": resource.reason,
                "status": resource.status,
                "in_sitemap": resource.in_sitemap,
            }
            for resource in capture.resources
        )
        hosts = ({"name": name} for name in self._hosts)
        links = capture.links
        link_counts = np.zeros((len(capture.pages), len(Kind)), dtype=np.int64)
        np.add.at(link_counts, (links["source"], links["kind"]), links["count"])
        pages = place.keyed(Block.PAGE, map(self._page, capture.pages, link_counts.tolist()))
        yield from page_batches(zip(pages, count(place.first(Block.TEXT)), capture.texts))
        yield from node_batches(
            chain(place.keyed(Block.RESOURCE, resources), place.keyed(Block.HOST, hosts))
        )
        outward = links["target"] >= self._inside
        marked = links["nofollow"] | (links["via"] >= 0)
        for template, type_ in _TYPES.items():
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

    def _page(self, page: PageFacts, link_counts: list[int]) -> Row:
        head = page.head
        optional = {
            "language": page.language,
            "content_hash": page.content_hash,
            "captured_at": page.captured_at,
            "aliases": page.aliases,
            "canonical": head.canonical and self._respell(head.canonical),
            "hreflangs": [language for language, _ in head.alternates],
            "hreflang_urls": [self._respell(url) for _, url in head.alternates],
        }
        return {
            "url": page.url,
            "title": head.title,
            "words": page.words,
            "link_counts": link_counts,
            "in_sitemap": page.in_sitemap,
            "noindex": head.noindex,
            **{name: value for name, value in optional.items() if value},
        }

    def _respell(self, url: str) -> str:
        """A page's own URL for another spelling of it, so that Cypher can join on equality."""
        page = None if url in self._redirected else self._capture.find(url)
        return url if page is None else self._capture.pages[page].url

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
            "kind_names": _KINDS,
            "positions": links["region"].tolist(),
            "position_names": _POSITIONS,
            "anchors": anchor_places.tolist(),
            "anchor_texts": [self._capture.anchors[anchor] for anchor in anchors.tolist()],
        }
        return Batch("write/links", parameters)

    def _relationship(self, link: dict[str, int]) -> Relationship:
        properties = {
            "count": link["count"],
            "kind": _KINDS[link["kind"]],
            "position": _POSITIONS[link["region"]],
            "anchor": self._capture.anchors[link["anchor"]],
        }
        if link["nofollow"]:
            properties["nofollow"] = True
        if link["via"] >= 0:
            properties["via"] = self._capture.addresses[link["via"]]
        source, target = int(self._keys[link["source"]]), int(self._keys[link["target"]])
        return source, target, _TYPES[bool(link["template"])], properties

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


def _host(url: str) -> str:
    return url.partition("://")[2].partition("/")[0]


def _each(links: Rows) -> Iterator[dict[str, int]]:
    """Rows as plain Python values, a slice at a time."""
    names = links.dtype.names or ()
    for start in range(0, len(links), _LINKS):
        for row in links[start : start + _LINKS].tolist():
            yield dict(zip(names, row, strict=True))
