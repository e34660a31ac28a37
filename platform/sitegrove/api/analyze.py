"""The main job: from a source, or from stored facts, to a published snapshot."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sitegrove import server
from sitegrove.analysis.run import analyze_capture
from sitegrove.api.arguments import one_or_many
from sitegrove.api.connect import open_store, silent
from sitegrove.api.naming import Source, default_name, locate
from sitegrove.api.remembered import Remembered, recall, remember
from sitegrove.api.series import readings_of
from sitegrove.connection import configured_connection
from sitegrove.home import journal_folder
from sitegrove.models import load_model
from sitegrove.output.summary import Summary, summarize
from sitegrove.results.corrections import read_corrections
from sitegrove.settings import Settings, choose_settings
from sitegrove.store import Store, check_site_name
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.crawl.options import CrawlOptions, crawl_options
from sitegrove_loaders.errors import SitegroveWarning, SourceError
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.parse.selectors import compile_selector
from sitegrove_loaders.records import Origin, ParseOptions, Progress
from sitegrove_loaders.sources import SourceOptions, read_source, seed_urls


def analyze(
    source: Source | Sequence[Source],
    *,
    site: str | None = None,
    crawl: CrawlOptions | Mapping[str, object] | None = None,
    base_url: str | None = None,
    scope: str | None = None,
    as_of: str | None = None,
    since: str | None = None,
    every: str | None = None,
    columns: Mapping[str, str] | None = None,
    ignore_parameters: Sequence[str] = (),
    text_selector: str | None = None,
    trail_selector: str | None = None,
    corrections: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    workers: int = 0,
    progress: Progress = silent,
) -> Summary:
    """Read a site from a URL, a folder or files, analyse it and store it.

    The keywords are the flags of `sitegrove analyze`. `workers` processes parse pages; with any,
    a script must guard its top level with `if __name__ == "__main__"`.
    """
    located, crawl = locate(source), crawl_options(crawl)
    name = default_name(located, scope or base_url) if site is None else site
    check_site_name(name)
    options = recall(name, corrections, trail_selector, text_selector)
    chosen = choose_settings(settings or {})
    _fail_early(options, chosen, progress)

    ignored = tuple(one_or_many(ignore_parameters))
    parsing = ParseOptions(options.text_selector or None, options.trail_selector or None, ignored)
    whole = SourceOptions(base_url, scope, as_of, crawl.max_pages, columns or {}, since)
    *past, reading = readings_of(name, located, whole, every, progress)
    with ParsePool(parsing, workers) as pool:
        for period in past:
            try:
                capture = _capture(name, located, crawl, period, pool, progress)
            except SourceError as error:  # the later periods may well have pages
                warnings.warn(f"No snapshot of {period.as_of}: {error}", SitegroveWarning, 2)
                continue
            with open_store(progress) as store:
                _publish(store, name, capture, chosen, options, None, progress)
        capture = _capture(name, located, crawl, reading, pool, progress)
    with open_store(progress) as store:
        summary = _publish(store, name, capture, chosen, options, None, progress)
    if capture.origin.kind == "crawl":  # until now, the same command would replay the journal
        from sitegrove_loaders.crawl.journal import close_journal

        close_journal(journal_folder(name))
    for flag in _idle_flags(capture.origin, crawl, reading):
        message = f"{flag} had no effect, since the source is of the kind {capture.origin.kind!r}."
        warnings.warn(message, SitegroveWarning, stacklevel=2)
    return summary


def reanalyze(
    site: str,
    *,
    corrections: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    progress: Progress = silent,
) -> Summary:
    """Analyse a stored site again from the graph alone. Settings not given stay as they were."""
    with open_store(progress) as store:
        progress(f"Reading {site}")
        old = store.read(site)
        options = recall(site, corrections)
        if corrections is None and not options.corrections_file:
            options = replace(options, corrections=old.analysis.corrections)
        chosen = choose_settings(settings or {}, old.analysis.settings)
        return _publish(store, site, old.capture, chosen, options, old.id, progress)


def _fail_early(options: Remembered, settings: Settings, progress: Progress) -> None:
    """Raise now whatever would otherwise be raised after a crawl of hours."""
    for selector in filter(None, (options.text_selector, options.trail_selector)):
        compile_selector(selector)
    read_corrections(options.corrections)
    if configured_connection():
        with open_store():
            pass
    else:
        server.launch(progress)
    load_model(settings.model, settings.encoder)


def _idle_flags(origin: Origin, crawl: CrawlOptions, reading: SourceOptions) -> list[str]:
    """Flags that were meant to choose pages, and cannot with this kind of source."""
    given: dict[str, object]
    if origin.kind == "crawl":
        given = {"--as-of": reading.as_of, "--since": reading.since, "--scope": reading.scope}
    else:
        given = {
            "--include": crawl.include,
            "--exclude": crawl.exclude,
            "--max-depth": crawl.max_depth is not None,
            "--subdomains": crawl.subdomains,
            "--render": crawl.render,
        }
    return [flag for flag, value in given.items() if value]


def _capture(
    name: str,
    located: str | list[Path],
    crawl: CrawlOptions,
    reading: SourceOptions,
    pool: ParsePool,
    progress: Progress,
) -> Capture:
    builder = CaptureBuilder()

    def fetch(start: str, seeds: Sequence[str] = ()) -> Origin:
        from sitegrove_loaders.crawl import crawler  # reading files needs no HTTP client

        journal = journal_folder(name)
        return crawler.crawl(start, crawl, pool, builder.add, journal, progress, seeds)

    if isinstance(located, str):
        origin = fetch(located)
    elif seeds := seed_urls(located):
        origin = fetch(reading.base_url or seeds[0], seeds)
    else:
        origin = read_source(located, reading, pool, builder.add, progress)
    progress(f"Linking {len(builder):,} pages")
    return builder.finish(origin)


def _publish(
    store: Store,
    name: str,
    capture: Capture,
    settings: Settings,
    options: Remembered,
    replaces: str | None,
    progress: Progress,
) -> Summary:
    with store.draft(name, capture) as draft:
        progress(f"Analysing {len(capture.pages):,} pages")
        analysis = analyze_capture(capture, settings, options.corrections)
        progress(f"Loading {len(capture.pages):,} pages and {len(capture.links):,} links")
        snapshot = draft.publish(analysis, replaces)
    remember(name, options)
    past = f"{name} has a later snapshot, so this one is kept as a past one."
    for problem in (*analysis.problems, *([] if draft.current else [past])):
        warnings.warn(problem, SitegroveWarning, stacklevel=3)
    return summarize(snapshot, store.connection.browser_url)
