"""The verdict and the split into sub-sites (method, section 7)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sitegrove.analysis.subjects.accumulation import Subtrees
from sitegrove.analysis.trees import children_of, subtree
from sitegrove.results.arrays import Floats
from sitegrove.results.subjects import SubSite, Verdict
from sitegrove.settings.subjects import SubjectSettings

MAX_RATIO = 1000.0  # stands for a second of 0, since JSON has no infinity


def judge(scores: Floats, domains: Sequence[str], settings: SubjectSettings) -> Verdict:
    """Unknown below the floor; single if the top leads the second by the ratio; else mixed."""
    second, top = np.sort(np.append(scores, 0))[-2:].tolist()
    if top <= 0:
        return Verdict("unknown", None, None)
    ratio = min(top / second, MAX_RATIO) if second > 0 else MAX_RATIO
    if top < settings.verdict_floor:
        return Verdict("unknown", None, ratio)
    if ratio >= settings.verdict_ratio and top > second:
        return Verdict("single", domains[int(scores.argmax())], ratio)
    return Verdict("mixed", None, ratio)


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
