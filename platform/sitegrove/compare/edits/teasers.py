"""Lines that a page borrows from the pages that it links to."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from sitegrove.compare.evidence import Pair
from sitegrove.compare.match import Match
from sitegrove.compare.sides import Side
from sitegrove.results.structure import Role
from sitegrove_loaders.records import Mark

_MOST_QUOTED, _MOST_LINES = 60, 400  # pages and lines that are held against each other
_LONGEST_TEXT = 30_000  # characters of a page that a teaser may quote
_SHORTEST_QUOTE = 8
_DETAIL, _DETAILS = 80, 4  # a teaser ends with up to four short lines: a price, a date, a button
_CUT = re.compile(r"\W?(?:…|\.\.\.).{0,30}$")  # with the "Read more" that may follow


def squeezed(text: str) -> str:
    return "".join(text.split()).casefold()


class Teasers:
    def __init__(self, match: Match, differing: Collection[Pair]) -> None:
        """`differing` are the pairs whose texts differ."""
        self._match = match
        self._rewritten = {
            match.old: {pair.old for pair in differing},
            match.new: {pair.new for pair in differing},
        }
        self._text = lru_cache(maxsize=2000)(_quotable)

    def own_differences(
        self, pair: Pair, before: Sequence[str], after: Sequence[str]
    ) -> tuple[list[str], list[str]]:
        """The lines that only one side has, and that are no teasers there."""
        old, new, became = self._match.old, self._match.new, self._match.became
        sides = old.links_of(pair.old), new.links_of(pair.new)
        were, are = (Counter(links["target"].tolist()) for links in sides)
        still = {n for n, count in were.items() if are[became.get(n, -1)] == count}
        return (
            self._own(old, pair.old, before, set(after), still),
            self._own(new, pair.new, after, set(before), {became[n] for n in still}),
        )

    def _own(
        self, side: Side, page: int, lines: Sequence[str], common: set[str], still: set[int]
    ) -> list[str]:
        """`still` are the pages that both sides link to, and equally often."""
        differing = [n for n, line in enumerate(lines) if line not in common]
        if not differing:
            return []
        links = side.links_of(page)
        inside = len(side.pages) + len(side.capture.resources)
        links = links[(links["target"] < inside) & (links["target"] != page)]
        anchors, names = set(), []
        turned: dict[int, None] = {}
        for target, number, marks in links[["target", "anchor", "marks"]].tolist():
            anchors.add(anchor := squeezed(side.capture.anchors[number]))
            if target not in still and target < len(side.pages):
                turned[target] = None
                if len(anchor) >= _SHORTEST_QUOTE and not marks & Mark.PROSE:
                    names.append(anchor)
        updated = sorted(self._rewritten[side] & still)
        fresh, renewed = (
            "\n".join(self._text(side, n) for n in pages[:_MOST_QUOTED])
            for pages in (list(turned), updated)
        )
        is_listing = side.snapshot.analysis.roles[page] in (Role.CENTER, Role.INDEX)
        starts = tuple(names[:_MOST_LINES])

        def is_borrowed(line: str) -> bool:
            whole, quote = squeezed(line), squeezed(_CUT.sub("", line))
            is_cut = quote != whole
            if whole in anchors or whole.startswith(starts) or (is_cut and turned):
                return True
            # Variants of a product share a text and link to each other: only an excerpt quotes.
            is_excerpt = is_listing or is_cut
            return len(quote) >= _SHORTEST_QUOTE and (
                quote in fresh or (is_excerpt and quote in renewed)
            )

        own, last_teaser = [], -_DETAILS - 1
        for rank, n in enumerate(differing):
            if rank < _MOST_LINES and is_borrowed(lines[n]):
                last_teaser = n
            elif not turned or n - last_teaser > _DETAILS or len(lines[n]) > _DETAIL:
                own.append(lines[n])
        return own


def _quotable(side: Side, page: int) -> str:
    head = side.pages[page].head
    return squeezed(f"{head.title}{head.description}{side.capture.texts[page][:_LONGEST_TEXT]}")
