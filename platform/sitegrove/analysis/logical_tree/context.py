"""What a first tree teaches: which of a site's habits lead to parents; where neighbours hang."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.logical_tree.features import Columns, Site, scaled
from sitegrove.analysis.sparse import (
    Array,
    Pairs,
    pack,
    run_starts,
    take,
    unpack,
)

_KEPT = 5  # candidates that go on to the second round
_ANCESTORS = 4
_TIDY = (0.4, 0.65)  # the agreement at which folders begin to count, and count fully


def _others_mean(groups: Array, values: Array, prior: float = 0.1) -> Array:
    """The mean over the rest of each row's group, drawn towards `prior` in a small one."""
    total = np.bincount(groups, values)[groups] - values + prior
    mean: Array = (total / np.bincount(groups)[groups]).astype(np.float32)
    return mean


def _mean_outside(groups: Array, parts: Array, values: Array) -> Array:
    """The mean over the other parts of each row's group, so that no list vouches for itself."""
    total = np.bincount(groups, values)[groups] - np.bincount(parts, values)[parts] + 0.3
    mean: Array = total / (np.bincount(groups)[groups] - np.bincount(parts)[parts] + 1)
    return mean.astype(np.float32)


class Context:
    """A site's evidence in the light of the chances that a first round gave."""

    def __init__(self, site: Site, chances: Pairs) -> None:
        self.site, self.chances = site, chances
        ties, size = site.ties, site.size
        self.best = chances.best(size)
        self.sure = chances.get(np.arange(size), self.best)
        self.children = np.bincount(unpack(chances.keys)[1], chances.values, size)
        downward = chances.get(ties.target, ties.source)
        upward = chances.get(ties.source, ties.target)
        self.down_slot = _mean_outside(ties.slot, ties.list, downward)
        self.down_list = _others_mean(ties.list, downward)
        self.up_slot = _others_mean(ties.slot, upward)
        self.up_place = _others_mean(ties.slot * 3 + ties.place.clip(max=2), upward)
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
        inner = pages[site.folder_parent[pages] != site.top[pages]]
        holder = site.folder_parent[inner]
        agreed = chances.get(inner, holder)
        self.folder_trust = float(agreed.sum() + 1.5) / (len(inner) + 2)
        self.folders_used = min(1, 2 * len(inner) / len(pages))
        self.holder_trust = np.zeros(size)
        self.holder_trust[inner] = _others_mean(holder, agreed, self.folder_trust)
        self.trust = {
            "nesting": self._trust(site.nested.top(1)),
            "heading": self._trust(site.headed.top(1)),
            "name": self._trust(site.names.contained.top(1)),
        }
        chained = pages[ties.sequence.previous[pages] >= 0]
        follows = self._after_previous(chained, self.best[chained]) > 0
        self.chain_trust = float(follows.sum() / (len(chained) + 2))
        # A book's reading order and nested contents say more of its shape than its folders do.
        self.bookish = self.chain_trust * min(1, 3 * len(site.nested.top(1)) / len(pages))

    def _trust(self, keys: Array) -> float:
        return float(self.chances.get(*unpack(keys)).sum() / (len(keys) + 2))

    @staticmethod
    def _best_slot(child: Array, parent: Array, trust: Array) -> Pairs:
        keys = pack(child, parent)
        order = np.lexsort((-trust, keys))
        rows = order[run_starts(keys[order])]
        return Pairs(keys[rows], trust[rows])

    def _votes(self, one: Array, other: Array, slot: Array) -> Pairs:
        """Where each page's partners hang, weighted by how often that slot pairs siblings."""
        weight = _others_mean(slot, self.best[one] == self.best[other]) ** 2
        page, partner, weight = np.r_[one, other], np.r_[other, one], np.r_[weight, weight]
        placed = (self.best[partner] >= 0) & (self.best[partner] != page)
        page, partner, weight = page[placed], partner[placed], weight[placed]
        return Pairs.summed(page, self.best[partner], weight * self.sure[partner]).shares(0.3)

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
        return site.pairs_of(
            *offered,
            self.chances.top(_KEPT),
            self.beside.top(1),
            self.around.top(1),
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
        columns = site.describe(child, parent) | self._folders(child, parent)
        chance = chances.get(child, parent)
        down, up = site.ties.down_rows(child, parent), site.ties.up_rows(child, parent)
        return columns | {
            "first.chance": chance,
            "first.reverse": chances.get(parent, child),
            "first.sibling": chances.get(child, self.best[parent]),
            "taught.children": scaled((self.children[parent] - chance).clip(0)),
            "taught.down_slot": self.best_down.get(child, parent),
            "taught.down_list": take(self.down_list, down),
            "taught.up_place": self.best_up.get(child, parent),
            "taught.up_slot": take(self.up_slot, up),
            "taught.nesting": columns["nesting.share"] * self.trust["nesting"],
            "taught.heading": columns["nesting.heading"] * self.trust["heading"],
            "taught.name": columns["name.contained"] * self.trust["name"],
            "neighbours.beside": self.beside.get(child, parent),
            "neighbours.around": self.around.get(child, parent),
            "neighbours.folder": self._folder_vote(child, parent) * self.folders_agree,
            "neighbours.previous": chances.get(sequence.previous[child], parent) * self.chain_trust,
            "neighbours.next": chances.get(sequence.next[child], parent) * self.chain_trust,
            "sequence.fits": self._after_previous(child, parent) * self.chain_trust,
        }

    def _folders(self, child: Array, parent: Array) -> Columns:
        """The first round is blind to folder parents, so its agreement with them is a fair test."""
        site = self.site
        holder = site.folder_parent[child]
        inner = (holder == parent) & (parent != site.top[child])
        top = (holder == parent) & (parent == site.top[child])
        inside = (holder != site.top[child]) & (site.folder_parent[parent] == holder)
        tidy = np.interp(self.folder_trust, _TIDY, (0, 1)) * (1 - self.bookish)
        return {
            "folder.trusted": inner * self.holder_trust[child],
            "folder.tidy": (inner + top * self.folders_used) * tidy,
            "folder.within": inner | inside,
            "folder.reverse": site.folder_parent[parent] == child,
        }
