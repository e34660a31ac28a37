"""Which piece is a page's headline. The first `h1` is often the site's name instead."""

from __future__ import annotations

import re
from collections.abc import Sequence

from sitegrove_loaders.parse.pieces import Piece
from sitegrove_loaders.records import Region

_LONGEST = 300
_NOT_LETTERS = re.compile(r"[\W_]+")
# What speaks for or against a piece, in points.
_FOR_LEVEL = {1: 1.0, 2: 0.45, 3: 0.25}
_FOR_WHOLE_TITLE = 2.0
_FOR_NAME = 0.25
_FOR_MAIN = 0.2
_AGAINST_REGION = {Region.CONTENT: 0.0, Region.HEADER: 0.3}
_AGAINST_OTHER_REGION = 0.8
_AGAINST_LINK = 0.45
_AGAINST_LIST = 0.3
_AGAINST_SITE_NAME = 2.0
_LEAST, _LEAST_FOR_SPARE = 0.65, 0.2
NAMES = frozenset({"title", "headline", "heading", "#title", "itemprop=headline", "itemprop=name"})
BRAND_NAMES = frozenset({"logo", "brand", "branding", "sitename", "#logo"})


def find_headlines(pieces: Sequence[Piece], titles: Sequence[str], site_name: str) -> list[int]:
    """The numbers of the likeliest piece, and of the next one in the title; -1 for none."""
    all_titles, plain_titles = "\n".join(titles), [_plain(title) for title in titles if title]
    site_name = _plain(site_name)
    points = {
        number: _points(piece, plain_titles, site_name)
        for number, piece in enumerate(pieces)
        if (piece.place.heading in _FOR_LEVEL or piece.text in all_titles)
        and len(piece.text) <= _LONGEST
        and not piece.items
    }
    best, *others = sorted(points, key=lambda n: -points[n]) or [-1]
    if points.get(best, 0) <= _LEAST:
        return [-1, -1]
    in_title = (n for n in others if points[n] > _LEAST_FOR_SPARE and pieces[n].text in all_titles)
    return [best, next((n for n in in_title if pieces[n].text != pieces[best].text), -1)]


def _points(piece: Piece, titles: Sequence[str], site_name: str) -> float:
    place, text = piece.place, _plain(piece.text)
    if not text:
        return 0.0
    shares = [len(text) / len(title) for title in titles if text in title]
    names = (*place.look.names, *piece.opening.look.names)
    is_brand = text == site_name or not BRAND_NAMES.isdisjoint(names)
    return (
        _FOR_LEVEL.get(place.heading, 0.0)
        + _FOR_WHOLE_TITLE * max(shares, default=0.0)
        + _FOR_NAME * (not NAMES.isdisjoint(names))
        + _FOR_MAIN * place.in_main
        - _AGAINST_REGION.get(Region(place.region), _AGAINST_OTHER_REGION)
        - _AGAINST_LINK * bool(piece.linked)
        - _AGAINST_LIST * bool(place.depth)
        - _AGAINST_SITE_NAME * is_brand
    )


def _plain(text: str) -> str:
    return _NOT_LETTERS.sub("", text.casefold())
