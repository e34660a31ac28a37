"""For `--order topics`: which addresses promise most of a site's outline.

Any page of a topic names that topic in its trail. So the crawl wants one page of each kind of
address before a second of any, more of the kinds that have just shown something new, and the
pages that lead to other pages. Scores count in doublings: the 8th of a kind has -3.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import islice
from math import log2

from sitegrove_loaders.crawl.frontier import Frontier
from sitegrove_loaders.records import Page
from sitegrove_loaders.urls import folder_of, without_index_file

_SITE_MAP = re.compile(
    r"site[-_ ]?map|plan[- ]du[- ]site|mapa[- ](?:del?[- ]sitio|do[- ]site)|mappa[- ]del[- ]sito"
    r"|seitenübersicht|карта сайта|[网網]站地[图圖]|站点地图|サイトマップ|사이트맵",
    re.I,
)
_NUMBER = re.compile(r"\d+")
_NAME_PREFIX = re.compile(r"[^\W\d_]{2,12}_")

_SITE_MAP_PAGE = 10.0
_TOPIC_PAGE = 2.0  # named in a trail, or at the head of a nested list
_FOLDER_PAGE = 1.0
_WITH_QUERY = -3.0
_LIKE_A_FIND = 2.0  # of the same kind as a page whose trail had a new step
_LIKE_A_HUB = 0.0  # of the same kind as a page with several new links
_HUB_LINKS = 4
_FOLLOWERS = 4  # addresses that one good page moves forward


class Outline:
    """Scores addresses from the pages fetched so far. The higher, the sooner one is fetched."""

    def __init__(self, frontier: Frontier) -> None:
        self._frontier = frontier
        self._by_kind: defaultdict[str, deque[str]] = defaultdict(deque)
        self._met: Counter[str] = Counter()
        self._steps: set[str] = set()

    def promises(self, page: Page, new: Sequence[str]) -> dict[str, float]:
        """A score for each of a page's `new` addresses, and for others that it speaks for."""
        anchors = {link.url: link.anchor for link in reversed(page.links)} if new else {}
        scores = {url: self._first_score(url, anchors.get(url, "")) for url in new}
        steps = self._new_steps(page)
        raised: dict[str, float] = {}
        if steps or len(new) >= _HUB_LINKS:
            followers = islice(self._waiting_like(page.url, scores), _FOLLOWERS)
            raised = dict.fromkeys(followers, _LIKE_A_FIND if steps else _LIKE_A_HUB)
        links = page.links
        leaders = (
            links[k.under].url for k in links if k.under >= 0 and links[k.under].url != k.url
        )
        raised |= dict.fromkeys((*steps, *leaders), _TOPIC_PAGE)
        return scores | {url: max(score, scores.get(url, score)) for url, score in raised.items()}

    def _first_score(self, url: str, anchor: str) -> float:
        kind = _kind_of(url)
        self._by_kind[kind].append(url)
        self._met[kind] += 1
        return (
            _SITE_MAP_PAGE * bool(_SITE_MAP.search(f"{anchor} {url}"))
            + _FOLDER_PAGE * without_index_file(url).endswith("/")
            + _WITH_QUERY * ("?" in url)
            - log2(self._met[kind])
        )

    def _new_steps(self, page: Page) -> list[str]:
        trail = max(page.head.trails, key=lambda trail: trail.score, default=None)
        urls = [crumb.url for crumb in trail.crumbs if crumb.url] if trail else []
        steps = [url for url in urls if url != page.url and url not in self._steps]
        self._steps.update(steps)
        return steps

    def _waiting_like(self, url: str, new: dict[str, float]) -> Iterator[str]:
        alike = self._by_kind[_kind_of(url)]
        while alike:
            other = alike.popleft()
            if other in new or self._frontier.is_waiting(other):
                yield other


def _kind_of(url: str) -> str:
    """The folder, whatever its numbers, and in a flat site a prefix such as `list_`."""
    folder = folder_of(url)
    prefix = _NAME_PREFIX.match(url, len(folder))
    return _NUMBER.sub("0", folder) + (prefix[0] if prefix else "")
