"""A build or a staging copy, whose pages name the address that the site has in production."""

from __future__ import annotations

import ipaddress
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from sitegrove_loaders.capture.respelling import respell_head, respell_trails
from sitegrove_loaders.records import Head, Origin, Scope
from sitegrove_loaders.urls import host_of, in_scope, origin_of, without_index_file

_LEAST_PAGES = 2
_PRIVATE_HOST = re.compile(
    r"^[^.]*$|\.(?:local(?:host)?|internal|lan|test|invalid)$"
    # Only left of the registered name: `www.test-achats.be` is a public site.
    r"|(?:^|[.-])(?:stag(?:e|ing)|stg|dev|test|uat|qa|preview|preprod|sandbox)\d*(?:-[^.]*)?\..*\."
)


@dataclass(frozen=True, slots=True)
class Production:
    """Addresses below `prefix` stand for those below `own`."""

    prefix: str
    own: str

    @property
    def is_mistake(self) -> bool:
        """Whether it is the other way round: a public site that still names its staging copy."""
        return is_private(self.prefix) and not is_private(self.own)

    @property
    def note(self) -> str:
        if self.is_mistake:
            return f"The pages give their address as {self.prefix}, which looks like a test site."
        return f"The pages give their address as {self.prefix}, which is read as {self.own}."

    def local(self, url: str) -> str:
        """This copy's address for one in production; any other as it is."""
        _, _, host, folder = self.prefix.split("/", 3)
        _, _, other, path = url.split("/", 3)
        same_host = other == host or other.removeprefix("www.") == host.removeprefix("www.")
        if same_host and other != host_of(self.own) and f"{path}/".startswith(folder):
            return self.own + path[len(folder) :]
        return url

    def local_head(self, head: Head) -> Head:
        """What a page would say of itself if it had been built for this address."""
        return (respell_trails if self.is_mistake else respell_head)(head, self.local)


def find_production(origin: Origin, heads: Mapping[str, Head]) -> Production | None:
    """The other host that most pages give for themselves, with their own paths."""
    own_paths = {_path(origin.scope, url) for url in heads}
    votes: Counter[Production | None] = Counter()
    for url, head in heads.items():
        # Only a folder of files has no address of its own to weigh against og:url.
        shared_as = head.shared_as if origin.kind == "mirror" else None
        named = list(filter(None, (head.canonical, shared_as)))
        found = {production_of(origin.scope, url, other) for other in named} - {None}
        if not found and not head.canonical:
            found = set(_in_trails(origin.scope, url, head, own_paths))
        votes.update(found or [None] * bool(named))
    at_home = votes.pop(None, 0)
    best = min(votes, key=lambda other: (-votes[other], str(other)), default=None)
    return best if votes[best] >= min(_LEAST_PAGES, len(heads)) and votes[best] > at_home else None


def production_of(scope: Scope, url: str, named: str) -> Production | None:
    """What follows if `named`, on another host, is the address of the page at `url`."""
    if host_of(named) == host_of(url) or in_scope(scope, named) or not in_scope(scope, url):
        return None
    path, there = _path(scope, url), _plain(named)
    if there.endswith(path) and (top := there[: len(there) - len(path)]).count("/") >= 2:
        return Production(f"{top}/", scope.prefix)
    return None


def _in_trails(scope: Scope, url: str, head: Head, own_paths: set[str]) -> Iterator[Production]:
    """A trail's steps on another host: the page itself, or pages that this site has too."""
    for trail in head.trails:
        steps = [step.url for step in trail.crumbs if step.url and not in_scope(scope, step.url)]
        if not steps or not trail.is_sure:
            continue
        if _path(scope, url) and (found := production_of(scope, url, steps[-1])):
            yield found
            continue
        # A home page is no evidence: any site's trails may start at its owner's.
        there = Scope(origin_of(steps[-1]) + urlsplit(scope.prefix).path)
        if in_scope(there, steps[-1]) and (path := _path(there, steps[-1])) and path in own_paths:
            yield Production(there.prefix, scope.prefix)


def _path(scope: Scope, url: str) -> str:
    """The part of an address below a site's top, from its first slash; "" for the home page."""
    return _plain(url).partition("://")[2][len(scope.prefix.partition("://")[2]) - 1 :]


def _plain(url: str) -> str:
    path, mark, query = without_index_file(url).partition("?")
    return path.removesuffix(".html").rstrip("/") + mark + query


def is_private(url: str) -> bool:
    """Whether an address looks like that of a test site."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return not ipaddress.ip_address(host).is_global
    return bool(_PRIVATE_HOST.search(host))
