"""Bytes to an element tree that holds all that a browser would show."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from lxml import etree
from w3lib.encoding import html_to_unicode

from sitegrove_loaders.parse import deferred

Element = etree._Element

# Deeper elements are kept, but side by side, as browsers do. Walks may therefore recurse.
MAX_DEPTH = 256

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_IN_HEAD = {"base", "link", "meta", "noframes", "noscript", "script", "style", "template", "title"}
_PLAIN_NAME = re.compile(r"[a-z][a-z0-9_-]*")


def read_document(body: bytes, content_type: str = "") -> tuple[Element, str]:
    """The root element, and the encoding that the page was written in."""
    encoding, text = html_to_unicode(content_type or None, body)
    data = text.encode()
    is_streamed = deferred.STREAM_MARK in data
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=not is_streamed, remove_pis=True, collect_ids=False
    )
    root = etree.fromstring(data, parser) if data and not data.isspace() else None
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        # libxml2 has dropped the rest of the page. It has no such limit if we build the tree.
        target: Any = _ShallowBuilder()  # lxml's stubs ask for callbacks that lxml does not
        etree.fromstring(data, etree.HTMLParser(encoding="utf-8", huge_tree=True, target=target))
        return target.root, encoding
    if root is None:
        return etree.Element("html"), encoding
    for late in list(root.itersiblings()):  # what follows </html> gets a root of its own
        if isinstance(late.tag, str):
            late.tag = "div"
            root.append(late)
    if is_streamed:
        deferred.place_streamed(root)
    if deferred.PANEL_MARK in data:
        deferred.open_panels(root)
    deferred.open_shadow_roots(root)
    _close_head(root)
    return root, encoding


def text_within(element: Element) -> str:
    """As `itertext` would give it, in a fifth of the time."""
    if not len(element):
        return element.text or ""
    return etree.tostring(element, method="text", encoding=str, with_tail=False)


def _close_head(root: Element) -> None:
    """Without a `<body>` tag, libxml2 leaves HTML5 elements such as `<nav>` in the head."""
    shown = [child for child in root.iterfind("head/*") if child.tag not in _IN_HEAD]
    if not shown:
        return
    if (body := root.find("body")) is None:
        body = etree.SubElement(root, "body")
    if body.text:
        shown[-1].tail = _NOT_IN_XML.sub("", (shown[-1].tail or "") + body.text)
    body.text = None
    body[:0] = shown


class _ShallowBuilder:
    """A parser target that closes an element early rather than nest past `MAX_DEPTH`."""

    def __init__(self) -> None:
        self.root = etree.Element("html")
        self._open = [self.root]
        self._closed_early = 0
        self._finished: Element | None = None
        self._text: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._place_text()
        kept = {
            k: _NOT_IN_XML.sub("", v) for k, v in attributes.items() if _PLAIN_NAME.fullmatch(k)
        }
        if tag == "html":
            self.root.attrib.update(kept)
            return
        if len(self._open) >= MAX_DEPTH - 1 and (tag == "a" or self._open[-1].tag != "a"):
            self._closed_early += len(self._open) - (MAX_DEPTH - 2)
            del self._open[MAX_DEPTH - 2 :]
        elif len(self._open) >= MAX_DEPTH:
            self._closed_early += 1
            self._open.pop()
        name = tag if _PLAIN_NAME.fullmatch(tag) else "span"
        self._open.append(etree.SubElement(self._open[-1], name, kept))
        self._finished = None

    def end(self, tag: str) -> None:
        self._place_text()
        if self._closed_early and len(self._open) <= MAX_DEPTH - 2:
            self._closed_early -= 1
        elif len(self._open) > 1:
            self._finished = self._open.pop()

    def data(self, text: str) -> None:
        self._text.append(text)

    def close(self) -> None:
        self._place_text()

    def _place_text(self) -> None:
        if text := _NOT_IN_XML.sub("", "".join(self._text)):
            if self._finished is None:
                self._open[-1].text = (self._open[-1].text or "") + text
            else:
                self._finished.tail = (self._finished.tail or "") + text
        self._text.clear()
