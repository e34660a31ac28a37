"""Joins the commands, and turns what a user can mend into one line."""

import errno
import gc
import io
import logging
import os
import sys
import warnings
from typing import Annotated

import typer

from sitegrove.cli import (
    advice,
    analyze,
    backup,
    batch,
    browse,
    diff,
    export,
    inspect,
    model,
    query,
    recipe,
    redirects,
    report,
    search,
    server,
    sites,
    snapshots,
    structure,
)
from sitegrove.cli.console import say
from sitegrove.cli.lean_driver import skip_data_frame_imports
from sitegrove.cli.memory import tune_memory
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning

app = typer.Typer(
    name="sitegrove",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # loading rich's help takes longer than all else in `--help`
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for _commands in (
    analyze,
    batch,
    sites,
    recipe,
    structure,
    advice,
    search,
    query,
    browse,
    report,
    export,
    diff,
    inspect,
    snapshots,
    backup,
):
    app.add_typer(_commands.app)
app.add_typer(redirects.app, name="redirects")
app.add_typer(model.app, name="model")
app.add_typer(server.app, name="server")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"sitegrove {version('sitegrove')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Recover a website's structure, and keep it in Neo4j.

    Example: sitegrove analyze https://example.org/
    """


def run() -> None:
    tune_memory()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small for threads
    skip_data_frame_imports()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.stderr.isatty():
        log = logging.getLogger("sitegrove")
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
    show_other = warnings.showwarning
    warnings.showwarning = lambda message, category, *rest: (
        say(str(message), error=True)
        if issubclass(category, SitegroveWarning)
        else show_other(message, category, *rest)
    )
    try:
        # On Windows typer would expand * and $ even in quotes: in `export "*"`, and in passwords.
        app(prog_name="sitegrove", windows_expand_args=False)
    except SitegroveError as error:
        _fail(str(error))
    except OSError as error:  # the machine's state, not a bug: a full disk, a missing permission
        place = f": {error.filename}" if error.filename else ""
        advice = " Free some space and run it again." if error.errno == errno.ENOSPC else ""
        _fail(f"{error.strerror or error}{place}.{advice}")
    finally:
        gc.freeze()  # or the interpreter would search all objects for cycles on its way out


def _fail(message: str) -> None:
    say(f"Error: {' '.join(message.splitlines())}", error=True)
    sys.exit(1)
