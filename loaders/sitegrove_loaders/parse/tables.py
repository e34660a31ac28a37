"""Rows of data, told from rows that only lay a page out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from sitegrove_loaders.parse.looks import SHOWN, Look
from sitegrove_loaders.parse.pieces import Piece, PieceReader, Sign
from sitegrove_loaders.parse.places import Place

_LONGEST_FIRST_CELL = 500  # characters; a longer one holds the page, unless data came before
_MOST_PIECES_IN_CELL = 12
_MOST_COLUMNS = 200


@dataclass(slots=True)
class Table:
    """An open table. The walk adds each cell's look, and the number of the piece after it."""

    cells: list[tuple[Look, int]] = field(default_factory=list)
    has_data: bool = False
    row: int = 0
    spanned: dict[int, int] = field(default_factory=dict)  # a column, and the row that frees it

    def end_row(self, reader: PieceReader, first: int, place: Place) -> None:
        """Make one piece of a row of data, with a tab between its cells."""
        cells, start = [], first
        for look, end in self.cells:
            pieces = reader.found[start:end]
            cells.append((look, [p for p in pieces if p.place.veil in (SHOWN, place.veil)]))
            start = end
        self.cells = []
        self.row += 1
        if start != len(reader.found) or not self._is_data(cells):
            return
        pieces = [piece for _, inside in cells for piece in inside]
        signs = pieces[0].signs | Sign.ROW | (0 if self.has_data else Sign.FIRST_ROW)
        linked, clickable = sum(p.linked for p in pieces), sum(p.clickable for p in pieces)
        text = "\t".join(self._columns(cells)).rstrip("\t")
        reader.replace(first, Piece(text, place, pieces[0].opening, linked, clickable, signs))
        self.has_data = True

    def _is_data(self, cells: Sequence[tuple[Look, list[Piece]]]) -> bool:
        filled = [pieces for _, pieces in cells if pieces]
        is_headed = any(look.tag == "th" for look, _ in cells)
        if not filled or (len(cells) < 2 and not (self.has_data and self.spanned)):
            return False
        if any(p.signs & (Sign.ROW | Sign.CODE) or p.items for pieces in filled for p in pieces):
            return False
        if self.has_data or is_headed:
            return all(
                len(pieces) == 1
                or (
                    len(pieces) <= _MOST_PIECES_IN_CELL and not any(p.place.heading for p in pieces)
                )
                for pieces in filled
            )
        return len(filled) > 1 and all(
            len(pieces) == 1 and len(pieces[0].text) <= _LONGEST_FIRST_CELL for pieces in filled
        )

    def _columns(self, cells: Sequence[tuple[Look, list[Piece]]]) -> list[str]:
        """Each value under its own heading, whatever the cells before it span."""
        columns: list[str] = []
        for look, pieces in cells:
            while self.spanned.get(len(columns), 0) > self.row:
                columns.append("")
            at = len(columns)
            columns.append(" ".join([piece.text for piece in pieces]))
            if (look.columns > 1 or look.rows > 1) and at < _MOST_COLUMNS:
                columns += [""] * (look.columns - 1)
                if look.rows > 1:
                    self.spanned |= dict.fromkeys(range(at, len(columns)), self.row + look.rows)
        return columns
