"""Trees and roles. Arrays and tuples have an entry for each page, and -1 means none."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from sitegrove.results.arrays import Flags, Floats, Ints

Groups = tuple[str, ...]  # the names of nested sections that have no page, outermost first


class Role(StrEnum):
    CENTER = "center"
    INDEX = "index"
    CONTENT = "content"
    REFERENCE = "reference"


@dataclass(frozen=True, eq=False)
class LogicalTree:
    """One parent for each page but the root, with the reasons."""

    parent: Ints
    confidence: Floats
    runner_up: Ints
    evidence: tuple[tuple[str, ...], ...]  # short codes, strongest first
    unlinked: Flags  # no other page links here
    # What the site's builders call each page. An older snapshot has none, or "" for each.
    names: tuple[str, ...] = ()
    groups: dict[int, Groups] = field(default_factory=dict)  # between a page and its parent
    # For each translation, its twin in the site's main language, or else the first of its twins.
    translation_of: dict[int, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Directory:
    url: str  # ends with a slash
    parent: int  # a lower number in `PageTree.directories`; -1 for the top
    page: int  # the page that stands for it (`dir/index.html` or `dir.html`), or -1


@dataclass(frozen=True, eq=False)
class PageTree:
    """Pages and directories by URL path."""

    directories: tuple[Directory, ...]
    directory: Ints  # where each page lies
    parent: Ints  # the page of the nearest directory above that has one; -1 for the root


@dataclass(frozen=True, slots=True)
class Section:
    """The root, a center or a group without a page, with everything under it in the logical tree.

    `page` and `groups` together identify it.
    """

    page: int  # its center; for a group, the parent page of the group's members
    title: str
    parent: int  # a lower number in `Sections.sections`; -1 for the root's
    pages: int  # in the whole subtree
    groups: Groups = ()  # for a group, the names from `page` down to itself

    @property
    def center(self) -> int | None:
        return None if self.groups else self.page


@dataclass(frozen=True, eq=False)
class Sections:
    sections: tuple[Section, ...]
    section: Ints  # each page's innermost section; a center is in its own

    def headed_by(self) -> dict[int, int]:
        """The number of the section that each center heads."""
        return {s.page: n for n, s in enumerate(self.sections) if not s.groups}

    def path(self, section: int, limit: int = 32) -> list[str]:
        """Titles from below the root down to a section; of a longer path, the last `limit`."""
        titles: list[str] = []
        while section > 0 and len(titles) < limit:
            titles.append(self.sections[section].title)
            section = self.sections[section].parent
        return titles[::-1]


@dataclass(frozen=True, eq=False)
class Metrics:
    """Each page's place in the link graph. The `content` ones ignore template links."""

    tree_depth: Ints
    click_depth: Ints  # -1 if no links lead there from the root
    content_depth: Ints
    pagerank: Floats
    content_pagerank: Floats
