"""`redirects write` and `redirects check`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from sitegrove.cli.console import (
    CHECK_FAILED,
    JsonOption,
    QuietOption,
    print_json,
    progress_line,
    say,
)
from sitegrove.cli.diff import FormatOption, ToOption, show_some
from sitegrove.cli.options import DEFAULTS, Concurrency, Delay, Timeout, UserAgent
from sitegrove_loaders.crawl.options import CrawlOptions

app = typer.Typer(help="Put a redirect map on a server, and check it there.", no_args_is_help=True)

MapArgument = Annotated[
    Path, typer.Argument(metavar="MAP", help="A table with the columns old_url and new_url.")
]


@app.command()
def write(
    table: MapArgument,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    form: FormatOption = None,
    to: ToOption = None,
) -> None:
    """Write a redirect map for nginx, Apache or Netlify, without chains.

    Example: sitegrove redirects write redirects.csv --output nginx.conf
    """
    from sitegrove.api.redirects import write_redirects

    for path in write_redirects(table, output, format=form, to=to):
        say(f"Wrote {path}", error=True)


@app.command()
def check(
    table: MapArgument,
    to: ToOption = None,
    at: Annotated[
        str | None, Option(metavar="URL", help="Ask this server in place of the old site's.")
    ] = None,
    timeout: Timeout = DEFAULTS.timeout,
    delay: Delay = DEFAULTS.delay,
    concurrency: Concurrency = DEFAULTS.concurrency,
    user_agent: UserAgent = DEFAULTS.user_agent,
    header: Annotated[
        list[str] | None, Option(help="'Name: value', sent to the site only.")
    ] = None,
    auth: Annotated[
        str | None, Option(help="user:password, for basic auth.", envvar="SITEGROVE_AUTH")
    ] = None,
    ca_bundle: Annotated[
        str | None, Option(help="Trust these authorities (PEM).", metavar="FILE")
    ] = None,
    ignore_robots: Annotated[bool, Option("--ignore-robots", help="For your own site.")] = False,
    quiet: QuietOption = False,
    as_json: JsonOption = False,
) -> None:
    """Check that each old address reaches its target in one hop. If not, the exit status is 3.

    Example: sitegrove redirects check redirects.csv
    """
    from sitegrove.api.redirects import check_redirects
    from sitegrove.output.redirects.verdicts import OK

    crawl = CrawlOptions(
        timeout=timeout,
        delay=delay,
        concurrency=concurrency,
        user_agent=user_agent,
        headers=tuple(header or ()),
        auth=auth,
        ca_bundle=ca_bundle,
        ignore_robots=ignore_robots,
    )
    with progress_line(quiet) as progress:
        rows = check_redirects(table, to=to, at=at, crawl=crawl, progress=progress)
    counts = Counter(row["verdict"] for row in rows)
    right = counts.pop(OK, 0)
    if as_json:
        print_json(rows)
    elif counts or not quiet:
        say(f"{right:,} of {len(rows):,} old addresses reach their target in one hop")
        for verdict, count in counts.most_common():
            lines = ["{old_url}: {detail}".format_map(r) for r in rows if r["verdict"] == verdict]
            show_some(f"{verdict.capitalize()}: {count:,}", lines, str)
    if counts:
        raise typer.Exit(CHECK_FAILED)
