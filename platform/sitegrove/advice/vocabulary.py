"""Texts as numbers: a form for each word as it is written, and a term that its forms share."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from sitegrove.advice.ragged import Numbers
from sitegrove.results.arrays import Ints
from sitegrove_loaders import shapes
from sitegrove_loaders.language.words import cut_pieces, is_word, normal, stems, stop_words

READ_CHARACTERS = 100_000  # of one page
_SENTENCE_ENDS = frozenset(".!?;|\t。！？；")


class Gap(IntEnum):
    """The strongest thing that stands between a word and the one before it."""

    SPACE = 0
    SIGN = 1
    SENTENCE = 2
    LINE = 3
    FIXED_LINE = 4  # the start of a heading or of a line of code, where nobody adds a link


class Words(NamedTuple):
    """A text, with an entry for each word."""

    terms: Ints
    forms: Ints
    gaps: Numbers


class Vocabulary(dict[str, int]):
    """Numbers the forms. For what is no word, it gives minus its `Gap`."""

    def __init__(self, languages: Sequence[str]) -> None:
        """The first language is the site's main one, whose rules of inflection hold for all."""
        super().__init__()
        self._language = languages[0]
        # Another language's longer stop words may be this one's nouns.
        short = (word for other in languages for word in stop_words(other) if len(word) <= 4)
        self._stop_words = stop_words(self._language).union(short)
        self._terms: dict[tuple[str, bool], int] = {}
        self.term_of = [0]  # for each form; form 0 and term 0 are for no word
        self.empty = [True]  # for each term, whether it names nothing
        self.spellings = [""]  # each term as it was first met

    def __missing__(self, piece: str) -> int:
        if not is_word(piece):
            gap = Gap.SPACE if piece.isspace() or piece == "-" else Gap.SIGN
            gap = Gap.SENTENCE if piece in _SENTENCE_ENDS else gap
            self[piece] = -(Gap.LINE if "\n" in piece else gap)
            return self[piece]
        word = normal(piece)
        is_empty = word in self._stop_words or not any(map(str.isalpha, word))
        term = self._terms.setdefault((stems([word], self._language)[0], is_empty), len(self.empty))
        if term == len(self.empty):
            self.empty.append(is_empty)
            self.spellings.append(word)
        self[piece] = len(self.term_of)
        self.term_of.append(term)
        return self[piece]

    def read(self, text: str, line_shapes: str) -> tuple[Ints, Numbers]:
        """The forms of a text's words, and the gap before each."""
        pieces = cut_pieces(text[:READ_CHARACTERS])
        codes = np.fromiter(map(self.__getitem__, pieces), np.int32, len(pieces))
        words = np.flatnonzero(codes > 0)
        if not len(words):
            return codes[:0], np.zeros(0, np.int8)
        gaps = -np.minimum.reduceat(np.minimum(codes, 0), words)  # those after each word
        gaps = np.append(Gap.LINE, gaps[:-1]).astype(np.int8)
        fixed = [
            n for n, shape in enumerate(line_shapes.split(shapes.SEPARATOR)) if _is_fixed(shape)
        ]
        starts = np.flatnonzero(gaps == Gap.LINE)
        lines = np.cumsum(codes == -Gap.LINE)[words[starts]]
        gaps[starts[np.isin(lines, fixed)]] = Gap.FIXED_LINE
        return codes[words], gaps

    def forms(self, text: str) -> list[int]:
        """Quicker than `read` for a few words."""
        return [code for code in map(self.__getitem__, cut_pieces(text)) if code > 0]

    def terms(self, text: str) -> list[int]:
        return [self.term_of[form] for form in self.forms(text)]


@cache
def _is_fixed(shape: str) -> bool:
    return shapes.read_shape(shape).kind.startswith((shapes.HEADING, shapes.CODE, shapes.MORE_CODE))


def scattered(numbers: Numbers) -> Numbers:
    """A hash for each number, such that their sum tells one run of words from another."""
    factor = np.uint64(0x9E3779B97F4A7C15)
    mixed = numbers.astype(np.uint64) * factor
    hashes: Numbers = (mixed ^ mixed >> np.uint64(29)) * factor
    return hashes
