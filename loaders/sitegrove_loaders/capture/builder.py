"""Collects a source's records, and makes the Capture."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from sitegrove_loaders.capture import text
from sitegrove_loaders.capture.addresses import Addresses, sort_out
from sitegrove_loaders.capture.facts import OCCURRENCE, Capture, PageFacts, Rows
from sitegrove_loaders.capture.indexable import judge_indexing
from sitegrove_loaders.capture.links import mark_templates, merge_links
from sitegrove_loaders.capture.spool import Spool
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.language.detection import guess_language, settle_languages
from sitegrove_loaders.records import Crumb, Link, Listed, Miss, Origin, Page, Record, Redirect
from sitegrove_loaders.urls import MAX_URL_LENGTH, without_index_file

_LAYOUT = Link._fields[2:]  # the fields after `url` and `anchor` are stored as they are


class _Numbers(dict[str, int]):
    """Numbers strings in the order of their first look-up."""

    def __missing__(self, key: str) -> int:
        number = self[key] = len(self)
        return number


class CaptureBuilder:
    """Takes records in any order. Links go into arrays and text to disk as they come."""

    def __init__(self) -> None:
        self._arrival: dict[str, int] = {}
        self._pages: list[PageFacts] = []
        self._crumbs: dict[Crumb, Crumb] = {}
        self._contents: dict[str, Hashable] = {}
        self._refreshes: dict[str, str] = {}
        self._redirects: dict[str, Redirect] = {}
        self._misses: dict[str, Miss] = {}
        self._listed: set[str] = set()
        self._listed_alternates: dict[str, set[tuple[str, str]]] = {}
        self._lines = text.Lines()
        self._urls, self._anchors = _Numbers(), _Numbers()
        self._link_counts = array("q")
        self._columns = {
            name: array(OCCURRENCE[name].char) for name in ("target", "anchor", *_LAYOUT)
        }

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
        elif isinstance(record, Listed):
            self._listed.add(record.url)
            if record.alternates:
                self._listed_alternates.setdefault(record.url, set()).update(record.alternates)
        else:
            self._misses.setdefault(record.url, record)

    def _add_page(self, page: Page) -> None:
        self._arrival[page.url] = len(self._arrival)
        share = self._crumbs.setdefault  # most crumbs stand on many pages
        trails = (
            t._replace(crumbs=tuple(map(share, t.crumbs, t.crumbs))) for t in page.head.trails
        )
        head = replace(page.head, trails=tuple(trails))
        self._pages.append(
            PageFacts(
                page.url,
                head,
                captured_at=page.captured_at,
                body_hash=page.body_hash,
                saved=page.saved,
            )
        )
        self._contents[page.url] = (page.head.title, self._lines.add(page.lines), len(page.links))
        if page.refresh:
            self._refreshes[page.url] = page.refresh
        self._link_counts.append(len(page.links))
        if page.links:
            urls, anchors, *layout = zip(*page.links, strict=True)
            self._columns["target"].extend(map(self._urls.__getitem__, urls))
            self._columns["anchor"].extend(map(self._anchors.__getitem__, anchors))
            for name, values in zip(_LAYOUT, layout, strict=True):
                self._columns[name].extend(values)

    def finish(self, origin: Origin) -> Capture:
        """Make the Capture. This uses the builder up."""
        if not self._arrival:
            raise SourceError(f"No HTML page was found in {origin.location}.")
        misses = {url: miss for url, miss in self._misses.items() if url not in self._arrival}
        found = sort_out(
            origin,
            self._contents,
            self._refreshes,
            self._redirects,
            misses,
            self._urls,
            self._listed,
        )
        root = found.end[origin.root]
        if root >= len(found.pages):
            root = min(range(len(found.pages)), key=lambda n: _distance_from_top(found.pages[n]))
        pages, texts = self._finish_pages(found)
        occurrences, anchors = self._occurrences(found)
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
        )
        return judge_indexing(capture)

    def _finish_pages(self, found: Addresses) -> tuple[tuple[PageFacts, ...], Spool]:
        template = self._lines.template()
        descriptions = Counter(page.head.description for page in self._pages)
        pages, texts, guesses = [], Spool(), []
        for url in found.pages:
            number = self._arrival[url]
            head, body = self._pages[number].head, self._lines.main_text(number, template)
            is_own = descriptions[head.description] < text.TEMPLATE_PAGES
            aliases = tuple(sorted(found.aliases[url]))
            if listed := [p for a in (url, *aliases) for p in self._listed_alternates.get(a, ())]:
                head = replace(head, alternates=tuple(sorted({*head.alternates, *listed})))
            texts.append(body)
            guesses.append(guess_language(body or head.title, head.language))
            pages.append(
                replace(
                    self._pages[number],
                    head=head,
                    aliases=aliases,
                    abstract=text.abstract_of(body, head.description if is_own else ""),
                    words=text.count_words(body),
                    content_hash=text.digest(body),
                    in_sitemap=not self._listed.isdisjoint((url, *aliases)),
                )
            )
        spoken = zip(pages, settle_languages(guesses), strict=True)
        return tuple(replace(page, language=language) for page, language in spoken), texts

    def _occurrences(self, found: Addresses) -> tuple[Rows, tuple[str, ...]]:
        """The kept pages' links, renumbered from the order of arrival to URL order."""
        arrivals = np.array([self._arrival[url] for url in found.pages])
        all_counts = np.array(self._link_counts)
        counts, firsts = all_counts[arrivals], (all_counts.cumsum() - all_counts)[arrivals]
        picked = np.repeat(firsts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())

        rows = np.zeros(len(picked), dtype=OCCURRENCE)
        rows["source"] = np.repeat(np.arange(len(arrivals), dtype=np.int32), counts)
        while self._columns:  # each column is freed once it is copied
            name, column = self._columns.popitem()
            rows[name] = np.asarray(column)[picked]
        del picked
        vias = np.array([found.via.get(url, -1) for url in self._urls], dtype=np.int32)
        ends = np.array([found.end[url] for url in self._urls], dtype=np.int32)
        rows["via"] = vias[rows["target"]]
        rows["target"] = ends[rows["target"]]
        anchors = sorted({"", *self._anchors})
        rank = {anchor: n for n, anchor in enumerate(anchors)}
        rows["anchor"] = np.array([rank[a] for a in self._anchors], dtype=np.int32)[rows["anchor"]]
        rows["template"] = mark_templates(rows, len(arrivals))
        return rows, tuple(anchors)


def _distance_from_top(url: str) -> tuple[int, int, str]:
    folder = without_index_file(url)
    return folder.count("/"), len(folder), url
