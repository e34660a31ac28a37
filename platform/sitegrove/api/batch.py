"""Many sites at once: one Dask task for each."""

from __future__ import annotations

import logging
import os
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, Literal, TypedDict

from sitegrove.api.batch_jobs import Job, plan_jobs
from sitegrove.api.connect import open_store, silent
from sitegrove.api.naming import Source
from sitegrove.connection import configured_connection
from sitegrove.server import Instance
from sitegrove.settings import choose_settings
from sitegrove.store import SnapshotInfo, Store, UnknownSiteError
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Progress

_CONNECT_SECONDS = 10


class Outcome(TypedDict):
    site: str
    state: Literal["stored", "kept", "failed"]  # kept: an earlier run stored it
    pages: int | None
    verdict: str | None
    domain: str | None
    partial: str | None
    error: str | None


def batch(
    sources: Sequence[Source],
    *,
    scheduler: str | None = None,
    workers: int | None = None,
    again: bool = False,
    crawl: CrawlOptions | None = None,
    as_of: str | None = None,
    settings: Mapping[str, object] | None = None,
    progress: Progress = silent,
) -> list[Outcome]:
    """Analyse every site of some URLs, folders, archives or lists of those, in name order.

    Stored sites are kept unless `again`. Without a `scheduler` this starts `workers` processes,
    so a script must guard its top level with `if __name__ == "__main__"`.
    """
    model_settings = vars(choose_settings(settings or {}))  # workers may not share our variables
    keywords = {"crawl": crawl, "as_of": as_of, "settings": model_settings}
    with open_store(progress) as store:
        jobs = plan_jobs(sources, as_of, progress)
        stored = {info.site: info for info in store.sites()}
        outcomes = [_outcome(job.site, error=job.error) for job in jobs if job.error]
        waiting = []
        for job in jobs:
            if job.error:
                continue
            if job.site in stored and not again:
                outcomes.append(_outcome(job.site, stored[job.site], "kept"))
            else:
                earlier = store.snapshots(job.site) if job.site in stored else []
                waiting.append(replace(job, earlier=tuple(info.id for info in earlier)))
        if waiting:
            progress(f"Starting {len(waiting):,} of {len(jobs):,} sites")
            size = min(workers or os.cpu_count() or 1, len(waiting))
            with _client(scheduler, size) as client:
                for job, error in _run(client, waiting, keywords):
                    info = _new_snapshot(store, job)
                    outcomes.append(_outcome(job.site, info, error=None if info else error))
                    failed = sum(outcome["state"] == "failed" for outcome in outcomes)
                    progress(f"Batch {len(outcomes):,} of {len(jobs):,} sites, {failed:,} failed")
    return sorted(outcomes, key=lambda outcome: outcome["site"])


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
        error=error,
    )


def _new_snapshot(store: Store, job: Job) -> SnapshotInfo | None:
    try:
        return next((i for i in store.snapshots(job.site) if i.id not in job.earlier), None)
    except UnknownSiteError:
        return None


def _analyze_once(job: Job, keywords: dict[str, Any]) -> str:
    """The task. Returns what to say if the site then turns out not to be stored."""
    from sitegrove.api.analyze import analyze

    try:
        if not configured_connection() and not Instance().process():
            raise SitegroveError("The worker knows no Neo4j. Set NEO4J_URI for it.")
        with open_store() as store:
            # A task runs again if its worker dies, even after it has stored the site.
            done = _new_snapshot(store, job)
        if not done:
            analyze(job.source, site=job.site, scope=job.scope, **keywords)
    except (SitegroveError, OSError) as error:
        return str(error)
    return "The worker stored it in another Neo4j. Give all workers the same NEO4J_URI."


def _run(client: Any, jobs: list[Job], keywords: dict[str, Any]) -> Iterator[tuple[Job, str]]:
    """Politeness is kept within a process, so a host's sites go one after the other."""
    from distributed import KilledWorker, as_completed

    lanes: dict[str, deque[Job]] = defaultdict(deque)
    for job in jobs:
        lanes[job.lane].append(job)
    running, job_of = as_completed(loop=client.loop), {}

    def start_next(lane: deque[Job]) -> None:
        if lane:
            future = client.submit(_analyze_once, lane[0], keywords, pure=False)
            job_of[future.key] = lane.popleft()
            running.add(future)

    for lane in lanes.values():
        start_next(lane)
    for future in running:
        job = job_of.pop(future.key)
        try:
            message = future.result()
        except KilledWorker:
            message = "Its worker died each time, perhaps for lack of memory."
        except Exception as error:  # even a bug must not stop the other sites
            message = f"{type(error).__name__}: {error}"
        future.release()  # else a finished task runs again when its worker dies
        start_next(lanes[job.lane])
        yield job, message


@contextmanager
def _client(scheduler: str | None, workers: int) -> Iterator[Any]:
    try:
        import dask
        from distributed import Client, LocalCluster
    except ImportError as error:
        raise SitegroveError("Batches need Dask. Install sitegrove's `batch` extra.") from error

    with ExitStack() as stack:
        cluster = scheduler
        if scheduler is None:
            # A worker that restarts more slowly than this is dropped for good.
            stack.enter_context(dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"}))
            cluster = stack.enter_context(
                LocalCluster(
                    host="127.0.0.1",
                    n_workers=workers,
                    threads_per_worker=1,
                    memory_limit=0,
                    dashboard_address="127.0.0.1:0",
                    worker_dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False},
                    silence_logs=logging.CRITICAL,
                )
            )
        try:
            client = Client(cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SitegroveError(f"No Dask scheduler answers at {scheduler}.") from error
        yield stack.enter_context(client)
