"""Files that only name addresses to crawl: sitemaps and lists of URLs."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from sitegrove_loaders.errors import PageError, SourceError
from sitegrove_loaders.sitemaps import MAX_SITEMAP_BYTES, MAX_SITEMAP_URLS, read_sitemap
from sitegrove_loaders.tables import Columns, has_columns, read_list, read_table
from sitegrove_loaders.urls import normalize
from sitegrove_loaders.workbooks import is_workbook

_COLUMNS: Columns = {"URL": ("Top pages", "URLs", "Address", "Page", "Pages", "Loc", "Link")}
_TITLE_LINES = 5
_REMARK = re.compile(r"\t| #| [1-5]\d\d$")  # the last is a status
_NO_ADDRESS = re.compile(r'[ "]|[,;|][1-5]\d\d$')


def sitemap_urls(path: Path) -> list[str]:
    """The pages of a saved sitemap. Those of an index come from the files beside it."""
    urls: list[str] = []
    waiting, seen = [path], {path.name}
    while waiting:
        current = waiting.pop(0)
        try:
            with current.open("rb") as file:
                sitemap = read_sitemap(file.read(MAX_SITEMAP_BYTES + 1))
        except PageError as error:
            raise SourceError(f"{current} is {error}.") from error
        urls += sitemap.pages
        for url in sitemap.sitemaps:
            name = url.partition("?")[0].rpartition("/")[2]
            if name not in seen and path.with_name(name or "-").is_file():
                waiting.append(path.with_name(name))
            elif name not in seen:
                raise SourceError(
                    f"{current} is an index of sitemaps, and {name or url} is not beside it. "
                    "Save that too, or give the index's URL."
                )
            seen.add(name)
    return urls


def is_url_list(path: Path) -> bool:
    """Whether a file is a table with a column of URLs, or has one on each line."""
    if has_columns(path, _COLUMNS, ["URL"]):
        return True
    if is_workbook(path):
        return False
    above = ""
    for count, (_, text) in enumerate(read_list(path)):
        if _url_in(text):
            # Below a header in an unknown language, it is the row of a table.
            return not any(above.count(mark) and mark in text for mark in ",;\t")
        if count == _TITLE_LINES:
            break
        above = text
    return False


def listed_urls(path: Path) -> list[str]:
    """The addresses in such a file."""
    lines: Iterator[tuple[int, str]]
    if has_columns(path, _COLUMNS, ["URL"]):
        rows = ((row.line, row["URL"]) for row in read_table(path, _COLUMNS, ["URL"]))
        lines = (row for row in rows if row[1] and not row[1].startswith("#"))
    else:
        everything = read_list(path)
        first = next(line for line in everything if _url_in(line[1]))
        lines = _first_column(path, [first, *islice(everything, MAX_SITEMAP_URLS)])
    urls = []
    for number, text in lines:
        if not (url := _url_in(text)):
            raise SourceError(
                f"{path}, line {number}: {text[:60]!r} is not an address that starts with "
                "http:// or https://."
            )
        urls.append(url)
        if len(urls) > MAX_SITEMAP_URLS:
            raise SourceError(f"{path} lists over {MAX_SITEMAP_URLS:,} addresses.")
    return urls


def _first_column(path: Path, lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """A list without a header, less its further columns.

    An address may hold a separator too, so it parts columns only if every line has it.
    """
    texts = [text for _, text in lines]
    is_table = path.suffix.lower() == ".csv" or any(map(_NO_ADDRESS.search, texts))
    marks = [mark for mark in ",;| " if is_table and all(mark in text for text in texts)]
    if not marks:
        return iter(lines)
    mark = min(marks, key=lambda mark: max(text.index(mark) for text in texts))
    return ((n, next(csv.reader([text], delimiter=mark))[0]) for n, text in lines)


def _url_in(line: str) -> str | None:
    text = _REMARK.split(line, 1)[0].strip().strip('"<>')
    return normalize(text) if text.lower().startswith(("http://", "https://")) else None
