"""The rows of the findings' queries as findings: joined by cause, and ranked by harm."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast, get_args

from sitegrove.results.audit import Finding, FindingRow, Severity
from sitegrove.results.corrections import SECTION_STEP
from sitegrove_cypher.finding_kinds import FindingKind
from sitegrove_loaders.plurals import counted

Row = Mapping[str, Any]  # see `sitegrove_cypher.finding_kinds`

_PATTERN_ROWS = 10  # so many like faults come from a template or a habit, and are one row
_SITE_WIDE = 0.5  # of the indexable pages
_STEP = f" {SECTION_STEP} "
_COUNT_OR_CHOICE = re.compile(r"\{(urls|pages)\}|\[([^|\]]*)\|([^\]]*)\]")
_NOUNS = {"urls": "address", "pages": "page"}


@dataclass(frozen=True)
class Stakes:
    """What is at stake on each page, by its URL."""

    weights: Mapping[str, float]  # PageRank
    sections: Mapping[str, str]  # the path of its section; "" at the top
    indexable: int
    clicks: Mapping[str, int] | None = None

    def of(self, urls: Collection[str], pages: int) -> tuple[float, int | None]:
        """The link weight and the clicks of some pages, of which `urls` may be a sample."""
        weight = sum(self.weights.get(url, 0) for url in urls) * pages / max(1, len(urls))
        clicks = None if self.clicks is None else sum(self.clicks.get(url, 0) for url in urls)
        return round(min(1, weight), 6), clicks

    def harm(self, fault: Finding | FindingRow) -> tuple[int, float]:
        return fault.clicks or 0, fault.link_weight + fault.pages / len(self.weights)


def make_finding(kind: FindingKind, rows: Sequence[Row], stakes: Stakes) -> Finding | None:
    """None if no fault is left in the rows."""
    groups = _by_cause(rows, stakes)
    if not groups:
        return None
    made = (_row(detail, group, stakes) for detail, group in groups)
    ranked = sorted(sorted(made, key=lambda r: (r.urls, r.detail)), key=stakes.harm, reverse=True)
    urls = tuple(dict.fromkeys(url for row in ranked for url in row.urls))
    linking = {url for row in ranked for url in row.linked_from}
    pages = max(len(linking or urls), *(row.pages for row in ranked))
    weight, clicks = stakes.of(linking or urls, pages)
    return Finding(
        finding=kind.name,
        severity=cast(Severity, kind.severity),
        title=kind.title,
        statement=_statement(kind.says, {"urls": len(urls), "pages": pages}),
        why=kind.why,
        advice=kind.fix,
        pages=pages,
        link_weight=weight,
        clicks=clicks,
        urls=urls,
        rows=tuple(ranked),
    )


def gravest_first(findings: Iterable[Finding], stakes: Stakes) -> tuple[Finding, ...]:
    by_harm = sorted(findings, key=stakes.harm, reverse=True)
    return tuple(sorted(by_harm, key=lambda found: get_args(Severity).index(found.severity)))


def _by_cause(rows: Sequence[Row], stakes: Stakes) -> list[tuple[str, list[Row]]]:
    """The rows that one edit mends, each group with its detail."""
    causes: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in rows:
        causes[row["problem"], row.get("cause") or row["url"]].append(row)
    groups = [group for group in causes.values() if len(group) > 1]
    alone = [row for row, *others in causes.values() if not others and "members" not in row]

    spread = Counter(row["problem"] for row in alone)
    # Each row tries its patterns from the narrowest on, until enough others share one.
    waiting = [(row, _patterns(row, spread[row["problem"]], stakes)) for row in alone]
    joined = []
    for level in range(max((len(patterns) for _, patterns in waiting), default=0), 0, -1):
        like: dict[tuple[str, str], list[Row]] = defaultdict(list)
        for row, patterns in waiting:
            if len(patterns) >= level:
                like[row["problem"], patterns[level - 1]].append(row)
        large = [(key[1], group) for key, group in like.items() if len(group) >= _PATTERN_ROWS]
        placed = {id(row) for _, group in large for row in group}
        waiting = [entry for entry in waiting if id(entry[0]) not in placed]
        joined += large
    groups += ([row] for row, _ in waiting)
    return joined + [(group[0]["detail"] or "", group) for group in groups]


def _patterns(row: Row, like_rows: int, stakes: Stakes) -> list[str]:
    """What a row may have in common with others, from the widest to the narrowest."""
    if "pattern" in row or (section := stakes.sections.get(row["url"])) is None:
        return [row["pattern"]] if row.get("pattern") else []
    if like_rows >= _SITE_WIDE * stakes.indexable:
        return ["Throughout the site"]
    steps = section.split(_STEP) if section else []
    paths = (_STEP.join(steps[: depth + 1]) for depth in range(len(steps)))
    return ["In various places", *(f"In the section {path}" for path in paths)]


def _row(detail: str, group: Sequence[Row], stakes: Stakes) -> FindingRow:
    def weightiest_first(urls: Iterable[str]) -> tuple[str, ...]:
        clicks, weights = stakes.clicks or {}, stakes.weights
        return tuple(sorted(set(urls), key=lambda u: (-clicks.get(u, 0), -weights.get(u, 0), u)))

    urls = weightiest_first(row["url"] for row in group)
    linking = weightiest_first(url for row in group for url in row.get("linked_from", ()))
    pages = max(len(linking or urls), *(row.get("pages", 0) for row in group))
    weight, clicks = stakes.of(linking or urls, pages)
    return FindingRow(group[0]["problem"], detail, urls, linking, pages, weight, clicks)


def _statement(says: str, counts: Mapping[str, int]) -> str:
    """Each choice of words agrees with the count before it.

    >>> _statement("{urls} [fails|fail] on {pages}.", {"urls": 1, "pages": 1200})
    '1 address fails on 1,200 pages.'
    """
    many = False

    def fill(found: re.Match[str]) -> str:
        nonlocal many
        if not found[1]:
            return found[2 + many]
        many = counts[found[1]] != 1
        return counted(counts[found[1]], _NOUNS[found[1]])

    return _COUNT_OR_CHOICE.sub(fill, says)
