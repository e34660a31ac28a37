"""Parents that pages state themselves, by a breadcrumb trail or an up link."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from sitegrove.analysis.editions import Editions
from sitegrove.analysis.groups import menu_placings
from sitegrove.analysis.sparse import Array, Pairs, take
from sitegrove.analysis.turns import find_turns
from sitegrove.results.arrays import Ints
from sitegrove.results.topics import Trails
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.words.pagers import Turn

_FULL_TRUST = 0.99
_MENU_TRUST = 0.8
_FLAT_PAGES = 30
_SKIPPING_SHARE = 0.1


class Way(IntEnum):
    TRAIL = 0
    UP = 1
    MENU = 2


@dataclass(frozen=True, eq=False)
class Declared:
    """For each page: the stated parent or -1, and how far the statement is believed."""

    parent: Array
    trust: Array
    way: Array  # a `Way`


def find_declared(capture: Capture, trails: Trails, unit: Ints, editions: Editions) -> Declared:
    """A page's own trail comes first, then its up link, then the trails that pass through it."""
    own, through = _from_trails(capture, trails, unit)
    up = _from_up_links(capture, unit)
    both = (own >= 0) & (through >= 0)
    agreement = (np.sum(own[both] == through[both]) + 3) / (both.sum() + 3)
    sources = [own, up, through]
    trusts = [_trust(own, capture.root, agreement), _trust(up, capture.root, 1)]
    trusts.append(trusts[0])
    pages = np.arange(len(unit))
    for source in sources:  # a translation's trail often starts at the main edition's home page
        source[source == capture.root] = unit[editions.above][source == capture.root]
        source[~editions.allow(pages, source)] = -1
    stated = [(parent >= 0) & (trust > 0.5) for parent, trust in zip(sources, trusts, strict=True)]
    parent = np.select(stated, sources, -1)
    parent[capture.root] = -1
    way = np.select(stated, [Way.TRAIL, Way.UP, Way.TRAIL], Way.MENU)
    return Declared(parent, np.select(stated, trusts, 0) * (parent >= 0), way)


def with_menu_groups(
    declared: Declared, capture: Capture, unit: Ints, likeliest: Array
) -> Declared:
    """The members of a group are siblings: under the entry above it, or else where most hang."""
    placings = {page: one for page, one in menu_placings(capture).items() if unit[page] == page}
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for page, placing in placings.items():
        above = int(likeliest[page] if declared.parent[page] < 0 else declared.parent[page])
        if placing.above < 0 and above not in placings:
            votes[placing.groups[0]][above] += 1
    parent, trust = declared.parent.copy(), declared.trust.copy()
    for page, placing in placings.items():
        usual = votes[placing.groups[0]].most_common(1)
        above = unit[placing.above] if placing.above >= 0 else usual[0][0] if usual else -1
        if parent[page] < 0 and above not in (-1, page):
            parent[page], trust[page] = above, _MENU_TRUST
    return replace(declared, parent=parent, trust=trust)


def without_shortcuts(declared: Declared, likeliest: Array, root: int) -> Declared:
    """Drop up links that skip levels, as in themes whose up link leads to the top section.

    They show in that they are all one step from the root, while the other evidence puts many
    pages under a sibling.
    """
    up = np.where(declared.way == Way.UP, declared.parent, -1)
    skips = (up >= 0) & (up != root) & (take(up, likeliest, -1) == up)
    is_shallow = np.isin(take(up, up, -1), (-1, root)).all()
    if not is_shallow or skips.sum() < _SKIPPING_SHARE * (up >= 0).sum():
        return declared
    return replace(
        declared, parent=np.where(skips, -1, declared.parent), trust=declared.trust * ~skips
    )


def _trust(parent: Array, root: int, agreement: float) -> float:
    """Statements count as far as they form a tree, and one with more than a single level."""
    stating = np.flatnonzero(parent >= 0)
    if len(stating) >= _FLAT_PAGES and (parent[stating] == root).all():
        return 0.6
    above = parent.copy()
    above[root] = -1
    for _ in range(len(parent).bit_length()):
        above = take(above, above, -1)
    on_cycles = len(np.unique(above[above >= 0])) / max(1, len(stating))
    return _FULL_TRUST * min(1, 0.5 + agreement * 0.6) * (1 - on_cycles)


def _from_trails(capture: Capture, trails: Trails, unit: Ints) -> tuple[Array, Array]:
    size = len(unit)
    own = np.full(size, -1, np.int32)
    units = unit.tolist()
    found: dict[str | None, int] = {}
    steps: list[tuple[int, int]] = []
    for page, trail in enumerate(trails):
        path: list[int] = []
        for crumb in trail.crumbs if trail and trail.score >= 0.5 else ():
            if crumb.url not in found:
                number = capture.find(crumb.url)
                found[crumb.url] = -1 if number is None else units[number]
            if found[crumb.url] not in (-1, units[page], *path):
                path.append(found[crumb.url])
        if path:
            own[page] = path[-1]
        steps += zip(path[1:], path, strict=False)
    return own, Pairs.summed(*np.array(steps, np.int32).reshape(-1, 2).T).best(size)


def _from_up_links(capture: Capture, unit: Ints) -> Array:
    size, rows = len(unit), capture.occurrences
    rows = rows[(find_turns(capture, rows) == Turn.UP) & (rows["target"] < size)]
    up = Pairs.summed(rows["source"], unit[rows["target"]]).best(size)
    for number, page in enumerate(capture.pages):
        if (other := capture.find(page.head.up)) is not None:
            up[number] = unit[other]
    up[up == unit] = -1
    return up
