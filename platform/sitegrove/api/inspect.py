"""One saved page, read without a site or a database."""

from __future__ import annotations

import os
import re
from typing import TypedDict

from sitegrove.api.arguments import typed_path
from sitegrove.output.trail import Step, trail_steps
from sitegrove_loaders.blocks import Blocks
from sitegrove_loaders.capture.text import abstract_of, count_words
from sitegrove_loaders.errors import PageError, SourceError
from sitegrove_loaders.language.detection import language_of
from sitegrove_loaders.parse.page import Draft, draft_page, finish_pages
from sitegrove_loaders.parse.trails import best_trail
from sitegrove_loaders.records import MAX_PAGE_BYTES, ParseOptions, Response
from sitegrove_loaders.urls import normalize

_UNKNOWN_ADDRESS = "http://page.invalid/folder/page"
_CANONICAL = re.compile(rb"""<link\s[^<>]*?rel=["']?canonical[^<>]*>""", re.I)


class Inspection(TypedDict):
    file: str
    url: str | None
    title: str
    language: str
    words: int
    abstract: str
    links: int
    trail: list[Step]
    trail_source: str | None
    headline: str | None
    published: str | None
    modified: str | None
    text: str


def inspect(
    file: str | os.PathLike[str],
    *,
    url: str | None = None,
    text_selector: str | None = None,
    trail_selector: str | None = None,
) -> Inspection:
    """What sitegrove reads in an HTML file. Without `url`, its canonical address is used."""
    if url is not None and not (url := normalize(url if "://" in url else f"http://{url}")):
        raise SourceError("--url is no valid http or https address.")
    try:
        with typed_path(file).open("rb") as stream:
            body = stream.read(MAX_PAGE_BYTES + 1)
    except OSError as error:
        raise SourceError(f"Cannot read {file}: {error.strerror}.") from error

    def draft(address: str, markup: bytes) -> Draft:
        try:
            return draft_page(
                Response(address, markup), ParseOptions(text_selector, trail_selector)
            )
        except PageError as error:
            raise SourceError(f"{file} is refused: {error}.") from error

    # A glance at the canonical link nearly always spares reading the whole page twice.
    link = None if url else _CANONICAL.search(body)
    address = url or (link and _own_address(draft(_UNKNOWN_ADDRESS, link[0]))) or _UNKNOWN_ADDRESS
    read = draft(address, body)
    url = url or _own_address(read)
    [page] = finish_pages([read if url in (address, None) else draft(url or address, body)])
    blocks, trail = page.blocks or Blocks(), best_trail(page.head.trails)
    text = blocks.text_alone()
    return Inspection(
        file=os.fspath(file),
        url=url,
        title=page.head.title,
        language=language_of(text, page.head.language),
        words=count_words(text),
        abstract=abstract_of(text, page.head.description),
        links=len(page.links),
        trail=trail_steps(trail),
        trail_source=trail.source if trail else None,
        headline=blocks.headline() or None,
        published=page.published or None,
        modified=page.modified or None,
        text=text,
    )


def _own_address(draft: Draft) -> str | None:
    named = draft.page.head.canonical
    return named if named and ".invalid/" not in named else None
