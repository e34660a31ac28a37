"""Many sites at once: one Dask task for each."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, TypedDict

from sitegrove.api.batch_cluster import open_client, run_jobs
from sitegrove.api.batch_jobs import Choice, Job, plan_jobs
from sitegrove.api.connect import open_store, silent
from sitegrove.api.naming import Source, are_unrelated, locate, source_of
from sitegrove.connection import configured_connection
from sitegrove.server import Instance
from sitegrove.settings import choose_settings, given_settings
from sitegrove.store import SnapshotInfo, Store, check_site_name
from sitegrove.store.catalog import stored_entries
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.dates import span_of
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import Progress
from sitegrove_loaders.sources.archive.series import read_every


class Outcome(TypedDict):
    site: str
    state: Literal["stored", "kept", "failed"]  # kept: an earlier run stored it
    pages: int | None
    verdict: str | None
    domain: str | None
    partial: str | None
    taken_at: str | None
    error: str | None


def batch(
    sources: Source | Sequence[Source],
    *,
    scheduler: str | None = None,
    workers: int | None = None,
    again: bool = False,
    prefix: str = "",
    min_pages: int = 1,
    crawl: CrawlOptions | None = None,
    as_of: str | None = None,
    since: str | None = None,
    every: str | None = None,
    settings: Mapping[str, object] | None = None,
    progress: Progress = silent,
) -> list[Outcome]:
    """Analyse every site of some URLs, folders, archives or lists of those, in name order.

    Stored sites are kept unless `again`, or an archive has them at another time. Without a
    `scheduler` this starts `workers` processes, so a script must guard its top level with
    `if __name__ == "__main__"`.
    """
    choose_settings(settings or {})
    # Workers may not share our variables. What is not given is left to each site's recipe.
    keywords = {"crawl": crawl, "settings": given_settings(settings or {})}
    span_of(since, as_of)
    check_site_name(f"{prefix}site")
    choice = Choice(as_of, since, None if every is None else read_every(every), min_pages, prefix)
    with open_store(progress) as store:
        jobs = plan_jobs(sources, choice, progress)
        stored = {info.site for info in store.sites()}
        outcomes = [_outcome(job.site, error=job.error) for job in jobs if job.error]
        waiting = []
        for job in jobs:
            if job.error:
                continue
            if job.site in stored and _is_of_another(store, job):
                job = replace(job, site=job.site + job.mark)
            earlier = store.snapshots(job.site) if job.site in stored else []
            if not again and (kept := _made_by(job, earlier)):
                outcomes.append(_outcome(job.site, kept, "kept"))
            else:
                waiting.append(replace(job, earlier=tuple(info.id for info in earlier)))
        if waiting:
            sites = counted(len(jobs), "site")
            progress(f"Starting {len(waiting):,} of {sites}")
            size = min(workers or os.cpu_count() or 1, len(waiting))
            with open_client(scheduler, size, progress) as client:
                task = partial(_analyze_once, keywords, choice)
                for job, error in run_jobs(client, task, waiting):
                    info = _new_snapshot(store, job)
                    outcomes.append(_outcome(job.site, info, error=None if info else error))
                    failed = sum(outcome["state"] == "failed" for outcome in outcomes)
                    progress(f"Batch {len(outcomes):,} of {sites}, {failed:,} failed")
    return sorted(outcomes, key=lambda outcome: (outcome["site"], outcome["taken_at"] or ""))


def _outcome(
    site: str,
    info: SnapshotInfo | None = None,
    state: Literal["stored", "kept"] = "stored",
    error: str | None = None,
) -> Outcome:
    return Outcome(
        site=site,
        state=state if info else "failed",
        pages=info.pages if info else None,
        verdict=info.verdict if info else None,
        domain=info.domain if info else None,
        partial=info.partial if info else None,
        taken_at=info.taken_at if info else None,
        error=error,
    )


def _is_of_another(store: Store, job: Job) -> bool:
    """Whether the site of the job's name came from elsewhere. A host's name needs no check."""
    memory = None if job.scope else store.memory(job.site)
    return bool(memory and are_unrelated(memory.recipe.source, source_of(locate(job.source))))


def _new_snapshot(store: Store, job: Job) -> SnapshotInfo | None:
    entries = stored_entries(store.database, job.site)
    return _made_by(job, [entry.info for entry in entries if entry.info.id not in job.earlier])


def _made_by(job: Job, snapshots: Sequence[SnapshotInfo]) -> SnapshotInfo | None:
    """The snapshot that a job stands for. Only an archive's is known by its time."""
    return next(
        (info for info in snapshots if info.taken_at == (job.taken_at or info.taken_at)), None
    )


def _analyze_once(keywords: dict[str, Any], choice: Choice, job: Job) -> str:
    """The task. Returns what to say if the site then turns out not to be stored."""
    from sitegrove.api.analyze import analyze

    try:
        if not configured_connection() and not Instance().process():
            raise SitegroveError("The worker knows no Neo4j. Set NEO4J_URI for it.")
        with open_store() as store:
            # A task runs again if its worker dies, even after it has stored the site.
            done = _new_snapshot(store, job)
        if not done:
            analyze(
                job.source,
                site=job.site,
                scope=job.scope,
                as_of=job.as_of or choice.as_of,
                since=None if job.taken_at is None else choice.since,
                every=choice.every if job.as_of else None,
                **keywords,
            )
    except (SitegroveError, OSError) as error:
        return str(error)
    return "The worker stored it in another Neo4j. Give all workers the same NEO4J_URI."
