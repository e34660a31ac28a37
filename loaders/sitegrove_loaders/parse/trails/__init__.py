"""A page's candidate breadcrumb trails."""

from __future__ import annotations

from collections.abc import Sequence

from sitegrove_loaders.parse.trails.declared import Resolve
from sitegrove_loaders.parse.trails.features import Context
from sitegrove_loaders.parse.trails.model import Model, shipped_model
from sitegrove_loaders.parse.trails.pieces import Element
from sitegrove_loaders.parse.trails.visible import visible_trails
from sitegrove_loaders.parse.trails.words import is_home
from sitegrove_loaders.records import Trail

LIKELY = 0.35
_LIKELY_ALONE = 0.45  # with no other pages to bear a row out
# Unlikely rows are kept too, since the rest of the site may vouch for them.
_CONCEIVABLE = 0.004
_MAX_DECLARED = 4
_MAX_VISIBLE = 3


def find_trails(
    declared: Sequence[Trail],
    nodes: list[Element],
    page: Context,
    resolve: Resolve,
    model: Model | None = None,
) -> tuple[Trail, ...]:
    """The few likeliest trails of a page: declared ones first, then visible ones by score.

    `nodes` are the page's `a` and `h1` elements.
    """
    declared = list(dict.fromkeys(declared))[:_MAX_DECLARED]
    rows = list(visible_trails(nodes, page, resolve, model or shipped_model()))
    visible = sorted((row for row in rows if row.score >= _CONCEIVABLE), key=lambda t: -t.score)
    del visible[_MAX_VISIBLE:]
    # One link alone never looks like a trail, yet it is all that a top-level page may show.
    lone = [row for row in rows if len(row.crumbs) == 1 and row not in visible]
    return (*declared, *visible, *lone[:1])


def best_trail(trails: Sequence[Trail]) -> Trail | None:
    """The trail of a page that is read without its site."""
    telling = (trail for trail in trails if trail.score >= _LIKELY_ALONE and not _is_home(trail))
    return max(telling, key=lambda trail: trail.score, default=None)


def _is_home(trail: Trail) -> bool:
    """Whether a trail never leaves the home page, and so says nothing."""
    names = {step.name for step in trail.crumbs} - {""}
    return len(names) < 2 and all(map(is_home, names))
