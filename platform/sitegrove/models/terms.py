"""Texts to the counts of terms that models weigh."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from sitegrove.results.arrays import Flags, Ints
from sitegrove_loaders.capture.text import beyond_ascii
from sitegrove_loaders.language.words import cut_words, normal

MAX_CHARACTERS = 3000  # a page's opening tells its subject, and bounds its cost
MAX_UNSPACED = 1200
LEAD = 40  # the first terms name the subject, so they count `LEAD_COUNT` times
LEAD_COUNT = 2
# Thai, kana and Han are written without spaces.
UNSPACED = "\u0e01-\u0e4e\u3041-\u30fa\u30fc\u3400-\u9fff"
# Indic vowel signs are marks, which `\w` leaves out.
WORD = re.compile(rf"[^\W\d_{UNSPACED}\u0900-\u0dff]{{2,30}}|[\u0900-\u0963\u0970-\u0dff]{{2,30}}")
RUN = re.compile(rf"([{UNSPACED}]{{2,}})")


@dataclass(frozen=True, eq=False)
class TermCounts:
    """A row for each text, and a column for each of `terms`."""

    terms: list[str]
    counts: csr_array
    lengths: Ints  # how many terms each text has

    def rows(self, numbers: NDArray[np.intp]) -> TermCounts:
        return TermCounts(self.terms, self.counts[numbers], self.lengths[numbers])


def count_terms(texts: Iterable[str]) -> TermCounts:
    """Terms are lower-case words of two letters or more, and unspaced scripts' character pairs.

    >>> count_terms(["A Linux 服务器"]).terms
    ['linux', '务器', '服务']
    """
    parted = [_split(text[:MAX_CHARACTERS]) for text in texts]
    words, word_columns, word_sizes = _words([spaced for spaced, _ in parted])
    pairs, pair_columns, pair_sizes = _pairs([unspaced for _, unspaced in parted])
    spaced = word_sizes >= pair_sizes
    parts = [
        _matrix(word_columns, word_sizes, len(words), spaced),
        _matrix(pair_columns, pair_sizes, len(pairs), ~spaced),
    ]
    return TermCounts([*words, *pairs], hstack(parts, format="csr"), word_sizes + pair_sizes)


def count_words(texts: Iterable[str], language: str) -> TermCounts:
    """Terms are whole words in every script, as a lexicon has them.

    >>> count_words(["新しい病院"], "ja").terms
    ['新しい', '病院']
    """
    if language in ("ja", "th"):
        words, columns, bounds = _numbered(cut_words(text[:MAX_UNSPACED]) for text in texts)
        sizes = np.diff(bounds)
    else:
        words, columns, sizes = _words([normal(text[:MAX_CHARACTERS]) for text in texts])
    return TermCounts(words, _matrix(columns, sizes, len(words), sizes > 0), sizes)


def _split(text: str) -> tuple[str, str]:
    """A text's spaced part in lower case, and its unspaced runs with a space after each."""
    if text.isascii():
        return text.lower(), ""
    parts = RUN.split(text) if RUN.search(beyond_ascii(text)) else [text]
    spaced = unicodedata.normalize("NFKC", " ".join(parts[::2]))  # mends full-width letters too
    return spaced.lower(), " ".join(parts[1::2])[:MAX_UNSPACED] + " "


def _words(texts: list[str]) -> tuple[list[str], Ints, Ints]:
    """The distinct words, the number of each occurrence, and how many each text has.

    What stands between two spaces is searched for words once, however often it comes.
    """
    chunks, shown, bounds = _numbered(map(str.split, texts))
    found = (
        [c] if c.isalpha() and c.isascii() and 1 < len(c) <= 30 else WORD.findall(c) for c in chunks
    )
    words, columns, starts = _numbered(found)
    sizes = np.diff(starts)[shown]
    ends = np.append(0, np.cumsum(sizes))
    places = np.repeat(starts[shown] - ends[:-1], sizes) + np.arange(ends[-1])
    return words, columns[places], np.diff(ends[bounds]).astype(np.int32)


def _numbered(rows: Iterable[list[str]]) -> tuple[list[str], Ints, Ints]:
    """The distinct strings, the number of each occurrence, and where each row starts and ends."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns, bounds = array("i"), [0]
    for row in rows:
        columns.extend(map(numbers.__getitem__, row))
        bounds.append(len(columns))
    return list(numbers), np.array(columns, np.int32), np.array(bounds, np.int32)


def _pairs(runs: list[str]) -> tuple[list[str], Ints, Ints]:
    """The distinct pairs, the number of each occurrence, and how many each text has.

    There is a pair for every character, so they are found as integers rather than as strings.
    """
    codes = np.frombuffer("".join(runs).encode("utf-32-le"), "<u4")
    starts = np.flatnonzero((codes[:-1] != ord(" ")) & (codes[1:] != ord(" ")))
    keys, columns = np.unique(codes[starts] << 16 | codes[starts + 1], return_inverse=True)
    pairs = np.column_stack([keys >> 16, keys & 0xFFFF]).astype("<u4").view("<U2").ravel().tolist()
    sizes = np.diff(np.searchsorted(starts, np.cumsum([0, *map(len, runs)])))
    return pairs, columns.astype(np.int32), sizes.astype(np.int32)


def _matrix(columns: Ints, sizes: Ints, width: int, leads: Flags) -> csr_array:
    """Counts from each text's column numbers. The opening counts more where `leads` is set."""
    bounds = np.append(0, np.cumsum(sizes)).astype(np.int32)
    opening = np.arange(len(columns)) < np.repeat(bounds[:-1] + LEAD * leads, sizes)
    values = np.where(opening, LEAD_COUNT, 1).astype(np.float32)
    counts = csr_array((values, columns, bounds), shape=(len(sizes), width)).tocsc()
    counts.sum_duplicates()  # transposing has sorted them, in linear time
    return counts.tocsr()
