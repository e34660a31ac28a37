"""What a site remembers from one run to the next, and how a run's own options change that."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

import msgspec

from sitegrove.api.arguments import one_or_many, typed_path
from sitegrove.api.connect import open_store
from sitegrove.results.corrections import Correction, correction, read_corrections
from sitegrove.store import Store
from sitegrove.store.former import former_memory, options_file
from sitegrove.store.recipe import CorrectionNode, Memory, Recipe, text_digest
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning

MAX_CORRECTIONS_BYTES = 20 << 20
_NOTHING = Recipe()
_OWN = ("source", "settings", "corrections_file", "corrections_digest")
OPTIONS = tuple(name for name in Recipe.__struct_fields__ if name not in _OWN)


class SiteRecipe(TypedDict):
    site: str
    source: list[str]
    options: dict[str, Any]
    settings: dict[str, Any]  # with the model
    corrections_file: str | None
    corrections: list[str]  # as lines of a corrections file


def recipe(site: str, *, forget: str | Sequence[str] = ()) -> SiteRecipe:
    """What the next `analyze` of a site repeats. `forget` first drops options and settings."""
    with open_store() as store:
        store.snapshots(site)
        memory = stored_memory(store, site)
        if names := one_or_many(forget):
            for name in names:
                memory = _without(memory, name.strip("- ").lower().replace("-", "_"))
            store.remember(site, memory)
            mark_stored(site)
    kept = memory.recipe
    return SiteRecipe(
        site=site,
        source=list(kept.source),
        options=msgspec.json.decode(msgspec.json.encode(set_options(kept))),
        settings=kept.settings,
        corrections_file=kept.corrections_file or None,
        corrections=[str(line) for line in checked_corrections(memory)],
    )


def set_options(kept: Recipe) -> dict[str, Any]:
    values = {name: getattr(kept, name) for name in OPTIONS}
    return {name: value for name, value in values.items() if value != getattr(_NOTHING, name)}


def stored_memory(store: Store | None, site: str) -> Memory:
    """Also what this home still has in an `options.json`, where the graph is silent."""
    memory = (store and store.memory(site)) or Memory(_NOTHING, ())
    if not options_file(site).is_file():
        return memory
    former = former_memory(site)
    merged = msgspec.to_builtins(former.recipe) | msgspec.to_builtins(memory.recipe)
    memory = replace(memory, recipe=msgspec.convert(merged, Recipe))
    if former.corrections and memory.recipe.corrections_digest == former.recipe.corrections_digest:
        return _with_imported(memory, former.corrections)
    return memory


def mark_stored(site: str) -> None:
    """The graph now has all that `options.json` had."""
    options_file(site).unlink(missing_ok=True)


def with_options(memory: Memory, given: Mapping[str, Any]) -> Memory:
    """Each option that was given replaces the old value, and an empty one forgets it."""
    changes = {}
    for name, value in given.items():
        if isinstance(value, tuple) and value:
            changes[name] = tuple(filter(None, value))
        elif value is not None and value is not False and value not in ((), {}):
            changes[name] = value
    return replace(memory, recipe=msgspec.structs.replace(memory.recipe, **changes))


def with_settings(memory: Memory, chosen: Mapping[str, object], checked: object) -> Memory:
    """`checked` are the settings that came of the `chosen` ones."""
    names = [typed.strip().lower().replace("-", "_") for typed in chosen]
    settings = memory.recipe.settings | {name: getattr(checked, name) for name in names}
    for name in {"model", "encoder"}.intersection(names):  # for a run from another folder
        if settings[name] and ("/" in settings[name] or settings[name].endswith(".npz")):
            file = typed_path(settings[name])
            settings[name] = str(file.resolve()) if file.exists() else settings[name]
    return replace(memory, recipe=msgspec.structs.replace(memory.recipe, settings=settings))


def with_corrections(memory: Memory, given: str | Path | None) -> Memory:
    """Import the file that is given, or the remembered one if its text has changed."""
    kept = memory.recipe
    if given == "":
        return _with_file(memory, "", "")
    if given is None and not os.path.isfile(kept.corrections_file):
        if kept.corrections_file:
            message = f"{kept.corrections_file} is gone, so its last corrections are used."
            warnings.warn(message, SitegroveWarning, stacklevel=2)
        return memory
    from sitegrove_loaders.tables import read_list

    file = typed_path(given or kept.corrections_file).resolve()
    if not file.is_file():
        raise SitegroveError(f"There is no corrections file {given}.")
    if file.stat().st_size > MAX_CORRECTIONS_BYTES:
        raise SitegroveError(f"{file} is over {MAX_CORRECTIONS_BYTES >> 20} MiB.")
    lines = dict(read_list(file))  # comments become empty lines, so that line numbers hold
    text = "\n".join(lines.get(number + 1, "") for number in range(max(lines, default=0)))
    if given is None and text_digest(text) == kept.corrections_digest:
        return memory
    changed = _with_file(memory, str(file), text)
    if given is None and (other := _taken_over_by(memory, changed)):
        message = (
            f"{file} now holds the corrections of {other}, so the stored ones are used. "
            "Give it as --corrections if they are meant for both sites."
        )
        warnings.warn(message, SitegroveWarning, stacklevel=2)
        return memory
    return changed


def _taken_over_by(before: Memory, after: Memory) -> str | None:
    """The other site that a file was written anew for, if it kept none of this one's lines."""
    old, new = (
        {(node.verb, node.page, node.value) for node in memory.corrections if node.imported}
        for memory in (before, after)
    )
    if not old or not new or old & new:
        return None
    with open_store() as store:
        for info in store.sites():
            theirs = store.memory(info.site)
            if theirs and _file_of(theirs) == _file_of(after):
                return info.site
    return None


def _file_of(memory: Memory) -> tuple[str, str]:
    return memory.recipe.corrections_file, memory.recipe.corrections_digest


def checked_corrections(memory: Memory) -> list[Correction]:
    """Those made in Cypher are numbered on from the file's last line, so they win."""
    checked, line = [], 0
    for node in memory.corrections:
        line = max(line + 1, (node.imported and node.line) or 0)
        try:
            checked.append(correction(line, node.verb, node.page, node.value))
        except SitegroveError as error:
            message = f"The Correction node for {node.page!r}: {error}; left out."
            warnings.warn(message, SitegroveWarning, stacklevel=2)
    return checked


def reworded(problem: str, memory: Memory, corrections: Sequence[Correction]) -> str:
    """A correction that was made in Cypher has no line to go by."""
    last = max((node.line or 0 for node in memory.corrections if node.imported), default=0)
    if (found := re.match(r"Corrections, line (\d+)", problem)) and int(found[1]) > last:
        meant = next(c for c in corrections if c.line == int(found[1]))
        return f"The Correction node `{meant}`{problem[found.end() :]}"
    return problem


def _with_file(memory: Memory, file: str, text: str) -> Memory:
    nodes = [
        CorrectionNode(c.verb.value, c.page, c.value, c.line, True) for c in read_corrections(text)
    ]
    noted = {"corrections_file": file, "corrections_digest": file and text_digest(text)}
    memory = replace(memory, recipe=msgspec.structs.replace(memory.recipe, **noted))
    return _with_imported(memory, nodes)


def _with_imported(memory: Memory, nodes: Sequence[CorrectionNode]) -> Memory:
    corrections = [*nodes, *(node for node in memory.corrections if not node.imported)]
    is_new = memory.is_new or corrections != list(memory.corrections)
    return replace(memory, corrections=corrections, is_new=is_new)


def _without(memory: Memory, name: str) -> Memory:
    kept = memory.recipe
    if name == "corrections":
        return _with_file(memory, "", "")
    if name in kept.settings:
        changes = {"settings": {key: value for key, value in kept.settings.items() if key != name}}
    elif option := next((o for o in set_options(kept) if o in (name, f"{name}s")), None):
        changes = {option: getattr(_NOTHING, option)}
    else:
        known = ", ".join([*set_options(kept), *kept.settings, "corrections"])
        raise SitegroveError(f"The recipe has no {name!r}. It can forget: {known}.")
    return replace(memory, recipe=msgspec.structs.replace(kept, **changes))
