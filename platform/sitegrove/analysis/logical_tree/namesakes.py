"""Where the pages hang whose names share a word: a sold-out coat belongs with the other coats.

The constants here are set by judgement. They only shape the evidence, whose weights are learned.
"""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.logical_tree.features import Site
from sitegrove.analysis.logical_tree.first_tree import FirstTree
from sitegrove.analysis.sparse import Array, Pairs, take, unpack

_FEW_CHILDREN = 2  # a page with no more is no listing
_OWN_VOTE = 2.0  # of a listing for the words of its own name, where a member's is 1
_ABSTAINING = 0.5  # votes that go to no page, so that a rare word proves little
_PARENTS_PER_WORD = 2
_LEAST_SHARE = 0.05
_SHARPNESS = 3  # a word that leads to one place outweighs many that lead anywhere
_LEAD_WEIGHT = 3  # the first word often says what kind of thing a product is


def namesake_votes(site: Site, first: FirstTree, outsider: Array) -> Pairs:
    """For each page, the share of its name's evidence that points to each parent.

    `outsider` says of each link how far its source is a round-up, whose items have no vote.
    """
    best, lead = first.best, site.names.lead_offset
    is_listing = (first.children > _FEW_CHILDREN) & ~(site.archive | site.sweeping)
    is_listing &= site.editions.home != np.arange(site.size)
    vote = first.sure * (best >= 0) * is_listing[best]
    vote *= 1 - take(outsider, site.ties.down_rows(np.arange(site.size), best))
    page, place = np.nonzero(site.names.cues)
    cue = site.names.cues[page, place]
    voting, own = vote[page] > 0, is_listing[page] & (cue <= lead)
    votes = Pairs.summed(
        np.r_[cue[voting], cue[own], cue[own] + lead],
        np.r_[best[page[voting]], page[own], page[own]],
        np.r_[vote[page[voting]], np.full(2 * own.sum(), _OWN_VOTE)],
    )
    cues = 2 * lead + 1
    others = np.bincount(unpack(votes.keys)[0], votes.values, cues)[cue] - vote[page]
    rows = []
    for rank in range(_PARENTS_PER_WORD):
        parent = votes.best(cues, rank)[cue]
        given = votes.get(cue, parent) - vote[page] * (best[page] == parent)
        share = given / (others + _ABSTAINING)
        weight = share**_SHARPNESS * np.where(cue > lead, _LEAD_WEIGHT, 1)
        kept = (parent >= 0) & (parent != page) & (share > _LEAST_SHARE)
        rows.append((page[kept], parent[kept], weight[kept]))
    return Pairs.summed(*map(np.concatenate, zip(*rows, strict=True))).shares(_LEAST_SHARE)
