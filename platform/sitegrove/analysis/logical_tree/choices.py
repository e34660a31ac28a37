"""What each method offers: scored candidate parents."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from sitegrove.analysis.sparse import Array


@dataclass(frozen=True, eq=False)
class Choices:
    """A row for each page and candidate, sorted by page. The root is a candidate of each."""

    child: Array
    parent: Array
    score: Array  # the tree has the greatest sum of these
    confidence: Array
    explain: Callable[[Array], list[tuple[str, ...]]]  # evidence codes for some rows
