"""The sites that a batch's sources hold."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from sitegrove.api.arguments import one_or_many, typed_path
from sitegrove.api.naming import Source, default_name, locate
from sitegrove_loaders.credentials import without_secrets
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import Progress
from sitegrove_loaders.sources import list_sites, seed_urls
from sitegrove_loaders.tables import read_list
from sitegrove_loaders.urls import normalize

_LIST_SUFFIXES = (".txt", ".list", ".lst")


@dataclass(frozen=True)
class Job:
    site: str
    source: str
    scope: str | None = None
    host: str | None = None  # that it crawls
    error: str | None = None  # why it cannot start
    earlier: tuple[str, ...] = ()  # the snapshots that the site had before the batch

    @property
    def lane(self) -> str:
        """Jobs of one lane never run at the same time."""
        return f"host {self.host}" if self.host else f"site {self.site}"


def plan_jobs(
    sources: Source | Sequence[Source], as_of: str | None, progress: Progress
) -> list[Job]:
    """A job for each site. A text file lists sources, one a line, with paths from its folder."""
    jobs: dict[Job, None] = {}
    for source in _unlisted(one_or_many(sources)):
        progress(f"Listing {len(jobs):,} sites")
        try:
            jobs.update(dict.fromkeys(_jobs_of(source, as_of)))
        except SourceError as error:
            jobs[Job(without_secrets(source), source, error=str(error))] = None
    if not jobs:
        raise SourceError("The batch names no source.")
    # Names must not depend on the order of the sources, or a second run would mix sites up.
    uses = Counter(job.site for job in jobs)
    return [
        replace(job, site=f"{job.site}-{_mark(job)}") if uses[job.site] > 1 else job for job in jobs
    ]


def _mark(job: Job) -> str:
    return hashlib.sha256(f"{job.source} {job.scope}".encode()).hexdigest()[:6]


def _unlisted(sources: Sequence[str]) -> Iterator[str]:
    for source in sources:
        if "://" in source or not source.lower().endswith(_LIST_SUFFIXES):
            yield source
            continue
        listing = typed_path(source)
        for _, line in read_list(listing):
            entry = line.strip("\"',; ")
            yield entry if "://" in entry else str(listing.parent / typed_path(entry))


def _jobs_of(source: str, as_of: str | None) -> list[Job]:
    located = locate(source)
    if isinstance(located, str):
        return [Job(default_name(located), located, host=_host(located))]
    path = str(located[0].resolve())
    if seeds := seed_urls(located):
        return [Job(default_name(located), path, host=_host(seeds[0]))]
    sites = list_sites(located, as_of)
    if len(sites) <= 1:
        return [Job(default_name(located), path)]
    return [Job(default_name(located, site.scope), path, site.scope) for site in sites]


def _host(url: str) -> str:
    return (urlsplit(normalize(url) or "").hostname or "").removeprefix("www.")
