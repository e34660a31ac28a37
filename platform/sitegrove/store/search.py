"""Full-text search that returns a page set as one hit."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from sitegrove.store.catalog import Entry, find_entry
from sitegrove.store.database import Database, Row, StoreError, Transaction, run
from sitegrove.store.keys import Block, block_range, first_key
from sitegrove_loaders.records import Progress

MAX_QUERY_LENGTH = 200  # keeps a query within Lucene's 1,024 clauses
_UNSPACED = "\u3040-\u309f\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # a token a character
_WORD = re.compile(f'(?P<unspaced>[{_UNSPACED}]+)|[^\\s"\\\\{_UNSPACED}]+')
_CORE = re.compile(r"[^\W_](.*[^\W_])?")
_INDEXED_AT_ONCE = 1_000
_SCORED_PAGES = 5
_BEFORE, _AFTER = 50, 110  # characters of a snippet


@dataclass(frozen=True)
class FoundPage:
    url: str
    title: str
    snippet: str
    score: float


@dataclass(frozen=True)
class Hit:
    """A section that holds the words, or a single page that lies in no section but the root's."""

    title: str
    url: str
    path: str
    pages: int
    matches: int
    score: float
    best: tuple[FoundPage, ...]


def find_page_sets(
    database: Database, name: str, words: str, limit: int, pages: int, progress: Progress
) -> list[Hit]:
    """The best `limit` page sets, each with its best `pages` pages. A page must hold every word."""
    required = _required(words)
    entry = find_entry(database, name, None)
    _index(database, entry, progress)
    clauses = (" ".join(f'title:"{p}"^3 body:"{p}"' for p in phrases) for phrases in required)
    lucene = " ".join([f"+serial:{entry.serial}^0", *(f"+({clause})" for clause in clauses)])
    found = database.read("read/search", lucene=lucene, best=max(limit, pages, _SCORED_PAGES))
    start, end = block_range(entry.serial, Block.SECTION)
    sections = database.read("read/sections", start=start, end=end)[0]["sections"]

    sets = sorted(_page_sets(sections, found), key=lambda s: (-_score(s), s["url"]))[:limit]
    keys = [page["text"] for page_set in sets for page in page_set["best"][:pages]]
    texts = {row["key"]: row["body"] for row in database.read("read/texts", keys=keys)}
    if find_entry(database, name, None).serial != entry.serial:  # it was switched meanwhile
        return find_page_sets(database, name, words, limit, pages, progress)
    any_phrase = re.compile("|".join(re.escape(p) for each in required for p in each), re.I)

    def shown(page: Row) -> FoundPage:
        snippet = _snippet(texts[page["text"]], any_phrase)
        return FoundPage(page["url"], page["title"], snippet, round(page["score"], 3))

    return [
        Hit(
            **{field: page_set[field] for field in ("title", "url", "path", "pages", "matches")},
            score=round(_score(page_set), 3),
            best=tuple(map(shown, page_set["best"][:pages])),
        )
        for page_set in sets
    ]


def _required(words: str) -> list[list[str]]:
    """Groups of phrases, one of each of which must occur. None holds a quote or a backslash.

    Chinese is typed without spaces, so each character must occur beside one of its neighbours.

    >>> _required('"cup" 足球赛')
    [['cup'], ['足球'], ['足球', '球赛'], ['球赛']]
    """
    if len(words) > MAX_QUERY_LENGTH:
        raise StoreError(f"A search takes up to {MAX_QUERY_LENGTH} characters.")
    groups: list[list[str]] = []
    for word in _WORD.finditer(words):
        if word["unspaced"] and len(word[0]) > 2:
            pairs = [first + second for first, second in pairwise(word[0])]
            groups.extend(pairs[max(0, n - 1) : n + 1] for n in range(len(word[0])))
        elif core := _CORE.search(word[0]):
            groups.append([core[0]])
    if not groups:
        raise StoreError("Give at least one word to search for.")
    return groups


def _index(database: Database, entry: Entry, progress: Progress) -> None:
    """Index what earlier searches have not."""
    first, total = first_key(entry.serial, Block.PAGE), entry.all_pages

    def index_from(transaction: Transaction, done: int) -> None:
        end = min(total, done + _INDEXED_AT_ONCE)
        if run(transaction, "write/mark_searched", serial=entry.serial, searched=end):
            keys = {"start": first + done, "end": first + end}
            run(transaction, "write/index_texts", serial=entry.serial, **keys)

    for done in range(entry.searched, total, _INDEXED_AT_ONCE):
        progress(f"Indexing for the first search: {done:,} of {total:,} pages")
        database.transact(partial(index_from, done=done))
    database.read("schema/await_index", name="sitegrove_text")


def _page_sets(sections: list[Row], found: list[Row]) -> list[Row]:
    """Group matches under the highest section below the root of which half the pages match."""
    matches = Counter({row["section"]: row["matches"] for row in found})
    for section in reversed(sections):
        matches[section["parent"]] += matches[section["key"]]
    dense: dict[int, int] = {}
    for section in sections[1:]:
        if section["parent"] in dense:
            dense[section["key"]] = dense[section["parent"]]
        elif 2 * matches[section["key"]] >= section["pages"]:
            dense[section["key"]] = section["key"]
    groups = defaultdict(list)
    for row in found:
        groups[dense.get(row["section"], row["section"])].append(row)

    sets = []
    for number, section in enumerate(sections):
        rows = groups[section["key"]]
        best = sorted((p for row in rows for p in row["best"]), key=lambda p: -p["score"])
        if number == 0:
            sets += [page | {"path": "", "pages": 1, "matches": 1, "best": [page]} for page in best]
        elif rows:
            sets.append(section | {"matches": sum(row["matches"] for row in rows), "best": best})
    return sets


def _score(page_set: Row) -> float:
    """Each further page counts half as much, so that size alone does not win."""
    best = page_set["best"][:_SCORED_PAGES]
    return float(sum(page["score"] / 2**rank for rank, page in enumerate(best)))


def _snippet(text: str, any_phrase: re.Pattern[str]) -> str:
    place = match.start() if (match := any_phrase.search(text)) else 0
    start, end = max(0, place - _BEFORE), place + _AFTER
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
