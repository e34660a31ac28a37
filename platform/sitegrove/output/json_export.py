"""The whole site as one JSON document, written row by row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import msgspec

from sitegrove.results import Snapshot
from sitegrove.results.arrays import Floats
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import State

Row = dict[str, object]


def write_json(snapshot: Snapshot, out: BinaryIO) -> None:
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
    }
    tables: dict[str, Iterable[Row]] = {
        "pages": _pages(snapshot),
        "links": _links(snapshot),
        "failures": (
            {"url": r.url, "status": r.status, "reason": r.reason}
            for r in capture.resources
            if r.state is State.FAILED
        ),
        "skipped": (
            {"url": r.url, "state": r.state, "reason": r.reason}
            for r in capture.resources
            if r.state not in (State.FAILED, State.REDIRECTED)
        ),
        "topics": (
            {"id": n, "name": t.name, "url": t.url, "source": t.source}
            | {"parent": None if t.parent < 0 else t.parent}
            for n, t in enumerate(analysis.forest.topics)
        ),
        "subsites": (
            {"root": urls[s.root], "domain": s.domain, "ratio": s.ratio, "reason": s.reason}
            | {"pages": [urls[page] for page in s.pages]}
            for s in subjects.subsites
        ),
    }
    encode = msgspec.json.Encoder().encode
    out.write(b'{"site":' + encode(site))
    for name, rows in tables.items():
        out.write(f',\n"{name}":['.encode())
        for n, row in enumerate(rows):
            out.write((b",\n" if n else b"\n") + encode(row))
        out.write(b"]")
    out.write(b"}\n")


def _scores(domains: Sequence[str], row: Floats) -> dict[str, float]:
    return {d: round(score, 6) for d, score in zip(domains, row.tolist(), strict=True) if score}


def _pages(snapshot: Snapshot) -> Iterator[Row]:
    pages, analysis = snapshot.capture.pages, snapshot.analysis
    subjects = analysis.subjects
    for n, page in enumerate(pages):
        parent, trail = analysis.tree.parent[n], analysis.trails[n]
        yield {
            "url": page.url,
            "aliases": page.aliases,
            "title": page.head.title,
            "role": analysis.roles[n],
            "parent": None if parent < 0 else pages[parent].url,
            "confidence": round(float(analysis.tree.confidence[n]), 4),
            "trail": [crumb._asdict() for crumb in trail.crumbs] if trail else [],
            "own_domains": _scores(subjects.domains, subjects.own[n]),
            "domains": _scores(subjects.domains, subjects.merged[n]),
        }


def _links(snapshot: Snapshot) -> Iterator[Row]:
    urls, links = snapshot.capture.addresses, snapshot.capture.links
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
