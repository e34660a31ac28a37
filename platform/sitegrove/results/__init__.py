"""What the analysis finds, and what the store keeps."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from sitegrove.results.arrays import Floats, Ints
from sitegrove.results.structure import LogicalTree, Metrics, PageTree, Role, Sections
from sitegrove.results.subjects import Subjects
from sitegrove.results.topics import Forest, Trails
from sitegrove.settings import Settings
from sitegrove_loaders.capture.facts import Capture


@dataclass(frozen=True, eq=False)
class Analysis:
    """Every result for one capture. Pages go by their numbers in it."""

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
    corrections: str = ""  # the text of the corrections file that was applied
    problems: tuple[str, ...] = ()  # corrections that did not fit the site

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
    capture: Capture
    analysis: Analysis
