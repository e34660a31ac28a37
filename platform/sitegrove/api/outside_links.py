"""Check a stored site's links to other sites."""

from __future__ import annotations

import warnings

from sitegrove.store import SnapshotInfo, Store
from sitegrove_cypher import statement
from sitegrove_loaders.crawl.link_check import check_links
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.dates import now
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sitegrove_loaders.records import Progress


def check_outside_links(store: Store, current: SnapshotInfo, progress: Progress) -> None:
    """The answers replace those of an earlier check."""
    rows = store.query(statement("lookup/outside-addresses"), {"site": current.site})
    by_host = {row["host"]: row["urls"] for row in rows}
    total = sum(map(len, by_host.values()))
    gone, settled = check_links(current.root, by_host, CrawlOptions(), progress)
    if total and not settled:
        raise SitegroveError(
            "No link to another site could be checked: the network is down, or each address is "
            "private or barred by robots.txt."
        )
    store.database.write(
        "write/outside_check", site=current.site, snapshot=current.id, gone=gone, checked_at=now()
    )
    if settled < total:
        message = f"{total - settled:,} of {total:,} addresses on other sites could not be checked."
        warnings.warn(message, SitegroveWarning, stacklevel=4)
