"""A page's candidate breadcrumb trails."""

from __future__ import annotations

from collections.abc import Sequence

from sitegrove_loaders.parse.trails.declared import Element, Resolve, declared_trails
from sitegrove_loaders.records import Crumb, Trail


def find_trails(
    root: Element, url: str, resolve: Resolve, title: str, heading: str, selector: str | None
) -> tuple[Trail, ...]:
    """The few likeliest trails of a page."""
    trails = list(declared_trails(root, resolve))[:4]
    for element in root.iter("div", "nav", "ol", "ul", "p"):
        if "crumb" in element.get("class", "") + element.get("id", ""):
            links = element.iter("a")
            crumbs = [
                Crumb("".join(a.itertext()).strip(), resolve(a.get("href", ""))) for a in links
            ]
            if crumbs:
                trails.append(Trail(tuple(crumbs), "visible", 0.9, 1))
                break
    return tuple(trails)


def best_trail(trails: Sequence[Trail]) -> Trail | None:
    """The trail of a page that is read without its site."""
    return max((t for t in trails if t.score >= 0.5), key=lambda t: t.score, default=None)
