"""XLSX: a sheet of pages, one of documents and, for a whole site, those of its audit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

from sitegrove.destination import Destination
from sitegrove.output.escaping import printable
from sitegrove.output.exports import advice_sheets
from sitegrove.output.exports.advice_sheets import Sheet
from sitegrove.output.exports.part import Export, Part
from sitegrove.output.exports.rows import flat_table

# Excel's limits. It also allows only 65,530 hyperlinks on a sheet, so addresses are plain text.
MAX_ROWS = 1_048_576
MAX_CELL = 32_767
_MAX_TITLE = 31
_WIDTHS = {
    **dict.fromkeys(("abstract", "context", "correction"), 80),
    **dict.fromkeys(("url", "source", "target", "detail", "linked_from", "leads_to"), 60),
    **dict.fromkeys(("parent_url", "canonical", "statement", "why", "fix", "reason"), 50),
    **dict.fromkeys(("title", "section_path"), 45),
    **dict.fromkeys(("finding", "problem", "anchor"), 32),
}
_ESCAPE_LOOKALIKE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read `_x001B_` as ESC


def write(export: Export, destination: Destination, *, summary_first: bool = False) -> None:
    """Programs take the first sheet for the pages, and people for the place to start."""
    from openpyxl import Workbook

    part, advice = export.part, []
    tables = [] if export.documents else [_page_sheet(part)]
    if export.documents or part.documents:
        tables.append(Sheet("Documents", *flat_table(part, documents=True)))
    if export.advice is not None:
        audit, suggestions = export.advice
        tables.append(advice_sheets.address_sheet(part.snapshot.capture))
        advice = [
            advice_sheets.summary_sheet(part.snapshot, audit),
            *map(advice_sheets.finding_sheet, audit.findings),
            *advice_sheets.suggestion_sheets(suggestions),
        ]
    book = Workbook(write_only=True)
    for sheet in advice + tables if summary_first else tables + advice:
        _add(book, sheet)
    with destination.open() as out:
        book.save(out)


def _page_sheet(part: Part) -> Sheet:
    header, rows = flat_table(part, documents=False)
    new = [column not in header for column in advice_sheets.PAGE_COLUMNS]
    more = advice_sheets.page_cells(part.snapshot.capture, part.pages)
    longer = ([*row, *compress(cells, new)] for row, cells in zip(rows, more, strict=True))
    return Sheet("Pages", [*header, *compress(advice_sheets.PAGE_COLUMNS, new)], longer)


def _add(book: Any, table: Sheet) -> None:
    """Rows past Excel's limit go on in a further sheet. One with a preface is prose, and wraps."""
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    used = [column not in table.unused for column in table.header]
    header = list(compress(table.header, used))
    bold, wrapped = Font(bold=True), Alignment(wrap_text=True, vertical="top")
    percent = header.index("link_weight") if "link_weight" in header else -1

    def cell(sheet: Any, value: Any, **style: object) -> Any:
        if isinstance(value, str):
            value = _ESCAPE_LOOKALIKE.sub("_x005F_", printable(value))[:MAX_CELL] or None
        is_risky = isinstance(value, str) and value.startswith(("=", "#"))
        if not (is_risky or style):
            return value
        made = WriteOnlyCell(sheet, value)
        if is_risky:
            made.data_type = "s"  # openpyxl took it for a formula or an error
        for name, setting in style.items():
            setattr(made, name, setting)
        return made

    def start(suffix: str) -> Any:
        sheet = book.create_sheet(table.title[: _MAX_TITLE - len(suffix)] + suffix)
        above = [*table.preface, ""] if table.preface else []
        top = len(above) + 1
        sheet.freeze_panes = f"A{top + 1}"
        sheet.auto_filter.ref = f"A{top}:{get_column_letter(len(header))}{top}"
        for number, column in enumerate(header, 1):
            sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(column, 16)
        for line in above:
            sheet.append([cell(sheet, line)])
        sheet.append([cell(sheet, column, font=bold) for column in header])
        return sheet

    def cells(sheet: Any, row: Sequence[Any]) -> list[Any]:
        style = {"alignment": wrapped} if table.preface else {}
        return [
            cell(sheet, value, **style, **({"number_format": "0.0%"} if at == percent else {}))
            for at, value in enumerate(compress(row, used))
        ]

    sheet = start("")
    for number, row in enumerate(table.rows):
        if number and number % (MAX_ROWS - 1) == 0:
            sheet = start(f" {number // (MAX_ROWS - 1) + 1}")
        sheet.append(cells(sheet, row))
