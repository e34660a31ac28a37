"""Trees and roles. Arrays and tuples have an entry for each page, and -1 means none."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from sitegrove.results.arrays import Flags, Floats, Ints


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
    """The root or a center page, with everything under it in the logical tree."""

    page: int
    title: str
    parent: int  # a lower number in `Sections.sections`; -1 for the root's
    pages: int  # in the whole subtree


@dataclass(frozen=True, eq=False)
class Sections:
    sections: tuple[Section, ...]
    section: Ints  # each page's innermost section; a center is in its own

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
