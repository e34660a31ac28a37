"""The split into sub-sites (method, section 7)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sitegrove.analysis.subjects.accumulation import Subtrees
from sitegrove.analysis.trees import children_of, subtree
from sitegrove.analysis.verdict import judge
from sitegrove.results.subjects import SubSite
from sitegrove.settings.subjects import SubjectSettings


def split(tree: Subtrees, domains: Sequence[str], settings: SubjectSettings) -> tuple[SubSite, ...]:
    """The highest subtrees below the root that are large enough and single; the largest first."""
    children = children_of(tree.parent)
    undecided = np.flatnonzero(tree.parent < 0).tolist()
    found = []
    for depth in range(1, settings.split_depth + 1):
        judged, undecided = [child for node in undecided for child in children[node]], []
        for node in judged:
            if tree.pages[node] < settings.subsite_pages:
                continue
            if tree.weight[node] < settings.subsite_words:
                continue
            verdict = judge(tree.scores[node], domains, settings)
            if verdict.domain is None or verdict.ratio is None:
                undecided.append(node)
                continue
            pages = [n - tree.first for n in subtree(children, node) if n >= tree.first]
            root = int(tree.page[node]) if tree.page[node] >= 0 else pages[0]
            reason = (
                f"At depth {depth}, {verdict.domain} leads the next domain "
                f"{verdict.ratio:.1f} to 1, and nothing above has a single subject."
            )
            found.append(SubSite(root, verdict.domain, verdict.ratio, tuple(sorted(pages)), reason))
    return tuple(sorted(found, key=lambda subsite: (-len(subsite.pages), subsite.root)))
