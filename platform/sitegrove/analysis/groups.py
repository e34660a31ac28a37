"""Groups: the steps of a trail or a menu that have no page of their own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sitegrove.analysis.sparse import distinct
from sitegrove.results.arrays import Ints
from sitegrove.results.structure import Groups
from sitegrove.results.topics import Trails
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.parse.trails.words import LEAD_IN, THIS_PAGE, is_home, letters
from sitegrove_loaders.records import Crumb
from sitegrove_loaders.words.languages import language_named
from sitegrove_loaders.words.listings import BOX_CAPTION, MENU_CAPTION, plain_words


class Placing(NamedTuple):
    """Where a trail or a menu puts a page."""

    above: int  # the nearest step that is a page, or -1
    groups: Groups  # the steps between that and the page


def menu_placings(capture: Capture) -> dict[int, Placing]:
    """The pages that their own menu shows in a group."""
    placings = {}
    for number, page in enumerate(capture.pages):
        if page.head.menu_path and number != capture.root:
            placing = _placing(capture, page.head.menu_path[:-1])
            # A box of recent posts shows some pages too, and is no part of the structure.
            is_box = any(BOX_CAPTION.fullmatch(plain_words(name)) for name in placing.groups)
            if placing.groups and placing.above != number and not is_box:
                placings[number] = placing
    return placings


def _placing(capture: Capture, steps: Sequence[Crumb]) -> Placing:
    groups: list[str] = []
    for name, url in reversed(steps):
        if (page := capture.find(url)) is not None:
            return Placing(page, tuple(groups))
        is_filler = is_home(name) or LEAD_IN.fullmatch(name) or language_named(name)
        if letters(name) and not is_filler and not MENU_CAPTION.fullmatch(plain_words(name)):
            groups.insert(0, name.rstrip(":： "))
    return Placing(-1, tuple(groups))


def _trail_placings(capture: Capture, trails: Trails) -> Iterator[tuple[int, Placing]]:
    for number, trail in enumerate(trails):
        if not trail or not trail.is_sure:
            continue
        *steps, last = trail.crumbs
        itself = {letters(capture.pages[number].head.heading)}
        if capture.find(last.url) == number:
            itself.add(letters(last.name))
        elif last.url:
            steps.append(last)
        # A linked step that is no page here lies outside the capture, and is no group.
        steps = [
            step
            for step in steps
            if capture.find(step.url) not in (None, number)
            or not (step.url or letters(step.name) in itself or THIS_PAGE.fullmatch(step.name))
        ]
        if (placing := _placing(capture, steps)).groups:
            yield number, placing


def find_groups(
    capture: Capture, trails: Trails, first_page: Ints, parent: Ints, names: Sequence[str]
) -> dict[int, Groups]:
    """The groups between each page and its parent. A trail's word counts before a menu's."""
    parents, firsts = parent.tolist(), first_page.tolist()
    children = Counter(above for page, above in enumerate(parents) if firsts[page] == page)
    sections = {(parents[page], letters(names[page])) for page in children if page >= 0}

    def fitting(placings: Mapping[int, Placing]) -> dict[int, Groups]:
        groups = {}
        for page, (above, steps) in placings.items():
            own = parents[page]
            if own >= 0 and firsts[page] == page and (above < 0 or firsts[above] == own):
                # A step that is named like a page beside or above it is that page.
                outer = letters(steps[0])
                is_page = outer == letters(names[own]) or (own, outer) in sections
                groups[page] = steps[is_page:]
        return _without_strays({page: steps for page, steps in groups.items() if steps}, parents)

    by_menu = fitting(menu_placings(capture))
    sizes = Counter((parents[page], steps[0]) for page, steps in by_menu.items())
    captions = Counter(above for above, _ in sizes)
    rows = capture.occurrences
    nested = set(distinct(rows["target"][rows["depth"] > 1]).tolist()) if by_menu else set()
    groups = {}
    for page, steps in by_menu.items():
        above = parents[page]
        # A lone caption names a box, or says again what the parent says. A drop-down is meant.
        is_part = sizes[above, steps[0]] < children[above] and page in nested
        groups[page] = steps if captions[above] > 1 or is_part else steps[1:]
    groups |= fitting(dict(_trail_placings(capture, trails)))
    return {page: groups[page] for page in sorted(groups) if groups[page]}


def _without_strays(groups: dict[int, Groups], parents: list[int]) -> dict[int, Groups]:
    """A group of one page counts only where most groups under the same parent are larger."""
    sizes = Counter((parents[page], steps[0]) for page, steps in groups.items())
    lead: Counter[int] = Counter()
    for (above, _), size in sizes.items():
        lead[above] += 1 if size > 1 else -1
    return {
        page: steps
        for page, steps in groups.items()
        if sizes[parents[page], steps[0]] > 1 or lead[parents[page]] >= 0
    }
