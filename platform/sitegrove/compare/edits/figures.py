"""Figures that change by themselves: counters, clocks and the age of a post."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sitegrove_loaders.words.counters import AGE, COUNTED, MONEY, STAMP

_SHORT = 160  # characters of a line that may hold a counter
_PRICE_LINE = 50
_NEAR = 16  # characters around a figure that say what it counts
_FEWEST_PAGES, _MANY_PAGES = 3, 10
_SAMPLE = 3000  # pages that show how common a kind of figure is
_FIGURE = re.compile(r"\d+(?:(?:[.,:/-]|[ '](?=\d{3}\b))\d+)*(?:[kKM]\b|万)?")
_CENTS = re.compile(r"[\d.,' ]+[.,]\d\d")
_DATED = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d:\d\d")
_LAST_WORD, _FIRST_WORD = re.compile(r"\S*\s*$"), re.compile(r"\s*\S*")

Lines = Sequence[str]
Label = tuple[str, str]  # the words on either side of a figure


class _Step(NamedTuple):
    """One figure of a line, before and after."""

    label: Label
    is_money: bool
    is_named: bool  # as a counter
    runs_on: bool  # as counters and clocks do


def own_lines(text: str) -> list[str]:
    """A text's lines, without those that only say when it was built."""
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return [line for line in lines if line and not _is_stamp(line)]


def _is_stamp(line: str) -> bool:
    stamp = len(line) <= _SHORT / 2 and _DATED.search(line) and STAMP.search(line)
    return stamp.start() <= _NEAR if stamp else False


def _is_counter(line: str) -> bool:
    """Whether a line is no more than a count and its name."""
    if len(line) > _PRICE_LINE or not COUNTED.search(line) or MONEY.search(line):
        return False
    rest, figures = _FIGURE.subn("", COUNTED.sub("", line))
    return figures > 0 and sum(map(str.isalpha, rest)) <= len("times")


def is_price(line: str) -> bool:
    """Whether a line is a price tag. Products may share one, and it is each one's own."""
    if len(line) > _PRICE_LINE:
        return False
    return bool(_CENTS.fullmatch(line) or (MONEY.search(line) and _FIGURE.search(line)))


class Counters:
    """A counter goes by its name, or shows itself by changing on most pages that have it."""

    def __init__(
        self, old_texts: Sequence[str], differences: Sequence[tuple[Lines, Lines]]
    ) -> None:
        changes: Counter[Label] = Counter()
        pages: Counter[Label] = Counter()
        fell: set[Label] = set()
        for removed, added in differences:
            steps = [step for *_, steps in _twins(removed, added) for step in steps]
            changes.update(step.label for step in steps)
            pages.update({step.label for step in steps})
            fell.update(step.label for step in steps if not step.runs_on)
        often = [k for k, n in pages.items() if n >= (_MANY_PAGES if k in fell else _FEWEST_PAGES)]
        uses = _uses(old_texts) if often else {}
        self._restless = {label for label in often if 2 * changes[label] >= uses.get(label, 0)}

    def without(self, removed: Lines, added: Lines) -> tuple[Lines, Lines]:
        """The lines that differ in more than counters."""
        ticking = {
            line
            for before, after, steps in _twins(removed, added)
            if all(map(self._is_tick, steps))
            for line in (before, after)
        }
        ticking.update(filter(_is_counter, (*removed, *added)))
        return [s for s in removed if s not in ticking], [s for s in added if s not in ticking]

    def _is_tick(self, step: _Step) -> bool:
        return not step.is_money and (step.is_named or step.label in self._restless)


def _twins(removed: Lines, added: Lines) -> Iterator[tuple[str, str, list[_Step]]]:
    """Short lines that differ only in their figures."""
    waiting: dict[str, list[str]] = {}
    for line in reversed(added):
        if len(line) <= _SHORT:
            waiting.setdefault(_shape(line), []).append(line)
    for line in removed:
        if len(line) <= _SHORT and (others := waiting.get(_shape(line))):
            other = others.pop()
            figures = zip(*(_FIGURE.finditer(AGE.sub("", s)) for s in (line, other)), strict=False)
            yield line, other, [_step(a, b[0]) for a, b in figures if a[0] != b[0]]


def _shape(line: str) -> str:
    """Without its age, its figures, and the plural that follows from them."""
    return re.sub(r"(0 \w+?)s\b", r"\1", _FIGURE.sub("0", AGE.sub("", line)))


def _step(before: re.Match[str], after: str) -> _Step:
    line, label = before.string, _label(before)
    near = line[max(0, before.start() - _NEAR) : before.end() + _NEAR]
    old_digits, new_digits = (re.sub(r"\D", "", figure) for figure in (before[0], after))
    rose = (len(new_digits), new_digits) > (len(old_digits), old_digits) or not after[-1].isdigit()
    is_dated = bool(_DATED.search(line))
    is_money = bool(MONEY.search(" ".join(label)) or (_CENTS.fullmatch(after) and not is_dated))
    return _Step(label, is_money, rose and bool(COUNTED.search(near)), rose or is_dated)


def _label(figure: re.Match[str]) -> Label:
    line, (start, end) = figure.string, figure.span()
    sides = _LAST_WORD.search(line[max(0, start - _NEAR) : start]), _FIRST_WORD.match(line[end:])
    before, after = (_FIGURE.sub("0", side[0].strip()) if side else "" for side in sides)
    return before, after[:_NEAR]


def _uses(texts: Sequence[str]) -> dict[Label, int]:
    stride = 1 + len(texts) // _SAMPLE
    lines = (line for page in range(0, len(texts), stride) for line in texts[page].split("\n"))
    short = (" ".join(line.split()) for line in lines if len(line) <= _SHORT)
    uses = Counter(_label(figure) for line in short for figure in _FIGURE.finditer(line))
    return {label: stride * count for label, count in uses.items()}
