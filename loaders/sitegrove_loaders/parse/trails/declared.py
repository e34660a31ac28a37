"""Trails that a page declares: JSON-LD, microdata and RDFa, in schema.org or data-vocabulary."""

from __future__ import annotations

import html
import json
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from lxml import etree

from sitegrove_loaders.parse.trails.pieces import Element
from sitegrove_loaders.records import Crumb, Trail

Resolve = Callable[[str], str | None]
Step = tuple[object, object, object]  # position, name and address, as the page gives them

MAX_CRUMBS = 32
MAX_NAME = 300

_TYPES = {name: etree.XPath(f"descendant::*/@{name}") for name in ("itemtype", "typeof")}
_ELEMENT = re.compile(r"<([a-z][\w-]*)(?:\s[^<>]*)?>(.*?)</\1\s*>", re.I | re.S)
_EMPTY_ELEMENT = re.compile(r"<[a-z][\w-]*(?:\s[^<>]*=[^<>]*|\s*/)>|(?<=\w) ?<br>(?= ?\w)", re.I)
_ENTITY = re.compile(r"&#?\w+;")
_WRAPPER = re.compile(r"^\s*(?://|/\*)?\s*(?:<!--|<!\[CDATA\[)\s*(?:\*/)?")


def declared_trails(root: Element, resolve: Resolve) -> list[Trail]:
    """Each declared list as a trail of its own, in document order within a syntax."""
    return [
        # Plug-ins declare a lone step where they know no trail; the page may show a better one.
        Trail(crumbs, source, 1.0 if len(crumbs) > 1 else 0.5)
        for source, steps in (*_json_ld(root), *_attributes(root))
        if (crumbs := _crumbs(steps, resolve))
    ]


def _crumbs(steps: list[Step], resolve: Resolve) -> tuple[Crumb, ...]:
    if all(str(position).strip().isdecimal() for position, _, _ in steps):
        steps = sorted(steps, key=lambda step: str(step[0]).strip().zfill(9))
    crumbs = []
    for _, name, href in steps[:MAX_CRUMBS]:
        text = str(name) if isinstance(name, str | int) else ""
        text = " ".join(_plain(text[: MAX_NAME * 8]).split())[:MAX_NAME]
        # JSON may spell half a surrogate pair, which nothing can store.
        text = text.encode("utf-8", "ignore").decode()
        href = href.encode("utf-8", "ignore").decode().strip() if isinstance(href, str) else ""
        url = resolve(href) if href else None
        if text or url:
            crumbs.append(Crumb(text, url))
    if _runs_upward(crumbs):
        crumbs.reverse()
    return tuple(crumbs) if any(crumb.name for crumb in crumbs) else ()


def _plain(name: str) -> str:
    """A name without the markup that a template left in it. Other angle brackets are text.

    >>> _plain("<b>Tea &amp;amp; <i>List<T></i></b>")
    'Tea & List<T>'
    """
    for _ in range(2):  # shops escape what is escaped already
        name = _ENTITY.sub(lambda entity: html.unescape(entity[0]), name)
    while "</" in name and (inner := _ELEMENT.sub(r"\2", name)) != name:
        name = inner
    return _EMPTY_ELEMENT.sub(" ", name)


def _runs_upward(crumbs: list[Crumb]) -> bool:
    """Whether each address lies above the one before, as when a list is numbered from its end."""
    urls = [crumb.url or "" for crumb in crumbs]
    return len(urls) > 2 and all(b and a != b and a.startswith(b) for a, b in pairwise(urls))


def _json_ld(root: Element) -> Iterator[tuple[str, list[Step]]]:
    for script in root.iter("script"):
        text = script.text
        if not text or "ld+json" not in script.get("type", "").lower():
            continue
        if "breadcrumblist" not in text.lower():
            continue
        try:
            data, _ = json.JSONDecoder(strict=False).raw_decode(_WRAPPER.sub("", text).strip())
        except (ValueError, RecursionError):
            continue
        nodes = list(_objects(data))
        by_id = {n["@id"]: n for n in nodes if isinstance(n.get("@id"), str) and len(n) > 1}
        for node in nodes:
            if "breadcrumblist" in str(node.get("@type", node.get("type"))).lower():
                items = node.get("itemListElement", node.get("itemlistelement"))
                items = items if isinstance(items, list) else [items]
                nested = [group for group in items if isinstance(group, list)]
                for group in nested or [items]:
                    yield "json-ld", [_json_step(i, by_id) for i in group if isinstance(i, dict)]


def _objects(data: object) -> Iterator[dict[str, Any]]:
    stack = [data]
    while stack:
        value = stack.pop()
        if isinstance(value, dict):
            yield value
            stack.extend(reversed(value.values()))
        elif isinstance(value, list):
            stack.extend(reversed(value))


def _json_step(entry: dict[str, Any], by_id: dict[str, dict[str, Any]]) -> Step:
    if len(entry) == 1:
        entry = by_id.get(str(entry.get("@id")), entry)
    item = entry.get("item")
    if isinstance(item, list) and item:
        item = item[0]
    if isinstance(item, dict):
        item = by_id.get(str(item.get("@id")), {}) | item
        name, href = entry.get("name") or item.get("name"), item.get("url") or item.get("@id")
    else:
        name, href = entry.get("name"), item or entry.get("url")
    return entry.get("position"), name.get("@value") if isinstance(name, dict) else name, href


def _attributes(root: Element) -> Iterator[tuple[str, list[Step]]]:
    """Microdata and RDFa differ only in the names of their attributes."""
    loose: dict[str, list[Step]] = {}
    for value in (value for search in _TYPES.values() for value in search(root)):
        kind = value.strip().rstrip("/").lower()
        if not kind.endswith(("breadcrumblist", "breadcrumb")):
            continue
        element = value.getparent()
        microdata = value.attrname == "itemtype"
        source, attribute = ("microdata", "itemprop") if microdata else ("rdfa", "property")
        if kind.endswith("list"):
            items = [
                inner
                for inner in element.iterdescendants("*")
                if "itemlistelement" in _properties(inner, attribute)
                or inner.get(value.attrname, "").endswith("ListItem")
            ]
            yield source, [_marked_step(item, attribute) for item in items[:MAX_CRUMBS]]
        elif len(steps := loose.setdefault(source, [])) < MAX_CRUMBS:
            # data-vocabulary.org marks each step, and has no element for the list.
            steps.append(_marked_step(element, attribute))
    for source, steps in loose.items():
        repeats = [n for n, step in enumerate(steps) if step == steps[0]]
        for start, end in zip(repeats, [*repeats[1:], len(steps)], strict=True):
            yield source, steps[start:end]


def _properties(element: Element, attribute: str) -> list[str]:
    names = element.get(attribute, "").lower().split()
    return [name.rpartition(":")[2].rpartition("/")[2] for name in names]


def _marked_step(item: Element, attribute: str) -> Step:
    position = name = href = link = None
    for element in item.iter("*"):
        properties = _properties(element, attribute)
        if link is None and element.tag == "a":
            link = element
        if name is None and ("name" in properties or "title" in properties):
            name = element.get("content") or _text(element)
        if position is None and "position" in properties:
            position = element.get("content") or _text(element)
        if href is None and ("item" in properties or "url" in properties):
            spellings = (
                "href",
                "itemid",
                "resource",
                *(() if "name" in properties else ["content"]),
            )
            href = next(filter(None, map(element.get, spellings)), None)
    if link is not None:
        href = href or link.get("href")
    return position, name or _text(item if link is None else link), href


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext())).strip()
