"""The backup file: a ZIP of a manifest, the site's memory, and each snapshot's packs and texts."""

from __future__ import annotations

import errno
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Annotated

import msgspec

from sitegrove.results import Analysis, Snapshot
from sitegrove.store.batches import Place
from sitegrove.store.database import StoreError
from sitegrove.store.former import memory_of, upgraded
from sitegrove.store.links import check_links
from sitegrove.store.packing import DAMAGE, pack, unpack
from sitegrove.store.recipe import Memory
from sitegrove.store.sheets import fact_sheets, result_sheets
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.capture.omission import without_pages
from sitegrove_loaders.capture.spool import Spool

FORMAT = 2
_MEMORY = "recipe.json"
_MAX_MEMORY_BYTES = 1 << 30
_MANIFEST = "sitegrove-backup.json"
_MAX_MANIFEST_BYTES = 1 << 20
_MAX_PACK_BYTES = 8 << 30  # a million pages take about 3 GiB
_MAX_TEXTS_BYTES = 256 << 30
_MAX_LINE_BYTES = 256 << 20
_DAMAGE = (*DAMAGE, AttributeError, KeyError, MemoryError, OverflowError)

_Id = Annotated[str, msgspec.Meta(pattern=r"^\w{1,64}$")]
_Rank = Annotated[int, msgspec.Meta(gt=0, lt=2**62)]


class _Versioned(msgspec.Struct):
    format: int


class Manifest(_Versioned):
    site: str
    snapshots: Annotated[dict[_Id, _Rank], msgspec.Meta(min_length=1)]  # newest first


def write_backup(
    stream: IO[bytes], manifest: Manifest, memory: Memory | None, snapshots: Iterable[Snapshot]
) -> None:
    """Write a manifest's snapshots, holding one at a time. Their captures have every page."""
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for snapshot in snapshots:
            packs = {"capture": replace(snapshot.capture, texts=()), "analysis": snapshot.analysis}
            for part, value in packs.items():
                with archive.open(f"{snapshot.id}/{part}.pack", "w", force_zip64=True) as member:
                    pack(value, member)
            with archive.open(f"{snapshot.id}/texts.jsonl", "w", force_zip64=True) as member:
                for text in snapshot.capture.texts:
                    member.write(msgspec.json.encode(text) + b"\n")
        archive.writestr(_MEMORY, msgspec.json.encode(memory))
        archive.writestr(_MANIFEST, msgspec.json.encode(manifest))


def check_backup(path: Path) -> Manifest:
    """The manifest of a backup that is whole and within the limits."""
    with _opened(path) as archive:
        if _MANIFEST not in archive.namelist():
            raise StoreError(f"{path} is no sitegrove backup.")
        with archive.open(_MANIFEST) as member:
            text = member.read(_MAX_MANIFEST_BYTES)
        if (found := msgspec.json.decode(text, type=_Versioned).format) > FORMAT:
            raise StoreError(
                f"{path} is in backup format {found}, and this sitegrove knows only "
                f"format {FORMAT}. Upgrade sitegrove."
            )
        manifest = msgspec.json.decode(text, type=Manifest)
        limits = {
            "capture.pack": _MAX_PACK_BYTES,
            "analysis.pack": _MAX_PACK_BYTES,
            "texts.jsonl": _MAX_TEXTS_BYTES,
        }
        members = {f"{id_}/{part}": limits[part] for id_ in manifest.snapshots for part in limits}
        if manifest.format > 1:
            members[_MEMORY] = _MAX_MEMORY_BYTES
        for name, limit in members.items():
            if archive.getinfo(name).file_size > limit:
                raise StoreError(f"{path} holds a part above the limit of {limit >> 30} GiB.")
        for name in members:
            with archive.open(name) as member:
                while member.read(1 << 20):  # the checksum is tested at the end
                    pass
        return manifest


def read_backup(path: Path, manifest: Manifest, snapshot: str) -> tuple[Capture, Analysis]:
    with _opened(path) as archive:
        with archive.open(f"{snapshot}/capture.pack") as member:
            capture = unpack(Capture, member)
        with archive.open(f"{snapshot}/analysis.pack") as member:
            analysis = unpack(Analysis, member)
        with archive.open(f"{snapshot}/texts.jsonl") as member:
            lines = iter(lambda: member.readline(_MAX_LINE_BYTES), b"")
            texts = Spool(msgspec.json.decode(line, type=str) for line in lines)
        if not len(texts) == len(capture.pages) == len(analysis.roles) + len(analysis.omitted):
            raise ValueError("The parts are of different snapshots.")
        capture = replace(capture, texts=texts)
        if manifest.format == 1:
            capture, analysis = upgraded(capture, analysis)
        # A pack may be of the right types, and yet its numbers lead nowhere.
        place = Place(manifest.site, snapshot, 0)
        fact_sheets(place, capture)
        kept = without_pages(capture, analysis.omitted)
        result_sheets(place, Snapshot(manifest.site, snapshot, kept, analysis), {})
        check_links(capture)
        return capture, analysis


def read_backed_up_memory(path: Path, manifest: Manifest, newest: Analysis) -> Memory | None:
    """Format 1 has only the corrections with which each snapshot was made."""
    if manifest.format == 1:
        return memory_of(None, newest.corrections)
    with _opened(path) as archive:
        memory: Memory | None = msgspec.json.decode(archive.read(_MEMORY), type=Memory | None)
        return memory and replace(memory, is_new=True)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    # zipfile raises RuntimeError for an encrypted member and for an unknown compression.
    except (*_DAMAGE, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise StoreError(f"{path} is no sitegrove backup, or is cut short or damaged.") from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):  # the texts go to disk
            raise StoreError(f"Cannot write a temporary file: {error.strerror}.") from error
        raise StoreError(f"Cannot read {path}: {error.strerror}.") from error
