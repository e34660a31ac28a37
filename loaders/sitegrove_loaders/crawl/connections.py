"""Open sockets to one origin. urllib3 does the connecting: TLS, proxies and their tunnels."""

from __future__ import annotations

import base64
import ssl
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import unquote_to_bytes

from urllib3.connection import HTTPConnection, HTTPSConnection, ProxyConfig
from urllib3.exceptions import HTTPError, ProxyError
from urllib3.util import Url


class Connections:
    """Keeps idle connections for the next request. Several threads may use it."""

    def __init__(
        self,
        origin: Url,
        proxy: Url | None,
        tls: ssl.SSLContext | None,
        timeout: float,
        check_peer: Callable[[str], None] | None = None,
    ) -> None:
        self._origin = origin
        self._proxy = proxy
        self._tls = tls
        self._timeout = timeout
        self._check_peer = check_peer
        self._idle: deque[HTTPConnection] = deque()
        self._closed = False

    def take(self) -> HTTPConnection:
        """A connection for one request. Give it back, or close it."""
        with suppress(IndexError):
            while not (connection := self._idle.pop()).is_connected:
                connection.close()
            return connection
        connection = self._new()
        try:
            self._connect(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def give_back(self, connection: HTTPConnection) -> None:
        self._idle.append(connection)
        if self._closed:
            self.close()

    def close(self) -> None:
        self._closed = True
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _new(self) -> HTTPConnection:
        proxy, timeout = self._proxy, self._timeout
        host, port = _place_of(proxy or self._origin)
        if self._tls is None:
            return HTTPConnection(host, port, timeout=timeout)
        if not (proxy and self._origin.scheme == "https"):
            return HTTPSConnection(host, port, timeout=timeout, ssl_context=self._tls)
        config = ProxyConfig(self._tls, False, None, None)
        tunnel = HTTPSConnection(
            host, port, timeout=timeout, ssl_context=self._tls, proxy=proxy, proxy_config=config
        )
        tunnel.set_tunnel(*_place_of(self._origin), proxy_login(proxy), proxy.scheme or "http")
        return tunnel

    def _connect(self, connection: HTTPConnection) -> None:
        try:
            connection.connect()
        except (HTTPError, OSError) as error:
            if self._proxy and not connection.has_connected_to_proxy:
                raise ProxyError("no connection", error) from error
            raise
        if self._check_peer:
            self._check_peer(connection.sock.getpeername()[0])


def proxy_login(proxy: Url) -> dict[str, str]:
    """The header for the user and password in a proxy's address."""
    if not proxy.auth:
        return {}
    user, _, password = proxy.auth.partition(":")
    login = base64.b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
    return {"Proxy-Authorization": f"Basic {login}"}


def _place_of(url: Url) -> tuple[str, int]:
    return (url.host or "").strip("[]"), url.port or (443 if url.scheme == "https" else 80)
