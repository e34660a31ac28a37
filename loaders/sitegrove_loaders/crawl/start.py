"""From what the user typed to a start page and a scope, and from sitemaps to addresses."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from sitegrove_loaders.crawl.answers import MAX_REDIRECTS, Answer, interpret, is_html
from sitegrove_loaders.crawl.client import Client
from sitegrove_loaders.crawl.fetch import Wanted
from sitegrove_loaders.crawl.polite import PAGE
from sitegrove_loaders.credentials import without_secrets
from sitegrove_loaders.errors import PageError, SourceError
from sitegrove_loaders.media import media_type
from sitegrove_loaders.records import Miss, Redirect, State
from sitegrove_loaders.sitemaps import MAX_SITEMAP_BYTES, Sitemap, read_sitemap
from sitegrove_loaders.urls import (
    MAX_URL_LENGTH,
    folder_of,
    is_same_site,
    normalize,
    origin_of,
)

MAX_SITEMAPS = 5000
SITEMAP = Wanted(MAX_SITEMAP_BYTES)

_SITEMAP_NAME = re.compile(r"\.xml(?:\.gz)?(?:\?|$)", re.I)
_SITEMAP_TYPE = re.compile(r"xml|gzip|text/plain")


class Arrival(NamedTuple):
    """Where an address leads within its site."""

    url: str
    answer: Answer | Miss
    hops: tuple[Redirect, ...] = ()


def read_start_url(typed: str, ignored: tuple[str, ...]) -> tuple[str, str | None]:
    """The address in normal form, and the `user:password` that was written in it."""
    url = normalize(typed, ignored)
    if url is None:
        shown = without_secrets(typed)[:200]
        raise SourceError(f"{shown!r} is no http or https address.")
    if len(url) > MAX_URL_LENGTH:
        raise SourceError(f"The address has more than {MAX_URL_LENGTH:,} characters.")
    try:
        parts = urlsplit(typed.strip())
    except ValueError:
        return url, None
    if parts.username is None:
        return url, None
    return url, f"{unquote(parts.username)}:{unquote(parts.password or '')}"


def is_sitemap_name(url: str) -> bool:
    return bool(_SITEMAP_NAME.search(url))


def arrive(client: Client, url: str, wanted: Wanted = PAGE) -> Arrival:
    """Follow redirects from an address, also to https and to or from `www.`, but no further."""
    hops: list[Redirect] = []
    here, live = url, False
    while True:
        answer = client.get(here, wanted, live)
        if isinstance(answer, Miss) or not answer.location:
            return Arrival(here, answer, tuple(hop for hop in hops if hop.url != here))
        hop = interpret(answer, client.ignored, wanted.limit)
        if not isinstance(hop, Redirect):
            return Arrival(here, answer, tuple(hops))
        hops.append(hop)
        passes = sum(earlier.url == hop.target for earlier in hops)
        if not is_same_site(url, hop.target):
            reason = f"redirects off the site, to {hop.target.partition('?')[0]}"
        elif passes > 1:
            reason = "redirect loop"
        elif len(hops) > MAX_REDIRECTS:
            reason = f"more than {MAX_REDIRECTS} redirects"
        else:
            here, live = hop.target, live or passes > 0
            continue
        return Arrival(url, Miss(url, State.FAILED, reason, hops[0].status))


def as_sitemap(client: Client, arrival: Arrival) -> Sitemap | None:
    """What the start lists, if it is a sitemap."""
    answer = arrival.answer
    if isinstance(answer, Miss) or not answer.ok:
        return None
    if is_html(answer.content_type, answer.body) and not is_sitemap_name(arrival.url):
        return None
    kind = media_type(answer.content_type)
    if not answer.whole and (not kind or _SITEMAP_TYPE.search(kind) or is_sitemap_name(answer.url)):
        answer = client.get(arrival.url, SITEMAP)
    found = _read(client, answer)
    return found if isinstance(found, Sitemap) and (found.pages or found.sitemaps) else None


def read_sitemaps(
    client: Client, site_url: str, urls: Iterable[str]
) -> Iterator[tuple[str, Sitemap | Miss]]:
    """Each sitemap and those that it leads to, once. Another site's is not asked for."""
    queue = deque(dict.fromkeys(urls))
    seen = set(queue)
    for _ in range(MAX_SITEMAPS):
        if not queue:
            return
        url = queue.popleft()
        if not is_same_site(site_url, url):
            yield url, Miss(url, State.NOT_FETCHED, "it is on another host")
            continue
        found = _read(client, arrive(client, url, SITEMAP).answer)
        if isinstance(found, Sitemap):
            queue += [inner for inner in found.sitemaps if inner not in seen]
            seen.update(found.sitemaps)
        yield url, found
    if queue:
        yield queue[0], Miss(queue[0], State.NOT_FETCHED, f"more than {MAX_SITEMAPS:,} sitemaps")


def _read(client: Client, answer: Answer | Miss) -> Sitemap | Miss:
    if isinstance(answer, Miss):
        return answer
    if not answer.ok and isinstance(miss := interpret(answer, (), SITEMAP.limit), Miss):
        return miss
    try:
        if not answer.whole:
            raise PageError(f"a sitemap of more than {MAX_SITEMAP_BYTES >> 20} MiB")
        return read_sitemap(answer.body, answer.url, client.ignored)
    except PageError as error:
        return Miss(answer.url, State.FAILED, str(error), answer.status)


def scope_prefix(typed: str, arrived: str, seeds: Sequence[str] = ()) -> str:
    """The folder that was typed, on the host arrived at; or the new folder if the start left it.

    >>> scope_prefix("http://a.example/", "https://www.a.example/en/home")
    'https://www.a.example/'
    >>> scope_prefix("http://a.example/docs", "http://a.example/docs/")
    'http://a.example/docs/'
    """
    origin = origin_of(arrived)
    path = typed.partition("?")[0].removeprefix(origin_of(typed))
    candidates = (f"{origin}{path}/", folder_of(origin + path), folder_of(arrived))
    prefix = next(folder for folder in candidates if arrived.startswith(folder))
    for seed in seeds:
        while seed.startswith(f"{origin}/") and not f"{seed}/".startswith(prefix):
            prefix = folder_of(prefix[:-1])
    return prefix
