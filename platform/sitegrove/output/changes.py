"""The changes between two snapshots as plain values."""

from __future__ import annotations

from typing import Any, TypedDict

from sitegrove.analysis.diff import Changes
from sitegrove.analysis.pairing import Pair
from sitegrove.results import Snapshot
from sitegrove_loaders.urls import twin_key

Row = dict[str, Any]
REDIRECT_COLUMNS = ("old_url", "new_url", "evidence", "confidence")


class Diff(TypedDict):
    old: Row  # site, snapshot, taken_at, pages, partial
    new: Row
    structural: bool  # whether anything but text changed
    added: list[Row]  # url, title
    removed: list[Row]  # url, title, reason
    edited: list[Row]  # url, title
    moved: list[Row]  # url, title, old_url, evidence, confidence
    reparented: list[Row]  # url, title, old_parent, parent
    unlinked: list[Row]  # url, title
    sections: list[Row]  # change, title, url, before, after
    renamed_folders: list[Row]  # old, new, pages
    template_only: int


def describe_changes(old: Snapshot, new: Snapshot, changes: Changes) -> Diff:
    """A page goes by its new address, unless it is removed."""

    def page(side: Snapshot, number: int) -> Row:
        facts = side.capture.pages[number]
        return {"url": facts.url, "title": facts.head.title}

    def parent(side: Snapshot, number: int) -> str | None:
        above = side.analysis.tree.parent[number]
        return None if above < 0 else side.capture.pages[above].url

    reasons = {twin_key(r.url): r.reason for r in new.capture.resources}
    for pair in changes.merged:
        target = new.capture.pages[pair.new].url
        reasons[twin_key(old.capture.pages[pair.old].url)] = f"redirects to {target}"
    removed = [page(old, number) for number in changes.removed]
    return Diff(
        old=_side(old),
        new=_side(new),
        structural=changes.structural,
        added=[page(new, number) for number in changes.added],
        removed=[row | {"reason": reasons.get(twin_key(row["url"]))} for row in removed],
        edited=[page(new, pair.new) for pair in changes.edited],
        moved=[
            page(new, pair.new)
            | {"old_url": old.capture.pages[pair.old].url}
            | {"evidence": pair.evidence, "confidence": pair.confidence}
            for pair in changes.moved
        ],
        reparented=[
            page(new, p.new) | {"old_parent": parent(old, p.old), "parent": parent(new, p.new)}
            for p in changes.reparented
        ],
        unlinked=[page(new, pair.new) for pair in changes.unlinked],
        sections=[
            {"change": s.change, "title": s.title}
            | {"url": (page(new, s.new) if s.new >= 0 else page(old, s.old))["url"]}
            | {"before": s.before, "after": s.after}
            for s in changes.sections
        ],
        renamed_folders=[{"old": a, "new": b, "pages": n} for a, b, n in changes.renamed_folders],
        template_only=changes.template_only,
    )


def redirect_rows(old: Snapshot, new: Snapshot, changes: Changes) -> list[Row]:
    """Each old address that needs a redirect. Those without a successor come last."""

    def row(pair: Pair) -> tuple[str, str, str, float]:
        urls = old.capture.pages[pair.old].url, new.capture.pages[pair.new].url
        return *urls, pair.evidence, pair.confidence

    rows = sorted(map(row, (*changes.pairs, *changes.merged)))
    placed = {pair.old for pair in changes.merged}
    lost = (old.capture.pages[n].url for n in changes.removed if n not in placed)
    return [
        dict(zip(REDIRECT_COLUMNS, values, strict=True))
        for values in (
            *(r for r in rows if twin_key(r[0]) != twin_key(r[1])),
            *((url, None, "unmatched", None) for url in lost),
        )
    ]


def _side(snapshot: Snapshot) -> Row:
    origin = snapshot.capture.origin
    return {
        "site": snapshot.site,
        "snapshot": snapshot.id,
        "taken_at": origin.taken_at,
        "pages": len(snapshot.capture.pages),
        "partial": origin.partial,
    }
