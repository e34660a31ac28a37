"""The subjects that sections' names state (method, "Subjects that a name states")."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np

from sitegrove.results.arrays import Floats, Ints
from sitegrove.results.structure import Sections
from sitegrove_loaders.language.words import cut_words, normal, without_accents

NO_SUBJECT = "none"
MAX_WORDS = 5  # more make a headline, not a name
MAX_LENGTH = 60
# "History" may be a list of releases. So a name counts only if its pages give it this share.
LEAST_SUPPORT = 0.15


def name_sections(sections: Sections, scores: Floats, domains: Sequence[str]) -> Ints:
    """Each section's domain by its name, or else by the nearest name above it; -1 for none.

    `scores` has a row for each section, from its pages' own vectors.
    """
    numbers = {normal(domain): number for number, domain in enumerate(domains)}
    named = np.full(len(sections.sections), -1, np.int32)
    for number, section in enumerate(sections.sections):
        if section.parent < 0:
            continue  # a site's name is a brand
        named[number] = named[section.parent]
        meant = sorted(numbers[domain] for domain in _domains_in(section.title) & numbers.keys())
        if (
            meant
            and (support := scores[number, meant]).sum() > LEAST_SUPPORT * scores[number].sum()
        ):
            named[number] = meant[support.argmax()]
    return named


def favour_named(own: Floats, named: Ints, factor: float) -> Floats:
    """Multiply each page's score for its named domain, and keep the sum of its scores."""
    pages = np.flatnonzero((named >= 0) & own.any(axis=1))
    start = own.copy()
    start[pages, named[pages]] *= factor
    start[pages] *= (own[pages].sum(axis=1) / start[pages].sum(axis=1))[:, None]
    return start


def gathers_any_subject(name: str) -> bool:
    """Whether a section is called "Featured", "Local" or the like."""
    return _domains_in(name) == {NO_SUBJECT}


@cache
def known_names() -> dict[str, set[str]]:
    """The domains that each name may mean. Its words are joined, and have no accents."""
    listed = tomllib.loads(files(__package__).joinpath("section_names.toml").read_text("utf-8"))
    names: dict[str, set[str]] = {}
    for domains, text in listed.items():
        for name in without_accents(normal(text)).replace("-", "").split():
            names.setdefault(name, set()).update(domains.split())
    return names


def _domains_in(name: str) -> set[str]:
    words, known = _words(name), known_names()
    parts = ("".join(words), *words, *map("".join, pairwise(words)))
    return {domain for part in parts for domain in known.get(part, ())}


def _words(name: str) -> list[str]:
    words = cut_words(name) if len(name) <= MAX_LENGTH else []
    return list(map(without_accents, words)) if len(words) <= MAX_WORDS else []
