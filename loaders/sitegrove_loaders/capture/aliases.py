"""What a page takes from its other addresses: its place in sitemaps, its spelling, a trail."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from sitegrove_loaders.capture.addresses import Addresses, Seen
from sitegrove_loaders.capture.facts import PageFacts
from sitegrove_loaders.records import Head, Origin, Trail
from sitegrove_loaders.urls import browser_address, twin_key, without_index_file


def with_aliases(
    page: PageFacts,
    origin: Origin,
    seen: Seen,
    found: Addresses,
    listed_alternates: Mapping[str, Collection[tuple[str, str]]],
) -> PageFacts:
    """The page with its aliases, and with what follows from them."""
    url, head = page.url, page.head
    aliases = tuple(sorted(found.aliases[url]))
    copies = [alias for alias in aliases if alias in found.copy]
    # A redirect or a copy is listed in its own right; another spelling is the page itself.
    spellings = [url]
    spellings += (
        alias
        for alias in aliases
        if alias not in found.via and (alias not in found.copy or twin_key(alias) == twin_key(url))
    )
    if listed := [pair for other in spellings for pair in listed_alternates.get(other, ())]:
        head = replace(head, alternates=tuple(sorted({*head.alternates, *listed})))
    if copies:
        head = replace(head, trails=_fullest_trails(head, (seen.heads[copy] for copy in copies)))
    if origin.kind == "mirror":
        spelling = _spelling_of_file(head, [s for s in spellings if s not in copies], seen)
    else:
        spelling = _spelling_of_answer(head, url, seen)
    return replace(
        page,
        head=head,
        aliases=aliases,
        in_sitemap=any(other in seen.listed for other in spellings),
        spelling="" if spelling == url else spelling,
    )


def _fullest_trails(own: Head, copies: Iterable[Head]) -> tuple[Trail, ...]:
    """A shop may show a product's category only at the address inside that category.

    So a page takes the trail of a copy, if that goes on below the last step of its own.
    """

    def steps(head: Head) -> list[str]:
        sure = (trail.crumbs[1:] for trail in head.trails if trail.is_sure)
        names = ([crumb.name for crumb in crumbs[:-1] if crumb.url] for crumbs in sure)
        return max(names, key=len, default=[])

    start = steps(own)
    longer = (copy for copy in copies if steps(copy)[: len(start)] == start)
    return max((own, *longer), key=lambda head: len(steps(head))).trails


def _spelling_of_answer(head: Head, url: str, seen: Seen) -> str:
    """The canonical address, if it differs in spelling alone and nothing says that it fails."""
    if (with_route := browser_address(url)) != url:
        return with_route
    named = head.canonical
    if not named or named == url or named in seen.redirects or named in seen.misses:
        return url
    same_scheme = named.partition(":")[0] == url.partition(":")[0]
    return (
        named
        if same_scheme and named not in seen.heads and twin_key(named) == twin_key(url)
        else url
    )


def _spelling_of_file(head: Head, spellings: Sequence[str], seen: Seen) -> str:
    """The address that the site states for a mirror's file, whose own comes first in `spellings`.

    wget rewrites links, the canonical one too, to the names of files. It leaves sitemaps and
    og:url alone, so those count before a canonical link that names the file.
    """
    url = spellings[0]
    folder = without_index_file(url)
    fitting = {*spellings, folder, folder.removesuffix("/"), url.removesuffix(".html")}
    stated = (
        head.canonical if head.canonical != url else None,
        head.shared_as,
        *(other for other in spellings if other in seen.listed),
        head.canonical,
    )
    if found := next((other for other in stated if other in fitting), None):
        return found
    if folder != url:
        return folder
    return next((other for other in spellings if other in seen.linked), url)
