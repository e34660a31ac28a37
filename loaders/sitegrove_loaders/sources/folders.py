"""The files of a folder, without anything that lies outside it."""

from __future__ import annotations

import os
from pathlib import Path

from sitegrove_loaders.errors import SourceError

MAX_FILES = 5_000_000
_NO_CONTENT = frozenset({".git", ".hg", ".svn", "__MACOSX"})


def files_under(folder: Path) -> list[str]:
    """The regular files at any depth, as sorted relative paths with forward slashes.

    A symbolic link counts only if it leads to a file inside the folder.
    """
    top = Path(os.path.realpath(folder))
    found: list[str] = []
    waiting = [""]
    while waiting:
        prefix = waiting.pop()
        try:
            with os.scandir(top / prefix) as entries:
                for entry in entries:
                    if entry.name in _NO_CONTENT or entry.name.startswith("._"):
                        continue
                    if entry.is_file(follow_symlinks=False):
                        found.append(prefix + entry.name)
                    # Only the real path shows a Windows junction for what it is.
                    elif (real := Path(os.path.realpath(entry))) == Path(entry):
                        if real.is_dir():
                            waiting.append(f"{prefix}{entry.name}/")
                    elif real.is_relative_to(top) and os.path.isfile(real):
                        found.append(prefix + entry.name)
        except OSError as error:
            if not prefix:
                raise SourceError(f"Cannot read {folder}: {error.strerror}.") from error
        if len(found) > MAX_FILES:
            raise SourceError(f"{folder} holds over {MAX_FILES:,} files. Name the site's folder.")
    return sorted(found)
