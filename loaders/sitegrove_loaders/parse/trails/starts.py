"""Where a trail may start. Reading a row is dear, so a glance at the links picks a few."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from sitegrove_loaders.parse.trails import words
from sitegrove_loaders.parse.trails.pieces import Element
from sitegrove_loaders.parse.trails.rows import MAX_STEPS

# Trails stand near the top of a page, around its heading, or at its very end. In links:
_TOP, _ABOVE_HEADING, _BELOW_HEADING, _END = 400, 30, 16, 8
_MAX_HEADINGS = 3
_MAX_GROUPS = 120
_MAX_ALIKE = 3

# What each sign of a trail adds to a link's promise.
_NAMED, _SEPARATED, _HINT, _TRACE = 6, 4, 2, 1
_MIN_PROMISE = 3

_ROOT = re.compile(
    r"(?:(?:https?:)?//[^/]+/?|/|(?:\.\.?/)+)(?:[a-z]{2}(?:[-_]\w\w)?/?)?(?:(?:index|default)\.\w+)?"
    r"|index\.\w+"
)
_STRONG_SIGNS = frozenset(words.ARROWS + words.SLASHES)
_SIGNS = frozenset(words.SIGNS)
_PROSE = frozenset(string.ascii_letters + ".,;()")
_CELLS = frozenset(("li", "td", "dd"))
_ITEMS = _CELLS | {"span", "dt"}


class Start(NamedTuple):
    link: Element
    number: int  # among the page's links
    to_heading: int | None  # links from here to the nearest h1; negative if that came before
    is_marked: bool = False  # by a separator or a name; these come first


def find_starts(nodes: list[Element]) -> Iterator[Start]:
    """Links that open a group and show some sign of a trail, the most promising first.

    `nodes` are the page's `a` and `h1` elements.
    """
    headings = list(islice((n for n, node in enumerate(nodes) if node.tag == "h1"), _MAX_HEADINGS))
    later = []
    kinds: Counter[tuple[object, ...]] = Counter()
    for number in _openers(nodes, headings):
        link = nodes[number]
        # Rows of a listing look alike, and a page shows its trail twice at most.
        kind = _kind_of(link)
        if kinds[kind] >= _MAX_ALIKE:
            continue
        ahead = min([n - number for n in headings], key=abs) if headings else None
        separator, naming = _separator(link), _naming(link)
        if naming < _NAMED and link.get("href", "").startswith("#"):
            continue
        if separator == _SEPARATED or naming >= _NAMED:
            kinds[kind] += 1
            yield Start(link, number, ahead, True)  # at once, as the caller may need no other
        elif (promise := separator + naming + _position(link, ahead)) >= _MIN_PROMISE:
            later.append((-promise, number, ahead))
    for _, number, ahead in sorted(later):
        yield Start(nodes[number], number, ahead)


def _openers(nodes: list[Element], headings: list[int]) -> Iterator[int]:
    """The links to glance at, each once: around the headings, at the top and at the end."""
    size = len(nodes)
    top = min(headings[-1], _TOP) if headings and not _is_logo(nodes[headings[-1]]) else _TOP
    spans = [(max(0, n - _ABOVE_HEADING), n + _BELOW_HEADING) for n in headings]
    near = chain.from_iterable(_group_openers(nodes, *span) for span in (*spans, (0, top)))
    # Far below the heading only a link to the home page is worth it.
    far = (n for n in range(top, min(size, _TOP)) if _ROOT.fullmatch(nodes[n].get("href", "")))
    last = _group_openers(nodes, max(0, size - _END), size)
    seen = set()
    for number in chain(islice(near, _MAX_GROUPS), islice(far, _MAX_ALIKE * 2), last):
        if number not in seen:
            seen.add(number)
            yield number


def _kind_of(link: Element) -> tuple[object, ...]:
    parent = link.getparent()
    assert parent is not None
    return link.get("class"), parent.tag, parent.get("class"), parent.get("id"), bool(parent.text)


def _is_logo(heading: Element) -> bool:
    if not any(text.strip() for text in heading.itertext()):
        return True
    if not (heading.text or "").strip() and heading[0].tag == "a":
        return True
    return next(heading.iterancestors("a", "header"), None) is not None


def _group_openers(nodes: list[Element], first: int, end: int) -> Iterator[int]:
    """The links that are no siblings or cousins of the one before, or bring a new separator."""
    last_parent = last_holder = None
    last_sign = ""
    for number in range(max(0, first - 1), min(end, len(nodes))):
        link = nodes[number]
        tail = link.tail
        sign = tail.lstrip(words.BLANKS)[:1] if tail else ""
        opens = sign != last_sign and sign in _STRONG_SIGNS
        parent = link.getparent()
        if parent is not last_parent and parent is not None:
            holder, tag = parent.getparent(), parent.tag
            if holder is not None and holder.tag in _CELLS and len(parent) == 1 and not sign:
                parent = holder  # that was a mere wrapper
                holder, tag = parent.getparent(), parent.tag
            if opens or tag in ("code", "pre") or (sign in _PROSE and tag != "div"):
                pass  # a link in a sentence opens nothing
            elif tag == "td" and holder is not None:
                opens = (
                    len(parent) > 1 or bool(sign) or (holder is not last_holder and len(holder) > 1)
                )
            elif tag not in _ITEMS:
                opens = holder is not last_holder or len(parent) > 1 or bool(sign)
            elif holder is not last_holder and holder is not None:
                outer = holder.getparent()
                opens = outer is None or outer.tag != "li" or _is_named(holder)
            last_parent, last_holder = parent, holder
        last_sign = sign
        if opens and number >= first and link.tag == "a" and link.get("href") is not None:
            yield number


def _is_named(element: Element) -> bool:
    return bool(words.hints_in(element.get("class")) & words.Hint.TRAIL)


def _position(link: Element, to_heading: int | None) -> int:
    """Promise from standing near the heading, and from leading home."""
    promise = _HINT if _ROOT.fullmatch(link.get("href", "")) else 0
    if to_heading is not None and -8 <= to_heading <= 16:
        promise += _HINT if -2 <= to_heading <= 8 else _TRACE
    text = link.text or (link[0].text if len(link) else None)
    return promise + _HINT if text and words.is_home(text.strip()[:40]) else promise


def _naming(link: Element) -> int:
    """Promise from the names and tags of the elements around a link."""
    promise, hints = 0, words.hints_in(link.get("class"))
    for level, element in zip(range(5), link.iterancestors(), strict=False):
        hints |= words.hints_in(element.get("class")) | words.hints_in(element.get("id"))
        if level < 3 and (tag := element.tag) in ("ol", "ul", "nav"):
            hints |= words.hints_in(element.get("aria-label"))
            if len(element) > 2 * MAX_STEPS:
                promise -= _HINT
            elif level < 2:
                promise += _TRACE if tag == "ul" else _HINT
    if hints & words.Hint.TRAIL:
        return _NAMED
    return promise + _HINT if hints & words.Hint.PLACE else promise


def _separator(link: Element) -> int:
    """Promise from what follows a link."""
    node: Element | None = link
    for _ in range(3):
        if node is None:
            break
        text, following = (node.tail or "").strip(words.BLANKS), node.getnext()
        if not text and following is not None:
            if following.tag == "a":
                return 0
            text = (following.text or "").strip(words.BLANKS)
            if not text and len(following) and following[0].tag != "a":
                following = following[0]  # the next item may open with the separator
                text = (following.text or "").strip(words.BLANKS)
            if not text:
                return _HINT if following.tag in ("img", "svg", "i") else int(not len(following))
        if not text:
            node = node.getparent()
        elif text[0] in _STRONG_SIGNS or text[:2] in ("->", "--") or node.tail == " :: ":
            return _SEPARATED
        elif text[0] in words.BARS:
            return _TRACE
        else:
            return _HINT if text[0] in _SIGNS or not text[0].isascii() else 0
    return 0
