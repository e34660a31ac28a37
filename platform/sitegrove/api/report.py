"""Write a site's report."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from sitegrove.api.connect import open_store, read_site, silent
from sitegrove.output.report import render_report
from sitegrove.output.report.collection import collection_data
from sitegrove.output.report.findings import findings_data
from sitegrove.store import SnapshotInfo, Store
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Progress


def report(
    site: str,
    *,
    output: str | os.PathLike[str] | None = None,
    since: str | None = None,
    collection: str | Sequence[str] = (),
    progress: Progress = silent,
) -> Path:
    """Write one HTML file that needs no network and no database, and return its path."""
    path = Path(output or re.sub(r"[^\w.-]+", "-", site)[:60].strip("-.") + ".html")
    snapshot = read_site(site)
    parts = []
    with open_store() as store:
        if collection:
            members = _members(store, site, collection)
            snapshots = (store.read(member.site, texts=False) for member in members)
            parts.append(collection_data(snapshots, [member.root for member in members]))
        parts.append(findings_data(site, store.table))
    path.write_bytes(render_report(snapshot, *parts).encode())
    return path


def _members(store: Store, site: str, patterns: str | Sequence[str]) -> list[SnapshotInfo]:
    stored, chosen = store.sites(), {site}
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        names = [i.site for i in stored if i.site == pattern or fnmatchcase(i.site, pattern)]
        if not names:
            raise SitegroveError(f"No site matches {pattern!r}. `sitegrove sites` lists them.")
        chosen.update(names)
    return [info for info in stored if info.site in chosen]
