"""Whether what a source met suggests that pages are missing, or that a wall kept it out."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sitegrove_loaders.capture.facts import Capture, Resource
from sitegrove_loaders.media import may_be_page
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import WALLS, Cause, State
from sitegrove_loaders.urls import MAX_URL_LENGTH, folder_of, twin_key
from sitegrove_loaders.words.stand_ins import is_visitors_own

_WALL_SHARE = 0.25  # of the number of pages; so many withheld ones are a wall or an outage
_STRAY_SHARE = 0.01  # and so few may be single faults
_LEAST_SIBLINGS = 10
_NUMBER = re.compile(r"\d+")


def judge_completeness(capture: Capture) -> Capture:
    """Add to the origin's `partial` and `blocked` what the resources show."""
    origin, pages = capture.origin, len(capture.pages)
    withheld = list(filter(_is_withheld, capture.resources))
    if not withheld or (len(withheld) <= _STRAY_SHARE * pages and _are_leaves(capture, withheld)):
        return capture
    commonest, _ = Counter(resource.reason for resource in withheld).most_common(1)[0]
    example = next(resource for resource in withheld if resource.reason == commonest)
    reason = f"{counted(len(withheld), 'page')} could not be had ({example.url}: {commonest})"
    at_top = any(twin_key(r.url) == twin_key(origin.scope.prefix) for r in withheld)
    is_wall = at_top or len(withheld) >= max(min(2, pages), _WALL_SHARE * pages)
    blocked = origin.blocked or (reason if is_wall else None)
    return replace(
        capture, origin=replace(origin, partial=origin.partial or reason, blocked=blocked)
    )


def _is_withheld(resource: Resource) -> bool:
    """Whether the site has, or may have, a page there that it did not give."""
    is_fault = resource.state is State.FAILED and resource.unjudged
    if not (is_fault or resource.cause in WALLS) or len(resource.url) >= MAX_URL_LENGTH:
        return False
    wants_login = resource.cause is Cause.SIGN_IN or resource.status in (401, 403)
    return may_be_page(resource.url) and not (wants_login and is_visitors_own(resource.url))


def _are_leaves(capture: Capture, withheld: Sequence[Resource]) -> bool:
    """Whether nothing lies below these addresses, and none of their kind alone leads to a page."""
    links, urls = capture.page_links, [page.url for page in capture.pages]
    pairs = np.unique(links["target"].astype(np.int64) << 32 | links["source"])
    targets, sources = pairs >> 32, pairs & 0xFFFFFFFF
    sole_routes = set(sources[np.bincount(targets)[targets] == 1].tolist())
    kinds = list(map(_kind_of, urls))
    siblings, hubs = Counter(kinds), {kinds[page] for page in sole_routes}

    def is_leaf(url: str) -> bool:
        below = url.partition("?")[0].rstrip("/") + "/"
        has_pages_below = "".join(urls[(at := bisect_left(urls, below)) : at + 1]).startswith(below)
        kind = _kind_of(url)
        return siblings[kind] >= _LEAST_SIBLINGS and kind not in hubs and not has_pages_below

    return all(is_leaf(resource.url) for resource in withheld)


def _kind_of(url: str) -> str:
    path, _, query = url.partition("?")
    return _NUMBER.sub("0", url if query else folder_of(path.rstrip("/") + "_"))
