"""The store, on the configured server or on the private one."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sitegrove.connection import configured_connection
from sitegrove.server import ensure_running
from sitegrove.store import Store
from sitegrove_loaders.errors import SitegroveWarning
from sitegrove_loaders.records import Progress

if TYPE_CHECKING:
    from sitegrove.results import Snapshot

_LOG = logging.getLogger("sitegrove")


def silent(line: str) -> None:
    """The `Progress` of a caller who wants none."""


@contextmanager
def open_store(progress: Progress = _LOG.info) -> Iterator[Store]:
    """`progress` hears of the private server's start, which takes a while."""
    connection = configured_connection() or ensure_running(progress)
    # A migration can take minutes, so even a caller who did not ask for progress hears of it.
    with Store(connection, _LOG.warning if progress == _LOG.info else progress) as store:
        yield store


def read_site(site: str, *, texts: bool = False) -> Snapshot:
    """A site's current snapshot. Warns if pages are missing from it."""
    with open_store() as store:
        snapshot = store.read(site, texts=texts)
    warn_if_partial(site, snapshot.capture.origin.partial)
    return snapshot


def warn_if_partial(site: str, reason: str | None) -> None:
    if reason:
        warnings.warn(f"{site} is partial: {reason}", SitegroveWarning, stacklevel=4)
