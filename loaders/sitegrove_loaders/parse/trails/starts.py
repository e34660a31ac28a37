"""Where a trail may start. Reading a row is dear, so a glance at the links picks a few."""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from sitegrove_loaders.parse.trails import words
from sitegrove_loaders.parse.trails.rows import MAX_STEPS, Element

# Trails stand near the top of a page, around its heading, or at its very end.
_TOP, _ABOVE_HEADING, _BELOW_HEADING, _END = 400, 30, 12, 12
_MAX_HEADINGS = 3
_MAX_GROUPS = 60
_MIN_PROMISE = 2

_ROOT = re.compile(r"(?:(?:https?:)?//[^/]+/?|/|(?:\.\.?/)+)(?:(?:index|default)\.\w+)?|index\.\w+")
_STRONG_SIGNS = frozenset(words.ARROWS + words.SLASHES)
_SIGNS = frozenset(words.SIGNS)
_ITEMS = frozenset(("li", "span", "td", "dd", "dt"))


class Start(NamedTuple):
    promise: int
    link: Element
    number: int  # among the page's links
    to_heading: int | None  # links from here to the nearest h1; negative if that came before


def find_starts(root: Element) -> list[Start]:
    """Links that open a group and show some sign of a trail, the most promising first."""
    nodes = list(root.iter("a", "h1"))
    headings = [nodes.index(h1) for h1 in islice(root.iter("h1"), _MAX_HEADINGS)]
    spans = [(max(0, n - _ABOVE_HEADING), n + _BELOW_HEADING) for n in headings]
    spans += [(max(0, len(nodes) - _END), len(nodes)), (0, _TOP)]
    starts: dict[int, Start | None] = {}
    for first, end in spans:
        for number in _group_openers(nodes, first, end):
            if number not in starts and len(starts) < _MAX_GROUPS:
                ahead = min((n - number for n in headings), key=abs, default=None)
                promise = _promise(nodes[number], ahead)
                worthy = promise >= _MIN_PROMISE
                starts[number] = Start(promise, nodes[number], number, ahead) if worthy else None
    return sorted(filter(None, starts.values()), key=lambda start: (-start.promise, start.number))


def _group_openers(nodes: list[Element], first: int, end: int) -> list[int]:
    """The links that are no siblings or cousins of the one before, or bring a new separator."""
    openers = []
    last_parent = last_holder = None
    last_sign = ""
    for number in range(max(0, first - 1), min(end, len(nodes))):
        link = nodes[number]
        tail = link.tail
        sign = tail.lstrip(words.BLANKS)[:1] if tail else ""
        opens = sign != last_sign and sign in _STRONG_SIGNS
        parent = link.getparent()
        if parent is not last_parent and parent is not None:
            holder = parent.getparent()
            if parent.tag not in _ITEMS:
                opens = opens or holder is not last_holder or len(parent) > 1 or bool(sign)
            elif holder is not last_holder and holder is not None and not opens:
                outer = holder.getparent()
                opens = outer is None or outer.tag != "li"
            last_parent, last_holder = parent, holder
        last_sign = sign
        if opens and number >= first and link.tag == "a":
            openers.append(number)
    return openers


def _promise(link: Element, to_heading: int | None) -> int:
    href = link.get("href")
    if href is None:
        return 0
    promise = _separator(link)
    if to_heading is not None and -2 <= to_heading <= 8:
        promise += 2
    if _ROOT.fullmatch(href):
        promise += 2
    text = link.text or (link[0].text if len(link) else None)
    if text and len(text := text.strip()) < 24 and words.HOME.fullmatch(text):
        promise += 2
    names = link.get("class", "")
    for level, element in enumerate(link.iterancestors()):
        names += f" {element.get('class', '')} {element.get('id', '')}"
        if level < 2 and (tag := element.tag) in ("ol", "ul", "nav"):
            promise += -2 if len(element) > 2 * MAX_STEPS else 1 if tag == "ul" else 2
            names += element.get("aria-label", "")
        if level == 3:
            break
    names = names.lower()
    if words.TRAIL_NAME.search(names):
        return promise + 6
    return promise + 2 if words.PLACE_NAME.search(names) else promise


def _separator(link: Element) -> int:
    """How much what follows a link looks like a separator."""
    node: Element | None = link
    for _ in range(3):
        assert node is not None
        text, following = (node.tail or "").strip(words.BLANKS), node.getnext()
        if not text and following is not None:
            if following.tag == "a":
                return 0
            text = (following.text or "").strip(words.BLANKS)
            if not text:
                return 2 if following.tag in ("img", "svg", "i") else int(not len(following))
        if text:
            if text[0] in _STRONG_SIGNS or text[:2] in ("->", "--", "::"):
                return 4
            return 2 if text[0] in _SIGNS and text[0] not in words.BARS else int(text[0] in _SIGNS)
        if (node := node.getparent()) is None:
            break
    return 0
