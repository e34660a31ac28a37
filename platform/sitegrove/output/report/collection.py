"""The Collection view's data: many sites, and the links between them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from sitegrove.results import Snapshot
from sitegrove.results.audit import Audit

_FEW_CLICKS = 3
_STRUCTURE = ("sections", "top sections", "levels", "median clicks", "most clicks")


def collection_data(
    snapshots: Iterable[Snapshot], audits: Mapping[str, Audit], ties: Sequence[Mapping[str, Any]]
) -> dict[str, object]:
    """Holds one snapshot at a time. `ties` are the rows of the `site-links` query."""
    sites, structure = zip(*((_site_row(s), _structure_row(s)) for s in snapshots), strict=True)
    return {
        "collection": {
            "sites": {
                "name": "sites",
                "columns": ["site", "subject", "sub-sites on", "pages", "date", "complete", "root"],
                "rows": sites,
            },
            "structure": {
                "name": "structure",
                "columns": ["site", *_STRUCTURE, f"% within {_FEW_CLICKS} clicks"],
                "rows": structure,
            },
            "findings": _findings(audits),
            "links": {
                "name": "site-links",
                "columns": ["from", "to", "date", "links"],
                "rows": [
                    [tie["source"], tie["target"], tie["taken_at"][:10], tie["links"]]
                    for tie in ties
                    if tie["source"] in audits and tie["target"] in audits
                ],
            },
        }
    }


def _site_row(snapshot: Snapshot) -> list[object]:
    origin, subjects = snapshot.capture.origin, snapshot.analysis.subjects
    return [
        snapshot.site,
        subjects.verdict.domain or subjects.verdict.kind,
        list(dict.fromkeys(subsite.domain for subsite in subjects.subsites)),
        len(snapshot.capture.pages),
        origin.taken_at[:10],
        origin.partial is None,
        origin.root,
    ]


def _structure_row(snapshot: Snapshot) -> list[object]:
    sections, metrics = snapshot.analysis.sections.sections, snapshot.analysis.metrics
    clicks = metrics.click_depth[metrics.click_depth >= 0]
    return [
        snapshot.site,
        len(sections),
        sum(section.parent == 0 for section in sections),
        int(metrics.tree_depth.max()),
        float(np.median(clicks)),
        int(clicks.max()),
        round(100 * int((clicks <= _FEW_CLICKS).sum()) / len(metrics.click_depth)),
    ]


def _findings(audits: Mapping[str, Audit]) -> dict[str, object]:
    """A column for each error and warning that some site has, with the pages that it harms."""
    found = [finding for audit in audits.values() for finding in audit.findings]
    titles = {
        finding.finding: finding.title
        for severity in ("error", "warning")
        for finding in found
        if finding.severity == severity
    }
    rows: list[list[object]] = []
    for site, audit in audits.items():
        pages = {finding.finding: finding.pages for finding in audit.findings}
        absent = dict.fromkeys(audit.unjudged, "not checked")
        rows.append([site, *(pages.get(kind, absent.get(kind, 0)) for kind in titles)])
    return {"name": "findings", "columns": ["site", *titles.values()], "rows": rows}
