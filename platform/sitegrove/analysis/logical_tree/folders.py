"""How far a site's folders are its sections, judged by a first tree that was blind to them.

The constants here are set by judgement. They only shape the evidence, whose weights are learned.
"""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.logical_tree.features import Columns, Site
from sitegrove.analysis.logical_tree.first_tree import FirstTree, others_mean, rate
from sitegrove.analysis.sparse import Array, take

# Each pair holds the values at which a sign begins to count, and counts fully.
_TIDY = (0.4, 0.65)  # the first tree's agreement with the folders
_USED = (0.2, 0.6)  # the share of the pages that lie in a folder with a page of its own
_COARSE = (0.05, 0.2)  # the share of those that hang from a plain page of their folder
_PRESUMED_AGREEMENT = 0.75  # of a site with too few folders to tell
_FEWEST_FELLOWS = 3  # folders side by side that divide their parent folder
_PLAINLY_LISTED = 0.3  # how ordinary an item the page must be in its folder's list


class Folders:
    """A *holder* is the page that stands for the folder in which another lies."""

    def __init__(self, site: Site, first: FirstTree, bookish: float) -> None:
        self.site = site
        holder = site.folder_parent[site.pages]
        inner = site.pages[(holder != site.top[site.pages]) & (holder != site.root)]
        holder = site.folder_parent[inner]
        self.held = np.bincount(holder, minlength=site.size)
        self.used = float(np.interp(len(inner) / len(site.pages), _USED, (0, 1)))

        agreed = first.chances.get(inner, holder)
        agreement = rate(agreed, _PRESUMED_AGREEMENT)
        self.tidy = np.interp(agreement, _TIDY, (0, 1)) * (1 - bookish)
        self.trusted = np.zeros(site.size)
        self.trusted[inner] = others_mean(holder, agreed, agreement)
        self.parted = np.zeros(site.size)
        self.parted[inner] = self._partition(holder)
        rows = site.ties.down_rows(inner, holder)
        self.listing = rate(take(site.ties.ordinary, rows) > _PLAINLY_LISTED)

        # Pages under a page of their folder that holds no folder itself show a finer structure.
        best = first.best[inner]
        finer = (site.folder_parent[best] == holder) & (self.held[best] == 0)
        self.whole = np.interp(rate(finer * first.sure[inner]), _COARSE, (1, 0))

    def _partition(self, holder: Array) -> Array:
        """How far each holder is one of several among which a site spreads its pages evenly."""
        site = self.site
        above = site.folder_parent[holder]
        spread = 1 - self.held[holder] / np.bincount(above)[above]
        fellows = np.bincount(site.folder_parent[self.held > 0])
        parted: Array = (
            np.sqrt(spread) * (fellows[above] >= _FEWEST_FELLOWS) * ~site.archive[holder]
        )
        return parted

    def describe(self, child: Array, parent: Array) -> Columns:
        site = self.site
        holder, parted = site.folder_parent[child], self.parted[child]
        inner = (holder == parent) & (parent != site.top[child])
        holds = inner + self.used * ((holder == parent) & (parent == site.top[child]))
        within = inner | ((holder != site.top[child]) & (site.folder_parent[parent] == holder))
        across = 1 - site.holders_listed.get(parent, holder) / site.fan_out[parent].clip(1)
        return {
            "folder.trusted": inner * self.trusted[child],
            "folder.tidy": holds * self.tidy,
            "folder.parted": inner * parted * self.whole,
            "folder.parted_within": within * parted,
            "folder.listing": holds * self.listing * self.whole,
            "folder.elsewhere": (holder != parent) * (self.held[parent] > 1) * self.used,
            "folder.across": across * ~within * parted,
            "folder.within": within,
            "folder.reverse": site.folder_parent[parent] == child,
        }
