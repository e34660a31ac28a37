"""Why a crawl found little or nothing."""

from __future__ import annotations

from collections import Counter

from sitegrove_loaders.crawl.answers import BARRED, OUT_OF_TIME
from sitegrove_loaders.records import Cause, Miss, Page, Record, Redirect, Scope, State
from sitegrove_loaders.urls import host_of, in_scope
from sitegrove_loaders.words.folding import fold
from sitegrove_loaders.words.stand_ins import SIGN_IN, names_sign_in

NEARLY_EMPTY = 3  # pages

_CREDENTIALS = "Give --auth, --cookie or --header."
_OWN_SITE = "If the site is yours, --ignore-robots overrides that."


def explain_start(miss: Miss) -> str:
    """One line on a start that gives no page."""
    if miss.state is State.BLOCKED:
        verb = " is" if miss.reason == BARRED else ":"
        return f"{miss.url}{verb} {miss.reason}. {_OWN_SITE}"
    if miss.reason == OUT_OF_TIME:
        return f"No page of {miss.url} was fetched within --max-time, and no open crawl saved one."
    if miss.state is State.NOT_HTML:
        return f"{miss.url} is neither a web page nor a sitemap ({miss.reason})."
    if miss.reason.startswith("redirects off"):
        if names_sign_in(miss.reason.rpartition(" ")[2]):
            return f"{miss.url} {miss.reason}, which looks like a login. {_CREDENTIALS}"
        return f"{miss.url} {miss.reason}. If the site has moved, analyse that address."
    if miss.status in (401, 403):
        return (
            f"{miss.url} answers {miss.reason}: it wants a login or bars crawlers. {_CREDENTIALS}"
        )
    return f"{miss.url} cannot be fetched: {miss.reason}."


class Findings:
    """Watches the records of a crawl go by."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._first_pages: list[Page] = []
        self._signs: Counter[str] = Counter()
        self.first_miss: Miss | None = None
        self.reasons: Counter[str] = Counter()  # of addresses that were not fetched
        self.failed = 0
        self.acting = 0

    def see(self, record: Record) -> None:
        if isinstance(record, Page):
            if len(self._first_pages) <= NEARLY_EMPTY:
                self._first_pages.append(record)
        elif isinstance(record, Redirect):
            if names_sign_in(record.target) and not names_sign_in(record.url):
                self._signs["login"] += 1
            elif not in_scope(self._scope, record.target):
                self._signs["away"] += 1
        elif isinstance(record, Miss):
            self.first_miss = self.first_miss or record
            self.acting += record.cause is Cause.ACTION
            self.failed += record.state is State.FAILED
            if record.state is State.NOT_FETCHED:
                self.reasons[record.reason] += 1
            elif record.state is State.BLOCKED:
                self._signs["robots"] += 1
            elif record.status in (401, 403):
                self._signs["login"] += 1

    def notes(self, rendered: bool) -> list[str]:
        """The likely causes, if the crawl is nearly empty."""
        if len(self._first_pages) > NEARLY_EMPTY:
            return []
        signs, pages = self._signs, self._first_pages
        links = {link.url for page in pages for link in page.links} - {page.url for page in pages}
        inside = {url for url in links if in_scope(self._scope, url)}
        beside = {url for url in links - inside if host_of(url) == host_of(self._scope.prefix)}
        away = [p.refresh for p in pages if p.refresh and not in_scope(self._scope, p.refresh)]
        causes = []
        if signs["robots"]:
            causes.append(f"robots.txt bars {signs['robots']} of the addresses met. {_OWN_SITE}")
        if signs["login"] or any(SIGN_IN.within(fold(page.head.title)) for page in pages):
            causes.append(f"the site seems to want a login. {_CREDENTIALS}")
        if away:
            causes.append(f"a page redirects off the site, to {away[0].partition('?')[0]}.")
        elif signs["away"]:
            causes.append(f"{signs['away']} of the addresses met redirect off the site.")
        if len(pages) == 1 and not inside and not causes:
            if pages[0].scripts and not rendered:
                causes.append("JavaScript may write the site's links. Try --render.")
            if beside:
                causes.append(f"the links lead out of {self._scope.prefix}. Start higher up.")
        return [f"Few pages were found: {cause}" for cause in causes]
