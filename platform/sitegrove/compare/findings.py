"""The findings that came and went."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sitegrove.compare.match import Match
from sitegrove.compare.reach import is_withheld
from sitegrove.compare.sides import Side
from sitegrove.results.audit import Audit, Finding


@dataclass(frozen=True, slots=True)
class FindingChange:
    change: str  # came or went
    finding: Finding
    urls: tuple[str, ...]


def finding_changes(match: Match, before: Audit, after: Audit) -> Iterator[FindingChange]:
    """Of the kinds that both snapshots can settle. Those that came are first."""
    if match.is_upgrade:  # it sees faults that were there before
        return
    unjudged = {*before.unjudged, *after.unjudged}
    unknown = {match.old.paths[page] for page in match.pairing.unknown}

    def is_unseen(side: Side, url: str, other: Side) -> bool:
        met = other.resources.get(path := side.path_of(url))
        return path in unknown or (met is not None and is_withheld(other.capture, met))

    def has_left_the_index(url: str) -> bool:
        page = match.old.capture.find(url)
        if page is None or not match.old.pages[page].indexable:
            return False
        return page not in match.became or not match.new.pages[match.became[page]].indexable

    for change, side, audit, other_side, other in (
        ("came", match.new, after, match.old, before),
        ("went", match.old, before, match.new, after),
    ):
        known = {f.finding: {match.place(other_side, u) for u in f.urls} for f in other.findings}
        paths = {f.finding: set(map(other_side.path_of, f.urls)) for f in other.findings}
        for finding in audit.findings:
            # To remove or hide a page settles a duplicate, but gives it no heading.
            needs_page = change == "went" and finding.severity == "notice"
            urls = tuple(
                url
                for url in finding.urls
                if side.path_of(url) not in paths.get(finding.finding, ())
                and match.place(side, url) not in known.get(finding.finding, ())
                and not is_unseen(side, url, other_side)
                and not (needs_page and has_left_the_index(url))
            )
            if urls and finding.finding not in unjudged:
                yield FindingChange(change, finding, urls)
