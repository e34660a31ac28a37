"""The redirect map: where each old address should lead."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sitegrove.compare.evidence import Evidence
from sitegrove.compare.match import Match
from sitegrove.compare.pairing import CONFIDENT
from sitegrove_loaders.records import State
from sitegrove_loaders.urls import twin_key, without_index_file

_MOST_CANDIDATES = 3


@dataclass(frozen=True, slots=True)
class RedirectRow:
    """Addresses are spelled as their sites spell them."""

    old_url: str
    new_url: str | None
    evidence: Evidence
    confidence: float | None
    title: str  # of the old page
    candidates: tuple[tuple[str, float], ...] = ()  # other new pages, each with its chance


def redirect_map(match: Match) -> list[RedirectRow]:
    """Each old address that needs a redirect. Those without a target come last.

    Every target is a page of the new site and no source is, so there are no chains or loops.
    """
    new = match.new
    served = {_key(url) for page in new.pages for url in (page.url, page.public_url, *page.aliases)}
    redirected = {_key(r.url) for r in new.capture.resources if r.state is State.REDIRECTED}
    to_home = redirected.intersection(map(_key, new.pages[new.capture.root].aliases))
    rows = []
    for page, row in _page_rows(match):
        key = _key(row.old_url)
        stays = key in served and key not in redirected
        # A folder's address needs no redirect to its own index file.
        if not stays and not (row.new_url and key == (twin_key(row.new_url), "")):
            rows.append(row)
        if row.new_url:
            others = _other_addresses(match, page, row)
            rows += (
                o for o in others if _key(o.old_url) not in served or _key(o.old_url) in to_home
            )
    needed = (row for row in rows if not row.new_url or _key(row.old_url) != _key(row.new_url))
    return sorted(needed, key=lambda row: (row.new_url is None, row.old_url))


def _page_rows(match: Match) -> Iterator[tuple[int, RedirectRow]]:
    pairing, new = match.pairing, match.new
    led = {pair.old: pair for pair in (*pairing.pairs, *pairing.heirs)}
    for page, facts in enumerate(match.old.pages):
        row = RedirectRow(facts.public_url, None, Evidence.UNMATCHED, None, facts.head.title)
        if pair := led.get(page):
            target = new.pages[pair.new].public_url
            row = replace(row, new_url=target, evidence=pair.evidence, confidence=pair.confidence)
        elif target := pairing.departed.get(page, ""):
            row = replace(row, new_url=target, evidence=Evidence.REDIRECT, confidence=1.0)
        elif page in pairing.unknown:
            row = replace(row, evidence=Evidence.UNKNOWN)
        if (row.confidence or 0) < CONFIDENT and page in pairing.candidates:
            others = ((new.pages[c.new].public_url, c.confidence) for c in pairing.candidates[page])
            kept = [other for other in others if other[0] != row.new_url]
            row = replace(row, candidates=tuple(kept[:_MOST_CANDIDATES]))
        yield page, row


def _other_addresses(match: Match, page: int, row: RedirectRow) -> Iterator[RedirectRow]:
    """A page's copies and old redirects go straight to where the page goes."""
    old, facts = match.old, match.old.pages[page]

    def spelling(url: str) -> tuple[str, str]:
        return old.path_of(url), _key(url)[1].removeprefix("index.html")

    listed = {spelling(facts.public_url)} if facts.aliases else set()
    for url in facts.aliases:
        if spelling(url) not in listed:
            listed.add(spelling(url))
            met = old.resources.get(old.path_of(url))
            is_redirect = met is not None and met.state is State.REDIRECTED
            evidence = Evidence.OLD_REDIRECT if is_redirect else Evidence.COPY
            if row.evidence is Evidence.NEAREST_SECTION:
                evidence = row.evidence
            yield replace(row, old_url=url, evidence=evidence)


def _key(url: str) -> tuple[str, str]:
    """Equal for addresses that any server answers alike. An index file's name may be retired."""
    name = url.partition("?")[0].rpartition("/")[2]
    return twin_key(url), name if without_index_file(url) != url else ""
