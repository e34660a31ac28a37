"""Why a page hangs where it does."""

from __future__ import annotations

from typing import TypedDict

from sitegrove.analysis.logical_tree import EVIDENCE
from sitegrove.output.outline import top_domain
from sitegrove.output.trail import Step, trail_steps
from sitegrove.results import Snapshot
from sitegrove.results.corrections import CORRECTED

EVIDENCE_WORDS = {**EVIDENCE, CORRECTED: "set in the corrections file"}


class Explanation(TypedDict):
    url: str
    title: str
    role: str
    path: list[str]  # the sections above the page, from below the root
    parent: str | None
    parent_title: str | None
    confidence: float | None
    evidence: list[str]  # codes, strongest first
    reasons: list[str]  # the same in plain words
    runner_up: str | None
    runner_up_title: str | None
    unlinked: bool
    trail: list[Step]
    domain: str | None
    subsite: str | None  # the URL of its root


def explain_page(snapshot: Snapshot, page: int) -> Explanation:
    pages, analysis = snapshot.capture.pages, snapshot.analysis
    tree, subjects, trail = analysis.tree, analysis.subjects, analysis.trails[page]
    parent, runner_up = int(tree.parent[page]), int(tree.runner_up[page])
    above = 0 if parent < 0 else int(analysis.sections.section[parent])
    return Explanation(
        url=pages[page].url,
        title=pages[page].head.title,
        role=analysis.roles[page].value,
        path=[*analysis.sections.path(above), *tree.groups.get(page, ())],
        parent=None if parent < 0 else pages[parent].url,
        parent_title=None if parent < 0 else pages[parent].head.title,
        confidence=None if parent < 0 else round(float(tree.confidence[page]), 3),
        evidence=list(tree.evidence[page]),
        reasons=[EVIDENCE_WORDS.get(code, code) for code in tree.evidence[page]],
        runner_up=None if runner_up < 0 else pages[runner_up].url,
        runner_up_title=None if runner_up < 0 else pages[runner_up].head.title,
        unlinked=bool(tree.unlinked[page]),
        trail=trail_steps(trail),
        domain=top_domain(subjects.domains, subjects.merged[page]),
        subsite=next((pages[s.root].url for s in subjects.subsites if page in s.pages), None),
    )
