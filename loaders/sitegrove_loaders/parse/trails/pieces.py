"""What a reader sees, in order, from some element onward: links, text, icons and breaks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from lxml import etree

from sitegrove_loaders.parse.trails.words import SIGNS, Hint, hints_in

Element = etree._Element

LINK, TEXT, ICON, BLOCK, LINE, MENU = range(6)
# Kind, text, element, climb and branch: see `steps.Step`.
Piece = tuple[int, str, Element, int, Element]

MAX_CLIMB = 5
_MAX_NODES = 200

BLOCKS = frozenset((
    "address", "article", "aside", "blockquote", "body", "center", "dd", "div", "dl", "dt",
    "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "li", "main", "nav", "ol", "p",
    "pre", "section", "table", "tbody", "td", "th", "tr", "ul",
))  # fmt: skip
UNSEEN = frozenset((
    "desc", "form", "iframe", "input", "link", "meta", "noscript", "script", "select", "style",
    "template", "textarea", "title",
))  # fmt: skip
_ICON_HOLDERS = frozenset(("i", "span", "em", "b", "s", "mat-icon"))
_ICON_WORD = re.compile(r"[a-z_]+")  # icon fonts draw a word such as chevron_right as one sign


def pieces_from(start: Element, within: bool) -> Iterator[Piece]:
    """The pieces from an element onward, or only those `within` it, as far as a row can reach."""
    node = branch = start
    depth = climb = 0
    entering = True
    for _ in range(_MAX_NODES):
        tag = node.tag
        if not entering or not isinstance(tag, str) or tag in UNSEEN:
            pass
        elif tag == "a" and node.get("href") is not None:
            yield LINK, "", node, climb, branch
        elif tag in ("img", "svg"):
            alt = node.get("alt", "").strip()
            yield (TEXT if alt and alt in SIGNS else ICON), alt, node, climb, branch
        elif tag in ("br", "hr", "pre"):
            yield LINE, "", node, climb, branch
        elif tag in ("ul", "ol", "div", "button") and node is not start and _is_menu(node):
            yield MENU, "", node, climb, branch
        elif tag in _ICON_HOLDERS and _is_icon(node):
            yield ICON, "", node, climb, branch
        else:
            if tag in BLOCKS:
                yield BLOCK, "", node, climb, branch
            if text := node.text:
                yield TEXT, text, node, climb, branch
            if (child := next(iter(node), None)) is not None:
                node, depth = child, depth + 1
                continue
        if within and node is start:
            return
        if tag in BLOCKS:
            yield BLOCK, "", node, climb, branch
        if tail := node.tail:
            yield TEXT, tail, node, climb, branch
        if (following := node.getnext()) is not None:
            node, entering = following, True
        elif (parent := node.getparent()) is not None and climb <= MAX_CLIMB:
            node, entering, depth = parent, False, depth - 1
            climb = max(climb, -depth)
        else:
            return
        if depth == -climb:
            branch = node


def _is_menu(element: Element) -> bool:
    """Whether an element is a step's drop-down menu, or the button that opens it."""
    if element.tag == "div":
        return bool(hints_in(element.get("class")) & Hint.POPUP)
    if element.tag == "button":
        return (before := element.getprevious()) is not None and before.tag == "a"
    return len(element) > 1 and next(element.iterancestors("li"), None) is not None


def _is_icon(element: Element) -> bool:
    """Whether an inline element shows a picture or nothing, whatever its text."""
    if len(element):
        return False
    text = (element.text or "").strip()
    if not text or "\ue000" <= text <= "\uf8ff":
        return True
    hints = hints_in(element.get("class"))
    if hints & Hint.SPOKEN:
        return text not in SIGNS
    if not _ICON_WORD.fullmatch(text):
        return False
    return bool(hints & Hint.ICON or element.tag == "mat-icon" or element.get("aria-hidden"))


def link_name(link: Element) -> str:
    """The text of a link, or else the words that stand for its picture."""
    text = link.text or ""
    if len(link):
        parts = list(_shown_text(link))
        # Some pages hold a name twice, for wide and for narrow screens.
        distinct = {part.strip() for part in parts} - {""}
        text = distinct.pop() if len(distinct) == 1 else "".join(parts)
    if not text.strip():
        spoken = (e.text for e in link.iter("span") if hints_in(e.get("class")) & Hint.SPOKEN)
        pictured = (image.get("alt") for image in link.iter("img"))
        others = (link.get("aria-label"), *spoken, link.get("title"), *pictured)
        text = next(filter(None, others), "")
    return " ".join(text.split())


def _shown_text(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in _ICON_HOLDERS and _is_icon(child):
            yield " "
        elif isinstance(child.tag, str) and child.tag not in UNSEEN:
            yield from _shown_text(child)
        yield child.tail or ""
