"""One site of an archive, as it was at one time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from sitegrove_loaders.dates import HALF_A_YEAR, earlier
from sitegrove_loaders.errors import PageError
from sitegrove_loaders.media import HTML_TYPES, may_be_page, media_type, status_text
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import MAX_PAGE_BYTES, Miss, Page, Redirect, Response, Scope, State
from sitegrove_loaders.sitemaps import MAX_SITEMAP_BYTES
from sitegrove_loaders.sources.archive.bodies import Bodies, place_in_files
from sitegrove_loaders.sources.archive.history import best_first, present_of, successors
from sitegrove_loaders.sources.archive.index import DAMAGED, Answer
from sitegrove_loaders.sources.feed import Feed, is_named_sitemap
from sitegrove_loaders.sources.sites import is_top
from sitegrove_loaders.urls import in_scope, spelling_key

_YEARS_APART = 4 * HALF_A_YEAR


class SiteReader:
    """Feeds what the latest crawls captured, and the older captures that those lead to.

    An older page that nothing links to any more has left the site. One that is years older stands
    in for itself, and its links are not followed, or they would bring back the whole old site.
    """

    def __init__(
        self, answers: Iterable[Answer], scope: Scope, feed: Feed, current_from: str | None
    ) -> None:
        self.pages: set[str] = set()
        self.redirects: dict[str, str] = {}
        self._scope, self._feed = scope, feed
        captures: dict[str, list[Answer]] = {}
        for answer in answers:
            if url := feed.address(answer.url):
                captures.setdefault(url, []).append(answer)
        self._asked = {url: max(a.time for a in own) for url, own in captures.items()}
        self._ranked = {url: best_first(own, captures) for url, own in captures.items()}
        self._best = {url: own[0] for url, own in self._ranked.items() if in_scope(scope, url)}
        self._successors = successors({url: self._ranked[url] for url in self._best})
        for url in self._successors:
            del self._best[url]
        self.taken_at = max(
            (
                a.time
                for u, own in captures.items()
                for a in own
                if a.is_page and in_scope(scope, u)
            ),
            default="",
        )
        times = {url: best.time for url, best in self._best.items() if best.is_page}
        self.has_ended = bool(self.taken_at) and not times
        home = max((time for url, time in times.items() if is_top(scope, url)), default="")
        present = present_of([*times.values()] or [""], home)
        self._current_from = earlier(present, HALF_A_YEAR) if current_from is None else current_from
        self._followed_from = min(self._current_from, earlier(present, _YEARS_APART))
        self._older = {url for url in self._best if not self._is_current(url)}  # and still unread

    def read(self) -> None:
        with Bodies() as bodies:
            named = self._read_wave(self._best.keys() - self._older, bodies)
            named.update([self._scope.prefix], self._read_sitemaps(bodies))
            while self._older and (wave := self._older.intersection(map(self._captured_as, named))):
                self._older -= wave
                named = self._read_wave(wave, bodies)
        self._explain_links()

    @property
    def partial(self) -> str | None:
        """What the files lack of this site."""
        left_out = set(self._left_out())
        kept = [best for url, best in self._best.items() if url not in left_out]
        revisits = (a for a in kept if a.lacks_original and a.time >= self._current_from)
        if lost := [
            a.url for a in revisits if a.media in HTML_TYPES or (not a.media and may_be_page(a.url))
        ]:
            return f"the files lack the captures that revisit records point to, as for {min(lost)}"
        if cut := [a.url for a in kept if a.is_page and a.body and a.body.cut]:
            return f"pages were captured only in part, such as {min(cut)}"
        if linked := left_out & self._feed.linked:
            return f"linked pages were last captured years earlier, such as {min(linked)}"
        return None

    @property
    def notes(self) -> tuple[str, ...]:
        if not (years := sorted(self._best[url].time[:4] for url in self._left_out())):
            return ()
        span = " to ".join(dict.fromkeys((years[0], years[-1])))
        return (
            f"Left out: {counted(len(years), 'page')} that only earlier crawls had ({span}). "
            f"--every year stores a snapshot for each year, and --since {years[0]} takes them all.",
        )

    def _is_current(self, url: str) -> bool:
        return (self._asked[url] or "~") >= self._current_from  # an undated capture counts

    def _left_out(self) -> Iterator[str]:
        return (url for url in self._older if self._best[url].is_page)

    def _captured_as(self, url: str) -> str:
        """The address itself if it was asked for, or else its newest other spelling."""
        return url if url in self._best else self._spellings.get(spelling_key(url), url)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        by_age = sorted(self._best, key=lambda url: (self._asked[url], url))
        return {spelling_key(url): url for url in by_age}

    def _read_wave(self, urls: set[str], bodies: Bodies) -> set[str]:
        """Feed some addresses, and return those to which they lead."""
        feed, named = self._feed, set[str]()
        wanted = feed.within_cap(url for url in urls if self._best[url].is_page)
        for record in feed.parse(self._responses(wanted, bodies)):
            feed.add(record)
            if isinstance(record, Page):
                self.pages.add(record.url)
                if self._older and record.captured_at >= self._followed_from:
                    named.update((link.url for link in record.links), record.head.named_urls)
        for url in urls:
            best = self._best[url]
            if best.location and (target := feed.address(best.location)):
                self.redirects[url] = target
                feed.add(Redirect(url, target, best.status))
                named.add(target)
        return named

    def _responses(self, urls: Iterable[str], bodies: Bodies) -> Iterator[Response]:
        """Each address's best capture that can be unpacked, in the order of the files."""
        for url in sorted(urls, key=lambda url: place_in_files(self._best[url])):
            reasons = []
            for answer in self._ranked[url]:
                if answer.is_page and answer.body:
                    try:
                        body = bodies.read(answer, MAX_PAGE_BYTES)
                    except PageError as error:
                        reasons.append(str(error))
                        continue
                    media, saved = answer.body.content_type, answer.body.saved()
                    yield Response(
                        url, body, media, answer.time, answer.robots, answer.links, saved
                    )
                    break
            else:
                self._feed.add(Miss(url, State.FAILED, reasons[0], 200))

    def _read_sitemaps(self, bodies: Bodies) -> Iterator[str]:
        for url in filter(is_named_sitemap, self._ranked):
            best = self._ranked[url][0]
            if best.status == 200 and self._is_current(url):
                with suppress(PageError):
                    content = bodies.read(best, MAX_SITEMAP_BYTES)
                    for listed in self._feed.sitemap_pages(content, url):
                        if in_scope(self._scope, listed.url):
                            self._feed.add(listed)
                            yield listed.url

    def _explain_links(self) -> None:
        """Say why each linked address that the files know is no page."""
        feed = self._feed
        for url, successor in self._successors.items():
            if successor in self.pages or url in feed.linked:
                feed.add(Redirect(url, successor))
        for url in self._left_out():
            if url in feed.linked:
                feed.add(
                    Miss(url, State.NOT_FETCHED, f"last captured in {self._best[url].time[:4]}")
                )
        for url, best in self._best.items():
            is_meant = url in feed.linked or url == self._scope.prefix
            if is_meant and not best.is_page and url not in self.redirects:
                target = best.location and feed.address(best.location)
                feed.add(Redirect(url, target, best.status) if target else _miss(url, best))


def _miss(url: str, answer: Answer) -> Miss:
    if answer.status == DAMAGED:
        return Miss(url, State.FAILED, "its record is damaged or cut short")
    if answer.lacks_original:
        return Miss(url, State.NOT_FETCHED, "a revisit of a capture that these files lack")
    if 200 <= answer.status < 300 and answer.body and not answer.body.html:
        media = media_type(answer.body.content_type)
        return Miss(url, State.NOT_HTML, media or "unknown type", answer.status)
    return Miss(url, State.FAILED, status_text(answer.status), answer.status)
