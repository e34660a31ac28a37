"""What a first tree teaches: which of a site's habits lead to parents; where neighbours hang."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.logical_tree.features import Columns, Site, scaled
from sitegrove.analysis.logical_tree.first_tree import FirstTree, mean_outside, others_mean, rate
from sitegrove.analysis.logical_tree.folders import Folders
from sitegrove.analysis.logical_tree.namesakes import namesake_votes
from sitegrove.analysis.sparse import Array, Pairs, pack, run_starts, take, unpack

_KEPT = 5  # candidates that go on to the second round
_ANCESTORS = 4  # of the previous page, which may be the parent in a reading order
_PLACES = 3  # in a list of labels: the first, the second, and any later one
_ABSTAINING = 0.3  # votes that go to no page, so that one neighbour proves little
_HOUSED = 0.5  # from here a page has a home by its links, against which names can be checked
_PRESUMED_MISSES = 5  # before names are trusted
_NESTED_IN_BOOKS = 1 / 3  # the share of nested pages from which a site is wholly like a book


class Context:
    """A site's evidence in the light of the chances that a first round gave."""

    def __init__(self, site: Site, chances: Pairs) -> None:
        self.site, self.chances = site, chances
        ties, size = site.ties, site.size
        first = FirstTree(chances, size)
        self.best, self.sure, self.children = first.best, first.sure, first.children
        downward = chances.get(ties.target, ties.source)
        upward = chances.get(ties.source, ties.target)
        self.down_slot = mean_outside(ties.slot, ties.list, downward)
        self.down_list = others_mean(ties.list, downward)
        # The share of a slot's targets that hang from one of the pages that list them there.
        targets = np.bincount(ties.slot, 1 / ties.fan_in)[ties.slot]
        self.slot_houses = np.bincount(ties.slot, downward)[ties.slot] / (targets + 1)
        self.up_slot = others_mean(ties.slot, upward)
        self.up_place = others_mean(ties.slot * _PLACES + ties.place.clip(max=_PLACES - 1), upward)
        self.best_down = self._best_slot(ties.target, ties.source, self.down_slot)
        self.best_up = self._best_slot(ties.source, ties.target, self.up_place)

        # Items beside each other in a list, and pages that link each other, may be siblings.
        beside = np.flatnonzero(ties.list[1:] == ties.list[:-1])
        self.beside = self._votes(ties.target[beside], ties.target[beside + 1], ties.slot[beside])
        self.around = self._votes(ties.source, ties.target, ties.slot)
        pages = site.pages
        self.in_folder = Pairs.summed(site.folder[pages], self.best[pages], self.sure[pages])
        mates = self._folder_vote(pages, self.best[pages])
        self.folders_agree = float(mates.mean()) * (1 - site.folder_sizes.max() / len(pages))
        self.peers_head = np.zeros(size)
        heads = self.children[pages].clip(max=2) / 2
        self.peers_head[pages] = others_mean(self.best[pages], heads, prior=0.5)

        self.outsider = self._outsiders()
        self.slot_owners = Pairs.summed(ties.slot, ties.source, downward).shares(_ABSTAINING)
        self.namesakes, housed = namesake_votes(site, first, self.outsider), self._housed()
        named = self.namesakes.best(size)
        is_item = (self.children < 1) & ~(site.archive | site.sweeping | site.category)
        self.homeless = (1 - housed) * (ties.swept_slot >= 0) * is_item
        checked = (named >= 0) & (housed > _HOUSED)
        self.trust = {
            "nesting": self._trust(site.nested),
            "heading": self._trust(site.headed),
            "name": self._trust(site.names.contained),
            "namesakes": rate((named == self.best)[checked], cases=_PRESUMED_MISSES),
        }
        chained = pages[ties.sequence.previous[pages] >= 0]
        self.chain_trust = rate(self._after_previous(chained, self.best[chained]))
        # A book's reading order and nested contents say more of its shape than its folders do.
        nested = min(1, len(site.nested.top(1)) / len(pages) / _NESTED_IN_BOOKS)
        self.folders = Folders(site, first, bookish=self.chain_trust * nested)

    def _outsiders(self) -> Array:
        """How far each link borrows the slot of the menu's categories, from outside them.

        A gift guide shows products as the shelves do. A shelf that the menu lacks does so too,
        but it lies under a page that has the same slot.
        """
        ties = self.site.ties
        in_menu = ties.is_in_menu[ties.source]
        is_under = np.zeros(len(in_menu), np.bool_)
        for above in self._line_above(ties.source)[1:]:
            is_under |= ties.has_slot(above, ties.slot) & (above != self.site.top[ties.source])
        is_home = ties.source == self.site.editions.home[ties.source]
        outsider: Array = ties.slot_mean(in_menu) * ~(in_menu | is_under | is_home)
        return outsider

    def _housed(self) -> Array:
        """How well each page is tied to one that does not cut across the site."""
        site, ties = self.site, self.site.ties
        fit = np.maximum(self.down_list, self.slot_houses * ties.ordinary) * (1 - self.outsider)
        listed = Pairs(ties.down.keys, fit[ties.down_rows(*unpack(ties.down.keys))])
        housed = np.zeros(site.size)
        for pairs in (listed, site.nested, self.best_up):
            page, other = unpack(pairs.keys)
            np.maximum.at(housed, page, pairs.values * ~(site.archive | site.sweeping)[other])
        return housed

    def _trust(self, evidence: Pairs) -> float:
        return rate(self.chances.get(*unpack(evidence.top(1))))

    @staticmethod
    def _best_slot(child: Array, parent: Array, trust: Array) -> Pairs:
        keys = pack(child, parent)
        order = np.lexsort((-trust, keys))
        rows = order[run_starts(keys[order])]
        return Pairs(keys[rows], trust[rows])

    def _votes(self, one: Array, other: Array, slot: Array) -> Pairs:
        """Where each page's partners hang, weighted by how often that slot pairs siblings."""
        weight = others_mean(slot, self.best[one] == self.best[other]) ** 2
        page, partner, weight = np.r_[one, other], np.r_[other, one], np.r_[weight, weight]
        placed = (self.best[partner] >= 0) & (self.best[partner] != page)
        page, partner, weight = page[placed], partner[placed], weight[placed]
        return Pairs.summed(page, self.best[partner], weight * self.sure[partner]).shares(
            _ABSTAINING
        )

    def _folder_vote(self, child: Array, parent: Array) -> Array:
        folder = self.site.folder[child]
        votes = self.in_folder.get(folder, parent) - self.sure[child] * (self.best[child] == parent)
        share: Array = votes / self.site.folder_sizes[folder]
        return share

    def _line_above(self, page: Array) -> list[Array]:
        line = [page]
        for _ in range(_ANCESTORS):
            line.append(take(self.best, line[-1], -1))
        return line

    def _after_previous(self, child: Array, parent: Array) -> Array:
        """Whether the candidate is the previous page or above it, as a depth-first order needs."""
        line = self._line_above(self.site.ties.sequence.previous[child])
        found: Array = np.any([above == parent for above in line], axis=0)
        return found

    def candidates(self, *offered: Array) -> tuple[Array, Array]:
        """The first round's best, and the parents of each page's neighbours."""
        site, pages = self.site, self.site.pages
        previous, following = site.ties.sequence.previous[pages], site.ties.sequence.next[pages]
        owners = self.slot_owners.best(site.ties.slots)
        return site.pairs_of(
            *offered,
            self.chances.top(_KEPT),
            self.beside.top(1),
            self.around.top(1),
            self.namesakes.top(2),
            pack(pages, take(owners, site.ties.swept_slot[pages], -1)),
            self.best_down.top(1),
            self.best_up.top(1),
            pack(pages, site.folder_parent[pages]),
            pack(pages, take(self.best, previous, -1)),
            pack(pages, take(self.best, following, -1)),
            pack(pages, self.in_folder.best(len(site.folder_sizes))[site.folder[pages]]),
        )

    def describe(self, child: Array, parent: Array) -> Columns:
        """The site's evidence for pairs that are sorted by page, and the first tree's."""
        site, chances, sequence = self.site, self.chances, self.site.ties.sequence
        columns = (
            site.describe(child, parent)
            | self.folders.describe(child, parent)
            | self._levels(child, parent)
        )
        chance = chances.get(child, parent)
        down, up = site.ties.down_rows(child, parent), site.ties.up_rows(child, parent)
        namesakes = self.namesakes.get(child, parent)
        owner = self.slot_owners.get(site.ties.swept_slot[child], parent)
        return columns | {
            "first.chance": chance,
            "first.reverse": chances.get(parent, child),
            "first.sibling": chances.get(child, self.best[parent]),
            "taught.children": scaled((self.children[parent] - chance).clip(0)),
            "taught.down_slot": self.best_down.get(child, parent),
            "taught.down_list": take(self.down_list, down),
            "taught.outsider": take(self.outsider, down),
            "taught.up_place": self.best_up.get(child, parent),
            "taught.up_slot": take(self.up_slot, up),
            "taught.nesting": columns["nesting.share"] * self.trust["nesting"],
            "taught.heading": columns["nesting.heading"] * self.trust["heading"],
            "taught.name": columns["name.contained"] * self.trust["name"],
            "taught.peers": self.peers_head[parent] * (parent != site.top[child]),
            "neighbours.name": namesakes * self.trust["namesakes"],
            "neighbours.name_alone": namesakes * self.homeless[child],
            "neighbours.kind": owner**2 * self.homeless[child],
            "neighbours.beside": self.beside.get(child, parent),
            "neighbours.around": self.around.get(child, parent),
            "neighbours.folder": self._folder_vote(child, parent) * self.folders_agree,
            "neighbours.previous": chances.get(sequence.previous[child], parent) * self.chain_trust,
            "neighbours.next": chances.get(sequence.next[child], parent) * self.chain_trust,
            "sequence.fits": self._after_previous(child, parent) * self.chain_trust,
        }

    def _levels(self, child: Array, parent: Array) -> Columns:
        """A department often shows what its shelves do. The page then belongs on the shelf."""
        site, ties = self.site, self.site.ties
        own_row = ties.down_rows(child, parent)
        skips, lowest = np.zeros((2, len(child)), np.float32)
        for listers in site.listers:
            rival = listers[child]
            row = ties.down_rows(child, rival)
            skips = np.maximum(skips, self._lists_below(child, rival, row, parent, own_row))
            lowest = np.maximum(lowest, self._lists_below(child, parent, own_row, rival, row))
        # The middle one of three levels is lower than the top, and still not the lowest.
        return {"levels.skips": skips, "levels.lowest": (lowest - skips).clip(0)}

    def _lists_below(
        self, child: Array, lower: Array, lower_row: Array, upper: Array, upper_row: Array
    ) -> Array:
        """How far two pages list the same one, and the first is a listing under the second."""
        ties = self.site.ties
        above = take(self.best, lower, -1)
        chance = self.chances.get(lower, upper) + take(self.sure, lower) * self.chances.get(
            above, upper
        )
        focus = (1 - self.site.parent_columns["hub"][lower]) ** 2
        # Items of one list are siblings, unless one has a kind of list that the other lacks.
        is_peer = take(ties.list, ties.down_rows(lower, upper), -1) == take(
            ties.list, upper_row, -2
        )
        is_peer &= ties.has_slot(child, take(ties.slot, lower_row, -1))
        fit = take(ties.ordinary, lower_row) * take(self.slot_houses, lower_row)
        fit = fit * (1 - self.site.nested.get(child, upper))  # an outline shows every level
        below: Array = fit * focus * chance * (~is_peer & (upper_row >= 0))
        return below
