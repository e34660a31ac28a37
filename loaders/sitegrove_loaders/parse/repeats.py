"""Boxes that a template repeats. What the walk made of one is kept, so it is not walked again."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha1
from typing import NamedTuple

from lxml import etree

from sitegrove_loaders.parse.document import Element
from sitegrove_loaders.parse.links import MAX_LINKS, NO_LINK, LinkReader, as_link
from sitegrove_loaders.parse.pieces import Group, Piece, PieceReader
from sitegrove_loaders.parse.places import Place
from sitegrove_loaders.records import Link

LEAST_YIELD = 6  # links and pieces; a smaller box is walked as quickly as it is looked up
_MOST_BYTES = 1 << 20
_MOST_MISSES = 12  # in a row; then a place holds content, though always as much
_BOXES_KEPT = 256
_PARTS_OF_TABLES = ("tr", "td", "th")


class _Extent(NamedTuple):
    """How much the readers hold."""

    links: int
    blocks: int
    rare: int  # translations and links that act, which are not played back
    headings: int
    pieces: int
    groups: int


class _Reading(NamedTuple):
    """What a box added to the readers, and how it left them."""

    start: _Extent
    hrefs: list[str]  # as written, since they lead elsewhere from another page
    links: list[Link]
    blocks: int
    headings: list[int]  # how many links of that page came before each
    heading: int
    item_marks: int
    pieces: list[Piece]
    groups: list[Group]
    signs: int


@dataclass(slots=True)
class Repeat:
    """One box's markup in one place."""

    reading: _Reading | None = None

    def keep(self, start: _Extent, links: LinkReader, pieces: PieceReader) -> None:
        """Note what the box has just added."""
        if start.rare == extent(links, pieces).rare and _is_between_lines(links, pieces):
            self.reading = _Reading(
                start,
                links.hrefs[start.links :],
                links.found[start.links :],
                links.blocks - start.blocks,
                links.heading_starts[start.headings :],
                links.heading,
                links.item_marks,
                pieces.found[start.pieces :],
                pieces.groups[start.groups :],
                pieces.signs,
            )

    def play(self, place: Place, links: LinkReader, pieces: PieceReader) -> bool:
        """Give the readers what walking the box would, if that is known."""
        reading = self.reading
        if not reading or len(links.found) + len(reading.links) > MAX_LINKS:
            place.misses += 1
            return False
        place.misses = 0
        _play_links(reading, links)
        shift = len(pieces.found) - reading.start.pieces
        pieces.found += reading.pieces
        pieces.groups += [(first + shift, end + shift) for first, end in reading.groups]
        pieces.signs, pieces.opening = reading.signs, None
        return True


def extent(links: LinkReader, pieces: PieceReader) -> _Extent:
    return _Extent(
        len(links.found),
        links.blocks,
        len(links.alternates) + len(links.acting),
        len(links.heading_starts),
        len(pieces.found),
        len(pieces.groups),
    )


def note_yield(place: Place, amount: int) -> None:
    """A place is steady, and worth a look-up, once its box has given as much as one before it."""
    if place.numbers_block and place.look.tag not in _PARTS_OF_TABLES:
        place.is_steady = (
            place.is_steady or amount in place.yields
        ) and place.misses < _MOST_MISSES
        place.yields.add(amount)


def find_repeat(
    element: Element, place: Place, links: LinkReader, pieces: PieceReader
) -> Repeat | None:
    """None if a line or a link runs on into the box."""
    is_apart = links.line_start == len(links.found) and links.inside == NO_LINK
    if not len(element) or not is_apart or not _is_between_lines(links, pieces):
        return None
    markup = etree.tostring(element, encoding="utf-8", with_tail=False)
    if len(markup) > _MOST_BYTES:
        return None
    state = place, links.page_marks, links.item_marks, pieces.signs
    return _repeat(sha1(markup, usedforsecurity=False).digest(), state)


def _play_links(reading: _Reading, links: LinkReader) -> None:
    """Links refer to each other, and to blocks, by numbers that depend on what came before."""
    found, start = links.found, reading.start
    shift, block_shift = len(found) - start.links, links.blocks - start.blocks
    headed_from = reading.headings[0] + shift if reading.headings else MAX_LINKS
    for url, link in zip(map(links.resolve, reading.hrefs), reading.links, strict=True):
        _, anchor, marks, region, slot, block, depth, under, heading = link
        if under != NO_LINK:
            under += shift
        if len(found) < headed_from:
            heading = links.heading
        elif heading != NO_LINK:
            heading += shift
        block += block_shift
        found.append(as_link((url, anchor, marks, region, slot, block, depth, under, heading)))
    if reading.headings:
        links.heading_starts += [first + shift for first in reading.headings]
        links.heading = NO_LINK if reading.heading == NO_LINK else reading.heading + shift
    links.hrefs += reading.hrefs
    links.blocks += reading.blocks
    links.item_marks, links.line_start = reading.item_marks, len(found)


def _is_between_lines(links: LinkReader, pieces: PieceReader) -> bool:
    return not (links.linked_bytes or pieces.linked or pieces.clickable)


@lru_cache(maxsize=_BOXES_KEPT)
def _repeat(digest: bytes, state: Hashable) -> Repeat:
    """`state` is all that the walk's result depends on, besides the markup."""
    return Repeat()
