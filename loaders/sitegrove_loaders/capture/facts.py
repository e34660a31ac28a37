"""The facts of one site at one time. Nothing in them depends on the order of arrival."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.records import NOT_SAVED, Cause, Head, Origin, Saved, State, is_unjudged
from sitegrove_loaders.urls import twin_key

Rows = NDArray[Any]  # a structured array

# A row for each `records.Link`, sorted by source and then in document order. `target` and `via`
# (the redirect that was linked, or -1) number `Capture.addresses`, and `anchor` numbers
# `Capture.anchors`. `under` and `heading` count from the source's first row.
OCCURRENCE = np.dtype(
    [
        ("source", "<i4"),
        ("target", "<i4"),
        ("via", "<i4"),
        ("anchor", "<i4"),
        ("marks", "<u2"),
        ("region", "u1"),
        ("slot", "<u4"),
        ("block", "<i4"),
        ("depth", "u1"),
        ("under", "<i4"),
        ("heading", "<i4"),
        ("template", "?"),
    ]
)
# A row for each source, target and kind, sorted so, without self-links. It is a template link
# if all its occurrences are. `anchor`, `region` and `via` are those of the best occurrence.
LINK = np.dtype(
    [
        ("source", "<i4"),
        ("target", "<i4"),
        ("kind", "u1"),
        ("count", "<i4"),
        ("anchor", "<i4"),
        ("region", "u1"),
        ("via", "<i4"),
        ("nofollow", "?"),
        ("template", "?"),
    ]
)
# Who links to a copy. In `Capture.links` the same links end at the original.
COPY_LINK = np.dtype([("source", "<i4"), ("target", "<i4"), ("count", "<i4")])


@dataclass(frozen=True, slots=True)
class PageFacts:
    """A page without its links and text. URLs in `head` are as written: see `Capture.find`."""

    url: str
    head: Head
    aliases: tuple[str, ...] = ()
    language: str = ""  # ISO 639-1, from the text or else as declared; empty if unknown
    abstract: str = ""
    words: int = 0  # of the main text; two CJK characters count as a word
    content_hash: str = ""  # of the main text; empty if there is none
    in_sitemap: bool = False
    captured_at: str = ""
    body_hash: int = 0  # CRC-32 of the whole HTML, template and all
    unindexable: str = ""  # why search engines leave it out; empty if they may index it
    spelling: str = ""  # the site's own spelling of `url`, if that is another: see `public_url`
    saved: Saved = NOT_SAVED
    headline: str = ""  # of the main text; empty if it has none
    published: str = ""  # these two are days as the page states them: 2024-05-31
    modified: str = ""
    shapes: str = ""  # of the main text's lines: see `shapes`; empty if they are not known
    asides: str = ""  # the lines that it shows beside its main text: see `asides`
    # These two are known of short pages only, and go by all the text outside menus and template.
    shown_words: int | None = None
    says_empty: bool = False  # it says that it has no items to list

    @property
    def indexable(self) -> bool:
        return not self.unindexable

    @property
    def public_url(self) -> str:
        """The address as the site spells it: `/docs/` for a mirror's `/docs/index.html`."""
        return self.spelling or self.url


@dataclass(frozen=True, slots=True)
class Resource:
    """An address on the site that is no page."""

    url: str
    state: State
    reason: str
    status: int | None = None
    redirects_to: int = -1  # the next hop, as a number in `Capture.addresses`
    in_sitemap: bool = False
    cause: Cause = Cause.NONE
    copy_of: int = -1  # the page that a copy shows; `reason` is then the sign that told
    canonical: str | None = None  # a copy's own canonical link
    noindex: bool = False  # a copy's own

    @property
    def unjudged(self) -> bool:
        """Whether a page may well be here: it was withheld, or not asked for."""
        return is_unjudged(self.state, self.status, self.cause)

    @property
    def broken(self) -> bool:
        """Whether any visitor gets an error here. A refusal or an overload may spare others."""
        return self.state is State.FAILED and (not self.unjudged or self.status == 500)

    @property
    def indexable(self) -> bool | None:
        """For a copy, whether search engines may index it beside its original."""
        if self.state is not State.COPY:
            return None
        return not self.noindex and self.canonical in (None, self.url)


@dataclass(frozen=True, eq=False)
class Capture:
    """Pages, resources and outside addresses, each in URL order, and the links among them."""

    origin: Origin
    root: int
    pages: tuple[PageFacts, ...]
    resources: tuple[Resource, ...]
    outside: tuple[str, ...]
    anchors: tuple[str, ...]  # sorted, starting with ""
    occurrences: Rows
    links: Rows
    texts: Sequence[str]  # each page's main text, kept on disk
    copy_links: Rows = field(default_factory=lambda: np.zeros(0, dtype=COPY_LINK))
    reading: int = 1  # rises when sitegrove comes to read the same HTML differently

    @cached_property
    def addresses(self) -> tuple[str, ...]:
        """What link targets number: pages, then resources, then outside addresses."""
        return (*(p.url for p in self.pages), *(r.url for r in self.resources), *self.outside)

    @cached_property
    def page_links(self) -> Rows:
        """The rows of `links` that end at a page."""
        return self.links[self.links["target"] < len(self.pages)]

    def find(self, url: str | None) -> int | None:
        """The number of the page at an address, an alias or another spelling of either."""
        if url is None:
            return None
        number = self._numbers.get(url)
        return self._twins.get(twin_key(url)) if number is None else number

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {url: n for n, page in enumerate(self.pages) for url in (page.url, *page.aliases)}

    @cached_property
    def _twins(self) -> dict[str, int]:
        return {twin_key(url): n for url, n in reversed(self._numbers.items())}
