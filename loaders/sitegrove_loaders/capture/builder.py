"""Collects a source's records, and makes the Capture."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

from sitegrove_loaders.blocks import Blocks
from sitegrove_loaders.capture import text
from sitegrove_loaders.capture.addresses import Addresses, Seen, redirect_ends, sort_out
from sitegrove_loaders.capture.aliases import with_aliases
from sitegrove_loaders.capture.asides import pack_asides
from sitegrove_loaders.capture.completeness import judge_completeness
from sitegrove_loaders.capture.copies import find_copies
from sitegrove_loaders.capture.copies.parsed import Parsed
from sitegrove_loaders.capture.facts import Capture, PageFacts
from sitegrove_loaders.capture.indexable import judge_indexing
from sitegrove_loaders.capture.link_log import LinkLog
from sitegrove_loaders.capture.links import TEMPLATE_PAGES, merge_links
from sitegrove_loaders.capture.occurrences import renumber
from sitegrove_loaders.capture.production import find_production
from sitegrove_loaders.capture.respelling import respell_head
from sitegrove_loaders.capture.sessions import find_sessions
from sitegrove_loaders.capture.short_pages import read_short_pages
from sitegrove_loaders.capture.spool import Spool
from sitegrove_loaders.capture.stand_ins import find_stand_ins, set_aside
from sitegrove_loaders.capture.template import READING, SiteText
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.language.detection import Guess, guess_language, settle_languages
from sitegrove_loaders.records import (
    Crumb,
    Head,
    Listed,
    Miss,
    Origin,
    Page,
    Probe,
    Record,
    Redirect,
    Signs,
)
from sitegrove_loaders.urls import MAX_URL_LENGTH, without_index_file

_PAGES_AT_ONCE = 64


class CaptureBuilder:
    """Takes records in any order. Links go into arrays and text to disk as they come."""

    def __init__(self) -> None:
        self._arrival: dict[str, int] = {}
        self._pages: list[PageFacts] = []
        self._signs: list[Signs] = []
        self._probes: list[Probe] = []
        self._crumbs: dict[Crumb, Crumb] = {}
        self._refreshes: dict[str, str] = {}
        self._redirects: dict[str, Redirect] = {}
        self._misses: dict[str, Miss] = {}
        self._listed: set[str] = set()
        self._listed_alternates: dict[str, set[tuple[str, str]]] = {}
        self._lines = Spool()
        self._text = SiteText()
        self._links = LinkLog()

    def __len__(self) -> int:
        return len(self._arrival)

    def add(self, record: Record) -> None:
        """A page outranks any other record of its URL; otherwise the first one stands."""
        if isinstance(record, Page):
            if len(record.url) > MAX_URL_LENGTH:
                self._listed.add(record.url)  # it is listed among the failures
            elif record.url not in self._arrival:
                self._add_page(record)
        elif isinstance(record, Redirect):
            self._redirects.setdefault(record.url, record)
        elif isinstance(record, Probe):
            self._probes.append(record)
        elif isinstance(record, Listed):
            self._listed.add(record.url)
            if record.alternates:
                self._listed_alternates.setdefault(record.url, set()).update(record.alternates)
        else:
            self._misses.setdefault(record.url, record)

    def _add_page(self, page: Page) -> None:
        self._arrival[page.url] = len(self._arrival)
        head, share = page.head, self._crumbs.setdefault  # most crumbs stand on many pages
        if head.trails:
            trails = (t._replace(crumbs=tuple(map(share, t.crumbs, t.crumbs))) for t in head.trails)
            head = replace(head, trails=tuple(trails))
        self._pages.append(
            PageFacts(
                page.url,
                head,
                captured_at=page.captured_at,
                body_hash=page.body_hash,
                saved=page.saved,
                published=page.published,
                modified=page.modified,
            )
        )
        self._lines.append("\n".join(page.lines))
        self._text.add(page.blocks or Blocks.of_lines(page.lines))
        self._links.add(page.links)
        self._signs.append(page.signs._replace(scripted=(), pictures=()))
        if page.refresh:
            self._refreshes[page.url] = page.refresh

    def finish(self, origin: Origin) -> Capture:
        """Make the Capture. This uses the builder up."""
        if not self._arrival:
            raise SourceError(f"No HTML page was found in {origin.location}.")
        origin = self._drop_session_ids(self._read_as_one_site(origin))
        site = self._parsed(origin, seen := self._seen())
        if stand_ins := find_stand_ins(site, self._signs, self._probes, seen.redirects):
            site = self._parsed(origin, seen := set_aside(site, seen, stand_ins))
        found = sort_out(origin, seen, find_copies(site))
        root = found.end[origin.root]
        if root >= len(found.pages):
            root = min(range(len(found.pages)), key=lambda n: _distance_from_top(found.pages[n]))
        for url in found.pages:
            number = self._arrival[url]
            self._pages[number] = with_aliases(
                self._pages[number], origin, seen, found, self._listed_alternates
            )
        pages, texts = self._finish_pages(found)
        pages = read_short_pages(pages, lambda n: self._lines_of(self._arrival[found.pages[n]]))
        occurrences, anchors, copy_links = renumber(self._links, self._arrival, found, root)
        inside = [*found.pages, *(resource.url for resource in found.resources)]
        capture = Capture(
            origin=replace(origin, root=found.pages[root]),
            root=root,
            pages=pages,
            resources=tuple(found.resources),
            outside=tuple(found.outside),
            anchors=anchors,
            occurrences=occurrences,
            links=merge_links(occurrences, inside),
            texts=texts,
            copy_links=copy_links,
            reading=READING,
        )
        return judge_completeness(judge_indexing(capture))

    def _read_as_one_site(self, origin: Origin) -> Origin:
        """In a build or a staging copy, take the production site's addresses for its own."""
        production = find_production(origin, {page.url: page.head for page in self._pages})
        if production is None:
            return origin
        self._pages = [replace(page, head=production.local_head(page.head)) for page in self._pages]
        if not production.is_mistake:
            self._respell_targets(production.local)
        return replace(origin, notes=(*origin.notes, production.note))

    def _lines_of(self, number: int) -> list[str]:
        return self._lines[number].split("\n")

    def _drop_session_ids(self, origin: Origin) -> Origin:
        """Of the pages that differ in a session id alone, the latest stands for all."""
        met = {*self._arrival, *self._links.urls, *self._redirects, *self._misses, *self._listed}
        plain = find_sessions(self._parsed(origin, self._seen()), self._signs, met)
        if not plain:
            return origin

        def spell(url: str) -> str:
            return plain.get(url, url)

        ranked = sorted(self._arrival.values(), key=lambda n: _freshness(self._pages[n]))
        self._pages = [
            replace(page, url=spell(page.url), head=respell_head(page.head, spell))
            for page in self._pages
        ]
        self._arrival = {self._pages[number].url: number for number in ranked}
        self._respell_targets(spell)
        self._refreshes = {spell(url): target for url, target in sorted(self._refreshes.items())}
        hops = (
            (spell(url), spell(hop.target), hop) for url, hop in sorted(self._redirects.items())
        )
        self._redirects = {url: Redirect(url, to, hop.status) for url, to, hop in hops if url != to}
        misses = sorted(self._misses.values(), key=lambda miss: (miss.status or 0, miss.url))
        self._misses = {spell(miss.url): replace(miss, url=spell(miss.url)) for miss in misses}
        return replace(origin, root=spell(origin.root), location=spell(origin.location))

    def _respell_targets(self, spell: Callable[[str], str]) -> None:
        self._links.respell(spell)
        self._listed = set(map(spell, self._listed))
        self._refreshes = {url: spell(target) for url, target in self._refreshes.items()}
        self._listed_alternates = {
            spell(url): {(code, spell(other)) for code, other in alternates}
            for url, alternates in self._listed_alternates.items()
        }

    def _seen(self) -> Seen:
        return Seen(
            heads={url: self._pages[number].head for url, number in self._arrival.items()},
            refreshes=self._refreshes,
            redirects=self._redirects,
            misses={url: miss for url, miss in self._misses.items() if url not in self._arrival},
            linked=self._links.urls,
            listed=self._listed,
        )

    def _parsed(self, origin: Origin, seen: Seen) -> Parsed:
        ends = redirect_ends(seen)
        return Parsed(
            origin,
            urls=[page.url for page in self._pages],
            heads=[page.head for page in self._pages],
            order=[self._arrival[url] for url in sorted(seen.heads) if url not in seen.refreshes],
            lines=self._lines_of,
            links=self._links,
            listed=self._listed,
            leads_to=lambda url: ends.get(url, url),
        )

    def _finish_pages(self, found: Addresses) -> tuple[tuple[PageFacts, ...], Spool]:
        """Each step takes many pages in a row, for the same reason as in `parse/page.py`."""
        numbers = [self._arrival[url] for url in found.pages]
        descriptions = Counter(self._pages[number].head.description for number in numbers)
        own = {text for text, pages in descriptions.items() if pages < TEMPLATE_PAGES}
        remaining, texts = self._text.main_texts(numbers), Spool()
        guesses: list[Guess] = []
        for start in range(0, len(numbers), _PAGES_AT_ONCE):
            batch = numbers[start : start + _PAGES_AT_ONCE]
            mains = list(islice(remaining, len(batch)))
            heads, bodies = [self._pages[n].head for n in batch], [main.text for main in mains]
            guesses += map(_guess_language, heads, bodies)
            described = (head.description if head.description in own else "" for head in heads)
            abstracts = list(map(text.abstract_of, bodies, described))
            asides = list(map(pack_asides, map(self._lines_of, batch), bodies))
            for number, main, abstract, aside in zip(batch, mains, abstracts, asides, strict=True):
                texts.append(main.text)
                self._pages[number] = replace(
                    self._pages[number],
                    abstract=abstract,
                    words=text.count_words(main.text),
                    content_hash=text.digest(main.text),
                    headline=main.headline,
                    shapes=main.shapes,
                    asides=aside,
                )
        for number, language in zip(numbers, settle_languages(guesses), strict=True):
            self._pages[number] = replace(self._pages[number], language=language)
        return tuple(self._pages[number] for number in numbers), texts


def _guess_language(head: Head, body: str) -> Guess:
    return guess_language(body or head.title, head.language, f"{head.title} {head.description}")


def _freshness(page: PageFacts) -> tuple[str, str]:
    return page.captured_at, page.url


def _distance_from_top(url: str) -> tuple[int, int, str]:
    folder = without_index_file(url)
    return folder.count("/"), len(folder), url
