"""What the search for copies knows of a site."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from sitegrove_loaders.capture.link_log import LinkLog
from sitegrove_loaders.records import Head, Origin


@dataclass(frozen=True)
class Parsed:
    """Parsed pages, numbered as in `links`."""

    origin: Origin
    urls: Sequence[str]
    heads: Sequence[Head]
    order: Sequence[int]  # the pages that may be merged, in URL order
    lines: Callable[[int], Sequence[str]]  # a page's text, with the site's template still in
    links: LinkLog
    listed: Collection[str]  # in a sitemap
    leads_to: Callable[[str], str]  # an address's end, after redirects

    @cached_property
    def link_urls(self) -> list[str]:
        """What the links' targets number."""
        return list(self.links.urls)
