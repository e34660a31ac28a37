"""Findings for reports that are made without a database."""

from sitegrove.results.audit import Audit, Finding, FindingRow


def audit_of(kind, urls):
    """One finding, with a row for each address."""
    rows = tuple(FindingRow("It is lost", "", (url,), (), 1, 0.001, None) for url in urls)
    words = (kind.title(), f"{len(rows)} pages are lost.", "No one finds them.", "Link to them.")
    finding = Finding(kind, "warning", *words, len(rows), 0.1, None, tuple(urls), rows)
    titles = {"broken-link": "Broken links", "redirect-chain": "Redirect chains"}
    return Audit((finding,), dict.fromkeys(titles, "A folder has no server."), titles)


def no_rows(cypher, parameters):
    return ["total", "rows"], [[0, []]]
