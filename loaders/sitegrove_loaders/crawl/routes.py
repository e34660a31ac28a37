"""How each origin is reached: its connections, proxy, TLS, and the headers that it may see."""

from __future__ import annotations

import base64
import os
import ssl
import threading
from functools import cached_property
from typing import Any, NamedTuple

from requests import PreparedRequest
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_environ_proxies, select_proxy
from urllib3 import HTTPConnectionPool
from urllib3.util import create_urllib3_context
from urllib3.util.request import ACCEPT_ENCODING

from sitegrove_loaders.crawl.options import CrawlOptions, is_proxy
from sitegrove_loaders.crawl.reach import Reach
from sitegrove_loaders.crawl.wire import PlainConnection, SecureConnection
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.urls import is_same_site

_MOST_ORIGINS = 64


class Route(NamedTuple):
    """All that the requests to one origin share."""

    pool: HTTPConnectionPool
    headers: dict[str, str]
    cookies: dict[str, str]  # the user's
    skip: int  # characters of a URL that the request line leaves out


class Routes:
    """A route for each origin. Several threads may use it.

    A `requests.Session` spends more time on each request than the rest of a crawl does. So
    requests sets up proxy and TLS once for each origin, and its pool is then used directly.
    """

    def __init__(self, site_url: str, options: CrawlOptions, reach: Reach | None = None) -> None:
        self._reach = reach
        self._site_url = site_url
        self._options = options
        self._adapter = _Adapter(options)
        self._routes: dict[str, Route] = {}
        self._lock = threading.Lock()

    def settle(self, site_url: str) -> None:
        """Take the address to which the start has moved as the site's own."""
        with self._lock:
            self._site_url = site_url
            self._routes = {}

    def close(self) -> None:
        self._adapter.close()

    def to(self, origin: str) -> Route:
        route = self._routes.get(origin)
        if route is None:
            if self._reach:
                self._reach.check_host(origin)
            with self._lock:
                if len(self._routes) >= _MOST_ORIGINS:  # or their idle connections pile up
                    self._routes = {}
                route = self._routes[origin] = self._open(origin)
        return route

    def _open(self, origin: str) -> Route:
        options, url = self._options, f"{origin}/"
        proxy = options.proxy or select_proxy(url, get_environ_proxies(url))
        if proxy and not is_proxy(proxy):
            raise SourceError(
                "The proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY must be written as "
                "'http://[user:password@]host:port'. SOCKS is not supported."
            )
        headers = {
            "User-Agent": _as_bytes(options.user_agent.strip()),
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Encoding": ACCEPT_ENCODING,
        }
        cookies: dict[str, str] = {}
        plain = origin.startswith("http:")
        downgraded = plain and self._site_url.startswith("https:")
        if is_same_site(self._site_url, url) and not downgraded:
            headers |= _secret_headers(options)
            written = ";".join([*map(_as_bytes, options.cookies), headers.pop("Cookie", "")])
            pairs = filter(None, (pair.strip(" ") for pair in written.split(";")))
            cookies = {pair.partition("=")[0]: pair for pair in pairs}
        skip = 0 if plain and proxy else len(origin)
        pool = self._adapter.pool_for(url, proxy)
        if self._reach and not proxy:  # a name may lead elsewhere by the time of connecting
            pool.conn_kw["check_peer"] = self._reach.check_address
        return Route(pool, headers, cookies, skip)


class _Adapter(HTTPAdapter):
    """Has one TLS context. Left alone, urllib3 loads every authority anew for each connection."""

    def __init__(self, options: CrawlOptions) -> None:
        super().__init__(pool_connections=_MOST_ORIGINS, pool_maxsize=options.concurrency + 1)
        self._ca_bundle = options.ca_bundle

    def pool_for(self, url: str, proxy: str | None) -> HTTPConnectionPool:
        request = PreparedRequest()
        request.url = url
        pool: Any = self.get_connection_with_tls_context(request, True, {"all": proxy or ""})
        pool.ConnectionCls = PlainConnection
        if pool.scheme == "https":  # the site's, or else its proxy's
            pool.ConnectionCls = SecureConnection
            pool.conn_kw["ssl_context"] = self._tls
        assert isinstance(pool, HTTPConnectionPool)
        return pool

    def proxy_manager_for(self, proxy: str, **keywords: Any) -> Any:
        if proxy.lower().startswith("https:"):
            keywords["proxy_ssl_context"] = self._tls
        return super().proxy_manager_for(proxy, **keywords)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        named = {
            "--ca-bundle": self._ca_bundle,
            "REQUESTS_CA_BUNDLE": os.environ.get("REQUESTS_CA_BUNDLE"),
            "SSL_CERT_FILE": os.environ.get("SSL_CERT_FILE"),
            "certifi": DEFAULT_CA_BUNDLE_PATH,
        }
        name, path = next((name, path) for name, path in named.items() if path)
        context = create_urllib3_context()
        try:
            context.load_verify_locations(*((None, path) if os.path.isdir(path) else (path,)))
        except OSError:
            raise SourceError(f"{name} names no file of PEM certificates: {path}") from None
        return context


def _as_bytes(text: str) -> str:
    """`http.client` sends each character of a header as one byte."""
    return text.encode().decode("latin-1")


def _secret_headers(options: CrawlOptions) -> dict[str, str]:
    headers = {}
    if options.auth is not None:
        headers["Authorization"] = f"Basic {base64.b64encode(options.auth.encode()).decode()}"
    for header in options.headers:
        name, _, value = header.partition(":")
        headers[name.title()] = _as_bytes(value.strip())
    return headers
