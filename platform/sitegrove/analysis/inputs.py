"""Digests of what each kept stage depends on: the facts, some settings, and sitegrove itself."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from pathlib import Path

import numpy as np

import sitegrove_loaders
from sitegrove.models.catalog import model_path
from sitegrove.settings import Settings
from sitegrove.settings.tree import TreeSettings
from sitegrove_loaders.capture.facts import Capture

_PACKAGE, _LOADERS = Path(__file__).parents[1], Path(sitegrove_loaders.__file__).parent
_METHOD = (_PACKAGE / "analysis", _PACKAGE / "models", _LOADERS / "language", _LOADERS / "words")


def inference_inputs(capture: Capture, settings: Settings) -> str:
    chosen = [getattr(settings, field.name) for field in fields(TreeSettings)]
    links = np.ascontiguousarray(capture.links).view(np.uint8).data
    return _digest([_method(), _pages(capture), repr(chosen).encode(), links])


def scoring_inputs(capture: Capture, settings: Settings) -> str:
    """A model may be trained again under its old name, so its file counts."""
    file = model_path(settings.model)
    model = file.read_bytes() if file.is_file() else b""
    return _digest([_method(), _pages(capture), settings.encoder.encode(), model])


def _pages(capture: Capture) -> bytes:
    lines = (f"{p.url} {p.language} {p.content_hash} {p.head.title}" for p in capture.pages)
    return "\n".join(lines).encode(errors="replace")


@cache
def _method() -> bytes:
    """So that the first `reanalyze` after an upgrade does everything anew."""
    files = (file for folder in _METHOD for file in sorted(folder.rglob("*.*")))
    return _digest(f.read_bytes() for f in files if f.suffix in (".py", ".json", ".toml")).encode()


def _digest(parts: Iterable[bytes | memoryview]) -> str:
    return f"{zlib.crc32(np.array([zlib.crc32(part) for part in parts], '<u4').tobytes()):08x}"
