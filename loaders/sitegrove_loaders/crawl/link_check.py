"""Which addresses on other sites are gone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from typing import NamedTuple

from sitegrove_loaders.crawl.actions import names_an_action
from sitegrove_loaders.crawl.answers import MAX_REDIRECTS, Answer
from sitegrove_loaders.crawl.fetch import UNKNOWN_HOST, Wanted
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.other_hosts import OtherHosts
from sitegrove_loaders.media import status_text
from sitegrove_loaders.records import Miss, Progress, State
from sitegrove_loaders.urls import resolve

MOST_PER_HOST = 500
_HOSTS_AT_ONCE = 16
_SILENCES = 3  # in a row, after which a host is asked no more
_GONE = (404, 410)
_STATUS_ONLY = Wanted(0, html_only=True)


class Checked(NamedTuple):
    gone: dict[str, list[tuple[str, str]]]  # for each host, addresses with the reason
    settled: int  # addresses that are known to work or to be gone


def check_links(
    site_url: str, by_host: Mapping[str, Sequence[str]], options: CrawlOptions, progress: Progress
) -> Checked:
    """One request at a time goes to each host. A refusal or an outage settles nothing."""
    outcomes: dict[str, dict[str, Answer | Miss]] = {}
    # The client closes first, so that Ctrl-C does not wait for the queued hosts.
    with ThreadPoolExecutor(_HOSTS_AT_ONCE) as pool, closing(OtherHosts(site_url, options)) as web:
        asked = {pool.submit(_ask_host, web, urls): host for host, urls in by_host.items()}
        for done in as_completed(asked):
            outcomes[asked[done]] = done.result()
            progress(f"Checking links: {len(outcomes):,} of {len(asked):,} hosts")
    everything = [outcome for of_host in outcomes.values() for outcome in of_host.values()]
    online = any(isinstance(outcome, Answer) for outcome in everything)  # else no name is known
    gone = {
        host: [(url, why) for url, end in sorted(ends.items()) if (why := _why_gone(end, online))]
        for host, ends in outcomes.items()
    }
    working = sum(isinstance(outcome, Answer) and outcome.ok for outcome in everything)
    return Checked(gone, working + sum(map(len, gone.values())))


def _ask_host(web: OtherHosts, urls: Sequence[str]) -> dict[str, Answer | Miss]:
    outcomes: dict[str, Answer | Miss] = {}
    silences = 0
    for url in urls[:MOST_PER_HOST]:
        outcomes[url] = end = _follow(web, url)
        if isinstance(end, Answer):
            silences = silences + 1 if end.status in (429, 503) else 0
        elif end.state is State.FAILED and not end.reason.startswith(UNKNOWN_HOST):
            silences += 1
        if silences == _SILENCES:
            break
    return outcomes


def _follow(web: OtherHosts, url: str) -> Answer | Miss:
    for _ in range(MAX_REDIRECTS):
        if names_an_action(url):
            return Miss(url, State.NOT_FETCHED, "it may change something")
        answer = web.get(url, _STATUS_ONLY)
        if isinstance(answer, Miss):
            return answer
        if not (answer.location and (following := resolve(url, answer.location))):
            return answer
        url = following
    return Miss(url, State.NOT_FETCHED, "too many redirects")  # a browser's cookies may end them


def _why_gone(end: Answer | Miss, online: bool) -> str | None:
    if isinstance(end, Answer):
        return status_text(end.status) if end.status in _GONE else None
    return UNKNOWN_HOST if online and end.reason.startswith(UNKNOWN_HOST) else None
