"""Why an old page is given a new one."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Evidence(StrEnum):
    # The sites say so themselves.
    SAME_PATH = "same path"
    REDIRECT = "redirect"
    COPY = "copy"
    OLD_REDIRECT = "old redirect"
    HOME_PAGE = "home page"
    # A rule says so.
    SAME_TEXT = "same text"
    RENAMED_FOLDER = "renamed folder"
    LATER_PAGE = "later page"
    NEAREST_SECTION = "nearest section"
    # The model says so, and this is the plainest of its reasons.
    SIMILAR_TEXT = "similar text"
    SAME_TITLE = "same title"
    SAME_FILE_NAME = "same file name"
    SIMILAR_TITLE = "similar title"
    SAME_PLACE = "same place"
    MERGED = "merged"
    # There is no new page.
    UNMATCHED = "unmatched"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Pair:
    """An old page, the new page that replaces it, and why."""

    old: int
    new: int
    evidence: Evidence
    confidence: float  # the share of such pairs that were right, on sites with a known answer
