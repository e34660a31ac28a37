"""Text for the terminal. Whatever a site wrote is shown as text, never obeyed as an escape."""

from __future__ import annotations

import json
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from sitegrove_loaders.errors import SitegroveError

CHECK_FAILED = 3  # an exit status: 1 is an error, and 2 a mistyped command

SiteArgument = Annotated[str, typer.Argument(metavar="NAME", help="The site's name.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
QuietOption = Annotated[bool, typer.Option("--quiet", "-q", help="Print only errors and warnings.")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]

# Control characters, and those that turn the direction of the text that follows.
_UNSAFE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LOG_SECONDS = 5.0
_TERMINAL_SECONDS = 0.1


def say(text: str = "", *, error: bool = False) -> None:
    """Print to standard output, or to standard error."""
    print(_UNSAFE.sub("\ufffd", text.expandtabs()), file=sys.stderr if error else sys.stdout)


def confirm(action: str) -> None:
    """Ask before a removal. Where no one can answer, refuse."""
    if not sys.stdin.isatty():
        raise SitegroveError(f"Add --yes to {action}.")
    typer.confirm(f"{action[0].upper()}{action[1:]}?", abort=True)


def print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, default=str)
    print(_UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text))


def print_table(rows: Sequence[Mapping[str, object]], *, drop_empty: bool = False) -> None:
    """Rows under their keys, in columns; numbers go to the right."""
    if not rows:
        say("No rows.", error=True)
        return
    names = [n for n in rows[0] if not drop_empty or any(row[n] is not None for row in rows)]
    columns = [_column(name, [row[name] for row in rows]) for name in names]
    say("\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True)))


def _column(name: str, values: Sequence[object]) -> list[str]:
    from rich.cells import cell_len

    pad = str.rjust if any(type(value) in (int, float) for value in values) else str.ljust
    cells = [name, *map(_cell, values)]
    widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
    widest = max(widths)
    return [pad(c, len(c) + widest - width) for c, width in zip(cells, widths, strict=True)]


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return "" if value is None else " ".join(str(value).split())


@contextmanager
def progress_line(quiet: bool = False) -> Iterator[Callable[[str], None]]:
    """A function that shows progress on standard error: in place on a terminal, else sparingly."""
    on_terminal = sys.stderr.isatty()
    shown_at, shown_stage, shown_width = 0.0, "", 0

    def show(line: str) -> None:
        nonlocal shown_at, shown_stage, shown_width
        stage, now = line.partition(" ")[0], time.monotonic()
        pause = _TERMINAL_SECONDS if on_terminal else _LOG_SECONDS
        if quiet or (stage == shown_stage and now - shown_at < pause and not line.endswith(".")):
            return
        shown_at, shown_stage = now, stage
        if not on_terminal:
            say(line, error=True)
            return
        line = _UNSAFE.sub(" ", line)[: shutil.get_terminal_size().columns - 1]
        print(f"\r{line:{shown_width}}", end="", file=sys.stderr, flush=True)
        shown_width = len(line)

    advice = ""
    try:
        yield show
    except KeyboardInterrupt as interrupt:
        advice = str(interrupt)  # typer would swallow it
        raise
    finally:
        if shown_width:
            print(f"\r{'':{shown_width}}\r", end="", file=sys.stderr, flush=True)
        if advice:
            say(advice, error=True)
