"""Topics for a site without trails: from its logical tree, its menus and its site-map page."""

from __future__ import annotations

from collections.abc import Container

import numpy as np

from sitegrove.analysis.page_hints import is_named_site_map
from sitegrove.analysis.topics.evidence import Evidence
from sitegrove.analysis.topics.repair import Structure
from sitegrove.results.arrays import Flags
from sitegrove.results.structure import LogicalTree
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Mark, Region
from sitegrove_loaders.words.site_maps import SITE_MAP

_MENU_SHARE = 0.3  # of the site's pages, on which an entry must stand
_EVEN_CHANCE = 0.5


def tree_evidence(
    capture: Capture, tree: LogicalTree, keys: list[str], topics: Container[str], maps: list[int]
) -> tuple[Evidence, Structure]:
    """The pages with children, and the further `topics`, each under its parent in the tree.

    Also those of its pairs that are more likely right than not.
    """
    evidence, likely = Evidence("tree"), Structure()
    # A site map lists everything, so a page that only it links to belongs to no section.
    parents = np.where(np.isin(tree.parent, maps), capture.root, tree.parent).tolist()
    heads = {
        keys[above] for n, above in enumerate(parents) if above >= 0 and keys[above] != keys[n]
    }
    heads.add(keys[capture.root])
    for page, (key, above) in enumerate(zip(keys, parents, strict=True)):
        if key == capture.pages[page].url and (key in heads or key in topics):
            evidence.structure.topics[key] += 1
            if above >= 0 and keys[above] != key:
                evidence.structure.add_path((keys[above], key))
                if tree.confidence[page] > _EVEN_CHANCE:
                    likely.add_path((keys[above], key))
    return evidence, likely


def menu_evidence(capture: Capture, keys: list[str]) -> Evidence:
    """The entries of the menus that most pages carry, nested as their lists are."""
    rows = capture.occurrences
    in_menu = np.isin(rows["region"], (Region.NAVIGATION, Region.HEADER)) & (rows["depth"] > 0)
    nested = rows["template"] & (rows["under"] >= 0) & (rows["region"] != Region.FOOTER)
    needed = max(min(2, len(keys)), round(_MENU_SHARE * len(keys)))
    return _nesting("menu", capture, keys, in_menu | nested, needed)


def find_site_maps(capture: Capture) -> list[int]:
    """The pages that call themselves a site map."""
    return [
        number
        for number, page in enumerate(capture.pages)
        if SITE_MAP.search(f"{page.head.heading} {page.head.title} {page.url}")
        and is_named_site_map(page)
    ]


def site_map_evidence(capture: Capture, keys: list[str], maps: list[int]) -> Evidence:
    """The entries of site maps that have further entries under them."""
    rows = capture.occurrences
    listed = np.isin(rows["source"], maps) & ~rows["template"] & (rows["region"] == Region.CONTENT)
    evidence = _nesting("sitemap", capture, keys, listed, 1)
    # A site map also lists plain pages, which are filed under topics and are none themselves.
    structure = evidence.structure
    heads = {parent for parent, _ in structure.pairs}
    for parent, child in [pair for pair in structure.pairs if pair[1] not in heads]:
        del structure.pairs[parent, child]
        if (page := capture.find(child)) is not None:
            evidence.filed.add((page, parent))
    for key in structure.topics.keys() - heads:
        del structure.topics[key]
    return evidence


def _nesting(
    source: str, capture: Capture, keys: list[str], picked: Flags, needed: int
) -> Evidence:
    """Topics from picked occurrences that recur `needed` times, each under the link above it."""
    rows = capture.occurrences
    picked = picked & (rows["target"] < len(keys)) & (rows["marks"] & Mark.FRAGMENT == 0)
    entries = rows[["source", "target", "anchor", "under", "heading"]][np.flatnonzero(picked)]
    offset = entries["under"]
    if source == "sitemap":
        offset = np.where(offset >= 0, offset, entries["heading"])
    page_starts = np.searchsorted(rows["source"], np.arange(len(keys)))
    at = page_starts[entries["source"]] + np.maximum(offset, 0)
    leader = rows["target"][at].astype(np.int64)
    leader[(offset < 0) | (leader >= len(keys))] = -1
    codes = (leader + 1) * len(keys) + entries["target"]
    _, firsts, counts = np.unique(codes, return_index=True, return_counts=True)

    evidence = Evidence(source)
    home = keys[capture.root]
    for first, count in zip(firsts[counts >= needed], counts[counts >= needed], strict=True):
        above, key = int(leader[first]), keys[entries["target"][first]]
        path = [keys[above], key] if above >= 0 else [key]
        if key != home and len(set(path)) == len(path):
            evidence.structure.add_path(path, int(count))
            evidence.names[key][capture.anchors[entries["anchor"][first]]] += int(count)
    return evidence
