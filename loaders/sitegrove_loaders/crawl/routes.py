"""How each origin is reached: its connections, proxy, TLS, and the headers that it may see."""

from __future__ import annotations

import base64
import os
import ssl
import threading
from functools import cached_property
from typing import NamedTuple
from urllib.request import getproxies

import certifi
from urllib3.util import create_urllib3_context, parse_url
from urllib3.util.request import ACCEPT_ENCODING

from sitegrove_loaders.crawl.connections import Connections, proxy_login
from sitegrove_loaders.crawl.options import CrawlOptions, is_proxy
from sitegrove_loaders.crawl.reach import Reach
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.urls import is_same_site

_MOST_ORIGINS = 64


class Route(NamedTuple):
    """All that the requests to one origin share."""

    connections: Connections
    headers: dict[str, str]
    cookies: dict[str, str]  # the user's
    skip: int  # characters of a URL that the request line leaves out


class Routes:
    """A route for each origin. Several threads may use it."""

    def __init__(self, site_url: str, options: CrawlOptions, reach: Reach | None = None) -> None:
        self._reach = reach
        self._site_url = site_url
        self._options = options
        self._routes: dict[str, Route] = {}
        self._lock = threading.Lock()

    def settle(self, site_url: str) -> None:
        """Take the address to which the start has moved as the site's own."""
        with self._lock:
            self._site_url = site_url
            self._routes = {
                origin: self._open(origin, route.connections)
                for origin, route in self._routes.items()
            }

    def close(self) -> None:
        routes, self._routes = self._routes, {}
        for route in list(routes.values()):
            route.connections.close()

    def to(self, origin: str) -> Route:
        route = self._routes.get(origin)
        if route is None:
            if self._reach:
                self._reach.check_host(origin)
            with self._lock:
                if len(self._routes) >= _MOST_ORIGINS:  # or their idle connections pile up
                    self.close()
                route = self._routes[origin] = self._routes.get(origin) or self._open(origin)
        return route

    def _open(self, origin: str, connections: Connections | None = None) -> Route:
        options, url = self._options, f"{origin}/"
        proxy = options.proxy or _proxy_in_environment(url)
        if proxy and not is_proxy(proxy):
            raise SourceError(
                "The proxy in HTTP_PROXY, HTTPS_PROXY or ALL_PROXY must be written as "
                "'http://[user:password@]host:port'. SOCKS is not supported."
            )
        via = parse_url(proxy if "://" in proxy else f"http://{proxy}") if proxy else None
        headers = {
            "Host": origin.partition("://")[2],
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
        forwarded = via is not None and plain  # the proxy reads the request
        if via and forwarded:
            headers |= proxy_login(via)
        if connections is None:
            tls = None if plain and not (via and via.scheme == "https") else self._tls
            # A name may lead elsewhere by the time of connecting.
            check = self._reach.check_address if self._reach and not via else None
            connections = Connections(parse_url(origin), via, tls, options.timeout, check)
        return Route(connections, headers, cookies, 0 if forwarded else len(origin))

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        """One for all connections: loading the authorities takes longer than a handshake."""
        named = {
            "--ca-bundle": self._options.ca_bundle,
            "REQUESTS_CA_BUNDLE": os.environ.get("REQUESTS_CA_BUNDLE"),
            "SSL_CERT_FILE": os.environ.get("SSL_CERT_FILE"),
            "certifi": certifi.where(),
        }
        name, path = next((name, path) for name, path in named.items() if path)
        context = create_urllib3_context()
        try:
            context.load_verify_locations(*((None, path) if os.path.isdir(path) else (path,)))
        except OSError:
            raise SourceError(f"{name} names no file of PEM certificates: {path}") from None
        return context


def _proxy_in_environment(url: str) -> str | None:
    if not getproxies():
        return None
    from requests.utils import get_environ_proxies, select_proxy  # it knows NO_PROXY's networks

    return select_proxy(url, get_environ_proxies(url))


def _as_bytes(text: str) -> str:
    """Each character of a header is sent as one byte."""
    return text.encode().decode("latin-1")


def _secret_headers(options: CrawlOptions) -> dict[str, str]:
    headers = {}
    if options.auth is not None:
        headers["Authorization"] = f"Basic {base64.b64encode(options.auth.encode()).decode()}"
    for header in options.headers:
        name, _, value = header.partition(":")
        headers[name.title()] = _as_bytes(value.strip())
    return headers
