"""The Findings view's data: the audit's rows, and the named queries that describe a site."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from sitegrove.results.audit import Audit, Finding, FindingRow
from sitegrove_cypher.library import named_query

MAX_ROWS = 5000  # of one table; a report has to fit in an e-mail

_OVERVIEWS = {
    "sections": "Sections",
    "about": "Subjects of sections",
    "subsites": "Sub-sites",
    "topic-forest": "Topics",
    "equity": "Link weight",
    "doubtful": "Doubtful parents",
    "disagree": "Where the trees differ",
}

# Runs Cypher with parameters, and gives the columns and the rows.
Ask = Callable[[str, Mapping[str, object]], tuple[list[str], list[list[Any]]]]


def findings_data(site: str, audit: Audit, ask: Ask) -> dict[str, object]:
    return {
        "findings": [_finding(site, finding) for finding in audit.findings],
        "unjudged": _unjudged(audit),
        "overviews": [_overview(site, name, ask) for name in _OVERVIEWS],
    }


def _unjudged(audit: Audit) -> list[tuple[str, str]]:
    """Each reason once, after the findings that it hides."""
    titles: dict[str, list[str]] = {}
    for kind, reason in audit.unjudged.items():
        titles.setdefault(reason, []).append(audit.titles[kind].lower())
    return [(", ".join(some).capitalize(), reason) for reason, some in titles.items()]


def _finding(site: str, finding: Finding) -> dict[str, object]:
    columns = [field.name for field in fields(FindingRow)]
    rows = [[getattr(row, column) for column in columns] for row in finding.rows[:MAX_ROWS]]
    weight = columns.index("link_weight")
    columns[weight] = "link_weight_%"
    for row in rows:
        row[weight] = round(100 * row[weight], 2)
    return {
        "name": finding.finding,
        "title": finding.title,
        "severity": finding.severity,
        "statement": finding.statement,
        "why": finding.why,
        "advice": finding.advice,
        "pages": finding.pages,
        "command": shlex.join(["sitegrove", "audit", site, "--json"]),
        **_table(columns, rows, len(finding.rows)),
    }


def _overview(site: str, name: str, ask: Ask) -> dict[str, object]:
    query = named_query(name)
    [[total, rows]] = ask(query.packed(MAX_ROWS), query.defaults | {"site": site})[1]
    return {
        "name": name,
        "title": _OVERVIEWS[name],
        "question": query.question,
        "cypher": query.filled({"site": site}),
        "command": shlex.join(["sitegrove", "query", name, "--site", site]),
        **_table(query.columns, rows, total),
    }


def _table(columns: Sequence[str], rows: list[list[Any]], total: int) -> dict[str, object]:
    """Without the empty columns, such as search clicks when no figures were given."""
    kept = [n for n in range(len(columns)) if any(row[n] not in (None, "", ()) for row in rows)]
    return {
        "columns": [columns[n] for n in kept],
        "rows": [[row[n] for n in kept] for row in rows],
        "total": total,
    }
