"""What a site wrote, made safe for each kind of file: it stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable
from typing import BinaryIO

import msgspec

# Controls, direction overrides, and what XML 1.0 cannot hold.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
# Where lists are separated by semicolons, a spreadsheet would start a new cell at one.
_FORMULA_AFTER_SEMICOLON = re.compile(r';(\s*"?)([=+@-])')
_XML = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"})


def printable(text: str) -> str:
    """One line, without control characters."""
    return _UNSAFE.sub(" ", text)


def xml(value: object) -> str:
    """A value for an XML element or attribute."""
    return printable(str(value)).translate(_XML)


def json_line(value: object) -> bytes:
    """JSON that loses nothing and that no terminal obeys."""
    data = msgspec.json.encode(value)
    if data.isascii() and b"\x7f" not in data:
        return data
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", data.decode()).encode()


def csv_cell(value: object) -> object:
    """A value that no spreadsheet runs as a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    if text.startswith(("http://", "https://")) and " " not in text:
        return _FORMULA_AFTER_SEMICOLON.sub(lambda match: f";%{ord(match[2]):X}", text)
    text = _FORMULA_AFTER_SEMICOLON.sub(r";'\1\2", text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA) else text


def write_csv(out: BinaryIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """RFC 4180 in UTF-8. A file starts with the byte order mark by which Excel knows UTF-8."""
    is_file = out.seekable() and not out.isatty() and out.tell() == 0
    text = io.TextIOWrapper(out, encoding="utf-8-sig" if is_file else "utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(header)
        writer.writerows(map(csv_cell, row) for row in rows)
    finally:
        text.detach()
