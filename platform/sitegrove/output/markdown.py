"""A main text as Markdown: CommonMark, with GitHub's tables. What the page wrote stays text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitegrove_loaders import shapes
from sitegrove_loaders.shapes import Shape, read_shape

_INLINE_MARKUP = re.compile(r"[\\`*\[]|<(?!\s)|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|~(?=~)")
_BLOCK_MARKUP = re.compile(r"\d+(?=[.)](?:\s|$))|(?=[#>|=:]|[-+](?:[-\s|:]|$))")
_BACKTICKS = re.compile("`+")


class Block(NamedTuple):
    """A heading, a paragraph, a table or a block of code."""

    shape: Shape  # of its first line
    lines: list[str]

    @property
    def level(self) -> int:
        """Of a heading; 0 for any other block."""
        return len(self.shape.kind) if self.shape.kind.startswith(shapes.HEADING) else 0

    @property
    def is_table(self) -> bool:
        return self.shape.kind in shapes.ROWS

    @property
    def is_code(self) -> bool:
        return self.shape.kind.startswith(shapes.CODE)


def read_blocks(text: str, stored_shapes: str) -> list[Block]:
    """Without shapes, as in an older snapshot, each line is a paragraph."""
    lines, forms = text.split("\n") if text else [], stored_shapes.split(shapes.SEPARATOR)
    if len(forms) != len(lines):
        forms = [shapes.PARAGRAPH] * len(lines)
    blocks: list[Block] = []
    for line, shape in zip(lines, map(read_shape, forms), strict=True):
        if blocks and _goes_on(blocks[-1], shape):
            blocks[-1].lines.append(line)
        else:
            blocks.append(Block(shape, [line]))
    return blocks


def _goes_on(block: Block, shape: Shape) -> bool:
    if shape.kind == shapes.MORE_CODE:
        return True
    if shape.opens or shape.nesting != block.shape.nesting:
        return False
    if shape.kind == shapes.BROKEN:
        return block.shape.kind in (shapes.PARAGRAPH, shapes.BROKEN)
    return shape.kind == shapes.ROW and block.is_table


def markdown(blocks: Sequence[Block]) -> str:
    """
    >>> print(markdown(read_blocks("Rye\\nSoak\\nBake", "# 1* 1*")))
    # Rye
    <BLANKLINE>
    1. Soak
    2. Bake
    """
    out: list[str] = []
    around: list[tuple[str, int]] = []  # each open quote or list, and the number of its item
    for block in blocks:
        nesting, opens, _ = block.shape
        shared = 0
        while shared < min(len(around), len(nesting)) and around[shared][0] == nesting[shared]:
            shared += 1
        is_next_item = opens and shared == len(nesting) > 0 and nesting[-1] != shapes.QUOTE
        number = around[shared - 1][1] + 1 if is_next_item else 1
        was_in_list = bool(around) and around[-1][0] != shapes.QUOTE
        del around[shared - is_next_item :]
        indent = "".join(_marker(*level, is_first=False) for level in around)
        opened = [(sign, number) for sign in nesting[len(around) :]]
        if out and not (was_in_list and opens and shared):
            out.append(indent.rstrip())
        first = indent + "".join(_marker(*level, is_first=True) for level in opened)
        further = indent + "".join(_marker(*level, is_first=False) for level in opened)
        around += opened
        for at, line in enumerate(_lines(block)):
            out.append(((further if at else first) + line).rstrip(" "))
    return "\n".join(out)


def _marker(sign: str, number: int, *, is_first: bool) -> str:
    marker = f"{number}. " if sign == shapes.NUMBER else f"{sign} "
    return marker if is_first or sign == shapes.QUOTE else " " * len(marker)


def _lines(block: Block) -> Iterator[str]:
    if block.is_code:
        runs = (len(run) for line in block.lines for run in _BACKTICKS.findall(line))
        fence = "`" * max(3, max(runs, default=0) + 1)
        yield from (fence + block.shape.kind.removeprefix(shapes.CODE), *block.lines, fence)
    elif block.is_table:
        yield from _table(block)
    elif block.level:
        text = _inline(block.lines[0])
        yield (
            f"{block.shape.kind} {text[:-1]}\\#"
            if text[-1:] == "#"
            else f"{block.shape.kind} {text}"
        )
    elif block.shape.kind == shapes.TERM:
        yield f"**{_inline(block.lines[0])}**"
    else:
        *broken, last = map(_paragraph_line, block.lines)
        yield from (*(line + "\\" for line in broken), last)


def _table(block: Block) -> Iterator[str]:
    rows = [_inline(line).replace("|", "\\|").split("\t") for line in block.lines]
    width = max(map(len, rows))
    # Markdown wants a header. Pairs of a label and its value have none.
    is_headed = block.shape.kind == shapes.HEAD_ROW or (
        block.shape.kind == shapes.FIRST_ROW and width > 2 and len(rows) > 1
    )
    header, *body = rows if is_headed else [[], *rows]
    for cells in (header, ["---"] * width, *body):
        yield f"| {' | '.join(cells + [''] * (width - len(cells)))} |"


def _inline(text: str) -> str:
    return _INLINE_MARKUP.sub(r"\\\g<0>", text)


def _paragraph_line(text: str) -> str:
    text = _inline(text)
    match = _BLOCK_MARKUP.match(text)
    return f"{match[0]}\\{text[match.end() :]}" if match else text
