"""Sites as nodes and weighted edges, as the graph formats share them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from sitegrove.output.exports.part import Export, Level, Part
from sitegrove.output.exports.rows import PAGE_COLUMNS, Row, joined, page_rows
from sitegrove.output.outline import top_domain
from sitegrove.results.arrays import Ints
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.urls import bare_host, host_of, in_scope

_SHARED = {"label": str, "site": str, "url": str}
_NODE_COLUMNS: Mapping[Level, Mapping[str, type]] = {
    "page": _SHARED
    | {name: str if kind is list else kind for name, kind in PAGE_COLUMNS.items()}
    | {"pagerank": float},
    "section": _SHARED | {"parent": str, "section_path": str, "domain": str, "pages": int},
    "site": _SHARED | {"verdict": str, "domain": str, "pages": int, "taken_at": str},
}


class Network:
    """Pages, sections or sites, and one edge for all the links from one to another.

    `weight` counts the links, and `content_weight` those that are no template links. A link from
    one of the sites to another is an edge too. Nodes come without the values that they lack.
    """

    def __init__(self, export: Export) -> None:
        self._parts, self._level = export.parts, export.level
        self.node_columns = _NODE_COLUMNS[export.level]
        self.edge_columns: Mapping[str, type] = {"weight": int, "content_weight": int} | (
            {"kind": str} if export.level == "page" else {}
        )
        self._ids: list[str] = []
        self._node_of = [self._number_nodes(part) for part in export.parts]
        self._by_host: dict[str, list[int]] = {}
        for n, part in enumerate(export.parts):
            self._by_host.setdefault(bare_host(part.snapshot.capture.origin.root), []).append(n)

    def nodes(self) -> Iterator[tuple[str, Row]]:
        """Each node's id and values. The id is its URL, after the site's name if need be."""
        rows = (
            {"site": part.snapshot.site} | row for part in self._parts for row in self._rows(part)
        )
        for identity, row in zip(self._ids, rows, strict=True):
            values = ((name, joined(row[name])) for name in self.node_columns)
            yield identity, {name: value for name, value in values if value not in (None, "")}

    def edges(self) -> Iterator[tuple[str, str, Row]]:
        """Each edge's ends and values."""
        kinds = [kind.name for kind in Kind]
        for part, node_of in zip(self._parts, self._node_of, strict=True):
            links = part.snapshot.capture.links
            sources, targets = node_of[links["source"]], self._ends(part, node_of)[links["target"]]
            kept = (sources >= 0) & (targets >= 0) & (sources != targets)
            keys = sources[kept].astype(np.int64) * len(self._ids) + targets[kept]
            pairs, firsts, edge_of = np.unique(keys, return_index=True, return_inverse=True)
            counts = links["count"][kept]
            weights = (
                np.bincount(edge_of, counts),
                np.bincount(edge_of, counts * ~links["template"][kept]),
            )
            table = np.column_stack([pairs, *weights, links["kind"][kept][firsts]]).astype(np.int64)
            for start in range(0, len(table), 10_000):
                for pair, weight, content, kind in table[start : start + 10_000].tolist():
                    source, target = divmod(pair, len(self._ids))
                    values = zip(self.edge_columns, (weight, content, kinds[kind]), strict=False)
                    yield self._ids[source], self._ids[target], dict(values)

    def _number_nodes(self, part: Part) -> Ints:
        """Add a part's nodes, and give the node of each of its site's pages, or -1."""
        capture, sections = part.snapshot.capture, part.snapshot.analysis.sections
        prefix = f"{part.snapshot.site} " if len(self._parts) > 1 else ""
        stands_for: Ints = np.arange(len(capture.pages), dtype=np.int32)
        if self._level == "section":
            stands_for, nodes = sections.section, part.sections
            ids = [prefix + _section_id(part, n) for n in nodes]
        elif self._level == "site":
            stands_for, nodes, ids = stands_for * 0, [0], [part.snapshot.site]
        else:
            nodes, ids = part.pages, [prefix + capture.pages[n].url for n in part.pages]
        node_of = np.full(len(capture.pages), -1, dtype=np.int32)
        node_of[part.chosen] = len(self._ids) + np.searchsorted(nodes, stands_for[part.chosen])
        self._ids += ids
        return node_of

    def _ends(self, part: Part, node_of: Ints) -> Ints:
        """The node at each address of a part's site, or -1."""
        capture = part.snapshot.capture
        outside = [self._node_at(url) for url in capture.outside]
        others = np.array([-1] * len(capture.resources) + outside, dtype=np.int32)
        return np.concatenate([node_of, others])

    def _node_at(self, url: str) -> int:
        for n in self._by_host.get(bare_host(url), ()) if len(self._parts) > 1 else ():
            capture = self._parts[n].snapshot.capture
            own = url.replace(host_of(url), host_of(capture.origin.root), 1)
            page = capture.find(own)
            if page is None and self._level == "site" and in_scope(capture.origin.scope, own):
                page = capture.root
            if page is not None:
                return int(self._node_of[n][page])
        return -1

    def _rows(self, part: Part) -> Iterator[Row]:
        capture, analysis = part.snapshot.capture, part.snapshot.analysis
        subjects, sections = analysis.subjects, analysis.sections.sections
        if self._level == "page":
            for n, row in zip(part.pages, page_rows(part), strict=True):
                rank = float(f"{analysis.metrics.pagerank[n]:.5g}")
                yield row | {"label": part.short_titles[n], "pagerank": rank}
        elif self._level == "section":
            for n in part.sections:
                section = sections[n]
                yield {
                    "label": section.title,
                    "url": None if section.groups else capture.pages[section.page].url,
                    "parent": _section_id(part, section.parent) if n else None,
                    "section_path": part.section_paths[n],
                    "domain": top_domain(subjects.domains, analysis.section_scores[n]),
                    "pages": section.pages,
                }
        else:
            yield {
                "label": part.snapshot.site,
                "url": capture.origin.root,
                "verdict": subjects.verdict.kind,
                "domain": subjects.verdict.domain,
                "pages": len(part.pages),
                "taken_at": capture.origin.taken_at,
            }


def _section_id(part: Part, number: int) -> str:
    """Its center's address; for a group, that of the page above it and then the group's names."""
    section = part.snapshot.analysis.sections.sections[number]
    return " > ".join((part.snapshot.capture.pages[section.page].url, *section.groups))
