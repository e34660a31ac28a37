"""The one reader of the tables and lists that users bring, however they were saved."""

from __future__ import annotations

import csv
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path

from sitegrove_loaders.errors import SitegroveWarning, SourceError
from sitegrove_loaders.workbooks import is_workbook, sheet_names, sheet_rows

MAX_LINE = 32 << 20  # characters in a line or a cell
_HEADER_ROWS = 50  # titles and export details may stand above the header
_SEPARATORS = ",;\t|"
_MAX_COLUMNS = 2000
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What a spreadsheet saves as plain CSV, by the language of its system.
_CODE_PAGES = (
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp932",
    "cp949", "gb18030", "big5hkscs",
)  # fmt: skip
_SAMPLE = 200_000  # bytes from which the encoding is told
_WHOLE = re.compile(r"(\d{1,3}(?:[.,\s']\d{3}){1,5}|\d{1,18})(?:[.,]0{1,2})?")
_DECIMAL = re.compile(r"([+-]?\d{0,18}[.,]?\d+(?:[eE][+-]?\d{1,2})?)\s*(%?)")

# Our name for each column, and the other headers that it goes by.
Columns = Mapping[str, Sequence[str]]
File = Path | zipfile.Path
# Finds columns in a row that may be the header, given the filled row below it too.
Placer = Callable[[Sequence[str], Sequence[str]], Mapping[str, int]]


@dataclass(frozen=True, slots=True)
class Row:
    """A row of a table. `row[column]` is its text, or "" if the file lacks the column."""

    path: File
    line: int
    cells: Mapping[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def whole(self, column: str) -> int | None:
        """A count, such as 12, 12.0 or 1,234; None for an empty cell."""
        if not self[column]:
            return None
        if not (match := _WHOLE.fullmatch(self[column])):
            raise self.error(column, "a whole number")
        return int(re.sub(r"\D", "", match[1]))

    def decimal(self, column: str) -> float | None:
        """A number such as 3.5, 3,5 or 5% (which is 0.05); None for an empty cell."""
        if not self[column]:
            return None
        if not (match := _DECIMAL.fullmatch(self[column])):
            raise self.error(column, "a number")
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)

    def error(self, column: str, expected: str) -> SourceError:
        """The error for a cell that is not what it should be."""
        return SourceError(
            f"{self.path}, line {self.line}: {column} is {self[column][:60]!r}, not {expected}."
        )


@dataclass(frozen=True, slots=True)
class Header:
    """How a file holds its table."""

    part: str  # the separator, or the name of a workbook's sheet
    encoding: str  # empty for a workbook
    line: int
    names: tuple[str, ...]
    places: Mapping[str, int]
    complete: bool  # it has every required column


def read_table(path: Path, columns: Columns, required: Collection[str]) -> Iterator[Row]:
    """The filled rows of a delimited file or a workbook, below the header that has `required`."""
    yield from read_rows(path, named_header(path, columns, required))


def has_columns(path: Path, columns: Columns, required: Collection[str]) -> bool:
    """Whether `read_table` finds its header in a file."""
    return find_header(path, _by_name(columns), required).complete


def named_header(path: Path, columns: Columns, required: Collection[str]) -> Header:
    """The header that has `required`, whatever its letter case, accents, spaces and punctuation."""
    header = find_header(path, _by_name(columns), required)
    if not header.complete:
        missing = " or ".join(f'"{name}"' for name in required if name not in header.places)
        raise SourceError(f"{path} has no column {missing} in its first {_HEADER_ROWS} rows.")
    return header


def find_header(path: File, place: Placer, required: Collection[str]) -> Header:
    """The row near the top, under any separator or on any sheet, with the most known columns."""
    book = _workbook(path)
    encoding = "" if book else _encoding(path)
    best = Header("", encoding, 0, (), {}, False)
    for part in sheet_names(book) if book else _SEPARATORS:
        with closing(_rows(path, part, encoding, strict=False)) as rows:
            top = ((n, cells[:_MAX_COLUMNS]) for n, cells in islice(rows, _HEADER_ROWS + 1))
            filled = [(n, [*map(_clean, cells)]) for n, cells in top if "".join(cells).strip()]
        for (line, names), (_, below) in pairwise(chain(filled, [(0, [])])):
            places = place(names, below)
            complete = all(name in places for name in required)
            if (complete, len(places)) > (best.complete, len(best.places)):
                best = Header(part, encoding, line, tuple(names), places, complete)
    return best


def read_rows(path: File, header: Header) -> Iterator[Row]:
    """The filled rows below a header."""
    for line, cells in _rows(path, header.part, header.encoding):
        if line > header.line:
            row = {name: _clean(cells[n]) for name, n in header.places.items() if n < len(cells)}
            if any(row.values()) and not cells[0].startswith("```"):
                yield Row(path, line, row)
    _admit_guess(path, header.encoding)


def read_list(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a list, without blank ones and `#` comments."""
    return (line for line in read_lines(path) if not line[1].startswith(("#", "```")))


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines of a text, without blank ones."""
    encoding = _encoding(path)
    for number, line in enumerate(_lines(path, encoding), 1):
        # Files joined end to end have byte order marks in the middle.
        if text := line.lstrip("\ufeff").replace("\0", "").strip():
            yield number, text
    _admit_guess(path, encoding)


def _by_name(columns: Columns) -> Placer:
    keys = {name: [*map(header_key, (*others, name))] for name, others in columns.items()}

    def place(names: Sequence[str], _: Sequence[str]) -> dict[str, int]:
        at = {header_key(name): n for n, name in reversed(list(enumerate(names))) if name}
        return {name: at[key] for name in keys for key in reversed(keys[name]) if key and key in at}

    return place


def header_key(header: str) -> str:
    """Equal for headers that differ in letter case, accents, spaces and punctuation."""
    letters = unicodedata.normalize("NFKD", header[:200]).casefold()
    return "".join(filter(str.isalnum, letters))


def _clean(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.replace("\0", "").strip())


def _workbook(path: File) -> Path | None:
    return path if isinstance(path, Path) and is_workbook(path) else None


def _rows(
    path: File, part: str, encoding: str, strict: bool = True
) -> Generator[tuple[int, list[str]]]:
    if book := _workbook(path):
        yield from sheet_rows(book, part)
        return
    ended = False

    def lines() -> Iterable[str]:
        nonlocal ended
        yield from _lines(path, encoding)
        ended = True

    csv.field_size_limit(MAX_LINE)
    reader = csv.reader(lines(), delimiter=part, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if ended:
                raise csv.Error("a quote is never closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise SourceError(f"{path}, line {line}: {error}.") from error


def _lines(path: File, encoding: str) -> Iterator[str]:
    with reading(path), path.open(encoding=encoding, newline="") as file:
        line = file.readline(MAX_LINE).removeprefix("\ufeff")
        while line:
            if len(line) >= MAX_LINE - 1:
                raise SourceError(f"{path} has a line of over {MAX_LINE:,} characters.")
            yield line
            line = file.readline(MAX_LINE)


def _encoding(path: File) -> str:
    sample = bytearray()
    with reading(path), path.open("rb") as file:
        # Most of a table is addresses and numbers, which say nothing of its encoding.
        for line in iter(partial(file.readline, _SAMPLE), b""):
            if not line.isascii() or b"\0" in line:
                sample += line
            if len(sample) >= _SAMPLE:
                break
    from chardet import detect

    found = detect(sample[:_SAMPLE], include_encodings=_UNICODE + _CODE_PAGES, compat_names=False)
    return found["encoding"] or "utf-8"


def _admit_guess(path: File, encoding: str) -> None:
    """A few letters can be right in several code pages."""
    if encoding in _CODE_PAGES:
        warnings.warn(
            f"{path} is not UTF-8, and was read as {encoding}. "
            "If its letters come out wrong, save it as UTF-8.",
            SitegroveWarning,
            stacklevel=1,
        )


@contextmanager
def reading(path: File) -> Iterator[None]:
    """Turns what a damaged or unreadable file raises into one line."""
    try:
        yield
    except UnicodeError as error:
        raise SourceError(f"{path} is not text in a known encoding. Save it as UTF-8.") from error
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise SourceError(f"Cannot read {path}: {error}.") from error
