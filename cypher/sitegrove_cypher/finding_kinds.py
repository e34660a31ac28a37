"""The kinds of finding. Each is a file in `findings/`, whose opening comment has these fields:

// Title: Broken links
// Severity: error
// Says: {urls} [fails|fail], and {pages} [links|link] there.
// Why: what it harms
// Fix: what to do
// Needs: what a snapshot must hold to settle it; optional

Its rows have `url`, `problem` and `detail`, and may have:

- `cause`: rows with the same problem and cause are mended together.
- `pattern`: words for what many rows may have in common; by default the page's section.
- `members`: the size of a group of pages that is no fault once only one is left.
- `linked_from` and `pages`: where the fault is a link, pages that have it, and how many do.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from sitegrove_cypher.library import NamedQuery, named_queries

_FIELD = re.compile(r"(?:^| )(Title|Severity|Says|Why|Fix|Needs): ")


@dataclass(frozen=True)
class FindingKind:
    name: str
    title: str
    severity: str
    says: str
    why: str
    fix: str
    needs: tuple[str, ...]
    query: NamedQuery


@cache
def finding_kinds() -> tuple[FindingKind, ...]:
    return tuple(map(_kind, named_queries("findings")))


def _kind(query: NamedQuery) -> FindingKind:
    _, *parts = _FIELD.split(query.description)
    fields = dict(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))
    needs = tuple(re.findall(r"\w+", fields.pop("needs", "")))
    return FindingKind(name=query.name, needs=needs, query=query, **fields)
