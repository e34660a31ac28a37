"""The sites that a batch's sources hold."""

from __future__ import annotations

import hashlib
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from sitegrove.api.arguments import one_or_many, typed_path
from sitegrove.api.naming import Source, default_name, locate
from sitegrove_loaders.credentials import without_secrets
from sitegrove_loaders.dates import earlier
from sitegrove_loaders.errors import SitegroveWarning, SourceError
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import Progress
from sitegrove_loaders.sources import SourceOptions, SourceSite, archive_in, list_sites, seed_urls
from sitegrove_loaders.sources.archive.series import Every
from sitegrove_loaders.sources.sites import name_sites, site_key
from sitegrove_loaders.tables import read_list
from sitegrove_loaders.urls import normalize

_PAUSE_BETWEEN_FILES = 3600  # seconds; a crawler starts its next file when one is full
_LIST_SUFFIXES = (".txt", ".list", ".lst")


@dataclass(frozen=True)
class Job:
    site: str
    source: str | tuple[str, ...]
    scope: str | None = None
    host: str | None = None  # that it crawls
    error: str | None = None  # why it cannot start
    earlier: tuple[str, ...] = ()  # the snapshots that the site had before the batch
    taken_at: str | None = None  # of its snapshot, if it reads an archive; "" if that has no dates
    as_of: str | None = None  # the end of its period, in a series
    pages: int = 0  # as far as its source says

    @property
    def lane(self) -> str:
        """Jobs of one lane never run at the same time."""
        return f"host {self.host}" if self.host else f"site {self.site}"

    @property
    def identity(self) -> str:
        """Equal for the jobs of one site. Any number of archives may hold it."""
        if self.taken_at is not None and self.scope:
            return site_key(self.scope)
        return f"{self.source} {self.scope}"

    @property
    def mark(self) -> str:
        """Ends its name where another site has that too."""
        return f"-{hashlib.sha256(self.identity.encode()).hexdigest()[:6]}"


@dataclass(frozen=True)
class Choice:
    """Which sites of some files a batch takes, for which times, and under which names."""

    as_of: str | None = None
    since: str | None = None
    every: Every | None = None
    min_pages: int = 1
    prefix: str = ""


@dataclass
class _Listing:
    """What one source holds, or the files of one crawl together."""

    paths: list[str] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    archived: list[SourceSite] = field(default_factory=list)  # all sites, if it is an archive
    widgets: list[SourceSite] = field(default_factory=list)
    small: list[SourceSite] = field(default_factory=list)


def plan_jobs(sources: Source | Sequence[Source], choice: Choice, progress: Progress) -> list[Job]:
    """A job for each snapshot. A text file lists a source a line, with paths from its folder."""
    listings: list[_Listing] = []
    for source in dict.fromkeys(_unlisted(one_or_many(sources))):
        progress(f"Listing {counted(len(listings) + 1, 'source')}")
        try:
            listings.append(_list_source(source, choice))
        except SourceError as error:
            listings.append(_Listing(jobs=[Job(without_secrets(source), source, error=str(error))]))
    if not listings:
        raise SourceError("The batch names no source.")
    listings = [
        group[0]
        if len(group) == 1
        else _list_files([p for one in group for p in one.paths], choice)
        for group in _by_crawl(listings)
    ]
    for what, sites in (
        ("embedded in other sites' pages", [s for one in listings for s in one.widgets]),
        (
            f"of under {counted(choice.min_pages, 'page')}",
            [s for one in listings for s in one.small],
        ),
    ):
        if sites:
            warnings.warn(f"Left out as {what}: {name_sites(sites)}.", SitegroveWarning, 3)
    jobs = dict.fromkeys(job for listing in listings for job in listing.jobs)
    return _named_apart(sorted(jobs, key=lambda job: job.taken_at or ""), choice.prefix)


def _named_apart(jobs: list[Job], prefix: str) -> list[Job]:
    """Names must not depend on the order of the sources, or a second run would mix sites up."""
    uses = Counter(site for site, _ in {(job.site, job.identity) for job in jobs})
    archived = {(job.site, job.identity) for job in jobs if job.taken_at is not None}
    archived_uses = Counter(site for site, _ in archived)  # other sources do not rename these

    def name(job: Job) -> str:
        is_shared = (uses if job.taken_at is None else archived_uses)[job.site] > 1
        return job.site if job.error else prefix + job.site + (job.mark if is_shared else "")

    return [replace(job, site=name(job)) for job in jobs]


def _by_crawl(listings: list[_Listing]) -> list[list[_Listing]]:
    """Archives that go on with a site where another left off are parts of one crawl."""
    groups = [[listing] for listing in listings if not listing.archived]
    latest: dict[str, tuple[list[_Listing], str]] = {}  # by site: a group, and its last capture
    archives = (listing for listing in listings if listing.archived)
    for listing in sorted(
        archives, key=lambda one: (min(s.first for s in one.archived), one.paths)
    ):
        start = earlier(min(site.first for site in listing.archived), _PAUSE_BETWEEN_FILES)
        keys = {site_key(site.scope) for site in listing.archived}
        group, end = [listing], max(site.last for site in listing.archived)
        for other, other_end in [latest[key] for key in sorted(keys & latest.keys())]:
            if other and other_end >= start:
                keys.update(site_key(site.scope) for one in other for site in one.archived)
                group, end = [*other, *group], max(end, other_end)
                other.clear()
        groups.append(group)
        latest |= dict.fromkeys(keys, (group, end))
    return [group for group in groups if group]


def _unlisted(sources: Sequence[str]) -> Iterator[str]:
    for source in sources:
        if "://" in source or not source.lower().endswith(_LIST_SUFFIXES):
            yield source
            continue
        listing = typed_path(source)
        for _, line in read_list(listing):
            entry = line.strip("\"',; ")
            yield entry if "://" in entry else str(listing.parent / typed_path(entry))


def _list_source(source: str, choice: Choice) -> _Listing:
    located = locate(source)
    if isinstance(located, str):
        return _Listing(jobs=[Job(default_name(located), located, host=_host(located))])
    path = str(located[0].resolve())
    if seeds := seed_urls(located):
        return _Listing(jobs=[Job(default_name(located), path, host=_host(seeds[0]))])
    return _list_files([path], choice)


def _list_files(names: list[str], choice: Choice) -> _Listing:
    listing, source = _Listing(names), tuple(sorted(set(names)))
    paths = list(map(Path, source))
    if archive := archive_in(paths):
        sites = listing.archived = archive.sites(choice.as_of, choice.since)
        if not sites:
            raise archive.emptiness(SourceOptions(as_of=choice.as_of, since=choice.since))
        listing.widgets = archive.widgets(sites)
    elif len(sites := list_sites(paths, choice.as_of)) <= 1:
        listing.small = [site for site in sites if site.pages < choice.min_pages]
        listing.jobs = [] if listing.small else [Job(default_name(paths), names[0])]
        return listing
    widgets = set(listing.widgets)
    for site in (site for site in sites if site not in widgets):
        # Not the folder above its pages, which differs from one crawl to the next.
        name = default_name(paths, f"{site_key(site.scope)}/")
        if site.pages < choice.min_pages:
            listing.small.append(site)
        elif not archive:
            listing.jobs.append(Job(name, names[0], site.scope, pages=site.pages))
        elif choice.every and site.last:
            whole = SourceOptions(scope=site.scope, as_of=choice.as_of, since=choice.since)
            listing.jobs += (
                Job(
                    name,
                    source,
                    site.scope,
                    taken_at=taken_at,
                    as_of=reading.as_of,
                    pages=site.pages,
                )
                for taken_at, reading in archive.series(whole, choice.every)
            )
        else:
            listing.jobs.append(Job(name, source, site.scope, taken_at=site.last, pages=site.pages))
    return listing


def _host(url: str) -> str:
    return (urlsplit(normalize(url) or "").hostname or "").removeprefix("www.")
