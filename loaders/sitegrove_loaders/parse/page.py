"""Responses to Pages.

Each stage runs over a whole batch before the next begins. Its code and tables then stay in the
processor's caches, which saves a quarter of the time that page after page would take.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sitegrove_loaders.parse.markup import Markup
from sitegrove_loaders.parse.menu_path import find_menu_path
from sitegrove_loaders.parse.selectors import compile_selector
from sitegrove_loaders.parse.signs import read_signs
from sitegrove_loaders.parse.text.choice import apply_rules, make_blocks
from sitegrove_loaders.parse.text.dating import Dates, find_dates
from sitegrove_loaders.parse.text.judging import judge
from sitegrove_loaders.parse.text.sheet import Sheet, make_sheet
from sitegrove_loaders.parse.trails import find_trails
from sitegrove_loaders.parse.trails.features import Context
from sitegrove_loaders.parse.trails.selected import selected_trail
from sitegrove_loaders.parse.trails.words import letters
from sitegrove_loaders.parse.walk import Walk
from sitegrove_loaders.records import (
    Head,
    Link,
    Mark,
    Page,
    ParseOptions,
    Response,
    Trail,
)

# A page that stays longer, or that waits at all and has this much to read, is more than a stub.
_STUB_SECONDS = 10
_STUB_CHARACTERS = 500


class Draft(NamedTuple):
    """A page whose main text is still to be chosen."""

    page: Page
    sheet: Sheet


def parse_page(response: Response, options: ParseOptions) -> Page:
    """Raises `PageError` past a limit."""
    return parse_pages([response], options)[0]


def parse_pages(responses: Sequence[Response], options: ParseOptions) -> list[Page]:
    """Many at once are quicker, and come out the same. Raises `PageError` if any is too large."""
    drafts = draft_pages(responses, options)
    sheets = [draft.sheet for draft in drafts]
    chances = judge(sheets)
    for sheet, own in zip(sheets, chances, strict=True):
        apply_rules(sheet, own)
    blocks = list(map(make_blocks, sheets, chances, (page.head.trails for page, _ in drafts)))
    return [replace(page, blocks=own) for (page, _), own in zip(drafts, blocks, strict=True)]


def draft_pages(responses: Sequence[Response], options: ParseOptions) -> list[Draft]:
    """All the stages that need the pages' trees."""
    markups = [Markup(response, options) for response in responses]
    walks = [_walk(markup, options.text_selector) for markup in markups]
    trails = [_trails(markup, options.trail_selector) for markup in markups]
    menu_paths = [find_menu_path(m.links_and_headings, m.url, m.resolve) for m in markups]
    switches = (walk.links.alternates for walk in walks)
    heads = list(map(Markup.head, markups, switches, trails, menu_paths))
    sheets = [
        make_sheet(walk.pieces, m.title, m.meta, m.json_ld)
        for m, walk in zip(markups, walks, strict=True)
    ]
    dates = [
        find_dates(sheet, m.meta, m.json_ld, m.tags["time"])
        for m, sheet in zip(markups, sheets, strict=True)
    ]
    return list(map(_draft, markups, walks, heads, sheets, dates))


def _walk(markup: Markup, selector: str | None) -> Walk:
    chosen = compile_selector(selector)(markup.root) if selector else []
    return Walk(markup.root, markup.resolve, chosen, Mark.NOFOLLOW if markup.rules.nofollow else 0)


def _trails(markup: Markup, selector: str | None) -> tuple[Trail, ...]:
    if selector:
        trail = selected_trail(markup.root, selector, markup.resolve)
        return (trail,) if trail else ()
    page = Context(markup.url, letters(markup.title), letters(markup.heading))
    return find_trails(markup.declared_trails, markup.links_and_headings, page, markup.resolve)


def _draft(markup: Markup, walk: Walk, head: Head, sheet: Sheet, dates: Dates) -> Draft:
    response, links, lines = markup.response, tuple(walk.links.found), sheet.lines()
    seconds, target = markup.refresh()
    if target:
        links += (Link(target),)
    is_stub = not seconds or (seconds <= _STUB_SECONDS and sum(map(len, lines)) < _STUB_CHARACTERS)
    page = Page(
        response.url,
        head,
        links,
        lines,
        target if is_stub else None,
        scripts=len(markup.tags["script"]),
        captured_at=response.captured_at,
        body_hash=zlib.crc32(response.body),
        saved=response.saved,
        published=dates.published,
        modified=dates.modified,
        signs=read_signs(markup, head, lines, links, walk.links.scripted()),
    )
    return Draft(page, sheet)
