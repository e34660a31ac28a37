"""Where a file is written. A file is replaced only once all of it is written."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from sitegrove_loaders.errors import SitegroveError


class Destination:
    """A file and any others beside it, or standard output if there is no path."""

    def __init__(self, path: Path | None) -> None:
        if path is not None and path.is_dir():
            raise SitegroveError(f"Cannot write {path}: it is a folder. Give a file's name.")
        if path is not None and not path.parent.is_dir():
            raise SitegroveError(f"Cannot write {path}: its folder does not exist.")
        self.path = path
        self.written: list[Path] = []
        self._drafts: dict[Path, Path] = {}

    def __enter__(self) -> Destination:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            for draft, path in () if failure else self._drafts.items():
                draft.replace(path)
        finally:
            for draft in self._drafts:
                with suppress(OSError):  # it was renamed, or could never be made
                    draft.unlink()

    @contextmanager
    def open(self, tag: str = "") -> Iterator[BinaryIO]:
        """The file itself or, with a tag such as `-nodes`, one beside it."""
        if self.path is None:
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        path = self.path.with_name(self.path.stem + tag + self.path.suffix)
        self.written.append(path)
        if path.is_file() or not path.exists():  # a pipe or a device is written to directly
            real = path.resolve()
            path = real.with_name(f".{real.name[:100]}.{os.getpid()}.{len(self.written)}.part")
            self._drafts[path] = real
        try:
            with self._create(path) as file:
                yield file
                if path in self._drafts:  # or a crash could leave the new name on an empty file
                    file.flush()
                    os.fsync(file.fileno())
        except BrokenPipeError:
            raise
        except OSError as error:
            raise SitegroveError(f"Cannot write {self.written[-1]}: {error.strerror}.") from error

    def _create(self, path: Path) -> BinaryIO:
        """A draft takes the mode and owner of the file that it replaces before it holds a byte."""
        replaced = self._drafts.get(path)
        if replaced is None or not replaced.exists():
            return path.open("wb")
        before = replaced.stat()
        file = open(path, "wb", opener=partial(os.open, mode=0o600))  # noqa: SIM115
        if sys.platform != "win32":
            for owner in (-1, before.st_uid):  # only an administrator may give a file away
                with suppress(OSError):
                    os.chown(path, owner, before.st_gid)
        with suppress(OSError):  # some file systems know no modes
            path.chmod(stat.S_IMODE(before.st_mode))
        return file
