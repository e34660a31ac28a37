"""What the exports of other crawlers have in common: a row for each address that they met."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sitegrove_loaders.dates import now, written
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.media import media_type, status_text
from sitegrove_loaders.records import Miss, Origin, Page, Redirect, State
from sitegrove_loaders.sources.feed import Feed
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.sources.sites import choose_root, choose_site, group_sites
from sitegrove_loaders.urls import in_scope

_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff\ufffe\uffff]")


def tidy(text: str, length: int | None = None) -> str:
    """A field as the parser would give its text."""
    return " ".join(_UNPRINTABLE.sub("", text).split())[:length]


def miss_for(url: str, status: int | None, media: str, message: str) -> Miss:
    """Why an address is no page, from its status and the crawler's words."""
    if not status and "robots" in message.lower():
        return Miss(url, State.BLOCKED, "barred by robots.txt")
    if status and 200 <= status < 300:
        return Miss(url, State.NOT_HTML, media_type(media[:200]) or "not HTML", status)
    if status and 300 <= status < 400:
        return Miss(url, State.NOT_FETCHED, "it redirects, and the file does not say where", status)
    if status:
        return Miss(url, State.FAILED, status_text(status), status)
    if message or status == 0:
        return Miss(url, State.FAILED, tidy(message, 200) or "no response")
    return Miss(url, State.NOT_FETCHED, "the crawler did not fetch it")


@dataclass(eq=False)
class CrawlRows:
    """A crawl's addresses. Pages are only named here, and made when their site is read."""

    kind: str
    location: str
    pages: dict[str, str] = field(default_factory=dict)  # with the time; the start comes first
    others: dict[str, Redirect | Miss] = field(default_factory=dict)
    unread_time: str = ""

    def time(self, text: str) -> str:
        """The stamp of a row's time, or "" if it cannot be read in one way."""
        try:
            return written(text)
        except SourceError:
            self.unread_time = self.unread_time or tidy(text, 40)
            return ""

    def sites(self) -> list[SourceSite]:
        """The hosts that have pages, largest first."""
        return group_sites(self.pages.items())

    def read(
        self,
        options: SourceOptions,
        feed: Feed,
        make: Callable[[set[str]], Iterable[Page]],
        notes: tuple[str, ...],
    ) -> Origin:
        """Feed one site. `make` gives the pages at some addresses."""
        start = next(iter(self.pages), None)
        scope, left_out = choose_site(self.sites(), start, options, self.location)
        pages = feed.within_cap(url for url in self.pages if in_scope(scope, url))
        if not pages:
            raise SourceError(f"{self.location} has no page under {scope.prefix}.")
        for page in make(pages):
            feed.add(page)
        others = [r for u, r in self.others.items() if u not in self.pages and in_scope(scope, u)]
        redirects = [record for record in others if isinstance(record, Redirect)]
        for redirect in redirects:
            feed.add(redirect)
        for miss in others:
            if isinstance(miss, Miss) and (miss.url in feed.linked or miss.state != State.NOT_HTML):
                feed.add(miss)
        root = choose_root(scope, pages, {r.url: r.target for r in redirects}, start)
        taken_at = max(self.pages[url] for url in pages) or now()
        if self.unread_time:
            notes += (
                f"Times such as {self.unread_time!r} were left out, so the snapshot's date may be "
                "wrong. Write them like 2024-05-31 10:00.",
            )
        return Origin(
            self.kind, self.location, root, scope, taken_at, feed.partial, notes=notes + left_out
        )
