"""A site's trees and sub-sites as rows, each parent before its children."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from sitegrove.analysis.sections import page_names
from sitegrove.analysis.trees import children_of, subtree_sizes
from sitegrove.analysis.verdict import judge
from sitegrove.results import Snapshot
from sitegrove.results.arrays import Floats, Ints
from sitegrove.results.subjects import top_columns


class TreeRow(TypedDict):
    url: str | None  # None for a group without a page
    title: str
    parent: str | None  # the nearest page above
    depth: int
    role: str  # or "group"
    pages: int  # in the subtree
    verdict: str  # on the subtree
    domain: str | None  # if that is single
    terms: list[str]


class TopicRow(TypedDict):
    id: int
    name: str
    url: str | None
    parent: int | None
    depth: int
    source: str
    pages: int  # filed directly under it


class SubSiteRow(TypedDict):
    root: str
    title: str
    domain: str
    second: str | None
    ratio: float
    pages: int
    reason: str


def top_domain(domains: Sequence[str], scores: Floats) -> str | None:
    """The domain that scores highest; None for a tie, or if nothing scores."""
    [top] = top_columns(scores[None]).tolist()
    return None if top < 0 else domains[top]


def tree_rows(snapshot: Snapshot, depth: int | None, pages: bool) -> list[TreeRow]:
    """The sections of the logical tree, or all its pages, with larger branches first."""
    capture, analysis = snapshot.capture, snapshot.analysis
    subjects, sections = analysis.subjects, analysis.sections.sections
    section_at = analysis.sections.headed_by()
    if pages:
        parent, titles = analysis.tree.parent, page_names(capture, analysis.tree)
        sizes, scores = subtree_sizes(parent).tolist(), subjects.accumulated
    else:
        parent = np.array([section.parent for section in sections], dtype=np.int32)
        sizes, scores = [section.pages for section in sections], analysis.section_scores
    rows = []
    for node, level in reading_order(parent, sizes, depth):
        section = section_at.get(node) if pages else node
        page = node if pages else sections[node].center
        above = parent[node] if pages else sections[parent[node]].page
        verdict = judge(scores[node], subjects.domains, analysis.settings)
        rows.append(
            TreeRow(
                url=None if page is None else capture.pages[page].url,
                title=titles[node] if section is None else sections[section].title,
                parent=capture.pages[above].url if level else None,
                depth=level,
                role="group" if page is None else analysis.roles[page].value,
                pages=sizes[node],
                verdict=verdict.kind,
                domain=verdict.domain,
                terms=[] if section is None else list(subjects.terms[section]),
            )
        )
    return rows


def subsite_rows(snapshot: Snapshot) -> list[SubSiteRow]:
    pages = snapshot.capture.pages
    titles = {section.center: section.title for section in snapshot.analysis.sections.sections}
    return [
        SubSiteRow(
            root=pages[subsite.root].url,
            title=subsite.title or titles.get(subsite.root, pages[subsite.root].head.title),
            domain=subsite.domain,
            second=subsite.second,
            ratio=round(subsite.ratio, 2),
            pages=len(subsite.pages),
            reason=subsite.reason,
        )
        for subsite in snapshot.analysis.subjects.subsites
    ]


def reading_order(
    parent: Ints, sizes: Sequence[int], depth: int | None
) -> Iterator[tuple[int, int]]:
    """(node, level) in reading order."""

    def to_stack(nodes: list[int], level: int) -> list[tuple[int, int]]:
        return [(node, level) for node in sorted(nodes, key=lambda node: (sizes[node], -node))]

    children = children_of(parent)
    stack = to_stack(np.flatnonzero(parent < 0).tolist(), 0)
    while stack:
        node, level = stack.pop()
        yield node, level
        if depth is None or level < depth:
            stack += to_stack(children[node], level + 1)
