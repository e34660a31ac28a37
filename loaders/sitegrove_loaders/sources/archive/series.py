"""One site's captures, cut into years, months or crawls."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from sitegrove_loaders.dates import earlier
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.sources.archive.history import place_of
from sitegrove_loaders.sources.archive.index import Answer

_PAUSE = 6 * 3600  # seconds without a capture, after which a crawl may have ended
_LONGEST_PAUSE = 30 * 86_400  # after which it has


class Every(StrEnum):
    YEAR = "year"
    MONTH = "month"
    CRAWL = "crawl"


class Period(NamedTuple):
    """The times of its first and last answer, and of its last page."""

    first: str
    last: str
    taken_at: str


def read_every(typed: str) -> Every:
    word = typed.strip().lower().removesuffix("s").removesuffix("ly")
    if word not in list(Every):
        raise SourceError(f"--every {typed[:60]!r} is none of {', '.join(Every)}.")
    return Every(word)


def cut_into_periods(answers: Iterable[Answer], every: Every) -> list[Period]:
    """The periods in which pages were captured, oldest first."""
    ordered = sorted(answers, key=lambda answer: answer.time)
    if every is Every.CRAWL:
        groups = _crawls(ordered)
    else:
        size = len("2024" if every is Every.YEAR else "2024-05")
        groups = [list(group) for _, group in groupby(ordered, lambda a: a.time[:size])]
    return [
        Period(group[0].time, group[-1].time, max(times))
        for group in groups
        if any(times := [answer.time for answer in group if answer.is_page])
    ]


def _crawls(ordered: list[Answer]) -> list[list[Answer]]:
    """A crawl that pauses goes on with other pages, while a new one fetches the same again."""
    crawls: list[list[Answer]] = []
    known: set[str] = set()
    for stretch in _stretches(ordered):
        pages = {place_of(answer.url) for answer in stretch if answer.is_page}
        is_repeat = 2 * len(pages & known) > min(len(pages), len(known))
        if (
            not crawls
            or is_repeat
            or crawls[-1][-1].time < earlier(stretch[0].time, _LONGEST_PAUSE)
        ):
            crawls.append([])
            known = set()
        crawls[-1] += stretch
        known |= pages
    return crawls


def _stretches(ordered: list[Answer]) -> Iterator[list[Answer]]:
    start = 0
    for number, answer in enumerate(ordered):
        if number and ordered[number - 1].time < earlier(answer.time, _PAUSE):
            yield ordered[start:number]
            start = number
    if ordered:
        yield ordered[start:]
