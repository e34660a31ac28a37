"""Which pages list others, and which of those list nothing.

A slot is a place in a template. The site's full listings show in which slots items stand, and
which slots only a listing has. So an empty one is known by its frame, or else by what it says.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sitegrove.analysis.sparse import distinct, pack, unpack
from sitegrove.results.arrays import Flags, Ints
from sitegrove.results.structure import Role
from sitegrove.results.topics import Trails
from sitegrove_loaders.capture.facts import Capture, PageFacts, Rows
from sitegrove_loaders.capture.text import count_words
from sitegrove_loaders.records import Mark, Region
from sitegrove_loaders.urls import without_index_file

_TEASER = Mark.LEADS | Mark.IMAGE  # a picture that opens an item, though a summary runs on from it
_WORDS_PER_ITEM = 100  # a teaser
_INTRODUCTION_WORDS = 300  # a listing's own text, beside its items
_SILENT_WORDS = 15  # beside the headline; more may be the page's point, such as a form's labels
_FULL_WORDS = 80  # a page with this much text and no items is surely no listing
_MENU_SHARE, _MENU_PAGES = 0.6, 3  # of the pages with a slot, that have the same link in it
_RARE = 0.1  # of the other pages, that may have a slot which marks listings
_MOST = 0.7  # of the pages with a slot or in a folder, for it to mark their kind
_LEAST_EXAMPLES = 3


def find_listings(capture: Capture, trails: Trails, roles: Sequence[Role]) -> tuple[Flags, Flags]:
    """The listings, and the empty ones among them."""
    size, links = len(capture.pages), capture.occurrences
    links = links[links["region"] == Region.CONTENT]
    words = np.array([page.words for page in capture.pages])
    index = np.array([role is Role.INDEX for role in roles])
    lists_by_role = index | np.array([role is Role.CENTER for role in roles])

    own = _own_links(capture, trails, links)
    apart = (own["marks"] & Mark.PROSE == 0) | (own["marks"] & _TEASER == _TEASER)
    entries = own[apart & (own["target"] < _inside(capture))]
    entries = entries[_in_item_slots(entries, lists_by_role)]
    items = np.bincount(_distinct(entries["source"], entries["target"])[0], minlength=size)
    full = index | ((items > 0) & (words <= _INTRODUCTION_WORDS + _WORDS_PER_ITEM * items))

    leaf = ~full & ~lists_by_role & (words >= _FULL_WORDS)
    shaped = _framed_as_listing(capture.occurrences, full, leaf) | _among_listings(capture, full)
    linking = np.bincount(own["source"][own["target"] < _inside(capture)], minlength=size) > 0
    citing = np.bincount(own["source"], minlength=size) > 0
    silent = np.array([_is_silent(page) for page in capture.pages])
    says_so = np.array([page.says_empty for page in capture.pages])
    # Themes fill an empty category with other offers, so a page of that shape may have links.
    empty = shaped & ~citing & silent | says_so & (items == 0) & (shaped | ~linking)
    empty[capture.root] = False
    return full | empty, empty


def _is_silent(page: PageFacts) -> bool:
    headline = count_words(page.headline or page.head.heading)
    return page.shown_words is not None and page.shown_words - headline <= _SILENT_WORDS


def _inside(capture: Capture) -> int:
    return len(capture.pages) + len(capture.resources)


def _distinct(high: NDArray[np.integer], low: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """The distinct pairs of two columns of 32 bits."""
    return unpack(distinct(pack(high, low)))


def _own_links(capture: Capture, trails: Trails, links: Rows) -> Rows:
    """Without menus, the trail, and links to the page itself in another order or view."""
    slots, slot = np.unique(links["slot"], return_inverse=True)
    with_slot = np.bincount(_distinct(slot, links["source"])[0], minlength=len(slots))
    places, place = np.unique(pack(slot, links["target"]), return_inverse=True)
    with_place = np.bincount(_distinct(place, links["source"])[0], minlength=len(places))
    links = links[with_place[place] < np.maximum(_MENU_PAGES, _MENU_SHARE * with_slot[slot])]

    above = [
        page << 32 | step
        for page, trail in enumerate(trails)
        for crumb in (trail.crumbs if trail else ())
        if (step := capture.find(crumb.url)) is not None
    ]
    paths: dict[str, int] = {}
    path = np.array([paths.setdefault(u.partition("?")[0], len(paths)) for u in capture.addresses])
    source, target = links["source"], links["target"]
    # Where the query chooses the page, as in index.php?id=7, all pages have one path.
    view = (path[source] == path[target]) & links["template"] | (source == target)
    view |= (path[source] == path[target]) & (target >= len(capture.pages))
    upward = np.isin(pack(source, target), above) | (target == capture.root)
    own: Rows = links[~view & ~upward]
    return own


def _in_item_slots(links: Rows, lists_by_role: Flags) -> Flags:
    """Which links stand where centers and indexes have their items, and other pages seldom any."""
    slots, slot = np.unique(links["slot"], return_inverse=True)
    used, page = _distinct(slot, links["source"])
    listings = np.bincount(used[lists_by_role[page]], minlength=len(slots))
    others = np.bincount(used[~lists_by_role[page]], minlength=len(slots))
    seldom = others <= np.maximum(listings, _RARE * np.count_nonzero(~lists_by_role))
    flags: Flags = ((listings > 0) & seldom)[slot]
    return flags


def _framed_as_listing(links: Rows, full: Flags, leaf: Flags) -> Flags:
    """Pages with a slot that marks listings, and none that marks the other pages."""
    page, used = _distinct(links["source"], links["slot"])
    slots, slot = np.unique(used, return_inverse=True)
    listings = np.bincount(slot[full[page]], minlength=len(slots))
    leaves = np.bincount(slot[leaf[page]], minlength=len(slots))

    def marked(some: NDArray[np.intp], others: NDArray[np.intp]) -> Flags:
        marks = (some >= _LEAST_EXAMPLES) & (others <= _RARE * some)
        marks &= some >= _MOST * np.bincount(slot)
        return np.bincount(page[marks[slot]], minlength=len(full)) > 0

    return marked(listings, leaves) & ~marked(leaves, listings) & leaf.any()


def folder_numbers(capture: Capture) -> Ints:
    """Equal for pages that lie side by side, as /tag/a/ and /tag/b.html do."""
    folders: dict[str, int] = {}
    names = (without_index_file(page.url).rstrip("/").rpartition("/")[0] for page in capture.pages)
    return np.array([folders.setdefault(name, len(folders)) for name in names], np.int32)


def _among_listings(capture: Capture, full: Flags) -> Flags:
    """Pages in a folder of listings, such as /product-category/."""
    folder = folder_numbers(capture)
    listings, pages = np.bincount(folder, full), np.bincount(folder)
    flags: Flags = ((listings >= _LEAST_EXAMPLES) & (listings >= _MOST * pages))[folder]
    return flags
