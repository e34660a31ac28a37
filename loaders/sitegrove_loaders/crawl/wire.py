"""Connections that ask and read as browsers do, and within one deadline.

This leans on undocumented parts of `http.client`, and on urllib3 building on it. So urllib3 has an
upper bound, and `tests/crawl/test_transport.py` names each assumption.
"""

from __future__ import annotations

import http.client
import io
import re
import socket
import time
from collections.abc import Callable
from typing import Any

from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection

from sitegrove_loaders.indexing import HEADER_BREAK
from sitegrove_loaders.urls import origin_of

MAX_HEAD_BYTES = 256 << 10  # as in Chromium

_HEAD_END = re.compile(rb"\n\r?\n")
_STATUS_LINE = re.compile(r"\s*HTTP/\d(?:\.(\d))? +([1-9]\d\d)\b", re.I | re.A)
_FOLD = re.compile(r"\r?\n[ \t]+")
_FIELD = re.compile(r"\n([!#-'*+.0-9A-Z^-z|~-]+)[ \t]*:([^\r\n\0]*)")
_FOR_URLLIB3 = ("content-length", "transfer-encoding", "set-cookie")
_CODING = re.compile(r"\b(?:gzip|deflate|br|zstd|compress)\b")


class BadHead(http.client.HTTPException):
    """What came is not the head of an HTTP response."""


class _TimedReader(io.RawIOBase):
    """A socket's timeout is for each read. This makes it the time for all reads together."""

    def __init__(self, sock: socket.socket, stream: io.RawIOBase) -> None:
        self._socket = sock
        self._stream = stream
        self._allowed = sock.gettimeout() or 0.0
        self._deadline = time.monotonic() + self._allowed

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        if left < 0.98 * self._allowed:  # saves a system call on a prompt answer
            self._allowed = left
            self._socket.settimeout(left)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _Response(http.client.HTTPResponse):
    """The standard reader takes `103 Early Hints` for the answer, refuses a 101st header, and
    drops every header after a malformed one. Old servers and new ones send all three.
    """

    def __init__(self, sock: socket.socket, *arguments: Any, **keywords: Any) -> None:
        super().__init__(sock, *arguments, **keywords)
        self.fp = io.BufferedReader(_TimedReader(sock, self.fp.detach()), 1 << 16)
        self.fields: dict[str, str] = {}  # names in lower case, repeats joined; no cookies

    def begin(self) -> None:
        self.status, room = 0, MAX_HEAD_BYTES
        while self.status < 200:
            head = self._read_head(room)
            room -= len(head)
            first = _STATUS_LINE.match(head)
            if not first:
                raise BadHead("the answer is not HTTP")
            self.status = self.code = int(first[2])
            self.version, self.reason = (10 if first[1] == "0" else 11), ""

        # urllib3 copies a message's headers several times, so it gets only those that it uses.
        self.headers = self.msg = http.client.HTTPMessage()
        fields = self.fields
        for name, value in _FIELD.findall(_FOLD.sub(" ", head)):
            name, value = name.lower(), value.strip(" \t")
            if name in _FOR_URLLIB3:
                self.msg.set_raw(name, value)
            if name not in fields:
                fields[name] = value
            elif name == "x-robots-tag":
                fields[name] += HEADER_BREAK + value
            elif name != "location":
                fields[name] += f", {value}"
        self._find_end()
        # urllib3 knows no transfer coding but chunks, and takes `identity` in a list for deflate.
        named = f"{fields.pop('content-encoding', '')},{fields.get('transfer-encoding', '')}"
        if codings := _CODING.findall(named.lower()):
            self.msg.set_raw("content-encoding", ", ".join(codings))
        for name in _FOR_URLLIB3:
            fields.pop(name, None)

    def _read_head(self, room: int) -> str:
        head = bytearray()
        while waiting := self.fp.peek():
            searched = max(0, len(head) - 3)
            head += waiting
            end = _HEAD_END.search(head, searched)
            size = end.end() if end else len(head)
            self.fp.read(len(waiting) - (len(head) - size))
            if size > room:
                raise BadHead(f"more than {MAX_HEAD_BYTES >> 10} KiB of headers")
            if end:
                return head[:size].decode("latin-1")
        if head and not head.lstrip().startswith(b"HTTP/"):
            raise BadHead("the answer is not HTTP")
        raise http.client.RemoteDisconnected("the server closed the connection")

    def _find_end(self) -> None:
        """Where the body ends, and whether the connection does (RFC 9112, 6.3 and 9.3)."""
        self.chunked = self.fields.get("transfer-encoding", "").lower().endswith("chunked")
        length = self.fields.get("content-length", "").partition(",")[0].strip()
        self.length = int(length) if length.isdecimal() and len(length) < 20 else None
        self.chunk_left = None
        if self.status in (204, 304):
            self.chunked, self.length = False, 0
        elif self.chunked:
            self.length = None
        connection = self.fields.get("connection", "").lower()
        self.will_close = (
            "close" in connection
            or (self.version == 10 and "keep-alive" not in connection)
            or (self.length is None and not self.chunked)
        )


class PlainConnection(HTTPConnection):
    """Keeps the latest response's headers, of which urllib3 is shown only a few."""

    fields: dict[str, str]

    def __init__(
        self, *arguments: Any, check_peer: Callable[[str], None] | None = None, **keywords: Any
    ) -> None:
        super().__init__(*arguments, **keywords)
        self._check_peer = check_peer

    def connect(self) -> None:
        super().connect()
        if self._check_peer:
            self._check_peer(self.sock.getpeername()[0])

    def request(self, method: str, url: str, *arguments: Any, **keywords: Any) -> None:  # type: ignore[override]
        origin, _, path = url.rpartition("/")  # see `sealed`
        super().request(method, origin + bytes.fromhex(path).decode(), *arguments, **keywords)

    def response_class(self, *arguments: Any, **keywords: Any) -> _Response:  # type: ignore[override]
        response = _Response(*arguments, **keywords)
        self.fields = response.fields
        return response


class SecureConnection(PlainConnection, HTTPSConnection):
    """The same over TLS."""


def sealed(target: str) -> str:
    """A request's target in a form that reaches the connection unchanged.

    A pool would escape `[`, `|` and a lone `%`, which browsers send as they are.
    """
    origin = "" if target.startswith("/") else origin_of(target)  # which a proxy is told
    return f"{origin}/{target[len(origin) :].encode().hex()}"


def fields_of(response: BaseHTTPResponse) -> dict[str, str]:
    """The headers, without cookies and without those on how the body was sent.

    Ask before the body is read: that gives the connection back to its pool.
    """
    assert isinstance(response.connection, PlainConnection)
    return response.connection.fields
