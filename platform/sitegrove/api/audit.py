"""What is wrong with a site."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sitegrove.advice.dismissals import dismissed_by
from sitegrove.advice.findings import Stakes, gravest_first, make_finding
from sitegrove.advice.limits import PARTLY_SEEN, lacks
from sitegrove.api.addresses import search_figures
from sitegrove.api.arguments import typed_path
from sitegrove.api.connect import open_store, silent, warn_if_partial
from sitegrove.api.recipe import checked_corrections, stored_memory
from sitegrove.destination import Destination
from sitegrove.output.advice import as_plain
from sitegrove.results import Snapshot
from sitegrove.results.audit import Audit
from sitegrove.results.corrections import Correction, Verb
from sitegrove.store import QUERY_ROWS, Store
from sitegrove_cypher.finding_kinds import finding_kinds
from sitegrove_cypher.library import NamedQuery, named_query
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sitegrove_loaders.records import Progress
from sitegrove_loaders.urls import folder_of


def audit(
    site: str,
    *,
    search_console: str | Path | None = None,
    outside_links: bool = False,
    output: str | Path | None = None,
    progress: Progress = silent,
) -> list[dict[str, Any]]:
    """A site's findings, the gravest first.

    Search Console's clicks rank them. `outside_links` first asks other sites for each address that
    this one links to, and the snapshot keeps what they answer. `output` names a workbook to write.
    """
    found = run_audit(site, search_console, outside_links, output, progress)
    findings: list[dict[str, Any]] = as_plain(found.findings)
    return findings


def run_audit(
    site: str,
    search_console: str | Path | None,
    outside_links: bool,
    output: str | Path | None,
    progress: Progress,
) -> Audit:
    destination = None if output is None else Destination(typed_path(output))
    if output is not None and Path(output).suffix.lower() != ".xlsx":
        raise SitegroveError("--output takes a name that ends in .xlsx. See also --json.")
    with open_store(progress) as store:
        current = store.snapshots(site)[0]
        warn_if_partial(site, current.partial)
        search = None
        if search_console is not None:
            search = search_figures(store, current, typed_path(search_console))
        if outside_links:
            from sitegrove.api.outside_links import check_outside_links

            check_outside_links(store, current, progress)
        progress("Auditing")
        found = read_audit(store, site, search=search)
        if destination is not None:
            progress("Writing the workbook")
            _write_workbook(store.read(site, current.id), found, destination)
    return found


def _write_workbook(snapshot: Snapshot, found: Audit, destination: Destination) -> None:
    from sitegrove.advice.suggestions import find_suggestions
    from sitegrove.output.exports import workbook
    from sitegrove.output.exports.choice import choose_part
    from sitegrove.output.exports.part import Export

    whole = choose_part(snapshot, None, None, None)
    with destination:
        export = Export([whole], advice=(found, find_suggestions(snapshot)))
        workbook.write(export, destination, summary_first=True)


def read_audit(
    store: Store,
    site: str,
    snapshot_id: str | None = None,
    *,
    search: Mapping[str, Mapping[str, Any]] | None = None,
) -> Audit:
    """The audit of a snapshot, or of the current one. The site's dismissals hold for them all."""
    snapshots = store.snapshots(site)
    info = next((info for info in snapshots if snapshot_id in (None, info.id)), None)
    if info is None:
        raise SitegroveError(f"{site} has no snapshot {snapshot_id}.")

    def ask(query: NamedQuery) -> list[dict[str, Any]]:
        values = query.defaults | {"site": site, "snapshot": info.id}
        if search and "search" in values:
            values["search"] = search
        asked = query if info.current else query.of_the_past()
        [[_, rows]] = store.table(asked.packed(QUERY_ROWS), values)[1]
        columns = query.columns
        return [dict(zip(columns, row, strict=True)) for row in rows]

    changed = SitegroveError(f"{site} changed while it was read. Run the command again.")
    if (held := next(iter(ask(named_query("audited", "lookup"))), None)) is None:
        raise changed
    stakes = Stakes(
        weights={url: weight for url, weight, _ in held["pages"]},
        sections={url: section for url, _, section in held["pages"]},
        indexable=held["indexable"],
        clicks=None if search is None else {url: row["clicks"] for url, row in search.items()},
    )
    lacking, dismissals = lacks(held), _dismissals(store, site)
    findings, unjudged, dismissed = [], {}, 0
    for kind in finding_kinds():
        unmet = [need for need in kind.needs if need in lacking]
        rows = ask(kind.query) if PARTLY_SEEN.issuperset(unmet) else []
        is_dismissed = dismissed_by(dismissals[kind.name], folder_of(info.root))
        gone = set(filter(is_dismissed, {row["url"] for row in rows}))
        dismissed += len(gone)
        if finding := make_finding(kind, [row for row in rows if row["url"] not in gone], stakes):
            findings.append(finding)
        elif unmet:
            unjudged[kind.name] = lacking[unmet[0]]
    if (info.id, info.current) not in ((now.id, now.current) for now in store.snapshots(site)):
        raise changed
    titles = {kind.name: kind.title for kind in finding_kinds()}
    return Audit(gravest_first(findings, stakes), unjudged, titles, dismissed)


def _dismissals(store: Store, site: str) -> dict[str, list[Correction]]:
    by_kind: dict[str, list[Correction]] = {kind.name: [] for kind in finding_kinds()}
    for correction in checked_corrections(stored_memory(store, site)):
        if correction.verb is not Verb.DISMISS:
            continue
        if correction.value in by_kind:
            by_kind[correction.value].append(correction)
        else:
            kinds = ", ".join(by_kind)
            message = f"`{correction}`: {correction.value!r} is none of {kinds}; left out."
            warnings.warn(message, SitegroveWarning, stacklevel=4)
    return by_kind
