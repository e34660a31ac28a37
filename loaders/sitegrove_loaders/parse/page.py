"""A response to a Page."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable

from sitegrove_loaders import urls
from sitegrove_loaders.errors import PageError
from sitegrove_loaders.parse.document import Element, read_document
from sitegrove_loaders.parse.selectors import compile_selector
from sitegrove_loaders.parse.trails import find_trails
from sitegrove_loaders.parse.walk import Walk
from sitegrove_loaders.records import MAX_PAGE_BYTES, Head, Link, Mark, Page, ParseOptions, Response

MAX_TITLE_LENGTH = 500
# HTML, "shared declarative refresh steps"
_REFRESH = re.compile(
    r"""\s*(?=[\d.])(\d*)[\d.]*[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.+))""", re.I | re.S
)
# A page that stays longer, or that waits at all and has this much to read, is more than a stub.
_STUB_SECONDS = 10
_STUB_CHARACTERS = 500


def parse_page(response: Response, options: ParseOptions) -> Page:
    """Parse one response. Raises `PageError` past a limit."""
    if len(response.body) > MAX_PAGE_BYTES:
        raise PageError(f"larger than {MAX_PAGE_BYTES >> 20} MiB")
    root, encoding = read_document(response.body, response.content_type)
    tags: dict[str, list[Element]] = {
        tag: [] for tag in ("base", "frameset", "h1", "link", "meta", "script", "title")
    }
    for element in root.iter(*tags):
        tags[str(element.tag)].append(element)
    declared = next((e.get("href", "") for e in tags["base"] if "href" in e.attrib), "")
    base = urls.resolve(response.url, declared, encoding) or response.url

    def resolve(href: str) -> str | None:
        return urls.resolve(base, href, encoding, options.ignore_parameters)

    meta = _read_meta(tags["meta"])
    related, alternates = _read_relations(tags["link"], resolve)
    robots = set(re.split(r"[\s,]+", f"{meta.get('robots', '')} {response.robots}".lower()))
    chosen = compile_selector(options.text_selector)(root) if options.text_selector else []
    walk = Walk(root, resolve, chosen, Mark.NOFOLLOW if robots & {"nofollow", "none"} else 0)
    links, lines = walk.links(), walk.lines()

    refresh = None
    if (match := _REFRESH.match(meta.get("refresh", ""))) and (
        target := resolve(match[2] or match[3] or match[4] or "")
    ) not in (None, response.url):
        links += (Link(str(target)),)
        seconds = int(match[1][:9] or 0)
        if not seconds or (seconds <= _STUB_SECONDS and sum(map(len, lines)) < _STUB_CHARACTERS):
            refresh = target

    titles = (e for e in tags["title"] if next(e.iterancestors("svg"), None) is None)
    title = _text_of(next(titles, None))
    heading = next(filter(None, map(_text_of, tags["h1"] or root.iter("h2", "h3"))), "")
    language = root.get("lang") or root.get("xml:lang") or meta.get("content-language", "")
    head = Head(
        title=title or heading,
        heading=heading,
        description=_squeeze(meta.get("description") or meta.get("og:description", "")),
        language=language.partition(",")[0].strip().lower().replace("_", "-")[:35],
        canonical=related.get("canonical"),
        alternates=tuple(sorted({*alternates, *walk.alternates})),
        noindex=bool(robots & {"noindex", "none"}),
        up=related.get("up") or related.get("parent"),
        previous=related.get("prev") or related.get("previous"),
        next=related.get("next"),
        frameset=bool(tags["frameset"]),
        trails=find_trails(root, response.url, resolve, title, heading, options.trail_selector),
    )
    scripts, body_hash = len(tags["script"]), zlib.crc32(response.body)
    return Page(response.url, head, links, lines, refresh, scripts, response.captured_at, body_hash)


def _squeeze(text: str) -> str:
    return " ".join(text.split())[:MAX_TITLE_LENGTH]


def _text_of(element: Element | None) -> str:
    return "" if element is None else _squeeze("".join(element.itertext()))


def _read_meta(elements: list[Element]) -> dict[str, str]:
    meta: dict[str, str] = {}
    for element in elements:
        name = element.get("name") or element.get("http-equiv") or element.get("property") or ""
        name, content = name.strip().lower(), element.get("content", "")
        if name == "robots":
            meta[name] = f"{meta.get(name, '')} {content}"
        elif name != "refresh" or next(element.iterancestors("noscript"), None) is None:
            meta.setdefault(name, content)
    return meta


def _read_relations(
    elements: list[Element], resolve: Callable[[str], str | None]
) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """The first address of each relation, and the translations."""
    related: dict[str, str] = {}
    alternates = []
    for element in elements:
        relations = element.get("rel", "").lower().split()
        if "stylesheet" in relations or not (href := element.get("href")):
            continue
        if url := resolve(href):
            related = dict.fromkeys(relations, url) | related
            if "alternate" in relations and (language := element.get("hreflang")):
                alternates.append((language.lower(), url))
    return related, alternates
