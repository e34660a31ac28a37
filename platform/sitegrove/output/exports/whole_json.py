"""The whole site as one JSON document, written row by row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from sitegrove.destination import Destination
from sitegrove.output.escaping import json_line
from sitegrove.output.exports.part import Export, Part
from sitegrove.output.exports.rows import Row, document_table, page_rows
from sitegrove.output.trail import trail_steps
from sitegrove.results.arrays import Floats
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import State


def write(export: Export, destination: Destination) -> None:
    """Of a part: its pages, and what they link to. The site, topics and sub-sites stay whole."""
    part, snapshot = export.part, export.part.snapshot
    capture, analysis = snapshot.capture, snapshot.analysis
    urls, subjects = capture.addresses, analysis.subjects
    site = {
        "name": snapshot.site,
        "root": capture.origin.root,
        "taken_at": capture.origin.taken_at,
        "partial": capture.origin.partial,
        "verdict": subjects.verdict.kind,
        "domain": subjects.verdict.domain,
        "domains": _scores(subjects.domains, subjects.accumulated[capture.root]),
        "ratio": subjects.verdict.ratio,
        "coverage": subjects.verdict.coverage,
    }
    resources = list(capture.resources)
    if not part.chosen.all():
        linked = set(capture.links["target"][part.chosen[capture.links["source"]]].tolist())
        resources = [r for n, r in enumerate(resources, len(capture.pages)) if n in linked]
    tables: dict[str, Iterable[Row]] = {
        "pages": _pages(part),
        "links": _links(part),
        "failures": (
            {"url": r.url, "status": r.status, "reason": r.reason}
            for r in resources
            if r.state is State.FAILED
        ),
        "skipped": (
            {"url": r.url, "state": r.state, "reason": r.reason}
            for r in resources
            if r.state not in (State.FAILED, State.REDIRECTED, State.COPY)
        ),
        "copies": (
            {"url": r.url, "original": urls[r.copy_of], "reason": r.reason}
            for r in resources
            if r.state is State.COPY
        ),
        "topics": (
            {"id": n, "name": t.name, "url": t.url, "source": t.source}
            | {"parent": None if t.parent < 0 else t.parent}
            for n, t in enumerate(analysis.forest.topics)
        ),
        "subsites": (
            {"root": urls[s.root], "domain": s.domain, "second": s.second, "ratio": s.ratio}
            | {
                "coverage": s.coverage,
                "reason": s.reason,
                "pages": [urls[page] for page in s.pages],
            }
            for s in subjects.subsites
        ),
        "documents": document_table(part).rows,
    }
    with destination.open() as out:
        out.write(b'{"site":' + json_line(site))
        for name, rows in tables.items():
            out.write(f',\n"{name}":['.encode())
            for n, row in enumerate(rows):
                out.write((b",\n" if n else b"\n") + json_line(row))
            out.write(b"]")
        out.write(b"}\n")


def _scores(domains: Sequence[str], row: Floats) -> dict[str, float]:
    return {d: round(score, 6) for d, score in zip(domains, row.tolist(), strict=True) if score}


def _pages(part: Part) -> Iterator[Row]:
    pages, analysis = part.snapshot.capture.pages, part.snapshot.analysis
    subjects = analysis.subjects
    for n, row in zip(part.pages, page_rows(part), strict=True):
        yield row | {
            "aliases": pages[n].aliases,
            "language": pages[n].language or None,
            "indexable": pages[n].indexable,
            "unindexable": pages[n].unindexable or None,
            "canonical": pages[n].head.canonical,
            "headline": pages[n].headline or None,
            "published": pages[n].published or None,
            "modified": pages[n].modified or None,
            "trail": trail_steps(analysis.trails[n]),
            "own_domains": _scores(subjects.domains, subjects.own[n]),
            "domains": _scores(subjects.domains, subjects.merged[n]),
        }


def _links(part: Part) -> Iterator[Row]:
    urls, links = part.snapshot.capture.addresses, part.snapshot.capture.links
    links = links[part.chosen[links["source"]]]
    kinds = [kind.name for kind in Kind]
    columns = links[["source", "target", "kind", "count", "template"]]
    for start in range(0, len(links), 10_000):
        for source, target, kind, count, template in columns[start : start + 10_000].tolist():
            yield {
                "source": urls[source],
                "target": urls[target],
                "kind": kinds[kind],
                "count": count,
                "template": template,
            }
