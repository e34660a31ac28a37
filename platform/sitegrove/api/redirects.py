"""Turn a redirect map into a server's configuration, and check it against the live site."""

from __future__ import annotations

import os
from pathlib import Path

from sitegrove.api.arguments import typed_path
from sitegrove.destination import Destination
from sitegrove.output.redirects import format_of, write_rules
from sitegrove.output.redirects.plan import Move, launched, main_origin, with_origin
from sitegrove.output.redirects.verdicts import Checked, judge
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import Progress
from sitegrove_loaders.tables import Row, read_table
from sitegrove_loaders.urls import host_of, normalize, origin_of, resolve

_COLUMNS = {
    "old_url": ("from", "source", "source url", "old", "old address", "redirect from"),
    "new_url": ("to", "target", "target url", "destination", "new", "new address", "redirect to"),
}
_NO_HOST = "http://site.invalid"  # for a map of paths alone


def write_redirects(
    table: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    format: str | None = None,
    to: str | None = None,
) -> list[Path]:
    """Write a map, perhaps one that you have corrected, for nginx, Apache or Netlify.

    `to` is where the new site will be, if not on the host that the map names.
    """
    destination = Destination(None if output is None else typed_path(output))
    if (form := format_of(destination.path, format)) == "csv":
        raise SitegroveError("Name the server: add --format nginx, apache or netlify.")
    origin = typed_origin("--to", to)
    moves = _read_map(typed_path(table), _NO_HOST)
    with destination:
        write_rules(destination, form, moves, origin, ())
    return destination.written


def check_redirects(
    table: str | os.PathLike[str],
    *,
    to: str | None = None,
    at: str | None = None,
    crawl: CrawlOptions | None = None,
    progress: Progress = lambda line: None,
) -> list[Checked]:
    """Ask for each old address of a map, and say whether it reaches its target in one hop.

    `at` is a server to ask in place of the old site's, for a trial before the launch.
    """
    from sitegrove_loaders.crawl.hops import follow_all

    origin, trial = typed_origin("--to", to), typed_origin("--at", at)
    moves = launched(_read_map(typed_path(table), trial or _NO_HOST), origin)
    if not moves:
        raise SitegroveError(f"{table} has no row with a new address.")
    site = main_origin(move.old for move in moves)
    if trial:
        moves = [Move(*(with_origin(url, site, trial) for url in move)) for move in moves]
    elif host_of(site).endswith(".invalid"):
        raise SitegroveError(f"{table} names no real host. Give the site's address with --at.")
    hosts = {host_of(url) for move in moves for url in move}
    ways = follow_all(
        [move.old for move in moves], hosts, f"{trial or site}/", crawl or CrawlOptions()
    )
    rows = []
    for way, move in zip(ways, moves, strict=True):
        rows.append(judge(move, way))
        progress(f"Checked {len(rows):,} of {counted(len(moves), 'address')}")
    return rows


def typed_origin(flag: str, typed: str | None) -> str | None:
    if typed is None:
        return None
    url = normalize(typed if "://" in typed else f"https://{typed}")
    if url is None or url != origin_of(url) + "/":
        raise SitegroveError(
            f"{flag} takes a site's address with no path, like https://example.org."
        )
    return origin_of(url)


def _read_map(path: Path, base: str) -> list[Move]:
    """Rows without a new address are left out. A path alone counts from the row's own host."""
    targets: dict[str, str] = {}
    for row in read_table(path, _COLUMNS, _COLUMNS):
        if row["new_url"]:
            old = _address(row, "old_url", base)
            base = origin_of(old) if base == _NO_HOST else base
            fragment = "".join(row["new_url"].partition("#")[1:])
            new = _address(row, "new_url", old) + fragment
            if targets.setdefault(old, new) != new:
                raise SitegroveError(f"{path}, line {row.line}: {old} already has another target.")
    return [Move(*move) for move in targets.items()]


def _address(row: Row, column: str, base: str) -> str:
    is_address = row[column].lower().startswith(("/", "http://", "https://"))
    if not is_address or (url := resolve(f"{origin_of(base + '/')}/", row[column])) is None:
        raise row.error(column, "a URL, or a path that starts with /")
    return url
