"""The changes between two snapshots as plain values."""

from __future__ import annotations

from typing import Any, TypedDict

from sitegrove.compare.changes import Changes
from sitegrove.compare.pairing import Pair
from sitegrove.results import Snapshot
from sitegrove_loaders.urls import twin_key

Row = dict[str, Any]
REDIRECT_COLUMNS = ("old_url", "new_url", "evidence", "confidence")


class Side(TypedDict):
    site: str
    snapshot: str
    taken_at: str
    pages: int
    partial: str | None


class Changed(TypedDict):
    url: str
    title: str


class Removed(Changed):
    reason: str | None


class Moved(Changed):
    old_url: str
    evidence: str
    confidence: float


class Reparented(Changed):
    old_parent: str | None
    parent: str | None


class ChangedSection(Changed):
    change: str
    old_pages: int
    pages: int


class RenamedFolder(TypedDict):
    old: str
    new: str
    pages: int


class Diff(TypedDict):
    old: Side
    new: Side
    structural: bool  # whether anything but text changed
    added: list[Changed]
    removed: list[Removed]
    unknown: list[Changed]
    edited: list[Changed]
    moved: list[Moved]
    reparented: list[Reparented]
    unlinked: list[Changed]
    sections: list[ChangedSection]
    renamed_folders: list[RenamedFolder]
    template_only: int


def describe_changes(old: Snapshot, new: Snapshot, changes: Changes) -> Diff:
    """A page goes by its new address, unless it is removed."""

    def page(side: Snapshot, number: int) -> Changed:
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
        removed=[Removed(**row, reason=reasons.get(twin_key(row["url"]))) for row in removed],
        unknown=[page(old, number) for number in changes.unknown],
        edited=[page(new, pair.new) for pair in changes.edited],
        moved=[
            Moved(
                **page(new, pair.new),
                old_url=old.capture.pages[pair.old].url,
                evidence=pair.evidence,
                confidence=pair.confidence,
            )
            for pair in changes.moved
        ],
        reparented=[
            Reparented(**page(new, p.new), old_parent=parent(old, p.old), parent=parent(new, p.new))
            for p in changes.reparented
        ],
        unlinked=[page(new, pair.new) for pair in changes.unlinked],
        sections=[
            ChangedSection(
                url=(page(new, s.new) if s.new >= 0 else page(old, s.old))["url"],
                title=s.title,
                change=s.change,
                old_pages=s.before,
                pages=s.after,
            )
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


def _side(snapshot: Snapshot) -> Side:
    origin = snapshot.capture.origin
    return {
        "site": snapshot.site,
        "snapshot": snapshot.id,
        "taken_at": origin.taken_at,
        "pages": len(snapshot.capture.pages),
        "partial": origin.partial,
    }
