"""The main job: from a source, or from stored facts, to a published snapshot."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from sitegrove import server
from sitegrove.api.arguments import one_or_many
from sitegrove.api.connect import open_store, silent
from sitegrove.api.naming import (
    Source,
    check_same_address,
    check_same_site,
    default_name,
    locate,
    source_of,
)
from sitegrove.api.preparation import Preparation
from sitegrove.api.recipe import (
    checked_corrections,
    mark_stored,
    reworded,
    set_options,
    stored_memory,
    with_corrections,
    with_options,
    with_settings,
)
from sitegrove.api.series import readings_of
from sitegrove.connection import configured_connection
from sitegrove.home import journal_folder
from sitegrove.output.summary import Summary, summarize
from sitegrove.results import Analysis, Stages
from sitegrove.settings import Settings, choose_settings
from sitegrove.store import SnapshotInfo, check_site_name
from sitegrove.store.catalog import stored_entries
from sitegrove.store.recipe import Memory, Recipe
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.crawl.options import CrawlOptions, crawl_options
from sitegrove_loaders.credentials import storable
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning, SourceError
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import Origin, ParseOptions, Progress
from sitegrove_loaders.sources import SourceOptions, read_source, seed_urls

_CRAWL_OPTIONS = ("include", "exclude", "allow", "subdomains", "max_depth", "render")  # remembered
_SHARE_BEHIND_A_KNOWN_WALL = 0.9  # of its pages, to which a site that always has one may shrink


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
    given = SourceOptions(base_url, scope, as_of, crawl.max_pages, columns or {}, since)
    memory, before = _recall(name, progress)
    if site is None and before and isinstance(located, str):
        check_same_address(before, memory.recipe.source, located)
    options = {option: getattr(crawl, option) for option in _CRAWL_OPTIONS} | {
        "source": source_of(located),
        "base_url": base_url and storable(base_url),
        "scope": scope and storable(scope),
        "columns": dict(columns or {}),
        "ignore_parameters": tuple(one_or_many(ignore_parameters)),
        "text_selector": text_selector,
        "trail_selector": trail_selector,
    }
    earlier, memory = memory.recipe, with_corrections(with_options(memory, options), corrections)
    chosen = choose_settings(settings or {}, _remembered_settings(memory))
    memory = with_settings(memory, settings or {}, chosen)
    recipe = memory.recipe
    if repeated := [o for o in set_options(recipe) if not options[o]] + list(earlier.settings):
        progress(f"Repeating {', '.join(repeated)}: see `sitegrove recipe`.")
    _fail_early(recipe, chosen)

    parsing = ParseOptions(
        recipe.text_selector or None, recipe.trail_selector or None, recipe.ignore_parameters
    )
    walk = replace(crawl, **{option: getattr(recipe, option) for option in _CRAWL_OPTIONS})
    whole = replace(
        given,
        base_url=base_url or recipe.base_url or None,
        scope=scope or recipe.scope or None,
        columns=recipe.columns,
    )
    *past, newest = readings_of(name, located, whole, every, progress)

    def check_name(capture: Capture) -> None:
        if site is None and before:
            check_same_site(before, earlier.source, recipe.source, capture.origin)

    preparation = Preparation()
    with ParsePool(parsing, workers, preparation.start) as pool:
        for period in past:
            try:
                capture = _capture(name, located, walk, period, pool, preparation, progress)
            except SourceError as error:  # the later periods may well have pages
                warnings.warn(f"No snapshot of {period.as_of}: {error}", SitegroveWarning, 2)
                continue
            check_name(capture)
            if refusal := before and _refusal(before, capture):
                warnings.warn(f"No snapshot of {period.as_of}. {refusal}", SitegroveWarning, 2)
            else:
                _publish(name, capture, chosen, memory, progress)
        capture = _capture(name, located, walk, newest, pool, preparation, progress)
    check_name(capture)
    if refusal := before and _refusal(before, capture):
        _close_journal(name, capture)  # or the next run would be told of the same wall
        raise SitegroveError(refusal)
    summary = _publish(name, capture, chosen, memory, progress)
    _close_journal(name, capture)
    for flag in _idle_flags(capture.origin, crawl, given):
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
    """Analyse a stored site again from the graph alone, and write only the results that differ.

    Settings that are not given stay as they were.
    """
    with open_store(progress) as store:
        progress(f"Reading {site}")
        revision = store.revision(site)
        memory = with_corrections(stored_memory(store, site), corrections)
        chosen = choose_settings(settings or {}, _remembered_settings(memory, revision.settings))
        memory = with_settings(memory, settings or {}, chosen)
        progress(f"Analysing {counted(len(revision.capture.pages), 'page')}")
        analysis = _analysis(revision.capture, chosen, memory, revision.stages)
        progress("Writing what has changed")
        snapshot = revision.publish(analysis, memory)
    mark_stored(site)
    return summarize(snapshot, store.connection.browser_url)


def _recall(name: str, progress: Progress) -> tuple[Memory, SnapshotInfo | None]:
    """What a site remembers, and its current snapshot."""
    if (
        not configured_connection()
        and not (server.Instance().folder / "data" / "databases").is_dir()
    ):
        server.launch(progress)  # a new server holds nothing, and may start during the crawl
        return stored_memory(None, name), None
    with open_store(progress) as store:
        entries = stored_entries(store.database, name)
        return stored_memory(store, name), entries[0].info if entries else None


def _remembered_settings(memory: Memory, base: Settings | None = None) -> Settings:
    try:
        values = msgspec.to_builtins(base or Settings()) | memory.recipe.settings
        return msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        raise SitegroveError(f"The site's recipe has a bad setting: {error}.") from error


def _fail_early(recipe: Recipe, settings: Settings) -> None:
    """Raise now whatever would otherwise be raised after a crawl of hours."""
    from sitegrove_loaders.parse.selectors import compile_selector

    for selector in filter(None, (recipe.text_selector, recipe.trail_selector)):
        compile_selector(selector)
    if settings.model != Settings().model:  # the default one is always there
        from sitegrove.models import load_model

        load_model(settings.model, settings.encoder)


def _refusal(before: SnapshotInfo, capture: Capture) -> str | None:
    """Why a run that met a wall or an outage must not take the place of the current snapshot."""
    origin, pages = capture.origin, before.pages + (before.omitted or 0)
    least = pages * _SHARE_BEHIND_A_KNOWN_WALL if before.blocked else pages
    if not origin.blocked or origin.taken_at < before.taken_at or len(capture.pages) >= least:
        return None
    return (
        f"This run got {counted(len(capture.pages), 'page')} where {before.site} has {pages:,}, "
        f"so nothing was stored: {origin.blocked.rstrip('.')}. Try again later, --exclude what is "
        "closed for good, or store it under another --site."
    )


def _publish(
    name: str, capture: Capture, settings: Settings, memory: Memory, progress: Progress
) -> Summary:
    with open_store(progress) as store, store.draft(name, capture) as draft:
        pages, links = counted(len(capture.pages), "page"), counted(len(capture.page_links), "link")
        progress(f"Analysing {pages}")
        analysis = _analysis(capture, settings, memory, None)
        progress(f"Loading {pages} and {links} between pages")
        snapshot = draft.publish(analysis, memory)
    mark_stored(name)
    if not draft.current:
        message = f"{name} has a later snapshot, so this one is kept as a past one."
        warnings.warn(message, SitegroveWarning, stacklevel=3)
    return summarize(snapshot, store.connection.browser_url)


def _analysis(
    capture: Capture, settings: Settings, memory: Memory, kept: Stages | None
) -> Analysis:
    from sitegrove.analysis.run import analyze_capture  # see `Preparation`

    corrections = checked_corrections(memory)
    analysis = analyze_capture(capture, settings, corrections, kept)
    for problem in analysis.problems:
        warnings.warn(reworded(problem, memory, corrections), SitegroveWarning, stacklevel=3)
    return analysis


def _close_journal(name: str, capture: Capture) -> None:
    """Until now, the same command would replay the journal."""
    if capture.origin.kind == "crawl":
        from sitegrove_loaders.crawl.journal import close_journal

        close_journal(journal_folder(name))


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
    preparation: Preparation,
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
    progress(f"Linking {counted(len(builder), 'page')}")
    preparation.wait()
    return builder.finish(origin)
