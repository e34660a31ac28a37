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
        self.slot_parents = np.sqrt(self.down_slot)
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
        inner = pages[
            (site.folder_parent[pages] != site.top[pages])
            & (site.folder_parent[pages] != site.root)
        ]
        holder = site.folder_parent[inner]
        agreed = chances.get(inner, holder)
        self.folder_trust = float(agreed.sum() + 1.5) / (len(inner) + 2)
        self.folders_used = float(np.interp(len(inner) / len(pages), (0.2, 0.6), (0, 1)))
        self.holder_trust = np.zeros(size)
        self.holder_trust[inner] = _others_mean(holder, agreed, self.folder_trust)
        self._read_folders(inner, holder)
        self.namesakes = self._name_votes()
        homely = ~(site.archive | site.sweeping)
        listed, lister = unpack(ties.down.keys)
        # How well each page is listed by one that is a parent of other pages too.
        self.housed = np.zeros(size)
        fit = self.down_list[ties.down_rows(listed, lister)] * homely[lister]
        np.maximum.at(self.housed, listed, fit)
        for pairs in (site.nested, self.best_up):
            np.maximum.at(
                self.housed, unpack(pairs.keys)[0], pairs.values * homely[unpack(pairs.keys)[1]]
            )
        self.is_swept = np.zeros(size, np.bool_)
        self.is_swept[unpack(ties.swept.keys)[0][site.sweeping[unpack(ties.swept.keys)[1]]]] = True
        self.peers_head = np.zeros(size)
        self.peers_head[pages] = _others_mean(
            self.best[pages], self.children[pages].clip(max=2) / 2, 0.5
        )
        self.trust = {
            "nesting": self._trust(site.nested.top(1)),
            "heading": self._trust(site.headed.top(1)),
            "name": self._trust(site.names.contained.top(1)),
        }
        named = self.namesakes.best(size)
        checked = (named >= 0) & (self.housed > 0.5)
        self.trust["namesakes"] = float((named == self.best)[checked].sum() / (checked.sum() + 5))
        chained = pages[ties.sequence.previous[pages] >= 0]
        follows = self._after_previous(chained, self.best[chained]) > 0
        self.chain_trust = float(follows.sum() / (len(chained) + 2))
        # A book's reading order and nested contents say more of its shape than its folders do.
        self.bookish = self.chain_trust * min(1, 3 * len(site.nested.top(1)) / len(pages))

    def _read_folders(self, inner: Array, holder: Array) -> None:
        site, ties = self.site, self.site.ties
        self.held = np.bincount(holder, minlength=site.size)
        # Folders that a site fills evenly, each with a page of its own, are its sections.
        outer = np.bincount(site.folder_parent[holder], minlength=site.size)
        is_holder = self.held > 0
        fellows = np.bincount(
            site.folder_parent[is_holder & (site.folder_parent >= 0)], minlength=site.size
        )
        spread = 1 - self.held[holder] / outer[site.folder_parent[holder]]
        self.parted = np.zeros(site.size)
        self.parted[inner] = (
            np.sqrt(spread) * (fellows[site.folder_parent[holder]] > 2) * ~site.archive[holder]
        )
        plainly = take(ties.ordinary, ties.down_rows(inner, holder)) > 0.3
        self.folders_list = float(plainly.sum() / (len(inner) + 2))
        # Pages under a page of their folder that holds no folder itself show a finer structure.
        best = self.best[inner]
        finer = (site.folder_parent[best] == holder) & (self.held[best] == 0)
        self.coarse = float((finer * self.sure[inner]).sum() / (len(inner) + 2))

    def _name_votes(self) -> Pairs:
        """Where the pages hang that share words with each page's name."""
        site, best = self.site, self.best
        is_voter = (best >= 0) & (best != site.top) & ~(site.archive | site.sweeping)[best]
        vote = self.sure * is_voter * (self.children[best] > 2)
        page, place = np.nonzero(site.names.cues)
        cue = site.names.cues[page, place]
        voting = vote[page] > 0
        # A listing's own name votes for it too: "Coats" for what is or starts with a coat.
        is_head = (
            (self.children > 2)
            & ~(site.archive | site.sweeping)
            & (site.editions.home != np.arange(site.size))
        )
        own = is_head[page] & (cue <= site.names.lead_offset)
        votes = Pairs.summed(
            np.r_[cue[voting], cue[own], cue[own] + site.names.lead_offset],
            np.r_[best[page[voting]], page[own], page[own]],
            np.r_[vote[page[voting]], np.full(2 * own.sum(), 2.0)],
        )
        cues = 2 * site.names.lead_offset + 1
        others = np.bincount(unpack(votes.keys)[0], votes.values, cues)[cue] - vote[page]
        rows = []
        for rank in range(2):
            parent = votes.best(cues, rank)[cue]
            share = (votes.get(cue, parent) - vote[page] * (best[page] == parent)) / (others + 0.5)
            kept = (parent >= 0) & (parent != page) & (share > 0.05)
            rows.append(
                (
                    page[kept],
                    parent[kept],
                    share[kept] ** 3 * np.where(cue[kept] > site.names.lead_offset, 3, 1),
                )
            )
        return Pairs.summed(*map(np.concatenate, zip(*rows, strict=True))).shares(0.05)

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
            self.namesakes.top(2),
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
            | self._folders(child, parent)
            | self._levels(child, parent)
        )
        chance = chances.get(child, parent)
        down, up = site.ties.down_rows(child, parent), site.ties.up_rows(child, parent)
        namesakes = self.namesakes.get(child, parent) * self.trust["namesakes"]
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
            "taught.peers": self.peers_head[parent] * (parent != site.top[child]),
            "neighbours.name": namesakes,
            "neighbours.name_alone": self.namesakes.get(child, parent)
            * (1 - self.housed[child])
            * self.is_swept[child],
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
            skips = np.maximum(skips, self._lists_below(rival, row, parent, own_row))
            lowest = np.maximum(lowest, self._lists_below(parent, own_row, rival, row))
        return {"levels.skips": skips, "levels.lowest": lowest}

    def _lists_below(self, lower: Array, lower_row: Array, upper: Array, upper_row: Array) -> Array:
        """How far two pages list the same one, and the first is a listing under the second."""
        ties = self.site.ties
        above = take(self.best, lower, -1)
        chance = self.chances.get(lower, upper) + take(self.sure, lower) * self.chances.get(
            above, upper
        )
        focus = (1 - self.site.parent_columns["hub"][lower]) ** 2
        # Items of one list are siblings, however they link each other.
        is_peer = take(ties.list, ties.down_rows(lower, upper), -1) == take(
            ties.list, upper_row, -2
        )
        fit = take(ties.ordinary, lower_row) * take(self.slot_parents, lower_row)
        below: Array = fit * focus * chance * (~is_peer & (upper_row >= 0))
        return below

    def _folders(self, child: Array, parent: Array) -> Columns:
        """The first round is blind to folder parents, so its agreement with them is a fair test."""
        site = self.site
        holder = site.folder_parent[child]
        inner = (holder == parent) & (parent != site.top[child])
        top = (holder == parent) & (parent == site.top[child])
        inside = (holder != site.top[child]) & (site.folder_parent[parent] == holder)
        across = 1 - site.holders_listed.get(parent, holder) / site.fan_out[parent].clip(1)
        flat = np.interp(self.coarse, (0.05, 0.2), (1, 0))
        tidy = np.interp(self.folder_trust, _TIDY, (0, 1)) * (1 - self.bookish)
        return {
            "folder.trusted": inner * self.holder_trust[child],
            "folder.tidy": (inner + top * self.folders_used) * tidy,
            "folder.parted": inner * self.parted[child] * flat,
            "folder.parted_within": (inner | inside) * self.parted[child],
            "folder.listing": (inner + top * self.folders_used) * self.folders_list * flat,
            "folder.elsewhere": (holder != parent) * (self.held[parent] > 1) * self.folders_used,
            "folder.across": across * ~(inner | inside) * self.parted[child],
            "folder.within": inner | inside,
            "folder.reverse": site.folder_parent[parent] == child,
        }
