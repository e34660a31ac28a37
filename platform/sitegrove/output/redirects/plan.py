"""A redirect map as it should hold after the launch: no chains, no loops, no staging host."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

from sitegrove_loaders.capture.production import is_private
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.urls import host_of, origin_of


class Move(NamedTuple):
    old: str
    new: str


class Request(NamedTuple):
    """An address as a server matches it."""

    host: str
    path: bytes  # without escapes and doubled slashes
    query: str


def request_of(url: str) -> Request:
    parts = urlsplit(url)
    return Request(parts.netloc, re.sub(b"//+", b"/", unquote_to_bytes(parts.path)), parts.query)


def main_origin(urls: Iterable[str]) -> str:
    """The commonest scheme and host."""
    return next(iter(Counter(map(origin_of, urls)).most_common(1)), ("",))[0]


def with_origin(url: str, old: str, new: str) -> str:
    """`url` at the origin `new`, if it is at `old`."""
    return new + url[len(old) :] if origin_of(url) == old else url


def launch_origin(moves: Sequence[Move], to: str | None) -> str:
    """Where the new site will be. A staging copy, or a folder, takes the old site's place."""
    if to or not moves:
        return to or ""
    old, new = (main_origin(urls) for urls in zip(*moves, strict=True))
    is_stand_in = host_of(new).endswith(".invalid") or (is_private(new) and not is_private(old))
    return old if is_stand_in else new


def launched(moves: Sequence[Move], to: str | None) -> list[Move]:
    """Each old address once, with the last target on its way. One that stays leads to itself."""
    named, origin = main_origin(move.new for move in moves), launch_origin(moves, to)
    firsts: dict[Request, Move] = {}
    for old, new in moves:
        firsts.setdefault(request_of(old), Move(old, with_origin(new, named, origin)))
    ends: dict[Request, str] = {}
    for start in firsts:
        way: dict[Request, None] = {}
        step = start
        while step in firsts and step not in ends:
            way[step] = None
            end = firsts[step].new
            if (following := request_of(end)) == step:
                break
            if following in way:
                raise SitegroveError(f"The map leads in a circle: {end} comes back to itself.")
            step = following
        else:
            end = ends.get(step) or end
        ends.update(dict.fromkeys(way, end))
    return [Move(move.old, ends[request]) for request, move in firsts.items()]
