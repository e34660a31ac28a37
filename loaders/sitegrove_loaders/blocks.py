"""A page's blocks of text as the parser judged them alone. The whole site then has its say."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

# Chances that a block is main text
SURE = 255
LIKELY = 128
CONCEIVABLE = 50  # no site lifts a block from below this

BLOCK_FORMAT = "<IIIBB"
BLOCK_FIELDS = ("slot", "words", "size", "chance", "flags")  # `words` is the text's CRC-32
_BLOCK = struct.Struct(BLOCK_FORMAT)
_CHANCE = struct.calcsize("<III")


class Flag:
    HEADLINE = 1
    SUSPECT = 2  # it reads like a byline, a counter or a trail
    SPARE_HEADLINE = 4  # the headline, if the first choice turns out to be the site's name


class Blocks(NamedTuple):
    """`rows` packs the fields of every block. The conceivable ones have a text and its shapes."""

    rows: bytes = b""
    texts: tuple[str, ...] = ()  # a block of code or a list of links has several lines
    shapes: tuple[str, ...] = ()

    @staticmethod
    def of_lines(lines: Sequence[str]) -> Blocks:
        """For a source that gives text without markup."""
        encoded = [line.encode() for line in lines]
        rows = b"".join(_BLOCK.pack(0, zlib.crc32(line), len(line), SURE, 0) for line in encoded)
        return Blocks(rows, tuple(lines), ("",) * len(lines))

    def headline(self) -> str:
        """Of a page that is read without its site."""
        flags = (row[-1] for row in _BLOCK.iter_unpack(self.rows) if row[-2] >= CONCEIVABLE)
        return next(compress(self.texts, (flag & Flag.HEADLINE for flag in flags)), "")

    def text_alone(self) -> str:
        """The main text of a page that is read without its site."""
        chances = self.rows[_CHANCE :: _BLOCK.size]
        is_likely = [chance >= LIKELY for chance in chances if chance >= CONCEIVABLE]
        return "\n".join(compress(self.texts, is_likely))
