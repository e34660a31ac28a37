"""What one source says of a site's topics."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from sitegrove.analysis.topics.repair import Structure
from sitegrove_loaders.parse.trails.words import letters


@dataclass
class Evidence:
    """A topic's key is its address. One without a link is known by its parent and its name."""

    source: str
    structure: Structure = field(default_factory=Structure)
    names: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    filed: set[tuple[int, str]] = field(default_factory=set)  # page and key


def unlinked_key(parent: str, name: str) -> str:
    return f"{parent}\n{letters(name)}"


def address_of(key: str) -> str | None:
    return None if "\n" in key else key
