"""What titles say of the tree: anchors that repeat them, section numbers and qualified names."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from heapq import nlargest

import numpy as np

from sitegrove.analysis.sparse import Array, Pairs, pack, unpack
from sitegrove_loaders.capture.facts import Capture

_WIDTH = 12  # tokens kept of a name
_SITE_WIDE = 0.4  # a token in this share of titles names the site, not a page
_STEM = 5  # letters
_MAX_NAMESAKES = 24
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(r"\w+", re.ASCII)
_TOKEN = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W{_UNSPACED}]+)")
_SECTION_NUMBER = re.compile(
    r"(?:[^\W\d]{1,12}\s|第|§\s?)?((?:\d{1,3}|[A-Z])(?:\.\d{1,3})*)(?:[.:)]?\s|[章节])"
)


def _tokens(text: str) -> list[str]:
    """Words, and pairs of characters where a script has no spaces."""
    text = text[:200].casefold()
    found = _WORD.findall(text) if text.isascii() else map("".join, _TOKEN.findall(text))
    return list(dict.fromkeys(found))


class Names:
    """The telling words of each page's title and heading."""

    def __init__(self, capture: Capture) -> None:
        self._anchors = capture.anchors
        heads = [page.head for page in capture.pages]
        size = len(heads)
        ids: dict[str, int] = defaultdict(lambda: len(ids) + 1)
        titles = [[ids[token] for token in _tokens(head.title)] for head in heads]
        headings = [
            title if head.heading == head.title else [ids[token] for token in _tokens(head.heading)]
            for head, title in zip(heads, titles, strict=True)
        ]
        counts = Counter(t for a, b in zip(titles, headings, strict=True) for t in {*a, *b})
        common = {token for token, n in counts.items() if n > max(3, _SITE_WIDE * size)}
        self._ids = {token: 0 if n in common else n for token, n in ids.items()}
        self._titles = [tuple(t for t in title if t not in common)[:_WIDTH] for title in titles]
        self._headings = [tuple(t for t in words if t not in common)[:_WIDTH] for words in headings]
        names = [a or b for a, b in zip(self._titles, self._headings, strict=True)]
        self._weight = np.zeros(len(ids) + 1, np.float32)
        self._weight[list(counts)] = [math.log((size + 1) / n) for n in counts.values()]
        self._matrix = np.array([name + (0,) * (_WIDTH - len(name)) for name in names], np.int32)
        numbers: dict[tuple[str, str], int] = {}
        # Equal for pages of the same title and heading.
        self.namesake = np.array(
            [numbers.setdefault((head.title, head.heading), len(numbers)) for head in heads]
        )
        # Stems, and the first word once more: it often says what kind of thing a product is.
        stems: dict[str, int] = {}
        stem = np.array(
            [0, *(stems.setdefault(token.rstrip("sx")[:_STEM], len(stems) + 1) for token in ids)]
        )
        self.lead_offset = len(stems)
        lead = stem[self._matrix[:, :1]]
        self.cues = np.c_[stem[self._matrix], (lead + len(stems)) * (lead > 0)].astype(np.int32)
        self.contained = self._contained(names, counts)
        self.numbered = _numbering([(head.title, head.heading) for head in heads])

    def match(self, anchor: Array, page: Array) -> Array:
        """How nearly each anchor is its target's name, from 0 to 1."""
        keys, inverse = np.unique(pack(anchor, page), return_inverse=True)
        matches = np.zeros(len(keys), np.float32)
        last, words = -1, set[int]()
        for row, key in enumerate(keys.tolist()):
            if key >> 32 != last:
                last = key >> 32
                tokens = _tokens(self._anchors[last])[:_WIDTH]
                words = {self._ids.get(token, -n) for n, token in enumerate(tokens, 1)} - {0}
            for name in (self._titles[key & 0xFFFFFFFF], self._headings[key & 0xFFFFFFFF]):
                if shared := len(words.intersection(name)):
                    match = shared / len(words) * (1 + shared / len(name)) / 2
                    matches[row] = max(matches[row], match)
        return matches[inverse]

    def overlap(self, child: Array, parent: Array) -> tuple[Array, Array, Array]:
        """The weight of the words that two names share; and as a share of each name."""
        ours, theirs = self._matrix[child], self._matrix[parent]
        found = np.zeros(theirs.shape, np.bool_)
        for column in ours.T:
            found |= theirs == column[:, None]
        weights = self._weight[theirs]
        shared = (weights * found).sum(axis=1)
        return (
            shared / math.log(len(self._matrix) + 1),
            shared / self._weight[ours].sum(axis=1).clip(1e-6),
            shared / weights.sum(axis=1).clip(1e-6),
        )

    def _contained(self, names: list[tuple[int, ...]], counts: Counter[int]) -> Pairs:
        """For each page, the weightiest whole names within its own, as `list` in `list::sort`."""
        by_rarest: dict[int, list[int]] = defaultdict(list)
        for page, name in enumerate(names):
            if name:
                by_rarest[min(name, key=counts.__getitem__)].append(page)
        for pages in by_rarest.values():
            pages.sort(key=lambda page: len(names[page]))
            del pages[_MAX_NAMESAKES:]
        weight = self._weight[self._matrix].sum(axis=1).tolist()
        keys: list[int] = []
        for page, name in enumerate(names):
            words = set(name)
            inside = [
                other
                for token in name
                for other in by_rarest.get(token, ())
                if len(names[other]) < len(name) and words.issuperset(names[other])
            ]
            keys += [page << 32 | other for other in nlargest(2, inside, key=weight.__getitem__)]
        child, parent = unpack(np.array(keys, np.int64))
        return Pairs.summed(child, parent, np.array(weight)[parent]).shares()


def _numbering(names: list[tuple[str, str]]) -> Pairs:
    """Page 14.5 under page 14. A number that several pages bear is shared among them."""
    numbers = []
    for title, heading in names:
        match = _SECTION_NUMBER.match(title) or _SECTION_NUMBER.match(heading)
        numbers.append(match[1] if match else "")
    bearers: dict[str, list[int]] = defaultdict(list)
    for page, number in enumerate(numbers):
        if number:
            bearers[number].append(page)
    keys: list[int] = []
    for page, number in enumerate(numbers):
        above = bearers.get(number.rpartition(".")[0], ())
        # Versions are numbered too, but no page stands for all of version 1.
        if len(above) <= 3 and number.partition(".")[0] in bearers:
            keys += [page << 32 | other for other in above]
    return Pairs.summed(*unpack(np.array(keys, np.int64))).shares()
