"""Candidate parents, and the evidence for each that needs no tree yet.

Every feature lies between about -1 and 1, so that no site can push one beyond what was learned.
"""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.editions import Editions
from sitegrove.analysis.logical_tree.names import Names
from sitegrove.analysis.logical_tree.ties import Ties
from sitegrove.analysis.page_hints import Hints
from sitegrove.analysis.sparse import (
    Array,
    Pairs,
    distinct,
    mean_by,
    pack,
    per_run,
    run_starts,
    take,
    unpack,
)
from sitegrove.results.arrays import Ints
from sitegrove.results.structure import PageTree
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Mark

Columns = dict[str, Array]

_LISTERS, _LABELS = 8, 5  # candidates among the pages that list a page, and that it names
_RIVALS = 5  # the listers that each candidate is compared with
_CITED = 4  # the page's own links that a candidate may list too
_OWN_CONSTANCY = 0.5  # a less constant link is the page's own, and not its template's
_LISTED = 0.1  # the strength from which a link counts as a listing
_UNLISTED = 0.05  # the strength of being listed by no page, against which shares are taken
_MENU_CLICKS = 0.5  # being a list in the menu brings a page this much nearer to home
_SMALL_SITE = 20  # pages that are added to a site's size, so that a small one has no hubs
_WORDS_PER_STEP = 4  # the unit in which a page's words for each link are scaled
_LOG_UNIT, _LOG_LIMIT = 3, 4  # e^3 is about 20, and e^4 about 50


def scaled(counts: Array) -> Array:
    """Counts on a log scale that reaches 1 at about 20 and ends at about 50."""
    values: Array = np.log1p(counts).clip(max=_LOG_LIMIT) / _LOG_UNIT
    return values


def _ratio(one: Array, other: Array) -> Array:
    values: Array = np.log((one + 1) / (other + 1)).clip(-_LOG_UNIT, _LOG_UNIT) / _LOG_UNIT
    return values


def _compact(columns: Columns) -> Columns:
    return {
        name: values if values.dtype == np.bool_ else values.astype(np.float32)
        for name, values in columns.items()
    }


class Site:
    """Everything that is known of a site's pairs of pages before any parent is chosen."""

    def __init__(
        self, capture: Capture, unit: Ints, page_tree: PageTree, hints: Hints, editions: Editions
    ) -> None:
        self.capture = capture
        self.editions, self.top = editions, unit[editions.above]
        self.size, self.root, self.unit = len(unit), capture.root, unit
        is_root = np.arange(self.size) == self.root
        self.pages = np.flatnonzero((unit == np.arange(self.size)) & ~is_root).astype(np.int32)
        self.names = Names(capture)
        self.archive, self.sweeping, self.category = hints.archive, hints.sweeping, hints.category
        self.ties = ties = Ties(capture, unit, self.names, hints, editions)
        self.nested, self.headed = ties.nested.shares(), ties.headed.shares(1)
        self.listers = [ties.down.best(self.size, place) for place in range(_RIVALS)]
        own = ~ties.is_step & (ties.constancy < _OWN_CONSTANCY)
        cites = Pairs.summed(ties.source[own], ties.target[own], 1 / ties.fan_in[own])
        self.cited = [cites.best(self.size, place) for place in range(_CITED)]
        self.listed = ties.down.shares(_UNLISTED)
        listed, lister = unpack(ties.down.keys)
        self.fan_out = np.bincount(lister, minlength=self.size)
        self.fan_in = np.bincount(listed, minlength=self.size)
        self.standing = self.fan_in + ties.in_menu * self.size
        self.height = ties.clicks - _MENU_CLICKS * ties.is_in_menu * (self.fan_out > 2)
        self.members = np.bincount(lister, self.listed.values, self.size)
        on_roll = hints.roll[lister] & hints.facet[listed] & ~hints.roll[listed]
        roll = Pairs(ties.down.keys[on_roll], ties.down.values[on_roll]).best(self.size)
        self.folder = page_tree.directory
        self.folder_parent = take(unit, self._folder_parents(capture, page_tree), -1)
        # A tag's page belongs under the list of all tags, or else under its folder's page.
        self.shelf = np.where(roll >= 0, roll, np.where(hints.facet, self.folder_parent, self.top))
        holder = self.folder_parent[listed]
        self.holders_listed = Pairs.summed(lister, holder.clip(0))
        self.folder_sizes = np.bincount(self.folder[self.pages], minlength=self.folder.max() + 1)
        self.folder_listers = Pairs.summed(self.folder[listed], lister, ties.down.values)
        self.folder_links = Pairs.summed(self.folder[listed], lister)
        self.parent_columns = self._describe_pages(capture, hints)
        self.down_columns = _compact(self._describe_listings())
        self.up_columns = _compact(self._describe_labels())

    def _folder_parents(self, capture: Capture, page_tree: PageTree) -> Array:
        """Where both `dir/` and `dir.html` exist, the more linked one stands for the folder."""
        stand_in = np.arange(self.size)
        for directory in page_tree.directories[1:]:
            other = capture.find(f"{directory.url[:-1]}.html") if directory.page >= 0 else None
            if other is not None and self.standing[other] > self.standing[directory.page]:
                stand_in[directory.page] = other
        self.is_displaced = stand_in != np.arange(self.size)
        parent = take(stand_in, page_tree.parent, -1)
        return np.where(stand_in != np.arange(self.size), stand_in, parent)

    def _describe_pages(self, capture: Capture, hints: Hints) -> Columns:
        words = np.bincount(self.unit, [page.words for page in capture.pages], self.size)
        foremost = np.zeros(self.size)
        np.maximum.at(foremost, self.names.namesake, self.standing)
        listed, lister = unpack(self.ties.down.keys)
        # A hub reaches much of the site, and others list the same pages or it outlines them.
        nested = self.ties.is_nested[self.ties.down_rows(listed, lister)]
        shared = mean_by(lister, np.maximum(nested, 1 - self.listed.values), self.size)
        return {
            "root": np.arange(self.size) == self.editions.home,
            "hub": shared * self.fan_out / (len(self.pages) + _SMALL_SITE),
            "archive": self.archive,
            "displaced": self.is_displaced,
            "category": hints.category,
            "in_menu": self.ties.in_menu,
            "members": scaled(self.members),
            "member_share": self.members / (self.fan_out + 1),
            "wordy": scaled(words / (self.fan_out + 1) / _WORDS_PER_STEP),
            "paginated": (np.bincount(self.unit, minlength=self.size) > 1) / 2,
            "foremost": (self.standing + 1) / (foremost[self.names.namesake] + 1),
        }

    def _climb(self, start: Array, end: Array) -> Array:
        """1 if `end` is nearer to home, -1 if it is further."""
        climb: Array = np.sign(self.height[start] - self.height[end])
        return climb

    def _describe_listings(self) -> Columns:
        """Each link, read as a parent listing its page."""
        ties, sequence = self.ties, self.ties.sequence
        lists = ties.slot_mean(1 / ties.fan_out) * np.bincount(ties.slot)[ties.slot]
        reach = np.bincount(ties.slot, 1 / ties.fan_in)[ties.slot]  # the slot's distinct targets
        follows = np.sign(sequence.distance(ties.source, ties.target))
        # What is good in a list counts only as far as this link is an ordinary item of it.
        item = np.sqrt(ties.ordinary)
        return {
            "strength": ties.listing,
            "item": item,
            "nested": ties.is_nested,
            "headed": ties.is_headed,
            "step": ties.is_step,
            "aside": ties.aside,
            "leads": item * ties.has(Mark.LEADS | Mark.HEADING),
            "list_match": item * ties.list_mean(ties.match),
            "list_rarity": item * ties.list_mean(1 / ties.fan_in),
            "list_deeper": item * ties.list_mean(self._climb(ties.target, ties.source)).clip(0),
            "list_follows": item * ties.list_mean(follows),
            "list_opens": item * (ties.list_mean(ties.target == sequence.next[ties.source]) > 0),
            "list_prose": ties.list_mean(ties.has(Mark.PROSE)),
            "slot_rarity": item * ties.slot_mean(1 / ties.fan_in),
            "slot_reach": item * np.sqrt(reach / len(self.pages)),
            "slot_lists": item * scaled(lists - 1),
        }

    def _describe_labels(self) -> Columns:
        """Each link, read as a page naming its parent."""
        ties, label = self.ties, self.ties.labelling
        return {
            "strength": label,
            "step": ties.is_step,
            "prose": ties.has(Mark.PROSE),
            "current": ties.has(Mark.CURRENT) * (1 - ties.constancy),
            "first": label * (ties.place == 0),
            "shared": label * (1 - 1 / ties.fan_in),
            "slot_returned": label * ties.slot_mean(ties.returned),
            "slot_higher": label * ties.slot_mean(self._climb(ties.source, ties.target)),
        }

    def pairs_of(self, *offered: Array) -> tuple[Array, Array]:
        """Sorted pages and parents from these keys, with the root offered to every page."""
        keys = np.concatenate([*offered, pack(self.pages, self.top[self.pages])])
        child, parent = unpack(distinct(keys[keys >= 0]))
        valid = (self.unit[child] == child) & (self.unit[parent] == parent)
        valid &= (child != parent) & (child != self.root)
        valid &= self.editions.allow(child, parent) | (parent == self.top[child])
        return child[valid], parent[valid]

    def candidates(self, *offered: Array) -> tuple[Array, Array]:
        """A bounded number for each page, from every kind of evidence."""
        ties, pages = self.ties, self.pages
        lister = unpack(ties.down.keys)[1]
        promise = ties.down.values * (_LISTED + self.parent_columns["member_share"][lister]) ** 0.5
        folder_lister = self.folder_listers.best(len(self.folder_sizes))
        return self.pairs_of(
            *offered,
            Pairs(ties.down.keys, promise).top(_LISTERS),
            ties.up.top(_LABELS),
            ties.swept.top(2),
            pack(pages, self.shelf[pages]),
            self.nested.top(2),
            self.headed.top(1),
            self.names.contained.keys,
            self.names.numbered.keys,
            pack(pages, self.folder_parent[pages]),
            pack(pages, folder_lister[self.folder[pages]]),
            pack(pages, ties.sequence.previous[pages]),
        )

    def describe(self, child: Array, parent: Array) -> Columns:
        """The evidence for pairs that are sorted by page."""
        ties, is_root = self.ties, parent == self.top[child]
        down, up = ties.down_rows(child, parent), ties.up_rows(child, parent)
        columns = {f"parent.{name}": of[parent] for name, of in self.parent_columns.items()}
        columns |= {f"down.{name}": take(of, down) for name, of in self.down_columns.items()}
        columns |= {f"up.{name}": take(of, up) for name, of in self.up_columns.items()}
        nesting, strength = self.nested.get(child, parent), columns["down.strength"]
        columns |= {
            "down.share": self.listed.get(child, parent),
            "down.lists_cited": self._lists_cited(child, parent) * columns["down.item"],
            "up.mutual": np.sqrt(strength * columns["up.shared"]),
            "up.mutual_slot": np.sqrt(columns["down.item"] * columns["up.slot_returned"]),
            "root.in_menu": ties.in_menu[child] * is_root,
            "root.archive": self.archive[child] & (self.shelf[child] == parent),
            "down.swept": (ties.swept.get(child, parent) > 0) & self.sweeping[parent],
            "root.sweeping": self.sweeping[child] & is_root,
            "rank.higher": self._climb(child, parent),
            "rank.members": _ratio(self.members[parent], self.members[child]),
            "rank.linked": _ratio(self.fan_in[parent], self.fan_in[child]),
            "rank.reverse": self.listed.get(parent, child),
            "nesting.share": nesting,
            "nesting.listed": nesting * columns["down.item"],
            "nesting.heading": self.headed.get(child, parent),
            "nesting.reverse": self.nested.get(parent, child),
        }
        columns |= self._rivals(child, parent, down) | self._sequence(child, parent, strength)
        # Items are no further from home than their subcategory, if the category lists them too.
        for name in ("down.list_deeper", "rank.higher"):
            columns[name] = np.maximum(columns[name], 2 * columns["rivals.refines"] - 1)
        return columns | self._folder_mates(child, parent, down) | self._names(child, parent)

    def _lists_cited(self, child: Array, parent: Array) -> Array:
        """The share of the page's own links that the candidate lists too, beyond chance."""
        listed = sum(self.ties.down.get(cited[child], parent) > _LISTED for cited in self.cited)
        count = sum(cited[child] >= 0 for cited in self.cited)
        share: Array = listed / (count + 1 / 2) * (1 - self.fan_out[parent] / self.size) ** 2
        return share

    def _rivals(self, child: Array, parent: Array, own_row: Array) -> Columns:
        """How the candidate stands to the other pages that list the page."""
        ties = self.ties
        above, below, beside, wider, refines, refined = np.zeros((6, len(child)), np.float32)
        for listers in self.listers:
            rival = listers[child]
            row, to_candidate = ties.down_rows(child, rival), ties.down_rows(parent, rival)
            to_rival = ties.down_rows(rival, parent)
            strength = take(ties.listing, row)
            # Items of one list are siblings, however they link each other.
            is_peer = take(ties.list, to_candidate, -1) == take(ties.list, row, -2)
            is_own_peer = take(ties.list, to_rival, -1) == take(ties.list, own_row, -2)
            over = np.maximum(take(ties.listing, to_rival), self.nested.get(rival, parent))
            under = np.maximum(take(ties.listing, to_candidate), self.nested.get(parent, rival))
            focus = 1 - self.parent_columns["hub"][rival]
            span = _ratio(take(ties.fan_out, own_row), take(ties.fan_out, row))
            above = np.maximum(above, strength * over * ~is_own_peer * focus)
            below = np.maximum(below, strength * under * ~is_peer * (own_row >= 0))
            beside = np.maximum(beside, strength * is_peer * focus)
            wider = np.maximum(wider, span * take(self.down_columns["slot_lists"], row))
            # A category and its subcategory show the same item in a slot that the item lacks.
            slot = take(ties.slot, own_row, -1)
            alike = (slot == take(ties.slot, row, -2)) & (strength > _LISTED)
            is_akin = ties.has_slot(child, slot)
            is_under, is_over = under > _LISTED, over > _LISTED
            refines[alike & is_under & ~is_over & ~(is_peer & is_akin) & (span < 0)] = 1
            refined[alike & is_over & ~is_under & ~(is_own_peer & is_akin) & (span > 0)] = 1
        return {
            "rivals.refines": refines,
            "rivals.refined": refined,
            "rivals.above": above,
            "rivals.below": below,
            "rivals.beside": beside,
            "rivals.wider": wider,
        }

    def _sequence(self, child: Array, parent: Array, strength: Array) -> Columns:
        sequence, down = self.ties.sequence, self.ties.down
        distance = sequence.distance(parent, child)
        nearness = np.where((distance > 0) & (strength > _LISTED), 1 / distance.clip(1), 0)
        nearest = per_run(np.maximum, nearness, run_starts(child))
        return {
            "sequence.before": np.sign(distance) * (strength > _LISTED),
            "sequence.nearest": (nearness > 0) & (nearness == nearest),
            "sequence.lists_next": down.get(sequence.next[child], parent),
            "sequence.lists_previous": down.get(sequence.previous[child], parent),
        }

    def _folder_mates(self, child: Array, parent: Array, down: Array) -> Columns:
        folder = self.folder[child]
        mates = self.folder_links.get(folder, parent) - (down >= 0)
        others = self.folder_sizes[folder] - 1
        # Only a folder that is a small part of the site tells its pages from the rest.
        distinctive = 1 - self.folder_sizes[folder] / len(self.pages)
        return {
            "folder.same": (self.folder[parent] == folder) * distinctive,
            "folder.mates": distinctive * 2 * mates / (others + self.fan_out[parent] + 1),
        }

    def _names(self, child: Array, parent: Array) -> Columns:
        shared, of_page, of_parent = self.names.overlap(child, parent)
        return {
            "name.shared": shared.clip(max=1),
            "name.of_parent": of_parent,
            "name.extends": of_parent - of_page,
            "name.contained": self.names.contained.get(child, parent),
            "numbering": self.names.numbered.get(child, parent),
        }
