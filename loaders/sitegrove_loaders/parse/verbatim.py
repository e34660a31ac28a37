"""Elements that are read whole: blocks of code, and formulas."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sitegrove_loaders.parse.document import Element, text_within
from sitegrove_loaders.parse.looks import SHOWN, look_of

_LINE_TAGS = ("div", "p", "li", "tr")
_NO_CODE = ("button", "script", "style", "svg", "template")
_STRUCTURE = ("a", "iframe", "br", *_LINE_TAGS, *_NO_CODE)
_DISPLAY_STYLE = re.compile(r"\{\\(?:display|text)style (.*)\}", re.S)


def is_plain_code(pre: Element) -> bool:
    """Whether it holds nothing but text and colours, so that the walk need not go in."""
    if not len(pre):
        return True
    first = next(pre.iterfind(".//span[@class]"), None)
    is_numbered = first is not None and not _is_shown(first)
    return not is_numbered and next(pre.iter(*_STRUCTURE), None) is None


def code_text(pre: Element, is_plain: bool) -> str:
    """With its lines and their indentation."""
    if is_plain:
        text = text_within(pre)
    else:
        parts: list[str] = []
        for part in _code_parts(pre):
            if part is not None:
                parts.append(part)
            elif parts and not parts[-1].endswith("\n"):
                parts.append("\n")
        text = "".join(parts)
    return "\n".join(map(str.rstrip, text.replace("\xa0", " ").splitlines())).strip("\n")


def _code_parts(element: Element) -> Iterator[str | None]:
    """None stands for the edge of a box, which ends a line unless one has just ended."""
    if element.text:
        yield element.text
    for child in element:
        if child.tag == "br":
            yield "\n"
        elif child.tag in _LINE_TAGS and _is_shown(child):
            yield from (None, *_code_parts(child), None)
        elif child.tag not in _NO_CODE and _is_shown(child):
            yield from _code_parts(child)
        if child.tail:
            yield child.tail


def _is_shown(element: Element) -> bool:
    return look_of(("span", ("class", element.get("class", "")))).veil == SHOWN


def formula_text(math: Element) -> str:
    """Its TeX, if it has that beside its symbols."""
    source = math.findtext(".//annotation") or math.get("alttext")
    if not source:
        return " ".join(" ".join(math.itertext()).split())
    return match[1] if (match := _DISPLAY_STYLE.fullmatch(source.strip())) else source
