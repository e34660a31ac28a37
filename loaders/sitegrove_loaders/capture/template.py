"""The site's say in each page's main text: what its template repeats in one place is dropped."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress, groupby
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders import shapes
from sitegrove_loaders.blocks import BLOCK_FIELDS, CONCEIVABLE, LIKELY, SURE, Blocks, Flag
from sitegrove_loaders.capture.links import TEMPLATE_PAGES
from sitegrove_loaders.capture.spool import Spool
from sitegrove_loaders.shapes import read_shape

Array = NDArray[Any]

READING = 2  # see `Capture.reading`; raise it when unchanged pages would get other texts

_ROW = np.dtype({"names": BLOCK_FIELDS, "formats": ["<u4", "<u4", "<u4", "u1", "u1"]})
_SHARE_OF_SLOT = 0.5  # of the pages that have a slot, for a line there to be the template's
_MANY_PAGES, _SHARE_IF_MANY = 10, 0.2
_SHARE_OF_SITE = 0.5  # what stands on so many pages is the template's even amid their own text
_NEARLY_ALL, _NEARLY_ALL_PAGES = 0.8, 5  # and on so many, even if they have little else
_SLOT_WEIGHT = 0.6  # of the site's verdict on a slot, beside the model's on a block there
_SLOT_PAGES = 5
_SENTENCE_BYTES = 80
_LONGEST_LABEL = 40

# The site's verdicts on a block
_DROPPED, _OWN, _REPEATED, _EVERYWHERE = range(4)


class MainText(NamedTuple):
    text: str
    shapes: str
    headline: str


class SiteText:
    """Collects every page's blocks, and then gives each page's main text."""

    def __init__(self) -> None:
        self._rows: list[bytes] = []
        self._texts = Spool()

    def add(self, blocks: Blocks) -> None:
        """Keep a page's blocks under the next number."""
        self._rows.append(blocks.rows)
        self._texts.append(msgspec.json.encode((blocks.texts, blocks.shapes)).decode())

    def main_texts(self, numbers: Sequence[int]) -> Iterator[MainText]:
        """Of the pages that make up the site. Equal pages have one voice."""
        distinct = {rows: n for n, rows in enumerate(dict.fromkeys(self._rows[n] for n in numbers))}
        counts = [len(rows) // _ROW.itemsize for rows in distinct]
        rows = np.frombuffer(b"".join(distinct), _ROW)
        page = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        is_conceivable = rows["chance"] >= CONCEIVABLE
        verdicts = _judge(rows, page, len(counts))[is_conceivable].tobytes()
        flags = rows["flags"][is_conceivable].tobytes()
        starts = page[is_conceivable].searchsorted(np.arange(len(counts) + 1)).tolist()
        for number in numbers:
            at = distinct[self._rows[number]]
            own = slice(starts[at], starts[at + 1])
            texts, forms = msgspec.json.decode(self._texts[number])
            yield _main_text(texts, forms, verdicts[own], flags[own])


def _judge(rows: Array, page: Array, pages: int) -> Array:
    """A verdict on each block of the site."""
    _, slot = np.unique(rows["slot"], return_inverse=True)
    _, line = np.unique(slot << 32 | rows["words"], return_inverse=True)
    chance, flags = rows["chance"].astype(np.float32), rows["flags"]
    slot_pages, line_pages = _pages_with(slot, page), _pages_with(line, page)
    enough = np.minimum(
        _SHARE_OF_SLOT * slot_pages, np.maximum(_MANY_PAGES, _SHARE_IF_MANY * slot_pages)
    )
    is_repeated = line_pages >= np.maximum(enough, TEMPLATE_PAGES)
    is_everywhere = is_repeated & (line_pages >= _SHARE_OF_SITE * pages)

    # The model errs now here, now there, so the like blocks of other pages have a vote.
    is_chosen = chance >= LIKELY
    with_slot = (chance + _SLOT_WEIGHT * _mean(slot, chance, ~is_repeated)) / (1 + _SLOT_WEIGHT)
    is_chosen = np.where((slot_pages >= _SLOT_PAGES) & ~is_repeated, with_slot >= LIKELY, is_chosen)
    is_chosen &= ~is_repeated | (_mean(line, chance, is_repeated) >= LIKELY) | (chance == SURE)

    is_suspect = flags & Flag.SUSPECT > 0
    suspect_pages = _pages_with(slot[is_suspect], page[is_suspect])
    is_chosen[is_suspect] &= suspect_pages < np.maximum(enough[is_suspect], TEMPLATE_PAGES)

    is_repeated &= ~_is_content(rows, page, line, is_chosen, is_repeated, is_everywhere) | (
        line_pages >= max(_NEARLY_ALL * pages, _NEARLY_ALL_PAGES)
    )
    is_repeated &= (flags & Flag.HEADLINE == 0) | is_everywhere
    is_repeated |= _is_above_headline(rows, page) & (line_pages >= TEMPLATE_PAGES)

    has_site_name = np.bincount(page, is_repeated & (flags & Flag.HEADLINE > 0))[page] > 0
    steps_in = has_site_name & (flags & Flag.SPARE_HEADLINE > 0) & ~is_everywhere
    is_chosen |= steps_in
    is_repeated &= ~steps_in
    verdicts = np.select(
        [~is_chosen, ~is_repeated, ~is_everywhere], [_DROPPED, _OWN, _REPEATED], _EVERYWHERE
    )
    return verdicts.astype(np.uint8)


def _is_above_headline(rows: Array, page: Array) -> Array:
    """A short line there names the page's section, so it repeats on only some of the pages."""
    headlines = np.flatnonzero(rows["flags"] & Flag.HEADLINE)
    headline_of = np.zeros(page.max(initial=0) + 1, np.intp)
    headline_of[page[headlines]] = headlines
    above: Array = (np.arange(len(page)) < headline_of[page]) & (rows["size"] <= _LONGEST_LABEL)
    return above


def _is_content(
    rows: Array,
    page: Array,
    line: Array,
    is_chosen: Array,
    is_repeated: Array,
    is_everywhere: Array,
) -> Array:
    """Repeats that are what their pages are for: a description that several colours of a product
    share, or a post that listings show whole."""
    size, is_own = rows["size"] * is_chosen, is_chosen & ~is_repeated
    repeated, own = (np.bincount(page, size * part) for part in (is_repeated, is_own))
    is_bulk = _mean(line, (repeated > 2 * own + _SENTENCE_BYTES)[page], is_repeated) > 0.5
    elsewhere = np.isin(
        rows["words"][is_repeated], rows["words"][is_own & (size >= _SENTENCE_BYTES)]
    )
    is_bulk[is_repeated] |= elsewhere & ~is_everywhere[is_repeated]
    return is_bulk


def _pages_with(group: Array, page: Array) -> Array:
    """For each block, on how many pages its group stands."""
    pairs = np.sort(group.astype(np.int64) << 32 | page)
    is_first = np.ones(len(pairs), dtype=bool)
    is_first[1:] = pairs[1:] != pairs[:-1]
    counts: Array = np.bincount(pairs[is_first] >> 32).astype(np.int32)[group]
    return counts


def _mean(group: Array, values: Array, counted: Array) -> Array:
    """For each block, the mean over the counted blocks of its group."""
    means = np.bincount(group, values * counted) / np.maximum(np.bincount(group, counted), 1)
    result: Array = means.astype(np.float32)[group]
    return result


def _main_text(texts: list[str], forms: list[str], verdicts: bytes, flags: bytes) -> MainText:
    texts, forms = list(compress(texts, verdicts)), list(compress(forms, verdicts))
    flags, verdicts = bytes(compress(flags, verdicts)), verdicts.replace(bytes([_DROPPED]), b"")
    at = _headline_at(forms, verdicts, flags)
    headline = texts[at].partition("\n")[0] if at >= 0 else ""
    if verdicts.count(_OWN) < len(verdicts):
        kept = _with_context(texts, forms, verdicts, at)
        texts, forms = list(compress(texts, kept)), list(compress(forms, kept))
    return MainText("\n".join(texts), shapes.SEPARATOR.join(forms), headline)


def _headline_at(forms: list[str], verdicts: bytes, flags: bytes) -> int:
    """The parser's choice, else a heading that opens the page's own text; -1 if there is none."""
    for at in map(flags.find, (Flag.HEADLINE, Flag.SPARE_HEADLINE)):
        if at >= 0 and verdicts[at] == _OWN:
            return at
    at = verdicts.find(_OWN)
    return at if at >= 0 and read_shape(forms[at]).kind.startswith(shapes.HEADING) else -1


def _with_context(texts: list[str], forms: list[str], verdicts: bytes, headline: int) -> list[bool]:
    """Which blocks stay: a page's own, and the repeated ones that these need to make sense."""
    kept = [verdict == _OWN for verdict in verdicts]
    own = [number for number, is_own in enumerate(kept) if is_own and number != headline]
    read = [read_shape(form.partition(shapes.SEPARATOR)[0]) for form in forms]
    for number in range(own[0], own[-1]) if own else ():
        kept[number] = verdicts[number] != _EVERYWHERE
    for structure, members in groupby(range(len(read)), lambda n: _structure(read, n)):
        run = list(members)
        if structure == shapes.CODE or (structure and any(kept[number] for number in run)):
            kept[run[0] : run[-1] + 1] = [True] * len(run)
    for number in reversed(range(len(texts) - 1)):
        if not kept[number] and kept[number + 1] and number + 1 != headline:
            is_pair = max(len(texts[number]), len(texts[number + 1])) <= _LONGEST_LABEL
            kept[number] = (
                read[number].kind.startswith(shapes.HEADING)
                or texts[number].endswith((":", "："))
                or (is_pair and verdicts[number + 1] == _OWN)
            )
    for number in range(headline if headline >= 0 else verdicts.find(_OWN)):
        is_label = headline < 0 and not read[number].kind.startswith(shapes.HEADING)
        kept[number] &= verdicts[number] == _OWN or is_label
    return kept


def _structure(read: Sequence[shapes.Shape], number: int) -> str:
    """The table, code, definitions or list that a block is part of, or ""."""
    kind = read[number].kind
    if kind in shapes.ROWS:
        return shapes.ROW
    if kind.startswith(shapes.CODE):
        return shapes.CODE
    if shapes.TERM in (kind, read[number - 1].kind if number else ""):
        return shapes.TERM
    return read[number].nesting[:1]
