"""Compare two snapshots of a site, or two sites."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from typing import Any

from sitegrove.api.arguments import typed_path
from sitegrove.api.audit import read_audit
from sitegrove.api.connect import open_store
from sitegrove.api.redirects import typed_origin
from sitegrove.compare.changes import Changes, compare
from sitegrove.compare.match import Match, match_snapshots
from sitegrove.compare.redirects import redirect_map
from sitegrove.destination import Destination
from sitegrove.output.changes import Diff, change_rows, describe_changes
from sitegrove.output.escaping import write_csv
from sitegrove.output.redirects import REDIRECT_COLUMNS, format_of, table_row, write_rules
from sitegrove.output.redirects.plan import Move
from sitegrove.results import Snapshot
from sitegrove.store import Store
from sitegrove_loaders.dates import end_of
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning, SourceError


def diff(
    old: str,
    new: str | None = None,
    *,
    redirects: str | os.PathLike[str] | None = None,
    format: str | None = None,
    to: str | None = None,
) -> Diff:
    """The changes from `old` to `new`, each a site's name, `NAME@SNAPSHOT` or `NAME@DATE`.

    Without `new`, the changes are those up to the site's current snapshot: from the one that is
    named, else from the one before. `redirects` is a file for the redirect map: CSV, or else a
    server's rules, with `format` and `to` as for `write_redirects`.
    """
    destination = Destination(None if redirects is None else typed_path(redirects))
    form, origin = format_of(destination.path, format), typed_origin("--to", to)
    if (format and redirects is None) or (to and form == "csv"):
        raise SitegroveError("--format and --to are for a server's rules: see --redirects.")
    with open_store() as store:
        site, snapshot = _locate(store, old)
        if new is None and snapshot is None:
            snapshot = _previous(store, site)
        before = store.read(site, snapshot)
        after = store.read(site) if new is None else read_named(store, new)
        changes = compare_stored(store, before, after)
    described = describe_changes(changes)
    for note in described["notes"]:
        warnings.warn(note, SitegroveWarning, stacklevel=2)
    if redirects is not None:
        with destination:
            _write_map(destination, changes.match, form, origin)
    return described


def compare_stored(store: Store, old: Snapshot, new: Snapshot) -> Changes:
    """With the findings that came and went."""
    before, after = (read_audit(store, side.site, side.id) for side in (old, new))
    return compare(old, new, (before, after))


def comparison_rows(store: Store, query: str, values: Mapping[str, object]) -> list[dict[str, Any]]:
    """`$comparison` for the `changes` or the `redirect-map` query, given its other parameters."""
    site = str(values["site"])
    if values.get("old_site") is not None:
        old = read_named(store, str(values["old_site"]))
    elif since := values.get("since"):
        old = read_named(store, f"{site}@{since}")
    else:
        old = store.read(site, _previous(store, site))
    if query == "changes":
        return change_rows(compare(old, store.read(site)))
    rows = redirect_map(match_snapshots(old, store.read(site)))
    return [dict(zip(REDIRECT_COLUMNS, table_row(row), strict=True)) for row in rows]


def _write_map(destination: Destination, match: Match, form: str, origin: str | None) -> None:
    rows = redirect_map(match)
    if form == "csv":
        with destination.open() as out:
            write_csv(out, REDIRECT_COLUMNS, map(table_row, rows))
    else:
        moves = [Move(row.old_url, row.new_url) for row in rows if row.new_url]
        write_rules(destination, form, moves, origin, (p.public_url for p in match.new.pages))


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
