"""The pages that a section holds directly, and the sections in which their likes lie."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from sitegrove.advice.wording import SAME_PAGE, Wording
from sitegrove.analysis.corrections import named_pages
from sitegrove.results import Analysis
from sitegrove.results.corrections import CORRECTED, Correction, Verb, read_corrections
from sitegrove.results.structure import Role
from sitegrove_loaders.capture.facts import Capture

KIN = 8  # a page's nearest pages that count
_LEAST_COSINE = 0.1


class Kinship:
    def __init__(self, capture: Capture, analysis: Analysis, wording: Wording) -> None:
        self.capture, self.analysis, self.wording = capture, analysis, wording
        self.sections = analysis.sections.sections
        self.section: list[int] = analysis.sections.section.tolist()
        anchors = np.array([section.page for section in self.sections])[self.section]
        content = np.array([role is Role.CONTENT for role in analysis.roles])
        is_member = wording.wanted & content & (analysis.tree.parent == anchors)
        self.members: dict[int, list[int]] = defaultdict(list)
        self.kin: dict[int, list[int]] = {}
        for page in np.flatnonzero(is_member).tolist():
            self.members[self.section[page]].append(page)
            near, cosines = wording.nearest(page, 3 * KIN)
            alike = near[is_member[near] & (cosines >= _LEAST_COSINE) & (cosines < SAME_PAGE)]
            language = capture.pages[page].language
            self.kin[page] = [n for n in alike.tolist() if capture.pages[n].language == language][
                :KIN
            ]
        # Pages that the user has placed, or that an earlier suggestion moves.
        self.settled = {n for n, why in enumerate(analysis.tree.evidence) if CORRECTED in why}
        for line in read_corrections(analysis.corrections):
            if line.verb is Verb.SECTION:
                self.settled.update(named_pages(capture, line, analysis.first_page))

    def title(self, section: int) -> str:
        return f'"{self.sections[section].title}"'

    def stands_alone(self, page: int) -> bool:
        """A listing's later pages and a frameset's frames go where their page goes."""
        is_frame = self.analysis.tree.evidence[page] == ("frame",)
        return self.analysis.first_page[page] == page and not is_frame

    def name_terms(self, section: int) -> set[int]:
        vocabulary = self.wording.vocabulary
        terms = vocabulary.terms(self.sections[section].title)
        return {term for term in terms if not vocabulary.empty[term]}

    def lies_in(self, inner: int, outer: int) -> bool:
        """Whether a section is another, or lies under it. Outer ones have lower numbers."""
        while inner > outer:
            inner = self.sections[inner].parent
        return inner == outer

    def urls(self, pages: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.capture.pages[page].url for page in pages)

    def lines(self, verb: Verb, pages: Iterable[int], value: str) -> tuple[str, ...]:
        """The corrections that give these pages a value. No later suggestion will move them."""
        self.settled.update(pages := list(pages))
        return tuple(str(Correction(0, verb, url, value)) for url in self.urls(pages))
