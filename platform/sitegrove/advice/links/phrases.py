"""The phrases by which a site names its pages, and where they stand in its texts."""

from __future__ import annotations

import re
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from sitegrove.advice.ragged import Numbers, Ragged
from sitegrove.advice.vocabulary import Gap, Words, scattered
from sitegrove.advice.wording import Wording
from sitegrove.analysis.sparse import distinct, pack
from sitegrove.results.arrays import Flags
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Mark, Region
from sitegrove_loaders.urls import without_index_file

_LONGEST = 30  # words
_TITLE_PARTS = re.compile(r"\s[-–—·»]\s|[|:：]")
_NUMBERING = re.compile(r"^\s*(?:\w{1,3}\.)+\d*\s")
_SUFFIX = re.compile(r"\.\w{2,5}$")

# A row for each phrase and a page that it names, sorted by phrase and then by `sources`.
MEANING = np.dtype(
    [
        ("phrase", "<i4"),
        ("page", "<i4"),
        ("sources", "<i4"),  # the pages that link to it with these words
        ("titled", "?"),  # the phrase is its title, its heading, a part of one, or its file's name
        ("heading", "?"),  # its own table of contents has the phrase
    ]
)


class Mentions(NamedTuple):
    phrase: Numbers
    start: Numbers
    length: Numbers


class Phrases:
    """A trie of titles and anchors. A phrase is the number of its last node."""

    def __init__(self, capture: Capture, wording: Wording) -> None:
        self._steps: dict[int, int] = {}  # from node << 32 | term, to the next node
        self._vocabulary = wording.vocabulary
        self._written: list[list[int]] = []  # the forms of each phrase, in each of its spellings
        size = len(capture.pages)
        links = capture.occurrences
        within = (links["target"] == links["source"]) & (links["marks"] & Mark.FRAGMENT > 0)
        links = links[(links["region"] == Region.CONTENT) | within]
        anchors, anchor = np.unique(links["anchor"], return_inverse=True)
        said = np.array([self._add(capture.anchors[n]) for n in anchors.tolist()], np.int64)[anchor]
        names = [
            self._add(name) << 32 | page
            for page, facts in enumerate(capture.pages)
            for name in _names(wording.names[page], facts.head.heading, facts.url)
        ]
        self.size = len(self._steps) + 1
        keys = np.fromiter(self._steps, np.int64, len(self._steps))
        self._nodes = np.argsort(keys) + 1
        self._keys = np.append(keys[self._nodes - 1], np.iinfo(np.int64).max)
        self._steps.clear()
        firsts = keys < 1 << 32
        self._first_nodes = np.zeros(len(self._vocabulary.empty), np.int64)
        self._first_nodes[keys[firsts]] = np.flatnonzero(firsts) + 1
        starts = np.cumsum([0, *map(len, self._written)])
        forms = np.fromiter(chain.from_iterable(self._written), np.int32)
        self._spellings = distinct(_span_hashes(forms, starts[:-1], starts[1:]))
        self._written.clear()

        own = distinct(pack(links["source"], said))
        self._own, self._own_rows = own.astype(np.int32), Ragged(own >> 32, size)
        self.linked_on = np.bincount(self._own, minlength=self.size)
        inner = links["target"] < size
        inner &= (links["target"] != links["source"]) | (links["marks"] & Mark.FRAGMENT > 0)
        ends = links["source"][inner], links["target"][inner]
        self.meanings = _meanings(said[inner], *ends, np.array(names, np.int64))
        self.meanings_of = Ragged(self.meanings["phrase"], self.size)
        self.naming = self._naming(said, links, size)
        self.senses = np.bincount(self.meanings["phrase"], minlength=self.size)
        self._ends = (self.senses > 0) | (self.linked_on > 0)
        self.stands_on = np.zeros(self.size, np.int32)
        for page in range(size):
            self.stands_on[self.find(wording.text(page)).phrase] += 1

    def _naming(self, said: Numbers, links: np.ndarray, size: int) -> float:
        """The share of the links in running text whose words name their target.

        A manual links a name to its page. A newspaper links "said on Monday" to an earlier report.
        """
        cited = (links["marks"] & Mark.PROSE > 0) & (links["target"] < size)
        cited &= ~links["template"] & (links["target"] != links["source"])
        names = self.meanings[(self.meanings["sources"] > 1) | self.meanings["titled"]]
        known = pack(names["phrase"], names["page"])
        named = np.isin(pack(said[cited], links["target"][cited]), known)
        return (np.count_nonzero(named) + 1) / (len(named) + 2)

    def _add(self, text: str) -> int:
        node, term_of = 0, self._vocabulary.term_of
        self._written.append(self._vocabulary.forms(text)[:_LONGEST])
        for form in self._written[-1]:
            node = self._steps.setdefault(node << 32 | term_of[form], len(self._steps) + 1)
        return node

    def find(self, text: Words) -> Mentions:
        """Every phrase in a text, also those within others. None runs past the end of a line."""
        following = np.append(np.where(text.gaps >= Gap.LINE, 0, text.terms), 0)
        starts = np.flatnonzero(nodes := self._first_nodes[text.terms])
        nodes, length = nodes[starts], 1
        found = [np.zeros((3, 0), np.int64)]
        while len(starts):
            whole = self._ends[nodes]
            found.append(np.stack([nodes[whole], starts[whole], np.full(whole.sum(), length)]))
            keys = nodes << 32 | following[starts + length]
            places = np.searchsorted(self._keys, keys)
            known = self._keys[places] == keys
            starts, nodes, length = starts[known], self._nodes[places[known]], length + 1
        return Mentions(*np.concatenate(found, axis=1))

    def linked(self, page: int, mentions: Mentions) -> Flags:
        """Which mentions are words that the page links already."""
        return np.isin(mentions.phrase, self._own[self._own_rows.row(page)])

    def as_written(self, text: Words, starts: Numbers, ends: Numbers) -> Flags:
        """Which runs of words have the very letters of an anchor or a name."""
        hashes = _span_hashes(text.forms, starts, ends)
        places = np.searchsorted(self._spellings, hashes) % len(self._spellings)
        flags: Flags = self._spellings[places] == hashes
        return flags


def _span_hashes(forms: Numbers, starts: Numbers, ends: Numbers) -> Numbers:
    sums = np.append(np.uint64(0), np.cumsum(scattered(forms)))
    hashes: Numbers = sums[ends] - sums[starts]
    return hashes


def _names(title: str, heading: str, url: str) -> list[str]:
    wholes = {_NUMBERING.sub("", name) for name in (title, heading)}
    file = unquote(without_index_file(url).rstrip("/").rpartition("/")[2])
    parts = (part for whole in wholes for part in _TITLE_PARTS.split(whole))
    return sorted({*wholes, *parts, *([] if "?" in file else [_SUFFIX.sub("", file)])})


def _meanings(said: Numbers, sources: Numbers, targets: Numbers, names: Numbers) -> np.ndarray:
    pairs, pair = np.unique(np.append(pack(said, targets), names), return_inverse=True)
    linked, own = pair[: len(said)], sources == targets
    uses = distinct(pack(linked[~own], sources[~own])) >> 32
    meanings = np.zeros(len(pairs), MEANING)
    meanings["phrase"], meanings["page"] = pairs >> 32, pairs.astype(np.int32)
    meanings["sources"] = np.bincount(uses, minlength=len(pairs))
    meanings["titled"][pair[len(said) :]] = True
    meanings["heading"][linked[own]] = True
    meanings = meanings[meanings["phrase"] > 0]
    return meanings[np.lexsort((-meanings["sources"], ~meanings["titled"], meanings["phrase"]))]
