"""Full-text search of a stored site."""

from __future__ import annotations

import warnings

from sitegrove.api.connect import open_store, silent
from sitegrove.store.search import Hit, find_page_sets
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sitegrove_loaders.records import Progress


def search(
    site: str, words: str, *, limit: int = 10, pages: int = 3, progress: Progress = silent
) -> list[Hit]:
    """The `limit` sections that best match all the words, each with its best `pages` pages.

    A site's first search builds its index.
    """
    if not (1 <= limit <= 1000 and 0 <= pages <= 1000):
        raise SitegroveError("A search gives 1 to 1,000 hits, with up to 1,000 pages each.")
    with open_store(progress) as store:
        if partial := store.snapshots(site)[0].partial:
            warnings.warn(f"{site} is partial: {partial}", SitegroveWarning, stacklevel=2)
        return find_page_sets(store.database, site, words, limit, pages, progress)
