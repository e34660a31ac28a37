"""What a server must match and answer, whatever its syntax."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from sitegrove.output.redirects.plan import Move, Request, main_origin, request_of, with_origin
from sitegrove_loaders.urls import host_of

SIGNATURE = "# Redirects written by sitegrove."
LONGEST_ADDRESS = 1800  # nginx reads words of up to 4 kB, and Apache lines of up to 8 kB
# What visitors' links add to an address.
TRACKING = "(?:utm_[a-z]+|fbclid|gclid|msclkid)="
_PLAIN = "%/:?#[]@!&'()*+,;=~"  # in a target. Servers would read `$`, `\` and `{` as their own


@dataclass(frozen=True, slots=True)
class Rule:
    path: bytes
    query: str | None  # None stands for any, and it is passed on
    target: str  # a path, if it is on the same host
    is_implied: bool = False  # another spelling of an address in the map

    @property
    def passes_query(self) -> bool:
        return self.query is None and not {"?", "#"} & {*self.target}


@dataclass(frozen=True)
class HostRules:
    """The rules for one old host. Those with a query come first."""

    host: str
    is_main: bool  # it has the most addresses
    rules: Sequence[Rule]
    live: Collection[Request]  # known addresses of the new site on this host
    new_host: str | None  # in a move to another host, that one: its own requests must pass


def rules_by_host(moves: Sequence[Move], live: Iterable[str]) -> list[HostRules]:
    """The host with most addresses first. `live` are further pages of the new site."""
    served = set(map(request_of, (*live, *(move.new for move in moves))))
    groups: dict[str, list[Move]] = {}
    for move in moves:
        groups.setdefault(host_of(move.old), []).append(move)
    found: list[HostRules] = []
    for host, own in sorted(groups.items(), key=lambda group: -len(group[1])):
        here = {request for request in served if request.host == host}
        new_host = host_of(main_origin(move.new for move in own))
        rules = sorted(_rules(own, here), key=lambda rule: rule.query is None)
        found.append(
            HostRules(host, not found, rules, here, None if new_host == host else new_host)
        )
    return found


def _rules(moves: Sequence[Move], live: Collection[Request]) -> Iterator[Rule]:
    origin = main_origin(move.old for move in moves)
    sources = [request_of(move.old) for move in moves]
    scripts = {request.path for request in live if request.query}
    taken = {request[1:] for request in (*sources, *live)}
    for source, move in zip(sources, moves, strict=True):
        if source == request_of(move.new):
            continue
        target = with_origin(move.new, origin, "")
        target = quote(move.new if target.startswith("//") else target, _PLAIN)
        others = [path for path in _spellings(source.path) if (path, source.query) not in taken]
        taken.update((path, source.query) for path in others)
        for path in (source.path, *others):
            # A script that still serves other pages must keep their requests.
            query = source.query if source.query or path in scripts else None
            yield Rule(path, query, target, path != source.path)


def _spellings(path: bytes) -> list[bytes]:
    """The other paths at which servers usually show the same page."""
    if path.endswith(b"/"):
        return [other for other in (path[:-1], path + b"index.html") if other]
    return [] if b"." in path.rpartition(b"/")[2] else [path + b"/"]


def pattern(text: bytes) -> str:
    r"""A regular expression for just these bytes, which any configuration file keeps as it is.

    >>> print(pattern("/a.b/é $".encode()))
    /a\.b/\xc3\xa9\x20\x24
    """
    return "".join(map(_PATTERNS.__getitem__, text))


_PATTERNS = [
    chr(n) if bytes([n]).isalnum() or chr(n) in "/-_=&,~" else rf"\x{n:02x}" for n in range(256)
]
_PATTERNS[ord(".")] = r"\."
