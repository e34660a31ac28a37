"""The forms of the fields that look different in the graph."""

from __future__ import annotations

from collections.abc import Mapping
from sys import intern

import msgspec

from sitegrove.results import Snapshot
from sitegrove.store.columns import Form, Values
from sitegrove_loaders.records import State


def _show_spellings(lists: Values, site: Snapshot) -> Values:
    """Each list with pages' own URLs for other spellings, so that Cypher can join on equality.

    Where that changes it, a second list has those URLs and then the ones that were written.
    """
    capture = site.capture
    elsewhere = {
        r.url
        for r in capture.resources
        if (r.redirects_to >= 0 and r.status) or r.state is State.COPY
    }

    def respell(url: str) -> str:
        page = None if url in elsewhere else capture.find(url)
        return url if page is None else capture.pages[page].url

    shown = ([respell(url) for url in urls] for urls in lists)
    return [(new, None if new == old else new + old) for new, old in zip(shown, lists, strict=True)]


def _as_written(shown: list[str], both: list[str] | None) -> list[str]:
    return both[len(shown) :] if both and both[: len(both) // 2] == shown else shown


def _show_canonicals(urls: Values, site: Snapshot) -> Values:
    pairs = _show_spellings([[url] if url else [] for url in urls], site)
    return [(shown[0] if shown else None, both) for shown, both in pairs]


def _show_alternates(alternates: Values, site: Snapshot) -> Values:
    pairs = _show_spellings([[url for _, url in each] for each in alternates], site)
    codes = ([code for code, _ in each] for each in alternates)
    return [
        (own or None, urls or None, both) for own, (urls, both) in zip(codes, pairs, strict=True)
    ]


def _take_alternates(rows: Values, _: Mapping[str, int]) -> Values:
    return [
        list(zip(codes, _as_written(urls, both), strict=True)) if codes else []
        for codes, urls, both in rows
    ]


def _show_trails(trails: Values, _: Snapshot) -> Values:
    def show(crumbs: Values, source: str, score: float, *rest: object) -> tuple[object, ...]:
        """Trails repeat their crumbs, so each text is held once."""
        names, urls = [intern(name) for name, _ in crumbs], [intern(url or "") for _, url in crumbs]
        return names, urls, intern(source), score, list(rest)

    return [show(*trail) if trail else (None,) * 5 for trail in trails]


def _take_trails(rows: Values, _: Mapping[str, int]) -> Values:
    return [
        None
        if names is None
        else (
            [(name, url or None) for name, url in zip(names, urls, strict=True)],
            source or "visible",
            1.0 if score is None else score,
            *(rest or ()),
        )
        for names, urls, source, score, rest in rows
    ]


CANONICAL = Form(
    _show_canonicals, lambda rows, _: [url and _as_written([url], both)[0] for url, both in rows]
)
ALTERNATES = Form(_show_alternates, _take_alternates)
TRAIL = Form(_show_trails, _take_trails)
FIRST_PAGE = Form(  # absent on a page that is its own first
    lambda firsts, site: [
        None if first == page else site.capture.pages[first].url
        for page, first in enumerate(firsts)
    ],
    lambda urls, numbers: [page if url is None else numbers[url] for page, url in enumerate(urls)],
)
CONFIDENCE = Form(
    lambda values, _: [round(value, 4) for value in values],
    lambda values, _: [1.0 if value is None else value for value in values],
)
CODES = Form(lambda values, _: values, lambda values, _: [codes or [] for codes in values])
JSON = Form(
    lambda values, _: [msgspec.json.encode(value).decode() for value in values],
    lambda texts, _: [msgspec.json.decode(text) for text in texts],
)
