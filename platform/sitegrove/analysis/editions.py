"""A site's editions, one for each language, and which pages translate each other.

A page in another language is no edition by itself. An edition has a folder, host or parameter
that names its language, or else a menu of its own.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sitegrove.analysis.sparse import Array, Pairs, Partition, distinct, pack, unpack
from sitegrove_loaders.capture.facts import Capture, PageFacts
from sitegrove_loaders.language.codes import language_code
from sitegrove_loaders.urls import without_index_file
from sitegrove_loaders.words.languages import language_named

_TAG = r"[a-z]{2}(?:[-_](?:[a-z]{2}|han[st]))?"
_TAG_IN_ADDRESS = re.compile(
    rf"(?<=//)({_TAG})\.(?=[^/]+\.)|/({_TAG}|[a-z]{{3}}|english)(?=/|$)"
    rf"|[?&](?:lang|language|hl|locale)=({_TAG})(?=&|$)|\.({_TAG})(?=\.html?$|$)",
    re.IGNORECASE,
)
_FEWEST_PAGES = 5  # of an edition that its addresses do not name
_OWN_LINKS = 0.7  # the share of such an edition's links that stay in it


class _Place(NamedTuple):
    folder: str  # the address before the tag, if the tag is a folder
    tag: str


@dataclass(frozen=True, eq=False)
class Editions:
    home: Array  # for each page, the home page of its edition; for the main edition, the root
    above: Array  # the same, but for a home page it is the root
    tags: dict[int, str]  # the language tag of each home page but the root
    translation_of: dict[int, int]  # see `LogicalTree`

    def allow(self, child: Array, parent: Array) -> Array:
        """Whether a page may hang from another: of its own edition, and not its twin.

        The home page of an edition hangs from the main edition.
        """
        original = np.arange(len(self.home))
        original[list(self.translation_of)] = list(self.translation_of.values())
        is_apart = (original[child] != original[parent]) | (parent == self.above[child])
        allowed: Array = (self.above[child] == self.home[parent]) & is_apart
        return allowed


def find_editions(capture: Capture) -> Editions:
    places, stems = _by_address(capture)
    by_menu = len(set(places)) == 1
    if by_menu:
        places = [_Place("", code) for code in _by_menu(capture)]
    main = places[capture.root]
    members: dict[_Place, list[int]] = defaultdict(list)
    for page, place in enumerate(places):
        members[place if place.tag else main].append(page)
    edition = np.zeros(len(places), np.int32)
    for number, pages in enumerate(members.values()):
        edition[pages] = number
    twins = _join_twins(capture, edition, stems)
    linkers = np.bincount(capture.page_links["target"], minlength=len(places))

    def is_top(page: int) -> bool:
        tops = (stems[capture.root], places[page].folder)
        return stems[page] in tops or twins.get(page) == capture.root

    home, tags = np.full(len(places), capture.root, np.int32), {}
    for place, pages in members.items():
        top = max(pages, key=lambda page: (is_top(page), linkers[page]))
        # Translations that have no home page of their own stay among the other pages.
        if place != main and (by_menu or is_top(top)):
            home[pages], tags[top] = top, place.tag
    above = home.copy()
    above[list(tags)] = capture.root
    return Editions(home, above, tags, twins)


def spoken_by(page: PageFacts) -> set[str]:
    """The languages that a page is written in, declares, or is listed under."""
    listed = (tag for tag, url in page.head.alternates if url == page.url)
    return {page.language, *map(language_code, (page.head.language, *listed))}


def _by_address(capture: Capture) -> tuple[list[_Place], list[str]]:
    """Each page's language tag in its address, if any; and the address without it.

    A tag counts where most pages under it bear it out, since `/it/` may be a department.
    """
    stems = [without_index_file(page.url).partition(":")[2].rstrip("/") for page in capture.pages]
    under: dict[_Place, list[tuple[int, str]]] = defaultdict(list)
    for page, address in enumerate(stems):
        for match in _TAG_IN_ADDRESS.finditer(address):
            tag = "".join(match.groups("")).lower().replace("_", "-")
            before = address[: match.start()]
            place = _Place(before if match[2] else "", tag)
            under[place].append((page, before + address[match.end() :]))
    places = [_Place("", "")] * len(stems)
    named = {place: language_code(place.tag) or language_named(place.tag) for place in under}
    borne_out = [
        place
        for place, rows in under.items()
        if named[place]
        and 2 * sum(named[place] in spoken_by(capture.pages[page]) for page, _ in rows) >= len(rows)
    ]
    # One folder in the root's own language, such as `/docs/en/`, sets nothing apart.
    if len(borne_out) == 1 and named[borne_out[0]] == capture.pages[capture.root].language:
        return places, stems
    for place in sorted(borne_out, key=lambda place: -len(place.folder)):  # the outermost wins
        for page, stem in under[place]:
            places[page], stems[page] = place, stem.rstrip("/")
    return places, stems


def _by_menu(capture: Capture) -> list[str]:
    """Each page's edition by the language of the pages that it links to, or "" for the main."""
    size = len(capture.pages)
    codes, language = np.unique([page.language for page in capture.pages], return_inverse=True)
    if np.sum(np.bincount(language) >= _FEWEST_PAGES) < 2:
        return [""] * size
    source, target = capture.page_links["source"], capture.page_links["target"]
    known = (codes != "")[language]
    for _ in range(2):  # the second round outvotes untranslated pages in a menu
        linked = Pairs.summed(source, language[target], known[target]).best(size)
        language = np.where(linked >= 0, linked, language)
    stays = np.bincount(language[source], language[source] == language[target], len(codes))
    is_edition = stays >= _OWN_LINKS * np.bincount(language[source], minlength=len(codes))
    is_edition &= np.bincount(language, minlength=len(codes)) >= _FEWEST_PAGES
    is_edition[language[capture.root]] = False
    return [str(code) for code in np.where(is_edition, codes, "")[language]]


def _switches(capture: Capture, edition: Array) -> Iterator[tuple[int, int]]:
    """Pages with the pages that they call their translations."""
    for number, page in enumerate(capture.pages):
        for tag, url in (*page.head.alternates, *page.head.switches):
            if tag != "x-default" and (other := capture.find(url)) is not None and other != number:
                yield number, other
    rows = capture.occurrences
    rows = rows[rows["target"] < len(edition)] if edition.any() else rows[:0]
    rows = rows[edition[rows["source"]] != edition[rows["target"]]]
    named = [n for n in distinct(rows["anchor"]).tolist() if language_named(capture.anchors[n])]
    yield from rows[np.isin(rows["anchor"], named)][["source", "target"]].tolist()


def _join_twins(capture: Capture, edition: Array, stems: list[str]) -> dict[int, int]:
    pairs = np.array([*_switches(capture, edition)], np.int32).reshape(-1, 2)
    keys = distinct(pack(*pairs.T))
    source, target = unpack(keys)
    # A page without a translation sends its readers to the other home page, as many others do.
    language = np.unique([page.language for page in capture.pages], return_inverse=True)[1]
    side = edition if edition.any() else language
    _, claim, claims = np.unique(
        pack(target, side[source]), return_inverse=True, return_counts=True
    )
    is_mutual = np.isin(pack(target, source), keys)
    is_only = (claims[claim] == 1) & (side[source] != side[target])
    joined = [*zip(*(end[is_mutual | is_only].tolist() for end in (source, target)), strict=True)]
    first_at: dict[str, int] = {}
    for page, stem in enumerate(stems if edition.any() else ()):
        if edition[first := first_at.setdefault(stem, page)] != edition[page]:
            joined.append((first, page))
    if not joined:
        return {}
    groups = Partition(len(stems))
    for one, other in joined:
        groups.join(one, other)
    group = groups.labels()
    is_main = side == side[capture.root]
    order = np.lexsort((~is_main, np.arange(len(stems)) != capture.root, group))
    original = order[np.searchsorted(group[order], group)]
    # Without editions, twins may share a language, as those for Britain and the United States do.
    is_translation = (original != np.arange(len(stems))) & ~(is_main & edition.any())
    return {page: int(original[page]) for page in np.flatnonzero(is_translation).tolist()}
