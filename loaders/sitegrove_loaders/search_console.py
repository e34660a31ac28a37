"""Search Console's export of pages: the ZIP file, the table in it, or the workbook.

The headers are in the user's language, so the table is known by its shape: a column of addresses,
then clicks, impressions, CTR and position, each twice where two periods are compared.
"""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.tables import File, Header, find_header, header_key, read_rows, reading
from sitegrove_loaders.urls import normalize
from sitegrove_loaders.workbooks import is_workbook

MAX_MEMBER_BYTES = 256 << 20
_MAX_MEMBERS = 100
_FIGURES = {
    "clicks": "clic klick klik clique kattint tıklam клик клік κλικ クリック 点击 點擊 클릭 "
    "nhấp คลิก النقرات קליקים",
    "impressions": "impres visning vertoning wyświetl zobrazen näyttö megjelen "
    "gösterim tayangan afișăr показ εμφανίσ 表示回数 展示 曝光 노출 hiểnthị แสดงผล الظهور חשיפות",
    "position": "posit posic posiz pozyc pozic poziț pozis posisi placering sijainti konum позиц "
    "θέση 掲載順位 排名 게재순위 vịtrí ตำแหน่ง موضع מיקום",
}
_PATTERNS = {
    name: re.compile("|".join(map(header_key, words.split()))) for name, words in _FIGURES.items()
}
_NO_FIGURE = re.compile(r"ctr|rate|differ|change")
_EARLIER = re.compile(r"previous|lastyear|preced|anterior|vorherig|vorjahr|vorige")
_DATE = re.compile(r"(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})")
_DATE_ORDERS = ((0, 1, 2), (2, 1, 0), (2, 0, 1))  # where the year, the month and the day stand
_REQUIRED = ("page", "clicks")
_TOTALS = ("", "total", "totals", "grand total")
_CTR_ROUNDING = 0.006


class SearchRow(NamedTuple):
    url: str
    clicks: int
    impressions: int
    position: float | None


def read_search_console(path: Path) -> Iterator[SearchRow]:
    """The rows, with addresses in their normal form. Several rows may give one address."""
    file, header = _table_of_pages(path)
    for row in read_rows(file, header):
        if row["page"].casefold().rstrip(":") in _TOTALS:
            continue
        if (url := normalize(row["page"])) is None:
            raise row.error("page", "an address that starts with http")
        clicks, impressions = row.whole("clicks") or 0, row.whole("impressions") or 0
        yield SearchRow(url, clicks, impressions, row.decimal("position"))


def _table_of_pages(path: Path) -> tuple[File, Header]:
    found = [(file, find_header(file, _place, _REQUIRED)) for file in _files(path)]
    # Someone may have searched for an address, which then heads the table of queries.
    tables = [pair for pair in found if pair[1].complete]
    for file, header in tables:
        if len(tables) == 1 or all(normalize(row["page"]) for row in read_rows(file, header)):
            return file, header
    raise SourceError(
        f"{path} has no table of pages with their clicks. In Search Console's report on "
        "performance, choose Export, and give the ZIP file or its table of pages."
    )


def _files(path: Path) -> list[File]:
    if is_workbook(path) or not zipfile.is_zipfile(path):
        return [path]
    with reading(path):
        package = zipfile.ZipFile(path)
    members = [member for member in package.infolist() if member.filename.lower().endswith(".csv")]
    if len(members) > _MAX_MEMBERS or sum(m.file_size for m in members) > MAX_MEMBER_BYTES:
        raise SourceError(f"{path} is too large for an export of Search Console.")
    names = (member.filename for member in members)
    return [zipfile.Path(package, name) for name in names if not name.startswith("__MACOSX/")]


def _place(names: Sequence[str], below: Sequence[str]) -> dict[str, int]:
    """The columns of a header, judged by the row below it too."""
    page = next((n for n, cell in enumerate(below) if normalize(cell)), None)
    if page is None or any(map(normalize, names)):
        return {}
    keys = [header_key(name) for name in names]
    columns = {
        figure: [
            n
            for n, key in enumerate(keys)
            if n != page and pattern.search(key) and not _NO_FIGURE.search(key)
        ]
        for figure, pattern in _PATTERNS.items()
    }
    if not all(columns.values()):
        columns = _by_shape(below, page) or columns
    period = _later_period([names[n] for n in columns["clicks"]])
    return {"page": page} | {
        figure: found[min(period, len(found) - 1)] for figure, found in columns.items() if found
    }


def _by_shape(cells: Sequence[str], page: int) -> dict[str, list[int]] | None:
    """The columns in their usual order, if the CTR there is the clicks over the impressions."""
    figures = [cell for cell in cells[page + 1 :] if cell.strip()]
    periods, rest = divmod(len(figures), 4)
    if rest or periods not in (1, 2):
        return None
    with suppress(ValueError):
        clicks, shown = (int(re.sub(r"\.0$|\D", "", figures[n])) for n in (0, periods))
        text = figures[2 * periods]
        rate = float(text.replace(",", ".").replace("%", "")) / (100 if "%" in text else 1)
        if shown and abs(clicks / shown - rate) <= _CTR_ROUNDING:
            places = {"clicks": 0, "impressions": 1, "position": 3}
            return {
                figure: [page + 1 + place * periods + n for n in range(periods)]
                for figure, place in places.items()
            }
    return None


def _later_period(names: Sequence[str]) -> int:
    """Which of two columns has the later period: the first, unless their headers say otherwise."""
    if len(names) < 2:
        return 0
    dates = [[tuple(map(int, parts)) for parts in _DATE.findall(name)] for name in names[:2]]
    if not all(dates):
        return int(bool(_EARLIER.search(header_key(names[0]))))
    answers = set()
    for year, month, day in _DATE_ORDERS:
        with suppress(ValueError):
            first, second = (
                [date(2000 + d[year] % 2000, d[month], d[day]) for d in period] for period in dates
            )
            lengths = [(period[-1] - period[0]).days for period in (first, second)]
            if min(lengths) >= 0:  # the reading with the shortest periods is the likeliest
                answers.add((max(lengths), int(second[-1] > first[-1])))
    likeliest = {later for days, later in answers if days == min(answers)[0]}
    if len(likeliest) != 1:
        raise SourceError(
            f"Cannot tell which period is the later one, {names[0]!r} or {names[1]!r}. "
            "Delete the earlier period's columns."
        )
    return likeliest.pop()
