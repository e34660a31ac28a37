"""The addresses in a sitemap: XML, an index, RSS, Atom or plain lines, gzipped or not."""

from __future__ import annotations

import io
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from gzip import BadGzipFile, GzipFile
from typing import NamedTuple

from lxml import etree
from w3lib.encoding import read_bom

from sitegrove_loaders.errors import PageError
from sitegrove_loaders.records import Listed
from sitegrove_loaders.urls import MAX_URL_LENGTH, normalize, resolve

# sitemaps.org allows 50 MiB and 50,000 addresses. Real files overstep the second.
MAX_SITEMAP_BYTES = 64 << 20
MAX_SITEMAP_URLS = 1_000_000
SITEMAP_ROOT = re.compile(rb"<(?:[\w.-]+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>/]")

_DECLARATION = re.compile(rb"<\?xml\s[^>]*>")
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[[^<]*?\]\]>)|&(?!(?:amp|lt|gt|quot|apos|#\w+);)")
_WEB_LINE = re.compile(rb"^[ \t]*(https?://[^\r\n]+)", re.I | re.M)
_ENTRIES = {"loc": ("url", "sitemap"), "link": ("item", "entry")}


class Sitemap(NamedTuple):
    """Addresses in normal form and in the file's order, each once."""

    pages: tuple[str, ...]
    sitemaps: tuple[str, ...]  # those that an index leads to
    alternates: Mapping[str, tuple[tuple[str, str], ...]] = {}  # a page's (hreflang, URL) pairs

    def listed(self) -> list[Listed]:
        """The pages as records."""
        return [Listed(url, self.alternates.get(url, ())) for url in self.pages]


class _Entry(NamedTuple):
    holder: str  # the name of the element around the address
    address: str
    alternates: Sequence[tuple[str, str]] = ()


def read_sitemap(content: bytes, url: str = "", ignored: tuple[str, ...] = ()) -> Sitemap:
    """Read a sitemap found at `url`, or raise PageError with the reason why it is none.

    >>> read_sitemap(b"<urlset><url><loc>http://a.example/x</loc></url></urlset>").pages
    ('http://a.example/x',)
    """
    content = _unpack(content)
    encoding, mark = read_bom(content)
    if encoding and mark:
        content = _DECLARATION.sub(b"", content[len(mark) :].decode(encoding, "replace").encode())
    if root := SITEMAP_ROOT.search(content, 0, 1 << 16):
        entries = _xml_entries(content, root.start())
    elif content.lstrip().startswith(b"<"):
        raise PageError("not a sitemap: it holds no urlset, sitemapindex or feed")
    else:
        lines = _WEB_LINE.findall(content.replace(b"\r", b"\n"))
        if not lines and content.strip():
            raise PageError("not a sitemap: no line is an http or https address")
        entries = [_Entry("url", line.decode(errors="replace")) for line in lines]
    if len(entries) > MAX_SITEMAP_URLS:
        raise PageError(f"a sitemap of more than {MAX_SITEMAP_URLS:,} addresses")

    def absolute(text: str) -> str | None:
        found = resolve(url, text, ignored=ignored) if url else normalize(text, ignored)
        return found if found and len(found) <= MAX_URL_LENGTH else None

    pages: dict[str, None] = {}
    sitemaps: dict[str, None] = {}
    alternates = {}
    for holder, text, translations in entries:
        if found := absolute(text):
            (sitemaps if holder == "sitemap" else pages)[found] = None
            if pairs := [(code, to) for code, href in translations if (to := absolute(href))]:
                alternates[found] = tuple(pairs)
    return Sitemap(tuple(pages), tuple(sitemaps), alternates)


def _unpack(content: bytes) -> bytes:
    if content.startswith(b"\x1f\x8b"):
        try:
            content = GzipFile(fileobj=io.BytesIO(content)).read(MAX_SITEMAP_BYTES + 1)
        except (BadGzipFile, EOFError, zlib.error):
            raise PageError("a gzipped sitemap that is damaged or cut short") from None
    if len(content) > MAX_SITEMAP_BYTES:
        raise PageError(f"a sitemap of more than {MAX_SITEMAP_BYTES >> 20} MiB")
    return content


def _xml_entries(content: bytes, start: int) -> list[_Entry]:
    # What precedes the root goes: blank lines, a script's warnings, entity definitions.
    declaration = _DECLARATION.search(content, 0, start)
    body = _BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", content[start:])
    source = io.BytesIO((declaration[0] if declaration else b"") + body)
    entries: list[_Entry] = []
    alternates: list[tuple[str, str]] = []  # of the open entry: they may stand before its address
    events = etree.iterparse(source, recover=True, resolve_entities=False, remove_comments=True)
    with suppress(etree.XMLSyntaxError):
        for _, element in events:
            parent = element.getparent()
            if parent is None:
                break
            holder, name = _name(parent), _name(element)
            if name == "url" and holder == "urlset":
                alternates = []
            elif name in _ENTRIES and element.get("rel") in (None, "alternate"):
                text = (element.get("href") or element.text or "").strip()
                if text and holder in _ENTRIES[name]:
                    entries.append(_Entry(holder, text, alternates))
                elif text and holder == "url" and (code := element.get("hreflang")):
                    alternates.append((code.strip().lower(), text))
            while element.getprevious() is not None:  # memory stays flat
                del parent[0]
    if not entries and b"<loc" in body:
        raise PageError("a sitemap whose XML is too broken to read")
    return entries


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2].lower()
