"""`export`."""

import sys
from pathlib import Path

import typer

from sitegrove.cli.console import SiteArgument

app = typer.Typer()


@app.command()
def export(name: SiteArgument, format: str = "json", output: Path | None = None) -> None:
    """Write a site to a file.

    Example: sitegrove export docs --format json
    """
    from sitegrove.api.connect import read_site
    from sitegrove.output.json_export import write_json

    snapshot = read_site(name)
    with output.open("wb") if output else sys.stdout.buffer as out:
        write_json(snapshot, out)
