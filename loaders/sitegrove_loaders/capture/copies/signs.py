"""The second sign: which pages may be copies of each other, by their addresses and links."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import StrEnum
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.capture.copies.parsed import Parsed
from sitegrove_loaders.language.codes import LANGUAGE_CODES
from sitegrove_loaders.records import Mark
from sitegrove_loaders.urls import spelling_key, twin_key
from sitegrove_loaders.words.pagers import PAGE


class Sign(StrEnum):
    """In the order in which they are tried. The values are shown as a copy's reason."""

    CANONICAL = "canonical link"
    SPELLING = "another spelling"
    VERSION = "print or AMP version"
    QUERY = "another query"
    FIRST_PAGE = "first page of a listing"
    PERMALINK = "permalink"
    ORDER = "another order"
    FOLDER = "another folder"


_VERSION_WORD = (
    r"amp|print(?:able|er[-_]?friendly|view|page|thread|mail)?|druck(?:en|ansicht|version)?"
    r"|imprim(?:er|ir)|impression|afdrukken|drukuj|yazdir"
)
VERSION = re.compile(rf"(?<![a-z])(?:{_VERSION_WORD})(?![a-z])", re.I)
_VERSION_STEP = re.compile(rf"[/._-](?:{_VERSION_WORD})(?=[/.]|$)")
_HTTRACK_QUERY = re.compile(r"[0-9a-f]{4}(?:-\d+)?(?=\.html?$)")  # it names a query by a hash
_FIRST_PAGE = re.compile(rf"[/_-](?:{PAGE}|p|index|list(?:_\d+)?)[/_-]?1(?:\.\w+)?$")
_TITLE_BREAK = re.compile(r" [-–—|:»·]+ |[|_]")
_TELLING_NAME = re.compile(r"[^\W_]+[-_+ ]+[^\W_]")  # of a file: two words or more
# An edition of a manual repeats most pages of the one before, and is a branch of its own.
_EDITION = re.compile(
    r"(?:v|version|release)?[-_]?\d+(?:[._-][\dx]+)*(?:-?[a-z]{1,8}\d*)?"
    r"|latest|stable|current|next|dev(?:el)?|main|master|nightly|beta|old|legacy|archived?"
)
_LOCALE = re.compile(r"([a-z]{2})(?:[-_][a-z]{2,4})?")
_MOST_SOURCES = 3  # pages that are compared with what they link to
_PARALLEL_SHARE = 0.1  # of a page's link targets; an edition has a menu of its own


def kin(site: Parsed) -> Iterator[tuple[Sign, list[int]]]:
    """Groups of pages, each in URL order, among which one sign holds."""
    urls, heads = site.urls, site.heads
    spelled = {page: spelling_key(urls[page]) for page in site.order}
    paths = {page: key.partition("?")[0] for page, key in spelled.items()}
    page_at = {urls[page]: page for page in site.order}
    linked = np.array([page_at.get(url, -1) for url in site.links.urls], dtype=np.int32)

    def canonical(page: int) -> Iterator[str]:
        yield twin_key(urls[page])
        if (named := heads[page].canonical) and named != urls[page]:
            yield twin_key(site.leads_to(named))

    def query(page: int) -> Iterator[Hashable]:
        yield paths[page], heads[page].title
        hashed = site.origin.kind == "mirror" and _HTTRACK_QUERY.search(urls[page])
        if hashed:
            plain = _HTTRACK_QUERY.sub("", urls[page])
            if plain in page_at or not hashed[0][:4].isdecimal():  # or it is an article's number
                yield spelling_key(plain).partition("?")[0], heads[page].title

    def first_page(page: int) -> Iterator[Hashable]:
        yield _FIRST_PAGE.sub("", paths[page]), spelled[page].partition("?")[2], heads[page].title

    def file_name(page: int) -> Iterator[Hashable]:
        yield spelled[page].rpartition("/")[2], _own_title(heads[page].title)

    for sign, keys in (
        (Sign.CANONICAL, canonical),
        (Sign.SPELLING, lambda page: [spelled[page]]),
    ):
        yield from ((sign, group) for group in _groups(site.order, keys))
    yield from ((Sign.VERSION, pair) for pair in _versions(site, spelled, page_at, linked))
    yield from ((Sign.QUERY, group) for group in _groups(site.order, query))
    yield from ((Sign.FIRST_PAGE, group) for group in _groups(site.order, first_page))
    yield from _linked_namesakes(site, linked)
    yield from ((Sign.FOLDER, group) for group in _groups(site.order, file_name))


def is_numbered_first(url: str) -> bool:
    """Whether an address is a listing's page 1, which mostly has a plainer address too."""
    return bool(_FIRST_PAGE.search(spelling_key(url).partition("?")[0]))


def _own_title(title: str) -> str:
    """Without the categories that a shop appends."""
    return _TITLE_BREAK.split(title, maxsplit=1)[0]


def shelved_name(url: str, other: str) -> str:
    """The telling name of an item that lies in a folder, and again in one below that; or ""."""
    (top, _, name), (other_top, _, _) = (
        spelling_key(address).partition("?")[0].rpartition("/") for address in (url, other)
    )
    outer, inner = sorted((f"{top}/", f"{other_top}/"), key=len)
    return name if inner.startswith(outer) and _TELLING_NAME.match(name) else ""


def _groups(pages: Iterable[int], keys: Callable[[int], Iterable[Hashable]]) -> Iterator[list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for page in pages:
        for key in dict.fromkeys(keys(page)):
            groups.setdefault(key, []).append(page)
    return (group for group in groups.values() if len(group) > 1)


def _versions(
    site: Parsed, spelled: dict[int, str], page_at: dict[str, int], linked: NDArray[np.int32]
) -> Iterator[list[int]]:
    """Each print or AMP address, with the pages that it may stand for."""
    by_spelling = {key: page for page, key in reversed(spelled.items())}
    is_version = np.zeros(len(site.urls) + 1, dtype=bool)  # the last is for what is no page
    for page in site.order:
        if (amp := page_at.get(site.heads[page].amp or "", page)) != page:
            yield [page, amp]
        if VERSION.search(spelled[page].partition("/")[2]):
            is_version[page] = True
            path, mark, query = spelled[page].partition("?")
            pairs = (pair for pair in query.split("&") if not VERSION.search(pair))
            plain = _VERSION_STEP.sub("", path) + mark + "&".join(pairs)
            if (original := by_spelling.get(plain, page)) != page:
                yield [original, page]
    if is_version.any():
        rows = np.flatnonzero(is_version[linked][site.links.column("target")])
        yield from _linking(site, rows[~is_version[site.links.sources(rows)]], linked)


def _linked_namesakes(site: Parsed, linked: NDArray[np.int32]) -> Iterator[tuple[Sign, list[int]]]:
    """Links between pages of one title: a thread's to its posts, a listing's to its orders."""
    numbers: dict[str, int] = {}
    titles = np.array([numbers.setdefault(head.title, len(numbers)) for head in site.heads] + [-1])
    has_namesake = np.append(np.bincount(titles[:-1])[titles[:-1]] > 1, False)
    targets = site.links.column("target")
    rows = np.flatnonzero(has_namesake[linked][targets])
    rows = rows[titles[site.links.sources(rows)] == titles[linked[targets[rows]]]]
    to_place = site.links.column("marks")[rows] & Mark.FRAGMENT > 0
    for sign, chosen in ((Sign.PERMALINK, to_place), (Sign.ORDER, ~to_place)):
        yield from ((sign, pair) for pair in _linking(site, rows[chosen], linked))


def _linking(
    site: Parsed, rows: NDArray[np.intp], linked: NDArray[np.int32]
) -> Iterator[list[int]]:
    """The two ends of some links, for the few shortest addresses that link to each target."""
    ends = np.column_stack([linked[site.links.column("target")[rows]], site.links.sources(rows)])
    mergeable = set(site.order)
    sources: dict[int, list[int]] = {}
    for target, source in np.unique(ends, axis=0).tolist():
        if source != target and source in mergeable:
            sources.setdefault(target, []).append(source)
    for target in filter(sources.__contains__, site.order):
        nearest = sorted(sources[target], key=lambda page: (len(site.urls[page]), site.urls[page]))
        yield from ([source, target] for source in nearest[:_MOST_SOURCES])


def are_editions(site: Parsed, one: int, other: int) -> bool:
    """Whether two pages lie in the folders of two editions or languages, and not categories."""
    steps, others = (set(spelling_key(site.urls[page]).split("/")) for page in (one, other))
    for step in steps ^ others:
        locale = _LOCALE.fullmatch(step)
        if _EDITION.fullmatch(step) or (locale and locale[1] in LANGUAGE_CODES):
            return True
    return _have_parallel_links(site, one, other)


def _have_parallel_links(site: Parsed, one: int, other: int) -> bool:
    """Whether each page links within its own folder to what the other links to in the other."""
    url, other_url = site.urls[one], site.urls[other]
    steps = zip(reversed(url.split("/")), reversed(other_url.split("/")), strict=False)
    ending = "/".join(step for step, _ in takewhile(lambda pair: pair[0] == pair[1], steps))
    cut = -len(ending) or None
    top, other_top = url[:cut], other_url[:cut]
    mine, theirs = ({site.link_urls[n] for n in site.links.targets(page)} for page in (one, other))
    moved = {other_top + link[len(top) :] for link in mine - {url} if link.startswith(top)}
    parallel = len(moved & (theirs - mine))
    return parallel > 0 and parallel >= _PARALLEL_SHARE * len(mine)
