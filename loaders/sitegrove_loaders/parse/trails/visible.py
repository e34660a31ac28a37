"""Trails that a page shows, found by their shape."""

from __future__ import annotations

import json
import math
import re
import zlib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import islice

from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.parse.trails.declared import Resolve
from sitegrove_loaders.parse.trails.features import Context, describe
from sitegrove_loaders.parse.trails.rows import Element, Row, Step, read_row
from sitegrove_loaders.parse.trails.starts import Start, find_starts
from sitegrove_loaders.records import Crumb, Trail

MODEL_FORMAT = 1
MAX_ROWS = 8
_CERTAIN = 0.95
_DIGITS = re.compile(r"\d+")


def visible_trails(root: Element, page: Context, resolve: Resolve) -> Iterator[Trail]:
    """The rows that may be the trail, each with its chance, until one is all but certain."""
    for start, row in promising_rows(root, page):
        crumbs = crumbs_of(row, resolve)
        score = chance(describe(row, crumbs, start, page))
        yield Trail(crumbs, "visible", min(round(score, 3), 0.999), slot_of(start.link))
        if score >= _CERTAIN:
            return


def promising_rows(root: Element, page: Context) -> Iterator[tuple[Start, Row]]:
    """The rows that are worth a look. None is the mere end of another."""
    taken: set[Element] = set()
    starts = find_starts(root)
    for start in islice((start for start in starts if start.link not in taken), MAX_ROWS):
        row = read_row(start.link, (page.title, page.heading))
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
    return (*labels, *(crumb_of(step, resolve) for step in row.steps))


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


def chance(features: dict[str, float]) -> float:
    """Logistic regression, with the weights that tools/train_trails.py wrote."""
    bias, weights = _model()
    odds = bias + sum(weights.get(name, 0.0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-odds))


@cache
def _model() -> tuple[float, dict[str, float]]:
    model = json.loads((files(__package__) / "weights.json").read_bytes())
    if model["format"] != MODEL_FORMAT:
        raise SitegroveError("The trail model is of another version. Install sitegrove again.")
    return model["bias"], model["weights"]
