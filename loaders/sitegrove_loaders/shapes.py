"""The shape of a line of main text: what Markdown needs to know beyond its words.

A shape is a few characters. First come the quotes and list items around the line, outermost
first; then `OPENS` if it is the first line of the innermost item; then what it is.
So ">-*" opens an item of a quoted list, and "`python" is the first line of a block of code.
Shapes are stored with a snapshot, so these characters keep their meanings.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

QUOTE, BULLET, NUMBER = ">", "-", "1"
OPENS = "*"
PARAGRAPH = ""
HEADING = "#"  # once for each level
TERM = ":"  # of a list of definitions, or the label of a long cell
CODE = "`"  # followed by the language, if the page names it
ROWS = HEAD_ROW, FIRST_ROW, ROW = "=", "!", "|"  # the first two open a table; tabs part the cells
MORE_CODE = "+"  # the whole shape of each further line of a block of code
BROKEN = "/"  # a paragraph goes on after a line break
SEPARATOR = " "  # between the shapes of a text's lines


class Shape(NamedTuple):
    nesting: str
    opens: bool
    kind: str


@lru_cache(1024)
def read_shape(shape: str) -> Shape:
    rest = shape.lstrip(QUOTE + BULLET + NUMBER)
    return Shape(shape[: len(shape) - len(rest)], rest.startswith(OPENS), rest.removeprefix(OPENS))
