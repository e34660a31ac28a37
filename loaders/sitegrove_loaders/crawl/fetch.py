"""One request and its answer: no redirect is followed, and nothing is tried again."""

from __future__ import annotations

import re
import socket
import ssl
from collections.abc import Mapping
from http.client import HTTPException
from http.cookiejar import CookieJar
from typing import NamedTuple
from urllib.request import Request

from urllib3 import BaseHTTPResponse
from urllib3.exceptions import DecodeError, HTTPError, NewConnectionError, ProxyError
from urllib3.util.request import ACCEPT_ENCODING

from sitegrove_loaders.crawl.answers import SNIFFED_BYTES, Answer, is_html
from sitegrove_loaders.crawl.reach import OutOfReach
from sitegrove_loaders.crawl.routes import Route, Routes
from sitegrove_loaders.crawl.wire import BadHead, fields_of, sealed
from sitegrove_loaders.dates import now
from sitegrove_loaders.media import media_type
from sitegrove_loaders.records import State
from sitegrove_loaders.urls import origin_of

_PIECE = 1 << 18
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
        response = None
        try:
            route = self._routes.to(origin_of(url))
            headers = {**route.headers, **extra} if extra else route.headers
            if self._has_cookies or route.cookies:
                headers = {**headers, **self._cookie_header(url, route)}
            response = route.pool.urlopen(
                "GET",
                sealed(url[route.skip :]),
                headers=headers,
                retries=False,
                redirect=False,
                assert_same_host=False,
                timeout=self._timeout,
                preload_content=False,
            )
            return self._read(url, response, wanted)
        except (HTTPError, HTTPException, OSError, ValueError) as error:
            raise _explain(error, self._timeout, response is not None) from None
        finally:
            if response is not None:
                if not response.closed:
                    response.close()
                response.release_conn()

    def _read(self, url: str, response: BaseHTTPResponse, wanted: Wanted) -> Answer:
        headers = fields_of(response)
        if "set-cookie" in response.headers:
            self._jar.extract_cookies(response, Request(url))  # type: ignore[arg-type]
            self._has_cookies = True
        body, whole = _read_body(response, headers.get("content-type", ""), wanted)
        return Answer(url, response.status, headers, body, now(), whole)

    def _cookie_header(self, url: str, route: Route) -> dict[str, str]:
        request = Request(url)
        self._jar.add_cookie_header(request)
        set_by_site = [pair for pair in request.get_header("Cookie", "").split("; ") if pair]
        renewed = {pair.partition("=")[0] for pair in set_by_site}
        given = [pair for name, pair in route.cookies.items() if name not in renewed]
        return {"Cookie": "; ".join(given + set_by_site)} if given or set_by_site else {}


def _read_body(response: BaseHTTPResponse, content_type: str, wanted: Wanted) -> tuple[bytes, bool]:
    """The body and whether it is whole. The limit counts bytes after decompression."""
    sniff = wanted.html_only and not media_type(content_type)
    if response.status >= 300 or (
        wanted.html_only and not sniff and not is_html(content_type, b"")
    ):
        length = response.length_remaining
        if length is not None and length <= _WORTH_DRAINING:
            response.drain_conn()
        return b"", length == 0
    coding = response.headers.get("content-encoding", "").lower()
    if coding in ("compress", "zstd") and coding not in ACCEPT_ENCODING:
        raise FetchError(f"the body is in the {coding} coding, which was not asked for")
    pieces = [response.read(SNIFFED_BYTES)] if sniff else []
    if sniff and not is_html("", pieces[0]):
        return b"", False
    size = sum(map(len, pieces))
    plain = not coding and not sniff
    while not (plain and response.length_remaining == 0 and size):
        piece = response.read1(_PIECE, decode_content=True)
        if not piece:
            break
        pieces.append(piece)
        size += len(piece)
        if size > wanted.limit:
            # The start of a page shows its type; the start of a robots.txt holds rules.
            return b"".join(pieces)[: SNIFFED_BYTES if wanted.html_only else wanted.limit], False
    return b"".join(pieces), True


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
        return FetchError("the host name is not known", 1)
    if find(ConnectionRefusedError):
        return FetchError("the connection was refused", 2)
    if find(NewConnectionError):
        return FetchError("the host cannot be reached", 2)
    if bad_head := find(BadHead):
        return FetchError(str(bad_head), 1)
    if find(DecodeError):
        return FetchError("the body cannot be decompressed")
    if answered:
        return FetchError("the body is cut short", 2)
    if find(ConnectionError):
        return FetchError("the server closed the connection without an answer", 2)
    return FetchError(f"the request failed ({type(causes[-1]).__name__})")
