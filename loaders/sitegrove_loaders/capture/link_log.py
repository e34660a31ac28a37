"""Every parsed page's links, in arrays, until it is known which pages and addresses remain."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.capture.facts import OCCURRENCE, Rows
from sitegrove_loaders.records import Link, Mark, Region

_LAYOUT = Link._fields[2:]  # the fields after `url` and `anchor` are stored as they are


class _Numbers(dict[str, int]):
    """Numbers strings in the order of their first look-up."""

    def __missing__(self, key: str) -> int:
        number = self[key] = len(self)
        return number


class LinkLog:
    """Pages are numbered in the order of `add`; `urls` and `anchors` number what they link."""

    def __init__(self) -> None:
        self.urls, self.anchors = _Numbers(), _Numbers()
        self._ends = array("q", [0])
        self._columns = {
            name: array(OCCURRENCE[name].char) for name in ("target", "anchor", *_LAYOUT)
        }

    def add(self, links: Sequence[Link]) -> None:
        self._ends.append(self._ends[-1] + len(links))
        if links:
            urls, anchors, *layout = zip(*links, strict=True)
            self._columns["target"].extend(map(self.urls.__getitem__, urls))
            self._columns["anchor"].extend(map(self.anchors.__getitem__, anchors))
            for name, values in zip(_LAYOUT, layout, strict=True):
                self._columns[name].extend(values)

    def respell(self, spelling: Callable[[str], str]) -> None:
        """Change the addresses that links lead to. Two may become one."""
        urls = _Numbers()
        numbers = np.array([urls[spelling(url)] for url in self.urls], dtype=np.int32)
        targets = self.column("target")
        targets[:], self.urls = numbers[targets], urls

    def column(self, name: str) -> NDArray[np.integer]:
        """One field of all links."""
        return np.asarray(self._columns[name])

    def sources(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """The page on which each of some links stands."""
        return np.searchsorted(np.asarray(self._ends), rows, side="right") - 1

    def spread(self, values: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Each page's value for each of its links."""
        return np.repeat(values, np.diff(np.asarray(self._ends)))

    def targets(self, page: int) -> set[int]:
        return set(self._columns["target"][self._ends[page] : self._ends[page + 1]])

    def items(self, page: int) -> Iterator[tuple[int, int]]:
        """The anchor and target of a page's links outside its menus and its running text."""
        own = slice(self._ends[page], self._ends[page + 1])
        columns = (self._columns[name][own] for name in ("anchor", "target", "region", "marks"))
        for anchor, target, region, marks in zip(*columns, strict=True):
            if region == Region.CONTENT and not marks & Mark.PROSE:
                yield anchor, target

    def take(self, *groups: Sequence[int]) -> list[Rows]:
        """The links of each group of pages, whose `source` counts within it. This empties the log.

        Targets and anchors keep the log's numbers.
        """
        ends = np.asarray(self._ends)
        tables, picks = [], []
        for group in groups:
            pages = np.array(group, dtype=np.int64)
            counts = ends[pages + 1] - ends[pages]
            shifts = np.repeat(ends[pages] - (counts.cumsum() - counts), counts)
            picks.append(shifts + np.arange(len(shifts)))
            tables.append(np.zeros(len(shifts), dtype=OCCURRENCE))
            tables[-1]["source"] = np.repeat(np.arange(len(pages), dtype=np.int32), counts)
            del shifts
        while self._columns:  # each column is freed once it is copied
            name, column = self._columns.popitem()
            for rows, picked in zip(tables, picks, strict=True):
                rows[name] = np.asarray(column)[picked]
        return tables
