"""Sites in WARC and WACZ files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from typing import IO

from sitegrove_loaders.dates import end_of, now
from sitegrove_loaders.errors import PageError, SourceError
from sitegrove_loaders.media import HTML_TYPES, may_be_page, media_type, status_text
from sitegrove_loaders.records import (
    MAX_PAGE_BYTES,
    Miss,
    Origin,
    Progress,
    Redirect,
    Response,
    State,
)
from sitegrove_loaders.sitemaps import MAX_SITEMAP_BYTES
from sitegrove_loaders.sources.archive.containers import Container, open_wacz
from sitegrove_loaders.sources.archive.index import DAMAGED, Answer, Body, Index, build_index
from sitegrove_loaders.sources.archive.payloads import decode_body
from sitegrove_loaders.sources.feed import Feed, is_named_sitemap
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.sources.sites import (
    EMBEDDED_PAGES,
    choose_root,
    choose_site,
    describe,
    group_sites,
)
from sitegrove_loaders.urls import host_of, in_scope, normalize


class Archive:
    """WARC and WACZ files that belong together."""

    def __init__(self, paths: Sequence[Path], location: str) -> None:
        self._paths, self._location = paths, location
        self._index: Index | None = None
        self._start: str | None = None
        self._kind = "warc"
        self._sites: dict[str | None, list[SourceSite]] = {}

    def sites(self, as_of: str | None = None) -> list[SourceSite]:
        """The hosts that have pages, largest first."""
        if as_of not in self._sites:
            limit = end_of(as_of) if as_of else "~"
            hosts = self._indexed(lambda _: None).hosts.values()
            self._sites[as_of] = group_sites(
                (a.url, a.time) for host in hosts for a in host if a.is_page and a.time <= limit
            )
        return self._sites[as_of]

    def read(self, options: SourceOptions, feed: Feed) -> Origin:
        """Give one site's records to the feed. No other site's payloads are read."""
        limit = end_of(options.as_of) if options.as_of else "~"
        index = self._indexed(feed.progress)
        if not self.sites(options.as_of):
            raise self._emptiness(index, options)
        if not (options.scope or options.base_url) and (start := self._refused_start(index)):
            raise SourceError(
                f"{self._location} holds no page of its site: {start.url} answered "
                f"{status_text(start.status)}. --scope chooses among what else it holds."
            )
        scope, notes = choose_site(self.sites(options.as_of), self._start, options, self._location)
        captures: dict[str, list[Answer]] = {}
        for answer in index.hosts[host_of(scope.prefix)]:
            if answer.time <= limit and (url := feed.address(answer.url)):
                captures.setdefault(url, []).append(answer)
        ranked = {url: _best_first(answers, captures) for url, answers in captures.items()}
        inside = {url: answers for url, answers in ranked.items() if in_scope(scope, url)}

        wanted = feed.within_cap(url for url, answers in inside.items() if answers[0].is_page)
        pages, times = set(), set()
        with _Payloads() as payloads:
            for record in feed.parse(_responses({u: inside[u] for u in wanted}, payloads, feed)):
                feed.add(record)
                if not isinstance(record, Miss):
                    pages.add(record.url)
                    times.add(record.captured_at)
            for url in filter(is_named_sitemap, ranked):
                for listed in feed.sitemap_pages(payloads.sitemap(ranked[url][0]), url):
                    if in_scope(scope, listed.url):
                        feed.add(listed)
        if not pages:
            raise SourceError(f"{self._location} has no readable page under {scope.prefix}.")
        redirects = {}
        for url, (best, *_) in inside.items():
            if best.location and (target := feed.address(best.location)):
                redirects[url] = target
                feed.add(Redirect(url, target, best.status))
        for url, (best, *_) in inside.items():
            is_meant = url in feed.linked or url == scope.prefix
            if is_meant and not best.is_page and url not in redirects:
                feed.add(_miss(url, best))

        partial = _why_partial(index, [best for best, *_ in inside.values()]) or feed.partial
        root = choose_root(scope, pages, redirects, self._start)
        taken_at = max(times) or now()
        return Origin(self._kind, self._location, root, scope, taken_at, partial, notes=notes)

    def _indexed(self, progress: Progress) -> Index:
        if self._index is None:
            containers: list[Container] = []
            for path in self._paths:
                if _is_zip(path):
                    members, start = open_wacz(path)
                    if not members:
                        raise SourceError(
                            f"{path} holds no WARC file. If it is a mirror, unpack it."
                        )
                    containers += members
                    self._kind = "wacz"
                    self._start = self._start or (normalize(start) if start else None)
                else:
                    containers.append(Container(path))
            index = build_index(containers, progress)
            pages = [a for answers in index.hosts.values() for a in answers if a.is_page]
            if pages and not any(page.url == self._start for page in pages):
                self._start = min(pages, key=lambda answer: (answer.time, answer.order)).url
            self._index = index
        return self._index

    def _refused_start(self, index: Index) -> Answer | None:
        """The refusal that the capture began with, if the only pages are what that embeds."""
        if any(site.pages > EMBEDDED_PAGES for site in self.sites()):
            return None
        answers = (answer for host in index.hosts.values() for answer in host)
        shown = (a for a in answers if a.is_page or a.status >= 400)
        documents = (a for a in shown if not a.url.endswith("/robots.txt"))
        first = min(documents, key=lambda answer: (answer.time, answer.order))
        return None if any(a.is_page for a in index.hosts[host_of(first.url)]) else first

    def _emptiness(self, index: Index, options: SourceOptions) -> SourceError:
        if firsts := [site.first for site in self.sites()]:
            cause = f" as of {options.as_of}: its first is from {min(firsts)}"
        else:
            cause = ": it is damaged or cut short" if index.damaged else ""
        return SourceError(f"{self._location} holds no HTML page{cause}.")


def open_archive(paths: Sequence[Path], location: str) -> Archive:
    """The archive of these files. Its index serves site after site while they are unchanged."""
    facts = [(path, path.stat()) for path in paths]
    state = tuple((p, p.absolute(), f.st_ino, f.st_size, f.st_mtime_ns) for p, f in facts)
    return _last_archive(state, location)


@lru_cache(maxsize=1)
def _last_archive(state: tuple[tuple[Path, Path, int, int, int], ...], location: str) -> Archive:
    return Archive([path for path, *_ in state], location)


def _is_zip(path: Path) -> bool:
    with Container(path).open() as file:
        return file.read(2) == b"PK"


def _best_first(answers: list[Answer], captures: Mapping[str, list[Answer]]) -> list[Answer]:
    """The newest good capture leads. A redirect is good if it is a lasting move to a capture."""

    def rank(answer: Answer) -> tuple[int, str, int]:
        if answer.status in (200, 203) and answer.body:
            empty = not answer.body.parts[0][2]
            worth = 3 if answer.body.cut or empty else 4
        elif answer.location and answer.location != answer.url:
            there = captures.get(answer.location, ())
            newest = max(there, key=lambda other: (other.time, other.order), default=None)
            worth = 4 if answer.status in (301, 308) and newest and newest.status == 200 else 2
        else:
            worth = int(answer.status >= 400)
        return worth, answer.time, answer.order

    return sorted(answers, key=rank, reverse=True) if len(answers) > 1 else answers


def _responses(
    captures: Mapping[str, list[Answer]], payloads: _Payloads, feed: Feed
) -> Iterator[Response]:
    """Each address's best capture that can be unpacked, in the order of the files."""

    def place(url: str) -> tuple[str, int, str]:
        body = captures[url][0].body
        container, offset, _ = body.parts[0] if body else (None, 0, 0)
        return str(container), offset, url

    for url in sorted(captures, key=place):
        reasons = []
        for answer in captures[url]:
            if answer.is_page and answer.body:
                try:
                    body = payloads.read(answer.body, MAX_PAGE_BYTES)
                except PageError as error:
                    reasons.append(str(error))
                    continue
                media, saved = answer.body.content_type, answer.body.saved()
                yield Response(url, body, media, answer.time, answer.robots, answer.links, saved)
                break
        else:
            feed.add(Miss(url, State.FAILED, reasons[0], 200))


def _why_partial(index: Index, captures: Sequence[Answer]) -> str | None:
    """What the files lack, given the best capture of each of the site's addresses."""
    if index.damaged:
        return f"{describe(index.damaged)} is damaged or cut short"
    if index.unread:
        more = f" (and {len(index.unread) - 1:,} more)" if index.unread[1:] else ""
        return f"a file was not read{more}: {index.unread[0]}"
    revisits = (a for a in captures if a.lacks_original)
    if lost := [
        a.url for a in revisits if a.media in HTML_TYPES or (not a.media and may_be_page(a.url))
    ]:
        return f"the files lack the captures that revisit records point to, as for {min(lost)}"
    if cut := [a.url for a in captures if a.is_page and a.body and a.body.cut]:
        return f"pages were captured only in part, such as {min(cut)}"
    return None


def _miss(url: str, answer: Answer) -> Miss:
    if answer.status == DAMAGED:
        return Miss(url, State.FAILED, "its record is damaged or cut short")
    if answer.lacks_original:
        return Miss(url, State.NOT_FETCHED, "a revisit of a capture that these files lack")
    if 200 <= answer.status < 300 and answer.body and not answer.body.html:
        media = media_type(answer.body.content_type)
        return Miss(url, State.NOT_HTML, media or "unknown type", answer.status)
    return Miss(url, State.FAILED, status_text(answer.status), answer.status)


class _Payloads(ExitStack):
    """Reads bodies, with one file open at a time."""

    _container: Container | None = None
    _stream: IO[bytes]

    def __enter__(self) -> _Payloads:
        return self

    def read(self, body: Body, limit: int) -> bytes:
        if sum(length for _, _, length in body.parts) > limit:
            raise PageError(f"larger than {limit >> 20} MiB")
        raw = bytearray()
        for container, offset, length in body.parts:
            if container is not self._container:
                self.close()
                self._container, self._stream = container, self.enter_context(container.open())
            self._stream.seek(offset)
            raw += self._stream.read(length)
        return decode_body(bytes(raw), body.chunked, body.codings, limit)

    def sitemap(self, answer: Answer) -> bytes:
        try:
            good = answer.status == 200 and answer.body
            return self.read(good, MAX_SITEMAP_BYTES) if good else b""
        except PageError:
            return b""
