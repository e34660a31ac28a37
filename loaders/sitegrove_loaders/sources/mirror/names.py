"""How wget and HTTrack name what they save, and the way back to the addresses."""

from __future__ import annotations

import mimetypes
import os
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from urllib.parse import quote, unquote_to_bytes

from sitegrove_loaders.urls import normalize

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_NEVER_PAGES = (".txt", ".md", ".rst", ".xml", ".svg", ".orig", ".bak", ".tmp", ".delayed", "~")
_KNOWN_TYPES = mimetypes.MimeTypes(filenames=()).types_map[True]
_DOCUMENT = re.compile(rb"\W{0,200}<(?:!doctype\s+html|html[\s>])", re.I)
# wget writes a port after `:` (or `+` on Windows), HTTrack after `_`.
_HOST_FOLDER = re.compile(
    r"((?:[\w-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3}|localhost|[a-z][\w-]*(?=:))(?:[:+_](\d{1,5}))?", re.I
)
_QUERY = re.compile(r"\?|@(?=[^@/]*=)")  # on Windows, wget writes `@` for `?`
_HTTRACK_NOTE = re.compile(rb"<!-- Mirrored from ([^\r\n]{1,4000}?) by HTTrack Website Copier")
_HTTRACK_STUB = re.compile(rb'CONTENT="0; URL=([^"]{1,4000})"><TITLE>Page has moved</TITLE>')
_KEPT = "/!$&'()*+,;=:@[]|^"


def is_page_name(name: str) -> bool:
    """Whether a file's suffix says that it is HTML."""
    return name.lower().endswith(_PAGE_SUFFIXES)


def known_type(name: str) -> str:
    """The media type that a suffix stands for on any system, or ""."""
    return _KNOWN_TYPES.get(os.path.splitext(name)[1].lower(), "")


def may_be_page(name: str) -> bool:
    """Whether a file is worth a look. Copies such as `a.html.orig` and `a.html.1` are not."""
    stem, _, suffix = name.rpartition(".")
    if suffix.isdigit() and is_page_name(stem) and "?" not in stem:
        return False
    return "?" in name or not name.lower().endswith(_NEVER_PAGES)


def is_page_start(name: str, start: bytes, looks_like_html: bool) -> bool:
    """Whether a file is HTML. Under a name like `Node.js`, only a whole document is."""
    if known_type(name) and "?" not in name:
        return bool(_DOCUMENT.match(start))
    return looks_like_html


def host_in(folder: str) -> str | None:
    """The host and port that a folder is named for."""
    match = _HOST_FOLDER.fullmatch(folder)
    if not match or (not match[2] and os.path.splitext(folder)[1] in (".html", ".files", ".old")):
        return None
    return match[1].lower() + (f":{match[2]}" if match[2] else "")


def href_of(name: str) -> str:
    """A file's path as a relative URL, with the query that its name holds."""
    folder, slash, file = name.rpartition("/")
    stem, *query = _QUERY.split(file, maxsplit=1)
    href = quote(os.fsencode(folder + slash + stem), _KEPT)
    return f"{href}?{quote(os.fsencode(query[0]), _KEPT + '%?')}" if query else href


def mirrored_from(body: bytes, scheme: str) -> str | None:
    """The address that HTTrack notes in each page that it saves."""
    note = _HTTRACK_NOTE.search(body, 0, 1 << 14) or _HTTRACK_NOTE.search(body[-5000:])
    if not note:
        return None
    url = quote(note[1], _KEPT + "%?")
    return normalize(url if re.match("https?://", url) else f"{scheme}://{url}")


def moved_to(body: bytes) -> str | None:
    """The link in the stub that HTTrack saves for a redirect."""
    stub = _HTTRACK_STUB.search(body, 0, 1 << 14)
    return stub[1].decode(errors="replace") if stub else None


class FileFinder:
    """Finds the file that a link means, whichever way the link or the name is spelled."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[str, str] = {}
        for name in names:
            self._names.setdefault(_plain(href_of(name)), name)
        self._scripts = {key.partition("?")[0] for key in self._names if "?" in key}

    def answers_queries(self, href: str) -> bool:
        """Whether the mirror holds several queries of this address, each a page of its own."""
        path = _plain(href).partition("?")[0]
        return path in self._scripts or f"{path}index.html" in self._scripts

    def find(self, href: str) -> str | None:
        """The file for an address relative to the mirror's top."""
        key = _plain(href)
        path, mark, query = key.partition("?")
        if not path or path.endswith("/"):
            paths = [f"{path}index.html", path.rstrip("/"), f"{path}index.htm"]
        else:
            paths = [path, f"{path}/index.html"]
        # With -E, wget adds a suffix. It also numbers a file whose name a folder has taken.
        spellings = [p + mark + query + end for end in ("", ".html", ".1") for p in paths]
        if mark and not self.answers_queries(href):
            spellings += paths  # a plain file is the same under any query
        return next((self._names[s] for s in spellings if s in self._names), None)


def _plain(href: str) -> str:
    """An address without escapes. Converted links escape a file name's own escapes again."""
    if "%" in href:
        raw = unquote_to_bytes(unquote_to_bytes(href))
        href = raw.decode(errors="surrogateescape")
        # A byte that is no UTF-8 comes back in links as its Latin-1 letter.
        href = re.sub("[\udc80-\udcff]", lambda byte: chr(ord(byte[0]) - 0xDC00), href)
        with suppress(UnicodeError):  # wget -k writes UTF-8 names into pages of any encoding
            href = href.encode("cp1252").decode()
        href = unicodedata.normalize("NFC", href)
    return _QUERY.sub("?", href, count=1)
