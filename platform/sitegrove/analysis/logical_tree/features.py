"""Candidate parents, and the evidence for each that needs no tree yet."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.logical_tree.names import Names
from sitegrove.analysis.logical_tree.pairs import (
    Array,
    Pairs,
    distinct,
    pack,
    per_run,
    run_starts,
    take,
    unpack,
)
from sitegrove.analysis.logical_tree.ties import Ties
from sitegrove.results.arrays import Ints
from sitegrove.results.structure import PageTree
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Mark

Columns = dict[str, Array]

_LISTERS, _LABELS, _RIVALS = 8, 5, 3
# These also count as their distance from the best value among the page's candidates.
_COMPARED = (
    "down.strength", "down.match", "down.rarity", "down.slot_rarity", "down.list_match",
    "up.strength", "name.shared", "parent.members", "folder.mates", "sequence.nearness",
    "listed.narrowness", "listed.height", "listed.follows",
)  # fmt: skip


class Site:
    """Everything that is known of a site's pairs of pages before any parent is chosen."""

    def __init__(self, capture: Capture, unit: Ints, page_tree: PageTree) -> None:
        self.size, self.root, self.unit = len(unit), capture.root, unit
        self.names = Names(capture)
        self.ties = ties = Ties(capture, unit, self.names)
        heads = unit == np.arange(self.size)
        self.pages = np.flatnonzero(heads & (np.arange(self.size) != self.root)).astype(np.int32)
        self.folder = page_tree.directory
        self.folder_parent = take(unit, page_tree.parent, -1)
        self.nested, self.headed = ties.nested.shares(), ties.headed.shares(1)
        self.listers = [ties.down.best(self.size, place) for place in range(_RIVALS)]
        self.listed = ties.down.shares(0.05)
        listed, lister = unpack(ties.down.keys)
        self.folder_sizes = np.bincount(self.folder[self.pages], minlength=self.folder.max() + 1)
        self.folder_listers = Pairs.summed(self.folder[listed], lister, ties.down.values)
        self.folder_links = Pairs.summed(self.folder[listed], lister)
        self.fan_out = np.bincount(lister, minlength=self.size)
        self.fan_in = np.bincount(listed, minlength=self.size)
        self.members = np.bincount(lister, self.listed.values, self.size)
        self.parent_columns = self._describe_pages(capture)
        self.row_columns = self._describe_rows()
        # Folders mean something where their pages link to what lies in them.
        inner = self.pages[self.folder_parent[self.pages] != self.root]
        tied = ties.down.find(inner, self.folder_parent[inner]) >= 0
        self.folders_linked = float(tied.sum() / (len(inner) + 2))
        self.folders_used = len(inner) / max(1, len(self.pages))

    def _describe_pages(self, capture: Capture) -> Columns:
        words = np.bincount(self.unit, [page.words for page in capture.pages])
        words = np.pad(words, (0, self.size - len(words)))
        standing = self.fan_in + self.ties.in_menu * self.size
        foremost = np.zeros(self.size)
        np.maximum.at(foremost, self.names.namesake, standing)
        return {
            "root": np.arange(self.size) == self.root,
            "in_menu": self.ties.in_menu,
            "members": np.log1p(self.members),
            "member_share": self.members / (self.fan_out + 1),
            "coverage": self.fan_out / (len(self.pages) + 20),
            "words_per_link": np.log1p(words / (self.fan_out + 1)),
            "paginated": np.bincount(self.unit, minlength=self.size) > 1,
            "foremost": (standing + 1) / (foremost[self.names.namesake] + 1),
        }

    def _describe_rows(self) -> Columns:
        ties, sequence = self.ties, self.ties.sequence
        ahead = sequence.distance(ties.source, ties.target)
        return {
            "match": ties.match,
            "constancy": ties.constancy,
            "step": ties.is_step,
            "prose": ties.has(Mark.PROSE),
            "fragment": ties.has(Mark.FRAGMENT),
            "current": ties.has(Mark.CURRENT),
            "leads": ties.has(Mark.LEADS | Mark.HEADING),
            "nested": ties.is_nested,
            "headed": ties.is_headed,
            "aside": ties.aside,
            "length": ties.fan_out,
            "place": ties.place.astype(np.float32),
            "rarity": 1 / ties.fan_in,
            "list_match": ties.list_mean(ties.match),
            "list_rarity": ties.list_mean(1 / ties.fan_in),
            "list_deeper": ties.list_mean(ties.clicks[ties.target] > ties.clicks[ties.source]),
            "list_follows": ties.list_mean(np.sign(ahead)),
            "list_opens": ties.list_mean(ties.target == sequence.next[ties.source]) > 0,
            "list_prose": ties.list_mean(ties.has(Mark.PROSE)),
            "slot_rarity": ties.slot_mean(1 / ties.fan_in),
            "slot_brevity": ties.slot_mean(1 / ties.fan_out),
            "slot_returned": ties.slot_mean(ties.returned),
            "slot_lists": ties.slot_mean(1 / ties.fan_out) * np.bincount(ties.slot)[ties.slot],
            "slot_higher": ties.slot_mean(
                np.sign(ties.clicks[ties.source] - ties.clicks[ties.target])
            ),
        }

    def pairs_of(self, *offered: Array) -> tuple[Array, Array]:
        """Sorted pages and parents from these keys, with the root offered to every page."""
        keys = np.concatenate([*offered, pack(self.pages, np.full_like(self.pages, self.root))])
        child, parent = unpack(distinct(keys[keys >= 0]))
        valid = (self.unit[child] == child) & (self.unit[parent] == parent)
        valid &= (child != parent) & (child != self.root)
        return child[valid], parent[valid]

    def candidates(self, *offered: Array) -> tuple[Array, Array]:
        """A bounded number for each page, from every kind of evidence."""
        ties, pages = self.ties, self.pages
        lister = unpack(ties.down.keys)[1]
        promise = ties.down.values * (0.1 + self.parent_columns["member_share"][lister]) ** 0.5
        folder_lister = self.folder_listers.best(len(self.folder_sizes))
        return self.pairs_of(
            *offered,
            Pairs(ties.down.keys, promise).top(_LISTERS),
            ties.up.top(_LABELS),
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
        ties = self.ties
        down, up = ties.down_rows(child, parent), ties.up_rows(child, parent)
        columns = {f"parent.{name}": of[parent] for name, of in self.parent_columns.items()}
        columns |= {f"down.{name}": take(self.row_columns[name], down, -1) for name in _DOWN}
        columns |= {f"up.{name}": take(self.row_columns[name], up, -1) for name in _UP}
        columns["down.strength"] = strength = take(ties.listing, down)
        columns["down.share"] = self.listed.get(child, parent)
        columns["up.strength"] = take(ties.labelling, up)
        columns["mutual"] = np.sqrt(strength * columns["up.strength"])
        columns["page.in_menu"] = ties.in_menu[child]
        columns["higher"] = (ties.clicks[child] - ties.clicks[parent]).clip(-2, 2)
        columns["more_members"] = np.log((self.members[parent] + 1) / (self.members[child] + 1))
        columns["more_linked"] = np.log((self.fan_in[parent] + 1) / (self.fan_in[child] + 1))
        columns["reverse"] = self.listed.get(parent, child)
        columns["nesting.share"] = self.nested.get(child, parent)
        columns["nesting.heading"] = self.headed.get(child, parent)
        columns["nesting.reverse"] = self.nested.get(parent, child)
        starts = run_starts(child)
        columns["nesting.elsewhere"] = (
            per_run(np.maximum, columns["nesting.share"], starts) - columns["nesting.share"]
        )
        # Among those that list the page well, the parent is often the narrowest or the nearest.
        lists = (strength > 0.03) & (strength >= 0.4 * per_run(np.maximum, strength, starts))
        columns["listed.narrowness"] = np.where(lists, -np.log1p(self.fan_out[parent]), -15)
        columns["listed.height"] = np.where(lists, -ties.clicks[parent].clip(max=9), -15)
        columns["listed.follows"] = np.where(lists, columns["down.list_follows"], -2)
        columns |= self._rivals(child, parent) | self._sequence(child, parent, strength)
        columns |= self._folders(child, parent, down) | self._names(child, parent)
        for name in _COMPARED:
            columns[f"{name}.behind"] = columns[name] - per_run(np.maximum, columns[name], starts)
        return columns

    def _rivals(self, child: Array, parent: Array) -> Columns:
        """Whether the candidate lists, or is listed by, another page that lists the page."""
        down = self.ties.down
        above, below = np.zeros((2, len(child)), np.float32)
        for listers in self.listers:
            rival = listers[child]
            strength = down.get(child, rival)
            above = np.maximum(above, strength * down.get(rival, parent))
            below = np.maximum(below, strength * down.get(parent, rival))
        return {"rivals.above": above, "rivals.below": below}

    def _sequence(self, child: Array, parent: Array, strength: Array) -> Columns:
        sequence, down = self.ties.sequence, self.ties.down
        distance = sequence.distance(parent, child)
        return {
            "sequence.previous": sequence.previous[child] == parent,
            "sequence.before": np.sign(distance),
            "sequence.nearness": np.where(
                (distance > 0) & (strength > 0.03), 1 / np.log2(1 + distance.clip(1)), 0
            ),
            "sequence.lists_next": down.get(sequence.next[child], parent),
            "sequence.lists_previous": down.get(sequence.previous[child], parent),
        }

    def _folders(self, child: Array, parent: Array, down: Array) -> Columns:
        holds = self.folder_parent[child] == parent
        inner = holds & (parent != self.root)
        folder = self.folder[child]
        mates = self.folder_links.get(folder, parent) - (down >= 0)
        others = self.folder_sizes[folder] - 1
        # Only a folder that is a small part of the site tells its pages from the rest.
        distinctive = 1 - self.folder_sizes[folder] / len(self.pages)
        return {
            "folder.parent": inner,
            "folder.linked": inner * self.folders_linked,
            "folder.used": holds * self.folders_used,
            "folder.reverse": self.folder_parent[parent] == child,
            "folder.same": (self.folder[parent] == folder) * distinctive,
            "folder.mates": distinctive * 2 * mates / (others + self.fan_out[parent] + 1),
        }

    def _names(self, child: Array, parent: Array) -> Columns:
        shared, of_page, of_parent = self.names.overlap(child, parent)
        numbered = self.names.numbered.get(child, parent)
        return {
            "name.shared": shared,
            "name.of_parent": of_parent,
            "name.extends": of_parent - of_page,
            "name.contained": self.names.contained.get(child, parent),
            "numbering": numbered,
            "numbering.elsewhere": per_run(np.maximum, numbered, run_starts(child)) - numbered,
        }


_DOWN = (
    "match", "constancy", "step", "prose", "fragment", "leads", "nested", "headed", "aside",
    "length", "rarity", "list_match", "list_rarity", "list_deeper", "list_follows", "list_opens",
    "list_prose", "slot_rarity", "slot_brevity", "slot_returned", "slot_lists", "slot_higher",
)  # fmt: skip
_UP = (
    "match", "constancy", "step", "prose", "current", "aside", "length", "place", "rarity",
    "slot_rarity", "slot_brevity", "slot_returned", "slot_higher",
)  # fmt: skip
