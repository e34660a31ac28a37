"""What the analysis finds, and what the store keeps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from sitegrove.results.arrays import Floats, Ints
from sitegrove.results.structure import LogicalTree, Metrics, PageTree, Role, Sections
from sitegrove.results.subjects import PageScores, Subjects
from sitegrove.results.symptoms import Symptoms
from sitegrove.results.topics import Forest, Trails
from sitegrove.settings import Settings
from sitegrove_loaders.capture.facts import Capture


@dataclass(frozen=True, eq=False)
class Inferred:
    """The structure that the facts suggest, before any correction."""

    trails: Trails
    first_page: Ints
    page_tree: PageTree
    tree: LogicalTree
    roles: tuple[Role, ...]
    forest: Forest
    metrics: Metrics
    symptoms: Symptoms


@dataclass(frozen=True, eq=False)
class Stages:
    """What the slow stages found. It is kept so that a correction need not repeat them."""

    inputs: tuple[str, str]  # a digest of what each of the two depends on
    inferred: Inferred
    scores: PageScores


@dataclass(frozen=True, eq=False)
class Analysis:
    """Every result for one capture. Pages go by their numbers in it, once `omitted` are out."""

    settings: Settings
    trails: Trails
    first_page: Ints  # the first page of the paginated listing that a page is in, or itself
    page_tree: PageTree
    tree: LogicalTree
    roles: tuple[Role, ...]
    sections: Sections
    forest: Forest
    subjects: Subjects
    metrics: Metrics
    corrections: str = ""  # those that were given, one a line
    problems: tuple[str, ...] = ()  # corrections that did not fit the site
    symptoms: Symptoms | None = None
    tags: dict[int, tuple[str, ...]] = field(default_factory=dict)
    omitted: tuple[int, ...] = ()  # the pages that corrections leave out, numbered among all
    stages: Stages | None = field(default=None, compare=False)  # only `reanalyze` reads them back

    @cached_property
    def section_scores(self) -> Floats:
        """Each section's accumulated vector. An older snapshot has only those of the centers."""
        if self.subjects.section_scores is not None:
            return self.subjects.section_scores
        return self.subjects.accumulated[[section.page for section in self.sections.sections]]


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One stored analysis of a site."""

    site: str
    id: str
    capture: Capture  # without the pages that the analysis omits
    analysis: Analysis

    def trail_parents(self) -> Iterator[int]:
        """The last other page in each page's trail, or -1."""
        for page, trail in enumerate(self.analysis.trails):
            named = (self.capture.find(step.url) for step in (trail.crumbs if trail else ())[::-1])
            yield next((other for other in named if other is not None and other != page), -1)
