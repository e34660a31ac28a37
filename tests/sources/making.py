"""Small sources made by hand, and the captures that they give."""

from __future__ import annotations

import gzip
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import ParseOptions
from sitegrove_loaders.sources import SourceOptions, read_source

SITE = "https://site.test"


def page(title: str, *hrefs: str, head: str = "") -> bytes:
    links = "".join(f'<li><a href="{href}">To {href}</a>' for href in hrefs)
    return (
        f"<html><head>{head}<title>{title}</title></head><h1>{title}</h1><ul>{links}</ul>".encode()
    )


def write(folder: Path, files: Mapping[str, bytes]) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def record(kind: str, url: str, block: bytes, day: str = "2024-05-01", **fields: str) -> bytes:
    """A WARC record. A field such as `Refers_To` is written as `WARC-Refers-To`."""
    named = {"Type": kind, "Target-URI": url if ":" in url else SITE + url} | fields
    lines = [f"WARC-{name.replace('_', '-')}: {value}" for name, value in named.items()]
    lines += [f"WARC-Date: {day}T10:00:00Z", f"Content-Length: {len(block)}"]
    if kind == "resource" or b"Rendered" in block:
        lines.append("Content-Type: text/html")
    head = "\r\n".join(["WARC/1.1", *lines, "", ""]).encode(errors="surrogateescape")
    return head + block + b"\r\n\r\n"


def http(body: bytes, *headers: str, status: int = 200, media: str = "text/html") -> bytes:
    lines = [f"HTTP/1.1 {status} Words", *[f"Content-Type: {media}"] * bool(media), *headers]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + body


def response(url: str, title: str, *hrefs: str, day: str = "2024-05-01", **fields: str) -> bytes:
    return record("response", url, http(page(title, *hrefs)), day, **fields)


def packed(*records: bytes) -> bytes:
    return b"".join(gzip.compress(each, mtime=0) for each in records)


def zipped(members: Mapping[str, bytes], method: int = zipfile.ZIP_STORED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        for name, content in members.items():
            package.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def read(*paths: Path, **options: Any) -> Capture:
    builder = CaptureBuilder()
    pool = ParsePool(ParseOptions())
    return builder.finish(read_source(paths, SourceOptions(**options), pool, builder.add, len))


def read_bytes(folder: Path, name: str, content: bytes, **options: Any) -> Capture:
    return read(write(folder, {name: content}) / name, **options)


def path_of(url: str) -> str:
    return "/" + url.split("/", 3)[3]


def titles(capture: Capture) -> dict[str, str]:
    return {path_of(p.url): p.head.title for p in capture.pages}


def linked_titles(capture: Capture) -> set[tuple[str, str]]:
    names = [p.head.title for p in capture.pages]
    return {(names[row["source"]], names[row["target"]]) for row in capture.page_links}


def misses(capture: Capture) -> dict[str, tuple[str, int | None]]:
    return {path_of(r.url): (r.state.value, r.status) for r in capture.resources}
