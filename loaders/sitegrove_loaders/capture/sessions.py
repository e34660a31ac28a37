"""Which doubtful parameters are session ids, judged by the pages that their values gave."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sitegrove_loaders.capture.copies.likeness import Likeness
from sitegrove_loaders.capture.copies.parsed import Parsed
from sitegrove_loaders.records import Signs
from sitegrove_loaders.urls import Session, doubtful_session

_SMALL_BYTES = 60  # of text: a clock, a counter
_VARYING_SHARE = 0.15  # of the shared text: teasers
_ADDED_SHARE = 0.6  # new comments


def find_sessions(site: Parsed, signs: Sequence[Signs], urls: Iterable[str]) -> dict[str, str]:
    """The plain form of each of these addresses that carries a session id."""
    doubtful = {url: found for url in urls if "?" in url and (found := doubtful_session(url))}
    if not doubtful:
        return {}
    page_at = {site.urls[page]: page for page in site.order}
    groups: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
    for url in sorted(doubtful.keys() & page_at):
        groups[doubtful[url].name, doubtful[url].plain].append(page_at[url])

    likeness, votes = Likeness(site), Counter[str]()
    alike: dict[tuple[str, str], bool] = {}
    for (name, plain), pages in groups.items():
        pairs = list(pairwise([page_at[plain], *pages] if plain in page_at else pages))
        if pairs:
            alike[name, plain] = all(_read_alike(site, signs, likeness, *pair) for pair in pairs)
            votes[name] += 1 if alike[name, plain] else -1
    selecting = {name for (name, _), same in alike.items() if not same}
    names = {name for name in votes if votes[name] > 0} | (_riders(site, doubtful) - selecting)

    def is_session(url: str, found: Session) -> bool:
        same = alike.get((found.name, found.plain))
        return bool(same) or (found.name in names and (same is None or url not in page_at))

    return {url: found.plain for url, found in doubtful.items() if is_session(url, found)}


def _riders(site: Parsed, doubtful: dict[str, Session]) -> set[str]:
    """Parameters that are named like a session id, and whose value rides on several addresses."""
    named = {url: found for url, found in doubtful.items() if found.is_named_so}
    spread = Counter((found.name, found.value) for found in named.values())
    handed_out = {found.name for url, found in named.items() if site.leads_to(found.plain) == url}
    return handed_out | {name for (name, _), count in spread.items() if count > 1}


def _read_alike(
    site: Parsed, signs: Sequence[Signs], likeness: Likeness, one: int, other: int
) -> bool:
    mine, theirs = site.heads[one], site.heads[other]
    if (mine.title, mine.heading) != (theirs.title, theirs.heading):
        return False
    shared, replaced, added, _ = likeness.overlap(one, other)
    if signs[one].looks == signs[other].looks and added < _SMALL_BYTES:
        return True
    is_close = replaced <= _VARYING_SHARE * shared and added <= _ADDED_SHARE * shared
    return shared >= _SMALL_BYTES and is_close
