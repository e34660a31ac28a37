"""What the findings need to know of each page, and a query cannot work out."""

from __future__ import annotations

from dataclasses import dataclass

from sitegrove.results.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Symptoms:
    """An entry for each page."""

    listing: Flags  # it is there to list other pages
    empty: Flags  # a listing without items
    same_text: Ints  # the first of the pages with nearly this main text; -1 if it stands alone
    canonical_overlap: Floats  # the share of its text or items that its canonical has; NaN if none
