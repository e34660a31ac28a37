"""Moves within a tree that is given as a list of parents. None of them makes a cycle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Move(NamedTuple):
    line: int
    pages: list[int]
    parent: int


def move_pages(parents: list[int], moves: Sequence[Move]) -> tuple[set[int], list[Move]]:
    """Make each page's last move. Returns the pages moved, and the moves that would be cycles."""
    last = {page: n for n, move in enumerate(moves) for page in move.pages}
    waiting = [
        move._replace(pages=[page for page in move.pages if last[page] == n])
        for n, move in enumerate(moves)
    ]
    moved: set[int] = set()
    while True:  # a later line may first have to lift the new parent out of the way
        blocked = []
        for move in waiting:
            if set(move.pages).isdisjoint(ancestry(parents, move.parent)):
                moved.update(move.pages)
                for page in move.pages:
                    parents[page] = move.parent
            else:
                blocked.append(move)
        if len(blocked) == len(waiting):
            return moved, blocked
        waiting = blocked


def gather(parents: list[int], pages: Sequence[int]) -> list[int]:
    """Hang the topmost of some pages from the nearest page above them all, and return them."""
    chosen = {page for page in pages if parents[page] >= 0}
    covered = dict.fromkeys(chosen, True) | {-1: False}  # is one of them, or lies under one
    tops = []
    for page in sorted(chosen):
        passed, above = [], parents[page]
        while above not in covered:
            passed.append(above)
            above = parents[above]
        covered.update(dict.fromkeys(passed, covered[above]))
        if not covered[above]:
            tops.append(page)
    if tops:
        line = list(ancestry(parents, parents[tops[0]]))
        height = {page: n for n, page in enumerate(line)}
        joins = (
            next(height[above] for above in ancestry(parents, parent) if above in height)
            for parent in {parents[page] for page in tops}
        )
        common = line[max(joins)]
        for page in tops:
            parents[page] = common
    return tops


def ancestry(parents: Sequence[int], page: int) -> Iterator[int]:
    """A page, and those above it up to the root."""
    while page >= 0:
        yield page
        page = parents[page]
