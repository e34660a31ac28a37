"""Rows of data, told from rows that only lay a page out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from sitegrove_loaders.parse.looks import Look
from sitegrove_loaders.parse.pieces import Piece, PieceReader, Sign, as_piece
from sitegrove_loaders.parse.places import Place

_LONGEST_FIRST_CELL = 500  # characters; a longer one holds the page, unless data came before
_LONGEST_JOINED_CELL = 400  # a longer one of several pieces is better read as paragraphs
_MOST_PIECES_IN_LABEL = 2  # a first cell with more is a side bar, such as a poster's profile
_LONGEST_TERM = 60
_MOST_COLUMNS = 200
_NEVER_IN_DATA = Sign.ROW | Sign.CODE


@dataclass(slots=True)
class Table:
    """An open table. The walk adds each cell's look, and the number of the piece after it."""

    cells: list[tuple[Look, int]] = field(default_factory=list)
    has_data: bool = False
    row: int = 0
    spanned: dict[int, int] = field(default_factory=dict)  # a column, and the row that frees it

    def end_row(self, reader: PieceReader, first: int, place: Place) -> None:
        """Make one piece of a row of data, with a tab between its cells."""
        cells, self.cells = self.cells, []
        self.row += 1
        found = reader.found
        if not cells or cells[-1][1] != len(found) or first == len(found):
            return
        if len(cells) < 2 and not (self.has_data and self.spanned):
            return
        tags = {look.tag for look, _ in cells}
        texts = _cell_texts(found, first, cells, self.has_data or "th" in tags)
        if texts is None:
            label = found[first]
            if len(cells) == 2 and cells[0][1] == first + 1 and len(label.text) <= _LONGEST_TERM:
                found[first] = label._replace(signs=label.signs | Sign.TERM)
            return
        _, _, openings, linked, clickable, signs, _ = zip(*found[first:], strict=True)
        own = signs[0] | Sign.ROW
        if not self.has_data:
            own |= Sign.FIRST_ROW | (Sign.HEAD_ROW if cells[-1][0].tag == "th" else 0)
        text = "\t".join(self._in_columns(cells, texts)).rstrip("\t")
        reader.replace(
            first, as_piece((text, place, openings[0], sum(linked), sum(clickable), own, ()))
        )
        self.has_data = True

    def _in_columns(self, cells: Sequence[tuple[Look, int]], texts: list[str]) -> list[str]:
        """Each value under its own heading, whatever the cells before it span."""
        columns: list[str] = []
        for (look, _), text in zip(cells, texts, strict=True):
            while self.spanned and self.spanned.get(len(columns), 0) > self.row:
                columns.append("")
            at = len(columns)
            columns.append(text)
            if (look.columns > 1 or look.rows > 1) and at < _MOST_COLUMNS:
                columns += [""] * (look.columns - 1)
                if look.rows > 1:
                    self.spanned |= dict.fromkeys(range(at, len(columns)), self.row + look.rows)
        return columns


def _cell_texts(
    found: list[Piece], start: int, cells: Sequence[tuple[Look, int]], is_likely: bool
) -> list[str] | None:
    """None if the row is no data. It `is_likely` to be with a header cell, or after other data."""
    texts: list[str] = []
    for _, end in cells:
        inside = []
        for piece in found[start:end]:
            if piece.signs & _NEVER_IN_DATA or piece.items:
                return None
            if not piece.place.veil:
                inside.append(piece.text)
        text, start = " ".join(inside), end
        if len(inside) > 1 and (not is_likely or len(text) > _LONGEST_JOINED_CELL):
            return None
        if len(inside) > _MOST_PIECES_IN_LABEL and not texts:
            return None
        if len(text) > _LONGEST_FIRST_CELL and not is_likely:
            return None
        texts.append(text)
    return texts if len(texts) - texts.count("") > (0 if is_likely else 1) else None
