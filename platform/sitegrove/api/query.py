"""Ask the graph a named question, or any read-only Cypher."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sitegrove.api.addresses import page_url, search_figures
from sitegrove.api.arguments import typed_path
from sitegrove.api.connect import open_store, warn_if_partial
from sitegrove.api.query_parameters import checked_values
from sitegrove.store import QUERY_ROWS, QUERY_SECONDS, SnapshotInfo, Store, UnknownSiteError
from sitegrove_cypher import names
from sitegrove_cypher.library import NamedQuery, named_query
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sitegrove_loaders.records import LINKS_UNCHECKED

if TYPE_CHECKING:
    import pandas


def query(
    name_or_cypher: str,
    *,
    site: str | None = None,
    parameters: Mapping[str, object] | None = None,
    search_console: str | Path | None = None,
    timeout: float = QUERY_SECONDS,
) -> list[dict[str, Any]]:
    """The rows of a named query, or of any Cypher that only reads.

    `site` is bound to `$site`, and the figures of a Search Console export to `$search`.
    """
    columns, rows = query_table(name_or_cypher, site, parameters, search_console, timeout)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def query_frame(
    name_or_cypher: str,
    *,
    site: str | None = None,
    parameters: Mapping[str, object] | None = None,
    search_console: str | Path | None = None,
    timeout: float = QUERY_SECONDS,
) -> pandas.DataFrame:
    """The answer of `query` as a pandas frame."""
    try:
        import pandas
    except ImportError as error:
        raise SitegroveError("Frames need pandas. Install the `tables` extra.") from error
    columns, rows = query_table(name_or_cypher, site, parameters, search_console, timeout)
    return pandas.DataFrame(rows, columns=columns)


def find_query(name_or_cypher: str) -> NamedQuery | None:
    """The query of that name, or None for Cypher. No statement is a single word."""
    typed = name_or_cypher.strip()
    if not re.fullmatch(r"[\w-]+", typed):
        return None
    name, known = typed.lower().replace("_", "-"), names("queries")
    if name in known:
        return named_query(name)
    near = get_close_matches(name, known, n=1) or [other for other in known if name in other]
    hint = f"Did you mean {near[0]}?" if near else "`sitegrove query --list` shows them all."
    raise SitegroveError(f"There is no query {typed!r}. {hint}")


def query_table(
    name_or_cypher: str,
    site: str | None,
    parameters: Mapping[str, object] | None,
    search_console: str | Path | None,
    timeout: float,
) -> tuple[list[str], list[list[Any]]]:
    """The answer of `query` as the names of its columns, and its rows."""
    if not 0 < timeout <= 86_400:
        raise SitegroveError("The timeout must be above 0 seconds, and a day at most.")
    named = find_query(name_or_cypher)
    cypher = named.cypher if named else name_or_cypher
    values = dict(parameters or {})
    if named:
        values = named.defaults | checked_values(named, values)
    if site is not None:
        values["site"] = site
    if search_console is not None and not _uses(cypher, "search"):
        raise SitegroveError("This query does not use $search, Search Console's figures.")
    for parameter in named.parameters if named else ():
        if parameter.name not in (*values, "site"):
            raise SitegroveError(
                f"This query needs {parameter.meaning}. Add --param {parameter.name}=VALUE."
            )

    with open_store() as store:
        if "site" not in values and (_uses(cypher, "site") or search_console is not None):
            values["site"] = _only_site(store)
        snapshots = _snapshots(store, values.get("site"), bool(named or search_console))
        if named:
            _check_references(store, named, snapshots, values)
        if named and named.name == "broken" and snapshots[0].source == "mirror":
            warnings.warn(LINKS_UNCHECKED, SitegroveWarning, stacklevel=3)
        if search_console is not None:
            values["search"] = search_figures(store, snapshots[0], typed_path(search_console))
        if named and "comparison" in values:
            values["comparison"] = _comparison(store, named, values)
        if named is None:
            return store.table(cypher, values, timeout=timeout)
        [[total, rows]] = store.table(named.packed(QUERY_ROWS), values, timeout=timeout)[1]
    if total > len(rows):
        message = f"These are the first {len(rows):,} of {total:,} rows."
        warnings.warn(message, SitegroveWarning, stacklevel=3)
    return named.columns, rows


def pasteable(named: NamedQuery, given: Mapping[str, object]) -> str:
    """The query with the given values written in, and with the comparison that it shows."""
    values = checked_values(named, given)
    if "comparison" in named.defaults and "site" in values:
        with open_store() as store:
            _check_references(store, named, _snapshots(store, values["site"], True), values)
            values["comparison"] = _comparison(store, named, values)
    return named.filled(values) if values else named.cypher.rstrip()


def _comparison(store: Store, named: NamedQuery, values: Mapping[str, object]) -> object:
    """No Cypher can pair pages as `diff` does, so two queries get its rows."""
    from sitegrove.api.diff import comparison_rows

    return comparison_rows(store, named.name, values)


def _uses(cypher: str, parameter: str) -> bool:
    return bool(re.search(rf"\${parameter}\b", cypher))


def _only_site(store: Store) -> str:
    sites = [info.site for info in store.sites()]
    if not sites:
        raise SitegroveError("No site is stored yet. Run `sitegrove analyze URL`.")
    if len(sites) > 1:
        listed = ", ".join(sites[:5]) + (", ..." if len(sites) > 5 else "")
        raise SitegroveError(f"Name a site with --site. These are stored: {listed}")
    return sites[0]


def _snapshots(store: Store, site: object, needed: bool) -> list[SnapshotInfo]:
    """Users' own Cypher may ask about a site that is not there, so for it that is a warning."""
    if site is None:
        return []
    try:
        snapshots = store.snapshots(str(site))
    except UnknownSiteError as error:
        if needed:
            raise
        warnings.warn(str(error), SitegroveWarning, stacklevel=4)
        return []
    warn_if_partial(str(site), snapshots[0].partial)
    return snapshots


def _check_references(
    store: Store, named: NamedQuery, snapshots: list[SnapshotInfo], values: dict[str, object]
) -> None:
    """A page, site or snapshot that is not there would look like an answer with no rows."""
    if values.get("url") is not None:
        values["url"] = page_url(store, snapshots[0], str(values["url"]))
    if values.get("old_site") is not None:
        store.snapshots(str(values["old_site"]))
    elif "comparison" in named.defaults:
        since = str(values.get("since") or "")
        if not any(earlier.taken_at[: len(since)] <= since for earlier in snapshots[1:]):
            when = f"from {since} or before" if since else "to compare with"
            raise SitegroveError(f"{snapshots[0].site} has no earlier snapshot {when}.")
