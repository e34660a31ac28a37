"""Screaming Frog's Internal All and All Inlinks exports, together or alone."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.indexing import ALL_ROBOTS, read_rules
from sitegrove_loaders.parse.links import MAX_ANCHOR_LENGTH, MAX_LINKS
from sitegrove_loaders.parse.markup import MAX_TITLE_LENGTH
from sitegrove_loaders.records import Head, Link, Mark, Miss, Origin, Page, Redirect, Region
from sitegrove_loaders.sources.feed import Feed
from sitegrove_loaders.sources.mirror.names import known_type
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.sources.other_crawlers.frog_columns import (
    LINK_TABLE,
    PAGE_TABLE,
    read_export,
)
from sitegrove_loaders.sources.other_crawlers.rows import CrawlRows, miss_for, tidy
from sitegrove_loaders.tables import Columns, Row, has_columns
from sitegrove_loaders.urls import host_of, normalize

_HYPERLINK = re.compile(r"h?[iy]per|a?href$|$|collegamento")  # Hyperlink, Hyperlien, Hipervínculo
_REDIRECT = re.compile(r"redire|leitung|reindirizz")
_CANONICAL = re.compile(r"[ck]an[oó]ni")
_REGIONS = {
    name: region
    for region, names in {
        Region.NAVIGATION: ("navigation", "navegación", "navigazione"),
        Region.HEADER: ("header", "en-tête", "cabecera", "encabezado", "kopfzeile", "intestazione"),
        Region.FOOTER: ("footer", "pied de page", "pie de página", "fußzeile", "piè di pagina"),
        Region.ASIDE: ("aside", "sidebar", "barre latérale", "barra lateral", "seitenleiste"),
    }.items()
    for name in names
}
_PAGE_ORDER = [Region.HEADER, Region.NAVIGATION, Region.CONTENT, Region.ASIDE, Region.FOOTER]
_POSITION = re.compile(r"\[(\d{1,9})\]")
_ITEM = re.compile(r"/li(?:\[[^\]/]*\])?(?=/)")
_NO_TEXT = (
    "Screaming Frog's files hold no body text or breadcrumbs: subjects rest on titles, headings "
    "and descriptions, word counts are too low, and there are no topics from trails."
)
_NO_LINKS = "Without the All Inlinks export there are no links, so the tree follows the folders."
_NO_PAGES = "Without the Internal All export there are no titles, and subjects are unknown."


class _Place(NamedTuple):
    """A link as its row gives it. Equal ones are stored once, since menus repeat."""

    url: str
    anchor: str
    marks: int
    region: Region
    path: str


class ScreamingFrog:
    """The exports of one crawl."""

    def __init__(self, paths: Sequence[Path], location: str, columns: Columns) -> None:
        self._location, self._columns = location, columns
        self._link_files = [path for path in paths if has_columns(path, columns, LINK_TABLE)]
        self._page_files = [path for path in paths if path not in self._link_files]

    def sites(self, as_of: str | None = None) -> list[SourceSite]:
        """The hosts that have pages, largest first."""
        return self._load(normalize).rows.sites()

    def read(self, options: SourceOptions, feed: Feed) -> Origin:
        """Give one site's records to the feed."""
        if options.as_of:
            raise SourceError(f"{self._location} is one crawl: leave out --as-of.")
        feed.progress("Reading the tables")
        crawl = self._load(feed.address)
        notes = [_NO_TEXT, *[_NO_LINKS] * (not crawl.links), *[_NO_PAGES] * (not crawl.heads)]
        return crawl.rows.read(options, feed, crawl.pages, tuple(notes))

    def _load(self, address: Callable[[str], str | None]) -> _Crawl:
        crawl = _Crawl(CrawlRows("screaming-frog", self._location), address)
        for path in self._page_files:
            crawl.add_pages(read_export(path, self._columns, PAGE_TABLE))
        for path in self._link_files:
            crawl.add_links(read_export(path, self._columns, LINK_TABLE))
        if self._link_files and not crawl.links:
            raise SourceError(f"{self._link_files[0]} has no row whose Type is Hyperlink.")
        crawl.finish()
        return crawl


class _Crawl:
    def __init__(self, rows: CrawlRows, address: Callable[[str], str | None]) -> None:
        self.rows = rows
        self.heads: dict[str, Page] = {}
        self.links: dict[str, list[_Place]] = {}
        self._address = address
        self._places: dict[_Place, _Place] = {}
        self._answers: dict[str, tuple[int | None, str]] = {}
        self._moves: dict[str, str] = {}
        self._canonicals: dict[str, str] = {}
        self._start: str | None = None

    def add_pages(self, table: Iterable[Row]) -> None:
        for row in table:
            if not (url := self._address(row["Address"])):
                continue
            status, media = _status(row), row["Content Type"].lower()
            target = self._address(row["Redirect URL"])
            if status == 200 and ("html" in media or not (media or _is_file(url))):
                self.heads.setdefault(url, self._page(url, row, target))
                self.rows.pages.setdefault(url, self.rows.time(row["Crawl Timestamp"]))
                if row["Crawl Depth"] in ("0", "0.0"):
                    self._start = self._start or url
            elif target and status and 300 <= status < 400:
                self.rows.others.setdefault(url, Redirect(url, target, status))
            else:
                self.rows.others.setdefault(url, miss_for(url, status, media, row["Status"]))

    def _page(self, url: str, row: Row, refresh: str | None) -> Page:
        title, description, *headings = (
            tidy(row[name], MAX_TITLE_LENGTH)
            for name in ("Title 1", "Meta Description 1", "H1-1", "H1-2", "H2-1", "H2-2")
        )
        heading = next(filter(None, headings), "")
        rules = read_rules([(ALL_ROBOTS, row["Meta Robots 1"])], row["X-Robots-Tag 1"])
        head = Head(
            title=title or heading,
            titled=bool(title) or "Title 1" not in row.cells,
            heading=heading,
            h1=(headings[0] or headings[1]) if "H1-1" in row.cells else None,
            description=description,
            language=tidy(row["Language"], 35).lower(),
            canonical=self._address(row["Canonical Link Element 1"]),
            noindex=bool(rules.noindex),
            noindex_rule=rules.noindex,
            next=self._address(row['rel="next" 1']),
            previous=self._address(row['rel="prev" 1']),
        )
        lines = tuple(dict.fromkeys(filter(None, (heading or title, description, *headings))))
        return Page(url, head, (), lines, refresh if refresh != url else None)

    def add_links(self, table: Iterable[Row]) -> None:
        for row in table:
            source, target = self._address(row["Source"]), self._address(row["Destination"])
            if not (source and target):
                continue
            kind = unicodedata.normalize("NFKC", row["Type"]).lower()
            if _REDIRECT.search(kind) and "script" not in kind:
                self._moves.setdefault(source, target)
            elif _CANONICAL.search(kind):
                self._canonicals.setdefault(source, target)
            elif _HYPERLINK.match(kind) or "frame" in kind:
                place = _place(target, row, kind)
                self.links.setdefault(source, []).append(self._places.setdefault(place, place))
            else:
                continue
            if target not in self._answers:
                self._answers[target] = _status(row), row["Status"]

    def finish(self) -> None:
        """Add what only the links tell of, and put the crawl's start first."""
        pages, others = self.rows.pages, self.rows.others
        for url in sorted(self.links.keys() - others.keys()):
            pages.setdefault(url, "")
        for url, target in self._moves.items():  # the table of pages may lack the targets
            if isinstance(miss := others.get(url), Miss) and miss.status in range(300, 400):
                others[url] = Redirect(url, target, miss.status)
        hosts = set(map(host_of, pages))
        for url, (status, message) in sorted(self._answers.items()):
            if url in pages or url in others or host_of(url) not in hosts:
                continue
            if url in self._moves:
                others[url] = Redirect(url, self._moves[url], status or 301)
            elif status == 200 and not _is_file(url):
                pages[url] = ""
            else:
                others[url] = miss_for(url, status, "", message)
        if self._start:
            self.rows.pages = {self._start: pages[self._start], **pages}

    def pages(self, urls: set[str]) -> Iterator[Page]:
        for url in sorted(urls):
            page = self.heads.get(url) or Page(url, Head())
            links = _lay_out(self.links.get(url, [])[:MAX_LINKS])
            head = replace(page.head, canonical=page.head.canonical or self._canonicals.get(url))
            yield replace(page, head=head, links=links, captured_at=self.rows.pages[url])


def _status(row: Row) -> int | None:
    status = row.whole("Status Code")
    if status is not None and status > 999:
        raise row.error("Status Code", "an HTTP status")
    return status


def _is_file(url: str) -> bool:
    media = known_type(url.partition("?")[0].split("/", 3)[3])
    return bool(media) and "html" not in media


def _place(url: str, row: Row, kind: str) -> _Place:
    anchor, path = tidy(row["Anchor"], MAX_ANCHOR_LENGTH), row["Link Path"][:2000]
    relations = row["Rel"].lower().split()
    nofollow = row["Follow"].lower() in ("false", "faux", "falsch", "falso", "0")
    marks = (
        Mark.FRAME * ("frame" in kind)
        | Mark.NOFOLLOW * (nofollow or "nofollow" in relations)
        | Mark.UP * ("up" in relations)
        | Mark.NEXT * ("next" in relations)
        | Mark.PREVIOUS * ("prev" in relations)
        | Mark.FRAGMENT * ("#" in row["Destination"])
        | Mark.IMAGE * bool(row["Alt Text"] and not anchor)
        | Mark.HEADING * bool(re.search(r"/h[1-6]\b", path))
    )
    region = _REGIONS.get(row["Link Position"].lower(), Region.CONTENT)
    return _Place(url, anchor or tidy(row["Alt Text"], MAX_ANCHOR_LENGTH), marks, region, path)


def _lay_out(places: list[_Place]) -> tuple[Link, ...]:
    """A page's links in about the order of the page, with the lists that their XPaths show."""
    links: list[Link] = []
    blocks: dict[str, int] = {}
    leaders: dict[str, int] = {}
    for place in sorted(places, key=lambda p: (_PAGE_ORDER.index(p.region), _shape(p.path)[0], p)):
        _, slot, items = _shape(place.path)
        holder = (items[0] if items else place.path).rpartition("/")[0]
        block = blocks.setdefault(holder, len(blocks))
        under = leaders.get(items[-2], -1) if len(items) > 1 else -1
        leads = bool(items) and leaders.setdefault(items[-1], len(links)) == len(links)
        marks, depth = place.marks | Mark.LEADS * leads, min(len(items), 255)
        links.append(Link(place.url, place.anchor, marks, place.region, slot, block, depth, under))
    return tuple(links)


@lru_cache(maxsize=1 << 14)
def _shape(path: str) -> tuple[str, int, tuple[str, ...]]:
    """An XPath's place in the order, its slot in the template, and the list items around it."""
    order = _POSITION.sub(lambda position: f"[{position[1]:0>9}]", path)
    slot = zlib.crc32(_POSITION.sub("", path).encode())
    return order, slot, tuple(path[: item.end()] for item in _ITEM.finditer(path))
