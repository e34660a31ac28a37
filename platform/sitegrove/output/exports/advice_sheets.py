"""The sheets that a workbook has beside its pages: findings, suggestions and other addresses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from sitegrove.results import Snapshot
from sitegrove.results.audit import Audit, Finding, Suggestions
from sitegrove_loaders.capture.facts import Capture

PAGE_COLUMNS = ("status", "indexable", "unindexable", "canonical", "language", "links_in")
_LINKING_PAGES = 100  # in one cell


class Sheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[Any]]
    preface: Sequence[str] = ()  # lines above the table
    unused: Sequence[str] = ()  # columns to leave out


def summary_sheet(snapshot: Snapshot, audit: Audit) -> Sheet:
    capture = snapshot.capture
    indexable = sum(page.indexable for page in capture.pages)
    preface = [
        f"Audit of {capture.pages[capture.root].public_url}",
        f"Read on {capture.origin.taken_at[:10]}. "
        f"Pages: {len(capture.pages):,}. Indexable: {indexable:,}.",
    ]
    if capture.origin.partial:
        preface.append(f"Pages are missing: {capture.origin.partial}")
    if audit.dismissed:
        preface.append(f"Addresses that corrections dismissed: {audit.dismissed:,}")
    rows: list[list[Any]] = [
        [f.severity, f.title, f.statement, f.pages, f.link_weight, f.clicks, f.why, f.advice]
        for f in audit.findings
    ]
    rows += (["not checked", audit.titles[kind], why] for kind, why in audit.unjudged.items())
    header = ["severity", "finding", "statement", "pages", "link_weight", "clicks", "why", "fix"]
    return Sheet("Summary", header, rows, preface, _unused(audit.findings))


def finding_sheet(finding: Finding) -> Sheet:
    """A line for each address. Those that one edit mends have the same `cause` number."""
    header = ["cause", "problem", "detail", "url", "pages", "link_weight", "clicks", "linked_from"]

    def lines() -> Iterator[list[Any]]:
        for number, row in enumerate(finding.rows, 1):
            # The figures are the cause's, so they stand once and a column's sum means something.
            linking = "\n".join(row.linked_from[:_LINKING_PAGES])
            figures = [row.pages, row.link_weight, row.clicks, linking]
            for url in row.urls:
                yield [number, row.problem, row.detail, url, *figures]
                figures = []

    return Sheet(finding.title, header, lines(), unused=_unused([finding]))


def _unused(findings: Sequence[Finding]) -> list[str]:
    used = {
        "clicks": any(finding.clicks is not None for finding in findings),
        "linked_from": any(finding.rows[0].linked_from for finding in findings),
    }
    return [column for column, is_used in used.items() if not is_used]


def suggestion_sheets(suggestions: Suggestions) -> Iterator[Sheet]:
    header = ["source", "target", "anchor", "context", "reason", "score"]
    links = ([getattr(link, column) for column in header] for link in suggestions.links)
    yield Sheet("Suggested links", header, links)
    changes = (
        [number, change.kind, change.reason, url, line]
        for number, change in enumerate(suggestions.structure, 1)
        for url, line in zip(change.urls, change.corrections, strict=True)
    )
    yield Sheet("Suggested structure", ["number", "kind", "reason", "url", "correction"], changes)


def page_cells(capture: Capture, pages: Iterable[int]) -> Iterator[list[Any]]:
    """The values of `PAGE_COLUMNS`."""
    status, links_in = 200 if capture.origin.checks_links else None, _links_in(capture)
    for number in pages:
        page = capture.pages[number]
        indexing = [page.indexable, page.unindexable, page.head.canonical]
        yield [status, *indexing, page.language, links_in[number]]


def address_sheet(capture: Capture) -> Sheet:
    """The site's addresses that are no page."""
    links_in, addresses = _links_in(capture), capture.addresses
    rows = (
        [
            resource.url,
            resource.status,
            resource.state.value,
            resource.reason,
            addresses[end] if (end := max(resource.redirects_to, resource.copy_of)) >= 0 else None,
            resource.in_sitemap,
            links_in[number],
        ]
        for number, resource in enumerate(capture.resources, len(capture.pages))
    )
    header = ["url", "status", "state", "reason", "leads_to", "in_sitemap", "links_in"]
    return Sheet("Other addresses", header, rows)


def _links_in(capture: Capture) -> list[int]:
    """For each address, the other pages that link to it. A link to a redirect counts for both."""
    hops = capture.occurrences[capture.occurrences["via"] >= 0]
    ends = ((capture.links, "target"), (capture.copy_links, "target"), (hops, "via"))
    pairs = [rows[end].astype(np.int64) << 32 | rows["source"] for rows, end in ends]
    targets = np.unique(np.concatenate(pairs)) >> 32
    counts: list[int] = np.bincount(targets, minlength=len(capture.addresses)).tolist()
    return counts
