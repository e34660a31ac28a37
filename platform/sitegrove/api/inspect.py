"""One saved page, read without a site or a database."""

from __future__ import annotations

import os
from typing import TypedDict

from sitegrove.api.arguments import typed_path
from sitegrove.output.trail import Step, trail_steps
from sitegrove_loaders.capture.text import abstract_of, count_words
from sitegrove_loaders.errors import PageError, SourceError
from sitegrove_loaders.language.detection import language_of
from sitegrove_loaders.parse.page import parse_page
from sitegrove_loaders.parse.trails import best_trail
from sitegrove_loaders.records import MAX_PAGE_BYTES, Page, ParseOptions, Response
from sitegrove_loaders.urls import normalize

_UNKNOWN_ADDRESS = "http://page.invalid/folder/page"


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

    def parse(address: str) -> Page:
        try:
            return parse_page(Response(address, body), ParseOptions(text_selector, trail_selector))
        except PageError as error:
            raise SourceError(f"{file} is refused: {error}.") from error

    page = parse(url or _UNKNOWN_ADDRESS)
    if url is None and page.head.canonical and ".invalid/" not in page.head.canonical:
        page = parse(url := page.head.canonical)
    text, trail = "\n".join(page.lines), best_trail(page.head.trails)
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
    )
