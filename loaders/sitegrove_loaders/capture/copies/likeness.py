"""The first sign: how far two pages have the same main text and list the same items."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from sitegrove_loaders.capture.copies.parsed import Parsed

_SAMPLE = 200  # pages that show what the site repeats
_REPEATED_PAGES = 3  # of the sample: what stands on so many does not tell one page from another
_TEMPLATE_SHARE = 0.25  # of the sample: what stands on so many may be missing from a copy
_PICTURE_BYTES = 20  # what a link without words weighs
_REMEMBERED = 64  # pages
_SENTENCE_ENDS = (". ", "! ", "? ", "。", "！", "？", "\t")

Parts = frozenset[str | int]  # sentences, anchors, and the targets of links without words


class Overlap(NamedTuple):
    """Two pages' parts, in bytes."""

    shared: int  # in both, and their own
    replaced: int  # each has at least this much that the other lacks
    added: int  # one has this much that the other lacks
    equal: bool


class Likeness:
    """Compares the pages of one site."""

    def __init__(self, site: Parsed) -> None:
        self._site = site
        self.parts = lru_cache(_REMEMBERED)(self._parts)

    def overlap(self, one: int, other: int) -> Overlap:
        mine, theirs = self.parts(one), self.parts(other)
        repeated, template = self._repeats
        alone = _weight(mine - theirs - template), _weight(theirs - mine - template)
        return Overlap(_weight((mine & theirs) - repeated), min(alone), max(alone), mine == theirs)

    def in_order(self, page: int) -> list[str | int]:
        """A page's parts as they follow each other, its text before its items."""
        site, anchors = self._site, self._anchors
        own = site.links.urls.get(site.urls[page])
        items = (
            anchors[anchor] or to
            for anchor, to in site.links.items(page)
            if anchors[anchor] or to != own
        )
        return [*_sentences(site.lines(page)), *items]

    def _parts(self, page: int) -> Parts:
        return frozenset(self.in_order(page)) - {""}

    @cached_property
    def _anchors(self) -> list[str]:
        return list(self._site.links.anchors)

    @cached_property
    def _repeats(self) -> tuple[Parts, Parts]:
        """What several pages repeat, and what the template does. Copies count as one page."""
        site = self._site
        pages: dict[Hashable, int] = {
            (site.heads[page].title, site.heads[page].heading): page for page in site.order
        }
        if len(pages) < _REPEATED_PAGES:  # the titles tell nothing
            pages = {self._parts(page): page for page in _spread(list(site.order))}
        sample = _spread(list(pages.values()))
        counts = Counter(part for page in sample for part in self._parts(page))
        repeated = frozenset(part for part, count in counts.items() if count >= _REPEATED_PAGES)
        least = _TEMPLATE_SHARE * len(sample)
        return repeated, frozenset(part for part in repeated if counts[part] >= least)


def _sentences(lines: Iterable[str]) -> list[str]:
    """Sentences and not lines, since a print version may break its lines elsewhere."""
    text = "\n".join(lines)
    for end in _SENTENCE_ENDS:  # several times quicker than splitting by a pattern
        text = text.replace(end, end.strip() + "\n")
    return text.split("\n")


def _spread(pages: list[int]) -> list[int]:
    return pages[:: len(pages) // _SAMPLE + 1]


def _weight(parts: Iterable[str | int]) -> int:
    """In bytes, so that a Chinese sentence weighs about what an English one does."""
    return sum(_PICTURE_BYTES if isinstance(part, int) else len(part.encode()) for part in parts)
