"""Parsed pages, kept beside the journal, so that an unchanged page is not parsed again.

A file is one line that names its format and its parser, and then entries: a key, a size, and a
page as `parse.pool` packs it. These files only save time. What cannot be used or written is passed
over, since the journal still has every page.
"""

from __future__ import annotations

import hashlib
import struct
import sys
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from sitegrove_loaders.parse.pool import Packed, ParsePool, unpack_page
from sitegrove_loaders.records import Miss, Page, Response

FORMAT = 1

_ENTRY = struct.Struct("<16sI")
_NOT_PARSING = ("capture", "crawl", "sources")
_LARGER = 2  # an earlier file of so many times the size is kept: this crawl may be a small trial


class Parser:
    """Parses in the pool what the `earlier` files lack, and writes every page to `path`."""

    def __init__(self, pool: ParsePool, path: Path, earlier: Iterable[Path]) -> None:
        self.workers = pool.workers
        self._pool = pool
        reading = hashlib.sha256(_parser_digest() + ascii(pool.options).encode()).hexdigest()
        self._first_line = f"sitegrove-parsed {FORMAT} {reading}\n".encode()
        self._earlier = list(earlier)
        self._open_files: list[BinaryIO] = []
        self._places: dict[bytes, tuple[BinaryIO, int, int]] = {}
        for file in self._earlier:
            with suppress(OSError):
                self._index(file)
        self._lock = threading.Lock()
        self._size = 0
        self._file: BinaryIO | None = None
        with suppress(OSError):
            self._file = path.open("xb", buffering=1 << 20)
        self._write(self._first_line)

    def submit(self, responses: Sequence[Response]) -> Future[list[Page | Miss]]:
        """As `ParsePool.submit`. One thread may call this."""
        keys = list(map(_key_of, responses))
        kept = list(map(self._kept, keys, responses))
        new = [n for n, page in enumerate(kept) if page is None]
        done: Future[list[Page | Miss]] = Future()

        def finish(parsing: Future[list[Packed]]) -> None:
            try:
                for n, (record, packed) in zip(new, parsing.result(), strict=True):
                    kept[n] = record
                    self._keep(keys[n], packed)
                done.set_result(list(filter(None, kept)))
            except Exception as error:  # or whoever waits for the pages would wait for ever
                done.set_exception(error)

        if new:
            self._pool.submit_packing([responses[n] for n in new]).add_done_callback(finish)
        else:
            done.set_result(list(filter(None, kept)))
        return done

    def close(self) -> None:
        """Also removes the earlier files that this one stands in for."""
        with self._lock:
            file, self._file = self._file, None
        for each in filter(None, (file, *self._open_files)):
            with suppress(OSError):
                each.close()
        for path in self._earlier:
            with suppress(OSError):
                if path.stat().st_size <= _LARGER * self._size:
                    path.unlink()

    def _index(self, path: Path) -> None:
        self._open_files.append(file := path.open("rb"))
        if file.read(len(self._first_line)) == self._first_line:
            while len(entry := file.read(_ENTRY.size)) == _ENTRY.size:
                key, size = _ENTRY.unpack(entry)
                self._places[key] = file, file.seek(size, 1) - size, size

    def _kept(self, key: bytes, response: Response) -> Page | Miss | None:
        if not (place := self._places.pop(key, None)):
            return None
        file, offset, size = place
        try:
            file.seek(offset)
            page = unpack_page(packed := file.read(size))
        except (OSError, ValueError):
            return None
        self._keep(key, packed)
        return replace(page, captured_at=response.captured_at)

    def _keep(self, key: bytes, packed: bytes) -> None:
        if packed:
            self._write(_ENTRY.pack(key, len(packed)) + packed)

    def _write(self, data: bytes) -> None:
        with self._lock, suppress(OSError):
            self._size += self._file.write(data) if self._file else 0


def _key_of(response: Response) -> bytes:
    """All that a page depends on, but for the time of its capture."""
    facts = response.url, response.content_type, response.robots, response.link_header
    return hashlib.sha256(ascii(facts).encode() + response.body).digest()[:16]


@cache
def _parser_digest() -> bytes:
    """Of the code, the models and the libraries that read a page, so an upgrade reads anew."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256(repr((sys.version, etree.__version__, etree.LIBXML_VERSION)).encode())
    parts = (part for part in sorted(package.iterdir()) if part.name not in _NOT_PARSING)
    for file in (file for part in parts for file in (part, *sorted(part.rglob("*")))):
        if file.suffix != ".pyc" and file.is_file():
            digest.update(file.read_bytes())
    return digest.digest()
