"""Domain scores, verdicts and sub-sites. Matrices have a column for each of `Subjects.domains`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sitegrove.results.arrays import Flags, Floats, Ints
from sitegrove.settings.subjects import Thresholds


@dataclass(frozen=True, eq=False)
class PageTerms:
    """The few terms that each page stresses. Page n has those from `starts[n]` to the next's."""

    names: tuple[str, ...]
    starts: Ints
    terms: Ints  # numbers in `names`
    stress: NDArray[np.uint8]  # how often the page has each, times its worth as a term


@dataclass(frozen=True, eq=False)
class PageScores:
    """All that is read from the pages' texts. It depends on no tree and no correction."""

    model: str  # the name and digest of the model
    domains: tuple[str, ...]
    thresholds: Thresholds  # that suit the model
    own: Floats  # a row for each page; zeros mean unknown
    terms: PageTerms


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a site or a subtree is about."""

    kind: Literal["single", "mixed", "unknown"]
    domain: str | None  # set if single
    ratio: float | None  # top / second, finite; None if nothing scores
    coverage: float | None = None  # of a site: the share of its text that the verdict rests on


@dataclass(frozen=True, slots=True)
class SubSite:
    root: int
    domain: str
    ratio: float
    pages: tuple[int, ...]
    reason: str  # why the cut is here, as a sentence
    second: str | None = None  # the domain after `domain`
    coverage: float | None = None
    title: str = ""  # of a root that is a section without a page; `root` is then its first page


@dataclass(frozen=True, eq=False)
class Subjects:
    model: str  # the name and digest of the model that scored the pages
    domains: tuple[str, ...]
    own: Floats  # a row for each page, before diffusion; zeros mean unknown
    merged: Floats  # after diffusion and merge
    weight: Floats  # what each page counts for in accumulation
    accumulated: Floats  # the weighted mean of `merged` over each page's logical subtree
    directories: Floats  # the same, with a row for each directory of the page tree
    verdict: Verdict
    subsites: tuple[SubSite, ...]  # largest first; no page is in two
    terms: tuple[tuple[str, ...], ...]  # each section's distinctive terms
    section_scores: Floats | None = None  # the weighted mean over each section
    named: Ints | None = None  # the domain that each section's name, or one above, states; or -1
    clear: Flags | None = None  # a page's own vector leaves no doubt
    held: Flags | None = None  # diffusion leaves the page as it is


def top_columns(scores: Floats) -> Ints:
    """Each row's top column, or -1 for a tie or no positive score."""
    if not scores.size:
        return np.full(len(scores), -1, np.int32)
    best = scores.max(axis=1, keepdims=True)
    known = (best[:, 0] > 0) & ((scores == best).sum(axis=1) == 1)
    return np.where(known, scores.argmax(axis=1), -1).astype(np.int32)
