"""`sites` and `delete`."""

import sys
from dataclasses import asdict
from typing import Annotated

import typer

from sitegrove.cli.console import JsonOption, SiteArgument, print_json, print_table, say
from sitegrove_loaders.errors import SitegroveError

app = typer.Typer()

_COLUMNS = ("site", "pages", "verdict", "domain", "taken_at", "root", "partial")


@app.command()
def sites(as_json: JsonOption = False) -> None:
    """List the stored sites.

    Example: sitegrove sites --json
    """
    from sitegrove.api.sites import sites

    rows = [asdict(site) for site in sites()]
    if as_json:
        print_json(rows)
    elif rows:
        print_table([{name: row[name] for name in _COLUMNS} for row in rows], drop_empty=True)
    else:
        say("No site is stored yet. Run `sitegrove analyze URL`.")


@app.command()
def delete(
    name: SiteArgument,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Remove a site with all its snapshots and journals.

    Example: sitegrove delete docs --yes
    """
    from sitegrove.api.sites import delete

    if not yes:
        if not sys.stdin.isatty():
            raise SitegroveError(f"Add --yes to delete {name}.")
        typer.confirm(f"Delete {name!r} with all its snapshots and journals?", abort=True)
    delete(name)
    say(f"Deleted {name}.", error=True)
