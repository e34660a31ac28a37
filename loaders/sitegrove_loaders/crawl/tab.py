"""One page in the browser."""

from __future__ import annotations

import asyncio
import time
from collections import Counter
from contextlib import suppress
from importlib.resources import files

from playwright.async_api import Browser, Error, Page, Route

from sitegrove_loaders.crawl.answers import Answer
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.supplies import Supplies
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.media import media_type
from sitegrove_loaders.urls import ROUTE, browser_address, normalize

MAX_REQUESTS = 500  # for one page; an application without a bundler loads hundreds of modules

_NEEDED = ("script", "stylesheet", "xhr", "fetch")
_STEP_SECONDS = 0.1  # between two looks at the page
_QUIET_LOOKS = 3  # without a request or a change, after which a page counts as done
_QUIET_LOOKS_IF_BLANK = 15  # its scripts may be waiting for a timer
_MOST_LOOKS = 50  # for a page that never stops changing
_MOST_POLLS = 30  # of one path; a page that asks for news without end would never be still
_READ_DOCUMENT = files(__package__).joinpath("document.js").read_text("utf-8")


class Tab:
    def __init__(self, supplies: Supplies, answer: Answer) -> None:
        self._supplies = supplies
        self._answer = answer
        self._shown = False
        self._requests = 0
        self._paths: Counter[str] = Counter()
        self._waiting = 0  # requests under way, which the pace may stretch
        self._failure: SitegroveError | None = None
        self.moved_to: str | None = None

    async def load(self, browser: Browser, options: CrawlOptions) -> bytes:
        """The document once it is still. Raises `TimeoutError` if its scripts never let go."""
        # A context for each page: what one page stores cannot change how the next one looks.
        context = await browser.new_context(
            user_agent=options.user_agent, service_workers="block", accept_downloads=False
        )
        try:
            await context.route("**/*", self._serve)
            page = await context.new_page()
            address = browser_address(self._answer.url)
            await page.goto(address, wait_until="commit", timeout=options.timeout * 1000)
            return (await self._settle(page, options.timeout)).encode(errors="replace")
        finally:
            with suppress(Error):
                await context.close()

    async def _settle(self, page: Page, timeout: float) -> str:
        """Patience counts in looks at the page, so a busy machine gives its scripts more time."""
        looks, quiet, spent = 0, 0, 0.0
        state: tuple[str, int] | None = None
        while True:
            started = time.monotonic()
            await asyncio.sleep(_STEP_SECONDS)
            if self._failure:
                raise self._failure
            if self._waiting:
                continue
            reading = page.evaluate(_READ_DOCUMENT, ROUTE)
            parsed, is_blank, text = await asyncio.wait_for(reading, timeout)
            looks, spent = looks + 1, spent + time.monotonic() - started
            is_still = parsed and state == (text, self._requests) and not self._waiting
            state, quiet = (text, self._requests), quiet + 1 if is_still else 0
            is_late = spent > _MOST_LOOKS * _STEP_SECONDS + timeout
            is_done = quiet >= (_QUIET_LOOKS_IF_BLANK if is_blank else _QUIET_LOOKS)
            if self.moved_to or is_done or (parsed and (looks >= _MOST_LOOKS or is_late)):
                return str(text)
            if is_late:
                raise TimeoutError

    async def _serve(self, route: Route) -> None:
        with suppress(Error):  # the page may be closed by now
            request = route.request
            if request.is_navigation_request():
                await self._navigate(route)
                return
            answer = None
            needed = request.resource_type in _NEEDED and request.method == "GET"
            if needed and self._requests < MAX_REQUESTS and (url := normalize(request.url)):
                answer = await self._fetch(url, request.headers)
            if answer is None:
                await route.abort()
                return
            # Left without this header, Playwright would let any page read any host's answer.
            readers = answer.headers.get("access-control-allow-origin", "null")
            headers = {"content-type": answer.content_type, "access-control-allow-origin": readers}
            if credentials := answer.headers.get("access-control-allow-credentials"):
                headers["access-control-allow-credentials"] = credentials
            await route.fulfill(status=answer.status, headers=headers, body=answer.body)

    async def _fetch(self, url: str, headers: dict[str, str]) -> Answer | None:
        self._requests += 1
        self._paths[path := url.partition("?")[0]] += 1
        if self._paths[path] > _MOST_POLLS:
            return None
        self._waiting += 1
        try:
            return await asyncio.shield(asyncio.wrap_future(self._supplies.get(url, headers)))
        except SitegroveError as error:  # a full disk ends the crawl, not just this request
            self._failure = error
            return None
        finally:
            self._waiting -= 1

    async def _navigate(self, route: Route) -> None:
        if not self._shown:
            self._shown = True
            content_type = self._answer.content_type
            content_type = content_type if media_type(content_type) else "text/html"
            await route.fulfill(content_type=content_type, body=self._answer.body)
            return
        request = route.request
        if request.frame.parent_frame is None and request.method == "GET":
            self.moved_to = self.moved_to or normalize(request.url)
        await route.fulfill(
            status=204
        )  # the browser stays where it is; frames are crawled as pages
