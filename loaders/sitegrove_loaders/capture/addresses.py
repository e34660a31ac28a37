"""Which addresses are one page, and what the others are."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass

from sitegrove_loaders.capture.facts import Resource
from sitegrove_loaders.records import Miss, Origin, Redirect, State
from sitegrove_loaders.urls import MAX_URL_LENGTH, in_scope, twin_key, without_index_file


@dataclass(frozen=True)
class Addresses:
    """Every address that a source gave or a page linked to, sorted out."""

    pages: list[str]
    aliases: dict[str, list[str]]
    resources: list[Resource]
    outside: list[str]
    end: dict[str, int]  # where each address leads: numbers pages, resources and outside in turn
    via: dict[str, int]  # the resource of each address that redirects


def sort_out(
    origin: Origin,
    contents: Mapping[str, Hashable],
    refreshes: Mapping[str, str],
    redirects: Mapping[str, Redirect],
    misses: Mapping[str, Miss],
    linked: Collection[str],
    listed: Collection[str],
) -> Addresses:
    """`contents` has a key for each parsed page, and equal values for pages that read alike."""
    hops = {url: hop for url, hop in redirects.items() if url not in contents}
    same = {url: hop.target for url, hop in hops.items() if hop.status is None}
    hops = {url: hop for url, hop in hops.items() if hop.status is not None}

    twins: dict[str, str] = {}
    first_alike: dict[Hashable, str] = {}
    for url in sorted(contents, key=lambda u: (not u.startswith(origin.scope.prefix), len(u), u)):
        key = twin_key(url)
        twins.setdefault(key, url)
        if (first := first_alike.setdefault((key, contents[url]), url)) != url:
            same[url] = first

    targets = [*(hop.target for hop in redirects.values()), *refreshes.values()]
    known = {*contents, *redirects, *misses, *linked, *targets, origin.root}
    known.update(url for url in listed if in_scope(origin.scope, url))
    for url in known.difference(contents, redirects, misses):
        if in_scope(origin.scope, url) and (twin := twins.get(twin_key(url))):
            same[url] = twin

    def next_hops() -> dict[str, str]:
        return {url: hop.target for url, hop in hops.items() if url not in misses} | same

    # A stub that leads to no page stays a page itself.
    stubs = {url: target for url, target in refreshes.items() if url not in same}
    ends = _follow(known, next_hops() | stubs)
    hops |= {url: Redirect(url, to, 200) for url, to in stubs.items() if ends[url] in contents}
    ends = _follow(known, next_hops())

    pages = sorted(url for url in contents if ends[url] == url)
    aliases: dict[str, list[str]] = {url: [] for url in pages}
    for url in known:
        if (end := ends[url]) != url and end in aliases:
            aliases[str(end)].append(url)
    if origin.kind == "mirror":  # a server would answer the folder's address with its index file
        for url in pages:
            if (folder := without_index_file(url)) not in known and twins[twin_key(url)] == url:
                aliases[url].append(folder)

    others = {url for url in known if url not in aliases and (url not in same or not ends[url])}
    inside = sorted(
        url
        for url in others
        if in_scope(origin.scope, url) or (url in misses and url not in linked)
    )
    outside = sorted(others.difference(inside))
    number = {url: n for n, url in enumerate([*pages, *inside, *outside])}
    end_of = {url: number[ends[url] or url] for url in known}

    def resource(url: str) -> Resource:
        hop = hops.get(url)
        target = -1 if hop is None else number.get(hop.target, end_of[hop.target])
        if len(url) > MAX_URL_LENGTH:
            miss = Miss(url, State.FAILED, f"address longer than {MAX_URL_LENGTH:,} characters")
        elif url in misses and url not in contents:
            miss = misses[url]
        elif ends[url] is None and (url in linked or hop is None):
            miss = Miss(url, State.FAILED, "redirect loop", hop.status if hop else None)
        elif hop:
            reason = "meta refresh" if url in contents else f"HTTP {hop.status}"
            miss = Miss(url, State.REDIRECTED, reason, hop.status)
        else:
            reason = "not fetched" if origin.kind == "crawl" else "not in the source"
            miss = Miss(url, State.NOT_FETCHED, reason)
        short = url[:MAX_URL_LENGTH]
        in_sitemap = url in listed
        return Resource(short, miss.state, miss.reason, miss.status, target, in_sitemap, miss.cause)

    via = {url: number[url] for url in inside if end_of[url] != number[url]}
    return Addresses(pages, aliases, list(map(resource, inside)), outside, end_of, via)


def _follow(starts: Iterable[str], next_hop: Mapping[str, str]) -> dict[str, str | None]:
    """Where each address ends up; None if it runs into a loop."""
    ends: dict[str, str | None] = {}
    for start in starts:
        path, url = [], start
        while url in next_hop and url not in ends:
            ends[url] = None
            path.append(url)
            url = next_hop[url]
        ends.update(dict.fromkeys(path, ends.setdefault(url, url)))
    return ends
