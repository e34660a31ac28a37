"""Data as the report carries it: gzip in base64, which no text inside can break out of."""

from __future__ import annotations

import base64
import gzip
from collections.abc import Mapping

import msgspec
import numpy as np

_ALIGNMENT = 4  # a browser's Int32Array must start at a multiple of this


def pack_data(data: Mapping[str, object]) -> str:
    """A JSON header after its length, then the NumPy arrays. `scripts/data.js` reads it."""
    values: dict[str, object] = {}
    places: dict[str, tuple[str, int, int]] = {}
    arrays = bytearray()
    for name, value in data.items():
        if isinstance(value, np.ndarray):
            array = value.astype("u1" if value.dtype.itemsize == 1 else "<i4")
            places[name] = array.dtype.name, len(arrays), array.size
            arrays += _aligned(array.tobytes())
        else:
            values[name] = value
    header = _aligned(msgspec.json.encode([values, places]))
    content = len(header).to_bytes(4, "little") + header + arrays
    return base64.b64encode(gzip.compress(content, compresslevel=6, mtime=0)).decode()


def _aligned(content: bytes) -> bytes:
    return content + b" " * (-len(content) % _ALIGNMENT)
