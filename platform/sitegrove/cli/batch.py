"""`batch`."""

from typing import Annotated

import typer
from typer import Option

from sitegrove.cli.console import JsonOption, QuietOption, print_json, print_table, progress_line
from sitegrove.cli.options import (
    DEFAULTS,
    AsOf,
    Concurrency,
    Delay,
    Every,
    MaxPages,
    MaxTime,
    Model,
    Setting,
    Since,
    Timeout,
    UserAgent,
    chosen_settings,
)
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.plurals import counted

app = typer.Typer()


@app.command()
def batch(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE",
            help="URLs, folders, archives of one or many sites, or .txt files that list those.",
        ),
    ],
    scheduler: Annotated[
        str | None, Option(help="A running Dask scheduler.", metavar="ADDRESS")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, help="Local worker processes; by default one a core.")
    ] = None,
    again: Annotated[bool, Option("--again", help="Also redo the stored sites.")] = False,
    prefix: Annotated[str, Option(help="Put this before each site's name.", metavar="TEXT")] = "",
    min_pages: Annotated[int, Option(min=1, help="Leave out the files' smaller sites.")] = 1,
    model: Model = None,
    setting: Setting = None,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
    max_pages: MaxPages = DEFAULTS.max_pages,
    max_time: MaxTime = None,
    timeout: Timeout = DEFAULTS.timeout,
    delay: Delay = DEFAULTS.delay,
    concurrency: Concurrency = DEFAULTS.concurrency,
    user_agent: UserAgent = DEFAULTS.user_agent,
    as_of: AsOf = None,
    since: Since = None,
    every: Every = None,
) -> None:
    """Analyse many sites, several at a time. Run it again to do what is missing.

    Example: sitegrove batch sites.txt collection.warc.gz --workers 4
    """
    from sitegrove.api.batch import batch

    crawl = CrawlOptions(
        max_pages=max_pages,
        max_time=max_time,
        timeout=timeout,
        delay=delay,
        concurrency=concurrency,
        user_agent=user_agent,
    )
    with progress_line(quiet) as progress:
        outcomes = batch(
            sources,
            scheduler=scheduler,
            workers=workers,
            again=again,
            prefix=prefix,
            min_pages=min_pages,
            crawl=crawl,
            as_of=as_of,
            since=since,
            every=every,
            settings=chosen_settings(model, setting),
            progress=progress,
        )
    if as_json:
        print_json(outcomes)
    elif not quiet:
        print_table(outcomes, drop_empty=True)
    if failed := [outcome for outcome in outcomes if outcome["state"] == "failed"]:
        first = f"{failed[0]['site']}: {failed[0]['error']}"
        raise SitegroveError(f"{len(failed):,} of {counted(len(outcomes), 'site')} failed. {first}")
