"""The logical tree: one parent for each page."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from sitegrove.analysis.editions import find_editions
from sitegrove.analysis.groups import find_groups
from sitegrove.analysis.logical_tree.choices import Choices
from sitegrove.analysis.logical_tree.declared import find_declared
from sitegrove.analysis.logical_tree.evidence import EVIDENCE
from sitegrove.analysis.logical_tree.features import Site
from sitegrove.analysis.logical_tree.learned import choose_by_model
from sitegrove.analysis.logical_tree.model import TreeModel, load_model
from sitegrove.analysis.logical_tree.rules import UNMEASURED, choose_by_rules
from sitegrove.analysis.logical_tree.spanning import best_edges
from sitegrove.analysis.logical_tree.units import find_units
from sitegrove.analysis.naming import name_pages
from sitegrove.analysis.page_hints import read_hints
from sitegrove.analysis.roles import assign_roles
from sitegrove.analysis.sparse import Pairs, pack
from sitegrove.results.arrays import Flags, Ints
from sitegrove.results.structure import LogicalTree, PageTree, Role
from sitegrove.results.topics import Trails
from sitegrove.settings.tree import TreeSettings
from sitegrove_loaders.capture.facts import Capture

__all__ = ["EVIDENCE", "build_tree"]


def build_tree(
    capture: Capture,
    trails: Trails,
    first_page: Ints,
    page_tree: PageTree,
    settings: TreeSettings,
    model: TreeModel | None = None,
) -> tuple[LogicalTree, tuple[Role, ...]]:
    """The tree by the method that `settings.tree` names, and the roles that agree with it.

    `model` stands in for the shipped one.
    """
    editions = find_editions(capture)
    names = name_pages(capture, trails, first_page, editions)
    unit, hints = find_units(capture, first_page), read_hints(capture, first_page, names)
    if settings.tree == "folders":
        tree = _folder_tree(capture, page_tree)
    elif settings.tree == "rules" or (unit == capture.root).all():
        tree = _settle(capture, first_page, unit, choose_by_rules(capture, unit, settings))
    else:
        declared = find_declared(capture, trails, unit, editions)
        site = Site(capture, unit, page_tree, hints, editions)
        choices = choose_by_model(site, declared, model or load_model())
        tree = _settle(capture, first_page, unit, choices)
        del site, choices  # the largest tables of a run
    groups = find_groups(capture, trails, first_page, tree.parent, names)
    tree = replace(tree, names=names, groups=groups, translation_of=editions.translation_of)
    return tree, assign_roles(capture, hints, first_page, tree, settings)


def _settle(capture: Capture, first_page: Ints, unit: Ints, choices: Choices) -> LogicalTree:
    """The best tree that the choices allow, with each part under the page that it is part of."""
    size = len(unit)
    edges = best_edges(size, capture.root, choices.child, choices.parent, choices.score)
    pages = np.flatnonzero(edges >= 0)
    chosen = edges[pages]
    later = first_page != np.arange(size)
    parent = np.where(later, first_page, unit)
    parent[capture.root] = -1
    parent[pages] = choices.parent[chosen]
    confidence = np.ones(size, np.float32)
    confidence[pages] = choices.confidence[chosen]
    evidence: list[tuple[str, ...]] = [("pagination",) if flag else ("frame",) for flag in later]
    evidence[capture.root] = ()
    for page, codes in zip(pages.tolist(), choices.explain(chosen), strict=True):
        evidence[page] = codes
    lost = choices.parent != parent[choices.child]
    rivals = Pairs(pack(choices.child[lost], choices.parent[lost]), choices.score[lost])
    return LogicalTree(parent, confidence, rivals.best(size), tuple(evidence), _unlinked(capture))


def _folder_tree(capture: Capture, page_tree: PageTree) -> LogicalTree:
    parent = page_tree.parent
    return LogicalTree(
        parent=parent,
        confidence=np.where(parent < 0, 1, UNMEASURED).astype(np.float32),
        runner_up=np.full_like(parent, -1),
        evidence=tuple(("folder",) if above >= 0 else () for above in parent.tolist()),
        unlinked=_unlinked(capture),
    )


def _unlinked(capture: Capture) -> Flags:
    unlinked = np.ones(len(capture.pages), np.bool_)
    unlinked[capture.page_links["target"]] = unlinked[capture.root] = False
    return unlinked
