"""The paper's rules for choosing a parent (docs/method.md#the-papers-rules).

The `center-scores` and `parent-by-rules` queries do the same in Cypher.
"""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.logical_tree.choices import Choices
from sitegrove.analysis.metrics import click_depths
from sitegrove.analysis.roles import outward_indexes
from sitegrove.analysis.sparse import Array, pack, ranks
from sitegrove.results.arrays import Ints
from sitegrove.settings.tree import TreeSettings
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.urls import folder_of, without_index_file

# Rules rank candidates and do not weigh them, so they claim no more than an even chance.
UNMEASURED = 0.5
_CANDIDATES = 4
# By the kind of the candidate's link to the page, and of the page's link to the candidate.
_FROM = {Kind.FRAME: 8, Kind.DOWNWARD: 7, Kind.HORIZONTAL: 5, Kind.CROSSWISE: 3, Kind.UPWARD: 1}
_TO = {Kind.UPWARD: 6, Kind.HORIZONTAL: 4, Kind.CROSSWISE: 2}
_HUB_SHARE = 0.5
_HUB_PAGES = 30
_WORDS_PER_LINK = 20  # a page with this much text for each lower page is half as brief as can be


def center_scores(capture: Capture, settings: TreeSettings) -> Array:
    """How like a center each page is: by its links, the length of its text, its name and place."""
    links, size, clicks = capture.page_links, len(capture.pages), _clicks(capture)
    leads_down = clicks[links["target"]] > clicks[links["source"]]
    leads_down |= links["kind"] == Kind.DOWNWARD
    lower = np.bincount(links["source"][leads_down & ~links["template"]], minlength=size)
    words = np.array([page.words for page in capture.pages])
    scores: Array = (
        settings.center_links_weight * np.log1p(lower)
        + settings.center_brevity_weight * lower / (1 + lower + words / _WORDS_PER_LINK)
        + settings.center_name_weight * _named_as_index(capture)
        + settings.center_position_weight / (1 + clicks)
    )
    return scores


def _clicks(capture: Capture) -> Ints:
    """Click depths. A page that no route reaches lies below all others."""
    links, size = capture.page_links, len(capture.pages)
    clicks = click_depths(size, capture.root, links["source"], links["target"])
    clicks[clicks < 0] = size
    return clicks


def _named_as_index(capture: Capture) -> Array:
    return np.array([without_index_file(page.url).endswith("/") for page in capture.pages])


def choose_by_rules(capture: Capture, unit: Ints, settings: TreeSettings) -> Choices:
    """Rank link neighbours by the kind of link, then by nearness, then as centers."""
    size, root, links = len(unit), capture.root, capture.page_links
    clicks, named = _clicks(capture), _named_as_index(capture)
    center = center_scores(capture, settings)
    level = np.array([folder_of(page.url).count("/") for page in capture.pages])
    hub = np.bincount(links["source"], minlength=size) > max(_HUB_PAGES, _HUB_SHARE * size)
    apart = outward_indexes(capture) | (hub & ~named)
    links = links[unit[links["source"]] != unit[links["target"]]]
    source, target = unit[links["source"]], unit[links["target"]]

    def preference(table: dict[Kind, int]) -> Array:
        ranked: Array = np.array([table.get(kind, 0) for kind in Kind], np.int8)[links["kind"]]
        return ranked

    pages = np.flatnonzero(unit == np.arange(size)).astype(np.int32)
    child = np.r_[target, source, pages]
    parent = np.r_[source, target, np.full_like(pages, root)]
    kind = np.r_[preference(_FROM), preference(_TO), np.zeros(len(pages), np.int8)]
    in_index = named[parent] & ~named[child] & (level[parent] == level[child])
    above = (clicks[parent] < clicks[child]) | in_index | (kind >= _TO[Kind.UPWARD])
    kept = (child != root) & ((above & (kind > 0)) | (parent == root))
    child, parent, kind, in_index = child[kept], parent[kept], kind[kept], in_index[kept]
    # A folder's own index stands above the folder's pages, though its links are horizontal.
    rank = np.where(in_index & (kind > 0), _FROM[Kind.DOWNWARD], kind) + 10.0 * ~apart[parent]
    near = np.minimum(level[parent], level[child])
    score = rank * (kind > 0) + (near + center[parent] / (center.max() + 1)) / (level.max() + 1)
    rows = np.flatnonzero(ranks(pack(child, parent), score) == 0)
    rows = rows[(ranks(child[rows], score[rows]) < _CANDIDATES) | (parent[rows] == root)]
    rows = rows[np.lexsort((parent[rows], child[rows]))]
    codes = dict.fromkeys(_FROM.values(), "linked") | dict.fromkeys(_TO.values(), "backlink")
    kinds = kind[rows]

    def explain(chosen: Array) -> list[tuple[str, ...]]:
        return [(codes.get(value, "default"),) for value in kinds[chosen].tolist()]

    return Choices(child[rows], parent[rows], score[rows], np.full(len(rows), UNMEASURED), explain)
