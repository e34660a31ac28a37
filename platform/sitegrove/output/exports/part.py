"""What is exported: whole sites, or one section, topic or sub-site."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from sitegrove.analysis.documents import Document, find_documents
from sitegrove.analysis.sections import short_titles
from sitegrove.results import Snapshot
from sitegrove.results.arrays import Flags
from sitegrove.results.audit import Audit, Suggestions

Level = Literal["page", "section", "site"]
Steps = tuple[str, ...]
MAX_STEPS = 32  # of a path; what lies deeper shares the path of its 32nd step


@dataclass(frozen=True, eq=False)
class Part:
    """Some or all of a snapshot's pages."""

    snapshot: Snapshot
    chosen: Flags

    @cached_property
    def pages(self) -> list[int]:
        numbers: list[int] = np.flatnonzero(self.chosen).tolist()
        return numbers

    @cached_property
    def sections(self) -> list[int]:
        """Those that hold a chosen page, each after its parent."""
        numbers: list[int] = np.unique(
            self.snapshot.analysis.sections.section[self.chosen]
        ).tolist()
        return numbers

    @cached_property
    def documents(self) -> list[Document]:
        return [d for d in find_documents(self.snapshot) if self.chosen[d.page]]

    @cached_property
    def short_titles(self) -> list[str]:
        return short_titles(self.snapshot.capture)

    @cached_property
    def section_paths(self) -> list[Steps]:
        return section_paths(self.snapshot)


@dataclass(frozen=True)
class Export:
    """Only a graph has several parts, or a level."""

    parts: Sequence[Part]
    level: Level = "page"
    documents: bool = False  # rows are documents, not pages
    advice: tuple[Audit, Suggestions] | None = None  # for the workbook of a whole site
    chunk_size: int | None = None  # rows are chunks of at most this many characters

    @property
    def part(self) -> Part:
        return self.parts[0]


def topic_paths(snapshot: Snapshot) -> list[Steps]:
    """Each topic's name, after those of the topics above it."""
    return _paths([(topic.name, topic.parent) for topic in snapshot.analysis.forest.topics])


def section_paths(snapshot: Snapshot) -> list[Steps]:
    """Each section's title, after those above it but the root's."""
    sections = snapshot.analysis.sections.sections
    return _paths([(s.title if s.parent >= 0 else None, s.parent) for s in sections])


def _paths(nodes: Sequence[tuple[str | None, int]]) -> list[Steps]:
    paths: list[Steps] = []
    for name, parent in nodes:
        above = paths[parent] if parent >= 0 else ()
        paths.append(above if name is None or len(above) == MAX_STEPS else (*above, name))
    return paths
