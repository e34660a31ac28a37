"""The two snapshots of a comparison, with their addresses in a form that they share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sitegrove.analysis.editions import spoken_by
from sitegrove.analysis.sections import short_titles
from sitegrove.results import Snapshot
from sitegrove_loaders.capture.facts import Capture, PageFacts, Resource, Rows
from sitegrove_loaders.language.codes import LANGUAGE_CODES, language_code
from sitegrove_loaders.urls import origin_of, twin_key, without_page_suffix

# A language as a first folder or a subdomain, or as a parameter.
_LANGUAGE_MARK = re.compile(
    r"^/?([a-z]{2})(?:[-_][a-z]{2,4})?(?:[/.?]|$)|[?&](?:lang|language|locale|hl)=([a-z]{2})\b",
    re.I,
)
_LEAST_MARKED_PAGES = 2
TELLING_WORDS = 20  # a shorter text, such as "Coming soon", does not say which page it is


@dataclass(frozen=True, eq=False)
class Side:
    """A snapshot, and the address from which its paths count."""

    snapshot: Snapshot
    top: str  # ends with a slash

    @property
    def capture(self) -> Capture:
        return self.snapshot.capture

    @property
    def pages(self) -> Sequence[PageFacts]:
        return self.snapshot.capture.pages

    def path_of(self, url: str) -> str:
        """Equal for all spellings of an address, and on both sides. The top's own is `/`."""
        key, top = _key(url), self._top_key
        is_inside = key.startswith(top) and key[len(top) : len(top) + 1] in "/?"
        return (key[len(top) :] or "/") if is_inside else key

    @cached_property
    def _top_key(self) -> str:
        return _key(self.top)

    @cached_property
    def paths(self) -> list[str]:
        return [self.path_of(page.url) for page in self.pages]

    @cached_property
    def aliases(self) -> dict[str, int]:
        """The page that each other path leads to."""
        return {self.path_of(url): n for n, page in enumerate(self.pages) for url in page.aliases}

    @cached_property
    def resources(self) -> dict[str, Resource]:
        return {self.path_of(resource.url): resource for resource in self.capture.resources}

    @cached_property
    def titles(self) -> list[str]:
        """Without the site's name."""
        return short_titles(self.capture)

    @cached_property
    def parents(self) -> list[int]:
        parents: list[int] = self.snapshot.analysis.tree.parent.tolist()
        return parents

    @cached_property
    def first_pages(self) -> list[int]:
        firsts: list[int] = self.snapshot.analysis.first_page.tolist()
        return firsts

    @cached_property
    def first_twins(self) -> list[int]:
        """For each page, the first with its title and text. Sites do publish a page twice."""
        firsts: dict[tuple[str, str], int] = {}
        return [
            firsts.setdefault((page.content_hash, page.head.title), n)
            if page.content_hash and page.words >= TELLING_WORDS
            else n
            for n, page in enumerate(self.pages)
        ]

    def links_of(self, page: int) -> Rows:
        """Each occurrence of a link on a page."""
        return self.capture.occurrences[self._link_starts[page] : self._link_starts[page + 1]]

    @cached_property
    def _link_starts(self) -> list[int]:
        sources = self.capture.occurrences["source"]
        starts: list[int] = np.searchsorted(sources, np.arange(len(self.pages) + 1)).tolist()
        return starts

    @cached_property
    def languages(self) -> list[str]:
        """The language of each page, which its address tells before its text."""
        return [mark or page.language for mark, page in zip(self._marks, self.pages, strict=True)]

    @cached_property
    def offered_in(self) -> list[str]:
        """The language that the site itself gives each page. A short or mixed text may flip."""
        if any(self._marks):
            return self.languages
        return [language_code(page.head.language) for page in self.pages]

    @cached_property
    def _marks(self) -> list[str]:
        """The language in each address, or "".

        `/it/` may be a department, so half its pages must be in Italian or have a twin elsewhere.
        """
        found = map(_LANGUAGE_MARK.search, self.paths)
        marks = [(mark[1] or mark[2]).lower() if mark else "" for mark in found]
        unmarked = [_LANGUAGE_MARK.sub("", path, 1).strip("/") for path in self.paths]
        counts, twins = Counter(marks), Counter(unmarked)
        borne_out = Counter(
            mark
            for mark, page, path in zip(marks, self.pages, unmarked, strict=True)
            if mark in LANGUAGE_CODES and (mark in spoken_by(page) or (path and twins[path] > 1))
        )
        return [
            mark if 2 * borne_out[mark] >= counts[mark] >= _LEAST_MARKED_PAGES else ""
            for mark in marks
        ]


def side_by_side(old: Snapshot, new: Snapshot) -> tuple[Side, Side]:
    """Paths count from each site's top folder, or from its host if more pages agree that way."""
    by_folder = (
        Side(old, old.capture.origin.scope.prefix),
        Side(new, new.capture.origin.scope.prefix),
    )
    before, after = (Side(side.snapshot, origin_of(side.top) + "/") for side in by_folder)
    if (before.top, after.top) == (by_folder[0].top, by_folder[1].top):
        return by_folder
    return max(by_folder, (before, after), key=lambda way: len({*way[0].paths} & {*way[1].paths}))


def stem(path: str) -> str:
    """A path without what a change of platform alters: the suffix, the letter case and `_`.

    >>> stem("/Docs/First_Steps.aspx")
    '/docs/first-steps'
    """
    return without_page_suffix(path).lower().replace("_", "-")


def renaming(old_path: str, new_path: str) -> tuple[str, str]:
    """The leading folders in which two paths differ.

    >>> renaming("/howto/db/a.html", "/guides/db/a.html")
    ('/howto', '/guides')
    """
    before, after = old_path.split("/"), new_path.split("/")
    while len(before) > 1 and len(after) > 1 and before[-1] == after[-1]:
        del before[-1], after[-1]
    return "/".join(before), "/".join(after)


def readable(path: str) -> str:
    """A path for people. In its shared form, each character stands for a byte."""
    return path.encode("latin-1", "replace").decode(errors="replace")


def _key(url: str) -> str:
    return twin_key(url).removesuffix("?").removeprefix("www.")
