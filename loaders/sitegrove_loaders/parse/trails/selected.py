"""The trail that a user's selector names."""

from __future__ import annotations

from itertools import islice

from sitegrove_loaders.parse.selectors import compile_selector
from sitegrove_loaders.parse.trails import words
from sitegrove_loaders.parse.trails.declared import MAX_CRUMBS, MAX_NAME, Resolve
from sitegrove_loaders.parse.trails.pieces import Element
from sitegrove_loaders.parse.trails.steps import Step, StepReader
from sitegrove_loaders.parse.trails.visible import crumb_of
from sitegrove_loaders.records import Trail


def selected_trail(root: Element, selector: str, resolve: Resolve) -> Trail | None:
    """The steps in the first match, or in all matches if they are links or list items."""
    matches = compile_selector(selector)(root)
    if not all(element.tag in ("a", "li", "span") for element in matches):
        matches = matches[:1]
    steps = (step for element in matches for step in StepReader(element, within=True))
    crumbs = [crumb_of(step, resolve) for step in islice(steps, MAX_CRUMBS) if not _leads_in(step)]
    # A second copy of the trail, as at the foot of the page, adds nothing.
    kept = dict.fromkeys(crumb._replace(name=crumb.name[:MAX_NAME]) for crumb in crumbs)
    return Trail(tuple(kept), "selector") if kept else None


def _leads_in(step: Step) -> bool:
    return not step.linked and bool(words.LEAD_IN.fullmatch(step.name))
