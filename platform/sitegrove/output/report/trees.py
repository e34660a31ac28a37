"""The logical, breadcrumb and folder trees, as arrays of parents with one root.

Nodes past the pages are no pages, and have labels.
"""

from __future__ import annotations

from urllib.parse import unquote

import numpy as np

from sitegrove.analysis.trees import children_of, subtree
from sitegrove.results import Snapshot
from sitegrove.results.arrays import Ints


def logical_tree(snapshot: Snapshot) -> tuple[Ints, list[str], list[int]]:
    """With a node for each section that has no page. The last list has each section's node."""
    tree, sections = snapshot.analysis.tree, snapshot.analysis.sections.sections
    groups = [section for section in sections if section.groups]
    node = {(g.page, g.groups): n for n, g in enumerate(groups, len(tree.parent))}
    above = [node.get((group.page, group.groups[:-1]), group.page) for group in groups]
    parent = np.r_[tree.parent, above].astype(np.int32)
    for page, names in tree.groups.items():
        parent[page] = node.get((int(parent[page]), names), parent[page])
    nodes = [node.get((section.page, section.groups), section.page) for section in sections]
    return parent, [group.title for group in groups], nodes


def trail_tree(snapshot: Snapshot) -> tuple[Ints, list[str]]:
    """Each page under the last other page that its own trail names."""
    capture = snapshot.capture
    size = len(capture.pages)
    without, looping = size, size + 1
    parent = np.full(size + 2, without, dtype=np.int32)
    for page, named in enumerate(snapshot.trail_parents()):
        if snapshot.analysis.trails[page]:
            parent[page] = named if named >= 0 else capture.root
    parent[[without, looping]] = capture.root
    parent[capture.root] = -1
    parent[np.setdiff1d(np.arange(size), subtree(children_of(parent), capture.root))] = looping
    return parent, ["Without a trail", "Trails that run in a loop"]


def folder_tree(snapshot: Snapshot) -> tuple[Ints, list[str]]:
    """Each page under its folder. A folder that has a page of its own is that page."""
    capture, page_tree = snapshot.capture, snapshot.analysis.page_tree
    size = len(capture.pages)
    labels: list[str] = []
    nodes: list[int] = []  # of each directory
    above = {capture.root: -1}  # of those nodes
    for directory in page_tree.directories:
        if directory.parent < 0:
            nodes.append(capture.root)
            continue
        node = directory.page
        if node < 0 or node in above:
            node = size + len(labels)
            labels.append(unquote(directory.url.split("/")[-2]) + "/")
        nodes.append(node)
        above[node] = nodes[directory.parent]
    parent = np.empty(size + len(labels), dtype=np.int32)
    parent[:size] = np.array(nodes)[page_tree.directory]
    parent[list(above)] = list(above.values())
    return parent, labels
