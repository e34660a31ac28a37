"""Fingerprints of the lines that a page shows beside its main text.

The main text is a judgement, and a doubtful line may fall in or out of it from week to week.
With these, a comparison can tell that such a line was on the page all along.
"""

from __future__ import annotations

import base64
import struct
import zlib
from collections.abc import Iterable


def fingerprint(line: str) -> int:
    return zlib.crc32("".join(line.split()).encode())


def pack_asides(lines: Iterable[str], main_text: str) -> str:
    prints = sorted(map(fingerprint, set(lines).difference(main_text.split("\n"))))
    return base64.b64encode(struct.pack(f"<{len(prints)}I", *prints)).decode()


def unpack_asides(packed: str) -> set[int]:
    return {value for (value,) in struct.iter_unpack("<I", base64.b64decode(packed))}
