"""The split into sub-sites (method, "Verdict and split")."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from sitegrove.analysis.subjects.accumulation import Subtrees
from sitegrove.analysis.subjects.names import gathers_any_subject
from sitegrove.analysis.trees import children_of, subtree
from sitegrove.analysis.verdict import judge
from sitegrove.results.arrays import Ints
from sitegrove.results.subjects import SubSite
from sitegrove.settings.subjects import SubjectSettings

LEAST_BACKING = 3  # pages whose own text speaks for the sub-site's domain


def split(
    tree: Subtrees,
    titles: Mapping[int, str],
    backs: Ints,
    domains: Sequence[str],
    settings: SubjectSettings,
) -> tuple[SubSite, ...]:
    """The highest subtrees below the root that are large enough and single; the largest first.

    `titles` names the nodes that are sections. `backs` is the domain that each page speaks for.
    """
    children = children_of(tree.parent)
    undecided = np.flatnonzero(tree.parent < 0).tolist()
    large = (tree.pages >= settings.subsite_pages) & (tree.weight >= settings.subsite_words)
    found = []
    for depth in range(1, settings.split_depth + 1):
        judged, undecided = [c for node in undecided for c in children[node] if large[c]], []
        for node in judged:
            verdict = judge(tree.scores[node], domains, settings)
            if not verdict.domain or not verdict.ratio or gathers_any_subject(titles.get(node, "")):
                undecided.append(node)
                continue
            pages = [n - tree.first for n in subtree(children, node) if n >= tree.first]
            first, *others = np.argsort(-tree.scores[node], kind="stable").tolist()
            backing = int((backs[pages] == first).sum())
            if backing < min(LEAST_BACKING, settings.subsite_pages):
                undecided.append(node)
                continue
            second = domains[others[0]] if others and tree.scores[node, others[0]] > 0 else None
            lead = f"leads {second} {verdict.ratio:.1f} to 1" if second else "is the only domain"
            has_page = tree.page[node] >= 0
            found.append(
                SubSite(
                    root=int(tree.page[node]) if has_page else pages[0],
                    domain=verdict.domain,
                    ratio=verdict.ratio,
                    pages=tuple(sorted(pages)),
                    reason=f"At depth {depth}, {verdict.domain} {lead}, and {backing:,} of "
                    f"{len(pages):,} pages speak for it.",
                    second=second,
                    coverage=float(tree.coverage[node]),
                    title="" if has_page else titles.get(node, ""),
                )
            )
    return tuple(sorted(found, key=lambda subsite: (-len(subsite.pages), subsite.root)))
