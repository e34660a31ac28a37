"""Texts kept in a temporary file, so that memory does not grow with a site's text."""

from __future__ import annotations

import tempfile
import threading
import weakref
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import IO, overload

_BLOCK_BYTES = 1 << 20


class Spool(Sequence[str]):
    """An append-only list of strings on disk. Several threads may read it."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._file: IO[bytes] = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._ends = array("q", [0])
        self._unwritten = bytearray()  # a write makes the crawl's threads change turns
        self._lock = threading.Lock()
        for text in texts:
            self.append(text)

    def append(self, text: str) -> None:
        data = text.encode()
        with self._lock:
            self._unwritten += data
            self._ends.append(self._ends[-1] + len(data))
            if len(self._unwritten) >= _BLOCK_BYTES:
                self._write()

    def __len__(self) -> int:
        return len(self._ends) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[n] for n in range(len(self))[index]]
        number = range(len(self))[index]
        return self._read(self._ends[number], self._ends[number + 1]).decode()

    def __iter__(self) -> Iterator[str]:
        """Read in blocks: after each read, a thread waits for its turn at the interpreter."""
        first = 0
        while first < len(self):
            start = self._ends[first]
            last = bisect_left(self._ends, start + _BLOCK_BYTES, first + 1, len(self))
            block = self._read(start, self._ends[last])
            for begin, end in pairwise(self._ends[first : last + 1]):
                yield block[begin - start : end - start].decode()
            first = last

    def _read(self, start: int, end: int) -> bytes:
        with self._lock:
            self._write()
            self._file.seek(start)
            return self._file.read(end - start)

    def _write(self) -> None:
        while self._unwritten:
            self._file.seek(self._ends[-1] - len(self._unwritten))
            del self._unwritten[: self._file.write(self._unwritten)]
