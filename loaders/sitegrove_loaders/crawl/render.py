"""Pages as Chromium leaves them once their scripts have run.

The browser has no network of its own. It is handed the page that the crawl fetched, and whatever
that page asks for comes from `Supplies`.
"""

from __future__ import annotations

import asyncio
import os
import shutil
import threading
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from sitegrove_loaders.crawl.answers import OUT_OF_TIME, Answer
from sitegrove_loaders.crawl.client import Client
from sitegrove_loaders.crawl.supplies import Supplies
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import MAX_PAGE_BYTES, Miss, State

try:
    from playwright.async_api import Browser, Error, Playwright, async_playwright

    from sitegrove_loaders.crawl.tab import Tab
except ImportError:
    raise SitegroveError("--render needs Playwright. Install the `render` extra.") from None

MAX_TABS = 8

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_NO_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_CLOSING_SECONDS = 5

_Result = TypeVar("_Result")


def installed_chromium() -> str | None:
    """The program in SITEGROVE_CHROMIUM or on PATH. None means Playwright's own."""
    found = next(filter(None, map(shutil.which, _BROWSERS)), None)
    return os.environ.get("SITEGROVE_CHROMIUM") or found


class Renderer:
    """One browser, driven by an event loop in its own thread. Any thread may call `render`."""

    def __init__(self, client: Client, site_url: str) -> None:
        self._client = client
        self._supplies = Supplies(client, site_url)
        self._tabs = asyncio.Semaphore(MAX_TABS)
        self._launching = asyncio.Lock()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._unsandboxed = False
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._serve, name="render", daemon=True).start()
        try:
            self._run(self._running_browser())
        except BaseException:
            self.close()
            raise

    def render(self, answer: Answer) -> Answer | Miss:
        return self._run(self._render(answer))

    def close(self) -> None:
        self._client.pace.stop()
        self._supplies.close()
        with suppress(Exception):  # Ctrl-C reaches Playwright's driver too
            self._run(self._stop(), _CLOSING_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)

    def notes(self) -> list[str]:
        unsandboxed = "Chromium ran without its sandbox, which this account cannot start."
        return self._supplies.notes() + [unsandboxed] * self._unsandboxed

    def _serve(self) -> None:
        self._loop.run_forever()
        self._loop.close()

    def _run(self, work: Coroutine[Any, Any, _Result], seconds: float | None = None) -> _Result:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(seconds)

    async def _stop(self) -> None:
        if self._browser:
            await self._browser.close()
        if self._playwright:
            await self._playwright.stop()

    async def _running_browser(self) -> Browser:
        async with self._launching:
            self._playwright = self._playwright or await async_playwright().start()
            if not (self._browser and self._browser.is_connected()):
                self._browser = await self._launch(self._playwright)
            return self._browser

    async def _launch(self, playwright: Playwright) -> Browser:
        path = installed_chromium()
        for sandbox in (True, False):
            with suppress(Error):
                browser = await playwright.chromium.launch(
                    executable_path=path, args=_NO_NETWORK, chromium_sandbox=sandbox
                )
                self._unsandboxed = not sandbox
                return browser
        raise SitegroveError(
            f"--render cannot start {path or 'Chromium'}. Name a Chromium or Chrome in "
            "SITEGROVE_CHROMIUM, or run `playwright install chromium`."
        )

    async def _render(self, answer: Answer) -> Answer | Miss:
        pace, timeout = self._client.pace, self._client.options.timeout
        async with self._tabs:
            if pace.over:
                return Miss(answer.url, State.NOT_FETCHED, OUT_OF_TIME)
            tab = Tab(self._supplies, answer)
            try:
                document = await tab.load(await self._running_browser(), self._client.options)
            except (Error, TimeoutError):
                reason = f"its scripts crashed the page or did not end within {timeout:g} s"
                return Miss(answer.url, State.FAILED, reason, answer.status)
        if pace.over:  # some of its requests may have been refused
            return Miss(answer.url, State.NOT_FETCHED, OUT_OF_TIME)
        if len(document) > MAX_PAGE_BYTES:
            reason = f"larger than {MAX_PAGE_BYTES >> 20} MiB when rendered"
            return Miss(answer.url, State.FAILED, reason, answer.status)
        moved = {"refresh": f"0; url={tab.moved_to}"} if tab.moved_to else {}
        return replace(answer, headers=answer.headers | moved, rendered=document)
