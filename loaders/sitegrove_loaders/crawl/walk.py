"""The walk over a site: what to follow, what to leave, and a record for every address met."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from typing import Protocol

from sitegrove_loaders.crawl.actions import Evidence, Links, doubtful_kind, why_it_acts
from sitegrove_loaders.crawl.answers import BARRED, MAX_REDIRECTS
from sitegrove_loaders.crawl.frontier import Frontier, Job, Visit
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.outline import Outline
from sitegrove_loaders.crawl.traps import Traps
from sitegrove_loaders.records import Cause, Miss, Page, Redirect, Scope, Sink, State
from sitegrove_loaders.urls import MAX_URL_LENGTH, in_scope, twin_key
from sitegrove_loaders.words.stand_ins import names_sign_in

MAX_REPEATS = 12  # of one step in a path
TOO_DEEP = "beyond --max-depth"
CAPPED = "beyond --max-pages"

_ECHO = "a relative link on a page that repeats itself at ever deeper paths"
_MOST_AHEAD = 512
_NO_VIEW = (204, 205, 405)  # a command was done, or wants another method
_ENCODED_CLIMB = re.compile(r"(?:/|%2F|%5C)\.\.(?:%2F|%5C|;)|(?:%2F|%5C)\.\.(?:/|$)")


class Visitor(Protocol):
    """Does visits, and gives back their results in the order of `add`."""

    def __len__(self) -> int: ...
    def add(self, visit: Visit) -> None: ...
    def next(self) -> Job: ...


class Walk:
    """Decides from results alone, taken in a fixed order, so the same site gives the same pages."""

    def __init__(self, scope: Scope, options: CrawlOptions, sink: Sink, logged_in: bool) -> None:
        self.scope = scope
        self.trapped: Counter[str] = Counter()  # addresses left, by their kind's pattern
        self.frontier = Frontier(options)
        self.pages = 0
        self._options = options
        self._sink = sink
        self._include = [re.compile(pattern) for pattern in options.include]
        self._exclude = [re.compile(pattern) for pattern in options.exclude]
        self._allow = [re.compile(pattern) for pattern in options.allow]
        self._logged_in = logged_in
        self._traps = Traps()
        self._wanted: set[str] = set()  # listed in a sitemap, so in no trap
        self._acting: dict[str, str] = {}  # the reason
        self._scripted: dict[str, str] = {}  # the same, unless another link is plain
        self._outline = Outline(self.frontier) if options.order == "topics" else None
        self._redirected: deque[Visit] = deque()
        self._left: dict[str, str] = {}  # the reason, unless the address is reached after all

    def add_seed(self, url: str) -> None:
        if self.admits(url):
            self.frontier.offer(Visit(url))

    def add_listed(self, url: str) -> None:
        if self._options.max_depth is not None:
            self._left.setdefault(url, TOO_DEEP)
        elif self.admits(url):
            self._wanted.add(url)
            self.frontier.offer_listed(url)

    def run(self, visitor: Visitor) -> Iterator[Page | Redirect | Miss]:
        """Walk until nothing is left or the cap is reached, yielding each visit's result."""
        while True:
            room = min(self._ahead(), self._options.max_pages - self.pages)
            while len(visitor) < room and (visit := self._next_visit(len(visitor))):
                visitor.add(visit)
            if not len(visitor):
                return
            job = visitor.next()
            assert job.record is not None
            if isinstance(job.record, Redirect):
                self._follow(job.visit, job.record)
            else:
                self._report_hops(job.visit.hops, job.visit.url)
                self._sink(job.record)
                if isinstance(job.record, Page):
                    self.pages += 1
                    self._expand(job, job.record)
                else:
                    if job.record.status in _NO_VIEW:
                        self._traps.bounce(job.visit.asked)
                    self._traps.forget(job.visit.asked)
            yield job.record

    def finish(self, is_barred: Callable[[str], bool]) -> None:
        """Give a record to each address that was met and not visited."""
        waiting = dict.fromkeys(self.frontier.leftovers(), CAPPED)
        for visit in self._redirected:
            self._report_hops(visit.hops, visit.url)
            waiting[visit.url] = CAPPED
        causes = dict.fromkeys(self._scripted | self._acting, Cause.ACTION)
        for url, pattern in self._traps.left():
            waiting[url] = f"addresses like {pattern} brought nothing new" if pattern else CAPPED
            if pattern:
                causes[url] = Cause.TRAP
                self.trapped[pattern] += 1
        left = self._left | self._scripted | self._acting
        left = {url: why for url, why in left.items() if url not in self.frontier.known}
        for url, reason in (left | waiting).items():
            if is_barred(url):
                self._sink(Miss(url, State.BLOCKED, BARRED))
            else:
                self._sink(Miss(url, State.NOT_FETCHED, reason, None, causes.get(url, Cause.NONE)))

    def _ahead(self) -> int:
        """How many visits may be under way: enough to ride out a slow page or a busy parser."""
        if self._options.order == "breadth":
            return _MOST_AHEAD
        # In the other orders each result changes what comes next, most of all at first.
        return max(2 * self._options.concurrency, min(_MOST_AHEAD, self.pages // 8))

    def _next_visit(self, under_way: int) -> Visit | None:
        if self._redirected:
            return self._redirected.popleft()
        traps = self._traps
        while visit := traps.released.popleft() if traps.released else self.frontier.pop(under_way):
            if visit.url in self._wanted or self._is_allowed(visit.url):
                traps.free(visit.url)
            if traps.admits(visit):
                return visit
        return None

    def _expand(self, job: Job, page: Page) -> None:
        visit, frontier, head = job.visit, self.frontier, page.head
        if page.refresh and page.refresh not in frontier.known and self.admits(page.refresh):
            # A stub is no click: its target stands in its place.
            frontier.offer(Visit(page.refresh, visit.depth), page.url)
        urls = [link.url for link in page.links]
        urls += filter(None, (*head.named_urls, job.refresh[1]))
        new = self._admitted(page, urls)
        if visit.depth == self._options.max_depth:
            self._left |= dict.fromkeys(new, TOO_DEEP)
            new = []
        digest = page.signs.looks
        copies = visit.copies + 1 if digest and digest == visit.digest else 0
        if copies + bool(page.signs.suspicion) >= 2:
            # A server that answers any path alike turns each relative link into a new one.
            deeper = {url: _ECHO for url in new if url.count("/") > page.url.count("/")}
            self._left |= deeper
            new = [url for url in new if url not in deeper]
        commands = {url: pattern for url in new if (pattern := doubtful_kind(url))}
        self._traps.learn(visit.asked, page, new, frontier.known, commands)
        scores = self._outline.promises(page, new) if self._outline else {}
        for url in new:
            onward = Visit(url, visit.depth + 1, (), digest, copies)
            frontier.offer(onward, page.url, scores.get(url, 0.0))
        for url, promise in scores.items():
            frontier.promote(url, promise)

    def _admitted(self, page: Page, urls: list[str]) -> list[str]:
        """Those of a page's addresses that are new, and may be fetched."""
        known, acting = self.frontier.known, self._acting
        new = [url for url in dict.fromkeys(urls) if url not in known and url not in acting]
        new = [url for url in new if self._is_in_bounds(url) and not self._traps.is_repeat(url)]
        links = Links(page, set(new))
        return [url for url in new if not self._acts(url, links.evidence(url))]

    def admits(self, url: str) -> bool:
        """Whether an address may be fetched, as far as the address alone shows."""
        return self._is_in_bounds(url) and not self._acts(url, Evidence())

    def _is_in_bounds(self, url: str) -> bool:
        if not in_scope(self.scope, url) or len(url) > MAX_URL_LENGTH:
            return False
        if reason := self._objection(url):
            self._left[url] = reason
        return not reason

    def _acts(self, url: str, evidence: Evidence) -> bool:
        reason = why_it_acts(url, evidence, self._logged_in)
        if not reason or url in self._wanted or self._is_allowed(url):
            return False
        # Markup only says what a script would do, and a plain link elsewhere may show a page there.
        is_sure = not evidence.scripted or why_it_acts(url, evidence._replace(scripted=False))
        (self._acting if is_sure else self._scripted)[url] = reason
        return True

    def _is_allowed(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self._allow)

    def _objection(self, url: str) -> str | None:
        if any(pattern.search(url) for pattern in self._exclude):
            return "matches --exclude"
        if self._include and not any(pattern.search(url) for pattern in self._include):
            return "matches no --include"
        path = url.partition("?")[0]
        if ".." in path and _ENCODED_CLIMB.search(path):
            return "a server may read its path as leaving the site's folder"
        if path.count("/") > MAX_REPEATS and max(Counter(path.split("/")).values()) > MAX_REPEATS:
            return f"its path repeats a step more than {MAX_REPEATS} times"
        return None

    def _follow(self, visit: Visit, hop: Redirect) -> None:
        hops = (*visit.hops, hop)
        is_respelled = twin_key(hop.target) == twin_key(hop.url)
        if not is_respelled and (hop.target in self.frontier.known or names_sign_in(hop.target)):
            self._traps.bounce(visit.asked)
        # A chain may pass an address twice, since a hop can set a cookie and send us back.
        passes = sum(earlier.url == hop.target for earlier in hops)
        if passes > 1 or len(hops) > MAX_REDIRECTS:
            reason = "redirect loop" if passes else f"more than {MAX_REDIRECTS} redirects"
            self._sink(Miss(hops[0].url, State.FAILED, reason, hops[0].status))
            self._report_hops(hops, hops[0].url)
        elif passes or self._claims(hop.target):
            self._redirected.append(visit._replace(url=hop.target, hops=hops))
            return
        else:
            self._report_hops(hops)
        self._traps.forget(visit.asked)

    def _claims(self, target: str) -> bool:
        """Whether to go where a redirect leads. A trap's address that it names is wanted."""
        if target in self._acting or not self.admits(target):
            return False
        self._traps.free(target)
        return self.frontier.claim(target)

    def _report_hops(self, hops: tuple[Redirect, ...], end: str = "") -> None:
        for hop in {hop.url: hop for hop in hops if hop.url != end}.values():
            self._sink(hop)
