"""What the markup tells of a page besides its text and links."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from lxml import etree

from sitegrove_loaders.parse.document import Element
from sitegrove_loaders.parse.suspicion import suspect
from sitegrove_loaders.records import Head, Link, Response, Signs
from sitegrove_loaders.urls import local_part
from sitegrove_loaders.words.folding import without_numbers

_MOST_PICTURES = 200
# How Rails, Turbo, htmx, Unpoly, ASP.NET and Magento make a link act.
_METHODS = ("data-method", "data-turbo-method", "data-ajax-method", "up-method")
_ACTS = ("data-confirm", "data-turbo-confirm", "data-post", "hx-post", "hx-put", "hx-delete")
_UNSAFE_METHODS = ("post", "put", "patch", "delete")
_HINTS = (b"-method=", b"confirm", b"data-post=", b" hx-")  # a page without them needs no search
_MAY_ACT = etree.XPath(
    f"//a[@href][{' or '.join(f'@{name}' for name in (*_METHODS, *_ACTS))}"
    " or contains(@onclick, 'confirm(')]"
)
_AROUND_CONTENT = ("nav", "header", "footer", "aside", "dialog", "template")
_NUMBER = re.compile(r"\d+")


def read_signs(
    root: Element,
    response: Response,
    head: Head,
    lines: Sequence[str],
    links: Sequence[Link],
    resolve: Callable[[str], str | None],
) -> Signs:
    body, text = response.body, "\n".join(lines)
    pictures = _pictures(root, response.url)
    asks = b"assword" in body and _asks_for_password(root)
    return Signs(
        looks=_looks(response.url, head.title, text, links, pictures),
        size=len(text),
        suspicion=suspect(body, head, text, len(links), asks),
        asks_for_password=asks,
        scripted=_scripted(root, resolve) if any(hint in body for hint in _HINTS) else (),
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


def _asks_for_password(root: Element) -> bool:
    return any(
        field.get("type", "").lower() == "password"
        and next(field.iterancestors(*_AROUND_CONTENT), None) is None
        for field in root.iter("input")
    )


def _scripted(root: Element, resolve: Callable[[str], str | None]) -> tuple[str, ...]:
    """One address often both shows and deletes a thing, so a plain link to it clears it."""
    acting = set(filter(_acts, _MAY_ACT(root)))
    if not acting:
        return ()
    plain = {anchor.get("href") for anchor in root.iter("a") if anchor not in acting}
    hrefs = {anchor.get("href", "") for anchor in acting} - plain
    return tuple(sorted(filter(None, map(resolve, hrefs))))


def _acts(anchor: Element) -> bool:
    if any(anchor.get(name, "").lower() in _UNSAFE_METHODS for name in _METHODS):
        return True
    # Themes also use `data-post` for a post's number; Magento's holds a request in JSON.
    named = (name for name in _ACTS if name != "data-post" or "action" in anchor.get(name, ""))
    return "confirm(" in anchor.get("onclick", "") or any(name in anchor.attrib for name in named)


def _pictures(root: Element, url: str) -> tuple[int, ...]:
    """A query is mostly a counter's random number, unless it repeats a number of the page's own."""
    numbers = set(_NUMBER.findall(url, url.find("/", 8)))
    pictures: set[int] = set()
    for picture in root.iter("img"):
        source = picture.get("data-src") or picture.get("src", "")
        path, _, query = source.partition("?")
        selects = query and not numbers.isdisjoint(_NUMBER.findall(query))
        pictures.add(zlib.crc32((source if selects else path).encode()))
        if len(pictures) >= _MOST_PICTURES:
            break
    return tuple(sorted(pictures))
