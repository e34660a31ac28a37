"""Full-text search that returns a page set as one hit."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sitegrove.store.catalog import Entry, find_entry
from sitegrove.store.database import Database, Row, StoreError
from sitegrove.store.keys import Block, block_range
from sitegrove.store.search_index import index_snapshots
from sitegrove_loaders.language.tokens import Need, find_place, read_query, roots_of
from sitegrove_loaders.records import Progress
from sitegrove_loaders.typed import meant_urls
from sitegrove_loaders.urls import twin_key

# These two keep a query within Lucene's 1,024 clauses.
MAX_QUERY_LENGTH = 200
_SITES_AT_ONCE = 100
_SCORED_PAGES = 5
_BEFORE, _AFTER = 60, 100  # characters of a snippet, around the end of a match


@dataclass(frozen=True)
class Search:
    words: str
    limit: int = 10  # page sets
    pages: int = 3  # of each
    subject: str | None = None
    section: str | None = None  # a title, a path of titles or an address
    language: str | None = None
    days: tuple[str, str] | None = None  # the first and the last


@dataclass(frozen=True)
class FoundPage:
    url: str
    title: str
    snippet: str
    score: float
    language: str | None
    domain: str | None
    date: str | None


@dataclass(frozen=True)
class Hit:
    """A section that holds the words, or a single page that lies in no section but the root's."""

    site: str
    title: str
    url: str
    path: str
    pages: int
    matches: int
    score: float
    best: tuple[FoundPage, ...]


def find_page_sets(
    database: Database, entries: Sequence[Entry], search: Search, progress: Progress
) -> list[Hit]:
    """The best page sets of some sites' current snapshots. A page must hold every word."""
    needs = _needs(search.words)
    languages = index_snapshots(database, entries, progress)
    languages &= {search.language} if search.language else languages
    found = defaultdict(list)
    for row in database.read(
        "read/search",
        queries=list(_queries(needs, [entry.serial for entry in entries], sorted(languages))),
        best=max(search.limit, search.pages, _SCORED_PAGES),
        subject=search.subject,
        days=search.days,
    ):
        found[row["serial"]].append(row)

    sets = []
    for entry in entries:
        if (rows := found[entry.serial]) or len(entries) == 1:
            sets += _sets_of_site(database, entry, rows, search.section, len(entries) == 1)
    sets = sorted(sets, key=lambda s: (-_score(s), s["url"], s["site"]))[: search.limit]
    keys = [page["text"] for page_set in sets for page in page_set["best"][: search.pages]]
    texts = {row["key"]: row["body"] for row in database.read("read/texts", keys=keys)}

    # A site may have been switched meanwhile, which would leave its matches incomplete.
    watched = {page_set["site"] for page_set in sets} or {e.info.site for e in entries[:1]}
    now = [
        find_entry(database, e.info.site, None) if e.info.site in watched else e for e in entries
    ]
    if [entry.serial for entry in now] != [entry.serial for entry in entries]:
        return find_page_sets(database, now, search, progress)

    def shown(page: Row) -> FoundPage:
        snippet = _snippet(texts[page["text"]], needs, page["language"] or "")
        facts = {field: page[field] for field in ("url", "title", "language", "domain", "date")}
        return FoundPage(**facts, snippet=snippet, score=round(page["score"], 3))

    return [
        Hit(
            **{
                name: page_set[name]
                for name in ("site", "title", "url", "path", "pages", "matches")
            },
            score=round(_score(page_set), 3),
            best=tuple(map(shown, page_set["best"][: search.pages])),
        )
        for page_set in sets
    ]


def _needs(words: str) -> list[Need]:
    if len(words) > MAX_QUERY_LENGTH:
        raise StoreError(f"A search takes up to {MAX_QUERY_LENGTH} characters.")
    if not (needs := read_query(words)):
        raise StoreError("Give at least one word to search for.")
    return needs


def _queries(needs: list[Need], serials: list[int], languages: list[str]) -> Iterator[str]:
    """In Lucene's syntax. A word has another root in each language. No token holds a quote."""
    for language in languages:
        clauses = [f'+_language:"{language}"^0']
        for need in needs:
            forms = [f'_title:"{phrase}"^3 _forms:"{phrase}"' for phrase in need.phrases]
            roots = [f'_roots:"{root}"' for root in roots_of(need.word, language).split()]
            clauses.append(f"+({' '.join(forms + roots)})")
        for start in range(0, len(serials), _SITES_AT_ONCE):
            sites = " ".join(map(str, serials[start : start + _SITES_AT_ONCE]))
            yield " ".join([f"+_serial:({sites})^0", *clauses])


def _sets_of_site(
    database: Database, entry: Entry, found: list[Row], typed: str | None, is_alone: bool
) -> list[Row]:
    start, end = block_range(entry.serial, Block.SECTION)
    sections = database.read("read/sections", start=start, end=end)[0]["sections"]
    inside = {section["key"] for section in sections}
    if typed is not None:
        inside = _sections_within(sections, typed, entry.info.root)
        if is_alone and not inside:
            raise StoreError(
                f"{entry.info.site} has no section {typed!r}. `sitegrove tree` lists its sections."
            )
    kept = [row for row in found if row["section"] in inside]
    return [page_set | {"site": entry.info.site} for page_set in _page_sets(sections, kept, inside)]


def _sections_within(sections: list[Row], typed: str, root: str) -> set[int]:
    """The sections with that title, path or address, and all below them."""
    addresses, inside = set(map(twin_key, meant_urls(root, typed))), set()
    for section in sections:
        names = (section["title"].casefold(), section["path"].casefold())
        is_meant = typed.casefold() in names or twin_key(section["url"] or root) in addresses
        if is_meant or section["parent"] in inside:
            inside.add(section["key"])
    return inside


def _page_sets(sections: list[Row], found: list[Row], inside: set[int]) -> list[Row]:
    """Group matches under the highest section below the root of which half the pages match."""
    matches = Counter({row["section"]: row["matches"] for row in found})
    for section in reversed(sections):
        matches[section["parent"]] += matches[section["key"]]
    dense: dict[int, int] = {}
    for section in sections[1:]:
        if section["parent"] in dense:
            dense[section["key"]] = dense[section["parent"]]
        elif section["key"] in inside and 2 * matches[section["key"]] >= section["pages"]:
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


def _snippet(text: str, needs: list[Need], language: str) -> str:
    start = max(0, find_place(text, needs, language) - _BEFORE)
    end = start + _BEFORE + _AFTER
    return "…" * (start > 0) + " ".join(text[start:end].split()) + "…" * (end < len(text))
