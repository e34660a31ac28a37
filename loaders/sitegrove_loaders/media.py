"""What an HTTP answer holds, judged alike for a live server and for an archive."""

from __future__ import annotations

import re
from http.client import responses

HTML_TYPES = ("text/html", "application/xhtml+xml")
REDIRECTS = frozenset({300, 301, 302, 303, 307, 308})

_MEDIA_TYPE = re.compile(r"(?:^|,)\s*([\w.+*-]+/[\w.+*-]+)")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_FILE_SUFFIX = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|css|m?js|json|woff2?|[ot]tf|eot|pdf|docx?"
    r"|xlsx?|pptx?|od[tsp]|rtf|csv|txt|epub|ics|rss|atom|zip|gz|tgz|bz2|xz|rar|7z|exe|dmg|msi|apk"
    r"|iso|mp[34g]|m4[av]|mov|avi|wmv|webm|og[gv]|wav|flv|swf)$|/(?:feed|rss|atom)/?$",
    re.I,
)
_UNKNOWN_TYPES = ("*/*", "unknown/unknown", "application/unknown")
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


def media_type(content_type: str) -> str:
    """The type without its parameters, or "" if the header leaves it unknown."""
    found = _MEDIA_TYPE.findall(_QUOTED.sub("", content_type))
    name: str = found[-1].lower() if found else ""
    return "" if name in _UNKNOWN_TYPES else name


def may_be_page(url: str) -> bool:
    """For an address whose answer is not known: whether its name leaves room for a page."""
    return not _FILE_SUFFIX.search(url.partition("?")[0][-12:])


def status_text(status: int) -> str:
    """A status with its standard phrase, such as `HTTP 404 Not Found`."""
    return f"HTTP {status} {responses.get(status, '')}".strip()
