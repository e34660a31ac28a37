"""The model's inputs, for a batch of pages at once. Only `words` depends on the language."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from sitegrove_loaders.parse.looks import LINE
from sitegrove_loaders.parse.pieces import Sign
from sitegrove_loaders.parse.places import Place
from sitegrove_loaders.parse.text import spans as span
from sitegrove_loaders.parse.text.sheet import Sheet
from sitegrove_loaders.parse.text.spans import Array, Spans, find_spans
from sitegrove_loaders.parse.text.vocabulary import (
    OPENING_WORDS,
    known_names,
    known_words,
    opening_words,
)
from sitegrove_loaders.records import Region

RINGS = 3  # of names: those of a piece's own elements, of the near ones above, and of all others
_NEAR_ELEMENTS = 3
_SAMPLE = 200  # characters of a piece that are looked at; each count must fit a byte
_CHARACTERS = (".!?。！？।؟", ",;，、；،", "0123456789", "$€£¥₽₹元円", "|·•»>/›—\t", ":：", "…©")
_WIDE = ((0x3040, 0x9FFF), (0xAC00, 0xD7AF))
_WIDE_WORTH = 2.5  # a Chinese, Japanese or Korean character says as much as this many letters
_PROSE_SIZE = 80
_OPENING, _TELLING = 30, 10  # characters of a piece that are looked for elsewhere: most and least
_KEY_WORD = re.compile(r"[\u3040-\u9fff]{2}|[^\W\d_]{4,}")
_LOG_UNIT = 4  # brings the logarithms near the other inputs


class Inputs(NamedTuple):
    numbers: Array  # a row for each feature, a column for each piece
    names: Array  # rows of the model's table of names, in a bag for each ring of each place
    bag_sizes: Array
    place: Array  # of each piece, among those bags
    words: Array  # rows of the table of words; 0 is no word or an unknown one
    spans: Spans
    sizes: Array


def describe(sheets: Sequence[Sheet]) -> Inputs:
    """Each sheet must have a piece."""
    pieces = list(chain.from_iterable(sheet.pieces for sheet in sheets))
    texts, boxes, openings, linked, clickable, signs, items = zip(*pieces, strict=True)
    lengths = np.array(list(map(len, texts)))
    counts, sampled, last = _count_characters(texts, lengths)
    sizes = np.rint(lengths * (1 + (_WIDE_WORTH - 1) * counts[-1] / sampled))
    link_share = np.minimum(np.array(linked) / lengths, 1)

    box_places, box = _number(boxes)
    slots, levels, regions, in_main, depths = np.array(
        [(p.slot, p.heading, p.region, p.in_main, p.depth) for p in box_places]
    ).T[:, box]
    spans = find_spans(sheets, sizes, slots, levels > 0)
    numbers = [
        *(_log(sizes), sizes >= _PROSE_SIZE, _log(np.array(list(map(len, items))))),
        *(link_share, link_share > 0, np.minimum(np.array(clickable) / lengths, 1)),
        *_log(counts[:-1]),
        counts[2] / sampled,
        *last[:-1],
        *(np.array(signs) >> np.arange(Sign.COUNT)[:, None] & 1),
        *(regions == np.arange(1, len(Region))[:, None]),
        *(levels > 0, levels == 1, in_main, _log(depths)),
        *_within_page(sheets, spans),
        *_surroundings(sheets, spans, sizes, link_share),
    ]
    places, place = _number(openings)
    bags = list(chain.from_iterable(map(_rings, places)))
    words = map(known_words().get, opening_words(texts), repeat(-1))
    return Inputs(
        numbers=np.array(numbers, dtype=np.float64),
        names=np.fromiter(chain.from_iterable(bags), np.intp),
        bag_sizes=np.array(list(map(len, bags))),
        place=place,
        words=np.fromiter(words, np.intp).reshape(-1, OPENING_WORDS).T + 1,
        spans=spans,
        sizes=sizes,
    )


def _log(values: Array) -> Array:
    return np.log1p(values, dtype=np.float64) / _LOG_UNIT


def _number(places: Sequence[Place]) -> tuple[list[Place], Array]:
    numbers = {place: n for n, place in enumerate(dict.fromkeys(places))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, places), np.intp)


@cache
def _character_table() -> Array:
    """Eight flags of a byte each, so that one sum counts all kinds of character."""
    table = np.zeros((1 << 16, len(_CHARACTERS) + 1), np.uint8)
    for kind, characters in enumerate(_CHARACTERS):
        table[list(map(ord, characters)), kind] = 1
    for first, last in _WIDE:
        table[first : last + 1, -1] = 1
    return table.view(np.uint64).ravel()


def _count_characters(texts: Sequence[str], lengths: Array) -> tuple[Array, Array, Array]:
    """The counts of each kind in each text's end, that end's length, and the last one's kind."""
    joined = "".join([text[-_SAMPLE:] for text in texts])
    flags = _character_table().take(np.frombuffer(joined.encode("utf-32-le"), "<u4"), mode="clip")
    sampled = np.minimum(lengths, _SAMPLE)
    ends = sampled.cumsum()
    counts, last = (
        packed.view(np.uint8).reshape(len(texts), -1).T
        for packed in (np.add.reduceat(flags, ends - sampled), flags[ends - 1])
    )
    return counts, sampled, last


def _within_page(sheets: Sequence[Sheet], spans: Spans) -> Iterator[Array]:
    """How a piece's text relates to the rest of its page."""
    repeats: list[int] = []
    firsts: list[int] = []
    described: list[bool] = []
    declared: list[bool] = []
    on_topic: list[int] = []
    for sheet in sheets:
        texts = [piece.text for piece in sheet.pieces]
        repeats += map(Counter(texts).__getitem__, texts)
        first = dict(zip(reversed(texts), range(len(texts) - 1, -1, -1), strict=True))
        firsts += map(first.__getitem__, texts)
        openings = [text[:_OPENING] if len(text) >= _TELLING else "\0" for text in texts]
        described += map(sheet.description.__contains__, openings)
        declared += map(sheet.json_ld.__contains__, openings)
        a, b, c = _key_words(sheet)
        on_topic += [(a in text) + (b in text) + (c in text) for text in texts]
    yield _log(np.array(repeats) - 1)
    yield np.array(firsts) + spans.starts[span.PAGE] < spans.ends[span.BEFORE]
    yield np.array(described)
    yield np.array(declared)
    yield np.array(on_topic) / 2
    rank = np.empty(len(firsts))  # among the pieces of its slot
    rank[spans.order[len(rank) :]] = np.arange(len(rank), 2 * len(rank))
    yield _log(rank - spans.starts[span.SLOT])
    yield _log(spans.ends[span.SLOT] - 1 - rank)
    yield from np.repeat([s.genres for s in sheets], [len(s.pieces) for s in sheets], axis=0).T


def _key_words(sheet: Sheet) -> list[str]:
    """Three long words of the headline, without the letters that case and grammar change."""
    headline = sheet.pieces[sheet.headline].text if sheet.headline >= 0 else sheet.title
    words = sorted(dict.fromkeys(_KEY_WORD.findall(headline.lower())), key=len, reverse=True)
    stems = [word[1:7] if len(word) > 2 else word for word in words]
    return [*stems, "\0", "\0", "\0"][:3]


def _surroundings(
    sheets: Sequence[Sheet], spans: Spans, sizes: Array, link_share: Array
) -> Iterator[Array]:
    """How much text lies around a piece, how much of it is prose, and where the headline is."""
    kinds = slice(span.SLOT + 1)
    starts, ends, here = spans.starts[kinds], spans.ends[kinds], np.arange(len(sizes))
    linked = np.rint(sizes * link_share)  # whole numbers sum alike in any batch
    unlinked = sizes - linked
    values = np.stack([sizes, linked, unlinked * (unlinked >= _PROSE_SIZE)], axis=1)
    size, links, prose = np.moveaxis(spans.sums(values, kinds), -1, 0)
    yield from _log(size)
    yield from _log(ends - starts)
    yield from links / (size + 1)
    yield from prose / (prose[span.PAGE] + 1)
    yield from (starts == here)[: span.ELEMENTS]

    headline = np.repeat([s.headline for s in sheets], [len(s.pieces) for s in sheets])
    has_headline = headline >= 0
    headline = starts[span.PAGE] + np.maximum(headline, 0)
    yield from (has_headline & (starts <= headline) & (headline < ends))[: span.ELEMENTS]
    yield has_headline
    yield has_headline & (here == headline)
    yield has_headline & (here < headline)
    yield _log(np.abs(here - headline))
    yield _log(np.abs(prose[span.BEFORE] - prose[span.BEFORE][headline]))


@lru_cache(maxsize=1 << 13)
def _rings(place: Place) -> tuple[tuple[int, ...], ...]:
    """Each bag starts with its ring's row for no name, so that none is empty."""
    own = list(place.look.names)
    while place.kind > LINE and place.above:
        place = place.above
        own += place.look.names
    near: list[str] = []
    above = place.above
    for _ in range(_NEAR_ELEMENTS):
        if above:
            near += above.look.names
            above = above.above
    return _rows(own, 0), _rows(near, 1), _far_rows(above)


def _rows(names: Sequence[str], ring: int) -> tuple[int, ...]:
    known = known_names()
    return ring, *dict.fromkeys([RINGS * (known[name] + 1) + ring for name in names])


@lru_cache(maxsize=1 << 13)
def _far_rows(place: Place | None) -> tuple[int, ...]:
    if place is None:
        return _rows((), 2)
    return tuple(dict.fromkeys(_far_rows(place.above) + _rows(place.look.names, 2)))
