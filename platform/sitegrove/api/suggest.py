"""Links that a site could add, and changes to its structure."""

from __future__ import annotations

from typing import Any

from sitegrove.advice.suggestions import find_suggestions
from sitegrove.api.connect import read_site, silent
from sitegrove.output.advice import as_plain
from sitegrove.results.audit import Suggestions
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Progress
from sitegrove_loaders.typed import find_page


def suggest(
    site: str, *, to: str | None = None, progress: Progress = silent
) -> dict[str, list[dict[str, Any]]]:
    """The `links` to add, the best first, and changes to the `structure`.

    With `to`, a page's URL or path, there are only links to that page.
    """
    found: dict[str, list[dict[str, Any]]] = as_plain(read_suggestions(site, to, progress))
    return found


def read_suggestions(site: str, to: str | None, progress: Progress) -> Suggestions:
    progress("Reading the site")
    snapshot = read_site(site, texts=True)
    target = None if to is None else find_page(snapshot.capture, to)
    if to is not None and target is None:
        raise SitegroveError(f"{site} has no page {to!r}.")
    if target is not None and (why := snapshot.capture.pages[target].unindexable):
        raise SitegroveError(f"Links to {to} would be wasted, since it is not indexable: {why}.")
    progress("Comparing the pages")
    return find_suggestions(snapshot, target)
