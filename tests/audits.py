"""Findings for reports that are made without a database."""

from sitegrove.results.audit import Audit, Finding, FindingRow


def audit_of(kind, urls):
    """One finding, with a row for each address."""
    rows = tuple(FindingRow("It is lost", "", (url,), (), 1, 0.001, None) for url in urls)
    words = (kind.title(), f"{len(rows)} pages are lost.", "No one finds them.", "Link to them.")
    return Audit((Finding(kind, "warning", *words, len(rows), 0.1, None, tuple(urls), rows),), {})


def no_rows(cypher, parameters):
    return ["total", "rows"], [[0, []]]
