"""Whether an old address reached its target in one hop."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict
from urllib.parse import unquote

from sitegrove.output.redirects.plan import Move
from sitegrove_loaders.urls import normalize

if TYPE_CHECKING:
    from sitegrove_loaders.crawl.hops import Hop

OK = "ok"
_PERMANENT = (301, 308)


class Checked(TypedDict):
    old_url: str
    new_url: str
    verdict: str
    detail: str
    status: int | None  # of the old address
    hops: list[str]  # where each redirect led


def judge(move: Move, way: Sequence[Hop]) -> Checked:
    """`way` has the answer at the old address, and at each one that followed."""
    verdict, detail = _verdict(move, way)
    return Checked(
        old_url=move.old,
        new_url=move.new,
        verdict=verdict,
        detail=detail,
        status=way[0].status,
        hops=[hop.location for hop in way if hop.location],
    )


def _verdict(move: Move, way: Sequence[Hop]) -> tuple[str, str]:
    first, last = way[0], way[-1]
    end, count = last.location or last.url, sum(bool(hop.location) for hop in way)
    is_served = last.status is not None and 200 <= last.status < 300
    if first.status is None:
        return "unreachable", first.reason
    if last.location in [hop.url for hop in way]:
        return "loop", f"comes back to {end}"
    if not count:
        is_kept = _is_same(move.old, move.new) and is_served
        return (OK, "") if is_kept else ("no redirect", first.reason)
    if not _is_same(end, move.new):
        if any(_is_same(hop.url, move.new) for hop in way):
            return "chain", f"the target redirects on, to {end}"
        return "wrong target", f"leads to {end}"
    if not is_served:
        return "target fails", last.reason
    if count > 1:
        return "chain", f"{count} hops, first to {first.location}"
    return (OK, "") if first.status in _PERMANENT else ("temporary", first.reason)


def _is_same(url: str, other: str) -> bool:
    one, two = (unquote(normalize(address) or address, "latin-1") for address in (url, other))
    return one == two
