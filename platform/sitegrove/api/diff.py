"""Compare two snapshots of a site, or two sites."""

from __future__ import annotations

import os
import warnings

from sitegrove.api.arguments import typed_path
from sitegrove.api.connect import open_store
from sitegrove.compare.changes import compare
from sitegrove.destination import Destination
from sitegrove.output.changes import REDIRECT_COLUMNS, Diff, describe_changes, redirect_rows
from sitegrove.output.escaping import write_csv
from sitegrove.results import Snapshot
from sitegrove.store import Store
from sitegrove_loaders.dates import end_of
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning, SourceError


def diff(
    old: str, new: str | None = None, *, redirects: str | os.PathLike[str] | None = None
) -> Diff:
    """The changes from `old` to `new`, each a site's name, `NAME@SNAPSHOT` or `NAME@DATE`.

    Without `new`, the changes are those up to the site's current snapshot: from the one that is
    named, else from the one before. `redirects` is a CSV file for the redirect map.
    """
    destination = Destination(None if redirects is None else typed_path(redirects))
    with open_store() as store:
        site, snapshot = _locate(store, old)
        if new is None and snapshot is None:
            snapshot = _previous(store, site)
        before = store.read(site, snapshot)
        after = store.read(site) if new is None else read_named(store, new)
    for side in (before, after):
        if reason := side.capture.origin.partial:
            message = f"{side.site} is partial ({reason}), so pages may only seem added or removed."
            warnings.warn(message, SitegroveWarning, stacklevel=2)
    changes = compare(before, after)
    if redirects is not None:
        with destination, destination.open() as out:
            rows = redirect_rows(before, after, changes)
            write_csv(out, REDIRECT_COLUMNS, (row.values() for row in rows))
    return describe_changes(before, after, changes)


def read_named(store: Store, typed: str, of_site: str | None = None) -> Snapshot:
    """The snapshot that `diff` would take. A snapshot of `of_site` may go by its id alone."""
    if of_site and any(info.id == typed for info in store.snapshots(of_site)):
        return store.read(of_site, typed)
    return store.read(*_locate(store, typed))


def _locate(store: Store, typed: str) -> tuple[str, str | None]:
    site, mark, when = typed.rpartition("@")
    if not mark or any(info.site == typed for info in store.sites()):
        return typed, None
    snapshots = store.snapshots(site)
    if any(info.id == when for info in snapshots):
        return site, when
    try:
        limit = end_of(when)
    except SourceError:
        limit = ""
    taken = [info for info in snapshots if info.taken_at <= limit]
    if not taken:
        raise SitegroveError(
            f"{site} has no snapshot {'as of ' * bool(limit)}{when!r}. Give an id from "
            "`sitegrove snapshots`, or a date like 2024-05-31."
        )
    return site, max(taken, key=lambda info: info.taken_at).id


def _previous(store: Store, site: str) -> str:
    earlier = [info.id for info in store.snapshots(site) if not info.current]
    if not earlier:
        raise SitegroveError(
            f"{site} has only one snapshot. Analyse it again, or name a second site to compare."
        )
    return earlier[0]
