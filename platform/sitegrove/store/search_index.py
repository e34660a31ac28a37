"""The full-text index. A snapshot enters it at its first search, which keeps it off the load."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from sitegrove.store.catalog import Entry
from sitegrove.store.database import Database, Row, Transaction, run
from sitegrove.store.keys import Block, first_key
from sitegrove.store.schema import change_schema
from sitegrove_loaders.language.tokens import forms_of, roots_of
from sitegrove_loaders.records import Progress

_AT_ONCE = 500  # pages


def index_snapshots(database: Database, entries: Sequence[Entry], progress: Progress) -> set[str]:
    """Index what earlier searches have not. Returns the languages of the snapshots' pages."""
    languages = {code for entry in entries for code in entry.properties.get("_languages", ())}
    if left := [entry for entry in entries if _indexed(entry) < entry.all_pages]:
        change_schema(database, "schema/search_index")
    for entry in left:
        first, total = first_key(entry.serial, Block.PAGE), entry.all_pages
        for done in range(_indexed(entry), total, _AT_ONCE):
            progress(f"Indexing {entry.info.site} for search: {done:,} of {total:,} pages")
            end = min(total, done + _AT_ONCE)
            pages = database.read("read/page_texts", start=first + done, end=first + end)
            found = {page["language"] for page in pages}
            database.transact(partial(_write, entry.serial, end, list(map(_row, pages)), found))
            languages |= found
    database.read("schema/await_index", name="sitegrove_words")
    return languages


def _indexed(entry: Entry) -> int:
    return int(entry.properties.get("_indexed", 0))


def _row(page: Row) -> list[object]:
    title, body, language = page["title"], page["body"], page["language"]
    roots = roots_of(f"{title}\n{body}", language)
    return [page["key"], language, forms_of(title), forms_of(body), roots]


def _write(
    serial: int, end: int, rows: list[list[object]], languages: set[str], transaction: Transaction
) -> None:
    if run(transaction, "write/mark_indexed", serial=serial, end=end, languages=list(languages)):
        run(transaction, "write/index_texts", serial=serial, rows=rows)
