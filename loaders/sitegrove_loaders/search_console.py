"""Search Console's export of pages: `Pages.csv`, or the workbook that holds it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sitegrove_loaders.tables import read_table
from sitegrove_loaders.urls import normalize

_COLUMNS = {
    "top pages": ("page", "pages", "url", "address", "landing page"),
    "clicks": ("url clicks", "clics", "klicks"),
    "impressions": ("impresiones", "impressionen"),
    "position": ("average position", "posición"),
}


class SearchRow(NamedTuple):
    url: str
    clicks: int
    impressions: int
    position: float | None


def read_search_console(path: Path) -> Iterator[SearchRow]:
    """The rows, with addresses in their normal form. Several rows may give one address."""
    for row in read_table(path, _COLUMNS, required=("top pages", "clicks")):
        if row["top pages"].casefold().rstrip(":") in ("", "total", "totals", "grand total"):
            continue
        if (url := normalize(row["top pages"])) is None:
            raise row.error("top pages", "an address that starts with http")
        clicks, impressions = row.whole("clicks") or 0, row.whole("impressions") or 0
        yield SearchRow(url, clicks, impressions, row.decimal("position"))
