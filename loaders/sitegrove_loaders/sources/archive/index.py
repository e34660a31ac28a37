"""One pass over archive files that notes where each answer lies, and keeps no body."""

from __future__ import annotations

import re
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

from sitegrove_loaders.dates import recorded
from sitegrove_loaders.errors import PageError, SourceError
from sitegrove_loaders.media import HTML_TYPES, REDIRECTS, looks_like_html, media_type
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import MAX_PAGE_BYTES, Progress, Saved
from sitegrove_loaders.sources.archive.containers import Container
from sitegrove_loaders.sources.archive.framing import (
    MAX_HEADER_BYTES,
    Fields,
    escaped,
    read_fields,
    records_in,
)
from sitegrove_loaders.sources.archive.payloads import decode_body
from sitegrove_loaders.sources.sites import site_key
from sitegrove_loaders.urls import MAX_URL_LENGTH, normalize, resolve

_NOT_GET = re.compile(rb"(?!GET )[A-Z]+ ")  # some writers put a status line there, or nothing
_FROM_START = re.compile(r" 0-(\d{1,15})/(\d{1,15})$")
_INDEXING_LINK = re.compile("canonical|hreflang", re.I)
_FOR_A_FRAME = re.compile(rb"^sec-fetch-dest: *(?:iframe|embed|object)", re.I | re.M)
_REQUEST_BYTES = 1 << 13
_DERIVED = {
    ("metadata", "application/json"): "WAT file, which describes pages and does not hold them",
    ("conversion", "text/plain"): "WET file, which holds the text of pages without their links",
}
_TELLING_RECORDS = 200  # at the start of a file, all of one of those kinds
DAMAGED = -1  # the status of a record that is cut or fails its check
_CODINGS = ("gzip", "x-gzip", "deflate", "br", "zstd", "compress", "x-compress", "dcb", "dcz")


@dataclass(frozen=True, slots=True)
class Body:
    """Where a payload lies, and how it is coded. A large one may come in segments."""

    parts: list[tuple[Container, int, int]]  # with its offset and length
    content_type: str
    chunked: bool
    codings: str
    html: bool
    cut: bool
    record: int  # where its record starts in the first part's container

    def saved(self) -> Saved:
        container = self.parts[0][0]
        return Saved(str(container), container.offset_in_file(self.record))


@dataclass(slots=True)
class Answer:
    """One capture of one address."""

    url: str
    time: str
    order: int
    status: int
    body: Body | None  # None if it lies in a file that is not at hand
    location: str | None = None
    robots: str = ""
    links: str = ""  # the Link header, if it bears on indexing
    media: str = ""  # of a revisit, as its own headers say

    @property
    def is_page(self) -> bool:
        """Whether it is a successful answer in HTML."""
        return self.status in (200, 203) and self.body is not None and self.body.html

    @property
    def lacks_original(self) -> bool:
        """Whether it is a revisit of a capture that is not at hand."""
        return self.status in (0, 200, 203, 304) and self.body is None


@dataclass(eq=False)
class Index:
    """The answers in some files by `site_key`, in the order of the files."""

    sites: dict[str, list[Answer]] = field(default_factory=dict)
    framed: set[str] = field(default_factory=set)  # what a browser asked for to fill a frame
    damaged: list[str] = field(default_factory=list)  # names of files
    unread: list[str] = field(default_factory=list)  # why, for each file of another format


class _DerivedFile(SourceError):
    """A file that was made from a WARC, and has none of its markup."""


def build_index(containers: Sequence[Container], progress: Progress) -> Index:
    """Read the headers of every record."""
    index, scan = Index(), _Scan(progress)
    refusals = []
    for container in containers:
        try:
            with container.open() as stream:
                whole = scan.read(container, stream)
        except SourceError as error:
            refusals.append(error)
            if not isinstance(error, _DerivedFile):  # which would add nothing to its WARC
                named = str(error).replace(str(container.path), container.path.name)
                index.unread.append(named.rstrip("."))  # it is stored, and goes into reports
            continue
        if not whole or container.broken:
            index.damaged.append(str(container))
    if refusals and not scan.answers:
        raise refusals[0]
    for answer in scan.finish():
        index.sites.setdefault(site_key(answer.url), []).append(answer)
    index.framed = scan.framed
    return index


class _Scan:
    """The answers so far, and the records that wait for others."""

    def __init__(self, progress: Progress) -> None:
        self.answers: list[tuple[Answer, str, str]] = []  # with its id, and its request's
        self.framed: set[str] = set()
        self._progress = progress
        self._bodies: dict[str, Answer] = {}  # by id, by digest, and by address and time
        self._revisits: list[tuple[Answer, list[str], str]] = []  # with an address to fall back on
        self._segments: list[tuple[str, int, tuple[Container, int, int]]] = []
        self._segmented: dict[str, Answer] = {}
        self._not_get: set[str] = set()

    def read(self, container: Container, stream: IO[bytes]) -> bool:
        """Note the records of one file, and say whether it was whole."""
        records, derived = records_in(container, stream), Counter[str]()
        while block := records.enter():
            answer = self._read_block(container, stream, block.fields, block.record, block.end)
            whole = records.leave(block)
            if answer and (not whole or container.damaged_within(block.start, block.end + 4)):
                answer.body, answer.status, answer.location = None, DAMAGED, None
            if not derived[""] and (kind := block.fields.get("warc-type", "")) != "warcinfo":
                derived[
                    _DERIVED.get((kind, media_type(block.fields.get("content-type", ""))), "")
                ] += 1
                if not derived[""] and derived.total() >= _TELLING_RECORDS:
                    break
        if derived and not derived[""]:
            raise _DerivedFile(
                f"{container} is a {min(derived)}. Give the WARC that it was made from."
            )
        return not records.faults

    def _read_block(
        self, container: Container, stream: IO[bytes], fields: Fields, start: int, end: int
    ) -> Answer | None:
        kind, identity = fields.get("warc-type", "").lower(), fields.get("warc-record-id", "")
        if kind == "request":
            request = stream.read(min(_REQUEST_BYTES, end - stream.tell()))
            if _NOT_GET.match(request):
                self._not_get.update({identity, fields.get("warc-concurrent-to", "")} - {""})
            if _FOR_A_FRAME.search(request):
                self.framed.add(_address(fields.get("warc-target-uri", "")) or "")
        if kind == "continuation" and (number := fields.get("warc-segment-number", "")).isdecimal():
            part = container, stream.tell(), end - stream.tell()
            origin = fields.get("warc-segment-origin-id", "")
            self._segments.append((origin, int(number[:9]), part))
        if kind not in ("response", "revisit", "resource", "conversion"):
            return None
        url = _address(fields.get("warc-target-uri", ""))
        if url is None:
            return None
        if kind == "conversion":  # in HTML and next to its original, it is the page as rendered
            last = self.answers[-1][0] if self.answers else None
            if (
                last
                and last.url == url
                and media_type(fields.get("content-type", "")) in HTML_TYPES
            ):
                headers = {"content-type": fields["content-type"]}
                last.body = _describe_body(container, stream, start, end, fields, headers)
            return None
        if kind == "resource" and "application/http" not in fields.get("content-type", ""):
            status, headers = 200, {"content-type": fields.get("content-type", "")}
        else:
            status, headers = _read_http(stream, end)
        time = recorded(fields.get("warc-date", ""))
        answer = Answer(url, time, len(self.answers), status, None)
        answer.robots = _printable(headers.get("x-robots-tag", ""))
        if _INDEXING_LINK.search(links := headers.get("link", "")):
            answer.links = escaped(links)
        if status in REDIRECTS and headers.get("location"):
            answer.location = resolve(url, escaped(headers["location"]))
        self.answers.append((answer, identity, fields.get("warc-concurrent-to", "")))
        if len(self.answers) % 2000 == 0:
            self._progress(f"Indexing: {counted(len(self.answers), 'record')}")
        digest = fields.get("warc-payload-digest", "").lower()
        if kind == "revisit" or status == 304:
            earlier = _address(fields.get("warc-refers-to-target-uri", "")) or url
            when = recorded(fields.get("warc-refers-to-date", ""))
            keys = [fields.get("warc-refers-to", ""), f"{earlier} {when}", digest]
            answer.media = sys.intern(media_type(headers.get("content-type", "")))
            # Under another digest, the address held other content.
            self._revisits.append((answer, keys, "" if digest and status != 304 else earlier))
            return answer
        answer.body = _describe_body(container, stream, start, end, fields, headers)
        if "warc-segment-number" in fields:
            self._segmented[identity] = answer
        for key in (identity, digest, f"{url} {time}" if time else ""):
            if key and not answer.body.cut:
                self._bodies[key] = answer
        return answer

    def finish(self) -> Iterator[Answer]:
        """The answers to GET requests, with the payloads that other records hold."""
        for origin, _, part in sorted(self._segments, key=lambda segment: segment[:2]):
            if (first := self._segmented.get(origin)) and first.body:
                first.body.parts.append(part)
        versions = self._versions({url for _, _, url in self._revisits})
        for answer, keys, url in self._revisits:
            original = next((self._bodies[key] for key in keys if key in self._bodies), None)
            if original is None and url in versions:  # it is unchanged since the capture before
                before = bisect_right(versions[url], answer.time, key=lambda other: other.time)
                original = versions[url][before - 1] if before else None
            if original and answer.status != DAMAGED:
                answer.body = original.body
                if answer.status in (0, 304):
                    answer.status, answer.location = original.status, original.location
        for answer, identity, request in self.answers:
            if identity not in self._not_get and request not in self._not_get:
                yield answer

    def _versions(self, urls: set[str]) -> dict[str, list[Answer]]:
        """The whole, successful captures of some addresses, oldest first."""
        whole = (a for a, _, _ in self.answers if a.url in urls and a.body and not a.body.cut)
        versions: dict[str, list[Answer]] = {}
        for answer in sorted(whole, key=lambda answer: answer.time):
            if answer.status == 200:
                versions.setdefault(answer.url, []).append(answer)
        return versions


def _describe_body(
    container: Container, stream: IO[bytes], record: int, end: int, fields: Fields, headers: Fields
) -> Body:
    offset = stream.tell()
    length = max(0, end - offset)
    content_type = sys.intern(_printable(headers.get("content-type", "")))
    named = f"{headers.get('content-encoding', '')},{headers.get('transfer-encoding', '')}"
    names = re.findall(r"[\w-]+", _printable(named).lower())
    chunked = "chunked" in names
    codings = sys.intern(",".join(n for n in names if n in _CODINGS))
    media = media_type(content_type)
    html = media in HTML_TYPES
    if not media:
        try:
            start = decode_body(stream.read(min(length, 1 << 16)), chunked, codings, MAX_PAGE_BYTES)
            html = looks_like_html(start)
        except PageError:
            html = False
    promised = headers.get("content-length", "")
    short = not names and re.fullmatch("[0-9]{1,15}", promised) and int(promised) > length
    cut = "warc-truncated" in fields or (bool(short) and "warc-segment-number" not in fields)
    return Body([(container, offset, length)], content_type, chunked, codings, html, cut, record)


def _read_http(stream: IO[bytes], end: int) -> tuple[int, Fields]:
    """The final status and its headers. The status is 0 if the block is empty."""
    for _ in range(10):
        start = stream.tell()
        if start >= end:
            break
        line = stream.readline(min(end - start, 4096))
        if not (found := re.match(rb"\s*HTTP/[\d.]+\s+(\d{3})", line, re.I)):
            stream.seek(start)
            return 200, {}  # HTTP/0.9 sent the body alone
        headers = read_fields(stream, min(end - stream.tell(), MAX_HEADER_BYTES), line)
        status = int(found[1])
        span = _FROM_START.search(headers.get("content-range", ""))
        if status == 206 and span and int(span[1]) + 1 == int(span[2]):
            status = 200
        if status >= 200:
            return status, headers
    return 0, {}


def _address(uri: str) -> str | None:
    url = normalize(escaped(uri.strip("<>")))
    return url if url and len(url) <= MAX_URL_LENGTH else None


def _printable(text: str) -> str:
    return re.sub("[^ -~]", "", text[:500])
