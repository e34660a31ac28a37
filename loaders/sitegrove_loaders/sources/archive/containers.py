"""Archive files as plain streams that can seek: on disk or inside a WACZ, gzipped or not.

Nothing is ever unpacked to disk, so a member's name decides nothing.
"""

from __future__ import annotations

import io
import json
import struct
import zlib
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sitegrove_loaders.errors import SourceError

MAX_MEMBERS = 100_000
_GZIP = b"\x1f\x8b\x08"
_BLOCK = 1 << 16
_ZIP_DAMAGE = (
    BadZipFile, zlib.error, struct.error, EOFError, RuntimeError, UnicodeError, OverflowError,
)  # fmt: skip


@dataclass(eq=False)
class Container:
    """One WARC or ARC file, and what the first reading learned of its gzip members."""

    path: Path
    members: tuple[ZipInfo, ...] = ()  # a member of a WACZ, or of a WACZ inside one
    packed_starts: array[int] = field(default_factory=lambda: array("q", [0]))
    plain_starts: array[int] = field(default_factory=lambda: array("q", [0]))
    damage: list[int] = field(default_factory=list)  # where the bytes of bad members end
    broken: bool = False
    packed: bool = False

    def __str__(self) -> str:
        name = "/".join([self.path.name, *(member.filename for member in self.members)])
        return name.encode(errors="replace").decode()  # a path may be bytes

    def offset_in_file(self, position: int) -> int:
        """Where a reader must seek for the record at a position; -1 if no gzip member starts it."""
        if not self.packed:
            return position
        member = bisect_right(self.plain_starts, position) - 1
        return self.packed_starts[member] if self.plain_starts[member] == position else -1

    def damaged_within(self, start: int, end: int) -> bool:
        """Whether the gzip data for a stretch of the stream failed its check."""
        after = bisect_left(self.damage, start + 1)
        return after < len(self.damage) and self.damage[after] <= end

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The plain bytes."""
        with _opened(self.path, self.members) as file:
            self.packed = file.read(3) == _GZIP
            file.seek(0)
            yield io.BufferedReader(_Inflated(file, self), _BLOCK) if self.packed else file


def open_wacz(path: Path, above: tuple[ZipInfo, ...] = ()) -> tuple[list[Container], str | None]:
    """The WARC files in a WACZ, and the first address in its list of pages."""
    containers: list[Container] = []
    start = None
    with _opened(path, above) as file, ZipFile(file) as package:
        if len(package.infolist()) > MAX_MEMBERS:
            raise SourceError(f"{path} has over {MAX_MEMBERS:,} members.")
        # Members that share their bytes would multiply a small file into an endless one.
        if sum(m.compress_size for m in package.infolist()) > file.seek(0, io.SEEK_END):
            raise BadZipFile("its members overlap")
        for member in sorted(package.infolist(), key=lambda member: member.filename):
            name = member.filename.lower()
            if name.rpartition("/")[2].startswith("._"):
                continue
            if name.endswith((".warc", ".warc.gz", ".arc", ".arc.gz")):
                containers.append(Container(path, (*above, member)))
            elif name.endswith(".wacz") and not above:
                inner, inner_start = open_wacz(path, (member,))
                containers += inner
                start = start or inner_start
            elif name.endswith("pages/pages.jsonl"):
                with suppress(*_ZIP_DAMAGE), package.open(member) as pages:
                    start = _first_page(pages.read(1 << 20))
    return containers, start


def _first_page(lines: bytes) -> str | None:
    for line in lines.splitlines()[:5]:
        with suppress(ValueError, RecursionError):
            row = json.loads(line)
            if isinstance(row, dict) and isinstance(row.get("url"), str):
                return str(row["url"].encode(errors="replace").decode())
    return None


@contextmanager
def _opened(path: Path, members: tuple[ZipInfo, ...]) -> Iterator[IO[bytes]]:
    try:
        with ExitStack() as stack:
            file: IO[bytes] = stack.enter_context(path.open("rb"))
            for member in members:
                if member.compress_type == ZIP_STORED and not member.flag_bits & 1:
                    file = io.BufferedReader(_Stored(file, member), _BLOCK)
                else:
                    package = stack.enter_context(ZipFile(file))
                    file = stack.enter_context(package.open(member))
            yield file
    except OSError as error:
        raise SourceError(f"Cannot read {path}: {error.strerror or error}.") from error
    except _ZIP_DAMAGE as error:
        raise SourceError(f"{path} is a damaged or cut ZIP file: {str(error)[:100]}.") from error


class _View(io.RawIOBase):
    """Bytes taken from another file, with a position of their own."""

    position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position


class _Stored(_View):
    """An uncompressed ZIP member. Before Python 3.12, zipfile seeks in one by reading it all."""

    def __init__(self, file: IO[bytes], member: ZipInfo) -> None:
        file.seek(member.header_offset)
        name_size, extra_size = struct.unpack("<26xHH", file.read(30))
        self._start = member.header_offset + 30 + name_size + extra_size
        self._file, self._size = file, member.compress_size

    def seek(self, offset: int, whence: int = 0) -> int:
        self.position = max(0, offset + (0, self.position, self._size)[whence])
        return self.position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._start + min(self.position, self._size))
        data = self._file.read(max(0, min(len(buffer), self._size - self.position)))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


class _Inflated(_View):
    """Gzip members end to end. It seeks by member, and goes on after a damaged one."""

    def __init__(self, file: IO[bytes], container: Container) -> None:
        self._file, self._container = file, container
        self._enter(0, 0)

    def _enter(self, packed: int, plain: int) -> None:
        self._member = self._packed = packed
        self.position = plain
        self._input = b""
        self._inflater = zlib.decompressobj(31)
        if packed > self._container.packed_starts[-1]:
            self._container.packed_starts.append(packed)
            self._container.plain_starts.append(plain)

    def seek(self, offset: int, whence: int = 0) -> int:
        target = offset + self.position * whence
        nearest = bisect_right(self._container.plain_starts, target) - 1
        if not self._container.plain_starts[nearest] <= self.position <= target:
            self._enter(
                self._container.packed_starts[nearest], self._container.plain_starts[nearest]
            )
        while self.position < target and self._next(min(target - self.position, 1 << 20)):
            pass
        return self.position

    def readinto(self, buffer: Any) -> int:
        data = self._next(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _next(self, size: int) -> bytes:
        packed, plain = self._container.packed_starts, self._container.plain_starts
        while True:
            # A damaged member must end where it did at first, however it is read this time.
            if (known := bisect_right(packed, self._member)) < len(packed):
                if self.position >= plain[known]:
                    self._enter(packed[known], plain[known])
                    continue
                size = min(size, plain[known] - self.position)
            if self._inflater.eof:
                unused = self._inflater.unused_data
                self._enter(self._packed - len(unused), self.position)
                self._input, self._packed = unused, self._packed + len(unused)
            if not self._input:
                self._file.seek(self._packed)
                self._input = self._file.read(1 << 14)
                self._packed += len(self._input)
            ended = not self._input
            try:
                data = self._inflater.decompress(self._input, size)
            except zlib.error:
                if not self._skip_damage():
                    return b""
                continue
            self._input = self._inflater.unconsumed_tail
            self.position += len(data)
            if data or (ended and not self._inflater.eof):
                return data

    def _skip_damage(self) -> bool:
        """Move to the next gzip header, if there is one."""
        starts, damage = self._container.plain_starts, self._container.damage
        known = bisect_right(self._container.packed_starts, self._member)
        if known < len(starts):
            self._enter(self._container.packed_starts[known], starts[known])
            return True
        self._file.seek(self._member)
        self._container.broken |= bool(self._file.read(16).strip(b"\0\r\n"))  # or it is padding
        if self.position > starts[-1] and damage[-1:] != [self.position]:
            damage.append(self.position)
        found = find_bytes(self._file, _GZIP, self._member + 1)
        self._enter(self._file.tell() if found is None else found, self.position)
        return found is not None


def find_bytes(file: IO[bytes], wanted: bytes, start: int) -> int | None:
    """Where some bytes next occur in a file."""
    file.seek(start)
    kept = b""
    while block := file.read(1 << 13):
        if (at := (kept + block).find(wanted)) >= 0:
            return start - len(kept) + at
        start += len(block)
        kept = (kept + block)[1 - len(wanted) :]
    return None
