"""The store, on the configured server or on the private one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from sitegrove.connection import configured_connection
from sitegrove.server import ensure_running
from sitegrove.store import Store
from sitegrove_loaders.records import Progress


def silent(line: str) -> None:
    """The `Progress` of a caller who wants none."""


@contextmanager
def open_store(progress: Progress = silent) -> Iterator[Store]:
    with Store(configured_connection() or ensure_running(progress)) as store:
        yield store
