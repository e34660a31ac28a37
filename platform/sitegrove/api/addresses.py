"""Match the addresses that a user typed or exported with a stored site's own."""

from __future__ import annotations

import warnings
from collections import defaultdict
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from sitegrove.store import SnapshotInfo, Store
from sitegrove_cypher import statement
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sitegrove_loaders.plurals import counted


def page_url(store: Store, site: SnapshotInfo, typed: str) -> str:
    """The URL of the page that a user means by a URL, an alias or a path."""
    from sitegrove_loaders.typed import meant_urls
    from sitegrove_loaders.urls import twin_key

    urls = meant_urls(site.root, typed)
    for url in urls:
        if store.query(statement("lookup/page"), {"site": site.site, "url": url}):
            return url
    pages = _addresses(store, site)[0]
    for url in urls:
        if found := pages.get(twin_key(url)):
            return found
    beside = [url for url in pages.values() if urls and abs(len(url) - len(urls[0])) < 4]
    near = get_close_matches(urls[0], beside[:5000], n=1, cutoff=0.9) if urls else []
    hint = f" Did you mean {near[0]}?" if near else ""
    raise SitegroveError(f"{site.site} has no page {typed!r}.{hint}")


def search_figures(store: Store, site: SnapshotInfo, export: Path) -> dict[str, dict[str, Any]]:
    """Search Console's figures under the site's own URLs. Those of a page's aliases are added up.

    `known` is false for an address within the site that the snapshot has not seen.
    """
    from sitegrove_loaders.records import Scope
    from sitegrove_loaders.search_console import SearchRow, read_search_console
    from sitegrove_loaders.urls import folder_of, in_scope, twin_key

    pages, resources = _addresses(store, site)
    known = resources | pages
    urls, scope = set(known.values()), Scope(folder_of(site.root))
    rows = list(read_search_console(export))
    by_url: dict[str, list[SearchRow]] = defaultdict(list)
    for row in rows:
        url = known.get(row.url) or known.get(twin_key(row.url), row.url)
        if url in urls or in_scope(scope, url):
            by_url[url].append(row)
    if not by_url:
        raise SitegroveError(f"No address in {export} is on {site.site}, which is at {site.root}.")
    if outside := len(rows) - sum(map(len, by_url.values())):
        message = f"{export} has {counted(outside, 'row')} of {len(rows):,} outside {site.site}."
        warnings.warn(message, SitegroveWarning, stacklevel=2)

    figures = {}
    for url, same in by_url.items():
        ranked = [(row.position, max(row.impressions, 1)) for row in same if row.position]
        weight = sum(shown for _, shown in ranked)
        figures[url] = {
            "clicks": sum(row.clicks for row in same),
            "impressions": sum(row.impressions for row in same),
            "position": sum(place * shown for place, shown in ranked) / weight if weight else None,
            "known": url in urls,
        }
    return figures


def _addresses(store: Store, site: SnapshotInfo) -> list[dict[str, str]]:
    """The pages' URLs by each address and its `twin_key`, and then the same for resources."""
    from sitegrove_loaders.urls import twin_key

    tables = []
    for row in store.query(statement("lookup/addresses"), {"site": site.site}):
        exact = {url: urls[0] for urls in sorted(row["addresses"], reverse=True) for url in urls}
        tables.append({twin_key(url): own for url, own in exact.items()} | exact)
    return tables
