"""From the model's chances to a page's blocks: the rules that hold whatever it says."""

from __future__ import annotations

import re
import struct
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from sitegrove_loaders import shapes
from sitegrove_loaders.blocks import BLOCK_FORMAT, CONCEIVABLE, LIKELY, SURE, Blocks, Flag
from sitegrove_loaders.parse.pieces import Piece, Sign
from sitegrove_loaders.parse.places import Place
from sitegrove_loaders.parse.text.dating import LONGEST_BYLINE, YEAR, days_in
from sitegrove_loaders.parse.text.sheet import Sheet
from sitegrove_loaders.records import Region, Trail
from sitegrove_loaders.words import bylines

_pack = struct.Struct(BLOCK_FORMAT).pack
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_NUMBER = re.compile(r"(?<![\d.-])\d{1,4}(?![\d-]|\.\d)")  # no part of a version or a date
_PAGE_NUMBERS = re.compile(r"\d\D{1,6}\d")
_PAGER_OPENING = 30  # characters, in which a pager has two numbers
_LONGEST_PAGE_COUNT = 40
_LONGEST_NAME = 40  # bytes of links in a byline; more make a title
_CURRENCY = r"(?:[$€£¥₽₹₺元円]|USD|EUR|GBP|CHF|руб\.?|zł|Rp|R\$)"
_PRICE = re.compile(rf"{_CURRENCY} ?\d[\d., ]{{0,12}}|\d[\d., ]{{0,12}}{_CURRENCY}")
_NEAR_HEADLINE = 6  # pieces
_SHORTEST_SUBTITLE = 24  # bytes
_BY_RULE = (LIKELY + SURE) // 2  # leaves the site room to overrule it
_LONGEST_BOX_TITLE = 50
_TRAIL_SLACK = 30  # characters for "You are here" and the like
_SEPARATOR = 4
_LONGEST_LAST_STEP = 150
_PROSE_CHARACTERS = 60
_WIDEST_GAP = 6  # pieces
_SLOTS_OF_BARE_PAGE = 10  # the model has seen few such pages


def make_blocks(sheet: Sheet, chances: list[int], trails: Sequence[Trail]) -> Blocks:
    """`chances` are those after `apply_rules`, and are changed in place."""
    pieces = sheet.pieces
    flags = [0] * len(pieces)
    texts, forms = [], []
    for number, piece in enumerate(pieces):
        if chances[number] < CONCEIVABLE:
            continue
        if number == sheet.headline:
            flags[number] = Flag.HEADLINE
        elif number == sheet.spare_headline:
            flags[number] = Flag.SPARE_HEADLINE
        elif not sheet.is_selected and _is_pager(piece):
            chances[number] = 0
            continue
        elif not sheet.is_selected and _is_suspect(piece):
            flags[number] = Flag.SUSPECT
        elif trails and piece.linked and not sheet.is_selected and (trail := _shown(piece, trails)):
            if trail.is_sure:
                chances[number] = 0
                continue
            flags[number] = Flag.SUSPECT
        if piece.items:
            texts.append("\n".join([item.text for item in piece.items]))
            forms.append(shapes.SEPARATOR.join(map(_shape, piece.items)))
        else:
            texts.append(piece.text)
            forms.append(_shape(piece))
    rows = [
        _pack(piece.place.slot, zlib.crc32(text := piece.text.encode()), len(text), chance, flag)
        for piece, chance, flag in zip(pieces, chances, flags, strict=True)
    ]
    return Blocks(b"".join(rows), tuple(texts), tuple(forms))


def apply_rules(sheet: Sheet, chances: list[int]) -> None:
    """`chances` run from 0 to `SURE`, and are changed in place."""
    if not (pieces := sheet.pieces) or sheet.is_selected:
        return
    if len({piece.place.slot for piece in pieces}) <= _SLOTS_OF_BARE_PAGE:
        _trust_markup(pieces, chances)
    _keep_something(pieces, chances)
    _keep_tables_whole(pieces, chances)
    _keep_long_rows(pieces, chances)
    _close_gaps(pieces, chances)
    _drop_related(sheet, chances)
    if sheet.headline >= 0:
        chances[sheet.headline] = SURE
        _keep_below_headline(sheet, chances)
    if sheet.spare_headline >= 0:
        chances[sheet.spare_headline] = max(chances[sheet.spare_headline], CONCEIVABLE)


def _trust_markup(pieces: Sequence[Piece], chances: list[int]) -> None:
    """On a bare page, what is neither a link nor outside the page's main part is text."""
    has_main = any(piece.place.in_main for piece in pieces)
    for number, piece in enumerate(pieces):
        if piece.place.region and not _is_in_article(piece.place):
            continue
        is_text = 2 * (piece.linked + piece.clickable) < len(piece.text) and "©" not in piece.text
        if is_text and piece.place.in_main == has_main:
            chances[number] = max(chances[number], _BY_RULE)


def _is_in_article(place: Place | None) -> bool:
    """Whether an article is nearer than any menu or side bar, as in a wrapper "with sidebar"."""
    while place and not place.look.region and place.look.tag != "article":
        place = place.above
    return place is not None and not place.look.region and place.region == Region.ASIDE


def _keep_something(pieces: Sequence[Piece], chances: list[int]) -> None:
    """A page with no likely piece still has its likeliest ones."""
    if max(chances) < LIKELY:
        inside = [number for number, piece in enumerate(pieces) if not piece.place.region]
        best = max((chances[number] for number in inside), default=0)
        for number in inside if best else ():
            chances[number] = chances[number] * _BY_RULE // best


def _keep_tables_whole(pieces: Sequence[Piece], chances: list[int]) -> None:
    tables: list[list[int]] = []
    for number in [n for n, piece in enumerate(pieces) if piece.signs & Sign.ROW]:
        if pieces[number].signs & Sign.FIRST_ROW or not tables or tables[-1][-1] != number - 1:
            tables.append([])
        tables[-1].append(number)
    for rows in tables:
        sizes = [len(pieces[number].text) for number in rows]
        mean = sum(chances[number] * size for number, size in zip(rows, sizes, strict=True))
        chances[rows[0] : rows[-1] + 1] = [mean // sum(sizes)] * len(rows)


def _keep_long_rows(pieces: Sequence[Piece], chances: list[int]) -> None:
    """Among kept rows of data, a row that is none keeps its longest cell: a forum's post."""
    kept = Counter(
        piece.place
        for piece, chance in zip(pieces, chances, strict=True)
        if piece.signs & Sign.ROW and chance >= LIKELY
    )
    cells: defaultdict[Place, list[int]] = defaultdict(list)
    for number, piece in enumerate(pieces) if kept else ():
        if not piece.signs & Sign.ROW and not _is_link(piece):
            cells[_cell_around(piece.place)].append(number)
    for row in (row for row, count in kept.items() if count > 1):
        own = (numbers for cell, numbers in cells.items() if cell.above is row)
        for number in max(own, key=lambda ns: sum(len(pieces[n].text) for n in ns), default=[]):
            chances[number] = max(chances[number], _BY_RULE)


def _cell_around(place: Place) -> Place:
    """Or else the top of the page."""
    while place.above and place.look.tag != "td":
        place = place.above
    return place


def _keep_below_headline(sheet: Sheet, chances: list[int]) -> None:
    """A subtitle and a price are short, and stand among buttons, so the model often drops them."""
    pieces, first = sheet.pieces, sheet.headline + 1
    near = [
        number
        for number, piece in enumerate(pieces[first : first + _NEAR_HEADLINE], first)
        if not (piece.linked or piece.clickable or piece.place.region)
    ]
    prices = [number for number in near if _PRICE.fullmatch(pieces[number].text)]
    subtitles = [first] if first in near and _is_phrase(pieces[first].text) else []
    for number in prices[:1] + subtitles:
        chances[number] = max(chances[number], _BY_RULE)


def _is_phrase(text: str) -> bool:
    """Several words, and no byline."""
    text = text.lower()
    is_byline = (
        YEAR.search(text) or bylines.AUTHOR_LABEL.match(text) or bylines.COUNTER.search(text)
    )
    return len(text.encode()) >= _SHORTEST_SUBTITLE and not is_byline


def _is_link(piece: Piece) -> bool:
    return 2 * piece.linked >= len(piece.text)


def _close_gaps(pieces: Sequence[Piece], chances: list[int]) -> None:
    """Amid the text, these belong to it: a paragraph's lines, code, and a paragraph like others."""
    kept = [number for number, chance in enumerate(chances) if chance >= LIKELY]
    prose = {pieces[n].place.slot for n in kept if len(pieces[n].text) >= _PROSE_CHARACTERS}
    for before, after in pairwise(kept):
        if after == before + 1:
            continue
        chance, place = min(chances[before], chances[after]), pieces[before].place
        rest = pieces[before + 1 : after + 1]
        if all(line.place is place and line.signs & Sign.AFTER_BREAK for line in rest):
            chances[before + 1 : after] = [chance] * (after - before - 1)
        for number in range(before + 1, after) if after - before <= _WIDEST_GAP else ():
            piece = pieces[number]
            if (piece.place.slot in prose and not _is_link(piece)) or piece.signs & Sign.CODE:
                chances[number] = chance


def _drop_related(sheet: Sheet, chances: list[int]) -> None:
    """A box of links under a heading such as "Related products", below the page's own text."""
    pieces = sheet.pieces
    for number in range(sheet.headline + 2, len(pieces) - 1):
        title = pieces[number]
        if len(title.text) > _LONGEST_BOX_TITLE or not title.place.heading:
            continue
        if bylines.RELATED.match(title.text.lower()):
            end = min((b for a, b in sheet.groups if a == number), default=0)
            inside = pieces[number + 1 : end]
            is_linked = any(map(_is_link, inside[:3]))
            has_own_text = max(chances[sheet.headline + 1 : number]) >= LIKELY
            if is_linked and has_own_text:
                chances[number:end] = [0] * (end - number)


def _is_pager(piece: Piece) -> bool:
    """Nothing but page numbers, and the words around them."""
    if (len(piece.text) > _LONGEST_PAGE_COUNT and not piece.linked) or piece.signs & Sign.CODE:
        return False
    if not _PAGE_NUMBERS.search(piece.text, 0, _PAGER_OPENING):
        return False
    text = piece.text.lower()
    if _LETTER.search(bylines.PAGER_WORDS.sub("", text)):
        return False
    numbers = _NUMBER.findall(text)
    counts_up = sum(int(a) + 1 == int(b) for a, b in pairwise(numbers)) >= len(numbers) / 2 > 0
    is_linked = piece.linked > 0 and not piece.signs & Sign.ROW
    return (is_linked and counts_up) or bool(bylines.PAGE_COUNT.search(text))


def _is_suspect(piece: Piece) -> bool:
    """Whether it reads like a byline or a counter. It is one if other pages have the like there."""
    if len(piece.text) > LONGEST_BYLINE or piece.signs & (Sign.CODE | Sign.ROW) or piece.items:
        return False
    link_bytes = piece.linked and piece.linked * len(piece.text.encode()) // len(piece.text)
    return _reads_like_byline(piece.text, _is_link(piece) or link_bytes > _LONGEST_NAME)


@lru_cache(maxsize=1 << 12)
def _reads_like_byline(text: str, is_item: bool) -> bool:
    """A listing's item may have a date and a counter beside its title."""
    text = text.lower()
    if bylines.CREDIT.match(text):
        return True
    if is_item or text.endswith((".", "。")) or not _DIGIT.search(text):
        return False
    if bylines.COUNTER.search(text):
        return True
    labels = bylines.PUBLISHED_LABEL, bylines.MODIFIED_LABEL, bylines.AUTHOR_LABEL
    return (
        bool(YEAR.search(text)) and any(label.search(text) for label in labels) and _is_dated(text)
    )


def _is_dated(text: str) -> bool:
    return next(days_in(text), None) is not None


def _shown(piece: Piece, trails: Sequence[Trail]) -> Trail | None:
    """The likeliest trail of which the piece is the text."""
    text = "\n".join(item.text for item in piece.items) if piece.items else piece.text
    for trail in trails:
        names = [crumb.name for crumb in trail.crumbs]
        if len(names) > 1 and all(name in text for name in names):
            most = sum(map(len, names)) + _SEPARATOR * len(names) + _TRAIL_SLACK
            if len(text) <= most + _LONGEST_LAST_STEP * trail.is_sure and not piece.place.heading:
                return trail
    return None


def _shape(piece: Piece) -> str:
    place, signs = piece.place, piece.signs
    around = place.nesting + shapes.OPENS if signs & Sign.OPENS_ITEM else place.nesting
    if signs & Sign.CODE:
        more = (shapes.SEPARATOR + shapes.MORE_CODE) * piece.text.count("\n")
        return around + shapes.CODE + piece.opening.language + more
    if signs & Sign.HEAD_ROW:
        return around + shapes.HEAD_ROW
    if signs & Sign.ROW:
        return around + (shapes.FIRST_ROW if signs & Sign.FIRST_ROW else shapes.ROW)
    if place.heading:
        return around + shapes.HEADING * place.heading
    if signs & (Sign.AFTER_BREAK | Sign.AFTER_BLANK_LINE) == Sign.AFTER_BREAK:
        return around + shapes.BROKEN
    return around + shapes.TERM if place.look.tag == "dt" or signs & Sign.TERM else around
