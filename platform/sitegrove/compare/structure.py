"""Pages with another parent, and the sections and topics that came, went or moved.

A tree is inferred, so it can differ where the site does not. Each change here has a cause.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from sitegrove.analysis.trees import subtree_sizes
from sitegrove.compare.evidence import Pair
from sitegrove.compare.match import Match, Place
from sitegrove.compare.sides import Side
from sitegrove.results.topics import Topic

_SURE = 0.7  # a tree's confidence in a parent


@dataclass(frozen=True, slots=True)
class SectionChange:
    """A section that came, went or changed its size."""

    change: str  # added, vanished, grew or shrank
    title: str
    old: int  # its center's number in each snapshot, or -1
    new: int
    before: int  # pages in its subtree
    after: int


@dataclass(frozen=True, slots=True)
class TopicChange:
    change: str  # added, vanished or moved
    topic: Topic
    old_parent: str | None  # names
    parent: str | None


def reparented_pages(match: Match) -> tuple[Pair, ...]:
    return tuple(pair for pair in match.pairing.pairs if _is_reparented(match, pair))


def _is_reparented(match: Match, pair: Pair) -> bool:
    old, new = match.old, match.new
    before, after = old.parents[pair.old], new.parents[pair.new]
    if before < 0 or after < 0 or before in match.pairing.unknown:
        return False
    expected = match.successors.get(before)
    if expected is None:
        return True
    # An item that slips to a listing's next page stays in that listing.
    if new.first_pages[expected] == new.first_pages[after]:
        return False
    declared = _trail_parent(match, old, pair.old), _trail_parent(match, new, pair.new)
    if None not in declared and declared[0] != declared[1] and not match.has_same_html(pair):
        return True
    if match.is_upgrade:
        return False
    was, now = old.snapshot.analysis, new.snapshot.analysis
    if was.corrections != now.corrections or was.settings.tree != now.settings.tree:
        return True
    if pair.old in old.links_of(before)["target"] and (
        pair.new not in new.links_of(expected)["target"]
    ):
        return bool(max(was.tree.confidence[pair.old], now.tree.confidence[pair.new]) >= _SURE)
    return bool(min(was.tree.confidence[pair.old], now.tree.confidence[pair.new]) >= _SURE)


def _trail_parent(match: Match, side: Side, page: int) -> Place | None:
    trail = side.snapshot.analysis.trails[page]
    steps = (crumb.url for crumb in reversed(trail.crumbs if trail else ()) if crumb.url)
    url = next((url for url in steps if side.capture.find(url) != page), None)
    return url and match.place(side, url)


def section_changes(match: Match, reparented: Sequence[Pair]) -> tuple[SectionChange, ...]:
    """All but the root's, largest change first."""
    old, new = (side.snapshot.analysis for side in (match.old, match.new))
    left = _sections_around(match.old, [*match.removed, *(pair.old for pair in reparented)])
    joined = _sections_around(match.new, [*match.added, *(pair.new for pair in reparented)])
    old_sizes, new_sizes = (subtree_sizes(analysis.tree.parent).tolist() for analysis in (old, new))
    now = {(s.page, s.groups): (n, s) for n, s in enumerate(new.sections.sections)}
    changes = []
    for number, section in enumerate(old.sections.sections):
        page = match.became.get(section.page, -1)
        other, current = now.pop((page, section.groups), (-1, None))
        if section.parent < 0 or not (number in left or other in joined):
            continue
        if current is None:
            size = new_sizes[page] if page >= 0 and not section.groups else 0
            changes.append(
                SectionChange("vanished", section.title, section.page, page, section.pages, size)
            )
        elif current.pages != section.pages:
            change = "grew" if current.pages > section.pages else "shrank"
            sizes = section.pages, current.pages
            changes.append(SectionChange(change, current.title, section.page, page, *sizes))
    was = {after: before for before, after in match.became.items()}
    for number, section in now.values():
        if section.parent >= 0 and number in joined:
            page = was.get(section.page, -1)
            size = old_sizes[page] if page >= 0 and not section.groups else 0
            changes.append(
                SectionChange("added", section.title, page, section.page, size, section.pages)
            )
    return tuple(sorted(changes, key=lambda change: -abs(change.after - change.before)))


def _sections_around(side: Side, pages: Iterable[int]) -> set[int]:
    sections, found = side.snapshot.analysis.sections, set()
    for page in pages:
        number = int(sections.section[page])
        while number >= 0 and number not in found:
            found.add(number)
            number = sections.sections[number].parent
    return found


def topic_changes(match: Match, reparented: Sequence[Pair]) -> Iterator[TopicChange]:
    if match.is_upgrade:  # it reads trails and menus anew
        return
    before, after = (_Topics(match, side) for side in (match.old, match.new))
    unseen = before.around(match.pairing.unknown)
    left = before.around({*match.removed, *(pair.old for pair in reparented)})
    joined = after.around({*match.added, *(pair.new for pair in reparented)})
    for key, number in before.numbers.items():
        topic, other = before.topics[number], after.numbers.get(key)
        if other is None:
            if number not in unseen and (topic.source != "tree" or number in left):
                yield TopicChange("vanished", topic, before.parent_name(number), None)
        elif before.parent_key(number) != after.parent_key(other) and topic.parent not in unseen:
            current = after.topics[other]
            if "tree" not in (topic.source, current.source) or other in joined:
                names = before.parent_name(number), after.parent_name(other)
                yield TopicChange("moved", current, *names)
    for key, number in after.numbers.items():
        topic = after.topics[number]
        if key not in before.numbers and (topic.source != "tree" or number in joined):
            yield TopicChange("added", topic, None, after.parent_name(number))


class _Topics:
    """One side's topics, each under a key that it has on the other side too."""

    def __init__(self, match: Match, side: Side) -> None:
        self._forest = side.snapshot.analysis.forest
        self.topics = self._forest.topics
        self._keys: list[Hashable] = []
        for topic in self.topics:
            above = self._keys[topic.parent] if topic.parent >= 0 else None
            self._keys.append(match.place(side, topic.url) if topic.url else (topic.name, above))
        self.numbers = {key: number for number, key in enumerate(self._keys)}

    def parent_key(self, number: int) -> Hashable:
        parent = self.topics[number].parent
        return self._keys[parent] if parent >= 0 else None

    def parent_name(self, number: int) -> str | None:
        parent = self.topics[number].parent
        return self.topics[parent].name if parent >= 0 else None

    def around(self, pages: Collection[int]) -> set[int]:
        """The topics that these pages head, or are filed under."""
        headed = (number for number, topic in enumerate(self.topics) if topic.page in pages)
        return {*headed, *(topic for page, topic in self._forest.filed if page in pages)}
