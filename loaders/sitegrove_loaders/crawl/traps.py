"""Learns which kinds of address have stopped bringing anything new (docs/sources.md, "Traps").

A page is barren if it has no new text, picture or item. A kind is spent after a run of barren
pages. Its addresses then wait, and are left if nothing revives it before the crawl ends.
"""

from __future__ import annotations

import math
import sys
from collections import Counter, deque
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from sitegrove_loaders.crawl import kinship
from sitegrove_loaders.crawl.frontier import Visit
from sitegrove_loaders.crawl.novelty import (
    Memory,
    has_new_figures,
    sentences,
    without_dates,
    wording,
)
from sitegrove_loaders.records import Page
from sitegrove_loaders.urls import doubtful_session, local_part
from sitegrove_loaders.words.pagers import Turn, turn_of
from sitegrove_loaders.words.stand_ins import is_visitors_own

# Barren pages in a row that spend a kind.
PATIENCE = 24
PATIENCE_WITH_DATES = 48  # two years of months, each way
PATIENCE_WITH_PAGERS = 8
PATIENCE_WITH_REPEATS = 3
PATIENCE_WITH_COMMANDS = 2
# A page with nothing new but figures may only show a counter, so it counts for this much of one.
_FIGURES_ONLY = 1 / 40
_CHOICES = 2  # offered again, that make a page one of a listing's filters
_SITE = "site"  # the owner of what views and filters are compared with

_Addition = frozenset[str]  # the words that a link adds to its page's address


class Form(Enum):
    VIEW = "a parameter added to a page's address: a sort order, a filter, a print view"
    FILTERS = "the same choices offered again on top of one another"
    SERIES = "addresses that differ in a number or a value"
    CALENDAR = "addresses with a date"
    REPEAT = "one address again, with another random value or another page to return to"
    SESSION = "a repeat by a parameter that is named like a session id, on any address"
    COMMAND = "addresses with a verb, while all that were tried have only sent the crawl elsewhere"


_REPEATS = (Form.REPEAT, Form.SESSION)
_ALWAYS_BINDING = (Form.VIEW, Form.FILTERS, Form.COMMAND, *_REPEATS)


@dataclass(eq=False, slots=True)
class Kind:
    form: Form
    pattern: str
    patience: int = PATIENCE
    barren: float = 0  # in a row
    under_way: int = 0
    waiting: list[str] = field(default_factory=list)

    @property
    def is_full(self) -> bool:
        """No more are asked for at once than it would take to spend the kind."""
        return self.barren + self.under_way >= self.patience

    @property
    def is_spent(self) -> bool:
        return self.barren >= self.patience


@dataclass(frozen=True, slots=True)
class _Filters:
    kind: Kind
    words: frozenset[str]
    choices: frozenset[_Addition]


@dataclass(slots=True)
class _Lead:
    """What is known of an address before it is fetched."""

    kinds: tuple[Kind, ...] = ()
    binding: tuple[Kind, ...] = ()  # those that may hold it back
    source: str = ""
    choices: frozenset[_Addition] = frozenset()  # its source's, if it is one of them
    filters: _Filters | None = None
    bounced: bool = False


_NO_LEAD = _Lead()


class Traps:
    """Decides from results alone, in their order, so that timing changes nothing."""

    def __init__(self) -> None:
        self.released: deque[Visit] = deque()
        self._kinds: dict[tuple[Form, str], Kind] = {}
        self._leads: dict[str, _Lead] = {}
        self._bound: set[str] = set()  # not yet fetched
        self._held: dict[str, Visit] = {}
        self._memory = Memory()
        self._plain: set[str] = set()  # of the addresses met that had a doubtful session id

    def admits(self, visit: Visit) -> bool:
        """Whether a visit may start now. If not, it comes back through `released`, or never."""
        lead = self._leads.get(visit.url, _NO_LEAD)
        if full := next((kind for kind in lead.binding if kind.is_full), None):
            full.waiting.append(visit.url)
            self._held[visit.url] = visit
            self._release(lead.binding)  # in case it had taken the room in another kind
            return False
        self._bound.discard(visit.url)
        for kind in lead.binding:
            kind.under_way += 1
        return True

    def is_repeat(self, url: str) -> bool:
        """Whether an address is a known one with a session id. Each answer makes more of these."""
        found = doubtful_session(url) if self._plain else None
        kind = found and self._kinds.get((Form.SESSION, found.name))
        return bool(found and kind and kind.is_spent and found.plain in self._plain)

    def free(self, url: str) -> None:
        """Fetch an address whatever its kind has brought."""
        if url in self._bound:
            self._bound.remove(url)
            self._leads[url].binding = ()
            if visit := self._held.pop(url, None):
                self.released.append(visit)

    def forget(self, url: str) -> None:
        """The visit to an address gave no page."""
        self._finish(self._leads.pop(url, _NO_LEAD))

    def bounce(self, url: str) -> None:
        """The visit to an address was sent to a known page or to a sign-in, or told nothing."""
        lead = self._leads.get(url, _NO_LEAD)
        for kind in lead.kinds:
            if kind.form is Form.COMMAND and not lead.bounced:
                kind.barren, lead.bounced = kind.barren + 1, True

    def learn(
        self,
        url: str,
        page: Page,
        new: Sequence[str],
        known: Container[str],
        commands: Mapping[str, str],
    ) -> None:
        """Judge the page that a visit to `url` gave, and sort its `new` addresses into kinds.

        `commands` has the pattern of those that may act.
        """
        lead = self._leads.pop(url, _NO_LEAD)
        for kind in lead.kinds:
            if kind.form is Form.COMMAND and not lead.bounced:
                kind.patience = sys.maxsize  # it names pages
        bound = self._bound.intersection(link.url for link in page.links) if self._bound else ()
        is_own = self._has_own_title(page, lead)
        leads, breeds = self._sort(page, lead, [*new, *sorted(bound)], is_own)
        for address in new:
            if "?" in address and (repeat := self._repeat(address, page.url, known)):
                leads[address].kinds += (repeat,)
        has_items = any(not leads[address].kinds for address in new)
        for address, pattern in commands.items():
            leads[address].kinds += (self._kind(Form.COMMAND, pattern, PATIENCE_WITH_COMMANDS),)
        fruitful = self._judge(page, lead, is_own, has_items, breeds, _Either(known, set(new)))
        for address, onward in leads.items():
            # What a page with something new links to is fetched, unless it is only another view.
            binding = tuple(k for k in onward.kinds if k.form in _ALWAYS_BINDING or not fruitful)
            if address in bound:
                if not binding:
                    self.free(address)
            elif onward.kinds or onward.choices:
                onward.binding, self._leads[address] = binding, onward
                if binding:
                    self._bound.add(address)
        if not (_is_view(lead) or lead.filters) and any(map(_is_view, leads.values())):
            self._memory.unseen(_SITE, _shown(page, [page.head.title, *page.lines]))
        self._finish(lead)

    def left(self) -> Iterator[tuple[str, str | None]]:
        """Each address that is held, and the pattern of its spent kind if it has one."""
        for url in self._held:
            spent = [kind for kind in self._leads[url].binding if kind.is_spent]
            if not any(kind.form is Form.SESSION for kind in spent):
                yield url, spent[0].pattern if spent else None
        yield from ((visit.url, None) for visit in self.released)

    def _finish(self, lead: _Lead) -> None:
        for kind in lead.binding:
            kind.under_way -= 1
        self._release(lead.kinds)

    def _release(self, kinds: Sequence[Kind]) -> None:
        for kind in kinds:
            room = math.ceil(kind.patience - kind.barren - kind.under_way)
            while kind.waiting and room > 0:
                if visit := self._held.pop(kind.waiting.pop(), None):
                    self.released.append(visit)
                    room -= 1

    def _kind(self, form: Form, pattern: str, patience: int = PATIENCE) -> Kind:
        kind = self._kinds.get((form, pattern))
        return kind or self._kinds.setdefault((form, pattern), Kind(form, pattern, patience))

    def _repeat(self, url: str, source: str, known: Container[str]) -> Kind | None:
        if pattern := kinship.returns_to(url, source):
            patience = PATIENCE_WITH_REPEATS if is_visitors_own(url) else PATIENCE
            return self._kind(Form.REPEAT, pattern, patience)
        found = doubtful_session(url)
        if found is None or kinship.is_pager(found.name):
            return None
        is_first = found.plain not in self._plain and found.plain not in known
        self._plain.add(found.plain)
        if is_first:
            return None
        if found.is_named_so:
            return self._kind(Form.SESSION, found.name, PATIENCE_WITH_REPEATS)
        pattern = f"{local_part(found.plain)}{'&' if '?' in found.plain else '?'}{found.name}=*"
        return self._kind(Form.REPEAT, pattern, PATIENCE_WITH_REPEATS)

    def _has_own_title(self, page: Page, lead: _Lead) -> bool:
        """A view has its page's title. With another, it is a page that a parameter selects."""
        return _is_view(lead) and bool(self._memory.unseen(_SITE, wording([page.head.title])))

    def _sort(
        self, page: Page, lead: _Lead, urls: Sequence[str], is_own: bool
    ) -> tuple[dict[str, _Lead], bool]:
        """The lead of each address, and whether the page offers its listing's filters again."""
        if not urls:
            return {}, False
        mine = kinship.words_in(page.url)
        words = {url: kinship.words_in(url) for url in urls}
        grown = (url for url in urls if len(url) > len(page.url) and words[url] >= mine)
        additions = {url: words[url] - mine for url in grown}
        choices = frozenset(additions.values()) if len(additions) >= _CHOICES else frozenset()
        offered = lead.filters.choices if lead.filters else lead.choices
        breeds = sum(added in offered for added in additions.values()) >= _CHOICES
        filters = lead.filters or (self._filters(lead, page) if breeds else None)

        views = () if is_own else [kind for kind in lead.kinds if kind.form is Form.VIEW]
        anchors = {link.url: link.anchor for link in page.links if "?" in link.url}
        leads = {}
        for url in urls:
            kinds = self._views(url, page.url, anchors.get(url, ""), views) if "?" in url else []
            is_filter = filters is not None and words[url] <= filters.words
            if filters and is_filter:
                kinds.append(filters.kind)
            if series := self._series(url, page.url, lead):
                kinds.append(series)
            own_choices = choices if url in additions else frozenset()
            leads[url] = _Lead(
                tuple(kinds), (), page.url, own_choices, filters if is_filter else None
            )
        return leads, breeds

    def _filters(self, lead: _Lead, page: Page) -> _Filters:
        listing = local_part(kinship.listing_of(lead.source) + "/")
        words = kinship.words_in(lead.source).union(*lead.choices)
        kind = self._kind(Form.FILTERS, f"{listing} with several filters")
        return _Filters(kind, words, lead.choices | {frozenset()})

    def _views(self, url: str, source: str, anchor: str, views: Collection[Kind]) -> list[Kind]:
        if kinship.listing_of(url) != kinship.listing_of(source):
            return []
        names = kinship.names_in(url)
        if session := doubtful_session(url):
            names -= {session.name}
        added = () if turn_of(anchor) is not Turn.NONE else names - kinship.names_in(source)
        patterns = {f"?{name}=*" for name in added if not kinship.is_pager(name)}
        patterns.update(kind.pattern for kind in views if kind.pattern[1:-2] in names)
        return [self._kind(Form.VIEW, pattern) for pattern in sorted(patterns)]

    def _series(self, url: str, source: str, lead: _Lead) -> Kind | None:
        if pattern := kinship.calendar_of(url):
            return self._kind(Form.CALENDAR, pattern, PATIENCE_WITH_DATES)
        if pattern := kinship.series_of(url, source):
            patience = PATIENCE_WITH_PAGERS if kinship.turns_pages(pattern) else PATIENCE
            return self._kind(Form.SERIES, pattern, patience)
        if _carries_on(url, source) and any(kind.form is Form.SERIES for kind in lead.kinds):
            return self._kind(Form.SERIES, kinship.pattern_of(url))
        return None

    def _judge(
        self,
        page: Page,
        lead: _Lead,
        is_own: bool,
        has_items: bool,
        breeds: bool,
        followed: Container[str],
    ) -> bool:
        """Count the page for each of its kinds, and say whether any found it fruitful."""
        verdicts: dict[Kind, bool] = {}
        if lead.filters or _is_view(lead):
            # Filters name their choices in titles and labels, so only a sentence is new text.
            combined = breeds or lead.filters is not None
            lines = sentences(page.lines) if combined else page.lines
            is_new = bool(self._memory.unseen(_SITE, _shown(page, lines))) or has_items
            for kind in lead.kinds:
                if kind.form is Form.VIEW:
                    verdicts[kind] = is_new or (is_own and not combined)
                    kind.patience += is_own and not combined  # it selects real pages
                elif kind.form is Form.FILTERS and (is_new or breeds):
                    verdicts[kind] = is_new  # a manual's other versions are as barren, but end
        if repeats := [kind for kind in lead.kinds if kind.form in _REPEATS]:
            if page.signs.asks_for_password:
                repeats[0].patience = PATIENCE_WITH_REPEATS
            verdicts[repeats[0]] = self._is_no_repeat(page) or has_items
        elif self._plain and doubtful_session(page.url):
            self._is_no_repeat(page)  # it is the first of its address, to be compared with
        for kind, fruitful in verdicts.items():
            kind.barren = 0 if fruitful else kind.barren + 1
        for kind in lead.kinds:
            if kind.form in (Form.SERIES, Form.CALENDAR):
                verdicts[kind] = self._adds_to(kind, page, followed)
                if verdicts[kind]:
                    kind.barren = 0
                else:
                    figures = has_new_figures(self._memory, kind, page.lines)
                    kind.barren += _FIGURES_ONLY if figures else 1
        return any(verdicts.values()) or all(kind.form is Form.COMMAND for kind in lead.kinds)

    def _is_no_repeat(self, page: Page) -> bool:
        anchors = (link.anchor for link in page.links)
        shown = (page.head.title, *_shown(page, [*page.lines, *anchors]))
        return bool(self._memory.unseen(Form.REPEAT, shown))

    def _adds_to(self, kind: Kind, page: Page, followed: Container[str]) -> bool:
        """Within its own series: a listing's later page is real, though its items are known."""
        lines = [page.head.title, *page.lines]
        lines = without_dates(lines) if kind.form is Form.CALENDAR else lines
        memory = self._memory
        has_text = memory.unseen(kind, (*wording(lines), *page.signs.pictures))
        unseen = memory.unseen(kind, (link.url for link in page.links))
        if has_text:
            return True
        labels = []
        for link in page.links:
            if memory.mark(kind, link.url) not in unseen:
                continue
            url, calendar = link.url, kinship.calendar_of(link.url)
            if kind.pattern in (calendar, kinship.series_of(url, page.url)):
                if kind.form is Form.SERIES and turn_of(link.anchor) is Turn.NONE:
                    labels.append(link.anchor)
            elif url in followed and not (calendar or _carries_on(url, page.url)):
                return True
            else:
                labels.append(link.anchor)
        return bool(labels and memory.unseen(kind, wording(without_dates(labels))))


def note_on(left: Counter[str], shown: int = 3) -> str:
    """The summary's sentence, from the number of addresses that each spent pattern left."""
    patterns = ", ".join(pattern for pattern, _ in left.most_common(shown))
    more = f" and {len(left) - shown:,} more kinds" if len(left) > shown else ""
    return (
        f"Addresses like {patterns}{more} stopped bringing anything new, so {left.total():,} "
        "of them were left. --allow fetches them."
    )


@dataclass(frozen=True, slots=True)
class _Either:
    first: Container[str]
    second: Container[str]

    def __contains__(self, url: object) -> bool:
        return url in self.first or url in self.second


def _is_view(lead: _Lead) -> bool:
    return any(kind.form is Form.VIEW for kind in lead.kinds)


def _shown(page: Page, lines: Sequence[str]) -> tuple[bytes | int, ...]:
    return (*wording([*lines]), *page.signs.pictures)


def _carries_on(url: str, source: str) -> bool:
    """Whether a link only hands the page's number on, as `day?month=7` from `month?n=7` does."""
    return "?" in url and not kinship.numbers_in(url).isdisjoint(kinship.numbers_in(source))
