"""Made-up addresses, which show what a site answers where it has no page."""

from __future__ import annotations

from collections import Counter

from sitegrove_loaders.records import Cause, Page
from sitegrove_loaders.urls import folder_of
from sitegrove_loaders.words.stand_ins import MOST_TEXT

NAME = "sitegrove-made-up-address"  # fixed, so that the journal can answer it
_MOST_FOLDERS = 4


class Probes:
    """Watches the pages go by. A folder may have its own error page, so repeats earn it a probe."""

    def __init__(self, top: str) -> None:
        self._top = top
        self._first_at: dict[int, str] = {}
        self._folders: Counter[str] = Counter()

    def see(self, page: Page) -> None:
        signs, path = page.signs, page.url.partition("?")[0]
        first = self._first_at.setdefault(signs.looks, path)
        is_suspect = signs.suspicion == (Cause.NOT_FOUND, False)
        if is_suspect or (
            first != path and (signs.size <= MOST_TEXT or f"{path}/".startswith(first))
        ):
            self._folders[folder_of(path.rstrip("/") + "_")] += 1

    def addresses(self) -> list[str]:
        inner = (folder for folder, _ in self._folders.most_common() if folder > self._top)
        return [folder + NAME for folder in [self._top, *inner][: 1 + _MOST_FOLDERS]]
