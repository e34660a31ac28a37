"""The Collection view's data: many sites, and the links between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from sitegrove.results import Snapshot
from sitegrove.results.audit import Audit
from sitegrove_loaders.records import Scope
from sitegrove_loaders.urls import host_of, in_scope

_FEW_CLICKS = 3
_STRUCTURE = ("sections", "top sections", "levels", "median clicks", "most clicks")


def collection_data(
    snapshots: Iterable[Snapshot], roots: Iterable[str], audits: Mapping[str, Audit]
) -> dict[str, object]:
    """Holds one snapshot at a time. The sites' `roots` say which outward links to keep."""
    hosts = {_site_host(root) for root in roots}
    sites: list[list[object]] = []
    structure: list[list[object]] = []
    scopes: dict[str, list[tuple[str, Scope]]] = {}
    outward: list[tuple[str, str, str, int]] = []
    for snapshot in snapshots:
        capture, origin = snapshot.capture, snapshot.capture.origin
        sites.append(_site_row(snapshot))
        structure.append(_structure_row(snapshot))
        scopes.setdefault(_site_host(origin.root), []).append((snapshot.site, origin.scope))
        counts = np.bincount(capture.links["target"], minlength=len(capture.addresses)).tolist()
        first = len(counts) - len(capture.outside)
        for url, count in zip(capture.outside, counts[first:], strict=True):
            if count and _site_host(url) in hosts:
                outward.append((snapshot.site, origin.taken_at[:10], url, count))
    links = Counter[tuple[str, str, str]]()
    for source, date, url, count in outward:
        for target, scope in scopes.get(_site_host(url), ()):
            if target != source and in_scope(Scope(_without_www(scope.prefix)), _without_www(url)):
                links[source, target, date] += count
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
                "rows": [[*pair, count] for pair, count in links.most_common()],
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


def _without_www(url: str) -> str:
    """Others link to a site both with and without it."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.removeprefix('www.')}"


def _site_host(url: str) -> str:
    return host_of(_without_www(url))
