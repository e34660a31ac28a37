"""Where a page stands in its own menu: the entries and the captions above its entry."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice

from sitegrove_loaders.parse.document import Element, text_within
from sitegrove_loaders.records import Crumb
from sitegrove_loaders.urls import without_index_file
from sitegrove_loaders.words.languages import language_named

Resolve = Callable[[str], str | None]

_MOST_ENTRIES = 6  # a page's links to itself that are looked into
_MOST_WRAPPERS = 3  # elements around a list that may part it from its caption
_LONGEST_NAME = 60
_HERE = ("", "#", ".", "./", "index.html")
_LISTS = ("ul", "ol")
_CAPTION_TAGS = ("h2", "h3", "h4", "h5", "h6", "summary", "label", "button")
_CAPTION = re.compile("caption|title|head(?:er|ing)|label", re.I)
_CURRENT = re.compile("current|active|selected", re.I)
_MENU = re.compile("nav|menu|side-?bar|toc", re.I)
_NO_MENU = re.compile("footer|crumb|pagina|pager|lang|version", re.I)


def find_menu_path(anchors: list[Element], url: str, resolve: Resolve) -> tuple[Crumb, ...]:
    """The steps down to the page's own entry, if one of those above it has no link."""
    entries = islice(_own_entries(anchors, url, resolve), _MOST_ENTRIES)
    paths = [(*_steps_above(entry, resolve), Crumb(_name(entry), url)) for entry in entries]
    return max((p for p in paths if any(step.url is None for step in p)), key=len, default=())


def _own_entries(anchors: list[Element], url: str, resolve: Resolve) -> Iterator[Element]:
    own = without_index_file(url).rstrip("/")
    last_part = own.rpartition("/")[2]
    for anchor in anchors:
        href = anchor.get("href")
        if href is None or (last_part not in href and href not in _HERE):
            continue
        if href in ("", "#"):
            is_own = _is_marked_current(anchor)
        else:
            is_own = "#" not in href and without_index_file(resolve(href) or "").rstrip("/") == own
        if is_own and not language_named(_name(anchor)) and _is_in_menu(anchor):
            yield anchor


def _is_marked_current(anchor: Element) -> bool:
    """A drop-down's switch also links to "#", and is also marked while its branch is open."""
    is_switch = any("toggle" in name or "haspopup" in name for name in map(str, anchor.attrib))
    return not is_switch and bool(_CURRENT.search(anchor.get("class", "")))


def _is_in_menu(anchor: Element) -> bool:
    in_menu = False
    for above in anchor.iterancestors():
        if above.tag in ("body", "html"):
            break
        names = f"{above.tag!s} {above.get('class', '')} {above.get('id', '')}"
        if _NO_MENU.search(names):
            return False
        in_menu = in_menu or above.tag == "aside" or bool(_MENU.search(names))
    return in_menu


def _steps_above(entry: Element, resolve: Resolve) -> list[Crumb]:
    steps: list[Crumb | None] = []
    inner = entry
    for above in entry.iterancestors():
        if above.tag in _LISTS or "items" in above.get("class", "").split():
            steps.append(_part_title(inner))
            item = next(above.iterancestors("li"), None)
            steps.append(_caption(above) if item is None else _leader(item, above, resolve))
        inner = above
    named = (step for step in reversed(steps) if step and 0 < len(step.name) <= _LONGEST_NAME)
    return list(dict.fromkeys(named))


def _part_title(item: Element) -> Crumb | None:
    """An item without a link that heads the items after it, as in mdBook."""
    for before in item.itersiblings("li", preceding=True):
        if _CAPTION.search(before.get("class", "")) and before.find(".//a") is None:
            return Crumb(_name(before), None)
    return None


def _before(element: Element, limit: Element | None) -> Iterator[Element]:
    """The nearest element with text before this one, and before each wrapper inside `limit`."""
    for inner in islice((element, *element.iterancestors()), _MOST_WRAPPERS + 1):
        if inner is limit:
            return
        yield from islice(filter(_name, inner.itersiblings("*", preceding=True)), 1)


def _caption(entries: Element) -> Crumb | None:
    before = next(_before(entries, None), None)
    if before is None or next(before.iterfind(".//a[@href]"), None) is not None:
        return None
    is_caption = next(before.iter(*_CAPTION_TAGS), None) is not None
    is_caption |= bool(_CAPTION.search(before.get("class", "")))
    return Crumb(_name(before), None) if is_caption and before.tag != "a" else None


def _leader(item: Element, entries: Element, resolve: Resolve) -> Crumb:
    """What a list item shows before the list that is nested in it."""
    labels = [label for label in _before(entries, item) if label.tag not in _LISTS]
    first = next((anchor.get("href") for anchor in entries.iter("a")), None)
    for anchor in (anchor for label in labels for anchor in label.iter("a")):
        href = anchor.get("href", "")
        # Without scripts, a switch that opens a group leads to the group's first page.
        is_switch = href[:1] in ("", "#") or (anchor.get("role") == "button" and href == first)
        return Crumb(_name(anchor), None if is_switch else resolve(href))
    return Crumb(_name(labels[-1]) if labels else " ".join((item.text or "").split()), None)


def _name(element: Element) -> str:
    return " ".join(text_within(element).split())
