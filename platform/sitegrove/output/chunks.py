"""A main text in chunks for a search index: cut at each heading, and further where too long."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from sitegrove.output.markdown import Block, markdown
from sitegrove_loaders import shapes
from sitegrove_loaders.shapes import Shape

LEAST_SIZE = 100  # characters of Markdown

# Where to cut a line, from the best place to the worst
_CUTS = [re.compile(pattern) for pattern in (r"[.!?…][\"'”»)]?\s+|[。！？]", r"[\s，、；]+")]


class Chunk(NamedTuple):
    headings: tuple[str, ...]  # those that it lies under, from the highest down
    number: int  # among the page's chunks under the same headings
    blocks: list[Block]


def cut(blocks: Sequence[Block], size: int) -> Iterator[Chunk]:
    """Each chunk's Markdown has at most `size` characters. An edit changes no other section's."""
    numbers: Counter[tuple[str, ...]] = Counter()
    for headings, section in _sections(blocks):
        for part in _packed(section, size):
            yield Chunk(headings, numbers[headings], part)
            numbers[headings] += 1


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """A heading with nothing of its own stays with the first section below it."""
    path: list[Block] = []
    section: list[Block] = []
    for block in blocks:
        if block.level and not block.shape.nesting:
            if section and not 0 < section[-1].level < block.level:
                yield tuple(heading.lines[0] for heading in path), section
                section = []
            path = [*(heading for heading in path if heading.level < block.level), block]
        section.append(block)
    if section:
        yield tuple(heading.lines[0] for heading in path), section


def _packed(section: list[Block], size: int) -> Iterator[list[Block]]:
    """Fill chunks with whole blocks. Only a block that no chunk could hold is cut."""
    waiting = section[::-1]

    def next_blocks(count: int) -> list[Block]:
        return waiting[: -count - 1 : -1]

    while waiting:
        count = _most_that_fit(len(waiting), next_blocks, size)
        part = [waiting.pop() for _ in range(count)]
        is_bare = all(block.level for block in part)  # a heading should not stand alone
        if waiting and is_bare and (halves := _split(waiting[-1], part, size)):
            part.append(halves[0])
            waiting[-1] = halves[1]
        elif not part:  # its markup alone is too long
            waiting += reversed(_loosened(waiting.pop(), size))
            continue
        yield part


def _loosened(block: Block, size: int) -> list[Block]:
    """A block as plain text. Of a table only the first row goes so, and the rest stays a table."""
    shape, lines = block
    later: list[Block] = []
    if block.is_table:
        is_headed = shape.kind == shapes.HEAD_ROW
        header = lines[:1] if is_headed and len(lines[0]) <= size // 2 else []
        lines, rows = [" ".join(lines[: len(header) + 1])], lines[len(header) + 1 :]
        rest = shape._replace(opens=False, kind=shapes.HEAD_ROW if header else shapes.ROW)
        later = [Block(rest, header + rows)] if rows else []
    plain = Shape("", False, shapes.PARAGRAPH)
    return [*(Block(plain, [line]) for line in lines if line.strip()), *later]


def _split(block: Block, before: list[Block], size: int) -> tuple[Block, Block] | None:
    """As much of a block as fits after `before`, and the rest. A table repeats its header."""
    shape, lines = block
    rest = shape._replace(opens=False)
    count = _most_that_fit(len(lines) - 1, lambda n: [*before, Block(shape, lines[:n])], size)
    header = lines[:1] if shape.kind == shapes.HEAD_ROW else []
    if count > len(header):
        rest = rest._replace(kind=shapes.ROW) if shape.kind == shapes.FIRST_ROW else rest
        return Block(shape, lines[:count]), Block(rest, header + lines[count:])
    line = lines[0]
    end = _most_that_fit(len(line) - 1, lambda n: [*before, Block(shape, [line[:n]])], size)
    if block.is_table or end < LEAST_SIZE // 4:
        return None
    ends = ([match.end() for match in cut.finditer(line, end // 3, end)] for cut in _CUTS)
    end = next((found[-1] for found in ends if found), end)
    return Block(shape, [line[:end].rstrip()]), Block(rest, [line[end:].lstrip(), *lines[1:]])


def _most_that_fit(most: int, blocks_of: Callable[[int], list[Block]], size: int) -> int:
    """The largest count up to `most` whose blocks fit. Markdown grows with the count."""

    def length(count: int) -> int:
        blocks = blocks_of(count)
        # Markdown is no shorter than its text, so what is left of a long block is never written.
        sizes = accumulate(len(line.strip()) for block in blocks for line in block.lines)
        return size + 1 if any(so_far > size for so_far in sizes) else len(markdown(blocks))

    bound = 1  # doubling first keeps the work in step with the chunk, however long the rest is
    while bound < most and length(bound) <= size:
        bound *= 2
    return bisect_right(range(1, min(bound, most) + 1), size, key=length)
