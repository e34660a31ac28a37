"""Hosts whose pages are players, maps, buttons and adverts that other sites' pages frame."""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from sitegrove_loaders.errors import PageError
from sitegrove_loaders.records import MAX_PAGE_BYTES
from sitegrove_loaders.sources.archive.bodies import Bodies, place_in_files
from sitegrove_loaders.sources.archive.history import place_of
from sitegrove_loaders.sources.archive.index import Answer, Index
from sitegrove_loaders.sources.sites import site_key
from sitegrove_loaders.urls import resolve

_FRAME = re.compile(rb"<iframe\s[^<>]{0,2000}?\b(?:lazy)?src\s*=\s*[\"']?([^\s\"'<>]+)", re.I)
# Scripts write most of today's frames, so that no page's markup names them.
_MADE_FOR_FRAMES = re.compile(
    r"/embed(?:/|\?|$|\.\w+)|/plugins/\w+\.php|/(?:re|h)?captcha/|/safeframe/|/pagead/"
    r"|[/_.-]i?frame(?:\.html?|\?|$)|/widgets?/[^?]*\.html|^(?:embed|player|widgets?)\.[^/]*\.[^/]*/."
)
_MOST_SEARCHED = 300  # pages of a site


def find_widgets(index: Index, keys: Collection[str]) -> set[str]:
    """Those of some sites of which more than half of the pages are embedded."""
    pages = {key: [a for a in index.sites[key] if a.is_page] for key in keys}
    searched = [a for own in pages.values() for a in own[:: len(own) // _MOST_SEARCHED + 1]]
    framed = {*_framed_from_elsewhere(searched)}
    widgets = set()
    for key, own in pages.items():
        urls = {answer.url for answer in own}
        embedded = sum(
            url in index.framed
            or _path(url) in framed
            or bool(_MADE_FOR_FRAMES.search(place_of(url)))
            for url in urls
        )
        if 2 * embedded > len(urls):
            widgets.add(key)
    return widgets


def _framed_from_elsewhere(pages: Sequence[Answer]) -> Iterator[str]:
    with Bodies() as bodies:
        for page in sorted(pages, key=place_in_files):
            with suppress(PageError):
                for source in _FRAME.findall(bodies.read(page, MAX_PAGE_BYTES)):
                    url = resolve(page.url, html.unescape(source.decode(errors="replace")))
                    if url and site_key(url) != site_key(page.url):
                        yield _path(url)


def _path(url: str) -> str:
    """A widget's script often adds to the query that the page wrote."""
    return place_of(url).partition("?")[0]
