"""The changes between two snapshots as plain values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypedDict

from sitegrove.compare.changes import Changes
from sitegrove.compare.edits import Edit
from sitegrove.compare.evidence import Evidence, Pair
from sitegrove.compare.fields import FieldChange, Value
from sitegrove.compare.match import Match
from sitegrove.compare.pairing import CONFIDENT
from sitegrove.compare.reach import last_hop, may_lack_any
from sitegrove.compare.sides import Side as Compared
from sitegrove_loaders.records import State

MOST_LINES = 50  # that are listed of an edit's removed lines, and of its added ones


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


class Edited(Changed):
    removed_lines: list[str]
    added_lines: list[str]
    more_lines: int


class ChangedField(Changed):
    field: str
    old: Value
    new: Value
    harms: bool


class Moved(Changed):
    old_url: str
    evidence: str
    confidence: float


class Reparented(Changed):
    old_parent: str | None
    parent: str | None


class Broken(TypedDict):
    url: str
    status: int | None
    reason: str
    linked_from: list[str]


class ChangedSection(Changed):
    change: str
    old_pages: int
    pages: int


class ChangedTopic(TypedDict):
    change: str
    name: str
    url: str | None
    old_parent: str | None
    parent: str | None


class ChangedFinding(TypedDict):
    change: str
    finding: str
    severity: str
    title: str
    urls: list[str]


class RenamedFolder(TypedDict):
    old: str
    new: str
    pages: int


class Diff(TypedDict):
    old: Side
    new: Side
    structural: bool  # whether there are `failures`
    failures: list[str]  # the kinds of change that bear on indexing or structure
    added: list[Changed]
    removed: list[Removed]
    unknown: list[Removed]
    edited: list[Edited]
    changed: list[ChangedField]
    moved: list[Moved]
    reparented: list[Reparented]
    unlinked: list[Changed]
    newly_broken: list[Broken]
    sections: list[ChangedSection]
    topics: list[ChangedTopic]
    findings: list[ChangedFinding]
    renamed_folders: list[RenamedFolder]
    template_only: int
    notes: list[str]  # what limits this comparison


def describe_changes(changes: Changes) -> Diff:
    """A page goes by its new address, unless it has none."""
    match = changes.match
    old, new, failures = match.old, match.new, changes.failures
    reasons = reasons_for_loss(match)
    return Diff(
        old=_side(old),
        new=_side(new),
        structural=bool(failures),
        failures=failures,
        added=[_page(new, n) for n in match.added],
        removed=[Removed(**_page(old, n), reason=reasons.get(n)) for n in match.removed],
        unknown=[
            Removed(**_page(old, n), reason=reasons.get(n)) for n in sorted(match.pairing.unknown)
        ],
        edited=[_edited(new, edit) for edit in changes.edits],
        changed=[
            ChangedField(**_holder(match, f), field=f.field, old=f.old, new=f.new, harms=f.harms)
            for f in changes.fields
        ],
        moved=[
            Moved(
                **_page(new, pair.new),
                old_url=old.pages[pair.old].url,
                evidence=pair.evidence.value,
                confidence=pair.confidence,
            )
            for pair in match.moved
        ],
        reparented=[
            Reparented(
                **_page(new, p.new), old_parent=_parent(old, p.old), parent=_parent(new, p.new)
            )
            for p in changes.reparented
        ],
        unlinked=[_page(new, pair.new) for pair in changes.unlinked],
        newly_broken=[
            Broken(
                url=link.resource.url,
                status=link.resource.status,
                reason=link.resource.reason,
                linked_from=[new.pages[n].url for n in link.sources],
            )
            for link in changes.newly_broken
        ],
        sections=[
            ChangedSection(
                url=(new.pages[s.new] if s.new >= 0 else old.pages[s.old]).url,
                title=s.title,
                change=s.change,
                old_pages=s.before,
                pages=s.after,
            )
            for s in changes.sections
        ],
        topics=[
            ChangedTopic(
                change=t.change,
                name=t.topic.name,
                url=t.topic.url,
                old_parent=t.old_parent,
                parent=t.parent,
            )
            for t in changes.topics
        ],
        findings=[
            ChangedFinding(
                change=f.change,
                finding=f.finding.finding,
                severity=f.finding.severity,
                title=f.finding.title,
                urls=list(f.urls),
            )
            for f in changes.findings
        ],
        renamed_folders=[{"old": a, "new": b, "pages": n} for a, b, n in changes.renamed_folders],
        template_only=changes.template_only,
        notes=list(_notes(match)),
    )


def change_rows(changes: Changes) -> list[dict[str, Any]]:
    """A row for each change of a page, as the `changes` query gives them."""
    match = changes.match

    def place(side: Compared, page: int, prefix: str) -> dict[str, object]:
        depth = int(side.snapshot.analysis.metrics.click_depth[page])
        return {
            f"{prefix}url": side.pages[page].url,
            f"{prefix}parent": _parent(side, page),
            f"{prefix}click_depth": None if depth < 0 else depth,
        }

    def both(pair: Pair) -> dict[str, object]:
        return place(match.old, pair.old, "old_") | place(match.new, pair.new, "")

    kinds = {
        "added": (place(match.new, page, "") for page in match.added),
        "removed": (place(match.old, page, "old_") for page in match.removed),
        "unknown": (place(match.old, page, "old_") for page in match.pairing.unknown),
        "moved": map(both, match.moved),
        "edited": (both(edit.pair) for edit in changes.edits),
        "re-parented": map(both, changes.reparented),
        "unlinked": map(both, changes.unlinked),
        "changed": (
            both(f.pair) | _holder(match, f) | {"field": f.field, "old": f.old, "new": f.new}
            for f in changes.fields
            if f.field != "parent"  # which has its own kind
        ),
    }
    return [{"change": kind, **row} for kind, rows in kinds.items() for row in rows]


def reasons_for_loss(match: Match) -> dict[int, str]:
    """What became of each removed or unknown page, where that is known."""
    old, new, pairing = match.old, match.new, match.pairing
    reasons = {}
    for page in (*match.removed, *pairing.unknown):
        if met := new.resources.get(old.paths[page]):
            end = last_hop(new.capture, met)
            reasons[page] = end.reason
            if end.state is State.REDIRECTED and end.redirects_to >= 0:
                reasons[page] = f"redirects to {new.capture.addresses[end.redirects_to]}"
        elif page not in pairing.unknown and new.capture.origin.kind == "crawl":
            reasons[page] = "no link leads there"
    for pair in (heir for heir in pairing.heirs if heir.old not in match.copies):
        if pair.evidence not in (Evidence.NEAREST_SECTION, Evidence.LATER_PAGE, Evidence.REDIRECT):
            guess = "perhaps " * (pair.confidence < CONFIDENT)
            fate = "merged into" if pair.evidence is Evidence.MERGED else "replaced by"
            known = [reasons[pair.old]] if pair.old in reasons else []
            reasons[pair.old] = "; ".join([*known, f"{guess}{fate} {new.pages[pair.new].url}"])
    return reasons


def _page(side: Compared, number: int) -> Changed:
    return {"url": side.pages[number].url, "title": side.pages[number].head.title}


def _holder(match: Match, change: FieldChange) -> Changed:
    is_copy_now = change.field == "copy_of" and change.new
    return _page(match.old, change.pair.old) if is_copy_now else _page(match.new, change.pair.new)


def _parent(side: Compared, number: int) -> str | None:
    above = side.parents[number]
    return None if above < 0 else side.pages[above].url


def _edited(new: Compared, edit: Edit) -> Edited:
    return Edited(
        **_page(new, edit.pair.new),
        removed_lines=list(edit.removed[:MOST_LINES]),
        added_lines=list(edit.added[:MOST_LINES]),
        more_lines=sum(max(0, len(lines) - MOST_LINES) for lines in (edit.removed, edit.added)),
    )


def _side(side: Compared) -> Side:
    return {
        "site": side.snapshot.site,
        "snapshot": side.snapshot.id,
        "taken_at": side.capture.origin.taken_at,
        "pages": len(side.pages),
        "partial": side.capture.origin.partial,
    }


def _notes(match: Match) -> Iterator[str]:
    before, after = (side.capture.origin.partial for side in (match.old, match.new))
    if may_lack_any(match.old, match.new):
        yield f"The earlier snapshot is partial ({before}), so pages may only seem added."
    if may_lack_any(match.new, match.old):
        yield f"The later snapshot is partial ({after}), so the pages that it lacks are unknown."
    if match.is_upgrade:
        yield (
            "Different versions of sitegrove read these snapshots, so only changes that cannot "
            "come from that are listed. The next snapshot will be compared in full."
        )
