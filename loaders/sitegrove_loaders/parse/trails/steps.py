"""Pieces to steps: links and labels, each with the separator ahead of it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sitegrove_loaders.parse.trails import pieces
from sitegrove_loaders.parse.trails.pieces import Element, link_name, pieces_from
from sitegrove_loaders.parse.trails.words import ARROW, ARROWS, BLANKS, LETTER, SIGNS, sign_kind

_LABEL_EDGES = SIGNS + BLANKS
_LINK_EDGES = ARROWS + "/|" + BLANKS
_COLONS = (":", "：")


@dataclass(slots=True)
class Gap:
    """What stands between two steps."""

    sign: str = ""  # see `words.sign_kind`
    icon: bool = False
    new_block: bool = False
    new_line: bool = False
    menu: bool = False  # a drop-down menu
    blank_link: bool = False

    def __bool__(self) -> bool:
        return bool(self.sign) or self.icon or self.new_block or self.new_line


@dataclass(slots=True)
class Step:
    """A link or a label."""

    name: str
    element: Element  # the link, or the element that a label's text is in or follows
    linked: bool
    gap: Gap
    climb: int  # levels from the first step up to the children of the ancestor that they share
    branch: Element  # the child of that ancestor that holds this step


class StepReader:
    """Yields the steps from an element onward, or only those `within` it."""

    def __init__(self, start: Element, within: bool = False) -> None:
        self._start, self._within = start, within
        self._gap = Gap()
        self._label: Step | None = None  # it grows until something ends it
        self._inner_sign = ""  # a separator at the end of the last link's own text

    def __iter__(self) -> Iterator[Step]:
        for kind, text, element, climb, branch in pieces_from(self._start, self._within):
            if kind == pieces.BLOCK:
                self._gap.new_block = True
            elif kind == pieces.LINK:
                yield from self._read_link(element, climb, branch)
            elif kind == pieces.ICON:
                self._gap.icon = True
            elif kind == pieces.LINE:
                self._gap.new_line = True
            elif kind == pieces.MENU:
                self._gap.menu = True
            elif self._label or not text.isspace():
                for number, part in enumerate(ARROW.split(text)):
                    if number % 2:
                        self._gap.sign = "arrow"
                    elif name := self._read_text(part):
                        yield from self._end_label()
                        inner_sign = "" if self._gap.new_block else self._inner_sign
                        self._label = Step(
                            name, element, False, self._cut(inner_sign), climb, branch
                        )
        yield from self._end_label()

    def _read_text(self, text: str) -> str:
        """Add text to the open label or to the gap. Return it if it opens a new label."""
        label, gap, core = self._label, self._gap, text.strip(BLANKS)
        wordy = LETTER.search(core)
        sign = sign_kind(core[: len(core) - len(core.lstrip(_LABEL_EDGES))] if wordy else core)
        if label and not gap:
            separates = sign and (sign == label.gap.sign or (sign == "slash" and not wordy))
            if not separates:
                label.name += text
                return ""
        if sign and gap.sign != "arrow":
            gap.sign = sign
        return text.lstrip(_LABEL_EDGES) if wordy else ""

    def _read_link(self, link: Element, climb: int, branch: Element) -> Iterator[Step]:
        name, gap = link_name(link), self._gap
        if link is not self._start and not LETTER.search(name) and (name or not self._within):
            gap.sign, gap.icon, gap.blank_link = gap.sign or sign_kind(name), True, True
            return
        if label := self._label:
            end = label.name.rstrip(BLANKS)[-1]
            if end in _COLONS and label.gap.sign and not gap:  # "Category: <a>Tea</a>"
                name, self._gap, self._label = (
                    f"{' '.join(label.name.split())} {name}",
                    label.gap,
                    None,
                )
            elif label.name[0] in "(（[" and gap.sign and not label.gap:  # "<a>Tea</a> (12) >"
                self._label = None
            elif end in SIGNS and end not in _COLONS:
                gap.sign = gap.sign or sign_kind(end)
            yield from self._end_label()
        if name and name[0] in ARROWS:
            self._gap.sign = "arrow"
        # The bracket that closes vector<int> is part of a name.
        closes = name[-2:-1] != " " and any(mark in name for mark in "<«‹《")
        shown = name.lstrip(_LINK_EDGES) if closes else name.strip(_LINK_EDGES)
        yield Step(shown, link, True, self._cut(self._inner_sign), climb, branch)
        if name and not closes and name[-1] in _LINK_EDGES:
            self._inner_sign = sign_kind(name[-1])

    def _cut(self, inner_sign: str) -> Gap:
        gap, self._gap, self._inner_sign = self._gap, Gap(), ""
        gap.sign = gap.sign or inner_sign
        return gap

    def _end_label(self) -> Iterator[Step]:
        if label := self._label:
            self._label, label.name = None, " ".join(label.name.split()).rstrip(_LABEL_EDGES)
            yield label
