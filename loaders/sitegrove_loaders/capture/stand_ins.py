"""Which parsed pages only stand in for the page that was asked for.

A page's own words raise the suspicion. The site confirms it by showing the same at other
addresses, or clears it by linking the page under those very words.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from urllib.parse import unquote

import numpy as np

from sitegrove_loaders.capture.addresses import Seen
from sitegrove_loaders.capture.copies.parsed import Parsed
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.language.codes import LANGUAGE_CODES
from sitegrove_loaders.records import WALLS, Cause, Miss, Probe, Redirect, Signs, State
from sitegrove_loaders.urls import folder_of, in_scope, local_part, twin_key
from sitegrove_loaders.words import stand_ins as words
from sitegrove_loaders.words.folding import fold

_REASONS = {
    Cause.NOT_FOUND: 'a "not found" page, sent with HTTP 200',
    Cause.BOT_CHECK: "a bot check in place of the page",
    Cause.MAINTENANCE: "a notice of maintenance or an outage in place of the page",
    Cause.SIGN_IN: "a sign-in form in place of the page",
}
_ADVICE = {
    Cause.NOT_FOUND: "Check the address.",
    Cause.BOT_CHECK: "Ask the site's owner to let the crawl through.",
    Cause.MAINTENANCE: "Try again later.",
    Cause.SIGN_IN: "A crawl signs in with --auth, --cookie or --header.",
}
_ANY_ADDRESS = "shows what the site shows for any address"
_HOME_AGAIN = "shows the home page, as other stray addresses do"
_SAME_NOTICE = "one notice in place of several pages"
_SEVERAL = 3  # addresses
_TEMPORARY = (302, 303, 307)


def find_stand_ins(
    site: Parsed, signs: Sequence[Signs], probes: Sequence[Probe], hops: Mapping[str, Redirect]
) -> dict[str, Miss]:
    """What each such address really is, and each that redirects to a wall."""
    judge = _Judge(site, signs, hops)
    misses: dict[str, Miss] = {}
    verdicts = (*judge.by_words(), *judge.by_probes(probes), *judge.by_repeats(bool(probes)))
    for page, cause, reason in verdicts:
        state = State.FAILED if cause is Cause.NOT_FOUND else State.BLOCKED
        misses.setdefault(site.urls[page], Miss(site.urls[page], state, reason, 200, cause))
    forms = {site.urls[page] for page in judge.sign_in_forms()}
    for url, hop in hops.items():
        end = site.leads_to(url)
        if hop.status not in _TEMPORARY or end == url:
            continue
        is_elsewhere = not in_scope(site.origin.scope, end) and words.names_sign_in(end)
        if (end in forms or is_elsewhere) and not words.names_sign_in(url):
            reason = "redirects to a sign-in form"
            misses[url] = Miss(url, State.BLOCKED, reason, hop.status, Cause.SIGN_IN)
        elif (wall := misses.get(end)) and wall.state is State.BLOCKED:
            misses[url] = Miss(url, State.BLOCKED, wall.reason, hop.status, wall.cause)
    return misses


def set_aside(site: Parsed, seen: Seen, stand_ins: Mapping[str, Miss]) -> Seen:
    """What a source gave, without the stand-ins, and without what only they link to."""
    heads = {url: head for url, head in seen.heads.items() if url not in stand_ins}
    if not heads.keys() - seen.refreshes.keys():
        miss = stand_ins.get(site.origin.root) or stand_ins[min(stand_ins)]
        raise SourceError(
            f"No page was found, and {miss.url} gave none: {miss.reason}. {_ADVICE[miss.cause]}"
        )
    is_real = np.array([url not in stand_ins for url in site.urls])
    targets = np.unique(site.links.column("target")[site.links.spread(is_real)])
    linked = {site.link_urls[target] for target in targets.tolist()}
    hops = {url: hop for url, hop in seen.redirects.items() if url not in stand_ins}
    meant = {site.origin.root, *linked, *seen.listed, *(hop.target for hop in hops.values())}
    meant.update(url for head in heads.values() for url in head.named_urls)

    def is_kept(miss: Miss) -> bool:
        is_stray = miss.url in seen.linked or miss.cause is Cause.NOT_FOUND
        return miss.url in meant or miss.cause in WALLS or not is_stray

    misses = {url: miss for url, miss in {**seen.misses, **stand_ins}.items() if is_kept(miss)}
    return replace(seen, heads=heads, redirects=hops, misses=misses, linked=linked)


_Verdicts = Iterator[tuple[int, Cause, str]]


class _Judge:
    def __init__(self, site: Parsed, signs: Sequence[Signs], hops: Mapping[str, Redirect]) -> None:
        self._site, self._signs = site, signs
        self._diverted = {
            end for url in hops if twin_key(end := site.leads_to(url)) != twin_key(url)
        }
        home = site.leads_to(site.origin.root)
        self._home = next((page for page in site.order if site.urls[page] == home), None)
        self._alike: defaultdict[int, list[int]] = defaultdict(list)
        for page in site.order:
            if signs[page].looks:
                self._alike[signs[page].looks].append(page)
        self._suspects = {p: found for p in site.order if (found := signs[p].suspicion)}
        at_home = Signs() if self._home is None else signs[self._home]
        if at_home.asks_for_password and not (at_home.suspicion and at_home.suspicion.sure):
            # The form is the template's, so only a page that is named for it is suspect.
            self._suspects = {
                page: found
                for page, found in self._suspects.items()
                if found.cause is not Cause.SIGN_IN
                or any(map(words.SIGN_IN.make_up, words.names_of(site.heads[page])))
            }

    def sign_in_forms(self) -> list[int]:
        """Also those under another name, where the address says what they are."""
        return [
            page
            for page, (cause, sure) in self._suspects.items()
            if cause is Cause.SIGN_IN and (sure or words.names_sign_in(self._site.urls[page]))
        ]

    def by_words(self) -> _Verdicts:
        forms, kept_forms = set(self.sign_in_forms()), set()
        for page in sorted(self._suspects, key=lambda page: len(self._site.urls[page])):
            cause, sure = self._suspects[page]
            if self._is_announced(page, cause):
                path = twin_key(self._site.urls[page].partition("?")[0])
                if page in forms and path in kept_forms and self._paths_like(page) == {path}:
                    yield page, cause, "the sign-in form again"
                kept_forms.update([path] if page in forms else [])
            elif sure or (self._is_confirmed(page, cause) and not self._is_named(page)):
                yield page, cause, _REASONS[cause]

    def by_probes(self, probes: Sequence[Probe]) -> _Verdicts:
        for probe in probes:
            top, alike = folder_of(probe.url), self._alike.get(probe.looks, ())
            for page in alike:
                url = self._site.urls[page]
                if probe.end != probe.url:  # an error page of its own, or just a real page
                    is_real = url != probe.end or page == self._home or bool(self._anchors(page))
                else:  # a page that a catch-all falls back on is still real at its own address
                    is_real = twin_key(url.partition("?")[0]) == twin_key(top) or self._is_home(
                        page
                    )
                    is_real |= not url.startswith(top) or self._is_named(page)
                if not (is_real or self._is_shell(page)):
                    yield page, Cause.NOT_FOUND, _ANY_ADDRESS

    def by_repeats(self, was_probed: bool) -> _Verdicts:
        """What needs no word of any language."""
        for alike in self._alike.values():
            if len(alike) < _SEVERAL or self._is_shell(alike[0]):
                continue
            strays = [page for page in alike if not (self._is_home(page) or self._is_named(page))]
            paths = {self._site.urls[page].partition("?")[0] for page in strays}
            if self._home in alike:
                if len(paths) >= _SEVERAL - 1 and not was_probed:
                    yield from ((page, Cause.NOT_FOUND, _HOME_AGAIN) for page in strays)
            elif len(paths) >= _SEVERAL and self._is_notice(alike):
                yield from ((page, Cause.MAINTENANCE, _SAME_NOTICE) for page in strays)

    def _is_confirmed(self, page: int, cause: Cause) -> bool:
        """Whether more than a phrase amid its text speaks against a page."""
        if len(self._paths_like(page)) > 1:
            return True
        return cause is not Cause.SIGN_IN and not self._leads_on(page)

    def _is_announced(self, page: int, cause: Cause) -> bool:
        """Whether a link or the address says what the page says, as for an article on errors."""
        url, anchors = self._site.urls[page], self._anchors(page)
        if cause is Cause.SIGN_IN and words.names_sign_in(url):
            return True
        # A site's own `404.html` has a telling name too, but nothing links to it.
        has_name = bool(anchors) or (cause is not Cause.NOT_FOUND and url not in self._diverted)
        names = [*anchors, *([fold(unquote(local_part(url)))] if has_name else [])]
        return any(map(words.PHRASES[cause].within, names))

    def _is_named(self, page: int) -> bool:
        """Whether a link or the address calls the page by its own title."""
        if page == self._home:
            return False  # which any logo calls by the site's name
        url, head = self._site.urls[page], self._site.heads[page]
        if head.canonical and twin_key(head.canonical) == twin_key(url) and self._home is not None:
            others = (self._site.heads[other].canonical for other in self._like(page))
            if sum(other == head.canonical for other in others) > 1:
                return True
        return not {_last_step(url), *self._anchors(page)}.isdisjoint(words.names_of(head))

    def _is_home(self, page: int) -> bool:
        """Whether the address is one that home pages have."""
        url = self._site.urls[page].partition("?")[0]
        if page == self._home or twin_key(url) == twin_key(self._site.origin.scope.prefix):
            return True
        step = _last_step(url)
        is_named_so = bool(words.HOME.within(step)) or step.partition(" ")[0] in LANGUAGE_CODES
        return is_named_so and self._home in self._like(page)

    def _is_shell(self, page: int) -> bool:
        """An application sends one empty document for every address, and scripts do the rest."""
        return self._signs[page].size < words.LEAST_TEXT and not self._leads_on(page)

    def _is_notice(self, alike: Sequence[int]) -> bool:
        """Pages that each have their address for a title are no notice, however bare."""
        if len({self._site.heads[page].title for page in alike}) == len(alike):
            return False
        signs = self._signs[page := alike[0]]
        is_dead_end = not self._site.links.targets(page) and bool(self._anchors(page))
        return signs.size <= words.MOST_TEXT and is_dead_end

    def _leads_on(self, page: int) -> bool:
        site = self._site
        urls = {site.link_urls[target] for target in site.links.targets(page)}
        return any(in_scope(site.origin.scope, url) for url in urls - {site.urls[page]})

    def _like(self, page: int) -> Sequence[int]:
        return self._alike.get(self._signs[page].looks, (page,))

    def _paths_like(self, page: int) -> set[str]:
        sample = (page, *self._like(page)[:_SEVERAL], *self._like(page)[-_SEVERAL:])
        return {twin_key(self._site.urls[other].partition("?")[0]) for other in sample}

    def _anchors(self, page: int) -> set[str]:
        """The folded words under which pages that are not suspect link to one."""
        number = self._site.links.urls.get(self._site.urls[page], -1)
        return {fold(self._anchor_texts[anchor]) for anchor in self._anchor_numbers.get(number, ())}

    @cached_property
    def _anchor_texts(self) -> list[str]:
        return list(self._site.links.anchors)

    @cached_property
    def _anchor_numbers(self) -> dict[int, list[int]]:
        """By target. A site without suspects, repeats or probes never needs them."""
        links = self._site.links
        is_suspect = np.zeros(len(self._site.urls), dtype=bool)
        is_suspect[[page for page, found in self._suspects.items() if found.sure]] = True
        rows = np.flatnonzero(~links.spread(is_suspect))
        pairs = links.column("target")[rows].astype(np.int64) << 32 | links.column("anchor")[rows]
        found: defaultdict[int, list[int]] = defaultdict(list)
        for pair in np.unique(pairs).tolist():
            found[pair >> 32].append(pair & 0xFFFFFFFF)
        return found


def _last_step(url: str) -> str:
    step = unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2])
    return fold(step.rpartition(".")[0] or step)
