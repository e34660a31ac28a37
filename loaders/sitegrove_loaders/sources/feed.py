"""The way from any source on disk to the sink: parsing, progress, the page cap, what is linked."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sitegrove_loaders.errors import PageError
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import (
    Listed,
    Miss,
    Page,
    Progress,
    Record,
    Redirect,
    Response,
    Sink,
    State,
)
from sitegrove_loaders.sitemaps import read_sitemap
from sitegrove_loaders.urls import normalize, without_index_file

_SITEMAP_NAME = re.compile(r"sitemap[^?]*\.(?:xml|txt)(?:\.gz)?$", re.I)


def is_named_sitemap(name: str) -> bool:
    """Whether a URL or a file is named as sitemaps are."""
    return bool(_SITEMAP_NAME.search(name[-300:]))


class Feed:
    """Passes a source's records on, and remembers the addresses that they lead to.

    A crawl knows of a picture or a dead address only if something links to it. With `linked`,
    a source on disk can keep to the same ones, and so give the same graph.
    """

    def __init__(self, pool: ParsePool, sink: Sink, progress: Progress, max_pages: int) -> None:
        self.linked: set[str] = set()
        self.pages = 0
        self.partial: str | None = None
        self._pool, self._sink, self._max_pages = pool, sink, max_pages
        self.ignored = pool.options.ignore_parameters
        self.progress = progress

    def address(self, url: str) -> str | None:
        """The normal form of a URL, as the parser writes links."""
        return normalize(url, self.ignored)

    def within_cap(self, urls: Iterable[str]) -> set[str]:
        """The pages to read: all, or the shallowest. The others are recorded as not fetched."""
        ranked = list(urls)
        room = max(0, self._max_pages - self.pages)
        if len(ranked) > room:
            ranked.sort(key=shallow_first)
            self.partial = f"--max-pages {self._max_pages} was reached"
            for url in ranked[room:]:
                self.add(Miss(url, State.NOT_FETCHED, "beyond --max-pages"))
        return set(ranked[:room])

    def parse(self, responses: Iterable[Response]) -> Iterator[Page | Miss]:
        """Parse responses in order. The caller adds the results."""
        return self._pool.map(responses)

    def add(self, record: Record) -> None:
        """Pass one record on."""
        if isinstance(record, Page):
            self.linked.update((link.url for link in record.links), record.head.named_urls)
            if record.refresh:
                self.linked.add(record.refresh)
            self.pages += 1
            if self.pages % 50 == 0:
                self.progress(f"Reading: {counted(self.pages, 'page')}")
        elif isinstance(record, Redirect):
            self.linked.add(record.target)
        elif isinstance(record, Listed):
            self.linked.update([record.url], (url for _, url in record.alternates))
        self._sink(record)

    def sitemap_pages(self, content: bytes, url: str) -> list[Listed]:
        """What a saved sitemap lists. A broken one lists nothing, as in a crawl."""
        with suppress(PageError):
            return read_sitemap(content, url, self.ignored).listed()
        return []


def shallow_first(url: str) -> tuple[int, bool, int, str]:
    """Sorts the home page first, then the pages nearest to it."""
    path, _, query = without_index_file(url).partition("?")
    return path.rstrip("/").count("/"), bool(query), len(path), url
