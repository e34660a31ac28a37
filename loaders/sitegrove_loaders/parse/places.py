"""Places: all that follows for an element from the start tags above it.

A template puts the same tags above its elements on every page, so places are made once and
then looked up. They compare by identity, which makes them cheap keys for other caches.
"""

from __future__ import annotations

import zlib
from typing import Any

from sitegrove_loaders.parse import looks
from sitegrove_loaders.parse.looks import Look, look_of, telling
from sitegrove_loaders.records import Mark, Region
from sitegrove_loaders.shapes import BULLET, NUMBER, QUOTE

StartTag = tuple[Any, ...]  # a tag, and then the name and value of each attribute

_MOST_DEPTH = 255  # it is stored in a byte
_MOST_NESTING = 8
_MOST_REMEMBERED = 30_000  # start tags
_LONGEST_REMEMBERED = 300  # characters of an attribute; a longer one holds an image or data
_CODE_TAGS = {"code", "kbd", "samp", "tt", "var", "math", "pre"}


class Place:
    """Without `above`, the top of a document."""

    __slots__ = (
        *("look", "kind", "above", "top", "inner", "own_slot", "slot", "region", "in_main"),
        *("depth", "numbers_block", "marks", "veil", "heading", "in_code", "language", "nesting"),
        *("is_steady", "yields", "misses"),
    )  # fmt: skip

    def __init__(self, look: Look, above: Place | None, top: Top) -> None:
        self.look, self.above, self.top = look, above, top
        self.inner: dict[StartTag | Look, Place] = {}  # the places of its children
        self.is_steady, self.misses = False, 0  # these three are for `repeats`
        self.yields: set[int] = set()

        self.kind = look.kind
        self.own_slot = self.slot = 0  # its own and its innermost box's: see `Link.slot`
        self.region: int = Region.CONTENT
        self.in_main = False  # in what the page, or else the user, calls the main text
        self.depth = 0  # of lists
        self.numbers_block = False  # see `Link.block`
        self.marks = 0  # that its links get
        self.veil = looks.SHOWN
        self.heading = 0  # the level of the heading that it lies in
        self.in_code = False
        self.language = ""  # of code
        self.nesting = ""  # the quotes and list items around it: see `shapes`
        if above:
            self._inherit(above)

    def _inherit(self, above: Place) -> None:
        look, kind = self.look, self.kind
        is_chosen = self.top.has_selector and look.is_chosen
        if is_chosen and kind == looks.INLINE:
            self.kind = looks.LINE
        self.own_slot = zlib.crc32(look.label, above.slot)
        self.slot, self.region, self.in_main = above.slot, above.region, above.in_main
        if self.kind <= looks.LINE:
            self.slot = self.own_slot
            if is_chosen or look.is_main or look.region:
                self._name_region(is_chosen)
        self.depth = min(above.depth + 1, _MOST_DEPTH) if kind == looks.LIST else above.depth
        self.numbers_block = not above.depth and kind in (looks.BOX, looks.LIST)
        self.heading = int(look.tag[1]) if kind == looks.HEADING else above.heading
        self.marks = Mark.HEADING if self.heading else 0
        self.veil = looks.SHOWN if is_chosen else max(above.veil, look.veil)
        self.in_code = above.in_code or look.tag in _CODE_TAGS
        self.language = look.language or above.language
        self.nesting = above.nesting
        if look.tag in ("li", "blockquote") and len(above.nesting) < _MOST_NESTING:
            marker = NUMBER if above.look.tag == "ol" else BULLET
            self.nesting += marker if look.tag == "li" else QUOTE

    def _name_region(self, is_chosen: bool) -> None:
        look, has_selector = self.look, self.top.has_selector
        # An article's header is no site header, and the user's choice outranks any name.
        is_overruled = self.in_main and (has_selector or look.region == Region.HEADER)
        if is_chosen if has_selector else look.is_main:
            self.region, self.in_main = Region.CONTENT, True
        elif look.region and not is_overruled:
            self.region = look.region

    def enter(self, start: StartTag) -> Place:
        """The place of a child element. The walk asks `inner` first."""
        look = look_of(telling(start))
        # Tags that differ only in an id or a number share a place, and so do their children.
        place = self.inner.get(look)
        if place is None:
            place = self.inner[look] = Place(look, self, self.top)
        self.top.remembered += 1
        for _, value in start[1:]:
            if len(value) > _LONGEST_REMEMBERED:
                return place
        self.inner[start] = place
        return place


class Top:
    """Holds the places of all documents, until they are too many."""

    def __init__(self, has_selector: bool) -> None:
        self.has_selector = has_selector
        self._begin()

    def _begin(self) -> None:
        self.remembered = 0
        self._place = Place(look_of(("html",)), None, self)

    def place(self) -> Place:
        if self.remembered > _MOST_REMEMBERED:
            self._begin()
        return self._place
