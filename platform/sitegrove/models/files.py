"""The model file: a zip of numpy arrays, without pickle. `header` is JSON with a format number.

Format 2 adds a folder of arrays for each lexicon.
"""

from __future__ import annotations

import hashlib
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from sitegrove.destination import Destination
from sitegrove.models.model import Card, Model
from sitegrove.models.table import Table
from sitegrove_loaders.errors import SitegroveError

FORMAT = 2
LEVELS = 127  # a term's weights are bytes, times a scale of its own
LEXICON_LEVELS = 15  # these are rough guesses, and so they pack well
MAX_BYTES = 1 << 30  # unpacked


class Stamp(msgspec.Struct):
    format: int


class Header(Stamp):
    card: Card
    lexicons: tuple[str, ...] = ()


def write_model(model: Model, path: Path) -> None:
    """Save a model whole or not at all. Equal models give equal bytes."""
    header = msgspec.json.encode(Header(FORMAT, model.card, tuple(model.lexicons)))
    arrays = {"header": np.frombuffer(header, np.uint8), **_arrays(model.table, LEVELS)}
    if model.head is not None:
        arrays["head"] = model.head.astype("<f4")
    for language, lexicon in model.lexicons.items():
        arrays |= {f"{language}/{k}": v for k, v in _arrays(lexicon(), LEXICON_LEVELS).items()}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SitegroveError(f"Cannot write {path}: {error.strerror}.") from error
    with Destination(path) as file, file.open() as out, zipfile.ZipFile(out, "w") as archive:
        for name, array in arrays.items():
            packed = io.BytesIO()
            np.save(packed, array, allow_pickle=False)
            entry = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, unlike np.savez's
            entry.create_system = 3
            # What every run reads is not deflated, to load sooner.
            method = zipfile.ZIP_DEFLATED if "/" in name else zipfile.ZIP_STORED
            archive.writestr(entry, packed.getvalue(), method)


def _arrays(table: Table, levels: int) -> dict[str, NDArray[Any]]:
    scales = np.abs(table.weights).max(axis=1, initial=0) / levels
    return {
        "terms": np.frombuffer("\n".join(table.terms).encode(), np.uint8),
        "idf": table.idf.astype("<f2"),
        "scales": scales.astype("<f4" if levels == LEVELS else "<f2"),
        "weights": np.round(table.weights / np.maximum(scales, 1e-12)[:, None]).astype(np.int8),
    }


def read_model(path: Path) -> Model:
    with _reading(path):
        if path.stat().st_size <= MAX_BYTES:
            archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
            if sum(entry.file_size for entry in archive.infolist()) <= MAX_BYTES:
                return _unpack(archive, path)
    raise SitegroveError(f"The model {path} is larger than 1 GiB.")


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SitegroveError(f"Cannot read the model {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, msgspec.DecodeError, KeyError, ValueError) as error:
        raise SitegroveError(f"{path} is not a sitegrove model, or it is damaged.") from error


def _unpack(archive: zipfile.ZipFile, path: Path) -> Model:
    digest = hashlib.sha256()

    def array(name: str) -> NDArray[Any]:
        data = archive.read(f"{name}.npy")
        digest.update(data)
        return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)

    def lexicon(language: str) -> Table:
        with _reading(path):
            return _table(lambda name: array(f"{language}/{name}"), card)

    data = array("header").tobytes()
    if (found := msgspec.json.decode(data, type=Stamp).format) > FORMAT:
        raise SitegroveError(
            f"The model {path} has format {found}, and this version reads up to {FORMAT}. "
            "Upgrade sitegrove."
        )
    header = msgspec.json.decode(data, type=Header)
    card, table = header.card, _table(array, header.card)
    head = array("head").astype(np.float32).reshape(-1, len(card.domains)) if card.encoder else None
    if head is not None and not np.isfinite(head).all():
        raise ValueError("numbers that are not finite")
    digest.update(b"".join(e.CRC.to_bytes(4) for e in archive.infolist() if "/" in e.filename))
    lexicons = {language: cache(partial(lexicon, language)) for language in header.lexicons}
    return Model(card, table, lexicons, head, digest=digest.hexdigest()[:12])


def _table(array: Callable[[str], NDArray[Any]], card: Card) -> Table:
    terms = array("terms").tobytes().decode().splitlines()
    idf = array("idf").astype(np.float32).reshape(len(terms))
    scales = array("scales").astype(np.float32).reshape(len(terms), 1)
    if not (card.domains and np.isfinite(idf).all() and np.isfinite(scales).all()):
        raise ValueError("no domains, or numbers that are not finite")
    return Table(terms, idf, array("weights").reshape(len(terms), len(card.domains)) * scales)
