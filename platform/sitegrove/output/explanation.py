"""Why a page hangs where it does."""

from __future__ import annotations

from typing import TypedDict

from sitegrove.analysis.corrections import CORRECTED
from sitegrove.analysis.logical_tree import EVIDENCE
from sitegrove.output.outline import top_domain
from sitegrove.results import Snapshot

EVIDENCE_WORDS = {**EVIDENCE, CORRECTED: "set in the corrections file"}


class Named(TypedDict):
    url: str
    title: str


class Explanation(TypedDict):
    url: str
    title: str
    role: str
    path: list[str]  # the sections above the page, from below the root
    parent: Named | None
    confidence: float | None
    evidence: list[str]  # in plain words, strongest first
    runner_up: Named | None
    unlinked: bool
    trail: list[str]
    domain: str | None
    subsite: str | None  # the URL of its root


def explain_page(snapshot: Snapshot, page: int) -> Explanation:
    pages, analysis = snapshot.capture.pages, snapshot.analysis
    tree, subjects, trail = analysis.tree, analysis.subjects, analysis.trails[page]
    parent = int(tree.parent[page])

    def named(number: int) -> Named | None:
        return None if number < 0 else Named(url=pages[number].url, title=pages[number].head.title)

    return Explanation(
        url=pages[page].url,
        title=pages[page].head.title,
        role=analysis.roles[page].value,
        path=[] if parent < 0 else analysis.sections.path(int(analysis.sections.section[parent])),
        parent=named(parent),
        confidence=None if parent < 0 else round(float(tree.confidence[page]), 3),
        evidence=[EVIDENCE_WORDS.get(code, code) for code in tree.evidence[page]],
        runner_up=named(int(tree.runner_up[page])),
        unlinked=bool(tree.unlinked[page]),
        trail=[crumb.name for crumb in trail.crumbs] if trail else [],
        domain=top_domain(subjects.domains, subjects.merged[page]),
        subsite=next((pages[s.root].url for s in subjects.subsites if page in s.pages), None),
    )
