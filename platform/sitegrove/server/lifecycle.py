"""Start, await and stop the private server."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import psutil

from sitegrove.connection import Connection
from sitegrove.server.errors import ServerError
from sitegrove.server.instance import Instance

if TYPE_CHECKING:
    from sitegrove_loaders.records import Progress

START_SECONDS = 600  # replaying the log of an interrupted load can take minutes
STOP_SECONDS = 120


def launch(progress: Progress | None = None, instance: Instance | None = None) -> None:
    """Install the server if need be and start it, without waiting until it answers."""
    instance = instance or Instance()
    if instance.process() is not None:
        return
    from sitegrove.server.starter import start

    progress = progress or _say_nothing
    with _exclusive(instance, progress):
        if instance.process() is None:
            start(instance, progress)


def ensure_running(
    progress: Progress | None = None, instance: Instance | None = None
) -> Connection:
    """The connection to a server that is ready for queries, started now if need be."""
    instance = instance or Instance()
    if connection := instance.connection():
        return connection
    launch(progress, instance)
    (progress or _say_nothing)("Waiting for Neo4j")
    deadline = time.monotonic() + START_SECONDS
    retries = 2
    while (connection := instance.connection()) is None:
        if instance.process() is None:
            log = instance.log.read_text(encoding="utf-8", errors="replace")
            # Another program can take a port between our choosing it and Neo4j's opening it.
            if "already in use" not in log or not retries:
                raise ServerError(
                    f"Neo4j stopped while starting: {_cause(log)}. See `sitegrove server logs`."
                )
            retries -= 1
            launch(progress, instance)
        if time.monotonic() > deadline:
            raise ServerError(
                f"Neo4j has not started in {START_SECONDS} s. See `sitegrove server logs`."
            )
        time.sleep(0.1)
    return connection


def stop(instance: Instance | None = None) -> bool:
    """Stop the server and wait until it has gone. False if it was not running."""
    instance = instance or Instance()
    if instance.process() is None:
        return False
    with _exclusive(instance, _say_nothing), suppress(psutil.NoSuchProcess):
        if process := instance.process():
            process.terminate()
            if not ends_within(process, STOP_SECONDS):
                process.kill()  # the next start replays the transaction log
                ends_within(process, STOP_SECONDS)
    return True


def ends_within(process: psutil.Process, seconds: float) -> bool:
    # `wait` would hang on a zombie, which stays for ever in a container that has no init.
    deadline = time.monotonic() + seconds
    while process.is_running():
        if process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1:
            break
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


@contextmanager
def _exclusive(instance: Instance, progress: Progress) -> Iterator[None]:
    """Let one command at a time install, start or stop the server."""
    from filelock import FileLock, Timeout

    try:
        instance.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(instance.folder / "lock")
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress("Waiting for another command that is setting up Neo4j")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise ServerError(
            f"Cannot set up Neo4j in {instance.home}: {error}. SITEGROVE_HOME picks another folder."
        ) from error


def _cause(log: str) -> str:
    """The deepest cause in a Java stack trace, or else the log's last error or line."""
    lines = (
        re.findall(r"^Caused by: (?:[\w.$]+: )?(.+)", log, re.MULTILINE)
        or re.findall(r" ERROR (.+)", log)
        or log.strip().splitlines()
        or ["it left no message"]
    )
    return str(lines[-1]).strip().rstrip(".")[:300]


def _say_nothing(message: str) -> None:
    pass
