"""What the analysis finds, and what the store keeps."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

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
        """Each section's accumulated vector. That of a group is the mean over its members."""
        sections, subjects = self.sections.sections, self.subjects
        scores = subjects.accumulated[[section.page for section in sections]]
        if groups := [number for number, section in enumerate(sections) if section.groups]:
            weighted = np.c_[subjects.merged * subjects.weight[:, None], subjects.weight]
            sums = np.zeros((len(sections), weighted.shape[1]))
            np.add.at(sums, self.sections.section, weighted)
            for number in range(len(sections) - 1, 0, -1):
                sums[sections[number].parent] += sums[number]
            weights = sums[groups, -1:]
            scores[groups] = sums[groups, :-1] / np.where(weights > 0, weights, 1)
        return scores


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One stored analysis of a site."""

    site: str
    id: str
    capture: Capture
    analysis: Analysis
