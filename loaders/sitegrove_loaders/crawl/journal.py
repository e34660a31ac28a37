"""Every answer of a site's crawls, on disk.

A crawl is a folder, and each run that worked on it has one WARC file there, so two runs at once
never write to the same file. A crawl is open until its analysis is stored. The next run goes on
with an open crawl; from the others it takes what the server says is unchanged. Beside each WARC
file may lie its pages in parsed form (`parsed.py`).
"""

from __future__ import annotations

import errno
import io
import os
import secrets
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from sitegrove_loaders.crawl import warc
from sitegrove_loaders.crawl.answers import Answer
from sitegrove_loaders.dates import now
from sitegrove_loaders.errors import SitegroveError

FORMAT = 1
OPEN_FOR_SECONDS = 7 * 86_400  # an open crawl left for longer is only a source of validators

_FETCHED = ".fetched"  # nothing is left to fetch
_CLOSED = ".closed"
_PARSED = ".parsed"
_EARLIER_CRAWLS = 2  # read for validators: the last may have been a small trial


class JournalError(SitegroveError):
    """A journal cannot be read or written."""


class JournalInfo(NamedTuple):
    """One crawl on disk."""

    folder: Path
    size: int  # bytes
    closed: bool


class _Place(NamedTuple):
    file: Path
    offset: int
    size: int


def list_journals(folder: Path) -> list[JournalInfo]:
    """A site's crawls, oldest first."""
    return [
        JournalInfo(crawl, sum(_stat(file)[0] for file in crawl.glob("*")), _is_closed(crawl))
        for crawl in _crawls(folder)
    ]


def journal_size(folder: Path) -> int:
    """The bytes that a site's crawls take."""
    return sum(journal.size for journal in list_journals(folder))


def prune_journals(folder: Path, keep: int = 1) -> int:
    """Remove all but the newest `keep` crawls, and none in use. Returns the bytes freed."""
    freed = 0
    for journal in list_journals(folder)[::-1][keep:]:
        if not any(map(_in_use, _parts(journal.folder))):
            shutil.rmtree(journal.folder, ignore_errors=True)
            freed += journal.size
    return freed


def close_journal(folder: Path) -> None:
    """Call this once a crawl's analysis is stored: the next run then asks the site again."""
    for crawl in _crawls(folder):
        with suppress(FileNotFoundError):
            (crawl / _FETCHED).replace(crawl / _CLOSED)


class Journal:
    """The journal as one run sees it. Several threads may use it.

    Only crawls of the same `variant` are reused: a site answers a guest and a member differently.
    """

    def __init__(self, folder: Path, variant: str) -> None:
        self._folder = folder
        self._saved: dict[str, _Place] = {}
        self._earlier: dict[str, _Place] = {}
        self._lock = threading.Lock()
        self._size = 0
        with self._writing():
            crawls = [crawl for crawl in _crawls(folder) if _variant_of(crawl) == variant]
            self.resumed = bool(crawls) and _is_open(crawls[-1])
            self._crawl = crawls.pop() if self.resumed else folder / _new_name()
            for crawl in crawls[-_EARLIER_CRAWLS:]:
                self._earlier |= _index(crawl)
            self._saved = _index(self._crawl)
            self._crawl.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._crawl / _FETCHED).unlink(missing_ok=True)  # this run may find more to fetch
            self._path = self._crawl / f"{(name := _new_name())}.warc.gz"
            self.parsed = self._crawl / f"{name}{_PARSED}"
            own = (*crawls, self._crawl)
            self.earlier_parsed = [f for crawl in own for f in sorted(crawl.glob(f"*{_PARSED}"))]
            self._claim = _claim_on(self._path)
            self._claim.acquire()
            self._file = self._path.open("xb", buffering=0)
        facts = {
            "software": "sitegrove",
            "format": "WARC File Format 1.1",
            "sitegrove-journal": str(FORMAT),
            "sitegrove-variant": variant,
        }
        try:
            self._append(warc.pack_info(now(), facts))
        except JournalError:
            self.close(discard=True)
            raise
        self._bare_size = self._size

    def has(self, url: str) -> bool:
        return url in self._saved

    def saved(self, url: str) -> Answer | None:
        """What an earlier run of this crawl got."""
        return _load(self._saved.get(url))

    def earlier(self, url: str) -> Answer | None:
        """What an earlier crawl got."""
        return _load(self._earlier.get(url))

    def add(self, answer: Answer) -> None:
        self._append(warc.pack_answer(answer))

    def mark_fetched(self) -> None:
        with self._writing():
            os.fsync(self._file.fileno())
            (self._crawl / _FETCHED).touch()

    def close(self, discard: bool = False) -> None:
        """Let go of this run's file. It is removed if it holds no answer, or on `discard`."""
        with self._lock:
            self._file.close()
        self._claim.release()
        with suppress(OSError):
            Path(self._claim.lock_file).unlink(missing_ok=True)
            if discard or self._size == self._bare_size:
                self._path.unlink()
            if discard:
                self.parsed.unlink(missing_ok=True)
            if not _parts(self._crawl):
                shutil.rmtree(self._crawl)

    def _append(self, data: bytes) -> None:
        with self._lock, self._writing():
            if self._file.closed:  # an answer that came after Ctrl-C
                return
            try:
                written = 0
                while written < len(data):
                    written += self._file.write(data[written:])
            except OSError:
                self._file.truncate(self._size)
                self._file.seek(self._size)
                raise
            self._size += len(data)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            full = error.errno in (errno.ENOSPC, errno.EFBIG, getattr(errno, "EDQUOT", 0))
            cause = "the disk is full" if full else error.strerror
            raise JournalError(
                f"The journal in {self._folder} cannot be written: {cause}. "
                "Mend that and run the same command; saved pages are not fetched again."
            ) from error


def _new_name() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}Z-{secrets.token_hex(2)}"


def _crawls(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*T*Z-*") if path.is_dir())


def _parts(crawl: Path) -> list[Path]:
    return sorted(crawl.glob("*.warc.gz"))


def _stat(part: Path) -> tuple[int, float]:
    """Size and time of change. Another run may have removed the file."""
    with suppress(FileNotFoundError):
        stat = part.stat()
        return stat.st_size, stat.st_mtime
    return 0, 0.0


def _is_closed(crawl: Path) -> bool:
    return (crawl / _CLOSED).exists()


def _is_open(crawl: Path) -> bool:
    touched = max((_stat(part)[1] for part in _parts(crawl)), default=0)
    return not _is_closed(crawl) and time.time() - touched < OPEN_FOR_SECONDS


def _claim_on(part: Path) -> FileLock:
    return FileLock(part.with_name(f".{part.name}.lock"), timeout=0, thread_local=False)


def _in_use(part: Path) -> bool:
    claim = _claim_on(part)
    if not os.path.exists(claim.lock_file):
        return False
    try:
        claim.acquire()
    except Timeout:
        return True
    claim.release()
    with suppress(OSError):
        os.unlink(claim.lock_file)
    return False


def _members(part: Path) -> Iterator[warc.Member]:
    with suppress(FileNotFoundError), part.open("rb") as file:
        yield from warc.read_members(file)


def _variant_of(crawl: Path) -> str | None:
    variant = None
    for part in _parts(crawl):
        first = next(_members(part), None)
        facts = warc.read_info(first) if first else {}
        version = facts.get("sitegrove-journal", str(FORMAT))
        if version != str(FORMAT):
            raise JournalError(
                f"{part} has journal format {version}, and this sitegrove reads format {FORMAT}. "
                "Upgrade sitegrove, or remove that file."
            )
        variant = variant or facts.get("sitegrove-variant")
    return variant


def _index(crawl: Path) -> dict[str, _Place]:
    """The last answer for each address. A record that a killed run left torn is cut off."""
    places: dict[str, _Place] = {}
    for part in _parts(crawl):
        finished = not _in_use(part)
        end = 0
        for member in _members(part):
            end = member.offset + member.size
            url, kind = member.fields.get("WARC-Target-URI", ""), member.fields.get("WARC-Type")
            if kind == "conversion" and url in places:
                places[url] = places[url]._replace(size=end - places[url].offset)
            elif kind == "response" and _is_lasting(warc.status_of(member)):
                places[url] = _Place(part, member.offset, member.size)
        if finished and end < _stat(part)[0]:
            os.truncate(part, end)
    return places


def _is_lasting(status: int) -> bool:
    """Other errors may have passed by the next run, so it asks again."""
    return status < 400 or status in (404, 410)


def _load(place: _Place | None) -> Answer | None:
    if place is None:
        return None
    try:
        with place.file.open("rb", buffering=0) as file:
            file.seek(place.offset)
            members = list(warc.read_members(io.BytesIO(file.read(place.size))))
    except FileNotFoundError:  # pruned meanwhile
        return None
    return warc.unpack_answer(*members[:2]) if members else None
