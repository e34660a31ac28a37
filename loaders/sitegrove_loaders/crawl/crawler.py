"""A live site to records."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from sitegrove_loaders import dates
from sitegrove_loaders.crawl import start
from sitegrove_loaders.crawl.answers import OUT_OF_TIME, Answer, interpret
from sitegrove_loaders.crawl.causes import Findings, explain_start
from sitegrove_loaders.crawl.client import Client
from sitegrove_loaders.crawl.frontier import Visit
from sitegrove_loaders.crawl.journal import Journal
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.parsed import Parser
from sitegrove_loaders.crawl.pipeline import Pipeline
from sitegrove_loaders.crawl.polite import PAGE
from sitegrove_loaders.crawl.probes import Probes
from sitegrove_loaders.crawl.robots import Robots
from sitegrove_loaders.crawl.tokens import Tokens
from sitegrove_loaders.crawl.traps import note_on
from sitegrove_loaders.crawl.walk import CAPPED, TOO_DEEP, Walk
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import (
    Cause,
    Listed,
    Miss,
    Origin,
    Page,
    Probe,
    Progress,
    Record,
    Redirect,
    Response,
    Scope,
    Sink,
    State,
    is_unjudged,
)
from sitegrove_loaders.sitemaps import Sitemap
from sitegrove_loaders.urls import folder_of, host_of, in_scope, normalize, origin_of, resolve
from sitegrove_loaders.words.stand_ins import names_sign_in

_FAILURES_BEFORE_CHECK = 12
_LEAST_LISTED = 50_000
_USUAL_SITEMAP = "sitemap.xml"
_PROBE_REQUESTS = 3  # for one made-up address and its redirects
_HASH_ROUNDS = 100_000


def crawl(
    url: str,
    options: CrawlOptions,
    pool: ParsePool,
    sink: Sink,
    journal_folder: Path,
    progress: Progress,
    seeds: Sequence[str] = (),
) -> Origin:
    """Crawl the site at `url`, which may be a sitemap, and from the `seeds` too.

    Call `journal.close_journal` once the analysis is stored. Until then the next run goes on
    with this crawl, and fetches nothing that it has saved.
    """
    ignored = pool.options.ignore_parameters
    url, login = start.read_start_url(url, ignored)
    options = replace(options, auth=options.auth or login)
    tokens = Tokens(url, ignored)
    url = tokens.plain(url)
    seeds = [tokens.plain(seed) for typed in seeds if (seed := normalize(typed, ignored))]
    variant = _variant(url, options, tokens.pairs)
    with ExitStack() as stack:
        journal = stack.enter_context(closing(Journal(journal_folder, variant)))
        client = stack.enter_context(closing(Client(url, options, ignored, journal, tokens)))
        parser = stack.enter_context(closing(Parser(pool, journal.parsed, journal.earlier_parsed)))
        run = _Run(url, client, parser, sink, progress)
        try:
            if options.render:
                from sitegrove_loaders.crawl.render import Renderer

                renderer = stack.enter_context(closing(Renderer(client, url)))
                client.render = renderer.render
                origin = run.crawl(seeds)
                return replace(origin, notes=(*origin.notes, *renderer.notes()))
            return run.crawl(seeds)
        except SourceError:
            # What was refused must be asked for again, once the user has mended the cause.
            if not journal.resumed:
                parser.close()
                journal.close(discard=True)
            raise
        except KeyboardInterrupt:
            raise KeyboardInterrupt(
                "Interrupted. The same command goes on from here; "
                "with --max-time 0 it analyses the pages saved so far."
            ) from None


def _variant(url: str, options: CrawlOptions, tokens: Sequence[str]) -> str:
    """Stands for the options that change a site's answers."""
    secrets = [sorted(options.headers), sorted(options.cookies), options.auth, sorted(tokens)]
    # A guest's variant is part of the journal's format, with its three fields for "no login".
    facts = repr((options.user_agent, [], False, False, options.render)).encode()
    if not any(secrets):
        return hashlib.sha256(facts).hexdigest()[:12]
    # Slow and salted, so that a journal is no quick way to guess a password.
    salt = host_of(url).encode() + facts
    return hashlib.pbkdf2_hmac("sha256", repr(secrets).encode(), salt, _HASH_ROUNDS).hex()[:12]


class _Run:
    def __init__(
        self, url: str, client: Client, parser: Parser, sink: Sink, progress: Progress
    ) -> None:
        self._url = url
        self._client = client
        self._options = client.options
        self._parser = parser
        self._sink = sink
        self._progress = progress
        self._notes: list[str] = []
        self._unread_sitemaps: list[Miss] = []
        self._sitemaps: set[str] = set()
        self._guessed: set[str] = set()  # sitemaps that the site need not have
        self._alternates: dict[str, tuple[tuple[str, str], ...]] = {}
        self._server_gone = False

    def crawl(self, seeds: Sequence[str]) -> Origin:
        taken_at = dates.now()
        arrival, seeds, scope = self._begin(seeds)
        findings, probes = Findings(scope), Probes(scope.prefix)

        def emit(record: Record) -> None:
            findings.see(record)
            if isinstance(record, Page):
                probes.see(record)
            self._sink(record)

        walk = Walk(scope, self._options, emit, self._client.logged_in)
        walk.frontier.claim(arrival.url)
        for hop in arrival.hops:
            if walk.frontier.claim(hop.url):
                emit(hop)
        with closing(Pipeline(self._client, self._parser)) as pipeline:
            pipeline.add(Visit(arrival.url), arrival.answer)
            self._queue_listed(walk, arrival.url, seeds)
            self._walk(walk, pipeline, findings, arrival.url)
        walk.finish(self._client.is_barred)
        for miss in self._unread_sitemaps:
            if miss.state is State.FAILED and miss.url not in walk.frontier.known:
                self._sink(miss)
            elif miss.reason == OUT_OF_TIME:
                findings.see(miss)
        if not walk.pages:
            nothing = Miss(arrival.url, State.FAILED, "it leads to no page")
            raise SourceError(explain_start(findings.first_miss or nothing))

        answers_all = self._probe(walk, probes)
        unfinished = findings.reasons[OUT_OF_TIME] > 0
        if not unfinished:
            self._client.journal.mark_fetched()
        partial = self._why_partial(findings)
        causes = [] if partial else findings.notes(self._options.render)
        blocked = partial if self._server_gone else None
        if answers_all and walk.pages == 1 and not findings.first_miss and not partial:
            blocked = partial = "every address shows one page, which links to no other"
        notes = (*causes, *self._notes, *_notes_on_left(walk, findings), *self._journal_notes())
        robots_ignored = self._options.ignore_robots
        return Origin(
            "crawl",
            self._url,
            arrival.url,
            scope,
            taken_at,
            partial,
            robots_ignored,
            notes,
            blocked,
        )

    def _probe(self, walk: Walk, probes: Probes) -> bool:
        """Ask for made-up addresses, and say whether the site had a page for any."""
        answered = False
        for url in probes.addresses():
            record: Page | Redirect | Miss = Redirect(url, url)
            for _ in range(_PROBE_REQUESTS):
                if isinstance(record, Redirect) and walk.admits(record.target):
                    record = self._read(record.target)
            if isinstance(record, Page):
                self._sink(Probe(url, record.url, record.signs.looks))
                answered = True
        return answered

    def _read(self, url: str, live: bool = False) -> Page | Redirect | Miss:
        """One address, out of the walk's turn."""
        answer = self._client.get(url, live=live)
        ignored = self._client.ignored
        record = interpret(answer, ignored, PAGE.limit) if isinstance(answer, Answer) else answer
        return self._parser.submit([record]).result()[0] if isinstance(record, Response) else record

    def _begin(self, seeds: Sequence[str]) -> tuple[start.Arrival, Sequence[str], Scope]:
        """Find the start page, the scope, and the addresses that the user has listed."""
        client, typed = self._client, self._url
        self._progress(f"Asking for {typed}")
        arrival = start.arrive(client, typed)
        client.routes.settle(arrival.url)
        sitemaps = [seed for seed in seeds if start.is_sitemap_name(seed)]
        seeds = [seed for seed in seeds if not start.is_sitemap_name(seed)]
        if given := start.as_sitemap(client, arrival):
            self._sitemaps.add(arrival.url)
            seeds += given.pages
            self._alternates.update(given.alternates)
            sitemaps += given.sitemaps
        seeds += self._read_sitemaps(arrival.url, sitemaps)
        if given:
            if not seeds:
                raise SourceError(" ".join([f"{typed} leads to no page.", *self._notes[:1]]))
            typed = start.scope_prefix(folder_of(typed), arrival.url, seeds)
            arrival = start.arrive(client, typed)
        elif typed in seeds and (top := start.scope_prefix(typed, arrival.url, seeds)) != typed:
            home = start.arrive(client, top)  # a list's first line need not be its home page
            if isinstance(home.answer, Answer) and home.answer.ok:
                typed, arrival = top, home

        scope = Scope(start.scope_prefix(typed, arrival.url, seeds), self._options.subdomains)
        inside = [seed for seed in dict.fromkeys(seeds) if in_scope(scope, seed)]
        if outside := len(set(seeds)) - len(inside):
            self._notes.append(f"{outside:,} of the listed addresses are not under {scope.prefix}.")
        if not inside:
            self._check_start(typed, arrival, scope)
        return arrival, inside, scope

    def _check_start(self, typed: str, arrival: start.Arrival, scope: Scope) -> None:
        answer = arrival.answer
        record = interpret(answer, (), PAGE.limit) if isinstance(answer, Answer) else answer
        if isinstance(record, Miss):
            raise SourceError(explain_start(record))
        folder = folder_of(typed).removeprefix(origin_of(typed))
        if not scope.prefix.removeprefix(origin_of(scope.prefix)).startswith(folder):
            target = arrival.url.partition("?")[0]
            if names_sign_in(target):
                reason = f"redirects off the site, to {target}"
                raise SourceError(explain_start(Miss(typed, State.FAILED, reason)))
            self._notes.append(f"{typed} redirects to {target}, so the site is {scope.prefix}.")

    def _queue_listed(self, walk: Walk, root: str, seeds: Sequence[str]) -> None:
        for seed in seeds:
            self._sink(Listed(seed, self._alternates.get(seed, ())))
            walk.add_seed(seed)
        robots = self._client.robots(root)
        named = robots.sitemaps if isinstance(robots, Robots) else ()
        top = f"{origin_of(root)}/"
        urls = [url for text in named if (url := resolve(top, text))]
        if not urls and not self._sitemaps:
            self._guessed = {top + _USUAL_SITEMAP, walk.scope.prefix + _USUAL_SITEMAP}
        for url in self._read_sitemaps(root, [*urls, *sorted(self._guessed)], walk.scope):
            self._sink(Listed(url, alternates := self._alternates.get(url, ())))
            for address in (url, *(translation for _, translation in alternates)):
                walk.add_listed(address)

    def _read_sitemaps(
        self, site_url: str, urls: Iterable[str], scope: Scope | None = None
    ) -> list[str]:
        pages: dict[str, None] = {}
        unread: list[Miss] = []
        new = [url for url in urls if url not in self._sitemaps]
        for url, found in start.read_sitemaps(self._client, site_url, new):
            self._sitemaps.add(url)
            if len(pages) >= (enough := max(_LEAST_LISTED, 2 * self._options.max_pages)):
                self._notes.append(f"Sitemaps were read only up to {enough:,} addresses.")
                break
            if isinstance(found, Sitemap):
                pages |= {page: None for page in found.pages if not scope or in_scope(scope, page)}
                self._progress(f"Reading sitemaps: {counted(len(pages), 'address')}")
                self._alternates.update(found.alternates)
            elif url not in self._guessed:
                unread.append(replace(found, url=url))
        if unread:
            more = f" Nor were {len(unread) - 1:,} more." if unread[1:] else ""
            self._notes.append(
                f"The sitemap {unread[0].url} was not read: {unread[0].reason}.{more}"
            )
        self._unread_sitemaps += unread
        return list(pages)

    def _walk(self, walk: Walk, pipeline: Pipeline, findings: Findings, root: str) -> None:
        failures, shown = 0, 0.0
        for record in walk.run(pipeline):
            failures = failures + 1 if _is_outage(record) else 0
            if failures == _FAILURES_BEFORE_CHECK:
                failures = 0
                # A broken section is no outage: the start page tells them apart.
                if _is_outage(self._read(root, live=True)):
                    self._server_gone = True
                    self._client.pace.stop()
            if (now := time.monotonic()) - shown > 0.1:
                shown, gap = now, self._client.pace.gap
                waiting = len(walk.frontier) + len(pipeline)
                slowed = f", one each {gap:.1f} s" if gap > max(0.1, self._options.delay) else ""
                self._progress(
                    f"Crawling: {counted(walk.pages, 'page')}, {waiting:,} waiting, "
                    f"{findings.failed:,} failed{slowed}"
                )

    def _why_partial(self, findings: Findings) -> str | None:
        options = self._options
        if findings.reasons[OUT_OF_TIME]:
            cause = "the crawl was interrupted"
            if self._server_gone:
                cause = "the server stopped answering, or began to refuse the crawl"
            elif options.max_time:
                cause = f"--max-time {options.max_time:g} was reached"
            return f"{cause}; the next run goes on from there"
        if findings.reasons[CAPPED]:
            return f"--max-pages {options.max_pages} was reached"
        if findings.reasons[TOO_DEEP]:
            return f"--max-depth {options.max_depth} was reached"
        return None

    def _journal_notes(self) -> list[str]:
        counts = {
            "came from the journal of an unfinished run": len(self._client.replayed),
            "were unchanged since the last crawl": len(self._client.unchanged),
        }
        return [f"{count:,} of the answers {what}." for what, count in counts.items() if count]


def _notes_on_left(walk: Walk, findings: Findings) -> list[str]:
    links = counted(findings.acting, "link")
    acting = f"Not requested: {links} that may change something on the site. See --allow."
    return [acting] * bool(findings.acting) + [note_on(walk.trapped)] * bool(walk.trapped)


def _is_outage(record: Record) -> bool:
    """Whether the server failed or refused, also with a notice in the page's place."""
    if isinstance(record, Page):
        return record.signs.suspicion in ((Cause.BOT_CHECK, True), (Cause.MAINTENANCE, True))
    if not isinstance(record, Miss) or record.state is not State.FAILED or record.status == 200:
        return False
    return is_unjudged(record.state, record.status, record.cause)
