"""Turn what a user typed into a named query's parameters."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping

import msgspec

from sitegrove.settings import Settings, choose_settings
from sitegrove_cypher.library import NamedQuery, Parameter
from sitegrove_loaders.errors import SitegroveError

_DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])(T[\d:]+Z?)?)?)?")
_SWITCHES = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def checked_values(named: NamedQuery, given: Mapping[str, object]) -> dict[str, object]:
    """The given values under their declared names, each of the type of its default."""
    declared = {parameter.name: parameter for parameter in named.parameters}
    values = {}
    for typed, value in given.items():
        name = typed.strip().lstrip("$").lower().replace("-", "_")
        if name not in declared:
            known = ", ".join(declared)
            raise SitegroveError(f"{named.name} has no parameter {typed!r}. It has: {known}.")
        values[name] = _typed(declared[name], value) if isinstance(value, str) else value
    return values


def _typed(parameter: Parameter, text: str) -> object:
    default = parameter.default
    if default is None and hasattr(Settings, parameter.name):  # it stands in for a setting
        return getattr(choose_settings({parameter.name: text}), parameter.name)
    try:
        if isinstance(default, bool):
            expected = "true or false"
            return _SWITCHES[text.lower()]
        if isinstance(default, int | float):
            expected = f"a number such as {default}"
            if 0 <= (number := type(default)(text)) < 2**31 and math.isfinite(number):
                return number
        elif isinstance(default, list):
            expected = "a list such as a,b,c"
            items = json.loads(text) if text.startswith("[") else text.split(",")
            return [str(item).strip().lower() for item in items]
        elif isinstance(default, dict) and default:
            expected = f"numbers such as {json.dumps(default)}"
            return default | msgspec.json.decode(text.upper(), type=dict[str, float])
        elif isinstance(default, dict):
            expected = "its value from --search-console"
        elif parameter.name == "since" and not _DATE.fullmatch(text):
            expected = "a date such as 2025-03-01"
        else:
            return text
    except (KeyError, ValueError, RecursionError, msgspec.DecodeError):
        pass
    raise SitegroveError(f"The parameter {parameter.name} takes {expected}, not {text[:60]!r}.")
