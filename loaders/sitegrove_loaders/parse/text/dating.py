"""The days on which a page says that it was published and changed. A guess would be worse than
none, so a date in the text counts only in a byline or beside its label."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import chain
from typing import NamedTuple

from sitegrove_loaders.parse.document import Element
from sitegrove_loaders.parse.pieces import Piece, Sign
from sitegrove_loaders.parse.text.sheet import Sheet
from sitegrove_loaders.words import bylines
from sitegrove_loaders.words.months import month_named

LONGEST_BYLINE = 160
YEAR = re.compile(r"(?:19|20)\d\d")
_FIRST_YEAR = 1971  # 1970 is what software writes when it has no date
_NEAR_HEADLINE = (1, -1, 2, 3, -2, 4, 5)
_LONGEST_LABEL = 30
_AROUND_DATE = 16  # characters, for the weekday and the hour
_PUBLISHED_META = (
    *("article:published_time", "og:published_time", "datepublished", "citation_publication_date"),
    *("dcterms.issued", "dc.date.issued", "dcterms.created", "dc.date", "pubdate", "publishdate"),
    *("publish_date", "parsely-pub-date", "date"),
)
_MODIFIED_META = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")
_IN_JSON = re.compile(r'"date(Published|Modified)"\s*:\s*"([^"]{6,40})"')
DATE_NAMES = frozenset({"date", "time", "<time>", "posted", "published", "byline", "meta"})
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_NAMED = r"(?P<month>[^\W\d_]{3,12})\.?"
_FORMS = [
    re.compile(rf"(?<!\d){_YEAR} ?[-/.年년] ?(?P<month>\d\d?) ?[-/.月월] ?(?P<day>\d\d?)(?!\d)"),
    re.compile(rf"(?<![\d.])(?P<day>\d\d?)(?P<sign>[-/.])(?P<month>\d\d?)(?P=sign){_YEAR}"),
    re.compile(rf"(?<!\d){_DAY}[ -](?:de |of )?{_NAMED},?[ -](?:de )?{_YEAR}"),
    re.compile(rf"\b{_NAMED} {_DAY},? {_YEAR}"),
]


class Dates(NamedTuple):
    """Each as 2024-05-31, or empty."""

    published: str
    modified: str


class _Day(NamedTuple):
    iso: str
    start: int
    end: int


def find_dates(
    sheet: Sheet, meta: Mapping[str, str], json_ld: str, times: Sequence[Element]
) -> Dates:
    """What the markup declares outranks what the text shows."""
    in_json = _IN_JSON.findall(json_ld)

    def declared(names: Sequence[str], kind: str) -> str:
        values = [value for found, value in in_json if found == kind]
        if len(set(values)) > 2 and not sheet.is_one_work:  # those of a listing's items
            values = []
        marked = (t.get("datetime", "") for t in times if t.get("itemprop") == f"date{kind}")
        own = list(marked) if times else []
        texts = (*values, *(meta.get(name, "") for name in names), *(own if len(own) == 1 else ()))
        return next((day.iso for text in texts if text for day in days_in(text.lower())), "")

    published, modified = (
        declared(_PUBLISHED_META, "Published"),
        declared(_MODIFIED_META, "Modified"),
    )
    if not published:
        for day, is_change in _shown(sheet):
            if is_change:
                modified = modified or day
            else:
                published = published or day
    return Dates(published, modified)


def days_in(text: str) -> Iterator[_Day]:
    """The dates in a text in lower case, except those that read two ways, as 03/04/2024 does."""
    for match in chain.from_iterable(form.finditer(text) for form in _FORMS):
        day, year = int(match["day"]), int(match["year"])
        month = int(match["month"]) if match["month"].isdecimal() else month_named(match["month"])
        if month and match.groupdict().get("sign", ".") != ".":  # dots are day first everywhere
            if max(day, month) <= 12 and day != month:
                continue
            month, day = sorted((day, month))
        try:
            if month and year >= _FIRST_YEAR:
                yield _Day(date(year, month, day).isoformat(), *match.span())
        except ValueError:
            continue


def _shown(sheet: Sheet) -> Iterator[tuple[str, bool]]:
    """The dates in bylines, each with whether it is that of a change."""
    pieces = sheet.pieces
    dated = {
        number: piece
        for number, piece in enumerate(pieces)
        if len(piece.text) <= LONGEST_BYLINE and YEAR.search(piece.text)
    }
    slots = [piece.place.slot for piece in dated.values()]
    near = [sheet.headline + step for step in _NEAR_HEADLINE] if sheet.headline >= 0 else []
    far = list(dated)[:3] + list(dated)[-3:]
    for number in dict.fromkeys(near + far):
        piece = dated.get(number)
        if not piece or piece.place.heading == 1 or piece.signs & Sign.CODE or piece.place.region:
            continue
        if slots.count(piece.place.slot) > 2:  # a listing's items have one each
            continue
        yield from _labelled(piece, number in near)


def _labelled(piece: Piece, is_near: bool) -> Iterator[tuple[str, bool]]:
    text, after = piece.text.lower(), 0
    for day in sorted(days_in(text), key=lambda day: day.start):
        label, after = text[max(after, day.start - _LONGEST_LABEL) : day.start], day.end
        if bylines.MODIFIED_LABEL.search(label):
            yield day.iso, True
        elif bylines.PUBLISHED_LABEL.search(label) or (is_near and _is_byline(piece, text, day)):
            yield day.iso, False


def _is_byline(piece: Piece, text: str, day: _Day) -> bool:
    if bylines.AUTHOR_LABEL.search(text) or bylines.COUNTER.search(text):
        return True
    is_named = not DATE_NAMES.isdisjoint((*piece.place.look.names, *piece.opening.look.names))
    return is_named and (not piece.linked or len(text) <= day.end - day.start + _AROUND_DATE)
