"""Why a page hangs where it does."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypedDict

from sitegrove.analysis.logical_tree import EVIDENCE
from sitegrove.output.trail import Step
from sitegrove.results.corrections import CORRECTED

EVIDENCE_WORDS = {**EVIDENCE, CORRECTED: "set by a correction"}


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


def explain_page(page: Mapping[str, Any]) -> Explanation:
    """From the page's properties, with those of its CHILD_OF relationship."""
    evidence = page["evidence"] or []
    steps = zip(page["trail_names"] or (), page["trail_urls"] or (), strict=False)
    return Explanation(
        url=page["url"],
        title=page["title"],
        role=page["role"],
        path=page["path"],
        parent=page["parent"],
        parent_title=page["parent_title"],
        confidence=page["parent"]
        and round(1.0 if page["confidence"] is None else page["confidence"], 3),
        evidence=evidence,
        reasons=[EVIDENCE_WORDS.get(code, code) for code in evidence],
        runner_up=page["runner_up"],
        runner_up_title=page["runner_up_title"],
        unlinked=page["unlinked"],
        trail=[Step(name=name, url=url or None) for name, url in steps],
        domain=page["domain"],
        subsite=page["subsite"],
    )
