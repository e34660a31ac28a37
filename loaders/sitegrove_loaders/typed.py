"""Addresses as users type them: a URL, a path, or a pattern in which `*` stands for anything."""

from __future__ import annotations

import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator
from fnmatch import translate
from operator import attrgetter

from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.urls import resolve

_LAST = chr(sys.maxunicode)


def meant_urls(base: str, typed: str) -> list[str]:
    """What a typed address may stand for on the site at `base`, the likeliest first.

    A path may count from the host or from the site's folder, and a URL may lack its scheme.
    """
    spellings = (typed, f"./{typed.lstrip('/')}", f"//{typed}")
    return list(dict.fromkeys(url for text in spellings if (url := resolve(base, text))))


def find_page(capture: Capture, typed: str) -> int | None:
    """The page that a user means by a URL or a path."""
    found = map(capture.find, meant_urls(capture.origin.scope.prefix, typed))
    return next((page for page in found if page is not None), None)


def match_pages(capture: Capture, pattern: str) -> list[int]:
    """The pages whose URL fits a pattern, by the first reading of it that fits any."""
    pages = capture.pages
    for reading in _readings(capture.origin.scope.prefix, pattern):
        start, fits = reading.partition("*")[0], _compile(reading)
        # Pages are in URL order, so those that start alike lie together.
        ends = (bisect_left(pages, url, key=attrgetter("url")) for url in (start, start + _LAST))
        if found := [number for number in range(*ends) if fits(pages[number].url)]:
            return found
    return []


def address_test(base: str, typed: str) -> Callable[[str], bool]:
    """Tells whether an address, which need not be a page's, is one that the user means."""
    tests = [_compile(reading) for reading in _readings(base, typed)]
    return lambda url: any(fits(url) for fits in tests)


def _readings(base: str, pattern: str) -> Iterator[str]:
    if pattern.startswith("*"):
        # Resolving it below a folder spells its escapes as they are spelled in URLs.
        yield (resolve("http://host/", f"/{pattern}") or pattern).removeprefix("http://host/")
    else:
        yield from meant_urls(base, pattern)


def _compile(pattern: str) -> Callable[[str], object]:
    return re.compile(translate(re.sub(r"([?\[])", r"[\1]", pattern))).match
