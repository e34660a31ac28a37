"""One walk over a document, which tells two readers what it meets.

`looks` reads a start tag, and `places` adds what follows from the tags above it. `links` then
makes the links and `pieces` the text, and `repeats` plays back what they made of a box before.
This is the hot path of a whole analysis, hence the local names and the early exits.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

from sitegrove_loaders.parse import looks, repeats, verbatim
from sitegrove_loaders.parse.document import Element, text_within
from sitegrove_loaders.parse.links import NO_LINK, LinkReader
from sitegrove_loaders.parse.looks import ANCHOR, HEADING, INLINE, ITEM, KINDS, LINE, LIST
from sitegrove_loaders.parse.pieces import SEAM, PieceReader, Sign
from sitegrove_loaders.parse.places import Place, Top
from sitegrove_loaders.parse.tables import Table

_PERMALINK_SIGNS = {"¶", "#", "§", "🔗", "\u200b", "\uf0c1", "⚓︎"}
_ACROSS_BOXES = ~(Sign.AFTER_BREAK | Sign.AFTER_BLANK_LINE)
_VEILING = frozenset({"style", "hidden", "role", "aria-hidden", looks.CHOSEN})
_TOPS = {has_selector: Top(has_selector) for has_selector in (False, True)}


class Walk:
    """Walks `root` at once. `chosen` are the elements that the user calls the main text."""

    def __init__(
        self,
        root: Element,
        resolve: Callable[[str], str | None],
        chosen: Collection[Element] = (),
        marks: int = 0,
    ) -> None:
        for element in chosen:
            element.set(looks.CHOSEN, "")
        top = _TOPS[bool(chosen)].place()
        self.links = LinkReader(resolve, marks)
        self.pieces = PieceReader(top)
        self._table = Table()
        self._children(root, top)
        self._end_line()

    def _children(self, element: Element, above: Place) -> None:
        parts, known = self.pieces.parts, above.inner.get
        if (text := element.text) and (parts or not text.isspace()):
            parts.append(text)
        touches = False  # nothing stands between the last child and the next
        for child in element:
            tag: Any = child.tag
            kind = KINDS.get(tag, INLINE)
            if kind <= INLINE:
                start = (tag, *child.items())
                place = known(start) or above.enter(start)
                if place.kind <= LINE:
                    self._box(child, place)
                elif not parts or place.veil or (touches and len(start) > 1):
                    self._inline(child, place, above, touches and len(start) > 1)
                elif len(child):
                    self._children(child, place)
                elif text := child.text:
                    parts.append(text)
            elif kind == ANCHOR:
                self._anchor(child, tag, above, touches)
            elif kind != looks.SKIP:
                self._other(child, kind, above)
            touches = not (text := child.tail)
            if text and (parts or not text.isspace()):
                parts.append(text)

    def _box(self, element: Element, place: Place) -> None:
        links, pieces = self.links, self.pieces
        if pieces.parts or pieces.broken_bytes:
            self._end_line()
        pieces.signs &= _ACROSS_BOXES
        if repeat := place.is_steady and repeats.find_repeat(element, place, links, pieces):
            if repeat.play(place, links, pieces):
                return
            start = repeats.extent(links, pieces)

        outer_box, outer_block = pieces.box, links.block
        first, first_link = len(pieces.found), len(links.found)
        pieces.box, pieces.opening = place, None
        if place.numbers_block:
            links.block = links.blocks = links.blocks + 1
        if reader := _READERS.get(place.look.tag):
            reader(self, element, place)
        elif len(element):
            self._children(element, place)
        elif (text := element.text) and (text := " ".join(text.split())):
            pieces.add(text)
        if pieces.parts or pieces.broken_bytes:
            self._end_line()
        pieces.box, pieces.opening = outer_box, None
        pieces.signs &= _ACROSS_BOXES
        links.block = outer_block
        links.line_start = end_link = len(links.found)

        count = len(pieces.found) - first
        if count > 1:
            pieces.groups.append((first, first + count))
        if (amount := count + end_link - first_link) >= repeats.LEAST_YIELD:
            repeats.note_yield(place, amount)
        if repeat:
            repeat.keep(start, links, pieces)

    def _end_line(self) -> None:
        links, pieces = self.links, self.pieces
        text = pieces.end()
        if len(links.found) > links.line_start and (text or pieces.broken_bytes):
            links.end_line(len(text.encode()) + pieces.broken_bytes)
        pieces.broken_bytes = 0

    def _inline(self, element: Element, place: Place, above: Place, is_apart: bool) -> None:
        """An element within a line. It may be hidden, or may hold boxes after all."""
        pieces, parts = self.pieces, self.pieces.parts
        if not parts:
            pieces.opening = place
        elif is_apart and not place.in_code:
            parts.append(SEAM)
        first, first_part = len(pieces.found), len(parts)
        if len(element):
            self._children(element, place)
        elif text := element.text:
            parts.append(text)
        count = len(pieces.found) - first
        if place.veil > above.veil:
            del parts[0 if count else first_part :]
        if count > 1:
            pieces.groups.append((first, first + count))

    def _anchor(self, element: Element, tag: str, above: Place, touches: bool) -> None:
        links, pieces, parts = self.links, self.pieces, self.pieces.parts
        given = dict(element.items())
        if _VEILING.isdisjoint(given):  # with its address, no start tag would come twice
            start: tuple[Any, ...] = (tag, ("class", given.get("class", "")))
        else:
            start = (tag, *(pair for pair in given.items() if pair[0] != "href"))
        place = above.inner.get(start) or above.enter(start)
        whole = text_within(element)
        text, is_first = " ".join(whole.split()), not parts
        is_link = links.add(element, given, place, text, "" if is_first else parts[-1])
        if text in _PERMALINK_SIGNS and "#" in given.get("href", ""):
            return

        first = len(pieces.found)
        if len(element) or place.veil or touches:
            outer = links.inside
            if is_link:
                links.inside, pieces.in_link = len(links.found) - 1, True
            self._inline(element, place, above, touches)
            links.inside, pieces.in_link = outer, outer != NO_LINK
            if len(pieces.found) > first or place.veil > above.veil:
                text = "".join(parts).strip() if len(pieces.found) > first else ""
        elif whole:
            pieces.opening = place if is_first else pieces.opening
            parts.append(whole)
        if is_link and text:
            pieces.linked += len(text)
            pieces.signs |= Sign.OPENS_WITH_LINK if is_first else 0
        elif "href" in given:
            pieces.clickable += len(text)

    def _other(self, element: Element, kind: int, above: Place) -> None:
        pieces = self.pieces
        if kind == looks.IMAGE:
            pieces.signs |= Sign.AFTER_IMAGE
        elif kind == looks.BREAK and (above.heading or pieces.in_link):
            pieces.parts.append(" ")
        elif kind == looks.BREAK:
            pieces.break_line()
        elif kind == looks.FIELD:
            pieces.signs |= Sign.AFTER_FIELD if element.get("type") != "hidden" else 0
        elif kind == looks.FRAME:
            given, before = dict(element.items()), pieces.parts[-1] if pieces.parts else ""
            place = above.enter((element.tag, ("class", given.get("class", ""))))
            name = given.get("title") or given.get("name") or ""
            self.links.add(element, given, place, name, before)
        elif next(element.iter("a"), None) is not None:  # a drawing with links
            self._inline(element, above.enter((element.tag,)), above, False)
        elif element.tag == "math":
            pieces.parts.append(verbatim.formula_text(element))

    def _item(self, element: Element, place: Place) -> None:
        look, pieces = place.look, self.pieces
        self.links.item_marks = look.marks
        if look.tag != "dd":  # a description goes on with its term's link
            self.links.item_link = NO_LINK
        pieces.signs |= Sign.OPENS_ITEM if look.tag == "li" else 0
        self._children(element, place)

    def _list(self, element: Element, place: Place) -> None:
        links, first = self.links, len(self.pieces.found)
        item_link, under = links.item_link, links.under
        links.item_link = NO_LINK
        if place.depth > 1 and item_link != NO_LINK:
            links.under = item_link
        self._children(element, place)
        links.item_link, links.under = item_link, under
        if place.depth == 1:
            self._end_line()
            self.pieces.fold_menu(first, place)

    def _heading(self, element: Element, place: Place) -> None:
        link = self.links.open_heading()
        self._children(element, place)
        self.links.close_heading(link)

    def _whole_table(self, element: Element, place: Place) -> None:
        outer, self._table = self._table, Table()
        self._children(element, place)
        self._table = outer

    def _row(self, element: Element, place: Place) -> None:
        first, table = len(self.pieces.found), self._table
        table.cells = []
        self._children(element, place)
        if self.pieces.parts:
            self._end_line()
        table.end_row(self.pieces, first, place)

    def _cell(self, element: Element, place: Place) -> None:
        if len(element):
            self._children(element, place)
            self._end_line()
        elif (text := element.text) and (text := " ".join(text.split())):
            self.pieces.add(text)
        self._table.cells.append((place.look, len(self.pieces.found)))

    def _code(self, element: Element, place: Place) -> None:
        pieces, first = self.pieces, len(self.pieces.found)
        signs = pieces.signs
        if not (is_plain := verbatim.is_plain_code(element)):
            self._children(element, place)  # for its links
            self._end_line()
            pieces.replace(first)
        if text := verbatim.code_text(element, is_plain):
            inner = element.find("code")
            pieces.opening = place if inner is None else place.enter(("code", *inner.items()))
            pieces.signs = signs | Sign.CODE
            pieces.add(text)


_READERS: dict[str, Callable[[Walk, Element, Place], None]] = {
    **{tag: Walk._list for tag, kind in KINDS.items() if kind == LIST},
    **{tag: Walk._heading for tag, kind in KINDS.items() if kind == HEADING},
    **{tag: Walk._item for tag, kind in KINDS.items() if kind == ITEM},
    "table": Walk._whole_table,
    "tr": Walk._row,
    "td": Walk._cell,
    "th": Walk._cell,
    "pre": Walk._code,
}
