"""Connections that read a response as browsers do, and within one deadline."""

from __future__ import annotations

import http.client
import io
import re
import socket
import time
from typing import Any

from urllib3.connection import HTTPConnection, HTTPSConnection

MAX_HEAD_BYTES = 256 << 10  # as in Chromium

_STATUS_LINE = re.compile(r"HTTP/\d(?:\.(\d))? +([1-9]\d\d)\b[ \t]*([^\r\n]*)", re.I | re.A)
_FIELD = re.compile(r"([!#-'*+.0-9A-Z^-z|~-]+)[ \t]*:([^\r\0]*)")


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
        self._room = MAX_HEAD_BYTES

    def begin(self) -> None:
        self.status = 0
        while self.status < 200:
            first = _STATUS_LINE.match(self._line() or self._line())
            if not first:
                raise BadHead("the answer is not HTTP")
            self.status = self.code = int(first[2])
            fields = self._fields()
            self.version, self.reason = (10 if first[1] == "0" else 11), first[3]
        self.headers = self.msg = http.client.HTTPMessage()
        for name, value in fields:
            self.msg.set_raw(name, value)

        # RFC 9112, 6.3 and 9.3: where the body ends, and whether the connection does.
        named = {name.lower(): value.lower() for name, value in fields}
        self.chunked, self.chunk_left = named.get("transfer-encoding", "").endswith("chunked"), None
        length = named.get("content-length", "").partition(",")[0].strip()
        self.length = int(length) if length.isdecimal() and len(length) < 20 else None
        if self.status in (204, 304):
            self.chunked, self.length = False, 0
        elif self.chunked:
            self.length = None
        connection = named.get("connection", "")
        self.will_close = (
            "close" in connection
            or (self.version == 10 and "keep-alive" not in connection)
            or (self.length is None and not self.chunked)
        )

    def _line(self) -> str:
        line = self.fp.readline(self._room + 1)
        if not line and not self.status:
            raise http.client.RemoteDisconnected("the server closed the connection")
        self._room -= len(line)
        if self._room < 0:
            raise BadHead(f"more than {MAX_HEAD_BYTES >> 10} KiB of headers")
        return line.decode("latin-1").rstrip("\r\n")

    def _fields(self) -> list[tuple[str, str]]:
        fields: list[tuple[str, str]] = []
        while line := self._line():
            if field := _FIELD.match(line):
                fields.append((field[1], field[2].strip(" \t")))
            elif fields and (field := _FIELD.match(f"folded:{line}")) and line[0] in " \t":
                name, value = fields[-1]
                fields[-1] = name, " ".join((value, field[2].strip(" \t"))).strip(" ")
        return fields


class PlainConnection(HTTPConnection):
    response_class = _Response


class SecureConnection(HTTPSConnection):
    response_class = _Response
