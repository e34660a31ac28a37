"""Findings and suggestions as the commands print them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from sitegrove.results.audit import Audit, FindingRow, LinkSuggestion, StructureSuggestion

_SHOWN_URLS = 3


def as_plain(value: object) -> Any:
    """Records as the dictionaries and lists that JSON has."""
    return msgspec.json.decode(msgspec.json.encode(value))


def audit_lines(audit: Audit, rows: int) -> Iterator[str]:
    """Each finding with its first `rows` causes, and then what was left out."""
    for finding in audit.findings:
        yield f"{finding.severity.upper()}  {finding.title}  ({finding.finding})"
        yield f"  {finding.statement}"
        yield f"  Why: {finding.why}"
        yield f"  Fix: {finding.advice}"
        for row in finding.rows[:rows]:
            yield from _row_lines(row)
        if rows and (more := len(finding.rows[rows:])):
            yield f"  - and {more:,} more"
        yield ""
    if not audit.findings:
        yield "No findings."
    for kind, reason in audit.unjudged.items():
        yield f"Not checked: {audit.titles[kind]}. {reason}"
    if audit.dismissed:
        yield f"Addresses that corrections dismissed: {audit.dismissed:,}"


def _row_lines(row: FindingRow) -> Iterator[str]:
    clicks = f" [clicks: {row.clicks:,}]" if row.clicks else ""
    yield f"  - {row.problem}{f': {_line(row.detail)}' if row.detail else ''}{clicks}"
    yield from (f"      {url}" for url in _some(row.urls, len(row.urls)))
    if row.linked_from:
        yield f"      linked from {' '.join(_some(row.linked_from[:1], row.pages))}"


def _some(urls: Sequence[str], total: int) -> list[str]:
    shown = list(urls[:_SHOWN_URLS])
    return shown + [f"and {total - len(shown):,} more"] * (total > len(shown))


def _line(text: str) -> str:
    return " ".join(text.split())[:200]


def link_lines(links: Sequence[LinkSuggestion], limit: int) -> Iterator[str]:
    yield f"Links to add: {len(links):,}" + f" (the best {limit:,} follow)" * (len(links) > limit)
    for link in links[:limit]:
        yield f'\n{link.score:.2f}  "{_line(link.anchor)}"  {link.reason}'
        yield f"      on {link.source}"
        yield f"      to {link.target}"
        yield f"      in {_line(link.context)}"


def structure_lines(changes: Sequence[StructureSuggestion]) -> Iterator[str]:
    """All but the corrections are comments, so any part can be pasted into a corrections file."""
    yield f"# Changes to the structure: {len(changes):,}"
    for change in changes:
        yield f"\n# {change.kind}: {' '.join(change.reason.split())}"
        yield from change.corrections
