"""Reading a row: a link and the links and labels that follow it in one manner.

A trail is a row, and so is a menu or a pager. Telling them apart is left to `features`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from sitegrove_loaders.parse.trails import words
from sitegrove_loaders.parse.trails.words import BLANKS, LETTER, SIGNS, sign_kind

Element = etree._Element

MAX_STEPS = 16
MAX_LABEL = 200
_MAX_NODES = 160
_MAX_CLIMB = 4

BLOCKS = frozenset((
    "address", "article", "aside", "blockquote", "body", "center", "dd", "div", "dl", "dt",
    "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "li", "main", "nav", "ol", "p",
    "pre", "section", "table", "tbody", "td", "th", "tr", "ul",
))  # fmt: skip
_UNSEEN = frozenset((
    "form", "iframe", "input", "link", "meta", "noscript", "script", "select", "style", "template",
    "textarea", "title",
))  # fmt: skip
_ICON_HOLDERS = frozenset(("i", "span", "em", "b", "s"))
_ICON_FONT = re.compile(r"material-|\bicons?\b")
_POPUP = re.compile(r"drop-?down-?(?:menu|content|list)|sub-?menu|popup|flyout|tooltip")
_EDGES = SIGNS + BLANKS
_LINK, _TEXT, _ICON, _BLOCK, _LINE, _MENU = range(6)


@dataclass(slots=True)
class Step:
    """A link or a label, with what stands between it and the step before."""

    name: str
    element: Element  # the link, or the element around the label
    linked: bool
    sign: str = ""  # the kind of separator: see `words.sign_kind`
    icon: bool = False
    new_block: bool = False
    new_line: bool = False
    climb: int = 0  # levels from the first link up to the children of the common ancestor
    branch: Element | None = None  # the child of that ancestor that holds the step


@dataclass(slots=True)
class Row:
    steps: list[Step]
    sign: str = ""
    menus: int = 0  # drop-down menus passed over
    blank_links: int = 0  # links without a name, passed over
    after: Step | None = None  # what ended the row
    before: str = ""  # the text on the line ahead of the first link
    follows_link: bool = False
    lead_in: bool = False
    labels: list[str] = field(default_factory=list)  # unlinked steps ahead of the first link

    @property
    def opens_with_picture(self) -> bool:
        return not any(map(str.strip, self.steps[0].element.itertext()))  # type: ignore[arg-type]

    @property
    def first_apart(self) -> bool:
        """Whether the first link stands outside an element that holds the next steps."""
        steps = self.steps
        return len(steps) > 2 and steps[1].new_block and steps[1].branch is steps[2].branch


def read_row(link: Element, titles: tuple[str, ...]) -> Row:
    """The row that starts at a link. It ends at a label that is among `titles`, as letters."""
    steps = read_steps(link, row := Row([]))
    row.steps.append(next(steps))
    for step in steps:
        if len(row.steps) == MAX_STEPS or not _continues(row, step, titles):
            row.after = step
            break
        row.steps.append(step)
        row.sign = step.sign or row.sign
    if (after := row.after) and after.linked and not (after.new_block or after.sign or after.icon):
        last = row.steps[-1]
        if not last.linked and not row.sign and last.new_block:
            row.after = row.steps.pop()  # it only introduces the link that ended the row
    _look_back(link, row)
    return row


def _continues(row: Row, step: Step, titles: tuple[str, ...]) -> bool:
    last = row.steps[-1]
    if step.new_line or len(step.name) > MAX_LABEL or step.climb > _MAX_CLIMB:
        return False
    if len(row.steps) == 1:
        if step.new_block and step.element.tag == "h1":
            return step.sign in ("arrow", "slash") and step.climb <= 1 and not row.blank_links
        return not step.new_block or _may_follow(last.element, step)
    if step.climb > last.climb and (step.new_block or not (step.sign or step.icon)):
        return False
    if row.sign:
        return step.sign == row.sign
    if step.sign:
        return step.sign in ("arrow", "slash") and len(row.steps) == 2
    if not last.linked:
        if words.letters(last.name) in titles or step.branch is last.branch:
            return False
    elif step.branch is last.branch and not step.linked and not step.new_block:
        return False
    assert step.branch is not None and last.branch is not None
    return step.branch.tag == last.branch.tag or not step.new_block


def _may_follow(link: Element, step: Step) -> bool:
    """Whether a second step in another block is a like item, or the start of a list of them."""
    first = link
    for _ in range(step.climb):
        first = first.getparent()  # type: ignore[assignment]
    assert step.branch is not None
    tag = step.branch.tag
    if tag in ("ol", "ul"):
        return first.tag not in BLOCKS or bool(step.sign)
    return tag == first.tag or (bool(step.sign) and step.climb <= 1)


def read_steps(start: Element, row: Row, within: bool = False) -> Iterator[Step]:
    """The steps from an element onward, or only those `within` it."""
    sign, icon, new_block, new_line = "", False, False, False
    inner_sign = ""  # a separator at the end of the last link's own text
    label: Step | None = None  # it grows until something ends it
    for kind, text, element, climb, branch in _pieces(start, within):
        if kind == _TEXT:
            for number, part in enumerate(words.ARROW.split(text)):
                if number % 2:
                    sign = "arrow"
                    continue
                if not (core := part.strip(BLANKS)):
                    if label:
                        label.name += part
                    continue
                wordy = LETTER.search(core)
                lead = core[: len(core) - len(core.lstrip(_EDGES))] if wordy else core
                mark = sign_kind(lead)
                parts = label and mark and (mark == label.sign or (mark == "slash" and not wordy))
                if label and not (sign or icon or new_block or new_line or parts):
                    label.name += part
                    continue
                sign = sign if sign == "arrow" else mark or sign
                if wordy:
                    if label:
                        yield _closed(label)
                    name = part.lstrip(_EDGES)
                    sign, inner_sign = sign or ("" if new_block else inner_sign), ""
                    label = Step(
                        name, element, False, sign, icon, new_block, new_line, climb, branch
                    )
                    sign, icon, new_block, new_line = "", False, False, False
        elif kind == _LINK:
            name = link_name(element)
            if row.steps and not LETTER.search(name):
                sign, icon = sign or sign_kind(name), icon or not name
                row.blank_links += 1
                continue
            if label:
                end = label.name.rstrip(BLANKS)[-1]
                sign = sign or (sign_kind(end) if end in SIGNS and end not in ":：" else "")
                if label.sign and not (sign or icon or new_block or new_line) and end in ":：":
                    name = f"{label.name.strip()} {name}"
                    sign, icon, new_block = label.sign, label.icon, label.new_block
                elif not (label.name[0] in "(（[" and sign and not label.sign):
                    yield _closed(label)
                label = None
            sign = "arrow" if name and name[0] in words.ARROWS else sign or inner_sign
            shown = name.strip(_NAME_EDGES)
            yield Step(shown, element, True, sign, icon, new_block, new_line, climb, branch)
            trailing = name[-2:-1] in (" ", "") or not any(mark in name for mark in "<«‹《")
            inner_sign = (
                sign_kind(name[-1]) if name and trailing and name[-1] in _NAME_EDGES else ""
            )
            sign, icon, new_block, new_line = "", False, False, False
        elif kind == _BLOCK:
            new_block = True
        elif kind == _ICON:
            icon = True
        elif kind == _LINE:
            new_line = True
        else:
            row.menus += 1
    if label:
        yield _closed(label)


_NAME_EDGES = words.ARROWS + "/|" + BLANKS


def _closed(label: Step) -> Step:
    label.name = " ".join(label.name.split()).rstrip(_EDGES)
    return label


def _pieces(start: Element, within: bool) -> Iterator[tuple[int, str, Element, int, Element]]:
    """What a reader meets from an element onward: kind, text, element, climb and branch."""
    node = branch = start
    depth = climb = 0
    entering = True
    for _ in range(_MAX_NODES):
        tag = node.tag
        if not entering or not isinstance(tag, str) or tag in _UNSEEN:
            pass
        elif tag == "a" and node.get("href") is not None:
            yield _LINK, "", node, climb, branch
        elif tag in ("img", "svg"):
            alt = node.get("alt", "").strip()
            yield (_TEXT if alt and alt in SIGNS else _ICON), alt, node, climb, branch
        elif tag in ("br", "hr"):
            yield _LINE, "", node, climb, branch
        elif tag in ("ul", "ol", "div") and node is not start and _is_menu(node):
            yield _MENU, "", node, climb, branch
        else:
            if tag in BLOCKS:
                yield _BLOCK, "", node, climb, branch
            text, children = node.text, len(node)
            if tag in _ICON_HOLDERS and not children and _is_icon(node, text):
                yield _ICON, "", node, climb, branch
            elif text:
                yield _TEXT, text, node, climb, branch
            if children:
                node, depth = node[0], depth + 1
                if within and depth == 1:
                    branch = node
                continue
        if within and node is start:
            return
        if tag in BLOCKS:
            yield _BLOCK, "", node, climb, branch
        if tail := node.tail:
            yield _TEXT, tail, node, climb, branch
        following = node.getnext()
        if entering := following is not None:
            node = following
        elif (parent := node.getparent()) is None or climb > _MAX_CLIMB:
            return
        else:
            node, depth = parent, depth - 1
            climb = max(climb, -depth)
        if depth == -climb:
            branch = node


def _is_menu(element: Element) -> bool:
    if element.tag == "div":
        return bool(_POPUP.search(element.get("class", "")))
    return len(element) > 1 and next(element.iterancestors("li"), None) is not None


def _is_icon(element: Element, text: str | None) -> bool:
    if not text or text.isspace():
        return True
    if text.isascii():  # icon fonts draw a word such as chevron_right as one sign
        return (
            text.islower() and " " not in text and bool(_ICON_FONT.search(element.get("class", "")))
        )
    return "\ue000" <= text.strip() <= "\uf8ff"


def link_name(link: Element) -> str:
    """The text of a link, or else the words that stand for its picture."""
    if not len(link):
        text = link.text or ""
    else:
        parts = [link.text or ""]
        for inner in link.iterdescendants():
            tag, own = inner.tag, inner.text
            if own and isinstance(tag, str) and tag not in _UNSEEN and tag != "desc":
                parts.append(" " if tag in _ICON_HOLDERS and _is_icon(inner, own) else own)
            if not len(inner):
                parts.append(inner.tail or "")
                while inner.getnext() is None and (inner := inner.getparent()) is not link:  # type: ignore[assignment]
                    parts.append(inner.tail or "")
        # Some pages hold a name twice, for wide and for narrow screens.
        distinct = {part.strip() for part in parts} - {""}
        text = distinct.pop() if len(distinct) == 1 else "".join(parts)
    if name := " ".join(text.split()):
        return name
    pictures = (image.get("alt") for image in link.iter("img"))
    return " ".join(
        (link.get("aria-label") or link.get("title") or next(pictures, "") or "").split()
    )


def _look_back(link: Element, row: Row) -> None:
    """Read the text ahead of the first link: a lead-in, unlinked steps, or a sentence."""
    node, text = link, ""
    top = row.steps[1].climb if len(row.steps) > 1 else 0
    for climb in range(top + 3):
        siblings = node.itersiblings(preceding=True)
        for sibling, _ in zip(siblings, range(4), strict=False):
            text = (sibling.tail or "") + text
            if not isinstance(sibling.tag, str) or sibling.tag in _UNSEEN:
                continue
            if sibling.tag == "br" or len(sibling) > 3 or len(text) > MAX_LABEL:
                break
            if next(sibling.iter("a"), None) is not None:
                row.follows_link = climb <= top
                break
            text = "".join(map(str, sibling.itertext())) + " " + text
        else:
            if (parent := node.getparent()) is not None:
                node, text = parent, (parent.text or "") + text
                if climb < top or not LETTER.search(text):
                    continue
                break
        break
    own_line = climb <= top
    text = " ".join(text[-MAX_LABEL:].split())
    if text and (lead_in := words.LEAD_IN.search(text[-60:])):
        row.lead_in, text = True, text[-60:][lead_in.end() :]
    elif (lead_in := words.LEAD_IN.match(row.steps[0].name)) and lead_in[0][-1] in ":：":
        row.lead_in, row.steps[0].name = True, row.steps[0].name[lead_in.end() :].strip()
    if not own_line or not LETTER.search(text):
        return
    if row.sign in ("arrow", "slash") and sign_kind(text[-1]) == row.sign and not row.follows_link:
        parts = words.ARROW.split(text)[::2] if row.sign == "arrow" else text.split(text[-1])
        labels = (part.strip(BLANKS) for part in parts)
        row.labels = [label for label in labels if LETTER.search(label) and label[-1] not in ":："]
    else:
        row.before = text
