"""A stored site's trees, sub-sites and single pages."""

from __future__ import annotations

from sitegrove.api.connect import read_site
from sitegrove.output.explanation import Explanation, explain_page
from sitegrove.output.outline import (
    SubSiteRow,
    TopicRow,
    TreeRow,
    subsite_rows,
    topic_rows,
    tree_rows,
)
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.typed import find_page


def tree(site: str, *, depth: int | None = None, pages: bool = False) -> list[TreeRow]:
    """The logical tree in reading order: its sections, or with `pages` every page."""
    return tree_rows(read_site(site), depth, pages)


def topics(site: str, *, depth: int | None = None) -> list[TopicRow]:
    """The topic forest in reading order."""
    return topic_rows(read_site(site), depth)


def subsites(site: str) -> list[SubSiteRow]:
    """The sub-sites, largest first."""
    return subsite_rows(read_site(site))


def explain(site: str, url: str) -> Explanation:
    """A page's place, and the evidence for it. `url` may be a path."""
    snapshot = read_site(site)
    if (page := find_page(snapshot.capture, url)) is None:
        last_step = url.rstrip("/").rpartition("/")[2].lower()
        alike = (p.url for p in snapshot.capture.pages if last_step in p.url.lower())
        hint = f" Did you mean {near}?" if (near := next(alike, None)) else ""
        raise SitegroveError(f"{site} has no page {url}.{hint}")
    return explain_page(snapshot, page)
