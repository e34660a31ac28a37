"""Whether a page shows anything that others of its kind have not."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable

from sitegrove_loaders.words.folding import without_numbers

_MOST_KEPT = 400_000  # hashes; forgetting them only makes a page seem new
_SENTENCE_BYTES = 60
_FEW_FIGURES = 3  # a clock and a counter make no table
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_FIGURE = re.compile(r"(?<![\w:.,-])(?:\d+[.,]\d+|(?![12]\d{3})\d{3,}|[6-9]\d)(?![\w:.-])")


class Memory:
    """What has been seen, apart for each owner."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def unseen(self, owner: Hashable, things: Iterable[Hashable]) -> set[int]:
        """Remember the things, and return the marks of those that are new to the owner."""
        if len(self._seen) > _MOST_KEPT:
            self._seen.clear()
        new = set(map(hash(owner).__xor__, map(hash, things))) - self._seen
        self._seen |= new
        return new

    @staticmethod
    def mark(owner: Hashable, thing: Hashable) -> int:
        return hash(owner) ^ hash(thing)


def wording(lines: Iterable[str]) -> list[bytes]:
    """The lines without their numbers."""
    return without_numbers("\n".join(lines)).split(b"\n")


def sentences(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if len(line.encode()) >= _SENTENCE_BYTES]


def without_dates(lines: Iterable[str]) -> list[str]:
    """Without such lines as "No events on Monday, 3 March 2024", whose words change too."""
    return [line for line in lines if len(line) >= _SENTENCE_BYTES or not _YEAR.search(line)]


def has_new_figures(memory: Memory, owner: Hashable, lines: Iterable[str]) -> bool:
    """Whether it has data of its own, as a day's prices or readings are."""
    figures = tuple(_FIGURE.findall("\n".join(lines)))
    return len(memory.unseen(owner, enumerate(figures))) >= _FEW_FIGURES
