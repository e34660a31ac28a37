"""How the links to each page changed, and the links that broke."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sitegrove.analysis.metrics import click_depths
from sitegrove.compare.evidence import Pair
from sitegrove.compare.fields import FieldChange
from sitegrove.compare.match import Match
from sitegrove.compare.sides import Side
from sitegrove_loaders.capture.facts import Resource, Rows
from sitegrove_loaders.records import State


@dataclass(frozen=True, slots=True)
class BrokenLink:
    resource: Resource  # of the new snapshot
    sources: tuple[int, ...]


def link_changes(match: Match) -> Iterator[FieldChange]:
    """Click depth and linking pages, where more has changed than which pages could be read."""
    if match.is_upgrade:  # it changes which links count, and which pages are copies
        return
    old, new, judged = match.old, match.new, _judged_links(match)
    before, after = (side.snapshot.analysis.metrics.click_depth.tolist() for side in (old, new))
    expected = before
    if match.pairing.unknown:
        ends = judged["source"], judged["target"]
        expected = click_depths(len(old.pages), old.capture.root, *ends).tolist()
    for pair in match.pairing.pairs:
        if (depth := after[pair.new]) not in (before[pair.old], expected[pair.old]):
            was, now = (None if n < 0 else n for n in (before[pair.old], depth))
            yield FieldChange(pair, "click_depth", was, now, harms=depth < 0)

    # Each page that comes or goes brings the menu's links with it, which is no news of theirs.
    links = new.capture.page_links
    telling = (
        _links_in(old, judged[~judged["template"] | np.isin(judged["source"], [*match.became])]),
        _links_in(new, links[~links["template"] | ~np.isin(links["source"], match.added)]),
    )
    before, after = (_links_in(side, side.capture.page_links) for side in (old, new))
    for pair in match.pairing.pairs:
        if telling[0][pair.old] != telling[1][pair.new] and before[pair.old] != after[pair.new]:
            yield FieldChange(pair, "links_in", before[pair.old], after[pair.new])


def unlinked_pages(match: Match) -> tuple[Pair, ...]:
    """Pages that lost their last link."""
    before = _links_in(match.old, _judged_links(match))
    unlinked = match.new.snapshot.analysis.tree.unlinked
    return tuple(pair for pair in match.pairing.pairs if unlinked[pair.new] and before[pair.old])


def newly_broken(match: Match) -> tuple[BrokenLink, ...]:
    """Linked addresses that fail now, and did not before. The most linked come first."""
    old, capture = match.old, match.new.capture
    pages = set(old.paths)

    def has_broken(resource: Resource) -> bool:
        path = match.new.path_of(resource.url)
        if not capture.origin.checks_links:  # in a folder, only a file that went is known to fail
            is_absent = resource.state is State.NOT_FETCHED and not capture.origin.partial
            return is_absent and path in pages
        earlier = old.resources.get(path)
        if earlier and (earlier.broken or earlier.state in (State.BLOCKED, State.NOT_FETCHED)):
            return False
        return resource.broken and not (match.is_upgrade and resource.status == 200)

    first = len(capture.pages)
    sources: dict[int, dict[int, None]] = {}
    broken = [first + n for n, resource in enumerate(capture.resources) if has_broken(resource)]
    links = capture.links[np.isin(capture.links["target"], broken)]
    for source, target in links[["source", "target"]].tolist():
        sources.setdefault(target, {})[source] = None
    found = (BrokenLink(capture.resources[n - first], tuple(sources[n])) for n in sorted(sources))
    return tuple(sorted(found, key=lambda link: -len(link.sources)))


def _judged_links(match: Match) -> Rows:
    """The old links that the new snapshot would show, if they were still there."""
    unseen = [*match.pairing.unknown]
    if match.is_upgrade:
        unseen += [*match.copies, *(p.old for p in match.pairing.pairs if match.has_same_html(p))]
    links = match.old.capture.page_links
    return links[~np.isin(links["source"], unseen)] if unseen else links


def _links_in(side: Side, links: Rows) -> list[int]:
    """How many pages link to each. A page may have several kinds of link to another, in a row."""
    is_first = np.ones(len(links), dtype=bool)
    is_first[1:] = (np.diff(links["source"]) != 0) | (np.diff(links["target"]) != 0)
    counts: list[int] = np.bincount(links["target"][is_first], minlength=len(side.pages)).tolist()
    return counts
