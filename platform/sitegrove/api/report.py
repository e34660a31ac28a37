"""Write a report."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sitegrove.api.arguments import one_or_many, typed_path
from sitegrove.api.audit import read_audit
from sitegrove.api.connect import open_store, read_site, silent
from sitegrove.api.diff import compare_stored, read_named
from sitegrove.destination import Destination
from sitegrove.output.report import render_report
from sitegrove.output.report.changes import Moment, changes_data, growth_data
from sitegrove.output.report.collection import collection_data
from sitegrove.output.report.findings import findings_data
from sitegrove.output.report.site import site_data
from sitegrove.results import Snapshot
from sitegrove.store import Store
from sitegrove_cypher import statement
from sitegrove_cypher.library import named_query
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Progress

_COLLECTION = "collection"  # names a report that is about no one site


def report(
    site: str | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    since: str | None = None,
    others: str | Sequence[str] = (),
    all_sites: bool = False,
    progress: Progress = silent,
) -> Path:
    """Write one HTML file that needs no network and no database, and return its path.

    `since` adds the Changes view. `others` or `all_sites` adds the Collection view, which is the
    only one if there is no `site`.
    """
    if site is None and (since or not (others or all_sites)):
        raise SitegroveError("Name the site to report on. `sitegrove sites` lists them.")
    name = site or _COLLECTION
    stem = re.sub(r"[^\w.-]+", "-", name)[:60].strip("-.") or "report"
    path = typed_path(output or f"{stem}.html")
    destination = Destination(path)
    data: dict[str, object] = {}
    with open_store(progress) as store:
        if site is not None:
            data |= _site(store, site, since, progress)
        if others or all_sites:
            names = {*one_or_many(others), *filter(None, [site])}
            data |= _collection(store, None if all_sites else names, progress)
    with destination, destination.open() as file:
        file.write(render_report(name, data).encode())
    return path


def _site(store: Store, site: str, since: str | None, progress: Progress) -> dict[str, object]:
    def findings() -> dict[str, object]:
        return findings_data(site, read_audit(store, site), store.table)

    progress(f"Reading {site}")
    # Neo4j works on the queries while this process unpacks the snapshot.
    with ThreadPoolExecutor(1) as beside:
        misfits, found = beside.submit(_misfits, store, site), beside.submit(findings)
        snapshot = read_site(site, texts=bool(since))
        data = site_data(snapshot, misfits.result())
        if since:
            progress("Comparing the snapshots")
            data |= changes_data(compare_stored(store, read_named(store, since, site), snapshot))
            data |= _growth(store, site)
        return data | found.result()


def _misfits(store: Store, site: str) -> list[str]:
    query = named_query("off-topic")
    return [row["url"] for row in store.query(query.cypher, query.defaults | {"site": site})]


def _growth(store: Store, site: str) -> dict[str, object]:
    moments = [Moment(s.id, s.taken_at, s.pages, bool(s.partial)) for s in store.snapshots(site)]
    return growth_data(
        moments[::-1], store.query(statement("lookup/section-history"), {"site": site})
    )


def _collection(store: Store, names: set[str] | None, progress: Progress) -> dict[str, object]:
    members = store.sites() if names is None else [store.snapshots(n)[0] for n in sorted(names)]
    if not members:
        raise SitegroveError("No site is stored yet. Run `sitegrove analyze` first.")

    def read(site: str) -> Snapshot:
        progress(f"Reading {site}")
        return store.read(site, texts=False)

    audits = {info.site: read_audit(store, info.site) for info in members}
    ties = store.query(named_query("site-links").cypher, {"site": None})
    return collection_data((read(info.site) for info in members), audits, ties)
