"""Two snapshots with their pages paired: what every kind of change is read from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from sitegrove.compare.evidence import Evidence, Pair
from sitegrove.compare.pairing import Pairing, pair_pages
from sitegrove.compare.sides import Side, side_by_side
from sitegrove.results import Snapshot
from sitegrove_loaders.records import State

Place = int | str  # a new page's number, or else a path


@dataclass(frozen=True, eq=False)
class Match:
    """Pages go by their numbers: `removed` in the old snapshot, `added` in the new one."""

    old: Side
    new: Side
    pairing: Pairing

    @property
    def is_upgrade(self) -> bool:
        """Whether sitegrove read the two differently, so that equal HTML may give other facts."""
        return self.old.capture.reading != self.new.capture.reading

    def has_same_html(self, pair: Pair) -> bool:
        """False also where the source gave no HTML."""
        return 0 != self.old.pages[pair.old].body_hash == self.new.pages[pair.new].body_hash

    @cached_property
    def became(self) -> dict[int, int]:
        return {pair.old: pair.new for pair in self.pairing.pairs}

    @cached_property
    def successors(self) -> dict[int, int]:
        """`became`, and the pages whose content another took in."""
        heirs = (p for p in self.pairing.heirs if p.evidence is not Evidence.NEAREST_SECTION)
        return self.became | {pair.old: pair.new for pair in heirs}

    @cached_property
    def copies(self) -> dict[int, int]:
        """Old pages that are still there, now as copies of a new page."""
        return {p.old: p.new for p in self.pairing.heirs if p.evidence is Evidence.COPY}

    @cached_property
    def were_copies(self) -> dict[int, int]:
        """New pages that were there before, each as a copy of an old page."""
        unpaired = set(range(len(self.new.pages))).difference(self.became.values())
        met = ((page, self.old.resources.get(self.new.paths[page])) for page in sorted(unpaired))
        return {page: was.copy_of for page, was in met if was and was.state is State.COPY}

    @cached_property
    def removed(self) -> tuple[int, ...]:
        others = {*self.became, *self.copies, *self.pairing.unknown}
        return tuple(page for page in range(len(self.old.pages)) if page not in others)

    @cached_property
    def added(self) -> tuple[int, ...]:
        unpaired = set(range(len(self.new.pages))).difference(
            self.became.values(), self.were_copies
        )
        # An upgrade may find links in HTML that has not changed, and so pages that are not new.
        for pair in self.pairing.pairs if self.is_upgrade and unpaired else ():
            if self.has_same_html(pair):
                linked = unpaired.intersection(self.new.links_of(pair.new)["target"].tolist())
                unpaired -= {n for n in linked if self.new.paths[n] not in self.old.resources}
        return tuple(sorted(unpaired))

    @cached_property
    def moved(self) -> tuple[Pair, ...]:
        """To another path. An upgrade may only have preferred another of a page's addresses."""
        stays = {Evidence.SAME_PATH, Evidence.COPY if self.is_upgrade else None}
        return tuple(pair for pair in self.pairing.pairs if pair.evidence not in stays)

    def place(self, side: Side, url: str) -> Place:
        """Equal for an old and a new address that stand for the same thing."""
        page = side.capture.find(url)
        if page is not None and side is self.old:
            page = self.successors.get(page)
        return side.path_of(url) if page is None else page


def match_snapshots(old: Snapshot, new: Snapshot) -> Match:
    before, after = side_by_side(old, new)
    return Match(before, after, pair_pages(before, after))
