"""Which pages have nearly the same main text, in time about linear in the site.

A text is a set of shingles: the bytes that follow the start of each word, or of each character in
scripts without spaces. MinHash proposes pairs (Broder 1997), and the sets themselves decide.
"""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sitegrove.analysis.documents import document_types
from sitegrove.analysis.listings import is_sorted_view
from sitegrove.analysis.sparse import Partition
from sitegrove.results.arrays import Flags, Floats, Ints
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.capture.text import count_words

SHARED = 0.85  # of the longer text's shingles, for two texts to be nearly the same
OWN_PASSAGE = 150  # shingles; two texts that each have this many of their own are not the same
LEAST_WORDS = 20  # shorter texts agree by chance: "Photo 1 of 12", "Add to cart"
_OWN_DOCUMENTS = 4  # the minutes of two years read alike, and only the files differ
_OPENING_BYTES, _LEAD_WORDS, _FIGURE_WORDS = 500, 3, 7
_SAME_OPENING, _SAME_LEAD = 0.3, 0.1  # the least shares of their shingles that duplicates share

_Hashes = NDArray[np.uint64]
_SHINGLE_BYTES = 16  # about three English words, or five Chinese characters
_FIRST_OF_THREE_BYTES = 0xE0  # in UTF-8, where the scripts without spaces lie
_SAMPLE = 512  # the lowest hashes of a long text stand for it in its signature
# Texts that share SHARED agree in one band or more 99.9 times in 100.
_BANDS, _BAND_ROWS = 14, 3
_LEAST_AGREEMENT = 0.45  # of two signatures, for their texts to be worth reading again
_KEPT_TEXTS = 256
_FACTORS = np.random.PCG64(0).random_raw(_BANDS * _BAND_ROWS + 2) | np.uint64(1)


def shingles(text: str) -> _Hashes:
    """The distinct hashes, in order. Letter case and line breaks make no difference."""
    data = f" {text.lower()}".replace("\n", " ").encode()
    codes = np.frombuffer(data, np.uint8)
    starts = np.flatnonzero((codes[:-1] == ord(" ")) | (codes[1:] >= _FIRST_OF_THREE_BYTES)) + 1
    padded = data + b" " * _SHINGLE_BYTES
    eights = np.ndarray((len(padded) - 7,), "<u8", padded, strides=(1,))  # one at every byte
    hashes = _mix(_mix(eights[starts] * _FACTORS[-1]) + eights[starts + 8] * _FACTORS[-2])
    hashes.sort()
    distinct: _Hashes = hashes[np.append(True, hashes[1:] != hashes[:-1])[: len(hashes)]]
    return distinct


def _mix(hashes: _Hashes) -> _Hashes:
    mixed: _Hashes = (hashes ^ hashes >> np.uint64(32)) * _FACTORS[0]
    return mixed


def _shared(one: _Hashes, other: _Hashes) -> int:
    return len(np.intersect1d(one, other, assume_unique=True))


def _nearly_same(one: _Hashes, other: _Hashes) -> bool:
    shared, (shorter, longer) = _shared(one, other), sorted((len(one), len(other)))
    return shared >= SHARED * longer > 0 and shorter - shared < OWN_PASSAGE


def _open_differently(capture: Capture, one: int, other: int) -> bool:
    """Two articles, each under its own title. A theme may append the same others to both."""
    if capture.pages[one].head.title == capture.pages[other].head.title:
        return False
    openings = (_opening(capture.texts[page]) for page in (one, other))
    return any(
        _shared(first, second) < share * min(len(first), len(second))
        for first, second, share in zip(*openings, (_SAME_OPENING, _SAME_LEAD), strict=True)
    )


def _opening(text: str) -> tuple[_Hashes, _Hashes]:
    """A text's first sentences, and its lead: the first line of words below the headline."""
    start = text[:_OPENING_BYTES].encode()[:_OPENING_BYTES].decode(errors="ignore")
    return shingles(start), shingles(next(filter(_is_wording, start.split("\n")[1:]), ""))


def _is_wording(line: str) -> bool:
    """A short line with a number is a date, a price or a size, in which duplicates may differ."""
    return count_words(line) >= (_FIGURE_WORDS if any(map(str.isdigit, line)) else _LEAD_WORDS)


def group_texts(capture: Capture, compared: Flags) -> Ints:
    """For each compared page that is nearly the same as another, the first page of their group."""
    chosen = compared & np.array([page.words >= LEAST_WORDS for page in capture.pages])
    pages = np.flatnonzero(chosen)
    signatures = np.empty((len(pages), _BANDS * _BAND_ROWS), np.uint64)
    texts = (text for text, wanted in zip(capture.texts, chosen.tolist(), strict=True) if wanted)
    for row, text in enumerate(texts):
        sample = shingles(text)[:_SAMPLE]
        signatures[row] = (_FACTORS[:-2, None] * sample).min(axis=1, initial=2**64 - 1)

    @lru_cache(_KEPT_TEXTS)
    def read(page: int) -> _Hashes:
        return shingles(capture.texts[page])

    groups, documents = Partition(len(chosen)), _documents(capture)

    def offer_other_documents(one: int, other: int) -> bool:
        first, second = documents[one], documents[other]
        return min(len(first - second), len(second - first)) >= _OWN_DOCUMENTS

    for later, earlier in pages[_likely_pairs(signatures)].tolist():
        if (
            groups.find(later) != groups.find(earlier)
            and _nearly_same(read(later), read(earlier))
            and not _open_differently(capture, later, earlier)
            and not offer_other_documents(later, earlier)
        ):
            groups.join(later, earlier)
    _, first, group, sizes = np.unique(groups.labels(), True, True, True)
    return np.where(sizes > 1, first, -1).astype(np.int32)[group]


def _documents(capture: Capture) -> dict[int, set[int]]:
    is_document = np.array([bool(kind) for kind in document_types(capture)])
    links = capture.links[is_document[capture.links["target"]] & ~capture.links["template"]]
    offered: dict[int, set[int]] = defaultdict(set)
    for source, target in links[["source", "target"]].tolist():
        offered[source].add(target)
    return offered


def _likely_pairs(signatures: _Hashes) -> NDArray[np.intp]:
    """Each row with the first row of each band that it agrees in, so pairs stay linear in rows."""
    pairs = []
    for band in np.split(signatures, _BANDS, axis=1):
        _, firsts, buckets = np.unique(band.sum(axis=1), return_index=True, return_inverse=True)
        later = np.flatnonzero(firsts[buckets] != np.arange(len(band)))
        earlier = firsts[buckets[later]]
        close = (signatures[later] == signatures[earlier]).mean(axis=1) >= _LEAST_AGREEMENT
        pairs.append(np.column_stack([later[close], earlier[close]]))
    return np.unique(np.concatenate(pairs), axis=0)


def canonical_overlaps(capture: Capture, listing: Flags) -> Floats:
    """For each page that names another as its canonical: how much of its text or items that has."""
    links = capture.page_links[~capture.page_links["template"]]
    starts = np.searchsorted(links["source"], np.arange(len(capture.pages) + 1))
    overlaps = np.full(len(capture.pages), np.nan, np.float32)

    @lru_cache(_KEPT_TEXTS)
    def read(page: int) -> _Hashes:
        return shingles(capture.texts[page])

    def linked(page: int) -> set[int]:
        return set(links["target"][starts[page] : starts[page + 1]].tolist())

    for number, page in enumerate(capture.pages):
        target = capture.find(page.head.canonical)
        if target is None or target == number:
            continue
        if is_sorted_view(page.url, capture.pages[target].url):
            overlaps[number] = 1  # of the whole listing, whichever items come first
        elif len(own := read(number)):
            overlaps[number] = _shared(own, read(target)) / len(own)
            if listing[number] and listing[target] and (items := linked(number) - {number, target}):
                overlaps[number] = max(overlaps[number], len(items & linked(target)) / len(items))
    return overlaps
