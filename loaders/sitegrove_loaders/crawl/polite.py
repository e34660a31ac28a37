"""Polite requests: robots.txt, pace and retries."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping
from dataclasses import replace

from sitegrove_loaders.crawl.answers import BARRED, MAX_REDIRECTS, OUT_OF_TIME, Answer
from sitegrove_loaders.crawl.fetch import Fetcher, FetchError, Wanted
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.pace import Pace
from sitegrove_loaders.crawl.robots import MAX_ROBOTS_BYTES, Robots
from sitegrove_loaders.crawl.routes import Routes
from sitegrove_loaders.media import status_text
from sitegrove_loaders.records import MAX_PAGE_BYTES, Miss, State
from sitegrove_loaders.urls import origin_of, resolve

MAX_WAIT = 60  # seconds of Retry-After or Crawl-delay

PAGE = Wanted(MAX_PAGE_BYTES, html_only=True)
BUSY = frozenset({408, 429, 502, 503, 504})

_ROBOTS_SECONDS = 86_400  # RFC 9309, 2.4
_WAITS = (0.25, 1.0, 2.0, 4.0)  # before each further try


class PoliteClient:
    """Its requests share one pace. Several threads may use it."""

    def __init__(self, routes: Routes, options: CrawlOptions) -> None:
        self.routes = routes
        self.options = options
        self.pace = Pace(options.delay, options.max_time)
        self._fetcher = Fetcher(routes, options.timeout)
        self._robots: dict[str, tuple[Robots | Miss, float]] = {}
        self._robots_lock = threading.Lock()

    def refusal(self, url: str) -> Miss | None:
        """Why robots.txt keeps the crawl from an address, if it does."""
        if self.options.ignore_robots:
            return None
        robots = self.robots(url)
        if isinstance(robots, Miss):
            return replace(robots, url=url, status=None)
        return None if robots.allows(url) else Miss(url, State.BLOCKED, BARRED)

    def is_barred(self, url: str) -> bool:
        """Whether rules that are already known bar an address."""
        robots, _ = self._robots.get(origin_of(url), (None, 0))
        barred = isinstance(robots, Robots) and not robots.allows(url)
        return barred and not self.options.ignore_robots

    def robots(self, url: str) -> Robots | Miss:
        """The rules for an address's origin, or why they cannot be had, which bars everything."""
        origin = origin_of(url)
        robots, expiry = self._robots.get(origin, (None, 0.0))
        if robots is None or time.monotonic() > expiry:
            with self._robots_lock:
                robots, expiry = self._robots.get(origin, (None, 0.0))
                if robots is None or time.monotonic() > expiry:
                    fresh = self._read_robots(f"{origin}/robots.txt")
                    robots = robots if robots and isinstance(fresh, Miss) else fresh
                    self._robots[origin] = robots, time.monotonic() + _ROBOTS_SECONDS
        return robots

    def _read_robots(self, url: str) -> Robots | Miss:
        address: str | None = url
        content = b""
        for _ in range(MAX_REDIRECTS // 2):  # RFC 9309, 2.3.1.2: five or more, to any host
            if address is None:
                break
            answer = self._robots_answer(address)
            if isinstance(answer, Miss):
                failed = answer.state is State.FAILED
                return (
                    replace(answer, reason=f"{answer.reason} (for robots.txt)")
                    if failed
                    else answer
                )
            if answer.status >= 500 or answer.status == 429:
                reason = f"robots.txt answers {status_text(answer.status)}, which bars every page"
                return Miss(url, State.BLOCKED, reason)
            content = answer.body if answer.whole else answer.body.rpartition(b"\n")[0]
            address = resolve(address, answer.location) if answer.location else None
        robots = Robots(content, self.options.user_agent)
        if not self.options.ignore_robots:
            if robots.delay > max(MAX_WAIT, self.options.delay):
                reason = f"robots.txt asks for {robots.delay:g} s between requests"
                return Miss(url, State.BLOCKED, f"{reason}; --delay {robots.delay:g} accepts that")
            self.pace.delay = max(self.pace.delay, robots.delay)
        return robots

    def _robots_answer(self, url: str) -> Answer | Miss:
        return self.ask(url, Wanted(MAX_ROBOTS_BYTES), {})

    def ask(self, url: str, wanted: Wanted, headers: Mapping[str, str]) -> Answer | Miss:
        """The answer at an address, whatever `refusal` says of it."""
        tried = 0
        while self.pace.take_turn():
            started = time.monotonic()
            outcome: Answer | Miss
            try:
                outcome = self._fetcher.get(url, wanted, headers)
            except FetchError as error:
                outcome, retries = Miss(url, error.state, str(error)), error.retries
                if tried == 1:  # a single failure is mostly an idle connection that was closed
                    self.pace.note_trouble(started)
            else:
                retries = self._heed(outcome, started, tried)
            if tried >= retries:
                return outcome
            self.pace.sleep(_WAITS[tried])
            tried += 1
        return Miss(url, State.NOT_FETCHED, OUT_OF_TIME)

    def _heed(self, answer: Answer, started: float, tried: int) -> int:
        """Slow down as an answer asks. Returns how many further tries it is worth."""
        if answer.status < 400 or answer.status == 404:
            self.pace.note_answer(time.monotonic() - started)
            return 0
        asked = answer.retry_after
        if asked is None and answer.status < 500 and answer.status not in BUSY:
            return 0
        if not tried or answer.status == 429:
            self.pace.note_trouble(started, severe=answer.status in BUSY)
        if asked is None:
            return 3 if answer.status in BUSY else 1
        if asked > MAX_WAIT:
            return 0
        self.pace.pause(asked)
        return 4 if asked <= 5 else 1
