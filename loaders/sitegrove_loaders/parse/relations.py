"""The addresses that a page names in link elements and in its `Link` header."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from sitegrove_loaders.indexing import read_link_header
from sitegrove_loaders.parse.document import Element
from sitegrove_loaders.urls import twin_key

Resolve = Callable[[str], str | None]
_KEPT = frozenset({"canonical", "alternate", "amphtml", "up", "parent", "prev", "previous", "next"})


class Relations(NamedTuple):
    """`first` has the first address of each relation."""

    first: Mapping[str, str]
    canonical: str | None
    translations: list[tuple[str, str]]  # (hreflang, URL)


def read_relations(
    url: str, elements: Iterable[Element], resolve: Resolve, header: str, resolve_header: Resolve
) -> Relations:
    """A header's addresses start from the page's own, and an element's from its base."""
    first: dict[str, str] = {}
    canonicals, translations = [], []
    links: list[tuple[Element | Mapping[str, str], Resolve]] = [(e, resolve) for e in elements]
    links += ((link, resolve_header) for link in read_link_header(header))
    for link, absolute in links:
        relations = link.get("rel", "").lower().split()
        if _KEPT.isdisjoint(relations) or "stylesheet" in relations:
            continue
        if not (href := link.get("href")) or not (target := absolute(href)):
            continue
        first = dict.fromkeys(relations, target) | first
        if "alternate" in relations and (language := link.get("hreflang")):
            translations.append((language.strip().lower(), target))
        if "canonical" in relations and (isinstance(link, Mapping) or _is_in_head(link)):
            canonicals.append(target)
    return Relations(first, _settle(url, canonicals), translations)


def _is_in_head(link: Element) -> bool:
    """Search engines ignore a canonical link in the body, where a comment could have put it.

    A page that is streamed, or has no head, has its title down there too.
    """
    body = next(link.iterancestors("body"), None)
    return body is None or body.getroottree().find("head/title") is None


def _settle(url: str, canonicals: list[str]) -> str | None:
    """Canonical links that contradict each other are all ignored, so the page stands for itself."""
    if len(canonicals) < 2 or len({twin_key(other).partition("/")[2] for other in canonicals}) == 1:
        return next(iter(canonicals), None)
    return next((other for other in canonicals if twin_key(other) == twin_key(url)), None)
