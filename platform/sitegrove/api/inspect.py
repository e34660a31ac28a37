"""Saved pages, each read without a site or a database."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypedDict

from sitegrove.api.arguments import typed_path
from sitegrove.output.trail import Step, trail_steps
from sitegrove_loaders.blocks import Blocks
from sitegrove_loaders.capture.text import abstract_of, count_words
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.language.detection import language_of
from sitegrove_loaders.parse.page import draft_pages, parse_page
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.parse.trails import best_trail
from sitegrove_loaders.records import MAX_PAGE_BYTES, Miss, Page, ParseOptions, Response
from sitegrove_loaders.urls import normalize

File = str | os.PathLike[str]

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
    file: File,
    *,
    url: str | None = None,
    text_selector: str | None = None,
    trail_selector: str | None = None,
) -> Inspection:
    """What sitegrove reads in an HTML file. Without `url`, its canonical address is used."""
    [found] = inspect_each([file], url, ParseOptions(text_selector, trail_selector))
    if isinstance(found, SourceError):
        raise found
    return found


def inspect_each(
    files: Iterable[File], url: str | None, options: ParseOptions, workers: int = 0
) -> Iterator[Inspection | SourceError]:
    """In the files' order. One that cannot be read stops no other."""
    if url is not None and not (url := normalize(url if "://" in url else f"http://{url}")):
        raise SourceError("--url is no valid http or https address.")
    waiting: deque[tuple[File, Response, OSError | None]] = deque()

    def responses() -> Iterator[Response]:
        for file in files:
            body, error = _read(file)
            response = Response(url or _likely_address(body), body)
            waiting.append((file, response, error))
            yield response

    with ParsePool(options, workers) as pool:
        for page in pool.map(responses()):
            file, response, error = waiting.popleft()
            if error:
                yield SourceError(f"Cannot read {file}: {error.strerror}.")
            elif isinstance(page, Miss):
                yield SourceError(f"{file} is refused: {page.reason}.")
            elif (own := url or _own_address(page)) and own != response.url:
                yield _inspection(file, own, parse_page(replace(response, url=own), options))
            else:
                yield _inspection(file, own, page)


def _read(file: File) -> tuple[bytes, OSError | None]:
    try:
        with typed_path(file).open("rb") as stream:
            return stream.read(MAX_PAGE_BYTES + 1), None
    except OSError as error:
        return b"", error


def _likely_address(body: bytes) -> str:
    """A glance at the canonical link nearly always spares reading the whole page twice."""
    if link := _CANONICAL.search(body):
        tag = Response(_UNKNOWN_ADDRESS, link[0][:MAX_PAGE_BYTES])
        [(page, _)] = draft_pages([tag], ParseOptions())
        return _own_address(page) or _UNKNOWN_ADDRESS
    return _UNKNOWN_ADDRESS


def _inspection(file: File, url: str | None, page: Page) -> Inspection:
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


def _own_address(page: Page) -> str | None:
    named = page.head.canonical
    return named if named and ".invalid/" not in named else None
