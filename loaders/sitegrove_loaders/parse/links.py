"""A page's links, each with the layout around it, from the events of the walk."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from sitegrove_loaders.errors import PageError
from sitegrove_loaders.parse.document import Element
from sitegrove_loaders.parse.looks import FRAME
from sitegrove_loaders.parse.places import Place
from sitegrove_loaders.records import Link, Mark

MAX_LINKS = 250_000
MAX_ANCHOR_LENGTH = 200
NO_LINK = -1

_PROSE_BYTES = 40  # a line with this much text outside its links is running text
_SEPARATOR_BYTES = 3  # each link may bring a separator, which is no running text
_LONGEST_LEAD_IN = 40
_RELATIONS = {
    "nofollow": Mark.NOFOLLOW,
    "up": Mark.UP,
    "parent": Mark.UP,
    "next": Mark.NEXT,
    "prev": Mark.PREVIOUS,
    "previous": Mark.PREVIOUS,
}
_ACCESS_KEYS = {"u": Mark.UP, "n": Mark.NEXT, "p": Mark.PREVIOUS}
# Words before a link that say what `rel` would, as in "Next: <a>Arithmetic</a>".
_LEAD_INS = {
    word + colon: mark
    for mark, words in {
        Mark.NEXT: "Next 下一篇 下一条 下一章 Suivant Siguiente Weiter",
        Mark.PREVIOUS: "Previous Prev 上一篇 上一条 上一章 Précédent Anterior Zurück",
        Mark.UP: "Up",
    }.items()
    for word in words.split()
    for colon in ":："
}
# How Rails, Turbo, htmx, Unpoly, ASP.NET and Magento make a link act.
_METHODS = ("data-method", "data-turbo-method", "data-ajax-method", "up-method")
_ACTS = ("data-confirm", "data-turbo-confirm", "hx-post", "hx-put", "hx-delete")
_MAY_ACT = frozenset({*_METHODS, *_ACTS, "data-post", "onclick"})
_UNSAFE_METHODS = ("post", "put", "patch", "delete")
as_link: Callable[[tuple[Any, ...]], Link] = partial(tuple.__new__, Link)  # twice as quick as Link


class LinkReader:
    """The walk sets `block`, `under`, `heading` and the item's fields as it goes in and out."""

    def __init__(self, resolve: Callable[[str], str | None], page_marks: int) -> None:
        self.resolve = resolve
        self.page_marks = page_marks
        self.found: list[Link] = []
        self.hrefs: list[str] = []  # as written
        self.alternates: list[tuple[str, str]] = []
        self.acting: list[str] = []  # those hrefs that a script would confirm, or send by POST
        self.blocks = 0  # how many were numbered
        self.block = 0
        self.under = NO_LINK
        self.heading = NO_LINK
        self.heading_starts: list[int] = []  # how many links came before each heading
        self.item_link = NO_LINK  # leads the innermost open list item
        self.item_marks = 0
        self.inside = NO_LINK  # the link whose children are being walked
        self.line_start = 0  # the first link of the line being read
        self.linked_bytes = 0  # of that line

    def add(
        self, element: Element, given: dict[str, str], place: Place, text: str, before: str
    ) -> bool:
        """Add an anchor or a frame that follows the text `before`. False if it leads nowhere."""
        is_frame = place.kind == FRAME
        href = given.get("src" if is_frame else "href")
        if not href or href[0] == "#" or (url := self.resolve(href)) is None:
            return False
        if (number := len(self.found)) >= MAX_LINKS:
            raise PageError(f"more than {MAX_LINKS:,} links")

        marks = place.look.marks | place.marks | self.page_marks
        if is_frame:
            marks |= Mark.FRAME
        else:
            self.linked_bytes += len(text.encode())
        if not text:
            text, is_image = _label(element, given)
            marks |= Mark.IMAGE if is_image else 0
        if before and len(before) < _LONGEST_LEAD_IN:
            marks |= _LEAD_INS.get(before.strip(" ,|\n\t\xa0"), 0)
        if "#" in href:
            marks |= Mark.FRAGMENT
        if len(given) > 1:
            marks |= _declared_marks(given)
            if "hreflang" in given:
                self.alternates.append((given["hreflang"].lower(), url))
            if not _MAY_ACT.isdisjoint(given) and _acts(given):
                self.acting.append(href)
        if place.depth and self.item_link == NO_LINK:
            self.item_link = number
            marks |= Mark.LEADS | self.item_marks
        elif not place.depth and number == self.line_start:
            marks |= Mark.LEADS

        anchor, region, slot = text[:MAX_ANCHOR_LENGTH], place.region, place.own_slot
        link = url, anchor, marks, region, slot, self.block, place.depth, self.under, self.heading
        self.found.append(as_link(link))
        self.hrefs.append(href)
        return True

    def scripted(self) -> tuple[str, ...]:
        """One address often both shows and deletes a thing, so a plain link to it clears it."""
        if not self.acting:
            return ()
        plain = Counter(self.hrefs) - Counter(self.acting)
        return tuple(sorted(filter(None, map(self.resolve, set(self.acting) - set(plain)))))

    def open_heading(self) -> int:
        """The number that the heading's link has, or will have."""
        self.heading = NO_LINK
        self.heading_starts.append(len(self.found))
        return len(self.found) if self.inside == NO_LINK else self.inside

    def close_heading(self, link: int) -> None:
        if link < len(self.found):
            self._mark(link, Mark.HEADING)
            self.heading = link

    def end_line(self, size: int) -> None:
        """A line of this many bytes has ended, at the edge of a box."""
        start, end = self.line_start, len(self.found)
        linked, self.linked_bytes, self.line_start = self.linked_bytes, 0, end
        unlinked = size - linked - _SEPARATOR_BYTES * (end - start)
        if linked and unlinked >= _PROSE_BYTES and self.inside == NO_LINK:
            for number in range(start, end):
                self._mark(number, Mark.PROSE)

    def _mark(self, number: int, mark: int) -> None:
        link = self.found[number]
        self.found[number] = as_link((link.url, link.anchor, link.marks | mark, *link[3:]))


def _label(element: Element, given: dict[str, str]) -> tuple[str, bool]:
    """What stands in for the text of a link that has none, and whether it is an image."""
    image = next(element.iter("img"), element)
    text = image.get("alt") or given.get("aria-label") or given.get("title") or ""
    return " ".join(text.split()), image is not element or element.tag == "area"


def _acts(given: dict[str, str]) -> bool:
    return (
        any(given.get(name, "").lower() in _UNSAFE_METHODS for name in _METHODS)
        or any(name in given for name in _ACTS)
        or "confirm(" in given.get("onclick", "")
        # Themes also use `data-post` for a post's number; Magento's holds a request in JSON.
        or "action" in given.get("data-post", "")
    )


def _declared_marks(given: dict[str, str]) -> int:
    marks = Mark.CURRENT if given.get("aria-current", "false") != "false" else 0
    if "rel" in given:
        for relation in given["rel"].lower().split():
            marks |= _RELATIONS.get(relation, 0)
    if "accesskey" in given:
        marks |= _ACCESS_KEYS.get(given["accesskey"].lower(), 0)
    return marks
