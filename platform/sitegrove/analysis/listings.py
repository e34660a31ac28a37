"""Super pages: a listing spread over numbered pages counts as its first.

No one sign is enough. Articles are numbered too, and chapters have next links too. So pages are
joined only when two of their addresses, their pager links and their names agree.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from sitegrove.analysis.editions import find_editions
from sitegrove.analysis.sparse import Partition, distinct, pack, unpack
from sitegrove.analysis.turns import find_turns
from sitegrove.results.arrays import Ints
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Head, Mark, Region
from sitegrove_loaders.urls import without_index_file, without_page_suffix
from sitegrove_loaders.words.listings import SORTING
from sitegrove_loaders.words.pagers import PAGE, Turn

_MIN_ITEMS = 3
_MAX_WORDS_PER_ITEM = 150
_MOST_ORDERS = 12  # more pages of one name have their template's name
_ROWS_AT_ONCE = 50_000

# Mirrors spell a query into the file name, so any punctuation may lead the parameter.
_PAGE_NUMBER = re.compile(
    r"[?&/@_,;-](?:page|paged|pg|pn|page_?(?:no|num|number|index)|pagina|seite)[=/_-]?(\d+)(?=$|[&/])"
    r"|[?&@-](?:start|offset|limitstart|skip)=(\d+)(?=$|&)"
    r"|/(?:index|default)[_-]?(\d+)$",
    re.I,
)
_ANY_NUMBER = re.compile(r"(?:[_/-]p?|[?&]\w+=)(\d{1,4})$")
_VIEW = re.compile(r"[?&@-](?:sort\w*|order\w*|dir|limit|per_?page|mode|filter_by)=[^&]*", re.I)
_PAGE_IN_NAME = re.compile(
    rf"\b(?:{PAGE})\s*\d+(?:\s*(?:of|de|von|sur|di|van|из|z|/)\s*\d+)?"
    r"|第?\s*\d+\s*(?:[页頁]|ページ目?|페이지)",
    re.I,
)
_BARE_NUMBER = re.compile(r"[(\[（]\d+(?:/\d+)?[)\]）]|(?:_|\s[-–|]\s)\d{1,3}(?=$|_|\s[-–|]\s)")
_DIGIT = re.compile(r"\d")
_PUNCTUATION = re.compile(r"[\W_]+")


def fold_listings(capture: Capture) -> Ints:
    """For each page, the first page of the paginated listing that it is in, or itself."""
    judge = _Judge(capture)
    home = find_editions(capture).home.tolist()
    listings = Partition(len(home))

    def are_apart(one: int, other: int) -> bool:
        return home[one] == home[other] and listings.find(one) != listings.find(other)

    for one, other in judge.by_address():
        if are_apart(one, other):
            listings.join(one, other)
    steps = _pager_links(capture)
    with_pager = set(np.unique(steps[:, 0]).tolist())
    for one, other, by_number in _each(steps):
        # A bare list of numbered links, to pages that have none, is no pager.
        numbered = bool(by_number) and other in with_pager
        if are_apart(one, other) and judge.by_pager(one, other, numbered):
            listings.join(one, other)
    for one, other in _each(_sorting_links(capture)):
        if are_apart(one, other) and judge.loose_names[one] == judge.loose_names[other]:
            listings.join(one, other)
    for one, other in judge.reordered():
        if are_apart(one, other):
            listings.join(one, other)
    for one, other in _each(_linked_namesakes(capture, judge.loose_names)):
        if are_apart(one, other) and judge.is_other_view(one, other):
            listings.join(one, other)
    return _first_pages(capture, listings.labels(), judge.later)


def _each(rows: Ints) -> Iterator[list[int]]:
    """A slice at a time, since a pager that shows every number makes millions of rows."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        yield from rows[start : start + _ROWS_AT_ONCE].tolist()


def _pager_links(capture: Capture) -> Ints:
    """Rows of two pages that a step joins, and 1 if its anchor is a number."""
    rows, size = capture.occurrences, len(capture.pages)
    steps = find_turns(capture, rows)
    kept = (steps != Turn.NONE) & (steps != Turn.UP)
    kept &= (rows["target"] < size) & (rows["target"] != rows["source"])
    pairs = rows["source"][kept].astype(np.int64) * size + rows["target"][kept]
    keys = distinct(pairs * 2 + (steps[kept] == Turn.NUMBER))
    declared = [
        2 * (number * size + other)
        for number, page in enumerate(capture.pages)
        for url in (page.head.next, page.head.previous)
        if (other := capture.find(url)) is not None
    ]
    keys = np.append(keys, np.array(declared, np.int64))
    return np.column_stack([keys // 2 // size, keys // 2 % size, keys % 2]).astype(np.int32)


def _sorting_links(capture: Capture) -> Ints:
    """Rows of two pages, of which the first offers the second as another order of itself."""
    rows = capture.occurrences
    sorts = np.array([bool(SORTING.search(anchor)) for anchor in capture.anchors])
    rows = rows[sorts[rows["anchor"]] & (rows["target"] < len(capture.pages))]
    return np.column_stack([rows["source"], rows["target"]])


def _linked_namesakes(capture: Capture, names: list[str]) -> Ints:
    """Pages of one name that link to each other, one of which no other page links to."""
    numbers: dict[str, int] = {}
    name = np.array([numbers.setdefault(text, len(numbers)) for text in names])
    links = capture.page_links
    among = name[links["source"]] == name[links["target"]]
    private = np.bincount(links["target"][~among], minlength=len(names)) == 0
    pairs = distinct(pack(links["source"][among], links["target"][among]))
    one, other = unpack(pairs)
    kept = private[one] & np.isin(pack(other, one), pairs)
    return np.column_stack([one[kept], other[kept]])


def _names(head: Head) -> tuple[str, str]:
    """Title and heading without page numbers; and without bare numbers that may be such."""
    name = loose = f"{head.title} | {head.heading}"
    if _DIGIT.search(name):
        name = _PAGE_IN_NAME.sub(" ", name)
        loose = _BARE_NUMBER.sub(" ", name)
    plain = _PUNCTUATION.sub("", name).casefold()
    return plain, plain if loose == name else _PUNCTUATION.sub("", loose).casefold()


def _has_page_number(title: str) -> bool:
    return bool(_DIGIT.search(title) and _PAGE_IN_NAME.search(title))


def _plain(url: str) -> str:
    path, mark, query = without_index_file(url).partition("?")
    return without_page_suffix(path).rstrip("/") + mark + query


def _stem(address: str, *parts: re.Pattern[str]) -> str:
    for pattern in parts:
        address = pattern.sub("", address)
    return address.replace("?", "&").rstrip("/")


def is_sorted_view(url: str, listing: str) -> bool:
    """Whether an address is a listing's with an order or a filter added."""
    if not _VIEW.search(url):
        return False
    own, other = (_stem(_plain(address), _PAGE_NUMBER, _VIEW) for address in (url, listing))
    return own.removesuffix("/index") == other


class _Judge:
    """Decides whether two pages belong to one listing."""

    def __init__(self, capture: Capture) -> None:
        self.capture = capture
        self.addresses = [_plain(page.url) for page in capture.pages]
        self.stems = [_stem(address, _PAGE_NUMBER, _VIEW) for address in self.addresses]
        self.later = np.array([self._place(address) for address in self.addresses], np.int64)
        names = [_names(page.head) for page in capture.pages]
        self.names, self.loose_names = [name for name, _ in names], [loose for _, loose in names]
        self.paged = [_has_page_number(page.head.title) for page in capture.pages]
        self.starts = np.searchsorted(capture.occurrences["source"], range(len(self.names) + 1))
        self.items: dict[int, dict[int, set[int]]] = {}

    @staticmethod
    def _place(address: str) -> int:
        """0 for a plain address; more, the further into a listing it says that it is."""
        if match := _PAGE_NUMBER.search(address):
            return 2 + int("".join(match.groups(""))[:9])
        return int(bool(_VIEW.search(address)))

    def by_address(self) -> Iterator[tuple[int, int]]:
        """Pages whose addresses and names differ only by a page number or a sort order."""
        groups: dict[tuple[str, str], list[int]] = defaultdict(list)
        for page, key in enumerate(zip(self.stems, self.loose_names, strict=True)):
            groups[key].append(page)
        for first, *others in groups.values():
            yield from ((first, page) for page in others if self.later[page] or self.later[first])

    def reordered(self) -> Iterator[tuple[int, int]]:
        """Namesakes that list the same items in another order."""
        namesakes = Counter(self.names)
        seen: dict[tuple[str, frozenset[int]], tuple[int, list[int]]] = {}
        for page, name in enumerate(self.names):
            if name and 1 < namesakes[name] <= _MOST_ORDERS:
                rows = self.capture.occurrences[self.starts[page] : self.starts[page + 1]]
                rows = rows[(rows["region"] == Region.CONTENT) & (rows["target"] != page)]
                for slot in distinct(rows["slot"]).tolist():
                    items = rows["target"][rows["slot"] == slot].tolist()
                    first, order = seen.setdefault((name, frozenset(items)), (page, items))
                    if first != page and order != items and self._is_list(page, set(items)):
                        yield first, page

    def by_pager(self, one: int, other: int, numbered: bool) -> bool:
        """Whether a link by page number, or else a next or previous link, stays in a listing."""
        alike = self.loose_names[one] == self.loose_names[other]
        if self.stems[one] == self.stems[other]:
            return alike or self._both_list(one, other)
        if alike and numbered and self.names[one] == self.names[other]:
            return True
        if alike:
            return bool(self.names[one]) and self._both_list(one, other)
        # A listing without a heading of its own takes its first item's, which changes.
        if (self.paged[one] or self.paged[other]) and self._title(one) == self._title(other):
            return self._both_list(one, other)
        if not numbered:
            return False
        stems = [{self.stems[p], _stem(self.addresses[p], _ANY_NUMBER)} for p in (one, other)]
        headings = {self.capture.pages[page].head.heading for page in (one, other)}
        akin = bool(stems[0] & stems[1]) and len(headings) == 1 and headings != {""}
        return akin and self._both_list(one, other)

    def _title(self, page: int) -> str:
        return _PUNCTUATION.sub("", _PAGE_IN_NAME.sub("", self.capture.pages[page].head.title))

    def is_other_view(self, one: int, other: int) -> bool:
        """Whether two namesakes show one listing, as by date and by popularity."""
        head = self.capture.pages[one].head
        # On some sites every page has the site's name for its title and heading.
        is_named = (
            head.heading not in ("", head.title) and head.heading.lower() in head.title.lower()
        )
        ours, theirs = self._lists(one), self._lists(other)
        return is_named and any(
            items != theirs[slot]
            and items & theirs[slot]
            and self._is_list(one, items)
            and self._is_list(other, theirs[slot])
            for slot, items in ours.items()
            if slot in theirs
        )

    def _least_items(self, page: int) -> float:
        return max(_MIN_ITEMS, self.capture.pages[page].words / _MAX_WORDS_PER_ITEM)

    def _is_list(self, page: int, items: set[int]) -> bool:
        return len(items) >= self._least_items(page)

    def _both_list(self, one: int, other: int) -> bool:
        """Whether one is mostly a list of items that the other lacks; a last page may be short."""
        for page, rival in ((one, other), (other, one)):
            least = self._least_items(page)
            lists = [items for items in self._lists(page).values() if len(items) >= least]
            shared = set().union(*self._lists(rival).values()) if lists else set()
            if any(len(items - shared) >= least for items in lists):
                return True
        return False

    def _lists(self, page: int) -> dict[int, set[int]]:
        """The targets in each of a page's link slots, outside running text."""
        if page not in self.items:
            rows = self.capture.occurrences[self.starts[page] : self.starts[page + 1]]
            rows = rows[rows["marks"] & (Mark.PROSE | Mark.NEXT | Mark.PREVIOUS) == 0]
            slots: dict[int, set[int]] = defaultdict(set)
            for slot, target in zip(rows["slot"].tolist(), rows["target"].tolist(), strict=True):
                slots[slot].add(target)
            self.items[page] = slots
        return self.items[page]


def _first_pages(capture: Capture, groups: Ints, later: np.ndarray) -> Ints:
    """The first of a group has the plainest address, and then the most links from outside it."""
    links, size = capture.page_links, len(groups)
    entering = groups[links["source"]] != groups[links["target"]]
    entries = np.bincount(links["target"][entering], links["count"][entering], size)
    lengths = np.array([len(page.url) for page in capture.pages])
    order = np.lexsort(
        np.stack([lengths, -entries, later, np.arange(size) != capture.root, groups])
    )
    first: Ints = order[np.searchsorted(groups[order], groups)].astype(np.int32)
    return first
