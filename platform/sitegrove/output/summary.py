"""What an analysis found, in brief."""

from __future__ import annotations

from collections import Counter
from typing import TypedDict

from sitegrove.output.outline import SubSiteRow, TreeRow, subsite_rows, tree_rows
from sitegrove.results import Snapshot
from sitegrove_loaders.capture import omission
from sitegrove_loaders.records import State

# A parent with less confidence than this is worth a look.
DOUBTFUL_BELOW = 0.5


class Failure(TypedDict):
    url: str
    status: int | None
    reason: str


class Summary(TypedDict):
    site: str
    snapshot: str
    root: str
    source: str
    taken_at: str
    partial: str | None
    notes: list[str]
    pages: int
    links: int  # between pages
    content_links: int
    skipped: dict[str, int]  # addresses that are blocked, not fetched or not HTML, by state
    omitted: int  # the pages that corrections leave out
    failures: list[Failure]
    tree: list[TreeRow]  # the top two levels of sections
    doubtful: int
    topics: int
    verdict: str
    domain: str | None
    ratio: float | None
    coverage: float | None  # the share of the text that the verdict rests on
    subsites: list[SubSiteRow]
    outside_subsites: int
    browser_url: str | None


def summarize(snapshot: Snapshot, browser_url: str | None = None) -> Summary:
    capture, analysis = snapshot.capture, snapshot.analysis
    origin, verdict, subsites = capture.origin, analysis.subjects.verdict, subsite_rows(snapshot)
    states = Counter(r.state for r in capture.resources if r.reason != omission.REASON)
    doubtful = (analysis.tree.confidence < DOUBTFUL_BELOW) & (analysis.tree.parent >= 0)
    return Summary(
        site=snapshot.site,
        snapshot=snapshot.id,
        root=origin.root,
        source=origin.kind,
        taken_at=origin.taken_at,
        partial=origin.partial,
        notes=list(origin.notes),
        pages=len(capture.pages),
        links=len(capture.page_links),
        content_links=int((~capture.page_links["template"]).sum()),
        skipped={s.value: states[s] for s in (State.BLOCKED, State.NOT_FETCHED, State.NOT_HTML)},
        omitted=len(analysis.omitted),
        failures=[
            Failure(url=resource.url, status=resource.status, reason=resource.reason)
            for resource in capture.resources
            if resource.state is State.FAILED
        ],
        tree=tree_rows(snapshot, depth=2, pages=False),
        doubtful=int(doubtful.sum()),
        topics=len(analysis.forest.topics),
        verdict=verdict.kind,
        domain=verdict.domain,
        ratio=verdict.ratio,
        coverage=verdict.coverage,
        subsites=subsites,
        outside_subsites=len(capture.pages) - sum(subsite["pages"] for subsite in subsites),
        browser_url=browser_url,
    )
