"""The weights and thresholds of the analysis."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Literal, get_args, get_origin, get_type_hints

import msgspec

from sitegrove.settings.subjects import SubjectSettings, Thresholds
from sitegrove.settings.tree import TreeSettings
from sitegrove_loaders.errors import SitegroveError


@dataclass(frozen=True, kw_only=True)
class Settings(TreeSettings, SubjectSettings):
    """Every setting. Limits are `msgspec.Meta` annotations, which `choose_settings` checks."""


def given_settings(chosen: Mapping[str, object]) -> dict[str, object]:
    """The unchecked values of `SITEGROVE_<NAME>` variables and, above those, of `chosen`."""
    names = [field.name for field in fields(Settings)]
    values: dict[str, object] = {
        n: text for n in names if (text := os.environ.get(f"SITEGROVE_{n.upper()}"))
    }
    for typed, value in chosen.items():
        if (name := typed.strip().lower().replace("-", "_")) not in names:
            near = get_close_matches(name, names, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"They are: {', '.join(names)}."
            raise SitegroveError(f"There is no setting {typed!r}. {hint}")
        values[name] = value
    return values


def choose_settings(chosen: Mapping[str, object], base: Settings | None = None) -> Settings:
    """`base` or the defaults, overridden by the settings that are given."""
    values = given_settings(chosen)
    kept = msgspec.to_builtins(base or Settings())
    if values.get("model", kept["model"]) != kept["model"]:  # the old one's would not suit it
        kept |= dict.fromkeys(field.name for field in fields(Thresholds))
    values = kept | values
    for name, kind in get_type_hints(Settings).items():
        if get_origin(kind) is Literal and values[name] not in get_args(kind):
            choices = ", ".join(get_args(kind))
            raise SitegroveError(f"Bad setting: {name} is one of {choices}, not {values[name]!r}.")
    try:
        settings = msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise SitegroveError(f"Bad setting: {error}".replace("`$.", "`")) from error
    for name, number in vars(settings).items():
        if isinstance(number, float) and not math.isfinite(number):
            raise SitegroveError(f"Bad setting: {name} must be a finite number.")
    return settings
