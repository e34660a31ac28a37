"""Packs as runs of compressed chunks, each small enough to be a node's property."""

from __future__ import annotations

import io
import zlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

from isal import isal_zlib

from sitegrove.store.packing import pack, unpack

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

_T = TypeVar("_T")
_CHUNK_BYTES = 4 << 20  # before compression


def pack_chunks(value: object) -> list[bytes]:
    chunks: list[bytes] = []
    with io.BufferedWriter(_Compressor(chunks.append), _CHUNK_BYTES) as stream:
        pack(value, stream)
    return chunks


def unpack_chunks(kind: type[_T], chunks: Iterator[bytes]) -> _T:
    with io.BufferedReader(_Decompressor(chunks)) as stream:
        return unpack(kind, stream)


class _Compressor(io.RawIOBase):
    def __init__(self, take: Callable[[bytes], None]) -> None:
        self._take = take

    def writable(self) -> bool:
        return True

    def write(self, data: ReadableBuffer, /) -> int:
        piece = memoryview(data)[:_CHUNK_BYTES]
        self._take(isal_zlib.compress(piece, 1))
        return len(piece)


class _Decompressor(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._piece = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: WriteableBuffer, /) -> int:
        while not (size := self._piece.readinto(buffer)):
            if (chunk := next(self._chunks, None)) is None:
                break
            self._piece = io.BytesIO(zlib.decompress(chunk))
        return size
