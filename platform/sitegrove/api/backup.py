"""Moving a site, with its snapshots, between servers."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from sitegrove.api.arguments import typed_path
from sitegrove.api.connect import open_store, silent
from sitegrove.api.naming import check_same_root
from sitegrove.api.recipe import stored_memory
from sitegrove.api.sites import SnapshotRow, snapshot_rows
from sitegrove.destination import Destination
from sitegrove.results import Snapshot
from sitegrove.store import SnapshotInfo, check_site_name
from sitegrove.store.backup import (
    FORMAT,
    Manifest,
    check_backup,
    read_backed_up_memory,
    read_backup,
    write_backup,
)
from sitegrove.store.catalog import read_whole, site_entries, stored_entries
from sitegrove.store.draft import open_draft
from sitegrove.store.reading import read_exactly
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Progress


def backup(site: str, output: str | Path, *, progress: Progress = silent) -> list[SnapshotRow]:
    """Write all of a site's snapshots to a file, and return them, newest first.

    A file of that name is replaced only once the new one is whole.
    """
    output = typed_path(output)
    if output.exists() and not output.is_file():
        raise SitegroveError(f"Cannot write {output}: it is not a file.")
    destination = Destination(output)
    with open_store(progress) as store:
        entries = site_entries(store.database, site)
        snapshots = [entry.info for entry in entries]
        manifest = Manifest(FORMAT, site, {entry.info.id: entry.rank for entry in entries})

        def read(info: SnapshotInfo) -> Snapshot:
            progress(f"Saving the snapshot of {info.taken_at}.")
            return read_whole(store.database, site, info.id, partial(read_exactly, store.database))

        with destination, destination.open() as stream:
            write_backup(stream, manifest, stored_memory(store, site), map(read, snapshots))
    return snapshot_rows(snapshots)


def restore(
    file: str | Path, *, site: str | None = None, progress: Progress = silent
) -> list[SnapshotRow]:
    """Add a backup's snapshots to the site of its name, or to `site`, and return those added.

    Snapshots that the site already has are skipped, so a restore can be run again.
    """
    path = typed_path(file)
    manifest = check_backup(path)
    name = manifest.site if site is None else site
    check_site_name(name)
    with open_store(progress) as store:
        stored = [entry.info for entry in stored_entries(store.database, name)]
        present = {info.id for info in stored}
        missing = [id_ for id_ in manifest.snapshots if id_ not in present]
        is_in_doubt = site is None and present and present.isdisjoint(manifest.snapshots)
        for id_ in missing:
            capture, analysis = read_backup(path, manifest, id_)
            if is_in_doubt and id_ == missing[0]:
                check_same_root(stored[0], capture.origin.root)
            progress(f"Loading the snapshot of {capture.origin.taken_at}.")
            is_first = not present and id_ == missing[0]  # else the site has a recipe of its own
            memory = read_backed_up_memory(path, manifest, analysis) if is_first else None
            with open_draft(store.database, name, capture, (id_, manifest.snapshots[id_])) as draft:
                draft.publish(analysis, memory)
        return snapshot_rows(info for info in store.snapshots(name) if info.id in missing)
