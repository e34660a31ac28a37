"""Titles without the site's name, which a template puts before or after each."""

from __future__ import annotations

import re
from collections import Counter

from sitegrove_loaders.capture.facts import Capture, PageFacts

_SEPARATOR = re.compile(r"\s+[-|–—·•»›:/]+\s+|:\s+|\s*[|｜]\s*|(?<=[^\x00-\x7f])[-_]+")
# The end of a title is the site's name if this share of the titles has it, and this many.
_SITE_NAME_SHARE, _SITE_NAME_PAGES = 0.3, 3


class TitleFrame:
    """The starts and ends that many of a site's titles share."""

    def __init__(self, capture: Capture) -> None:
        titles = [page.head.title for page in capture.pages]
        cuts = [(title, cut) for title in titles for cut in _SEPARATOR.finditer(title)]
        self._starts = Counter(title[: cut.start()] for title, cut in cuts)
        self._ends = Counter(title[cut.end() :] for title, cut in cuts)
        self._wholes = Counter(titles)
        self._least = max(_SITE_NAME_PAGES, _SITE_NAME_SHARE * len(titles))

    @staticmethod
    def parts(title: str) -> list[str]:
        return _SEPARATOR.split(title)

    def short(self, page: PageFacts) -> str:
        """The title without the site's name; the heading or the file name if nothing is left."""
        title = page.head.title
        if self._wholes[title] >= self._least:
            name = page.head.heading
        else:
            cuts = [cut.span() for cut in _SEPARATOR.finditer(title)]
            firsts = (end for start, end in cuts if self._starts[title[:start]] >= self._least)
            lasts = (start for start, end in cuts if self._ends[title[end:]] >= self._least)
            name = title[max(firsts, default=0) : min(lasts, default=None)]
        return name or title or page.url.rstrip("/").rpartition("/")[2]

    def site_name(self, home_title: str) -> str:
        """The commonest shared part, or "". The home page's title tells a name from a slogan."""
        shared = [
            (count, text)
            for counts in (self._ends, self._starts, self._wholes)
            for text, count in counts.most_common(3)
            if text and count >= self._least
        ]
        most = max((count for count, _ in shared), default=0)
        parts = [part for count, text in shared if 2 * count > most for part in self.parts(text)]
        at_home = [part for part in parts if part in home_title]
        is_everywhere = 2 * most > self._wholes.total()  # or it may name the largest section
        return min(at_home, key=len, default=parts[0] if is_everywhere else "")
