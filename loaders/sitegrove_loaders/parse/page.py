"""A response to a Page."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sitegrove_loaders import urls
from sitegrove_loaders.errors import PageError
from sitegrove_loaders.indexing import read_rules
from sitegrove_loaders.parse.document import Element, read_document, text_within
from sitegrove_loaders.parse.menu_path import find_menu_path
from sitegrove_loaders.parse.refresh import read_refresh
from sitegrove_loaders.parse.relations import read_relations
from sitegrove_loaders.parse.selectors import compile_selector
from sitegrove_loaders.parse.signs import read_signs
from sitegrove_loaders.parse.text.choice import make_blocks
from sitegrove_loaders.parse.text.dating import find_dates
from sitegrove_loaders.parse.text.judging import judge
from sitegrove_loaders.parse.text.sheet import Sheet, make_sheet
from sitegrove_loaders.parse.trails import find_trails
from sitegrove_loaders.parse.walk import Walk
from sitegrove_loaders.records import MAX_PAGE_BYTES, Head, Link, Mark, Page, ParseOptions, Response

MAX_TITLE_LENGTH = 500
_LISTED_TAGS = ("base", "frameset", "h1", "link", "meta", "script", "time", "title")
# A page that stays longer, or that waits at all and has this much to read, is more than a stub.
_STUB_SECONDS = 10
_STUB_CHARACTERS = 500


class Draft(NamedTuple):
    """A page whose main text is still to be chosen."""

    page: Page
    sheet: Sheet


def parse_page(response: Response, options: ParseOptions) -> Page:
    """Parse one response. Raises `PageError` past a limit."""
    return finish_pages([draft_page(response, options)])[0]


def finish_pages(drafts: Sequence[Draft]) -> list[Page]:
    """Many at once are quicker, and come out the same."""
    chances = judge([draft.sheet for draft in drafts])
    return [
        replace(page, blocks=make_blocks(sheet, own, page.head.trails))
        for (page, sheet), own in zip(drafts, chances, strict=True)
    ]


def draft_page(response: Response, options: ParseOptions) -> Draft:
    """Raises `PageError` past a limit."""
    if len(response.body) > MAX_PAGE_BYTES:
        raise PageError(f"larger than {MAX_PAGE_BYTES >> 20} MiB")
    root, encoding = read_document(response.body, response.content_type)
    tags: dict[str, list[Element]] = {tag: [] for tag in _LISTED_TAGS}
    for element in root.iter(*tags):
        tags[str(element.tag)].append(element)
    declared = next((e.get("href", "") for e in tags["base"] if "href" in e.attrib), "")
    base = urls.resolve(response.url, declared, encoding) or response.url

    def resolve(href: str) -> str | None:
        return urls.resolve(base, href, encoding, options.ignore_parameters)

    def resolve_header(href: str) -> str | None:
        return urls.resolve(response.url, href, ignored=options.ignore_parameters)

    metas = _read_metas(tags["meta"])
    meta, rules = dict(reversed(metas)), read_rules(metas, response.robots)
    related, canonical, alternates = read_relations(
        response.url, tags["link"], resolve, response.link_header, resolve_header
    )
    chosen = compile_selector(options.text_selector)(root) if options.text_selector else []
    walk = Walk(root, resolve, chosen, Mark.NOFOLLOW if rules.nofollow else 0)
    titles = (e for e in tags["title"] if next(e.iterancestors("svg"), None) is None)
    title = _text_of(next(titles, None))
    json_ld = "".join(e.text or "" for e in tags["script"] if "ld+json" in e.get("type", ""))
    sheet = make_sheet(walk.pieces, title, meta, json_ld)
    links, lines = tuple(walk.links.found), sheet.lines()
    dates = find_dates(sheet, meta, json_ld, tags["time"])

    refresh = None
    seconds, written = read_refresh(meta.get("refresh", "")) or (0, None)
    if written is not None and (target := resolve(written)) not in (None, response.url):
        links += (Link(str(target)),)
        if not seconds or (seconds <= _STUB_SECONDS and sum(map(len, lines)) < _STUB_CHARACTERS):
            refresh = target

    heading = next(filter(None, map(_text_of, tags["h1"] or root.iter("h2", "h3"))), "")
    language = root.get("lang") or root.get("xml:lang") or meta.get("content-language", "")
    head = Head(
        title=title or heading,
        heading=heading,
        description=_squeeze(meta.get("description") or meta.get("og:description", "")),
        language=language.partition(",")[0].strip().lower().replace("_", "-")[:35],
        canonical=canonical,
        alternates=tuple(sorted(set(alternates))),
        switches=tuple(sorted(set(walk.links.alternates))),
        h1=next(filter(None, map(_name_of, tags["h1"])), ""),
        titled=bool(title),
        described=bool(meta.get("description") or not meta.get("og:description")),
        noindex=bool(rules.noindex),
        noindex_rule=rules.noindex,
        shared_as=resolve(meta["og:url"]) if meta.get("og:url") else None,
        amp=related.get("amphtml"),
        up=related.get("up") or related.get("parent"),
        previous=related.get("prev") or related.get("previous"),
        next=related.get("next"),
        frameset=bool(tags["frameset"]),
        trails=find_trails(root, response.url, resolve, title, heading, options.trail_selector),
        menu_path=find_menu_path(root, response.url, resolve),
    )
    page = Page(
        response.url,
        head,
        links,
        lines,
        refresh,
        scripts=len(tags["script"]),
        captured_at=response.captured_at,
        body_hash=zlib.crc32(response.body),
        saved=response.saved,
        published=dates.published,
        modified=dates.modified,
        signs=read_signs(root, response, head, lines, links, walk.links.scripted()),
    )
    return Draft(page, sheet)


def _squeeze(text: str) -> str:
    return " ".join(text.split())[:MAX_TITLE_LENGTH]


def _text_of(element: Element | None) -> str:
    return "" if element is None else _squeeze(text_within(element))


def _name_of(heading: Element) -> str:
    return _text_of(heading) or _squeeze(" ".join(e.get("alt", "") for e in heading.iter("img")))


def _read_metas(elements: list[Element]) -> list[tuple[str, str]]:
    """The name and content of each meta element."""
    metas = []
    for element in elements:
        name = element.get("name") or element.get("http-equiv") or element.get("property") or ""
        name = (name or element.get("itemprop", "")).strip().lower()
        if name != "refresh" or next(element.iterancestors("noscript"), None) is None:
            metas.append((name, element.get("content", "")))
    return metas
