"""Which parsed pages are copies of another: it takes the same main text, and a second sign."""

from __future__ import annotations

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sitegrove_loaders.capture.copies.likeness import Likeness
from sitegrove_loaders.capture.copies.parsed import Parsed
from sitegrove_loaders.capture.copies.signs import (
    VERSION,
    Sign,
    are_editions,
    is_numbered_first,
    kin,
    shelved_name,
)
from sitegrove_loaders.records import Mark
from sitegrove_loaders.urls import spelling_key, twin_key
from sitegrove_loaders.words.pagers import PAGE

_LEAST_OWN_BYTES = 60  # of text in common; with less, two pages may differ in a picture alone
_NAME_WEIGHT = 2  # a name stands in the address and in the title
_MOST_COMPARED = 4  # pages of a group that each other one is held against, unless it equals one
_LATER_PAGE = re.compile(rf"(?<![a-z])(?:{PAGE}|paged|pg|start|offset)[=/_-]?(\d+)", re.I)


class Copy(NamedTuple):
    original: str
    sign: Sign


class _Slack(NamedTuple):
    """How far copies may differ, as shares of what they have in common."""

    replaced: float  # a counter, a trail, teasers
    added: float  # comments, which a print version leaves out


_WIDE, _USUAL, _NONE = _Slack(0.5, 1.5), _Slack(0.15, 0.6), _Slack(0, 0)


def find_copies(site: Parsed) -> dict[str, Copy]:
    """The original of each copy, by the copy's address."""
    search = _Search(site)
    for sign, group in kin(site):
        search.join_copies(sign, group)
    return search.copies()


class _Search:
    """The families of copies that are known so far."""

    def __init__(self, site: Parsed) -> None:
        self._site, self._likeness = site, Likeness(site)
        self._families: dict[int, list[int]] = {}  # the members share one list
        self._signs: dict[int, Sign] = {}

    def join_copies(self, sign: Sign, group: list[int]) -> None:
        """Hold each page against its equal, or else against the likeliest originals."""
        if all(self._are_joined(group[0], page) for page in group[1:]):
            return
        leaders: list[int] = []
        equals: dict[int, int] = {}
        for page in sorted(group, key=self._rank):
            equal = equals.setdefault(hash(self._likeness.parts(page)), page)
            for other in leaders if equal == page else dict.fromkeys((equal, *leaders)):
                if self._are_joined(other, page):
                    break
                if self._is_copy(page, other, sign):
                    self._join(page, other, sign)
                    break
            else:
                leaders = [*leaders, page][:_MOST_COMPARED]

    def copies(self) -> dict[str, Copy]:
        urls, copies = self._site.urls, {}
        for page in self._site.order:
            if (family := self._families.get(page)) and family[0] == page:
                shelved = any(self._signs[member] is Sign.FOLDER for member in family)
                original = min(family, key=lambda member: self._rank(member, shelved))
                for copy in set(family) - {original}:
                    copies[urls[copy]] = Copy(urls[original], self._signs[copy])
        return copies

    def _are_joined(self, one: int, other: int) -> bool:
        return one in self._families and self._families[one] is self._families.get(other)

    def _join(self, one: int, other: int, sign: Sign) -> None:
        small, large = sorted((self._families.get(page, [page]) for page in (one, other)), key=len)
        large += small
        self._families |= dict.fromkeys((*small, one, other), large)
        for page in (one, other):
            self._signs.setdefault(page, sign)

    def _is_copy(self, page: int, original: int, sign: Sign) -> bool:
        slack = self._slack(page, original, sign)
        if slack is None:
            return False
        overlap = self._likeness.overlap(page, original)
        if sign is Sign.ORDER and self._likeness.in_order(page) == self._likeness.in_order(
            original
        ):
            return False  # two colours of a product, say, which differ in a picture
        if overlap.equal and sign in (Sign.CANONICAL, Sign.SPELLING):
            same_title = self._site.heads[page].title == self._site.heads[original].title
            return same_title or overlap.shared >= _LEAST_OWN_BYTES
        if overlap.equal and sign is Sign.PERMALINK:
            return overlap.shared >= _LEAST_OWN_BYTES / 2  # an author and a time
        shared = overlap.shared
        if shared and sign is Sign.FOLDER:  # a product with few words has its name, too
            shared += _NAME_WEIGHT * len(self._shelved_name(page, original))
        return (
            shared >= _LEAST_OWN_BYTES
            and (overlap.equal or slack is not _NONE)
            and overlap.replaced <= slack.replaced * shared
            and overlap.added <= slack.added * shared
        )

    def _shelved_name(self, page: int, other: int) -> str:
        return shelved_name(self._site.urls[page], self._site.urls[other])

    def _slack(self, page: int, original: int, sign: Sign) -> _Slack | None:
        """How far two pages may differ under a sign; None if something speaks against it."""
        site = self._site
        url, other_url = site.urls[page], site.urls[original]
        head, other = site.heads[page], site.heads[original]
        if site.origin.kind == "screaming-frog" and spelling_key(url) != spelling_key(other_url):
            return None  # its tables hold no text
        if sign is Sign.CANONICAL and not (head.canonical or other.canonical):
            return None
        if sign is Sign.CANONICAL and other.noindex and not head.noindex:
            return None  # a fault of the site's, which must stay in sight
        if sign not in (Sign.CANONICAL, Sign.SPELLING):
            named = self._canonical(page)
            if named not in (None, twin_key(other_url), self._canonical(original)):
                return None  # the site says that this one stands for itself, or for a third
            if head.language and other.language and head.language != other.language:
                return None
        if sign in (Sign.FOLDER, Sign.ORDER) and are_editions(site, page, original):
            return None
        is_later = _page_number(url) != _page_number(other_url) or head.previous != other.previous
        if is_later or sign in (Sign.ORDER, Sign.FIRST_PAGE):
            return _NONE
        if sign is Sign.QUERY and not _parameters(url) >= _parameters(other_url):
            return _NONE  # ?id=1 and ?id=2 may differ in little
        if (head.title, head.heading) == (other.title, other.heading):
            return _WIDE if sign in (Sign.CANONICAL, Sign.VERSION) else _USUAL
        if sign is Sign.FOLDER and head.heading == other.heading:  # the titles name categories
            return _USUAL if self._shelved_name(page, original) else _NONE
        return _USUAL if sign in (Sign.CANONICAL, Sign.VERSION) else _NONE

    def _canonical(self, page: int) -> str | None:
        named = self._site.heads[page].canonical
        return named and twin_key(self._site.leads_to(named))

    def _rank(self, page: int, shelved: bool = False) -> tuple[int | str, ...]:
        """The lowest is the original. Of a page in several categories, the narrowest is kept."""
        site = self._site
        url, head = site.urls[page], site.heads[page]
        named = head.canonical and site.leads_to(head.canonical)
        return (
            named is not None and twin_key(named) != twin_key(url),
            head.noindex,
            not url.startswith(site.origin.scope.prefix),
            named != url,
            bool(VERSION.search(url.split("/", 3)[3])),
            len(_parameters(url)),
            url not in site.listed,
            url != site.origin.root,
            is_numbered_first(url),
            -url.count("/") if shelved else 0,
            -self._popularity[page],
            len(url),
            url,
        )

    @cached_property
    def _popularity(self) -> list[int]:
        """How many links lead to each page's top and let robots follow.

        In powers of four, so that a few more links do not choose another original next week.
        """
        links = self._site.links
        plain = links.column("marks") & (Mark.FRAGMENT | Mark.NOFOLLOW) == 0
        # The last count is for what is not linked.
        counts = np.bincount(links.column("target")[plain], minlength=len(links.urls) + 1).tolist()
        return [(counts[links.urls.get(url, -1)].bit_length() + 1) // 2 for url in self._site.urls]


def _parameters(url: str) -> set[str]:
    return set(url.partition("?")[2].split("&")) - {""}


def _page_number(url: str) -> int:
    found = _LATER_PAGE.search(url)
    return max(1, int(found[1][:9])) if found else 1
