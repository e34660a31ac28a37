"""The links between units, with the layout of each and the habits of its slot.

A *slot* is one place in the site's templates. A *list* is one slot on one page. A slot that names
each page once, by its title, is a table of contents; one in which many pages name the same few
is a menu or a category label.
"""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.editions import Editions
from sitegrove.analysis.logical_tree.names import Names
from sitegrove.analysis.logical_tree.sequence import Sequence
from sitegrove.analysis.metrics import click_depths
from sitegrove.analysis.sparse import (
    Array,
    Pairs,
    distinct,
    mean_by,
    pack,
    ranks,
    run_starts,
    take,
    unpack,
)
from sitegrove.analysis.turns import find_turns
from sitegrove.results.arrays import Ints
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Mark, Region
from sitegrove_loaders.words.pagers import Turn

_MENU_SHARE = 0.3  # a link in the same slot of this share of the site says nothing of a page


def _number(keys: Array) -> Array:
    """Small numbers for keys."""
    return np.searchsorted(distinct(keys), keys).astype(np.int32)


def _group_sizes(keys: Array) -> Array:
    groups = _number(keys)
    return np.bincount(groups).astype(np.float32)[groups]


class Ties:
    """A row for each source, slot and target, in document order, without the site-wide menu."""

    def __init__(
        self, capture: Capture, unit: Ints, names: Names, archive: Array, editions: Editions
    ) -> None:
        self.size, rows = len(unit), capture.occurrences
        steps = find_turns(capture, rows)
        self.sequence = Sequence(capture, unit, steps)
        source = unit[rows["source"]]
        target = np.r_[unit, -1].astype(np.int32)[rows["target"].clip(max=self.size)]
        if editions.tags or editions.translation_of:  # a language switch is no way down
            target[~editions.allow(target, source) & ~editions.allow(source, target)] = -1
        starts = np.searchsorted(rows["source"], np.arange(self.size)).astype(np.int32)

        def leaders(field: str) -> Array:
            row = np.where(rows[field] >= 0, starts[rows["source"]] + rows[field], -1)
            leader = take(target, row, -1)
            return np.where((leader == target) | (target < 0), -1, leader)

        under, heading = leaders("under"), leaders("heading")
        self.nested = Pairs.summed(target[under >= 0], under[under >= 0])
        headed = (heading >= 0) & (heading != source) & (rows["marks"] & Mark.PROSE == 0)
        self.headed = Pairs.summed(target[headed], heading[headed])

        kept = np.flatnonzero((target >= 0) & (target != source)).astype(np.int32)
        # A site map puts everything two clicks from home, which says nothing of depth.
        paths = distinct(pack(source[kept], target[kept])[~archive[source[kept]]])
        self.clicks = click_depths(self.size, capture.root, *unpack(paths))
        self.clicks[self.clicks < 0] = self.clicks.max() + 1
        slot = _number(pack(rows["depth"][kept], rows["slot"][kept]))
        own_slot = _number(pack(editions.home[source[kept]], slot))  # each edition has its menu
        constancy, reach = self._repetition(rows["source"][kept], own_slot, target[kept])
        reach *= self.size / np.bincount(editions.home)[editions.home][source[kept]]
        self.in_menu = np.zeros(self.size, np.float32)
        np.maximum.at(self.in_menu, target[kept], np.where(constancy > 0.8, reach, 0))
        telling = (
            (constancy < 0.9) | (reach < _MENU_SHARE) | (source == editions.home[source])[kept]
        )
        telling |= rows["marks"][kept] & Mark.CURRENT > 0
        kept, slot, constancy = kept[telling], slot[telling], constancy[telling]

        # Of a list's links to one page, the plainest stands for all.
        match = names.match(rows["anchor"][kept], target[kept])
        is_nested = (under[kept] >= 0) & (under[kept] != source[kept])
        plain = match - (rows["marks"][kept] & Mark.FRAGMENT > 0) - is_nested
        lists = _number(pack(source[kept], slot))
        best = np.flatnonzero(ranks(pack(lists, target[kept]), plain) == 0)
        best = best[np.argsort(lists[best], kind="stable")]
        kept = kept[best]
        self.source, self.target = source[kept], target[kept]
        self.slot, self.list = slot[best], lists[best]
        self.match, self.constancy, self.is_nested = match[best], constancy[best], is_nested[best]
        self.marks = rows["marks"][kept]
        self.aside = rows["region"][kept] != Region.CONTENT
        self.is_step = (steps[kept] == Turn.NEXT) | (steps[kept] == Turn.PREVIOUS)
        self.is_headed = headed[kept]
        self._measure_lists(archive)

    def _repetition(self, source: Array, slot: Array, target: Array) -> tuple[Array, Array]:
        """How many pages repeat each link: of those with its slot, and of the whole site."""
        link = _number(pack(slot, target))
        repeats = np.bincount(distinct(pack(link, source)) >> 32).astype(np.float32)[link] - 1
        holders = np.bincount(distinct(pack(slot, source)) >> 32).astype(np.float32)[slot]
        return repeats / (holders - 1).clip(3), repeats / np.float32(self.size)

    def _measure_lists(self, archive: Array) -> None:
        self.fan_out = _group_sizes(self.list)
        self.fan_in = _group_sizes(pack(self.slot, self.target))
        self.place = np.arange(len(self.list)) - np.searchsorted(self.list, self.list)
        # How much a row looks like a parent listing its page, and like a page naming its parent.
        named = 0.35 + 0.65 * self.match
        plain = np.where(self.has(Mark.PROSE), 0.4, 1) * np.where(self.is_step, 0.05, 1)
        self.ordinary = (
            plain
            * np.where(self.has(Mark.FRAGMENT), 0.4, 1)
            * np.where(self.is_nested, 0.15, 1)
            * np.where(self.fan_out > 1, 1, 0.6)
            * np.where(self.constancy > 0.9, 0.5, 1)
            * np.where(archive[self.source] & ~archive[self.target], 0.05, 1)
        ).astype(np.float32)
        self.listing = self.ordinary * named / np.sqrt(self.fan_in)
        self.labelling = (
            named
            * plain
            * np.where(archive[self.target], 0.2, 1)
            * (1 - 0.8 * self.constancy**2)
            * (1 - 0.5 / self.fan_in)
            / np.sqrt(self.fan_out)
        ).astype(np.float32)
        self.down, self._down_rows = self._strongest(self.target, self.source, self.listing)
        self.up, self._up_rows = self._strongest(self.source, self.target, self.labelling)
        self.returned = self.down.find(self.source, self.target) >= 0

    @staticmethod
    def _strongest(child: Array, parent: Array, strength: Array) -> tuple[Pairs, Array]:
        keys = pack(child, parent)
        order = np.lexsort((-strength, keys))
        rows = order[run_starts(keys[order])]
        return Pairs(keys[rows], strength[rows]), rows.astype(np.int32)

    def has(self, mark: int) -> Array:
        flags: Array = self.marks & mark > 0
        return flags

    def down_rows(self, child: Array, parent: Array) -> Array:
        """The row by which each candidate best lists the page, or -1."""
        return take(self._down_rows, self.down.find(child, parent), -1)

    def up_rows(self, child: Array, parent: Array) -> Array:
        """The row by which each page best names the candidate, or -1."""
        return take(self._up_rows, self.up.find(child, parent), -1)

    def slot_mean(self, values: Array) -> Array:
        means: Array = mean_by(self.slot, values, 0).astype(np.float32)[self.slot]
        return means

    def list_mean(self, values: Array) -> Array:
        return mean_by(self.list, values, 0).astype(np.float32)[self.list]
