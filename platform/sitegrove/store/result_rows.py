"""An Analysis as the nodes, properties and relationships that analysts query."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import msgspec
import numpy as np

from sitegrove.results import Analysis
from sitegrove.results.arrays import Floats, Ints
from sitegrove.store.batches import (
    Batch,
    Place,
    Relationship,
    node_batches,
    property_batches,
    relationship_batches,
)
from sitegrove.store.database import Row
from sitegrove.store.keys import Block
from sitegrove.store.switch import ROLE_LABELS, SUBSITE_ROOT, Colour
from sitegrove_loaders.capture.facts import Capture


class ResultRows:
    """The batches that add an analysis to its capture's nodes."""

    def __init__(self, place: Place, capture: Capture, analysis: Analysis) -> None:
        self._place, self._capture, self._analysis = place, capture, analysis
        self._urls = [page.url for page in capture.pages]
        subjects = analysis.subjects
        self._subsite = {p: self._urls[s.root] for s in subjects.subsites for p in s.pages}
        self._section_scores = subjects.accumulated[[s.page for s in analysis.sections.sections]]
        self._section_tops = _tops(self._section_scores)
        shown = {subjects.domains[top] for top in self._section_tops if top >= 0}
        shown |= {subsite.domain for subsite in subjects.subsites}
        self._domains = {name: number for number, name in enumerate(sorted(shown))}

    def nodes(self) -> Iterator[Batch]:
        """New nodes. Writing them takes no lock that the capture's batches need."""
        blocks = {
            Block.SECTION: self._sections(),
            Block.DIRECTORY: self._directories(),
            Block.TOPIC: self._topics(),
            Block.SUBSITE: self._subsites(),
            Block.DOMAIN: ({"name": name} for name in self._domains),
        }
        return node_batches(chain(*(self._place.keyed(*block) for block in blocks.items())))

    def joins(self) -> Iterator[Batch]:
        """What has to wait for the capture's nodes and for the new ones."""
        yield from property_batches(enumerate(self._pages(), self._place.first(Block.PAGE)))
        yield from relationship_batches(
            chain(self._page_edges(), self._section_edges(), self._topic_edges())
        )

    def colours(self) -> list[Colour]:
        analysis = self._analysis
        roles = enumerate(analysis.roles)
        colours = [Colour(Block.PAGE, p, ROLE_LABELS[r]) for p, r in roles if r in ROLE_LABELS]
        for subsite in analysis.subjects.subsites:
            colours.append(Colour(Block.PAGE, int(subsite.root), SUBSITE_ROOT))
            section = int(analysis.sections.section[subsite.root])
            if analysis.sections.sections[section].page == subsite.root:
                colours.append(Colour(Block.SECTION, section, SUBSITE_ROOT))
        return colours

    def snapshot(self) -> Row:
        """The properties of the Snapshot node."""
        capture, subjects = self._capture, self._analysis.subjects
        return {
            "site": self._place.site,
            "id": self._place.snapshot,
            "root": self._urls[capture.root],
            "source": capture.origin.kind,
            "location": capture.origin.location,
            "taken_at": capture.origin.taken_at,
            "partial": capture.origin.partial,
            "robots_ignored": capture.origin.robots_ignored,
            "pages": len(capture.pages),
            "verdict": subjects.verdict.kind,
            "domain": subjects.verdict.domain,
            "ratio": subjects.verdict.ratio,
            "domains": subjects.domains,
            "scores": subjects.accumulated[capture.root].tolist(),
            "model": subjects.model,
            "settings": msgspec.json.encode(self._analysis.settings).decode(),
        }

    def _pages(self) -> Iterator[Row]:
        analysis, urls = self._analysis, self._urls
        metrics, subjects, parent = analysis.metrics, analysis.subjects, analysis.tree.parent
        deepest_first = np.argsort(-metrics.tree_depth, kind="stable").tolist()
        children = np.bincount(parent[parent >= 0], minlength=len(urls)).tolist()
        columns = {
            "role": [role.value for role in analysis.roles],
            "tree_depth": metrics.tree_depth.tolist(),
            "children": children,
            "subtree_pages": _totals([1] * len(urls), parent.tolist(), deepest_first),
            "unlinked": analysis.tree.unlinked.tolist(),
            "first_page": [
                None if first == page else urls[first]
                for page, first in enumerate(analysis.first_page.tolist())
            ],
            "folder_parent": self._named(analysis.page_tree.parent),
            "click_depth": [None if d < 0 else d for d in metrics.click_depth.tolist()],
            "content_depth": [None if d < 0 else d for d in metrics.content_depth.tolist()],
            "pagerank": metrics.pagerank.tolist(),
            "content_pagerank": metrics.content_pagerank.tolist(),
            "own_domain": [None if t < 0 else subjects.domains[t] for t in _tops(subjects.own)],
            "weight": subjects.weight.tolist(),
            "subsite": [self._subsite.get(page) for page in range(len(urls))],
        }
        rows = zip(zip(*columns.values(), strict=True), self._scored(subjects.merged), strict=True)
        for page, (values, scored) in enumerate(rows):
            row = {n: value for n, value in zip(columns, values, strict=True) if value is not None}
            if children[page]:
                row["subtree_scores"] = subjects.accumulated[page].tolist()
            yield row | scored | self._trail(page)

    def _trail(self, page: int) -> Row:
        if (trail := self._analysis.trails[page]) is None:
            return {}
        named = (self._capture.find(crumb.url) for crumb in reversed(trail.crumbs))
        above = next((other for other in named if other not in (None, page)), None)
        return {
            "trail_names": [crumb.name for crumb in trail.crumbs],
            "trail_urls": [crumb.url or "" for crumb in trail.crumbs],
            "trail_source": trail.source,
            "trail_parent": None if above is None else self._urls[above],
        }

    def _sections(self) -> Iterator[Row]:
        sections = self._analysis.sections
        depths: list[int] = []
        for number, scored in enumerate(self._scored(self._section_scores)):
            section = sections.sections[number]
            depths.append(depths[section.parent] + 1 if section.parent >= 0 else 0)
            yield scored | {
                "url": self._urls[section.page],
                "title": section.title,
                "path": " > ".join(sections.path(number)),
                "depth": depths[number],
                "pages": int(section.pages),
                "terms": self._analysis.subjects.terms[number],
                "subsite": self._subsite.get(section.page),
            }

    def _directories(self) -> Iterator[Row]:
        tree = self._analysis.page_tree
        own = np.bincount(tree.directory, minlength=len(tree.directories)).tolist()
        parents = [directory.parent for directory in tree.directories]
        sizes = _totals(own, parents, list(reversed(range(len(parents)))))
        scores = self._scored(self._analysis.subjects.directories)
        for directory, size, scored in zip(tree.directories, sizes, scores, strict=True):
            page = self._urls[directory.page] if directory.page >= 0 else None
            yield scored | {"url": directory.url, "page": page, "pages": size}

    def _topics(self) -> Iterator[Row]:
        for number, topic in enumerate(self._analysis.forest.topics):
            yield {
                "id": number,
                "name": topic.name,
                "url": topic.url,
                "source": topic.source,
                "other_names": topic.other_names,
                "support": int(topic.support),
            }

    def _subsites(self) -> Iterator[Row]:
        sections = self._analysis.sections
        for subsite in self._analysis.subjects.subsites:
            section = sections.sections[sections.section[subsite.root]]
            own_title = self._capture.pages[subsite.root].head.title
            yield {
                "url": self._urls[subsite.root],
                "title": section.title if section.page == subsite.root else own_title,
                "domain": subsite.domain,
                "ratio": float(subsite.ratio),
                "pages": len(subsite.pages),
                "reason": subsite.reason,
            }

    def _page_edges(self) -> Iterator[Relationship]:
        analysis, tree = self._analysis, self._analysis.tree
        pages, sections, folders = map(
            self._place.first, (Block.PAGE, Block.SECTION, Block.DIRECTORY)
        )
        runners_up, confidences = self._named(tree.runner_up), tree.confidence.tolist()
        for page, parent in enumerate(tree.parent.tolist()):
            if parent >= 0:
                reasons = {
                    "evidence": tree.evidence[page],
                    "confidence": round(confidences[page], 4),
                    "runner_up": runners_up[page],
                }
                yield pages + page, pages + parent, "CHILD_OF", reasons
        for page, section in enumerate(analysis.sections.section.tolist()):
            yield pages + page, sections + section, "IN_SECTION", {}
        for page, folder in enumerate(analysis.page_tree.directory.tolist()):
            yield pages + page, folders + folder, "IN_DIRECTORY", {}
        for key, directory in enumerate(analysis.page_tree.directories, folders):
            if directory.parent >= 0:
                yield key, folders + int(directory.parent), "PART_OF", {}

    def _section_edges(self) -> Iterator[Relationship]:
        analysis, subjects = self._analysis, self._analysis.subjects
        pages, sections, domains = map(self._place.first, (Block.PAGE, Block.SECTION, Block.DOMAIN))

        def about(key: int, page: int, column: int) -> Relationship:
            domain = domains + self._domains[subjects.domains[column]]
            return key, domain, "ABOUT", {"score": float(subjects.accumulated[page, column])}

        for number, section in enumerate(analysis.sections.sections):
            key = sections + number
            yield key, pages + int(section.page), "HEADED_BY", {}
            if section.parent >= 0:
                yield key, sections + int(section.parent), "PART_OF", {}
            if (top := self._section_tops[number]) >= 0:
                yield about(key, section.page, top)
        for key, subsite in enumerate(subjects.subsites, self._place.first(Block.SUBSITE)):
            yield key, pages + int(subsite.root), "HEADED_BY", {}
            yield sections + int(analysis.sections.section[subsite.root]), key, "HAS_SUBSITE", {}
            yield about(key, subsite.root, subjects.domains.index(subsite.domain))

    def _topic_edges(self) -> Iterator[Relationship]:
        forest = self._analysis.forest
        pages, topics = self._place.first(Block.PAGE), self._place.first(Block.TOPIC)
        listings = defaultdict(list)
        for page, first in enumerate(self._analysis.first_page.tolist()):
            listings[first].append(page)
        for key, topic in enumerate(forest.topics, topics):
            if topic.parent >= 0:
                yield key, topics + int(topic.parent), "PART_OF", {}
            if topic.page >= 0:
                for page in listings.get(topic.page, [int(topic.page)]):
                    yield key, pages + page, "SHOWN_ON", {}
        for page, number in forest.filed:
            yield pages + int(page), topics + int(number), "IN_TOPIC", {}
        for lost in forest.overruled:
            reasons = {"support": int(lost.support), "reason": lost.reason}
            yield topics + int(lost.topic), topics + int(lost.parent), "OVERRULED", reasons

    def _scored(self, matrix: Floats) -> Iterator[Row]:
        domains = self._analysis.subjects.domains
        for row, top in zip(matrix, _tops(matrix), strict=True):
            scores = row.tolist()
            known = {"domain": domains[top], "score": scores[top]} if top >= 0 else {}
            yield {"scores": scores, **known}

    def _named(self, pages: Ints) -> list[str | None]:
        return [self._urls[page] if page >= 0 else None for page in pages.tolist()]


def _tops(matrix: Floats) -> list[int]:
    """Each row's top column, or -1 for a tie or no positive score."""
    if not matrix.size:
        return [-1] * len(matrix)
    best = matrix.max(axis=1, keepdims=True)
    known = (best[:, 0] > 0) & ((matrix == best).sum(axis=1) == 1)
    tops: list[int] = np.where(known, matrix.argmax(axis=1), -1).tolist()
    return tops


def _totals(own: list[int], parents: list[int], children_first: list[int]) -> list[int]:
    """The sum of `own` over each node's subtree."""
    totals = own.copy()
    for node in children_first:
        if parents[node] >= 0:
            totals[parents[node]] += totals[node]
    return totals
