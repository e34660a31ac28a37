"""Loads what the analysis needs while the workers parse, so that no page waits for it."""

from __future__ import annotations

import threading
from contextlib import suppress
from importlib import import_module


class Preparation:
    """Only saves time: what it has not loaded is loaded on first use."""

    def __init__(self) -> None:
        self._thread = threading.Thread(target=_load, name="prepare")

    def start(self) -> None:
        self._thread.start()

    def wait(self) -> None:
        """Call this before the analysis: two threads must not import the same modules."""
        if self._thread.is_alive():
            self._thread.join()


def _load() -> None:
    with suppress(Exception):  # first use raises it again, where it can be reported
        from sitegrove.models import load_model
        from sitegrove_loaders.language.detection import language_of

        import_module("sitegrove.analysis.run")
        load_model("default")
        language_of("This loads the detector.", "")
