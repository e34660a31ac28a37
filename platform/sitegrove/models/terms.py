"""Texts to counts of terms. Models and distinctive terms share one reading of each page."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from operator import add

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sitegrove.results.arrays import Ints

MAX_CHARACTERS = 3000  # a page's opening tells its subject, and bounds its cost
MAX_UNSPACED = 1200
LEAD = 40  # the first terms name the subject, so they count `LEAD_COUNT` times
LEAD_COUNT = 2
# Thai, kana and Han are written without spaces.
UNSPACED = "\u0e01-\u0e4e\u3041-\u30fa\u30fc\u3400-\u9fff"
# Indic vowel signs are marks, which `\w` leaves out.
WORD = re.compile(rf"[^\W\d_{UNSPACED}\u0900-\u0dff]{{2,30}}|[\u0900-\u0963\u0970-\u0dff]{{2,30}}")
ASCII_WORD = re.compile(r"[a-z]{2,30}")
RUN = re.compile(rf"[{UNSPACED}]{{2,}}")


def split_terms(text: str) -> list[str]:
    """Lower-case words of two letters or more, and the character pairs of unspaced scripts.

    Whichever there are more of come first.

    >>> split_terms("A Linux 服务器")
    ['服务', '务器', 'linux']
    """
    text = text[:MAX_CHARACTERS]
    if text.isascii():
        return ASCII_WORD.findall(text.lower())
    text = unicodedata.normalize("NFC", text).lower()
    pairs: list[str] = []
    for run in RUN.findall(text):
        pairs += map(add, run, run[1:])
        if len(pairs) >= MAX_UNSPACED:
            break
    words = WORD.findall(text)
    return pairs[:MAX_UNSPACED] + words if len(pairs) > len(words) else words + pairs


@dataclass(frozen=True, eq=False)
class TermCounts:
    """A row for each text, and a column for each of `terms`."""

    terms: list[str]
    counts: csr_array
    lengths: Ints  # how many terms each text has

    def rows(self, numbers: NDArray[np.intp]) -> TermCounts:
        return TermCounts(self.terms, self.counts[numbers], self.lengths[numbers])


def count_terms(texts: Iterable[str]) -> TermCounts:
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns: list[int] = []
    ends = [0]
    for text in texts:
        columns += map(numbers.__getitem__, split_terms(text))
        ends.append(len(columns))
    bounds = np.array(ends, np.int32)
    lengths = np.diff(bounds)
    place = np.arange(len(columns)) - np.repeat(bounds[:-1], lengths)
    values = np.where(place < LEAD, LEAD_COUNT, 1).astype(np.float32)
    shape = (len(lengths), len(numbers))
    counts = csr_array((values, np.array(columns, np.int32), bounds), shape=shape).tocsc()
    counts.sum_duplicates()  # transposing has sorted them, in linear time
    return TermCounts(list(numbers), counts.tocsr(), lengths)
