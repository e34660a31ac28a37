"""The JSON lines that advertools' crawler writes."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from lxml import html

from sitegrove_loaders.dates import end_of
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.indexing import read_rules
from sitegrove_loaders.parse.links import MAX_ANCHOR_LENGTH, MAX_LINKS
from sitegrove_loaders.parse.markup import MAX_TITLE_LENGTH
from sitegrove_loaders.parse.relations import read_relations
from sitegrove_loaders.parse.trails.declared import declared_trails
from sitegrove_loaders.records import Head, Link, Mark, Origin, Page, Redirect, Region, Trail
from sitegrove_loaders.sources.feed import Feed
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.sources.other_crawlers.rows import CrawlRows, miss_for, tidy
from sitegrove_loaders.tables import read_list
from sitegrove_loaders.urls import normalize, resolve

Fields = dict[str, Any]
_Line = tuple[int, int]  # a file's number, and a line's

# `@@` joins every list, but it also occurs inside addresses (`/@@view`).
_NEXT_URL = re.compile(r"@@(?=(?:https?|ftp|file)://)")
_NO_TRANSLATION = re.compile(
    r"\.(?:xml|rss|atom|json|md|pdf|ics)(?:\?|$)|[/?&](?:feeds?|rss2?|atom|oembed|wp-json)(?:[/?=]|$)"
)
_MOST_OTHER_ALTERNATES = 20
_LACKS = (
    "advertools keeps no markup, frames or links to PDF files: the tree cannot use nested lists, "
    "only breadcrumbs declared in JSON-LD give topics, and a noindex in a meta element is missed."
)


class Advertools:
    """The output files of a crawl. A file that was reused holds several."""

    def __init__(self, paths: Sequence[Path], location: str) -> None:
        self._paths, self._location = paths, location
        self._cut = False

    def sites(self, as_of: str | None = None) -> list[SourceSite]:
        """The hosts that have pages, largest first."""
        return self._survey(as_of, normalize)[0].sites()

    def read(self, options: SourceOptions, feed: Feed) -> Origin:
        """Give one site's records to the feed. The files are read twice, to keep memory flat."""
        feed.progress("Reading the crawl's lines")
        rows, best = self._survey(options.as_of, feed.address)

        def pages(urls: set[str]) -> Iterator[Page]:
            wanted = {best[url]: url for url in urls}
            for line, fields in self._rows():
                if url := wanted.get(line):
                    yield _page(url, fields, rows.pages[url], feed.ignored)

        if self._cut:
            feed.partial = "the last line of the file is cut short"
        return rows.read(options, feed, pages, (_LACKS,))

    def _survey(
        self, as_of: str | None, address: Callable[[str], str | None]
    ) -> tuple[CrawlRows, dict[str, _Line]]:
        """Every address, and the line of each page's newest capture."""
        limit = end_of(as_of) if as_of else "~"
        rows = CrawlRows("advertools", self._location)
        best: dict[str, _Line] = {}
        for line, fields in self._rows():
            url, time = address(_text(fields, "url")), rows.time(_text(fields, "crawl_time"))
            if not url or time > limit:
                continue
            hops = [*map(address, _NEXT_URL.split(_text(fields, "redirect_urls"))), url]
            reasons = iter(_text(fields, "redirect_reasons").split("@@"))
            for source, target in pairwise(hops):
                code = _status(next(reasons, ""))
                if source and target and source != target:
                    rows.others[source] = Redirect(source, target, code)
            status = _status(_text(fields, "status"))
            media = _header(fields, "Content-Type").lower()
            if status == 200 and ("html" in media or not media):
                if time >= rows.pages.get(url, ""):
                    rows.pages[url], best[url] = time, line
            else:
                rows.others[url] = miss_for(url, status, media, _text(fields, "errors"))
        return rows, best

    def _rows(self) -> Iterator[tuple[_Line, Fields]]:
        for number, path in enumerate(self._paths):
            broken, read = None, False
            for line, text in read_list(path):
                if broken:
                    raise broken
                try:
                    fields = json.loads(text)
                except (ValueError, RecursionError):
                    fields = None
                if isinstance(fields, dict) and "url" in fields:
                    read = True
                    yield (number, line), fields
                else:
                    broken = SourceError(
                        f'{path}, line {line}: not one JSON object with a "url", as advertools '
                        "writes on each line."
                    )
            if broken and not read:
                raise broken
            self._cut |= bool(broken)  # a crawl that is stopped leaves half a line


def _text(fields: Fields, *names: str) -> str:
    value = next((fields[name] for name in names if fields.get(name) is not None), "")
    if not isinstance(value, str | int | float) or value != value:  # pandas writes NaN for none
        return ""
    return unicodedata.normalize("NFC", str(value).encode(errors="replace").decode())


def _header(fields: Fields, name: str) -> str:
    return _text(fields, f"resp_headers_{name}", f"resp_headers_{name.lower()}")


def _status(text: str) -> int | None:
    found = re.fullmatch(r"\s*([0-9]{3})(?:\.0)?\s*", text)
    return int(found[1]) if found else None


def _page(url: str, fields: Fields, time: str, ignored: tuple[str, ...]) -> Page:
    def address(href: str) -> str | None:
        return resolve(url, href, ignored=ignored) if href else None

    def first(name: str) -> str:
        return tidy(_text(fields, name).partition("@@")[0], MAX_TITLE_LENGTH)

    rules = read_rules([], _header(fields, "X-Robots-Tag"))
    stated = read_relations(url, (), address, _header(fields, "Link"), address)
    heading = first("h1") or first("h2")
    head = Head(
        title=first("title") or heading,
        titled=bool(first("title")),
        heading=heading,
        h1=tidy(_text(fields, "h1").strip("@ \n\t").partition("@@")[0], MAX_TITLE_LENGTH),
        description=first("meta_desc"),
        canonical=address(first("canonical")) or stated.canonical,
        shared_as=address(first("og:url")),
        alternates=tuple(sorted({*_translations(url, fields, address), *stated.translations})),
        noindex=bool(rules.noindex),
        noindex_rule=rules.noindex,
        trails=_trails(fields, address),
    )
    lines = tuple(filter(None, map(tidy, _text(fields, "body_text").splitlines())))
    links = _links(fields, address)
    if rules.nofollow:
        links = tuple(link._replace(marks=link.marks | Mark.NOFOLLOW) for link in links)
    return Page(url, head, links, lines, captured_at=time)


def _translations(
    url: str, fields: Fields, address: Callable[[str], str | None]
) -> list[tuple[str, str]]:
    """advertools lists all alternates, and apart from them the codes of those that have one."""
    codes = [tidy(code).lower() for code in _text(fields, "alt_hreflang").split("@@")]
    urls = [address(href) for href in _text(fields, "alt_href").split("@@")]
    if len(urls) > len(codes):
        urls = [other for other in urls if other and not _NO_TRANSLATION.search(other)]

    def fit(start: int) -> int:
        """Templates write the translations in one run, which has the page and spells the codes."""
        run = urls[start : start + len(codes)]
        steps = (re.split(r"\W|_", (other or "").lower()) for other in run)
        return (url in run) + sum(c[:2] in words for c, words in zip(codes, steps, strict=True))

    fits = list(map(fit, range(min(len(urls) - len(codes) + 1, _MOST_OTHER_ALTERNATES))))
    if not fits or fits.count(max(fits)) > 1:
        return []
    pairs = zip(codes, urls[fits.index(max(fits)) :], strict=False)
    return [(code, other) for code, other in pairs if code and other]


def _links(fields: Fields, address: Callable[[str], str | None]) -> tuple[Link, ...]:
    hrefs = _NEXT_URL.split(_text(fields, "links_url"))[:MAX_LINKS]

    def beside(name: str) -> list[str]:
        values = _text(fields, name).split("@@")
        return values if len(values) == len(hrefs) else [""] * len(hrefs)

    # Each region has a list of its own. Menus lead a page, and its footer ends it.
    regions = [Region.CONTENT] * len(hrefs)
    for name, region in (
        ("header", Region.HEADER),
        ("footer", Region.FOOTER),
        ("nav", Region.NAVIGATION),
    ):
        left = Counter(_NEXT_URL.split(_text(fields, f"{name}_links_url")))
        for n in range(len(hrefs))[:: -1 if region == Region.FOOTER else 1]:
            if left[hrefs[n]] > 0:
                left[hrefs[n]] -= 1
                regions[n] = region
    links = []
    for href, anchor, nofollow, region in zip(
        hrefs, beside("links_text"), beside("links_nofollow"), regions, strict=True
    ):
        if url := address(href):
            marks = Mark.NOFOLLOW * (nofollow.lower() == "true") | Mark.FRAGMENT * ("#" in href)
            text = tidy(anchor, MAX_ANCHOR_LENGTH)
            links.append(Link(url, text, marks, region, slot=int(region), block=int(region)))
    return tuple(links)


def _trails(fields: Fields, address: Callable[[str], str | None]) -> tuple[Trail, ...]:
    """The declared trails. advertools flattens each script into keys such as `jsonld_1_@type`."""
    objects: dict[str, Fields] = {}
    for key, value in fields.items():
        if found := re.fullmatch(r"(jsonld_(?:\d+_)?(?:.*\.)?)([^.]+)", key):
            objects.setdefault(found[1], {})[found[2]] = value
    if not objects:
        return ()
    root = html.Element("html")
    root.append(html.Element("script", type="application/ld+json"))
    root[0].text = json.dumps([objects[prefix] for prefix in sorted(objects)])
    return tuple(declared_trails(root, address))[:4]
