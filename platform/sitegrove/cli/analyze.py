"""`analyze` and `reanalyze`."""

import os
from typing import Annotated

import typer
from typer import Option

from sitegrove.cli.console import JsonOption, QuietOption, SiteArgument, print_json, progress_line
from sitegrove.cli.options import (
    DEFAULTS,
    AsOf,
    Concurrency,
    Corrections,
    Delay,
    Every,
    MaxPages,
    MaxTime,
    Model,
    Setting,
    Since,
    TextSelector,
    Timeout,
    TrailSelector,
    UserAgent,
    chosen_settings,
    pairs,
)
from sitegrove.cli.summary import print_summary
from sitegrove_loaders.crawl.options import CrawlOptions

app = typer.Typer()

# One process hands out the pages, and it cannot keep more parsers than this busy.
_MOST_WORKERS = 8


@app.command()
def analyze(
    source: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE",
            help="A URL, a mirror folder, WARC, ARC or WACZ files, a sitemap, a list of URLs, "
            "or Screaming Frog or advertools files.",
        ),
    ],
    site: Annotated[str | None, Option(help="The name to store it under.", metavar="NAME")] = None,
    model: Model = None,
    setting: Setting = None,
    corrections: Corrections = None,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
    max_pages: MaxPages = DEFAULTS.max_pages,
    max_depth: Annotated[int | None, Option(help="The most links from the start page.")] = None,
    max_time: MaxTime = None,
    timeout: Timeout = DEFAULTS.timeout,
    delay: Delay = DEFAULTS.delay,
    concurrency: Concurrency = DEFAULTS.concurrency,
    order: Annotated[
        str, Option(help="breadth, depth, or topics (outline first).")
    ] = DEFAULTS.order,
    include: Annotated[
        list[str] | None,
        Option(help="Fetch only URLs that match.", metavar="REGEX"),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option(help="Fetch no URL that matches.", metavar="REGEX"),
    ] = None,
    allow: Annotated[
        list[str] | None,
        Option(help="Fetch URLs that match, though they seem to act or repeat.", metavar="REGEX"),
    ] = None,
    subdomains: Annotated[bool, Option("--subdomains", help="Crawl subdomains too.")] = False,
    user_agent: UserAgent = DEFAULTS.user_agent,
    header: Annotated[
        list[str] | None,
        Option(help="'Name: value', sent to the site only."),
    ] = None,
    cookie: Annotated[
        list[str] | None,
        Option(help="name=value, sent to the site only."),
    ] = None,
    auth: Annotated[
        str | None,
        Option(help="user:password, for basic auth.", envvar="SITEGROVE_AUTH"),
    ] = None,
    proxy: Annotated[str | None, Option(help="An HTTP proxy.", metavar="URL")] = None,
    ca_bundle: Annotated[
        str | None,
        Option(help="Trust these authorities (PEM).", metavar="FILE"),
    ] = None,
    ignore_robots: Annotated[
        bool,
        Option("--ignore-robots", help="For your own site. It is recorded."),
    ] = False,
    render: Annotated[
        bool, Option("--render", help="Run each page's scripts in Chromium.")
    ] = False,
    base_url: Annotated[
        str | None,
        Option(help="The address of a mirror's top folder.", metavar="URL"),
    ] = None,
    scope: Annotated[
        str | None,
        Option(help="Which site of an archive: a host or a URL."),
    ] = None,
    as_of: AsOf = None,
    since: Since = None,
    every: Every = None,
    column: Annotated[
        list[str] | None,
        Option(help="A table's own header, as in Address=Dirección."),
    ] = None,
    ignore_parameter: Annotated[
        list[str] | None,
        Option(help="A query parameter that makes no new page."),
    ] = None,
    text_selector: TextSelector = None,
    trail_selector: TrailSelector = None,
) -> None:
    """Read a site, analyse it and store it in Neo4j.

    Example: sitegrove analyze https://example.org/docs/ --site docs
    """
    from sitegrove.api.analyze import analyze

    crawl = CrawlOptions(
        max_pages=max_pages,
        max_depth=max_depth,
        max_time=max_time,
        timeout=timeout,
        delay=delay,
        concurrency=concurrency,
        include=tuple(include or ()),
        exclude=tuple(exclude or ()),
        allow=tuple(allow or ()),
        subdomains=subdomains,
        user_agent=user_agent,
        headers=tuple(header or ()),
        cookies=tuple(cookie or ()),
        auth=auth,
        proxy=proxy,
        ca_bundle=ca_bundle,
        ignore_robots=ignore_robots,
        render=render,
        order=order,  # type: ignore[arg-type]  # CrawlOptions checks it
    )
    with progress_line(quiet) as progress:
        summary = analyze(
            source,
            site=site,
            crawl=crawl,
            base_url=base_url,
            scope=scope,
            as_of=as_of,
            since=since,
            every=every,
            columns=pairs("--column", column),
            ignore_parameters=[
                name for names in ignore_parameter or () for name in names.split(",")
            ],
            text_selector=text_selector,
            trail_selector=trail_selector,
            corrections=corrections,
            settings=chosen_settings(model, setting),
            workers=min(os.cpu_count() or 1, _MOST_WORKERS),
            progress=progress,
        )
    if as_json:
        print_json(summary)
    elif not quiet:
        print_summary(summary)


@app.command()
def reanalyze(
    name: SiteArgument,
    model: Model = None,
    setting: Setting = None,
    corrections: Corrections = None,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Analyse a stored site again, with other settings, corrections or another model.

    Example: sitegrove reanalyze docs --set tree=folders
    """
    from sitegrove.api.analyze import reanalyze

    settings = chosen_settings(model, setting)
    with progress_line(quiet) as progress:
        summary = reanalyze(name, corrections=corrections, settings=settings, progress=progress)
    if as_json:
        print_json(summary)
    elif not quiet:
        print_summary(summary)
