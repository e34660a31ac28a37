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
from sitegrove.results.subjects import SubSite
from sitegrove.settings.subjects import SubjectSettings

LEAST_BACKING = 3  # pages whose own text speaks for the sub-site's domain
LEAST_MIXED = 3  # sibling sections that show a division by place or time, and not by subject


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
    undecided = np.flatnonzero(tree.parent < 0).tolist()
    large = (tree.pages >= settings.subsite_pages) & (tree.weight >= settings.subsite_words)
    found = []
    for depth in range(1, settings.split_depth + 1):
        families, undecided = [[c for c in children[node] if large[c]] for node in undecided], []
        for siblings in families:
            verdicts = [judge(tree.scores[node], domains, settings) for node in siblings]
            mixed = sum(verdict.kind == "mixed" for verdict in verdicts)
            by_chance = mixed >= max(LEAST_MIXED, len(siblings) / 2)
            for node, verdict in zip(siblings, verdicts, strict=True):
                heading, scores = headings.get(node, Heading()), tree.scores[node]
                first, *others = np.argsort(-scores, kind="stable").tolist()
                is_sure = heading.named == first or (
                    not gathers_any_subject(heading.title)
                    and scores[first] >= by_chance * (settings.clear_share or 0) * scores.sum()
                )
                below = subtree(children, node) if verdict.domain and is_sure else []
                pages = [n - tree.first for n in below if n >= tree.first]
                backing = int((backs[pages] == first).sum())
                if backing < min(LEAST_BACKING, settings.subsite_pages):
                    undecided.append(node)
                    continue
                second = domains[others[0]] if others and scores[others[0]] > 0 else None
                lead = f"leads {second} {verdict.ratio:.1f} to 1" if second else "stands alone"
                has_page = tree.page[node] >= 0
                found.append(
                    SubSite(
                        root=int(tree.page[node]) if has_page else pages[0],
                        domain=domains[first],
                        ratio=verdict.ratio or 1,
                        pages=tuple(sorted(pages)),
                        reason=f"At depth {depth}, {domains[first]} {lead}, and {backing:,} of "
                        f"{len(pages):,} pages speak for it.",
                        second=second,
                        coverage=float(tree.coverage[node]),
                        title="" if has_page else heading.title,
                    )
                )
    return tuple(sorted(found, key=lambda subsite: (-len(subsite.pages), subsite.root)))
