"""One GET request on an open socket, read as browsers read it and within one deadline.

`http.client` cannot do this job. It takes `103 Early Hints` for the answer, refuses a 101st header,
drops every header after a malformed one, and has no time limit for a whole response.
"""

from __future__ import annotations

import io
import re
import socket
import time
from collections.abc import Iterator, Mapping
from typing import Any

from sitegrove_loaders.indexing import HEADER_BREAK

MAX_HEAD_BYTES = 256 << 10  # as in Chromium

_PIECE = 1 << 18
_LONGEST_LINE = 1 << 16  # of a chunk's size, or of a trailer
_HEAD_END = re.compile(rb"\n\r?\n")
_STATUS_LINE = re.compile(r"\s*HTTP/\d(?:\.(\d))? +([1-9]\d\d)\b", re.I | re.A)
_FOLD = re.compile(r"\r?\n[ \t]+")
_FIELD = re.compile(r"\n([!#-'*+.0-9A-Z^-z|~-]+)[ \t]*:([^\r\n\0]*)")
_CODING = re.compile(r"\b(?:gzip|deflate|br|zstd|compress)\b")
_CHUNK_SIZE = re.compile(rb"[ \t]*([0-9A-Fa-f]{1,15})[ \t]*[;\r\n]")


class BadHead(OSError):
    """What came is not the head of an HTTP response."""


class CutShort(OSError):
    """A body does not end as its head said it would."""


class _TimedReader(io.RawIOBase):
    """A socket's timeout is for each read. This makes it the time for all reads together."""

    def __init__(self, sock: socket.socket, seconds: float) -> None:
        self._socket = sock
        self._allowed = seconds
        self._deadline = time.monotonic() + seconds

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        if left < 0.98 * self._allowed:  # saves a system call on a prompt answer
            self._allowed = left
            self._socket.settimeout(left)
        return self._socket.recv_into(buffer, len(buffer))


def send(sock: socket.socket, target: str, headers: Mapping[str, str], seconds: float) -> Reply:
    """Ask for `target` exactly as it is written, and read the head of the answer."""
    lines = "".join([f"{name}: {value}\r\n" for name, value in headers.items()])
    request = f"GET {target} HTTP/1.1\r\n{lines}\r\n"
    if " " in target or not request.count("\r") == request.count("\n") == len(headers) + 2:
        raise ValueError("a request cannot hold a line break")
    if sock.gettimeout() != seconds:
        sock.settimeout(seconds)
    sock.sendall(request.encode("latin-1"))
    return Reply(io.BufferedReader(_TimedReader(sock, seconds), 1 << 16))


class Reply:
    """A response whose head has been read."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream = stream
        self.status, room = 0, MAX_HEAD_BYTES
        while self.status < 200:
            head = self._read_head(room)
            room -= len(head)
            first = _STATUS_LINE.match(head)
            if not first:
                raise BadHead("the answer is not HTTP")
            is_old, self.status = first[1] == "0", int(first[2])
        # Names are in lower case and repeats are joined. Those on how the body was sent are gone.
        self.headers, self.cookies = _read_fields(head)

        # Where the body ends, and whether the connection does (RFC 9112, 6.3 and 9.3).
        transfer = self.headers.pop("transfer-encoding", "").lower()
        length = self.headers.pop("content-length", "").partition(",")[0].strip()
        self._chunked = transfer.endswith("chunked")
        self.length = int(length) if length.isdecimal() and len(length) < 20 else None
        if self.status in (204, 304):
            self._chunked, self.length = False, 0
        elif self._chunked:
            self.length = None
        named = f"{self.headers.pop('content-encoding', '').lower()},{transfer}"
        self.codings: list[str] = _CODING.findall(named)
        connection = self.headers.get("connection", "").lower()
        self._keeps_alive = "close" not in connection and (not is_old or "keep-alive" in connection)
        self._ended = False

    @property
    def is_reusable(self) -> bool:
        """Whether the connection is ready for another request."""
        return self._ended and self._keeps_alive

    def pieces(self) -> Iterator[bytes]:
        """The body as it comes, with its content codings still on it."""
        if self._chunked:
            while size := self._chunk_size():
                yield from self._exactly(size)
                self._stream.readline(2)
            while self._stream.readline(_LONGEST_LINE).strip():
                pass
        elif self.length is not None:
            yield from self._exactly(self.length)
        else:
            self._keeps_alive = False
            while piece := self._stream.read1(_PIECE):
                yield piece
        self._ended = True

    def _exactly(self, size: int) -> Iterator[bytes]:
        while size:
            if not (piece := self._stream.read1(min(size, _PIECE))):
                raise CutShort
            size -= len(piece)
            yield piece

    def _chunk_size(self) -> int:
        if not (found := _CHUNK_SIZE.match(self._stream.readline(_LONGEST_LINE) + b"\n")):
            raise CutShort
        return int(found[1], 16)

    def _read_head(self, room: int) -> str:
        head = bytearray()
        while waiting := self._stream.peek():
            searched = max(0, len(head) - 3)
            head += waiting
            end = _HEAD_END.search(head, searched)
            size = end.end() if end else len(head)
            self._stream.read(len(waiting) - (len(head) - size))
            if size > room:
                raise BadHead(f"more than {MAX_HEAD_BYTES >> 10} KiB of headers")
            if end:
                return head[:size].decode("latin-1")
        if head and not head.lstrip().startswith(b"HTTP/"):
            raise BadHead("the answer is not HTTP")
        raise ConnectionResetError


def _read_fields(head: str) -> tuple[dict[str, str], list[str]]:
    """The headers, and apart from them each Set-Cookie."""
    fields: dict[str, str] = {}
    cookies = []
    for name, value in _FIELD.findall(_FOLD.sub(" ", head)):
        name, value = name.lower(), value.strip(" \t")
        if name == "set-cookie":
            cookies.append(value)
        elif name not in fields:
            fields[name] = value
        elif name == "x-robots-tag":
            fields[name] += HEADER_BREAK + value
        elif name != "location":
            fields[name] += f", {value}"
    return fields, cookies
