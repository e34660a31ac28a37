"""Trails that a page shows, found by their shape."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from sitegrove_loaders.parse.trails.declared import Resolve
from sitegrove_loaders.parse.trails.features import Context, describe, is_borne_out
from sitegrove_loaders.parse.trails.model import Model
from sitegrove_loaders.parse.trails.pieces import Element
from sitegrove_loaders.parse.trails.rows import Row, in_named_trail, read_row
from sitegrove_loaders.parse.trails.starts import Start, find_starts
from sitegrove_loaders.parse.trails.steps import Step
from sitegrove_loaders.parse.trails.words import LETTER, is_home, is_paging
from sitegrove_loaders.records import Crumb, Trail

MAX_ROWS = 8
_MOST_BARE_STEPS = 8
_CERTAIN = 0.9
_PROBABLE = 0.7  # only a row with a separator or a telling name is then worth reading
_MOST_FOR_LONE_LINK = 0.6  # it may be the short form, for phones, of a full trail
_MOST_FOR_ONE_TRAIT = 0.3  # too little for a page alone; the rest of its site may vouch for it
_DIGITS = re.compile(r"\d+")


def visible_trails(
    nodes: list[Element], page: Context, resolve: Resolve, model: Model
) -> Iterator[Trail]:
    """The rows that may be the trail, each with its chance, until one is all but certain."""
    best = 0.0
    starts = takewhile(lambda start: start.is_marked or best < _PROBABLE, find_starts(nodes))
    for start, row in promising_rows(starts, page):
        crumbs = crumbs_of(row, resolve)
        features = describe(row, crumbs, start, page)
        score = min(model.chance(features), 1 if is_borne_out(features) else _MOST_FOR_ONE_TRAIT)
        score = min(score, 0.999 if len(crumbs) > 1 else _MOST_FOR_LONE_LINK)
        yield Trail(crumbs, "visible", round(score, 3), slot_of(start.link))
        if (best := max(best, score)) >= _CERTAIN:
            return


def promising_rows(starts: Iterable[Start], page: Context) -> Iterator[tuple[Start, Row]]:
    """The rows that are worth a look. None is the mere end of another."""
    taken: set[Element] = set()
    titles = page.title, page.heading
    for start in islice((start for start in starts if start.link not in taken), MAX_ROWS):
        row = read_row(start.link, titles)
        if _opens_with_back_link(row):
            start = start._replace(link=row.steps[1].element, number=start.number + 1)
            row = read_row(start.link, titles)
            row.follows_link = False
        if _is_pager_or_sentence(row):
            continue
        following = [*row.steps[2:], row.after]
        for step, after in zip(row.steps[1:], following, strict=False):
            # Where the separator changes, another row may begin.
            if not after or not after.gap.sign or after.gap.sign == step.gap.sign:
                taken.add(step.element)
        if row.first_apart:
            taken.discard(row.steps[1].element)
        if not _is_long_menu(row):
            yield start, row


def _opens_with_back_link(row: Row) -> bool:
    if len(row.steps) < 3 or is_home(row.steps[0].name):
        return False
    return is_paging(row.steps[0].name) and row.steps[1].linked and is_home(row.steps[1].name)


def _is_pager_or_sentence(row: Row) -> bool:
    name, after = row.steps[0].name, row.after
    if name and (not LETTER.search(name) or (is_paging(name) and not is_home(name))):
        return True
    return bool(row.before and after and not (after.gap.new_block or after.gap.new_line))


def _is_long_menu(row: Row) -> bool:
    """Whether a row is too long for a trail that nothing marks as one."""
    if len(row.steps) <= _MOST_BARE_STEPS or row.lead_in or row.sign in ("arrow", "slash"):
        return False
    return not in_named_trail(row.steps[-1])


def crumbs_of(row: Row, resolve: Resolve) -> tuple[Crumb, ...]:
    labels = (Crumb(label, None) for label in row.labels)
    crumbs = (*labels, *(crumb_of(step, resolve) for step in row.steps))
    if (
        len(crumbs) < 2
        or row.labels
        or LETTER.search("".join(map(str, row.steps[0].element.itertext())))
    ):
        return crumbs
    # A house or a logo ahead of the link to the home page is no step of its own.
    repeated = crumbs[1].url == crumbs[0].url or (not crumbs[0].name and is_home(crumbs[1].name))
    return crumbs[1:] if repeated else crumbs


def crumb_of(step: Step, resolve: Resolve) -> Crumb:
    href = step.element.get("href", "#").strip() if step.linked else "#"
    return Crumb(step.name, None if href.startswith("#") else resolve(href))


def slot_of(link: Element) -> int:
    """A number for a place in a template. A first class names a part; later ones, its state."""
    path = [
        f"{above.tag!s} {above.get('id', '')} {above.get('class', '').strip().partition(' ')[0]}"
        for above in islice(link.iterancestors(), 3)
        if above.tag != "body"
    ]
    return zlib.crc32(_DIGITS.sub("", "/".join(path)).encode())
