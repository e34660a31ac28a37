"""Find the section, topic or sub-site that a user names."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from sitegrove.analysis.trees import children_of, subtree
from sitegrove.output.exports.part import Part, Steps, section_paths, topic_paths
from sitegrove.output.outline import subsite_rows
from sitegrove.results import Snapshot
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.typed import find_page


def choose_part(
    snapshot: Snapshot,
    section: str | None = None,
    topic: str | None = None,
    subsite: str | None = None,
) -> Part:
    """The pages that lie in all that is named, each with everything under it."""
    count = len(snapshot.capture.pages)
    chosen = np.ones(count, dtype=bool)
    for typed, pages_in in ((section, _section), (topic, _topic), (subsite, _subsite)):
        if typed is not None:
            chosen &= np.isin(np.arange(count), pages_in(snapshot, typed.strip()))
    if not chosen.any():
        raise SitegroveError(f"No page of {snapshot.site} lies in the part that was named.")
    return Part(snapshot, chosen)


def find_section(snapshot: Snapshot, typed: str) -> int:
    """The number of the section with a title, a path of titles or an address."""
    number, top = _top(snapshot, typed.strip())
    if number is None and (number := snapshot.analysis.sections.headed_by().get(top)) is None:
        raise SitegroveError(f"The page {typed!r} heads no section. `sitegrove tree` lists them.")
    return number


def _section(snapshot: Snapshot, typed: str) -> list[int]:
    """Any page heads a subtree, even if it is no center."""
    number, top = _top(snapshot, typed)
    if number is None:
        return subtree(children_of(snapshot.analysis.tree.parent), top)
    sections = snapshot.analysis.sections
    parent = np.array([section.parent for section in sections.sections], dtype=np.int32)
    inside = np.isin(sections.section, subtree(children_of(parent), number))
    pages: list[int] = np.flatnonzero(inside).tolist()
    return pages


def _top(snapshot: Snapshot, typed: str) -> tuple[int | None, int]:
    """The section that has the typed name, if one has; and its page, or the typed page."""
    sections, pages = snapshot.analysis.sections.sections, snapshot.capture.pages
    paths = [path or (sections[0].title,) for path in section_paths(snapshot)]
    named = _named(paths, typed)
    top = sections[named[0]].page if len(named) == 1 else find_page(snapshot.capture, typed)
    if top is None or not typed:
        ways = [
            " > ".join(paths[n]) if sections[n].groups else pages[sections[n].page].url
            for n in named
        ]
        raise _not_one(snapshot, "section", typed, ways, paths, "tree")
    return named[0] if len(named) == 1 else None, top


def _topic(snapshot: Snapshot, typed: str) -> list[int]:
    forest, paths = snapshot.analysis.forest, topic_paths(snapshot)
    named = _named(paths, typed)
    if not named and typed:
        page = find_page(snapshot.capture, typed)
        named = [
            n for n, t in enumerate(forest.topics) if typed in (t.url, str(n)) or t.page == page
        ]
    if len(named) != 1:
        ways = [forest.topics[n].url or " > ".join(paths[n]) for n in named]
        raise _not_one(snapshot, "topic", typed, ways, paths, "topics")
    parent = np.array([topic.parent for topic in forest.topics], dtype=np.int32)
    topics = set(subtree(children_of(parent), named[0]))
    filed = [page for page, topic in forest.filed if topic in topics]
    return filed + [forest.topics[n].page for n in topics]


def _subsite(snapshot: Snapshot, typed: str) -> list[int]:
    subsites, pages = snapshot.analysis.subjects.subsites, snapshot.capture.pages
    names = [(row["title"],) for row in subsite_rows(snapshot)]
    page = find_page(snapshot.capture, typed) if typed else None
    named = (
        _named(names, typed)
        or [n for n, s in enumerate(subsites) if s.root == page]
        or _named([(s.domain,) for s in subsites], typed)
    )
    if len(named) != 1:
        urls = [pages[subsites[n].root].url for n in named]
        raise _not_one(snapshot, "sub-site", typed, urls, names, "subsites")
    return list(subsites[named[0]].pages)


def _named(paths: Sequence[Steps], typed: str) -> list[int]:
    """Those whose path is what was typed, else those whose path ends so."""

    def plain(text: str) -> str:
        return " > ".join(" ".join(step.split()) for step in text.casefold().split(">"))

    wanted, written = plain(typed), [plain(">".join(path)) for path in paths]
    whole = [n for n, path in enumerate(written) if path == wanted]
    return whole or [n for n, path in enumerate(written) if path.endswith(f" > {wanted}")]


def _not_one(
    snapshot: Snapshot, kind: str, typed: str, ways: list[str], paths: Sequence[Steps], command: str
) -> SitegroveError:
    if ways:
        listed = ", ".join(ways[:5]) + (", ..." if len(ways) > 5 else "")
        return SitegroveError(f"{len(ways)} {kind}s are called {typed!r}. Name one: {listed}")
    near = get_close_matches(typed[:200], [path[-1] for path in paths[:5000]], n=1)
    advice = f"Did you mean {near[0]!r}?" if near else f"`sitegrove {command}` lists them."
    return SitegroveError(f"{snapshot.site} has no {kind} {typed!r}. {advice}")
