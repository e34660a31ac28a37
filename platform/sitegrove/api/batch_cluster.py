"""A batch's jobs as tasks on a Dask cluster."""

from __future__ import annotations

import logging
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from sitegrove.api.batch_jobs import Job
from sitegrove.deadline import within
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Progress

_CONNECT_SECONDS = 10
_SET_UP_WORKER = "from sitegrove_loaders.workers import become_worker; become_worker()"
_LOCAL_SETTINGS = {
    # A worker that restarts more slowly than this is dropped for good.
    "distributed.deploy.lost-worker-timeout": "1h",
    # These two sample every process up to 100 times a second, for a dashboard that is off.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
}


@contextmanager
def open_client(scheduler: str | None, workers: int, progress: Progress) -> Iterator[Any]:
    """A client of a running scheduler, or of a new cluster of local processes."""
    try:
        import dask
        from distributed import Client, LocalCluster
    except ImportError as error:
        raise SitegroveError("Batches need Dask. Install the `batch` extra.") from error

    with ExitStack() as stack:
        cluster = scheduler
        if scheduler is None:
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
            cluster = stack.enter_context(
                LocalCluster(
                    host="127.0.0.1",
                    n_workers=workers,
                    threads_per_worker=1,
                    memory_limit=0,
                    preload=[_SET_UP_WORKER],
                    dashboard_address="127.0.0.1:0",
                    worker_dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False},
                    silence_logs=logging.CRITICAL,
                )
            )
        try:
            connect = partial(Client, cluster, timeout=_CONNECT_SECONDS, set_as_default=False)
            # Dask's own timeout leaves out the handshake, which a port of another kind never ends.
            client = within(_CONNECT_SECONDS, connect) if scheduler else connect()
        except (OSError, ValueError) as error:
            raise SitegroveError(f"No Dask scheduler answers at {scheduler}.") from error
        stack.enter_context(client)
        if not client.nthreads():
            progress(f"Waiting for a worker to join {scheduler}")
        yield client


def run_jobs(client: Any, task: Callable[[Job], str], jobs: list[Job]) -> Iterator[tuple[Job, str]]:
    """Each job as it ends, with what its task said or with why it could say nothing.

    Politeness is kept within a process, so a host's sites go one after the other.
    """
    from distributed import KilledWorker, as_completed

    lanes: dict[str, deque[Job]] = defaultdict(deque)
    for job in jobs:
        lanes[job.lane].append(job)
    running, job_of, suspects = as_completed(loop=client.loop), {}, []

    def start_next(lane: deque[Job]) -> None:
        if client.status != "running":  # it has cancelled every task
            raise SitegroveError(
                "The Dask scheduler was lost. Run the batch again to do what is missing."
            )
        if lane:
            future = client.submit(task, lane[0], pure=False)
            job_of[future.key] = lane.popleft()
            running.add(future)

    # The largest first, or one worker might be left with it while the others idle.
    for lane in sorted(lanes.values(), key=lambda lane: -lane[0].pages):
        start_next(lane)
    for future in running:
        job, killed = job_of.pop(future.key), False
        try:
            message = future.result()
        except KilledWorker:
            message, killed = "Its worker died each time, perhaps for lack of memory.", True
        except Exception as error:  # even a bug must not stop the other sites
            message = " ".join(f"{type(error).__name__}: {error}".split())
        future.release()  # else a finished task runs again when its worker dies
        start_next(lanes[job.lane])
        if killed and len(jobs) > 1:
            suspects.append(job)
        else:
            yield job, message
    # Dask blames a worker's death on all its tasks, even on those that only waited there.
    for job in suspects:
        yield from run_jobs(client, task, [job])
