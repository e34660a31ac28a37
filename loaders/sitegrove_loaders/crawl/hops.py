"""The way that each of some addresses takes through a site's redirects."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import cache, partial
from typing import NamedTuple

from sitegrove_loaders.crawl.answers import Answer
from sitegrove_loaders.crawl.fetch import Wanted
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.polite import PoliteClient
from sitegrove_loaders.crawl.routes import Routes
from sitegrove_loaders.media import status_text
from sitegrove_loaders.urls import bare_host, resolve

_MOST_HOPS = 6
_START = Wanted(1 << 16, html_only=True)  # a short page is read, which keeps the connection


class Hop(NamedTuple):
    """What one address answered."""

    url: str
    status: int | None  # None if no answer came
    reason: str
    location: str | None = None


def follow_all(
    urls: Sequence[str], hosts: Collection[str], site: str, options: CrawlOptions
) -> Iterator[list[Hop]]:
    """The hops of each address in turn. Only `hosts` are asked, and only `site` gets secrets."""
    known = {host.removeprefix("www.") for host in hosts}
    with ExitStack() as stack:
        client = PoliteClient(stack.enter_context(closing(Routes(site, options))), options)
        threads = stack.enter_context(ThreadPoolExecutor(options.concurrency))
        stack.callback(client.pace.stop)
        ask = cache(partial(_ask, client))  # many addresses share a target

        def follow(url: str) -> list[Hop]:
            way = [ask(url)]
            while (to := way[-1].location) and len(way) <= _MOST_HOPS:
                if to in (hop.url for hop in way) or bare_host(to) not in known:
                    break
                way.append(ask(to))
            return way

        yield from threads.map(follow, urls)


def _ask(client: PoliteClient, url: str) -> Hop:
    answer = client.refusal(url) or client.ask(url, _START, {})
    if not isinstance(answer, Answer):
        return Hop(url, None, answer.reason)
    location = answer.location and resolve(url, answer.location)
    return Hop(url, answer.status, status_text(answer.status), location)
