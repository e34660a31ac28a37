"""Trails that a page shows, found by their shape."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from itertools import islice

from sitegrove_loaders.parse.trails.declared import Resolve
from sitegrove_loaders.parse.trails.features import Context, describe
from sitegrove_loaders.parse.trails.model import Model
from sitegrove_loaders.parse.trails.rows import Element, Row, Step, read_row
from sitegrove_loaders.parse.trails.starts import Start, find_starts
from sitegrove_loaders.parse.trails.words import LETTER, is_home, is_paging
from sitegrove_loaders.records import Crumb, Trail

MAX_ROWS = 8
_CERTAIN = 0.9
_DIGITS = re.compile(r"\d+")


def visible_trails(root: Element, page: Context, resolve: Resolve, model: Model) -> Iterator[Trail]:
    """The rows that may be the trail, each with its chance, until one is all but certain."""
    for start, row in promising_rows(root, page):
        crumbs = crumbs_of(row, resolve)
        score = model.chance(describe(row, crumbs, start, page))
        yield Trail(crumbs, "visible", min(round(score, 3), 0.999), slot_of(start.link))
        if score >= _CERTAIN:
            return


def promising_rows(root: Element, page: Context) -> Iterator[tuple[Start, Row]]:
    """The rows that are worth a look. None is the mere end of another."""
    taken: set[Element] = set()
    starts = find_starts(root)
    for start in islice((start for start in starts if start.link not in taken), MAX_ROWS):
        row = read_row(start.link, (page.title, page.heading))
        name = row.steps[0].name
        if name and (not LETTER.search(name) or (is_paging(name) and not is_home(name))):
            continue
        if row.before and row.after and not row.after.new_block and not row.after.new_line:
            continue  # words on both sides: a sentence
        following = [*row.steps[2:], row.after]
        for step, after in zip(row.steps[1:], following, strict=False):
            # Where the separator changes, another row may begin.
            if not after or not after.sign or after.sign == step.sign:
                taken.add(step.element)
        if row.first_apart:
            taken.discard(row.steps[1].element)
        yield start, row


def crumbs_of(row: Row, resolve: Resolve) -> tuple[Crumb, ...]:
    labels = (Crumb(label, None) for label in row.labels)
    crumbs = (*labels, *(crumb_of(step, resolve) for step in row.steps))
    if len(crumbs) < 2 or row.labels or not row.opens_with_picture:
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
        f"{above.tag} {above.get('id', '')} {above.get('class', '').strip().partition(' ')[0]}"
        for above in islice(link.iterancestors(), 3)
        if above.tag != "body"
    ]
    return zlib.crc32(_DIGITS.sub("", "/".join(path)).encode())
