"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from sitegrove.cli.console import QuietOption, SiteArgument, progress_line, say

app = typer.Typer()


@app.command()
def report(
    name: SiteArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="By default, NAME.html."),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="OLD",
            help="Show the changes since an earlier snapshot or another site, named as for diff.",
        ),
    ] = None,
    collection: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="Show the site among those with these names; * is a wildcard. Can be repeated.",
        ),
    ] = None,
    quiet: QuietOption = False,
) -> None:
    """Write a report: one HTML file that opens with no network and no database.

    Example: sitegrove report docs --output docs.html
    """
    from sitegrove.api.report import report

    with progress_line(quiet) as progress:
        path = report(
            name, output=output, since=since, collection=collection or (), progress=progress
        )
    if not quiet:
        say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB)")
