"""The scripts, styles and data that rendered pages ask for."""

from __future__ import annotations

import re
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor

from sitegrove_loaders.crawl.actions import names_an_action
from sitegrove_loaders.crawl.answers import MAX_REDIRECTS, OUT_OF_TIME, Answer
from sitegrove_loaders.crawl.client import Client
from sitegrove_loaders.crawl.fetch import Wanted
from sitegrove_loaders.crawl.other_hosts import OtherHosts
from sitegrove_loaders.media import status_text
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import MAX_PAGE_BYTES, Miss, State
from sitegrove_loaders.urls import host_of, is_same_site, resolve

_WANTED = Wanted(MAX_PAGE_BYTES)
_CACHE_BYTES = 64 << 20
_ENTRY_BYTES = 1000
# What an application itself adds to a request, such as the public key of its content service.
_OWN_HEADER = re.compile(r"accept|origin|authorization|api-?key|x-.*")
# A crawl is no visitor, and must not count as one.
_COUNTERS = re.compile(
    r"(?:^|\.)(?:(?:google-analytics|googletagmanager|googlesyndication|googleadservices|hotjar"
    r"|segment|mixpanel|amplitude|cloudflareinsights|scorecardresearch|criteo|taboola)\.com"
    r"|(?:doubleclick|facebook)\.net|clarity\.ms|plausible\.io|mc\.yandex\.ru|hm\.baidu\.com)$"
)


class Supplies:
    """The site's own come through its client, and all others without its secrets.

    Pages share what was fetched. One thread may call `get`.
    """

    def __init__(self, client: Client, site_url: str) -> None:
        self._client = client
        self._site_url = site_url
        self._others = OtherHosts(site_url, client.options)
        self._threads = ThreadPoolExecutor(client.options.concurrency, "supply")
        self._cache: dict[str, Future[Answer | None]] = {}
        self._cached_bytes = 0
        self._lacking: dict[str, str] = {}  # the reason

    def get(self, url: str, headers: Mapping[str, str]) -> Future[Answer | None]:
        if self._cached_bytes > _CACHE_BYTES:
            self._cache, self._cached_bytes = {}, 0
        if url not in self._cache:
            own = {
                name.title(): text for name, text in headers.items() if _OWN_HEADER.fullmatch(name)
            }
            self._cache[url] = self._threads.submit(self._supply, url, own)
        return self._cache[url]

    def close(self) -> None:
        self._others.close()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def notes(self) -> list[str]:
        if not self._lacking:
            return []
        url, amount = min(self._lacking), counted(len(self._lacking), "file")
        return [f"Pages were rendered without {amount}, such as {url}: {self._lacking[url]}."]

    def _supply(self, url: str, headers: Mapping[str, str]) -> Answer | None:
        if _COUNTERS.search(host_of(url)):
            return None
        answer = self._follow(url, headers)
        self._cached_bytes += _ENTRY_BYTES + (len(answer.body) if isinstance(answer, Answer) else 0)
        if isinstance(answer, Answer) and answer.ok and answer.whole:
            return answer
        if isinstance(answer, Miss):
            reason = answer.reason
        else:
            reason = "it is too large" if answer.ok else status_text(answer.status)
        if reason != OUT_OF_TIME:
            self._lacking[url.partition("?")[0]] = reason
        return answer if isinstance(answer, Answer) and not answer.ok else None

    def _follow(self, url: str, headers: Mapping[str, str]) -> Answer | Miss:
        for _ in range(MAX_REDIRECTS):
            answer = self._ask(url, headers)
            location = answer.location if isinstance(answer, Answer) else None
            if not (target := location and resolve(url, location)):
                return answer
            url, headers = target, headers if host_of(target) == host_of(url) else {}
        return Miss(url, State.FAILED, f"more than {MAX_REDIRECTS} redirects")

    def _ask(self, url: str, headers: Mapping[str, str]) -> Answer | Miss:
        is_allowed = any(re.search(pattern, url) for pattern in self._client.options.allow)
        if names_an_action(url) and not is_allowed:
            return Miss(url, State.NOT_FETCHED, "it may change something")
        if is_same_site(self._site_url, url):
            return self._client.get(url, _WANTED)
        return self._others.get(url, _WANTED, headers)
