"""`inspect`."""

import glob
import os
from typing import Annotated

import typer

from sitegrove.cli.console import JsonOption, print_json, say
from sitegrove.cli.options import TextSelector, TrailSelector
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.plurals import counted

app = typer.Typer()

_FILES_FOR_WORKER = 40  # fewer are read before it has started
_MOST_WORKERS = 8


@app.command()
def inspect(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Saved HTML pages.")],
    url: Annotated[str | None, typer.Option(help="The address that they came from.")] = None,
    text_selector: TextSelector = None,
    trail_selector: TrailSelector = None,
    as_json: JsonOption = False,
) -> None:
    """Show the title, text and breadcrumb trail of saved pages. Needs no database.

    Example: sitegrove inspect page.html --url https://example.org/shop/kettle
    """
    from sitegrove.api.inspect import inspect_each
    from sitegrove_loaders.records import ParseOptions

    paths = [file for typed in files for file in _expanded(typed)]
    workers = min(os.cpu_count() or 1, len(paths) // _FILES_FOR_WORKER, _MOST_WORKERS)
    options, failed = ParseOptions(text_selector, trail_selector), False
    for page in inspect_each(paths, url, options, workers if workers > 1 else 0):
        if isinstance(page, SourceError):
            say(f"Error: {page}", error=True)
            failed = True
            continue
        if as_json:
            print_json(page)
            continue
        trail = " > ".join(step["name"] for step in page["trail"])
        say(f"{page['file']}\n  Title     {page['title']}")
        say(f"  Trail     {f'{trail} ({source})' if (source := page['trail_source']) else 'none'}")
        words = counted(page["words"], "word")
        say(f"  Text      {words}, language {page['language'] or 'not declared'}")
        say(f"  Abstract  {page['abstract']}\n  Links     {page['links']:,}")
    if failed:
        raise typer.Exit(1)


def _expanded(typed: str) -> list[str]:
    """Windows' shells leave wildcards to the program."""
    return [typed] if os.path.exists(typed) else sorted(glob.glob(typed)) or [typed]
