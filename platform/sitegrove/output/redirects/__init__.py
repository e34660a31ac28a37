"""The redirect map as a table, and as configuration for web servers."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sitegrove.destination import Destination
from sitegrove.output.redirects.apache import apache_lines
from sitegrove.output.redirects.netlify import netlify_lines
from sitegrove.output.redirects.nginx import nginx_lines
from sitegrove.output.redirects.plan import (
    Move,
    launch_origin,
    launched,
    main_origin,
    with_origin,
)
from sitegrove.output.redirects.rules import LONGEST_ADDRESS, SIGNATURE, HostRules, rules_by_host
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sitegrove_loaders.urls import host_of

if TYPE_CHECKING:
    from sitegrove.compare.redirects import RedirectRow

REDIRECT_COLUMNS = ("old_url", "new_url", "evidence", "confidence", "title", "candidates")
SERVERS = {"nginx": nginx_lines, "apache": apache_lines, "netlify": netlify_lines}
_NAMES = {"nginx": "nginx", "apache": "apache|httpd|htaccess", "netlify": "^_redirects$|netlify"}


def table_row(row: RedirectRow) -> list[str | float | None]:
    """The values of `REDIRECT_COLUMNS`."""
    others = " ".join(f"{url} ({chance:.2f})" for url, chance in row.candidates)
    return [row.old_url, row.new_url, row.evidence.value, row.confidence, row.title, others or None]


def format_of(path: Path | None, named: str | None) -> str:
    """`csv` or one of `SERVERS`: the one that is named, or else that of a file's name."""
    if named is not None:
        if named.lower() not in ("csv", *SERVERS):
            raise SitegroveError(f"--format is csv, nginx, apache or netlify, not {named!r}.")
        return named.lower()
    name = path.name.lower() if path else ""
    told = [form for form, sign in _NAMES.items() if re.search(sign, name)]
    if name.endswith(".conf") and not told:
        raise SitegroveError(f"Which server is {path} for? Add --format nginx or --format apache.")
    return told[0] if told and not name.endswith(".csv") else "csv"


def write_rules(
    destination: Destination, form: str, moves: Sequence[Move], to: str | None, live: Iterable[str]
) -> None:
    """Each old host after the first gets a file beside the destination, with its name added."""
    named, origin = main_origin(move.new for move in moves), launch_origin(moves, to)
    old = main_origin(move.old for move in moves)
    if moves and not to and host_of(named) != host_of(old):
        _warn(f"The redirects lead to {origin}. If the new site will be elsewhere, give --to.")
    planned = launched(moves, to)
    fitting = [move for move in planned if _fits(move)]
    if len(fitting) < len(planned):
        first = next(move.old for move in planned if not _fits(move))[:80]
        _warn(
            f"Left out {len(planned) - len(fitting):,} that no server can match, such as {first}."
        )
    sites = rules_by_host(fitting, (with_origin(url, named, origin) for url in live))
    for site in sites or [HostRules("the site", True, (), (), None)]:
        tag = "" if site.is_main else "-" + re.sub(r"[^\w.-]", "-", site.host)
        if destination.path:
            _spare_others(destination.path.with_stem(destination.path.stem + tag))
        with destination.open(tag) as out:
            out.writelines(SERVERS[form](site))


def _fits(move: Move) -> bool:
    return max(map(len, move)) <= LONGEST_ADDRESS and "%00" not in move.old


def _spare_others(path: Path) -> None:
    """A .htaccess or a _redirects file may hold rules that exist nowhere else."""
    if path.is_file():
        with path.open("rb") as file:
            if (start := file.read(len(SIGNATURE))) and start != SIGNATURE.encode():
                raise SitegroveError(
                    f"{path} holds rules that sitegrove did not write. Name another file."
                )


def _warn(message: str) -> None:
    warnings.warn(message, SitegroveWarning, stacklevel=4)
