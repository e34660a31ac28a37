"""`backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer

from sitegrove.cli.console import QuietOption, SiteArgument, progress_line, say
from sitegrove_loaders.plurals import counted

app = typer.Typer()


@app.command()
def backup(
    name: SiteArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write.")
    ],
    quiet: QuietOption = False,
) -> None:
    """Save a site with all its snapshots in one file.

    Example: sitegrove backup docs --output docs.sitegrove
    """
    from sitegrove.api.backup import backup

    with progress_line(quiet) as progress:
        saved = backup(name, output, progress=progress)
    if not quiet:
        say(f"Saved {counted(len(saved), 'snapshot')} in {output}.", error=True)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `backup` wrote.")],
    site: Annotated[
        str | None, typer.Option(metavar="NAME", help="Store it under another name.")
    ] = None,
    quiet: QuietOption = False,
) -> None:
    """Load a backup. Snapshots that the site already has stay.

    Example: sitegrove restore docs.sitegrove
    """
    from sitegrove.api.backup import restore

    with progress_line(quiet) as progress:
        added = restore(file, site=site, progress=progress)
    if quiet:
        return
    if added:
        say(f"Added {counted(len(added), 'snapshot')} to {added[0]['site']}.", error=True)
    else:
        say("The site already has every snapshot of this backup.", error=True)
