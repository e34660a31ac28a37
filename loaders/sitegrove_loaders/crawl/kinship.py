"""How an address is related to the page that links it, as far as the two addresses show."""

from __future__ import annotations

import re
from urllib.parse import unquote

from sitegrove_loaders.urls import local_part
from sitegrove_loaders.words.pagers import PAGE

_PAGER = re.compile(rf"(?:\w*[-_])?(?:{PAGE}|paged?|pagen|pg|p)(?:[-_]?(?:no|num|number|\d+))?"
                    r"|offset|start|limitstart|from|skip|cursor|after|before", re.I)  # fmt: skip
_LATER_PAGE = re.compile(rf"/(?:{PAGE})[-/]?\d+/?$", re.I)
_DATE = re.compile(r"(?<!\d)(?:(?:19|2\d)\d\d(?:[01]\d(?:[0-3]\d)?)?|1\d{9})(?!\d)")
_NUMBER = re.compile(r"\d+")
_SERIAL = re.compile(r"[\da-f]{8}[\da-f-]*|\d+", re.I)
_PIECES = re.compile("([/?&=])")
_WORDS = re.compile(r"[^\W_]+")


def names_in(url: str) -> frozenset[str]:
    """The names of the query's parameters."""
    query = url.partition("?")[2]
    return frozenset(pair.partition("=")[0] for pair in query.split("&") if pair)


def is_pager(name: str) -> bool:
    return bool(_PAGER.fullmatch(name))


def listing_of(url: str) -> str:
    """The address without its query, and without a last `/page/2/`."""
    return _LATER_PAGE.sub("", url.partition("?")[0]).rstrip("/")


def words_in(url: str) -> frozenset[str]:
    return frozenset(_WORDS.findall(unquote(local_part(url))))


def numbers_in(url: str) -> set[str]:
    return set(_NUMBER.findall(unquote(local_part(url))))


def calendar_of(url: str) -> str | None:
    """The pattern of an address that holds a date.

    >>> calendar_of("http://a.example/on/2024/may/?view=week")
    '/on/*/*/?view=*'
    """
    return pattern_of(url) if _DATE.search(unquote(local_part(url))) else None


def pattern_of(url: str) -> str:
    """A star stands for each step from the first number on, and for each parameter's value."""
    steps = local_part(url).partition("?")[0].split("/")
    first = next((n for n, step in enumerate(steps) if _NUMBER.search(unquote(step))), len(steps))
    path = "/".join([*steps[:first], *(step and "*" for step in steps[first:])])
    query = "&".join(f"{name}=*" for name in sorted(names_in(url)))
    return f"{path}?{query}" if query else path


def series_of(url: str, source: str) -> str | None:
    """The pattern of two addresses that differ only in numbers, or in their parameters' values.

    >>> series_of("http://a.example/f/7?start=40", "http://a.example/f/7?start=20")
    '/f/7?start=*'
    """
    here, there = _PIECES.split(local_part(source)), _PIECES.split(local_part(url))
    if len(here) != len(there):
        return None
    pattern: list[str] = []
    for mine, theirs in zip(here, there, strict=True):
        is_value = pattern[-1:] == ["="]
        if mine != theirs and not is_value and _SERIAL.sub("", mine) != _SERIAL.sub("", theirs):
            return None
        pattern.append(mine if mine == theirs else "*" if is_value else _SERIAL.sub("*", mine))
    return "".join(pattern)


def turns_pages(pattern: str) -> bool:
    """Whether the star of a series' pattern is a page's number."""
    names = re.findall(r"([^/?&=]+?)[-=/]?\*", pattern)
    return len(names) == 1 and names[0].lower() != "p" and is_pager(names[0])  # ?p= is also an id


def returns_to(url: str, source: str) -> str | None:
    """The pattern of an address that names the page which links it, as a sign-in link does.

    >>> returns_to("http://a.example/in?then=%2Fa", "http://a.example/a")
    '/in?then=*'
    """
    path, _, query = local_part(url).partition("?")
    spellings = {unquote(source), unquote(local_part(source))}
    pairs = (pair.partition("=") for pair in query.split("&"))
    names = (name for name, _, value in pairs if unquote(unquote(value)) in spellings)
    return next((f"{path}?{name}=*" for name in names), None)
