"""What is wrong with a site, and what could be better."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "notice"]  # gravest first


@dataclass(frozen=True, slots=True)
class FindingRow:
    """One cause, and so one thing to mend."""

    problem: str
    detail: str
    urls: tuple[str, ...]
    linked_from: tuple[str, ...]  # where the fault is a link, the pages that have it
    pages: int  # how many it harms: those in `linked_from`, or else those in `urls`
    link_weight: float  # their share of the site's PageRank
    clicks: int | None  # their clicks in Search Console


@dataclass(frozen=True, slots=True)
class Finding:
    """Every fault of one kind. The figures are those of its rows, with each page counted once."""

    finding: str  # the kind, such as broken-link
    severity: Severity
    title: str
    statement: str  # the finding in one sentence, with its counts
    why: str
    advice: str
    pages: int
    link_weight: float
    clicks: int | None
    urls: tuple[str, ...]
    rows: tuple[FindingRow, ...]  # the most harmful first


@dataclass(frozen=True)
class Audit:
    findings: tuple[Finding, ...]  # the gravest first
    unjudged: Mapping[str, str]  # the kinds that this snapshot cannot settle, each with the reason
    titles: Mapping[str, str]  # of every kind, found or not
    dismissed: int = 0  # addresses that corrections took out


@dataclass(frozen=True, slots=True)
class LinkSuggestion:
    source: str
    target: str
    anchor: str  # words of the source's text, as written
    context: str  # the passage around them
    reason: str
    score: float  # from 0 to 1


@dataclass(frozen=True, slots=True)
class StructureSuggestion:
    kind: Literal["move", "subsection", "merge"]
    reason: str
    urls: tuple[str, ...]  # the pages that would move
    corrections: tuple[str, ...]  # the lines that try it


@dataclass(frozen=True)
class Suggestions:
    links: tuple[LinkSuggestion, ...]  # the best first
    structure: tuple[StructureSuggestion, ...]
