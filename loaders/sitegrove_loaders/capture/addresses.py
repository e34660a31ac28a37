"""Which addresses are one page, and what the others are."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from sitegrove_loaders.capture.copies import Copy
from sitegrove_loaders.capture.facts import Resource
from sitegrove_loaders.records import Head, Miss, Origin, Redirect, State
from sitegrove_loaders.urls import MAX_URL_LENGTH, in_scope, twin_key, without_index_file


@dataclass(frozen=True)
class Seen:
    """What a source gave, by address."""

    heads: Mapping[str, Head]  # of each parsed page
    refreshes: Mapping[str, str]
    redirects: Mapping[str, Redirect]
    misses: Mapping[str, Miss]
    linked: Collection[str]
    listed: Collection[str]


@dataclass(frozen=True)
class Addresses:
    """Every address that a source gave or a page linked to, sorted out."""

    pages: list[str]
    aliases: dict[str, list[str]]
    resources: list[Resource]
    outside: list[str]
    end: dict[str, int]  # where each address leads: numbers pages, resources and outside in turn
    via: dict[str, int]  # the resource of each address that redirects
    copy: dict[str, int]  # the resource of each copy


def redirect_ends(seen: Seen) -> dict[str, str]:
    """The end of each address that redirects, unless it loops."""
    hops = {url: hop.target for url, hop in seen.redirects.items() if url not in seen.heads}
    return {url: end for url, end in _follow(hops, hops).items() if end and end != url}


def sort_out(origin: Origin, seen: Seen, copies: Mapping[str, Copy]) -> Addresses:
    """Tell pages, their other addresses, resources and other sites' addresses apart."""
    parsed, misses, linked, listed = seen.heads, seen.misses, seen.linked, seen.listed
    hops = {url: hop for url, hop in seen.redirects.items() if url not in parsed}
    same = {url: hop.target for url, hop in hops.items() if hop.status is None}
    same |= {url: copy.original for url, copy in copies.items()}
    hops = {url: hop for url, hop in hops.items() if hop.status is not None}

    targets = [*(hop.target for hop in seen.redirects.values()), *seen.refreshes.values()]
    known = {*parsed, *seen.redirects, *misses, *linked, *targets, origin.root}
    known.update(url for url in listed if in_scope(origin.scope, url))
    twins = _Twins(origin, parsed)
    for url in known.difference(parsed, seen.redirects, misses):
        if twin := twins.find(url):
            same[url] = twin

    def next_hops() -> dict[str, str]:
        return {url: hop.target for url, hop in hops.items() if url not in misses} | same

    # A stub that leads to no page stays a page itself.
    ends = _follow(known, next_hops() | dict(seen.refreshes))
    hops |= {u: Redirect(u, to, 200) for u, to in seen.refreshes.items() if ends[u] in parsed}
    ends = _follow(known, next_hops())

    pages = sorted(url for url in parsed if ends[url] == url)
    aliases: dict[str, list[str]] = {url: [] for url in pages}
    for url in known:
        if (end := ends[url]) != url and end in aliases:
            aliases[str(end)].append(url)
    if origin.kind == "mirror":  # a server would answer the folder's address with its index file
        for url in parsed:
            folder, end = without_index_file(url), ends[url]
            if folder not in known and twins.find(url) == url and end in aliases:
                aliases[str(end)].append(folder)

    others = {url for url in known if url not in aliases and (url not in same or not ends[url])}
    inside = sorted(
        url
        for url in others.union(copies)
        if in_scope(origin.scope, url) or url in copies or (url in misses and url not in linked)
    )
    outside = sorted(others.difference(inside))
    number = {url: n for n, url in enumerate([*pages, *inside, *outside])}
    end_of = {url: number[ends[url] or url] for url in known}

    def resource(url: str) -> Resource:
        if url in copies:
            copy = Resource(url, State.COPY, copies[url].sign.value, in_sitemap=url in listed)
            head = parsed[url]
            return replace(
                copy, copy_of=end_of[url], canonical=head.canonical, noindex=head.noindex
            )
        hop = hops.get(url)
        target = -1 if hop is None else number.get(hop.target, end_of[hop.target])
        if hop and hop.target in copies:
            target = end_of[hop.target]
        if len(url) > MAX_URL_LENGTH:
            miss = Miss(url, State.FAILED, f"address longer than {MAX_URL_LENGTH:,} characters")
        elif url in misses and url not in parsed:
            miss = misses[url]
        elif ends[url] is None and (url in linked or hop is None):
            miss = Miss(url, State.FAILED, "redirect loop", hop.status if hop else None)
        elif hop:
            reason = "meta refresh" if url in parsed else f"HTTP {hop.status}"
            miss = Miss(url, State.REDIRECTED, reason, hop.status)
        else:
            reason = "not fetched" if origin.kind == "crawl" else "not in the source"
            miss = Miss(url, State.NOT_FETCHED, reason)
        short = url[:MAX_URL_LENGTH]
        in_sitemap = url in listed
        return Resource(short, miss.state, miss.reason, miss.status, target, in_sitemap, miss.cause)

    via = {u: number[u] for u in inside if end_of[u] != number[u] and u not in copies}
    copy = {url: number[url] for url in inside if url in copies}
    return Addresses(pages, aliases, list(map(resource, inside)), outside, end_of, via, copy)


class _Twins:
    """Finds the parsed page for another spelling of its address, which no source gave."""

    def __init__(self, origin: Origin, parsed: Iterable[str]) -> None:
        self._scope, self._is_mirror = replace(origin.scope, www=True), origin.kind == "mirror"
        prefix = origin.scope.prefix
        best_last = sorted(parsed, key=lambda url: (url.startswith(prefix), -len(url), url))
        self._pages = {self._key(url): url for url in best_last}

    def find(self, url: str) -> str | None:
        if not in_scope(self._scope, url):
            return None
        found = self._pages.get(self._key(url))
        if found is None and self._is_mirror:  # hosts of static files add the suffix
            return self._pages.get(self._key(f"{url.rstrip('/')}.html"))
        return found

    @staticmethod
    def _key(url: str) -> str:
        return twin_key(url).removeprefix("www.")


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
