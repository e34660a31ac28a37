"""The split into sub-sites (method, "Verdict and split")."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sitegrove.analysis.subjects.accumulation import Subtrees
from sitegrove.analysis.subjects.names import gathers_any_subject
from sitegrove.analysis.trees import children_of, subtree
from sitegrove.analysis.verdict import judge
from sitegrove.results.arrays import Ints
from sitegrove.results.subjects import SubSite, Verdict
from sitegrove.settings.subjects import SubjectSettings
from sitegrove_loaders.plurals import counted

LEAST_BACKING = 3  # pages whose own text speaks for the sub-site's domain
LEAST_MIXED = 3  # sibling sections that show a division by place or time, and not by subject
OTHERS_SHARE = 0.2  # of a tree's weight: so much in parts on other subjects makes it mixed


class Heading(NamedTuple):
    """Of a node that is a section."""

    title: str = ""
    named: int = -1  # the domain that its name, or one above, states


def split(
    tree: Subtrees,
    headings: Mapping[int, Heading],
    backs: Ints,
    domains: Sequence[str],
    settings: SubjectSettings,
) -> tuple[SubSite, ...]:
    """The highest subtrees below the root that are large enough and single; the largest first.

    `backs` is the domain that each page speaks for.
    """
    children = children_of(tree.parent)
    large = (tree.pages >= settings.subsite_pages) & (tree.weight >= settings.subsite_words)

    def judged(node: int) -> dict[int, Verdict]:
        return {c: judge(tree.scores[c], domains, settings) for c in children[node] if large[c]}

    def is_sure(node: int, domain: str, by_chance: bool) -> bool:
        heading, scores = headings.get(node, Heading()), tree.scores[node]
        if heading.named == domains.index(domain):
            return True
        others = [c for c, verdict in judged(node).items() if verdict.domain not in (None, domain)]
        return not (
            gathers_any_subject(heading.title)
            or (by_chance and scores.max() < (settings.clear_share or 0) * scores.sum())
            or (others and tree.weight[others].sum() >= OTHERS_SHARE * tree.weight[node])
        )

    members = np.argsort(tree.holder, kind="stable")
    bounds = np.searchsorted(tree.holder[members], np.arange(len(tree.parent) + 1))
    found, undecided = [], np.flatnonzero(tree.parent < 0).tolist()
    for depth in range(1, settings.split_depth + 1):
        families, undecided = list(map(judged, undecided)), []
        for siblings in families:
            mixed = sum(verdict.kind == "mixed" for verdict in siblings.values())
            by_chance = mixed >= max(LEAST_MIXED, len(siblings) / 2)
            for node, verdict in siblings.items():
                if verdict.domain and is_sure(node, verdict.domain, by_chance):
                    held = [members[bounds[n] : bounds[n + 1]] for n in subtree(children, node)]
                    pages = np.sort(np.concatenate(held))
                    backing = int((backs[pages] == domains.index(verdict.domain)).sum())
                    if backing >= min(LEAST_BACKING, settings.subsite_pages):
                        cut = _Cut(node, depth, pages.tolist(), backing, verdict.ratio or 1)
                        found.append(_subsite(tree, cut, headings.get(node, Heading()), domains))
                        continue
                undecided.append(node)
    return tuple(sorted(found, key=lambda subsite: (-len(subsite.pages), subsite.root)))


class _Cut(NamedTuple):
    node: int
    depth: int
    pages: list[int]
    backing: int
    ratio: float


def _subsite(tree: Subtrees, cut: _Cut, heading: Heading, domains: Sequence[str]) -> SubSite:
    scores, page = tree.scores[cut.node], int(tree.page[cut.node])
    first, *others = np.argsort(-scores, kind="stable").tolist()
    second = domains[others[0]] if others and scores[others[0]] > 0 else None
    lead = f"leads {second} {cut.ratio:.1f} to 1" if second else "stands alone"
    return SubSite(
        root=page if page >= 0 else cut.pages[0],
        domain=domains[first],
        ratio=cut.ratio,
        pages=tuple(cut.pages),
        reason=f"At depth {cut.depth}, {domains[first]} {lead}, with the support of "
        f"{cut.backing:,} of {counted(len(cut.pages), 'page')}.",
        second=second,
        coverage=float(tree.coverage[cut.node]),
        title="" if page >= 0 else heading.title,
    )
