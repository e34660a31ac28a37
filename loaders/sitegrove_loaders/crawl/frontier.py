"""Which address comes next. The choice depends on what has been offered, never on timing."""

from __future__ import annotations

import heapq
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sitegrove_loaders.crawl.options import MAX_CONCURRENCY, CrawlOptions
from sitegrove_loaders.records import Miss, Page, Redirect

_NUMBER = re.compile(r"\d+")
_LISTED_TIER = 1
_EARLY_SHARE = 16  # one page in so many of the cap may be fetched before its tier opens


class Visit(NamedTuple):
    """An address to fetch, and how the crawl came to it."""

    url: str
    depth: int = 0
    hops: tuple[Redirect, ...] = ()  # the redirects that led here
    digest: int = 0  # of the page that links here
    copies: int = 0  # how many pages before that one, in a row, looked the same

    @property
    def asked(self) -> str:
        """The address before any redirect."""
        return self.hops[0].url if self.hops else self.url


@dataclass(slots=True)
class Job:
    """A visit under way. It is done once it has a record."""

    visit: Visit
    record: Page | Redirect | Miss | None = None
    refresh: tuple[int, str | None] = (0, None)  # from the Refresh header
    live: bool = False  # the journal's answer does not count


class _Place(NamedTuple):
    """A visit in the queue. Places compare by these fields, and `offer` is never equal."""

    level: int
    tier: int
    rank: float
    offer: int
    visit: Visit


class Frontier:
    """The addresses that wait, in tiers. A tier opens only when those before it are done.

    Traps make endless addresses of one kind: a calendar's next month, one more filter. The more
    of a kind there are, the later its next one's tier, so a cap cuts traps and not the site.
    Within a tier, `order` decides. Under a depth cap, each depth is done before the next, so that
    an address's depth is that of its shortest path.

    Waiting for a tier's last pages would leave the connections idle. So a breadth-first crawl
    fills them from the next tier, with no more than a small share of the cap.
    """

    def __init__(self, options: CrawlOptions) -> None:
        self._order = options.order
        self._by_level = options.max_depth is not None
        # Addresses of a kind in the first tier. Filters can put half the square of this there.
        self._free = int(min(128, max(4, options.max_pages**0.5 / 4)))
        fills = options.order == "breadth" and not self._by_level
        self._early = options.max_pages // _EARLY_SHARE if fills else 0
        self._heap: list[_Place] = []
        self._waiting: dict[str, _Place] = {}
        self._listed: set[str] = set()  # waiting, and so far known only from a sitemap
        self._kinds: Counter[tuple[str, ...]] = Counter()
        self._offers = 0
        self._open = (0, 0)
        self.known: set[str] = set()  # offered or claimed: the test that each link gets

    def __len__(self) -> int:
        return len(self._waiting)

    def offer(self, visit: Visit, source: str = "", promise: float = 0.0) -> None:
        """Queue an address that the page at `source` links to, unless it is known."""
        if visit.url not in self.known:
            self.known.add(visit.url)
            self._listed.discard(visit.url)
            self._push(visit, self._tier(visit.url, source) if source else 0, promise)

    def offer_listed(self, url: str) -> None:
        """Queue an address from a sitemap. A link to it, if one is found, takes precedence."""
        if url not in self.known and url not in self._listed:
            self._listed.add(url)
            self._push(Visit(url, 1), _LISTED_TIER, 0.0)

    def is_waiting(self, url: str) -> bool:
        return url in self._waiting

    def promote(self, url: str, promise: float) -> None:
        """Move an address forward within its tier, if it waits and `promise` is higher."""
        place = self._waiting.get(url)
        if place and -promise < place.rank:
            self._push(place.visit, place.tier, promise)

    def claim(self, url: str) -> bool:
        """Take an address out of turn. False if it has been taken before."""
        if url in self.known and url not in self._waiting:
            return False
        self.known.add(url)
        self._waiting.pop(url, None)
        return True

    def pop(self, under_way: int) -> Visit | None:
        """The next visit, or None if the pages `under_way` could yet lead to a better one."""
        while self._heap:
            level, tier, _, _, visit = self._heap[0]
            if visit.url in self._waiting:
                if (level, tier) > self._open:
                    if not under_way:
                        self._open = level, tier
                    elif self._early and under_way < MAX_CONCURRENCY:
                        self._early -= 1
                    else:
                        return None
                heapq.heappop(self._heap)
                self.claim(visit.url)
                return visit
            heapq.heappop(self._heap)
        return None

    def leftovers(self) -> Iterator[str]:
        return iter(self._waiting)

    def _push(self, visit: Visit, tier: int, promise: float) -> None:
        self._offers += 1
        rank = {"breadth": visit.depth, "depth": -visit.depth, "topics": -promise}[self._order]
        level = visit.depth if self._by_level else 0
        place = self._waiting[visit.url] = _Place(level, tier, rank, self._offers, visit)
        heapq.heappush(self._heap, place)

    def _tier(self, url: str, source: str) -> int:
        path, _, query = url.partition("?")
        shape = _NUMBER.sub("0", path)
        if query:
            names = sorted({pair.partition("=")[0] for pair in query.split("&")})
            kind = ("query", shape, *names)
            if kind not in self._kinds:  # filters combine, and each combination is a new kind
                self._kinds[kind] = self._count("combinations", shape) - 1
            count = self._count(*kind)
        elif shape == _NUMBER.sub("0", source.partition("?")[0]):
            count = self._count("series", shape)
        elif len(steps := path.rstrip("/").split("/")) > 5 and self._is_reused(steps):
            count = self._count("filters", *steps[2:4])
        else:
            return 0
        return ((count - 1) // self._free).bit_length()

    def _is_reused(self, steps: list[str]) -> bool:
        """Filters in a path end alike in many places: /shop/red/large, /shop/blue/large."""
        return "." not in steps[-1] and self._count("ending", *steps[2:4], steps[-1]) > 2

    def _count(self, *kind: str) -> int:
        self._kinds[kind] += 1
        return self._kinds[kind]
