"""What format 1 stored, as today's values."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from sitegrove.home import site_folder
from sitegrove.results import Analysis
from sitegrove.results.corrections import read_corrections
from sitegrove.store.database import StoreError
from sitegrove.store.recipe import CorrectionNode, Memory, Recipe, text_digest
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.capture.indexable import judge_indexing
from sitegrove_loaders.errors import SitegroveError


@dataclass(frozen=True)
class _Versioned:
    format: int = 1


@dataclass(frozen=True)
class _Options(_Versioned):
    """The contents of `options.json`."""

    trail_selector: str = ""
    text_selector: str = ""
    corrections_file: str = ""
    corrections: str = ""  # the file's text when it was last read


def upgraded(capture: Capture, analysis: Analysis) -> tuple[Capture, Analysis]:
    """With the new values that follow from the old ones."""
    subjects = replace(analysis.subjects, section_scores=analysis.section_scores)
    return judge_indexing(capture), replace(analysis, subjects=subjects)


def options_file(site: str) -> Path:
    return site_folder(site) / "options.json"


def former_memory(site: str, corrections: str = "") -> Memory:
    """From the site's `options.json`, or else with the corrections of its snapshot."""
    return memory_of(_read(options_file(site)), corrections)


def memory_of(options: _Options | None, corrections: str) -> Memory:
    options = options or _Options()
    text = options.corrections if options.corrections_file else corrections
    nodes = []
    for number, line in enumerate(text.split("\n"), 1):
        with suppress(SitegroveError):  # a comment, or what format 1 could not apply either
            # It had no comments at the end of a line, so a sign there is hidden from the parser.
            for found in read_corrections(line.replace("#", "\0")):
                page, value = (text.replace("\0", "#") for text in (found.page, found.value))
                nodes.append(CorrectionNode(found.verb.value, page, value, number, True))
    recipe = Recipe(
        text_selector=options.text_selector,
        trail_selector=options.trail_selector,
        corrections_file=options.corrections_file,
        corrections_digest=text_digest(text) if options.corrections_file else "",
    )
    return Memory(recipe, nodes, is_new=True)


def _read(file: Path) -> _Options | None:
    if not file.is_file():
        return None
    try:
        stored = msgspec.json.decode(file.read_bytes())
        # The number comes first, since a newer format's other fields may have any shape.
        if (number := msgspec.convert(stored, _Versioned).format) > 1:
            raise StoreError(
                f"{file} has format {number}, and this sitegrove knows 1. Upgrade sitegrove."
            )
        return msgspec.convert(stored, _Options)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise StoreError(f"{file} is damaged ({error}). Remove it.") from error
