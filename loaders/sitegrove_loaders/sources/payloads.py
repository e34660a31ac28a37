"""The body of an archived answer, with its transfer and content codings undone."""

from __future__ import annotations

import io
import re

from urllib3 import HTTPResponse
from urllib3.exceptions import HTTPError

from sitegrove_loaders.errors import PageError

_CHUNK = re.compile(rb"(?:\r?\n)?([0-9A-Fa-f]{1,16})[ \t]*(?:;[^\r\n]{0,1000})?\r?\n")
_HTML = re.compile(
    rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*+"
    rb"<(?:!doctype\s+html|html|head|body|title|meta|link|script|style|iframe|frameset"
    rb"|h1|div|table|font|center|ul|a|b|br|p)[\s>/]",
    re.I | re.S,
)
_DOCUMENT = re.compile(rb"<!doctype\s+html|<html[\s>]", re.I)


def looks_like_html(body: bytes) -> bool:
    """Whether bytes without a type begin as HTML does (MIME Sniffing, section 7.1)."""
    start = body[:2048]
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        start = start.replace(b"\0", b"")
    # Old scripts print warnings above the page.
    return bool(_HTML.match(start) or (b"\0" not in start and _DOCUMENT.search(start, 0, 1024)))


def decode_body(raw: bytes, chunked: bool, codings: str, limit: int) -> bytes:
    """The bytes that were meant, or PageError.

    Many archivers undo a coding but keep the header that names it, so plain bytes stand.
    """
    body = _join_chunks(raw) if chunked else raw
    if not codings:
        return body
    reader = HTTPResponse(io.BytesIO(body), {"Content-Encoding": codings}, preload_content=False)
    try:
        unpacked = reader.read(limit + 1, decode_content=True)
    except HTTPError:
        unpacked = b""
    if len(unpacked) > limit:
        raise PageError(f"larger than {limit >> 20} MiB when unpacked")
    if not unpacked or unpacked == body:
        if re.search(rb"[\x00-\x08]", body[:512]) and not looks_like_html(body):
            raise PageError(f"its {codings[:40]} coding cannot be unpacked")
        return body
    return unpacked


def _join_chunks(raw: bytes) -> bytes:
    """RFC 9112, 7.1. What precedes a cut is kept, and trailer fields are dropped."""
    if not (header := _CHUNK.match(raw)):
        return raw
    body = bytearray()
    while header and (size := int(header[1], 16)):
        end = min(header.end() + size, len(raw))
        body += raw[header.end() : end]
        header = _CHUNK.match(raw, end)
    return bytes(body)
