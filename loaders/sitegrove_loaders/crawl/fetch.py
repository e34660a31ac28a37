"""One request and its answer: no redirect is followed, and nothing is tried again."""

from __future__ import annotations

import io
import re
import socket
import ssl
from collections.abc import Mapping
from contextlib import suppress
from http.client import HTTPException, HTTPMessage
from http.cookiejar import CookieJar
from typing import NamedTuple
from urllib.request import Request
from urllib.response import addinfourl

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError, HTTPError, NewConnectionError, ProxyError
from urllib3.util.request import ACCEPT_ENCODING

from sitegrove_loaders.crawl import wire
from sitegrove_loaders.crawl.answers import SNIFFED_BYTES, Answer, is_html
from sitegrove_loaders.crawl.reach import OutOfReach
from sitegrove_loaders.crawl.routes import Route, Routes
from sitegrove_loaders.dates import now
from sitegrove_loaders.media import media_type
from sitegrove_loaders.records import State
from sitegrove_loaders.urls import origin_of

UNKNOWN_HOST = "the host name is not known"

_WORTH_DRAINING = 1 << 16  # reading this much costs less than a new connection


class Wanted(NamedTuple):
    """Which bodies are worth reading, and how far."""

    limit: int
    html_only: bool = False


class FetchError(Exception):
    """No whole answer came. The message is the reason, and holds no secret."""

    def __init__(self, reason: str, retries: int = 0, state: State = State.FAILED) -> None:
        super().__init__(reason)
        self.state = state
        self.retries = retries  # how many more tries are worth while


class Fetcher:
    """Keeps the site's cookies in memory. Several threads may call `get`."""

    def __init__(self, routes: Routes, timeout: float) -> None:
        self._routes = routes
        self._timeout = timeout
        self._jar = CookieJar()
        self._has_cookies = False

    def get(self, url: str, wanted: Wanted, extra: Mapping[str, str] | None = None) -> Answer:
        connection = reply = None
        try:
            route = self._routes.to(origin_of(url))
            headers = {**route.headers, **extra} if extra else route.headers
            if self._has_cookies or route.cookies:
                headers = {**headers, **self._cookie_header(url, route)}
            connection = route.connections.take()
            reply = wire.send(connection.sock, url[route.skip :], headers, self._timeout)
            if reply.cookies:
                self._keep_cookies(url, reply.cookies)
            body, whole = _read_body(reply, wanted)
            return Answer(url, reply.status, reply.headers, body, now(), whole)
        except (HTTPError, HTTPException, OSError, ValueError) as error:
            raise _explain(error, self._timeout, reply is not None) from None
        finally:
            if connection and reply and reply.is_reusable:
                route.connections.give_back(connection)
            elif connection:
                connection.close()

    def _keep_cookies(self, url: str, cookies: list[str]) -> None:
        headers = HTTPMessage()
        for cookie in cookies:
            headers["Set-Cookie"] = cookie
        self._jar.extract_cookies(addinfourl(io.BytesIO(), headers, url), Request(url))  # type: ignore[arg-type]
        self._has_cookies = True

    def _cookie_header(self, url: str, route: Route) -> dict[str, str]:
        request = Request(url)
        self._jar.add_cookie_header(request)
        set_by_site = [pair for pair in request.get_header("Cookie", "").split("; ") if pair]
        renewed = {pair.partition("=")[0] for pair in set_by_site}
        given = [pair for name, pair in route.cookies.items() if name not in renewed]
        return {"Cookie": "; ".join(given + set_by_site)} if given or set_by_site else {}


def _read_body(reply: wire.Reply, wanted: Wanted) -> tuple[bytes, bool]:
    """The body and whether it is whole. The limit counts bytes after decompression."""
    content_type = reply.headers.get("content-type", "")
    sniff = wanted.html_only and not media_type(content_type)
    if reply.status >= 300 or (wanted.html_only and not sniff and not is_html(content_type, b"")):
        if reply.length is not None and reply.length <= _WORTH_DRAINING:
            with suppress(OSError):  # the status is all that counts
                b"".join(reply.pieces())
        return b"", reply.length == 0
    if unknown := [coding for coding in reply.codings if coding not in ACCEPT_ENCODING]:
        raise FetchError(f"the body is in the {unknown[0]} coding, which was not asked for")
    pieces, size = [], 0
    for piece in reply.pieces():
        pieces.append(piece)
        size += len(piece)
        can_tell = sniff and not reply.codings and size - len(piece) < SNIFFED_BYTES <= size
        if can_tell and not is_html("", b"".join(pieces)[:SNIFFED_BYTES]):
            return b"", False
        if size > wanted.limit:
            break
    body = b"".join(pieces)
    if reply.codings and body:
        headers = {"content-encoding": ", ".join(reply.codings)}
        body = HTTPResponse(io.BytesIO(body), headers, preload_content=False).read(wanted.limit + 1)
    if sniff and not is_html("", body[:SNIFFED_BYTES]):
        return b"", False
    if max(size, len(body)) > wanted.limit:
        # The start of a page shows its type; the start of a robots.txt holds rules.
        return body[: SNIFFED_BYTES if wanted.html_only else wanted.limit], False
    return body, True


def _explain(error: BaseException, timeout: float, answered: bool) -> FetchError:
    """Our own words for an error: a library's may quote a proxy's password."""
    causes: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in causes:
        causes.append(cause)
        # urllib3 keeps a proxy's TLS error only as an argument of its own.
        wrapped = (argument for argument in cause.args if isinstance(argument, BaseException))
        cause = cause.__cause__ or cause.__context__ or next(wrapped, None)

    def find(kind: type[BaseException]) -> BaseException | None:
        return next((cause for cause in causes if isinstance(cause, kind)), None)

    if find(OutOfReach):
        return FetchError("it is on a private address", state=State.BLOCKED)
    if tunnel := re.search(r"Tunnel connection failed: (\d+)", str(causes[-1])):
        return FetchError(f"the proxy answers HTTP {tunnel[1]}")
    if unverified := find(ssl.SSLCertVerificationError):
        detail = getattr(unverified, "verify_message", "").rstrip(".")
        return FetchError(f"the TLS certificate is not trusted ({detail}); see --ca-bundle")
    if find(ProxyError):
        return FetchError("the proxy cannot be reached", 2)
    if find(TimeoutError):
        return FetchError(f"no whole answer within {timeout:g} s", 0 if answered else 1)
    if find(ssl.SSLError):
        return FetchError("TLS failed", 1)
    if find(socket.gaierror):
        return FetchError(UNKNOWN_HOST, 1)
    if find(ConnectionRefusedError):
        return FetchError("the connection was refused", 2)
    if find(NewConnectionError):
        return FetchError("the host cannot be reached", 2)
    if bad_head := find(wire.BadHead):
        return FetchError(str(bad_head), 1)
    if find(DecodeError):
        return FetchError("the body cannot be decompressed")
    if answered:
        return FetchError("the body is cut short", 2)
    if find(ConnectionError):
        return FetchError("the server closed the connection without an answer", 2)
    return FetchError(f"the request failed ({type(causes[-1]).__name__})")
