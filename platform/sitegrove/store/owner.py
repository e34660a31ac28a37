"""Who may change a draft, and how to tell that its owner has died."""

from __future__ import annotations

import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from sitegrove.home import home
from sitegrove.store.database import StoreError, Transaction, run

# A draft from another machine counts as abandoned after this long without a write.
_ABANDONED_SECONDS = 6 * 3600


class DraftLostError(StoreError):
    """Another run has taken a draft over."""


class Owner:
    """A run's name on its drafts. It holds a file lock, which the system frees if the run dies."""

    def __init__(self) -> None:
        self.token = secrets.token_hex(16)
        self._lock = FileLock(_lock_file(self.token), thread_local=False)

    def __enter__(self) -> Self:
        try:
            self._lock.acquire()
        except OSError as error:
            raise StoreError(f"Cannot write in {home()}: {error.strerror}.") from error
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._lock.release()
        if failure is None:
            forget(self.token)
        else:
            # An unlocked file tells the next run that it need not wait to purge.
            with suppress(OSError):
                _lock_file(self.token).touch()


def hold(transaction: Transaction, serial: int, token: str) -> None:
    """Lock a draft until the commit, or roll back if it is not that owner's."""
    if not run(transaction, "write/hold_draft", serial=serial, owner=token):
        raise DraftLostError(
            "This load stood still for so long that another run cleared it away. Run it again."
        )


def has_died(token: str, idle_seconds: float) -> bool:
    """A run from another home cannot be asked, so its silence decides."""
    if not re.fullmatch(r"\w+", token) or not _lock_file(token).exists():
        return idle_seconds > _ABANDONED_SECONDS
    try:
        with FileLock(_lock_file(token), blocking=False):
            pass
    except Timeout:
        return False
    _lock_file(token).touch()  # some platforms remove the file with the lock
    return True


def forget(token: str) -> None:
    """Remove the file of an owner that has no drafts left."""
    if re.fullmatch(r"\w+", token):
        with suppress(OSError):
            _lock_file(token).unlink()


def _lock_file(token: str) -> Path:
    return home() / "drafts" / f"{token}.lock"
