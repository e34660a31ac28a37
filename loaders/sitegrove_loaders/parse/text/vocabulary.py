"""The names in markup and the words in text that the model knows, from tools/train_text.py."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from itertools import chain

_NAME = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")  # also the parts of camelCase
_MOST_NAMES = 16
_MOST_NAMES_IN_ID = 3  # a longer id is made from a heading
OPENING_WORDS = 4
_OPENING_LENGTH = 32
_OPENING = re.compile(OPENING_WORDS * r"[\s\d_]*([^\W\d_]+|[^\w\s\0]|)" + r"[^\0]*\0")


def names_in(tag: str, given: Mapping[str, str]) -> list[str]:
    """What an element is called, as in ["<div>", "post", "#content", "role=main"]."""
    names = _NAME.findall(given.get("class", ""))[:_MOST_NAMES]
    if "id" in given and len(in_id := _NAME.findall(given["id"])) <= _MOST_NAMES_IN_ID:
        names += ["#" + name for name in in_id]
    for key in ("role", "itemprop", "aria-hidden"):
        if key in given:
            names.append(f"{key}={given[key]}")
    return [f"<{'x-' if '-' in tag else tag}>", *dict.fromkeys(map(str.lower, names))]


def opening_words(texts: Iterable[str]) -> Iterator[str]:
    """The first words and signs of each text, with "" for each that it lacks.

    >>> list(opening_words(["Read 12 more »", "Tea"]))
    ['read', 'more', '»', '', 'tea', '', '', '']
    """
    openings = "\0".join([*[text[:_OPENING_LENGTH] for text in texts], ""])
    return chain.from_iterable(_OPENING.findall(openings.lower()))


@cache
def known_names() -> dict[str, int]:
    return _numbered("names")


@cache
def known_words() -> dict[str, int]:
    return _numbered("words")


def _numbered(kind: str) -> dict[str, int]:
    stored = json.loads((files(__package__) / "vocabulary.json").read_bytes())
    return {entry: number for number, entry in enumerate(stored[kind].split())}
