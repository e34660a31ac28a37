"""What a site remembers from one run to the next: its recipe and its corrections."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from sitegrove.store import batches
from sitegrove.store.batches import Batch
from sitegrove.store.database import Database, StoreError

FORMAT = 2


class Recipe(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The options that were given, by their names in the API. It never holds a secret."""

    source: tuple[str, ...] = ()
    base_url: str = ""
    scope: str = ""
    columns: dict[str, str] = {}
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()
    subdomains: bool = False
    max_depth: int | None = None
    render: bool = False
    ignore_parameters: tuple[str, ...] = ()
    text_selector: str = ""
    trail_selector: str = ""
    settings: dict[str, Any] = {}  # with the model
    corrections_file: str = ""
    corrections_digest: str = ""  # of the file's text when it was last imported


class CorrectionNode(msgspec.Struct, frozen=True):
    """Unchecked, since an analyst may have written it."""

    verb: str
    page: str
    value: str
    line: int | None
    imported: bool  # from the corrections file


@dataclass(frozen=True)
class Memory:
    recipe: Recipe
    corrections: Sequence[CorrectionNode]
    is_new: bool = False  # the corrections are to be written, in place of the imported ones


def read_memory(database: Database, site: str) -> Memory | None:
    """None if the site has neither a recipe nor a correction."""
    [row] = database.read("read/recipe", site=site)
    if row["recipe"] is None and not row["corrections"]:
        return None
    try:
        stored = msgspec.json.decode(row["recipe"] or "{}", type=dict)
        if (found := stored.get("format", FORMAT)) > FORMAT:
            raise StoreError(
                f"The recipe of {site!r} has format {found}, and this sitegrove knows {FORMAT}. "
                "Upgrade sitegrove."
            )
        recipe = msgspec.convert(stored, Recipe)
    except (msgspec.DecodeError, TypeError) as error:
        raise StoreError(
            f"The recipe of {site!r} cannot be read ({error}). Mend or remove Site.recipe."
        ) from error
    return Memory(recipe, msgspec.convert(row["corrections"], list[CorrectionNode]))


def memory_steps(site: str, memory: Memory | None, restored: bool = False) -> Iterator[Batch]:
    """The corrections that analysts made are in the graph already, unless they are `restored`."""
    if memory is None:
        return
    recipe = {"format": FORMAT, **msgspec.to_builtins(memory.recipe)}
    yield Batch("write/recipe", {"site": site, "recipe": msgspec.json.encode(recipe).decode()})
    if memory.is_new:
        yield Batch("write/drop_corrections", {"site": site, "all": False, "limit": batches.WEIGHT})
        nodes = (node for node in memory.corrections if node.imported or restored)
        rows = (msgspec.structs.asdict(node) | {"site": site} for node in nodes)
        yield from batches.cut("write/corrections", rows, lambda _: 2)


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
