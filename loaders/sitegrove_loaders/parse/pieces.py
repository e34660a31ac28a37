"""A page's text in pieces, from the events of the walk. A piece is what a browser sets apart."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import sub
from typing import Any, NamedTuple

from sitegrove_loaders.parse.looks import SHOWN, UNSEEN
from sitegrove_loaders.parse.places import Place

# Stands between two elements that touch, which a style sheet may well hold apart.
SEAM = "\0"


class Sign:
    """Bits of `Piece.signs`."""

    AFTER_BREAK = 1
    AFTER_BLANK_LINE = 2
    AFTER_IMAGE = 4
    AFTER_FIELD = 8  # of a form
    OPENS_ITEM = 16
    OPENS_WITH_LINK = 32
    ROW = 64
    FIRST_ROW = 128
    CODE = 256
    COUNT = 9  # the model sees those above
    HEAD_ROW = 512
    TERM = 1024  # a cell that names the next one, in a row that is no piece


class Piece(NamedTuple):
    text: str
    place: Place  # of its box
    opening: Place  # of the inline element that it begins with, else of its box
    linked: int  # characters in links to other pages
    clickable: int  # characters in other anchors
    signs: int
    items: tuple[Piece, ...] = ()  # a list of nothing but links is one piece, made of these


as_piece: Callable[[tuple[Any, ...]], Piece] = partial(tuple.__new__, Piece)
# The numbers of the first piece of an element that holds several, and of the one after its last.
Group = tuple[int, int]

_LONGEST_MENU_ITEM = 80  # on average; longer ones are titles, and are judged one by one
_LONGEST_MENU_NOTE = 250  # a list that was never closed may hold the whole page
_FEWEST_MENU_ITEMS = 3
_MENU_LINK_SHARE = 0.9
_CHROME_LINK_SHARE = 0.6


class PieceReader:
    """The walk adds text to `parts`, and sets the other fields of the piece under way."""

    def __init__(self, top: Place) -> None:
        self.found: list[Piece] = []
        self.groups: list[Group] = []
        self.parts: list[str] = []
        self.box = top
        self.opening: Place | None = None
        self.linked = 0
        self.clickable = 0
        self.signs = 0
        self.in_link = False
        self.broken_bytes = 0  # of the pieces that line breaks have ended since the edge of a box

    def end(self) -> str:
        """End the piece under way, and return its text."""
        text = "".join(self.parts)
        self.parts.clear()
        if SEAM in text:
            text = _join_at_seams(text)
        if text := " ".join(text.split()):
            self.add(text)
        return text

    def add(self, text: str) -> None:
        box = self.box
        if box.veil != UNSEEN:
            if self.in_link:
                self.linked, self.signs = len(text), self.signs | Sign.OPENS_WITH_LINK
            fields = text, box, self.opening or box, self.linked, self.clickable, self.signs, ()
            self.found.append(as_piece(fields))
        self.opening = None
        self.linked = self.clickable = self.signs = 0

    def break_line(self) -> None:
        if self.parts and (text := self.end()):
            self.broken_bytes += len(text.encode()) + 1
        self.signs |= Sign.AFTER_BLANK_LINE if self.signs & Sign.AFTER_BREAK else Sign.AFTER_BREAK

    def replace(self, first: int, *pieces: Piece) -> None:
        """Put these in the stead of all from `first` on."""
        self.found[first:] = pieces
        while self.groups and self.groups[-1][0] >= first:
            self.groups.pop()

    def fold_menu(self, first: int, place: Place) -> None:
        """Make one piece of the list that has just ended, if it is a menu. Menus hold most of a
        page's pieces, and are kept or dropped whole."""
        pieces = self.found[first:]
        if len(pieces) < _FEWEST_MENU_ITEMS:
            return
        texts, places, _, linked, clickable, _, _ = zip(*pieces, strict=True)
        size = sum(map(len, texts))
        least = _CHROME_LINK_SHARE if place.region else _MENU_LINK_SHARE
        if sum(linked) + sum(clickable) < least * size or size > _LONGEST_MENU_ITEM * len(texts):
            return
        if max(map(sub, map(len, texts), linked)) > _LONGEST_MENU_NOTE:
            return
        if place.region or not any(inner.heading for inner in places):
            items = tuple(piece for piece in pieces if piece.place.veil in (SHOWN, place.veil))
            fields = "\n".join(texts), place, pieces[0].opening, sum(linked), sum(clickable)
            self.replace(first, as_piece((*fields, pieces[0].signs, items or tuple(pieces))))


def _join_at_seams(text: str) -> str:
    first, *others = [part for part in text.split(SEAM) if part] or [""]
    joined = [first]
    for part in others:
        if _are_two_words(joined[-1], part):
            joined.append(" ")
        joined.append(part)
    return "".join(joined)


def _are_two_words(left: str, right: str) -> bool:
    """As in "Price" and "$12", but not in a word whose letters are styled one by one."""
    end, start = left[-1], right[0]
    if end.isdigit():
        return start.isalpha() or start in "$€£¥"
    if start.isupper():
        return end in ".:!?)%" or (end.isalpha() and len(left) > 1 and len(right) > 1)
    return (end.isalpha() or end == ":") and (start.isdigit() or start in "$€£¥")
