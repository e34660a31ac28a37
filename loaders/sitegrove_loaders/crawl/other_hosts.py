"""Requests to hosts that are not the site's."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from dataclasses import replace

from sitegrove_loaders.crawl.answers import OUT_OF_TIME, Answer
from sitegrove_loaders.crawl.fetch import Wanted
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.polite import PAGE, PoliteClient
from sitegrove_loaders.crawl.reach import Reach
from sitegrove_loaders.crawl.routes import Routes
from sitegrove_loaders.records import Miss, State
from sitegrove_loaders.urls import host_of


class OtherHosts:
    """Each host has its own robots.txt and pace, and none gets the site's secrets.

    Several threads may use it.
    """

    def __init__(self, site_url: str, options: CrawlOptions) -> None:
        self._options = replace(
            options, headers=(), cookies=(), auth=None, max_time=None, ignore_robots=False
        )
        self._routes = Routes(site_url, self._options, Reach(site_url))
        self._clients: dict[str, PoliteClient] = {}
        self._lock = threading.Lock()
        self._closed = False

    def get(
        self, url: str, wanted: Wanted = PAGE, headers: Mapping[str, str] | None = None
    ) -> Answer | Miss:
        """One answer, which may be a redirect. A private address is `blocked`."""
        with self._lock:
            if self._closed:
                return Miss(url, State.NOT_FETCHED, OUT_OF_TIME)
            if (host := host_of(url)) not in self._clients:
                self._clients[host] = PoliteClient(self._routes, self._options)
        client = self._clients[host]
        return client.refusal(url) or client.ask(url, wanted, headers or {})

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for client in self._clients.values():
            client.pace.stop()
        self._routes.close()
