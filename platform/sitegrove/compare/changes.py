"""What changed between two snapshots, of one site or of two."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sitegrove.analysis.sections import short_titles
from sitegrove.analysis.trees import subtree_sizes
from sitegrove.compare.pairing import SAME_PATH, Pair, pair_pages, renaming
from sitegrove.compare.reach import unreached
from sitegrove.results import Snapshot
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.urls import twin_key

# A line that comes or goes on this many pages at once, or on a quarter of a small site's, is
# part of a template, such as the sidebar of one section.
SHARED_LINE_PAGES = 10
_DATED = re.compile(r"\b(?:19|20)\d\d\b|\d:\d\d")


@dataclass(frozen=True, slots=True)
class SectionChange:
    """A section that came, went or changed its size."""

    change: str  # added, vanished, grew or shrank
    title: str
    old: int  # its center's number in each snapshot, or -1
    new: int
    before: int  # pages in its subtree
    after: int


@dataclass(frozen=True)
class Changes:
    """Pages go by their numbers: `removed` in the old snapshot, `added` in the new one."""

    pairs: tuple[Pair, ...]  # every page that both have
    merged: tuple[Pair, ...]  # removed pages whose address now redirects to another page
    added: tuple[int, ...]
    removed: tuple[int, ...]
    unknown: tuple[int, ...]  # old pages that the later run could not judge
    edited: tuple[Pair, ...]
    moved: tuple[Pair, ...]  # to another path
    reparented: tuple[Pair, ...]
    unlinked: tuple[Pair, ...]  # linked before, and by no page now
    sections: tuple[SectionChange, ...]
    renamed_folders: tuple[tuple[str, str, int], ...]  # old, new, pages; most pages first
    template_only: int  # pages whose HTML differs, but not their own title or text

    @property
    def structural(self) -> bool:
        """Whether anything but text changed."""
        kinds = self.added, self.removed, self.moved, self.reparented, self.unlinked, self.sections
        return any(kinds)


def compare(old: Snapshot, new: Snapshot) -> Changes:
    """The changes from `old` to `new`, in time linear in their size.

    Without their texts, a page that was both moved and edited is paired less surely, and a change
    to a section's own template counts as an edit.
    """
    pairing = pair_pages(old.capture, new.capture)
    pairs = pairing.pairs
    became = {pair.old: pair.new for pair in pairs}
    trees = old.analysis.tree, new.analysis.tree
    old_parent, new_parent = (tree.parent.tolist() for tree in trees)
    moved = tuple(pair for pair in pairs if pair.evidence != SAME_PATH)
    folders = Counter(renaming(pairing.old_paths[p.old], pairing.new_paths[p.new]) for p in moved)
    edited = _edited(old.capture, new.capture, pairs)
    old_pages, new_pages = old.capture.pages, new.capture.pages
    touched = {p for p in pairs if old_pages[p.old].body_hash != new_pages[p.new].body_hash}

    met = {twin_key(resource.url): resource for resource in new.capture.resources}
    missing = {n: met.get(twin_key(p.url)) for n, p in enumerate(old_pages) if n not in became}
    unknown = unreached(old.capture, new.capture, missing)
    if new.capture.origin.partial:
        unknown.update(page for page, found in missing.items() if found is None)

    def has_another_parent(pair: Pair) -> bool:
        before, after = old_parent[pair.old], new_parent[pair.new]
        return bool(after != (-1 if before < 0 else became.get(before)))

    return Changes(
        pairs=pairs,
        merged=pairing.merged,
        added=tuple(sorted(set(range(len(new_parent))).difference(became.values()))),
        removed=tuple(page for page in missing if page not in unknown),
        unknown=tuple(sorted(unknown)),
        edited=edited,
        moved=moved,
        reparented=tuple(filter(has_another_parent, pairs)),
        unlinked=tuple(p for p in pairs if trees[1].unlinked[p.new] > trees[0].unlinked[p.old]),
        sections=_section_changes(old, new, became),
        renamed_folders=tuple(
            (f"{a}/", f"{b}/", n) for (a, b), n in folders.most_common() if n > 1
        ),
        template_only=len(touched.difference(edited)),
    )


def _edited(old: Capture, new: Capture, pairs: Sequence[Pair]) -> tuple[Pair, ...]:
    """The pairs whose own title or text differs."""
    differing: dict[Pair, list[int] | None] = {}
    spread: Counter[int] = Counter()
    for pair in pairs:
        if old.pages[pair.old].content_hash != new.pages[pair.new].content_hash:
            before, after = (
                set(t.splitlines()) for t in (old.texts[pair.old], new.texts[pair.new])
            )
            lines = {hash((line in before, _undated(line))) for line in before ^ after}
            # Nothing to show means that lines changed places, or that the texts were not read.
            differing[pair] = list(lines) or None
            spread.update(lines)
    shared = max(3, min(SHARED_LINE_PAGES, len(pairs) / 4))
    titles = short_titles(old), short_titles(new)

    def is_edited(pair: Pair) -> bool:
        retitled = old.pages[pair.old].head.title != new.pages[pair.new].head.title
        if retitled and titles[0][pair.old] != titles[1][pair.new]:
            return True
        lines = differing.get(pair, [])
        return lines is None or any(spread[line] < shared for line in lines)

    return tuple(filter(is_edited, pairs))


def _undated(line: str) -> str:
    """A short line with a year or a time, such as a build date, is one line whatever its digits."""
    return re.sub(r"\d+", "0", line) if len(line) < 200 and _DATED.search(line) else line


def _section_changes(
    old: Snapshot, new: Snapshot, became: dict[int, int]
) -> tuple[SectionChange, ...]:
    """All but the root's, largest change first."""
    was = {after: before for before, after in became.items()}
    old_sizes, new_sizes = (subtree_sizes(s.analysis.tree.parent).tolist() for s in (old, new))
    now = {section.page: section for section in new.analysis.sections.sections}
    changes = []
    for section in old.analysis.sections.sections:
        page = became.get(section.page, -1)
        current, size = now.pop(page, None), new_sizes[page] if page >= 0 else 0
        if section.parent >= 0 and (current is None or size != section.pages):
            change = "grew" if size > section.pages else "shrank"
            words = (change, current.title) if current else ("vanished", section.title)
            changes.append(SectionChange(*words, section.page, page, section.pages, size))
    for section in now.values():
        if section.parent >= 0:
            page = was.get(section.page, -1)
            size = old_sizes[page] if page >= 0 else 0
            changes.append(
                SectionChange("added", section.title, page, section.page, size, section.pages)
            )
    return tuple(sorted(changes, key=lambda change: -abs(change.after - change.before)))
