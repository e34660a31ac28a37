"""A row for each page or document, as the table formats share them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sitegrove.output.exports.part import Part, Steps, topic_paths
from sitegrove.output.outline import top_domain

Row = dict[str, Any]

PAGE_COLUMNS: Mapping[str, type] = {
    "url": str,
    "title": str,
    "parent": str,
    "section_path": list,
    "role": str,
    "domain": str,
    "click_depth": int,
    "confidence": float,
    "topic_path": list,
    "subsite": str,
    "words": int,
    "abstract": str,
}
_DOCUMENT_COLUMNS = {
    "url": str,
    "title": str,
    "parent": str,
    "section_path": list,
    "type": str,
    "linked_from": int,
}
# Spreadsheets and corpora go into analysts' own tools, which know three columns by other names.
TABLE_NAMES = {"parent": "parent_url", "domain": "subject", "language": "lang"}


class Table(NamedTuple):
    """Columns with their types, and rows that have each of them. A value may be None."""

    columns: Mapping[str, type]
    rows: Iterator[Row]


def page_rows(part: Part) -> Iterator[Row]:
    """In the order of `part.pages`."""
    pages, analysis = part.snapshot.capture.pages, part.snapshot.analysis
    subjects, topics = analysis.subjects, _topic_of_pages(part)
    subsites = {page: pages[s.root].url for s in subjects.subsites for page in s.pages}
    for n in part.pages:
        parent, clicks = analysis.tree.parent[n], int(analysis.metrics.click_depth[n])
        yield {
            "url": pages[n].url,
            "title": pages[n].head.title,
            "parent": None if parent < 0 else pages[parent].url,
            "section_path": part.section_paths[analysis.sections.section[n]],
            "role": analysis.roles[n].value,
            "domain": top_domain(subjects.domains, subjects.merged[n]),
            "click_depth": None if clicks < 0 else clicks,
            "confidence": round(float(analysis.tree.confidence[n]), 4),
            "topic_path": topics.get(n, ()),
            "subsite": subsites.get(n),
            "words": pages[n].words,
            "abstract": pages[n].abstract,
        }


def document_table(part: Part) -> Table:
    rows = (
        {
            "url": document.url,
            "title": document.title,
            "parent": part.snapshot.capture.pages[document.page].url,
            "section_path": part.section_paths[document.section],
            "type": document.type,
            "linked_from": document.linked_from,
        }
        for document in part.documents
    )
    return Table(_DOCUMENT_COLUMNS, rows)


def flat_table(part: Part, documents: bool) -> tuple[list[str], Iterator[list[Any]]]:
    """A header and rows without lists: paths are joined, and each section level has a column."""
    table = document_table(part) if documents else Table(PAGE_COLUMNS, page_rows(part))
    depth = max(1, *(len(part.section_paths[section]) for section in part.sections))
    header = [TABLE_NAMES.get(name, name) for name in table.columns]
    at = header.index("section_path") + 1

    def flat(row: Row) -> list[Any]:
        cells = [joined(row[name]) for name in table.columns]
        cells[at:at] = [*row["section_path"], *[None] * depth][:depth]
        return cells

    header[at:at] = [f"level_{n + 1}" for n in range(depth)]
    return header, map(flat, table.rows)


def joined(value: object) -> object:
    """A path as one text; any other value as it is."""
    return " > ".join(value) if isinstance(value, tuple) else value


def _topic_of_pages(part: Part) -> dict[int, Steps]:
    """The topic that a page stands for, else the deepest that it is filed under."""
    forest, paths = part.snapshot.analysis.forest, topic_paths(part.snapshot)
    chosen: dict[int, Steps] = {}
    for page, topic in forest.filed:
        chosen[page] = max(chosen.get(page, ()), paths[topic], key=len)
    return chosen | {t.page: paths[n] for n, t in enumerate(forest.topics) if t.page >= 0}
