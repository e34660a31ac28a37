"""The links between units, with the layout of each and the habits of its slot.

A *slot* is one place in the site's templates. A *list* is one slot on one page. A slot that names
each page once, by its title, is a table of contents; one in which many pages name the same few
is a menu or a category label.

The constants here are set by judgement. They only shape the evidence, whose weights are learned.
"""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.editions import Editions
from sitegrove.analysis.logical_tree.names import Names
from sitegrove.analysis.logical_tree.sequence import Sequence
from sitegrove.analysis.metrics import click_depths
from sitegrove.analysis.page_hints import Hints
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

# A link's constancy is the share of the pages with its slot that have the same link there.
_MENU_CONSTANCY = 0.8  # from here its target counts as an entry of a menu
_FIXED_CONSTANCY = 0.9  # from here the link hardly depends on the page
_MENU_SHARE = 0.3  # a fixed link on this share of an edition says nothing of a page
_IN_MENU = 0.5  # a page is in the menu if this share of its edition has it there
_FEWEST_HOLDERS = 3  # two pages that agree do not make a link constant
_LABEL_RARITY = 0.4  # a slot holds labels if it has fewer distinct targets than this for each link

# What is left of a link's strength if it:
_UNNAMED = 0.35  # has an anchor that is not its target's name
_IN_PROSE = 0.4  # stands in running text
_STEP = 0.05  # leads to the previous or the next page
_INTO_PAGE = 0.4  # points into its target
_NESTED = 0.15  # stands under another entry, which is the likelier parent
_IN_FOOTER = 0.3  # stands in a footer
_ALONE = 0.6  # is the only one in its list
_FIXED = 0.5  # is the same wherever its slot is
_LABEL = 0.01  # only says which tag, author or further category something has
_TO_ARCHIVE = 0.2  # is read as a label, and names a tag or an author
_CONSTANT_LABEL = 0.2  # is read as a label, and is the same on all pages
_UNSHARED_LABEL = 0.5  # is read as a label, and no other page has it


def _number(keys: Array) -> Array:
    """Small numbers for keys."""
    return np.searchsorted(distinct(keys), keys).astype(np.int32)


def _group_sizes(keys: Array) -> Array:
    groups = _number(keys)
    return np.bincount(groups).astype(np.float32)[groups]


def _repetition(source: Array, slot: Array, target: Array) -> tuple[Array, Array]:
    """How many other pages repeat each link, and what share of those with its slot they are."""
    link = _number(pack(slot, target))
    repeats = np.bincount(unpack(distinct(pack(link, source)))[0]).astype(np.float32)[link] - 1
    holders = np.bincount(unpack(distinct(pack(slot, source)))[0]).astype(np.float32)[slot]
    return repeats, repeats / (holders - 1).clip(_FEWEST_HOLDERS)


def _strongest(child: Array, parent: Array, strength: Array) -> tuple[Pairs, Array]:
    """Each pair's greatest strength, and the row that has it."""
    keys = pack(child, parent)
    order = np.lexsort((-strength, keys))
    rows = order[run_starts(keys[order])]
    return Pairs(keys[rows], strength[rows]), rows.astype(np.int32)


class Ties:
    """A row for each source, slot and target, in document order, without the site-wide menu."""

    def __init__(
        self, capture: Capture, unit: Ints, names: Names, hints: Hints, editions: Editions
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
        paths = distinct(pack(source[kept], target[kept])[~hints.archive[source[kept]]])
        self.clicks = click_depths(self.size, capture.root, *unpack(paths))
        self.clicks[self.clicks < 0] = self.clicks.max() + 1
        slot = _number(pack(rows["depth"][kept], rows["slot"][kept]))
        self.slots = int(slot.max(initial=-1)) + 1
        home = editions.home[source[kept]]
        own_slot = _number(pack(home, slot)) if editions.tags else slot  # each has its own menu
        repeats, constancy = _repetition(rows["source"][kept], own_slot, target[kept])
        reach = repeats / np.bincount(editions.home).astype(np.float32)[home]
        self.in_menu = np.zeros(self.size, np.float32)
        np.maximum.at(self.in_menu, target[kept], np.where(constancy > _MENU_CONSTANCY, reach, 0))
        self.is_in_menu = self.in_menu > _IN_MENU
        telling = (constancy < _FIXED_CONSTANCY) | (reach < _MENU_SHARE) | (source[kept] == home)
        telling |= rows["marks"][kept] & Mark.CURRENT > 0
        # Site maps, tags and "All products" list what has its home elsewhere, if it has one.
        across = (hints.archive | hints.sweeping)[source[kept]] & ~hints.roll[source[kept]]
        is_swept = telling & across & (constancy < _MENU_CONSTANCY)
        swept = kept[is_swept]
        self.swept = Pairs.summed(target[swept], source[swept])
        in_all = hints.sweeping[source[swept]]
        # For each page, the slot in which "All products" or an archive shows it, or -1.
        self.swept_slot = Pairs.summed(target[swept[in_all]], slot[is_swept][in_all]).best(
            self.size
        )
        telling &= ~across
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
        self.in_footer = rows["region"][kept] == Region.FOOTER
        self.is_step = (steps[kept] == Turn.NEXT) | (steps[kept] == Turn.PREVIOUS)
        self.is_headed = headed[kept]
        self._measure_lists(hints)

    def _measure_lists(self, hints: Hints) -> None:
        """How much each row looks like a parent listing its page, and like a page naming one."""
        self.fan_out = _group_sizes(self.list)
        self.fan_in = _group_sizes(pack(self.slot, self.target))
        self.place = np.arange(len(self.list)) - np.searchsorted(self.list, self.list)
        named = _UNNAMED + (1 - _UNNAMED) * self.match
        plain = np.where(self.has(Mark.PROSE), _IN_PROSE, 1) * np.where(self.is_step, _STEP, 1)
        # The teasers on a category's page name their other categories, as they do everywhere.
        is_label = hints.category[self.source] & hints.category[self.target]
        is_label &= (self.slot_mean(1 / self.fan_in) < _LABEL_RARITY) | self.is_in_menu[self.target]
        is_label |= hints.facet[self.target] & ~hints.roll[self.source]
        self.ordinary = (
            plain
            * np.where(self.has(Mark.FRAGMENT), _INTO_PAGE, 1)
            * np.where(self.in_footer, _IN_FOOTER, 1)
            * np.where(self.is_nested, _NESTED, 1)
            * np.where(self.fan_out > 1, 1, _ALONE)
            * np.where(self.constancy > _FIXED_CONSTANCY, _FIXED, 1)
            * np.where(is_label, _LABEL, 1)
        ).astype(np.float32)
        self.listing = self.ordinary * named / np.sqrt(self.fan_in)
        self.labelling = (
            named
            * plain
            * np.where(hints.archive[self.target], _TO_ARCHIVE, 1)
            * (1 - (1 - _CONSTANT_LABEL) * self.constancy**2)
            * (1 - (1 - _UNSHARED_LABEL) / self.fan_in)
            / np.sqrt(self.fan_out)
        ).astype(np.float32)
        self.down, self._down_rows = _strongest(self.target, self.source, self.listing)
        self.up, self._up_rows = _strongest(self.source, self.target, self.labelling)
        self._lists = Pairs.summed(self.source[self.place == 0], self.slot[self.place == 0])
        self.returned = self.down.find(self.source, self.target) >= 0

    def has(self, mark: int) -> Array:
        flags: Array = self.marks & mark > 0
        return flags

    def has_slot(self, page: Array, slot: Array) -> Array:
        flags: Array = self._lists.find(page, slot) >= 0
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
