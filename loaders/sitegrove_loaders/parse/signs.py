"""What the markup tells of a page besides its text and links."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from urllib.parse import unquote

from sitegrove_loaders.parse.document import Element
from sitegrove_loaders.parse.markup import Markup
from sitegrove_loaders.parse.suspicion import suspect
from sitegrove_loaders.records import Head, Link, Signs
from sitegrove_loaders.urls import local_part
from sitegrove_loaders.words.folding import without_numbers

_MOST_PICTURES = 200
_AROUND_CONTENT = ("nav", "header", "footer", "aside", "dialog", "template")
_NUMBER = re.compile(r"\d+")


def read_signs(
    markup: Markup,
    head: Head,
    lines: Sequence[str],
    links: Sequence[Link],
    scripted: tuple[str, ...],
) -> Signs:
    body, text = markup.response.body, "\n".join(lines)
    pictures = _pictures(markup.tags["img"], markup.url)
    asks = _asks_for_password(markup.tags["input"])
    return Signs(
        looks=_looks(markup.url, head.title, text, links, pictures),
        size=len(text),
        suspicion=suspect(body, head, text, len(links), asks),
        asks_for_password=asks,
        scripted=scripted,
        pictures=pictures,
    )


def _looks(
    url: str, title: str, text: str, links: Sequence[Link], pictures: tuple[int, ...]
) -> int:
    """An error page may repeat the address, and show the time or a request's id."""
    path = local_part(url).partition("?")[0]
    for echo in {path, unquote(path)} - {"/"}:
        title, text = title.replace(echo, ""), text.replace(echo, "")
    shown = "\n".join([text, *[link.anchor for link in links]])
    return zlib.crc32(without_numbers(shown), zlib.crc32(repr((title, pictures)).encode()))


def _asks_for_password(fields: list[Element]) -> bool:
    return any(
        field.get("type", "").lower() == "password"
        and next(field.iterancestors(*_AROUND_CONTENT), None) is None
        for field in fields
    )


def _pictures(images: list[Element], url: str) -> tuple[int, ...]:
    """A query is mostly a counter's random number, unless it repeats a number of the page's own."""
    numbers = set(_NUMBER.findall(url, url.find("/", 8)))
    pictures: set[int] = set()
    for picture in images:
        source = picture.get("data-src") or picture.get("src", "")
        path, _, query = source.partition("?")
        selects = query and not numbers.isdisjoint(_NUMBER.findall(query))
        pictures.add(zlib.crc32((source if selects else path).encode()))
        if len(pictures) >= _MOST_PICTURES:
            break
    return tuple(sorted(pictures))
