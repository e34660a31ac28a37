"""What the model is shown of a page: the pieces that a reader sees, and which is the headline."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, compress
from typing import NamedTuple

from sitegrove_loaders.parse.pieces import Group, Piece, PieceReader
from sitegrove_loaders.parse.text.headline import find_headlines

# What a page may call itself in Open Graph or schema.org.
GENRES = (
    {"article", "newsarticle", "blogposting", "techarticle"},
    {"product", "productgroup", "product.item"},
    {"discussionforumposting", "qapage"},
    {"collectionpage", "itemlist", "product.group"},
)
_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"(\w+)"')
# Hidden text is the page if there is this many times more of it than of other text.
_VEILED_LEAD = 5
_MOST_SHOWN_BESIDE_VEIL = 400
_MOST_JSON_LD = 12_000  # characters, which each piece is looked for in
_PROSE_CHARACTERS = 40


class Sheet(NamedTuple):
    pieces: list[Piece]
    groups: list[Group]
    headline: int  # the number of a piece, or -1
    spare_headline: int
    description: str
    genres: tuple[bool, ...]
    is_selected: bool  # the user's selector has chosen these pieces
    title: str
    json_ld: str

    @property
    def is_one_work(self) -> bool:
        """Whether the page calls itself an article or a thread."""
        return self.genres[0] or self.genres[2]

    def lines(self) -> tuple[str, ...]:
        """The marked main part, else all outside menus. An unclosed menu can hold everything."""
        plain = self.pieces if self.is_selected else list(filter(_is_no_link, self.pieces))
        content = [piece for piece in plain if not piece.place.region]
        main = [piece for piece in content if piece.place.in_main]
        return tuple([piece.text for piece in main or content or plain])


def _is_no_link(piece: Piece) -> bool:
    return 2 * piece.linked <= len(piece.text) or (
        len(piece.text) - piece.linked >= _PROSE_CHARACTERS and not piece.items
    )


def make_sheet(reader: PieceReader, title: str, meta: Mapping[str, str], json_ld: str) -> Sheet:
    pieces, groups = reader.found, reader.groups
    shown = [not piece.place.veil for piece in pieces]
    is_selected = reader.box.top.has_selector and any(piece.place.in_main for piece in pieces)
    if is_selected:
        shown = [piece.place.in_main and not piece.place.veil for piece in pieces]
    if not all(shown) and (is_selected or not _is_behind_veil(pieces)):
        numbers = [0, *accumulate(shown)]
        pieces = list(compress(pieces, shown))
        groups = [(numbers[a], numbers[b]) for a, b in groups if numbers[b] - numbers[a] > 1]
    types = {name.lower() for name in (meta.get("og:type", ""), *_TYPE.findall(json_ld))}
    titles = title, meta.get("og:title", "")
    headline, spare = find_headlines(pieces, titles, meta.get("og:site_name", ""))
    return Sheet(
        pieces,
        groups,
        headline,
        spare,
        meta.get("description") or meta.get("og:description", ""),
        tuple(not types.isdisjoint(genre) for genre in GENRES),
        is_selected,
        title,
        json_ld[:_MOST_JSON_LD],
    )


def _is_behind_veil(pieces: Sequence[Piece]) -> bool:
    """Whether the page stands in a `noscript`, or waits for a script to show it."""
    shown = veiled = 0
    for piece in pieces:
        if piece.place.region:
            continue
        if piece.place.veil:
            veiled += len(piece.text) - piece.linked
        elif piece.place.in_main and piece.place.heading:
            return False
        else:
            shown += len(piece.text) - piece.linked
    return shown <= _MOST_SHOWN_BESIDE_VEIL and veiled >= _VEILED_LEAD * shown
