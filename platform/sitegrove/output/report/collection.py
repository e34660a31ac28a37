"""The Collection view's data: many sites, and the links between them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

import numpy as np

from sitegrove.results import Snapshot
from sitegrove_loaders.records import Scope
from sitegrove_loaders.urls import host_of, in_scope


def collection_data(snapshots: Iterable[Snapshot], roots: Iterable[str]) -> dict[str, object]:
    """Holds one snapshot at a time. The sites' `roots` say which outward links to keep."""
    hosts = {_site_host(root) for root in roots}
    sites: list[list[object]] = []
    scopes: dict[str, list[tuple[str, Scope]]] = {}
    outward: list[tuple[str, str, str, int]] = []
    for snapshot in snapshots:
        capture, origin = snapshot.capture, snapshot.capture.origin
        sites.append(_site_row(snapshot))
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


def _without_www(url: str) -> str:
    """Others link to a site both with and without it."""
    scheme, _, rest = url.partition("://")
    return f"{scheme}://{rest.removeprefix('www.')}"


def _site_host(url: str) -> str:
    return host_of(_without_www(url))
