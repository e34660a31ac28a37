"""Full-text search of stored sites."""

from __future__ import annotations

import warnings
from typing import TypedDict

import msgspec

from sitegrove.api.connect import open_store, silent, warn_if_partial
from sitegrove.api.sites import sites_meant
from sitegrove.store.catalog import Entry, current_entries, find_entry
from sitegrove.store.database import Database
from sitegrove.store.search import Search, find_page_sets
from sitegrove_loaders.dates import span_of
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sitegrove_loaders.language.codes import language_code
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import Progress


class PageRow(TypedDict):
    url: str
    title: str
    snippet: str
    score: float
    language: str | None
    domain: str | None
    date: str | None


class HitRow(TypedDict):
    site: str
    title: str
    url: str
    path: str
    pages: int
    matches: int
    score: float
    best: list[PageRow]


def search(
    site: str,
    words: str,
    *,
    limit: int = 10,
    pages: int = 3,
    subject: str | None = None,
    section: str | None = None,
    language: str | None = None,
    since: str | None = None,
    until: str | None = None,
    progress: Progress = silent,
) -> list[HitRow]:
    """The `limit` sections that best match all the words, each with its best `pages` pages.

    `site` may hold `*`, which stands for any text. A site's first search builds its index.
    """
    if not (1 <= limit <= 1000 and 0 <= pages <= 1000):
        raise SitegroveError("A search gives 1 to 1,000 hits, with up to 1,000 pages each.")
    if (code := language and language_code(language)) == "":
        raise SitegroveError(f"--language {language!r} is no code of ISO 639-1, such as en.")
    first, last = span_of(since, until, "--until")
    days = (first[:10], last[:10]) if since or until else None
    with open_store(progress) as store:
        entries = _entries(store.database, site)
        known = sorted({domain for entry in entries for domain in entry.properties["domains"]})
        if subject is not None and subject not in known:
            raise SitegroveError(f"--subject {subject!r} is none of {', '.join(known)}.")
        if len(entries) == 1:
            warn_if_partial(entries[0].info.site, entries[0].info.partial)
        elif partial := sum(bool(entry.info.partial) for entry in entries):
            message = f"Pages are missing from {partial:,} of {counted(len(entries), 'site')}."
            warnings.warn(f"{message} See `sitegrove sites`.", SitegroveWarning, stacklevel=2)
        wanted = Search(words, limit, pages, subject, section, code, days)
        hits = find_page_sets(store.database, entries, wanted, progress)
    return msgspec.convert(msgspec.to_builtins(hits), list[HitRow])


def _entries(database: Database, pattern: str) -> list[Entry]:
    if "*" not in pattern:
        return [find_entry(database, pattern, None)]
    stored = {entry.info.site: entry for entry in current_entries(database)}
    return [stored[name] for name in sites_meant(pattern, stored)]
