"""Where each record of a file starts and ends: WARC (ISO 28500), and ARC, which came before it."""

from __future__ import annotations

import re
from typing import IO, NamedTuple
from urllib.parse import quote

from warcio.limitreader import LimitReader
from warcio.statusandheaders import StatusAndHeadersParser

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.indexing import HEADER_BREAK
from sitegrove_loaders.sources.archive.containers import Container, find_bytes

MAX_HEADER_BYTES = 1 << 20
MAX_DAMAGED_RECORDS = 1000  # in one file; the rest of it is given up
WARC_START, ARC_START, ZIM_START = b"WARC/", b"filedesc://", b"ZIM\x04"
_VERSION = re.compile(rb"WARC/[01]\.\d+\s*$")
_JOINED_BY = dict.fromkeys(("content-encoding", "transfer-encoding", "link"), ", ")
_JOINED_BY["x-robots-tag"] = HEADER_BREAK
_MOST_JOINED = 1 << 15  # characters of a repeated header
# Address, IP address, date, type and length; version 2 has five more fields before the length.
# Old crawlers left spaces in addresses and types, and wrote dates of 12 to 17 digits.
_ARC_LINE = re.compile(
    rb"([a-zA-Z][\w+.-]{1,15}:.*?) [\w.:-]* ((?:19|20)\d{10,15}) (?:.* )?(\d{1,12})\r?\n"
)
_LONGEST_ARC_LINE = 1 << 13
_SLACK = 8  # bytes by which a length may be too long, if a writer counted the closing line breaks

Fields = dict[str, str]


class Block(NamedTuple):
    """A record. An ARC record has the fields that it would have in a WARC."""

    fields: Fields
    record: int  # where it starts
    start: int  # of its content
    end: int


class Records:
    """The records of a WARC file. Damage costs one record, and the next is searched for."""

    def __init__(self, stream: IO[bytes], position: int | None) -> None:
        self.faults = 0
        self._stream, self._position = stream, position

    def enter(self) -> Block | None:
        """The next record, with the stream at its content."""
        while self._position is not None and self.faults < MAX_DAMAGED_RECORDS:
            self._stream.seek(self._position)
            fields = self._read_head()
            if re.fullmatch("[0-9]{1,12}", length := fields.get("content-length", "")):
                start = self._stream.tell()
                return Block(fields, self._position, start, start + int(length))
            self.faults += 1
            self._position = self._search(self._position + 1)
        return None

    def leave(self, block: Block) -> bool:
        """Move past a record, and say whether its content was all there."""
        stream, (_, _, start, end) = self._stream, block
        stream.seek(max(end - 1, start))
        complete = end == start or bool(stream.read(1))
        after = stream.read(64)
        rest = after.lstrip(b"\r\n\0")
        following = end + len(after) - len(rest)
        if complete and (self._opens_record(rest, following) if rest else len(after) < 64):
            self._position = following if rest else None
            return True
        self._position = self._search(start)  # the length is wrong, or the file is cut
        self.faults += bool(rest) or not complete
        return complete and (self._position is None or end <= self._position + _SLACK)

    def _read_head(self) -> Fields:
        version = self._stream.readline(32)
        fields = read_fields(self._stream, MAX_HEADER_BYTES, version)
        return fields if _VERSION.match(version) else {}

    def _opens_record(self, first: bytes, position: int) -> bool:
        return first.startswith(WARC_START)

    def _search(self, position: int) -> int | None:
        return find_bytes(self._stream, b"WARC/1.", position)


class ArcRecords(Records):
    """The records of an ARC file, whose head is one line."""

    def leave(self, block: Block) -> bool:
        if not block.fields["warc-target-uri"].startswith(ARC_START.decode()):
            return super().leave(block)
        self._position = self._search(block.start)  # writers disagree on this record's length
        return True

    def _read_head(self) -> Fields:
        if not (line := _ARC_LINE.fullmatch(self._stream.readline(_LONGEST_ARC_LINE))):
            return {}
        day, clock = line[2][:8].decode(), line[2][8:14].decode().ljust(6, "0")
        return {
            "warc-type": "response",
            "warc-target-uri": line[1].decode(errors="surrogateescape"),
            "warc-date": f"{day}T{clock}",
            "content-length": line[3].decode(),
        }

    def _opens_record(self, first: bytes, position: int) -> bool:
        if b"\n" not in first:
            first += self._stream.readline(_LONGEST_ARC_LINE)
        return bool(_ARC_LINE.match(first))

    def _search(self, position: int) -> int | None:
        self._stream.seek(position)
        while line := self._stream.readline(_LONGEST_ARC_LINE):
            if line.startswith((b"http", b"dns:")) and _ARC_LINE.fullmatch(line):
                return position
            position += len(line)
        return None


def records_in(container: Container, stream: IO[bytes]) -> Records:
    """The records of a file, by what it starts with."""
    first = stream.read(64)
    start = first.lstrip(b"\xef\xbb\xbf\r\n")
    if start.startswith((WARC_START, ARC_START)):
        kind = Records if start.startswith(WARC_START) else ArcRecords
        return kind(stream, len(first) - len(start))
    if start.startswith(ZIM_START):
        cause = (
            "is a ZIM file, which keeps no HTTP answers. Give the WARC that it was made from, "
            "or the folder that `zimdump dump` writes"
        )
    elif start.startswith((b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18")):
        cause = "is packed with Zstandard. Unpack it first"
    else:
        cause = "is not a WARC file: it begins with no WARC or ARC record" if start else "is empty"
    raise SourceError(f"{container} {cause}.")


class _HeaderParser(StatusAndHeadersParser):  # type: ignore[misc]
    @staticmethod
    def decode_header(line: bytes) -> str:
        """Keep bytes that are no UTF-8, so that an address can escape them as they were."""
        return line.decode(errors="surrogateescape")


_PARSER = _HeaderParser([], verify=False)


def read_fields(stream: IO[bytes], limit: int, first: bytes) -> Fields:
    """The header fields of a record or an HTTP message, whose `first` line has been read."""
    fields: Fields = {}
    for name, value in _PARSER.parse(LimitReader(stream, limit), first or b"\n").headers:
        name = name.lower()
        if name in fields and name in _JOINED_BY:
            value = fields[name][:_MOST_JOINED] + _JOINED_BY[name] + value
        fields[name] = value.strip()
    return fields


def escaped(text: str) -> str:
    """A field's bytes that are no UTF-8, as escapes."""
    return re.sub("[\udc80-\udcff]", lambda b: quote(b[0], errors="surrogateescape"), text)
