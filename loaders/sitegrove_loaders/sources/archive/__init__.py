"""Sites in WARC, ARC and WACZ files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sitegrove_loaders.dates import now, span_of
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.media import status_text
from sitegrove_loaders.records import Origin, Progress, Scope
from sitegrove_loaders.sources.archive.containers import Container, open_wacz
from sitegrove_loaders.sources.archive.index import Answer, Index, build_index
from sitegrove_loaders.sources.archive.reader import SiteReader
from sitegrove_loaders.sources.archive.series import Every, cut_into_periods
from sitegrove_loaders.sources.archive.widgets import find_widgets
from sitegrove_loaders.sources.feed import Feed
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.sources.sites import (
    EMBEDDED_PAGES,
    choose_root,
    choose_site,
    describe,
    group_sites,
    site_key,
    typed_folder,
)
from sitegrove_loaders.urls import in_scope, normalize


class Archive:
    """Archive files that belong together."""

    def __init__(self, paths: Sequence[Path], location: str) -> None:
        self._paths, self._location = paths, location
        self._index: Index | None = None
        self._start: str | None = None
        self._kind = "warc"

    def sites(self, as_of: str | None = None, since: str | None = None) -> list[SourceSite]:
        """The sites that have pages, largest first."""
        return self._sites(self._indexed().sites, SourceOptions(as_of=as_of, since=since))

    def widgets(self, sites: Sequence[SourceSite]) -> list[SourceSite]:
        """Those of the sites that are only embedded in the pages of others."""
        if len(sites) < 2:
            return []
        keys = find_widgets(self._indexed(), [site_key(site.scope) for site in sites])
        keys -= {site_key(self._start)} if self._start else set()
        return [site for site in sites if site_key(site.scope) in keys]

    def series(self, options: SourceOptions, every: Every) -> list[tuple[str, SourceOptions]]:
        """The time of each of a site's snapshots, oldest first, and the options that read it."""
        scope, _ = self._choose(options)
        answers = self._answers([site_key(scope.prefix)], options)
        periods = cut_into_periods((a for a in answers if in_scope(scope, a.url)), every)
        if not periods:
            raise SourceError(f"{self._location} has no dated page under {scope.prefix}.")
        return [
            (taken_at, replace(options, scope=scope.prefix, as_of=last, current_from=first))
            for first, last, taken_at in periods
        ]

    def read(self, options: SourceOptions, feed: Feed) -> Origin:
        """Give one site's records to the feed. No other site's payloads are read."""
        index = self._indexed(feed.progress)
        scope, notes = self._choose(options)
        current_from = options.current_from or ("" if options.since else None)
        answers = self._answers([site_key(scope.prefix)], options)
        site = SiteReader(answers, scope, feed, current_from)
        site.read()
        if not site.pages:
            raise SourceError(f"{self._location} has {_why_empty(site, scope)}.")
        root = choose_root(scope, site.pages, site.redirects, self._start)
        partial = _what_files_lack(index) or site.partial or feed.partial
        notes += () if options.current_from else site.notes
        taken_at = site.taken_at or now()
        return Origin(self._kind, self._location, root, scope, taken_at, partial, notes=notes)

    def _choose(self, options: SourceOptions) -> tuple[Scope, tuple[str, ...]]:
        index = self._indexed()
        if typed := options.scope or options.base_url:
            # A batch reads site after site, so only the one that is asked for is looked at.
            key = site_key(typed_folder(typed, "--scope" if options.scope else "--base-url"))
            if sites := self._sites({key} & index.sites.keys(), options):
                return choose_site(sites, None, options, self._location)
        if not (sites := self._sites(index.sites, options)):
            raise self.emptiness(options)
        if not typed and (start := self._refused_start(sites)):
            raise SourceError(
                f"{self._location} holds no page of its site: {start.url} answered "
                f"{status_text(start.status)}. --scope chooses among what else it holds."
            )
        return choose_site(sites, self._start, options, self._location)

    def _answers(self, keys: Iterable[str], options: SourceOptions) -> Iterator[Answer]:
        first, last = span_of(options.since, options.as_of)
        sites = self._indexed().sites
        return (answer for key in keys for answer in sites[key] if first <= answer.time <= last)

    def _sites(self, keys: Iterable[str], options: SourceOptions) -> list[SourceSite]:
        return group_sites((a.url, a.time) for a in self._answers(keys, options) if a.is_page)

    def _indexed(self, progress: Progress = lambda _: None) -> Index:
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
            pages = [a for answers in index.sites.values() for a in answers if a.is_page]
            if pages and not any(page.url == self._start for page in pages):
                self._start = min(pages, key=lambda answer: (answer.time, answer.order)).url
            self._index = index
        return self._index

    def _refused_start(self, sites: Sequence[SourceSite]) -> Answer | None:
        """The refusal that the capture began with, if the only pages are what that embeds."""
        if any(site.pages > EMBEDDED_PAGES for site in sites):
            return None
        by_site = self._indexed().sites
        shown = (a for own in by_site.values() for a in own if a.is_page or a.status >= 400)
        documents = (a for a in shown if not a.url.endswith("/robots.txt"))
        first = min(documents, key=lambda answer: (answer.time, answer.order))
        return None if any(a.is_page for a in by_site[site_key(first.url)]) else first

    def emptiness(self, options: SourceOptions) -> SourceError:
        """The error for an archive that has no page between the dates that are asked for."""
        if sites := self.sites():
            bounds = {"since": options.since, "as of": options.as_of}
            when = " and ".join(f"{word} {date}" for word, date in bounds.items() if date)
            first, last = min(s.first for s in sites), max(s.last for s in sites)
            cause = f" {when}: its first is from {first}, and its last from {last}"
        else:
            cause = ": it is damaged or cut short" if self._indexed().damaged else ""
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


def _why_empty(site: SiteReader, scope: Scope) -> str:
    if site.has_ended:
        return (
            f"no page left under {scope.prefix}: all were gone or had moved by its last crawl. "
            f"--as-of {site.taken_at} gives the site as it was"
        )
    return f"no readable page under {scope.prefix}"


def _what_files_lack(index: Index) -> str | None:
    if index.damaged:
        return f"{describe(index.damaged)} is damaged or cut short"
    if index.unread:
        more = f" (and {len(index.unread) - 1:,} more)" if index.unread[1:] else ""
        return f"a file was not read{more}: {index.unread[0]}"
    return None
