"""What changed between two snapshots, of one site or of two."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from sitegrove.compare.edits import Edit, find_edits
from sitegrove.compare.evidence import Evidence, Pair
from sitegrove.compare.fields import FieldChange, head_changes
from sitegrove.compare.findings import FindingChange, finding_changes
from sitegrove.compare.links import BrokenLink, link_changes, newly_broken, unlinked_pages
from sitegrove.compare.match import Match, match_snapshots
from sitegrove.compare.reach import last_hop
from sitegrove.compare.sides import readable, renaming
from sitegrove.compare.structure import (
    SectionChange,
    TopicChange,
    reparented_pages,
    section_changes,
    topic_changes,
)
from sitegrove.results import Snapshot
from sitegrove.results.audit import Audit
from sitegrove_loaders.records import State

# The kinds of change that can fail a check.
FAILURES = (
    "indexable", "canonical", "language", "copy_of", "click_depth", "newly_broken", "added",
    "removed", "unknown", "moved", "reparented", "unlinked", "topics", "findings",
)  # fmt: skip


@dataclass(frozen=True)
class Changes:
    """The one account of what changed, behind `diff`, its queries and the report."""

    match: Match  # with the pages that were added, removed and moved
    edits: tuple[Edit, ...]
    fields: tuple[FieldChange, ...]
    reparented: tuple[Pair, ...]
    unlinked: tuple[Pair, ...]
    newly_broken: tuple[BrokenLink, ...]
    sections: tuple[SectionChange, ...]
    topics: tuple[TopicChange, ...]
    findings: tuple[FindingChange, ...]
    renamed_folders: tuple[tuple[str, str, int], ...]  # old, new, pages; most pages first
    template_only: int  # pages whose HTML differs, and nothing that is their own

    @property
    def failures(self) -> list[str]:
        """The kinds of change that bear on indexing or structure."""
        match = self.match
        kinds: dict[str, object] = {
            "added": match.added,
            "removed": match.removed,
            "unknown": any(_is_refused(match, page) for page in match.pairing.unknown),
            "moved": match.moved,
            "reparented": self.reparented,
            "unlinked": self.unlinked,
            "newly_broken": self.newly_broken,
            "topics": any(topic.change != "added" for topic in self.topics),
            "findings": any(
                found.change == "came" and found.finding.severity == "error"
                for found in self.findings
            ),
        }
        kinds |= {change.field: True for change in self.fields if change.harms}
        return [kind for kind in FAILURES if kinds.get(kind)]


def compare(old: Snapshot, new: Snapshot, audits: tuple[Audit, Audit] | None = None) -> Changes:
    """The changes from `old` to `new`, which have their texts, in time linear in their size."""
    match = match_snapshots(old, new)
    edits, reparented = find_edits(match), reparented_pages(match)
    heads = list(head_changes(match, edits))
    fields = [*heads, *_parent_changes(match, reparented), *link_changes(match), *_copies(match)]
    folders = Counter(renaming(match.old.paths[p.old], match.new.paths[p.new]) for p in match.moved)
    touched = {
        pair
        for pair in match.pairing.pairs
        if old.capture.pages[pair.old].body_hash != new.capture.pages[pair.new].body_hash
    }
    return Changes(
        match=match,
        edits=edits,
        fields=tuple(sorted(fields, key=lambda change: (not change.harms, change.field))),
        reparented=reparented,
        unlinked=unlinked_pages(match),
        newly_broken=newly_broken(match),
        sections=section_changes(match, reparented),
        topics=tuple(topic_changes(match, reparented)),
        findings=tuple(finding_changes(match, *audits)) if audits else (),
        renamed_folders=tuple(
            (f"{readable(a)}/", f"{readable(b)}/", n)
            for (a, b), n in folders.most_common()
            if n > 1
        ),
        template_only=len(touched - {edit.pair for edit in edits} - {head.pair for head in heads}),
    )


def _parent_changes(match: Match, reparented: tuple[Pair, ...]) -> Iterator[FieldChange]:
    old, new = match.old, match.new
    for pair in reparented:
        parents = old.pages[old.parents[pair.old]], new.pages[new.parents[pair.new]]
        yield FieldChange(pair, "parent", parents[0].url, parents[1].url)


def _copies(match: Match) -> Iterator[FieldChange]:
    """Pages that now show another, or no longer do. One may only have been seen for what it is."""
    if match.is_upgrade:
        return
    for page, original in match.were_copies.items():
        pair = Pair(original, page, Evidence.COPY, 1.0)
        yield FieldChange(pair, "copy_of", match.old.pages[original].url, None)
    was = {after: before for before, after in match.became.items()}
    for page, original in match.copies.items():
        twin = match.old.pages[was[original]] if original in was else None
        if twin is None or twin.content_hash != match.old.pages[page].content_hash:
            pair = Pair(page, original, Evidence.COPY, 1.0)
            yield FieldChange(pair, "copy_of", None, match.new.pages[original].url, harms=True)


def _is_refused(match: Match, page: int) -> bool:
    """Whether the site kept the later run from a page, as it would a search engine."""
    met = match.new.resources.get(match.old.paths[page])
    end = met and last_hop(match.new.capture, met)
    if end is None or (match.is_upgrade and end.status == 200):
        return False
    return end.state in (State.FAILED, State.BLOCKED)
