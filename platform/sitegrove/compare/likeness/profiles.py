"""What pages are compared by: their words, their names and their links."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from sitegrove.compare.likeness.channel import Channel, Numbers, token_counts
from sitegrove.compare.sides import Side, readable, stem
from sitegrove_loaders.capture.facts import Rows
from sitegrove_loaders.language.words import cut_words, without_accents

_LONGEST_TEXT = 100_000  # characters that are read of a page
_MOST_PHRASES = 12_000_000  # beyond this many in all, the same sample of phrases stands for them
_MIXERS = np.uint32(0x9E3779B1), np.uint32(0x85EBCA77)  # odd, so that they spread word numbers
_LETTERS = 3  # in the pieces of a name, which outlast a new ending or spelling
_MOST_ANCHORS = 200  # different ones that count for a page


class Profiles:
    """Some pages of each side, as the rows of channels. The old ones come first."""

    def __init__(self, old: Side, new: Side, olds: Sequence[int], news: Sequence[int]) -> None:
        self.sides, self.olds = (old, new), len(olds)
        self.pages = np.array([*olds, *news], dtype=np.int64)
        self.rows = np.full(len(old.pages), -1), np.full(len(new.pages), -1)
        self.rows[0][olds] = np.arange(len(olds))
        self.rows[1][news] = len(olds) + np.arange(len(news))
        self._vocabulary: dict[str, int] = defaultdict(count().__next__)
        self._links = _content_links(old), _content_links(new)

    def each(self) -> Iterator[tuple[Side, int]]:
        """Each row's side and page."""
        for row, page in enumerate(self.pages.tolist()):
            yield self.sides[row >= self.olds], page

    def by_words(self) -> dict[str, Channel]:
        """The channels that need no page to be paired yet."""

        def by(tokens: Callable[[Side, int], Iterable[str]]) -> Channel:
            return self._channel([self._numbers(tokens(side, page)) for side, page in self.each()])

        links_in = [_turned(side.capture.page_links) for side in self.sides]
        return self._by_text() | {
            "title": by(lambda side, page: cut_words(_name(side, page))),
            "slug": by(lambda side, page: cut_words(slug(side.paths[page]))),
            "letters": by(lambda s, page: _pieces(f"{s.titles[page]} {slug(s.paths[page])}")),
            "anchors_in": self._by_anchors(links_in),
            "anchors_out": self._by_anchors(self._links),
        }

    def by_links(self, successors: Numbers) -> dict[str, Channel]:
        """The pages at the other end of a page's links. `successors` has -1 where none is known."""
        size = len(self.sides[1].pages)
        names = successors, np.where(np.isin(np.arange(size), successors), np.arange(size), -1)

        def by(links_of_sides: Iterable[Rows]) -> Channel:
            rows, tokens = [], []
            for links, row, name in zip(links_of_sides, self.rows, names, strict=True):
                known = (row[links["source"]] >= 0) & (name[links["target"]] >= 0)
                rows.append(row[links["source"][known]])
                tokens.append(name[links["target"][known]])
            counts = token_counts(np.concatenate(rows), np.concatenate(tokens), len(self.pages))
            counts.data[:] = 1
            return Channel(counts)

        return {
            "links_out": by(self._links),
            "links_in": by(map(_turned, self._links)),
            "children": by(map(_child_links, self.sides)),
        }

    def _by_text(self) -> dict[str, Channel]:
        total = sum(side.pages[page].words for side, page in self.each())
        share = np.uint32(np.iinfo(np.uint32).max // (1 + total // _MOST_PHRASES))
        words, counts, phrases = [], [], []
        for side, page in self.each():
            text = f"{side.titles[page]}\n{side.capture.texts[page][:_LONGEST_TEXT]}"
            numbers = self._numbers(cut_words(text))
            distinct, times = np.unique(numbers, return_counts=True)
            words.append(distinct.astype(np.int32))
            counts.append(times.astype(np.float32))
            pairs = (numbers[:-1] * _MIXERS[0] + numbers[1:]) * _MIXERS[1]
            phrases.append(np.unique(pairs[pairs <= share]))
        starts = np.cumsum([0, *map(len, words)], dtype=np.int32)
        shape = len(words), len(self._vocabulary)
        matrix = sparse.csr_array((np.concatenate(counts), np.concatenate(words), starts), shape)
        del words, counts
        return {"words": Channel(matrix), "phrases": self._channel(phrases)}

    def _by_anchors(self, links_of_sides: Iterable[Rows]) -> Channel:
        """The words of the different anchors of each source's links."""
        bags = [np.zeros(0, dtype=np.uint32)] * len(self.pages)
        for side, links, row in zip(self.sides, links_of_sides, self.rows, strict=True):
            anchors = side.capture.anchors
            kept = links[row[links["source"]] >= 0]
            rows, used = np.divmod(
                np.unique(row[kept["source"]] * len(anchors) + kept["anchor"]), len(anchors)
            )
            numbers = {n: self._numbers(cut_words(anchors[n])) for n in np.unique(used).tolist()}
            sources, starts = np.unique(rows, return_index=True)
            for source, own in zip(sources.tolist(), np.split(used, starts[1:]), strict=False):
                bags[source] = np.concatenate([numbers[n] for n in own[:_MOST_ANCHORS].tolist()])
        return self._channel(bags)

    def _numbers(self, tokens: Iterable[str]) -> Numbers:
        return np.fromiter(map(self._vocabulary.__getitem__, tokens), dtype=np.uint32)

    def _channel(self, bags: Sequence[Numbers]) -> Channel:
        rows = np.repeat(np.arange(len(bags), dtype=np.int32), list(map(len, bags)))
        return Channel(token_counts(rows, np.concatenate(bags), len(bags)))


def slug(path: str) -> str:
    """The last step of a path, with its query.

    >>> slug("/shop/Rye_Flour.html"), slug("/item.php?id=7")
    ('rye flour', 'item.php?id=7')
    """
    place, mark, query = readable(path).partition("?")
    return stem(place.rpartition("/")[2] + mark + query).replace("-", " ")


def _name(side: Side, page: int) -> str:
    return f"{side.titles[page]}\n{side.pages[page].head.heading}"


def _pieces(name: str) -> Iterator[str]:
    """Without accents, as a slug has none."""
    letters = f" {' '.join(cut_words(without_accents(name)))} "
    return (letters[n : n + _LETTERS] for n in range(len(letters) - _LETTERS + 1))


_END_TO_END = np.dtype([("source", "<i4"), ("target", "<i4"), ("anchor", "<i4")])


def _joined(sources: Numbers, targets: Numbers, anchors: Numbers | int = 0) -> Rows:
    links = np.empty(len(sources), dtype=_END_TO_END)
    links["source"], links["target"], links["anchor"] = sources, targets, anchors
    return links


def _turned(links: Rows) -> Rows:
    return _joined(links["target"], links["source"], links["anchor"])


def _content_links(side: Side) -> Rows:
    """The links outside the template. A listing's first page has those of its later ones."""
    links, first = side.capture.page_links, side.snapshot.analysis.first_page
    links = links[~links["template"]]
    folded = _joined(first[links["source"]], first[links["target"]], links["anchor"])
    between: Rows = folded[folded["source"] != folded["target"]]
    return between


def _child_links(side: Side) -> Rows:
    analysis = side.snapshot.analysis
    children = np.flatnonzero(analysis.tree.parent >= 0)
    return _joined(analysis.first_page[analysis.tree.parent[children]], children)
