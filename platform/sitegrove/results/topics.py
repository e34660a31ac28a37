"""Trails and the topic forest."""

from __future__ import annotations

from dataclasses import dataclass

from sitegrove_loaders.records import Trail

Trails = tuple[Trail | None, ...]  # the one that each page keeps


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    url: str | None  # a listing's first page; None for a topic without a link
    page: int  # -1 if the address is no page of the site
    parent: int  # a lower number in `Forest.topics`; -1 for a root
    source: str  # trail, menu, sitemap or tree
    other_names: tuple[str, ...] = ()
    support: int = 0  # pages that vouch for it under this parent


@dataclass(frozen=True, slots=True)
class Overruled:
    """A parent that some trails gave to a topic, and that lost."""

    topic: int
    parent: int
    support: int
    reason: str  # outweighed or cycle


@dataclass(frozen=True)
class Forest:
    topics: tuple[Topic, ...]
    filed: tuple[tuple[int, int], ...]  # (page, topic), sorted; a page may have several
    overruled: tuple[Overruled, ...]
