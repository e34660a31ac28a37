"""The trail that each page keeps, judged by the whole site (docs/method.md#trails).

A template keeps its trail in one place, so the candidates of a place stand or fall together. What
sets trails apart from menus and pagers is that they agree: if a page's trail runs A, B, C, then
the trail on C runs A, B.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from sitegrove.results.topics import Trails
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.parse.trails import LIKELY
from sitegrove_loaders.parse.trails.words import letters
from sitegrove_loaders.records import Crumb, Trail
from sitegrove_loaders.urls import in_scope

Chain = tuple[int, ...]  # the pages that a trail leads through, without home and the page itself
Find = Callable[[str | None], int | None]

_AGREEMENT_OF_CHANCE = 0.6  # above this share of agreeing steps a place gains, below it loses
_WEIGHT_OF_STEP = 2.5  # in log odds
_MAX_STEPS_WEIGHED = 8
_MAX_DOUBT = 1.5  # in log odds
_TEMPLATE_SHARE = 0.05  # a place on fewer of the pages is more likely content than template
_DOUBT_OF_RARE_PLACE = 2.0
_MIN_PAGES_UNCHANGED = 5
_CLEAR = 0.9


class _Candidate(NamedTuple):
    trail: Trail
    chain: Chain


@dataclass
class _Place:
    """The candidates of one source and slot, across the site."""

    chains: dict[int, Chain] = field(default_factory=dict)  # by page
    ends: dict[int, str] = field(default_factory=dict)  # the last name, where it starts at home
    scores: list[float] = field(default_factory=list)
    wordings: set[tuple[Crumb, ...]] = field(default_factory=set)


class _Standing(NamedTuple):
    score: float  # what the clearer pages make of the place
    evidence: float  # log odds from the site's agreement


def choose_trails(capture: Capture) -> Trails:
    """Each page's trail or None. Its score becomes the chance in the light of the whole site."""
    find = cache(capture.find)
    candidates = _candidates(capture, find)
    places: defaultdict[tuple[str, int], _Place] = defaultdict(_Place)
    for page, own in enumerate(candidates):
        for trail, chain in own:
            place = places[trail.source, trail.slot]
            if page not in place.chains:
                place.chains[page] = chain
                place.scores.append(trail.score)
                place.wordings.add(trail.crumbs)
                if len(trail.crumbs) > 1 and find(trail.crumbs[0].url) == capture.root:
                    place.ends[page] = letters(trail.crumbs[-1].name)
    standings = {
        key: _judge(place, candidates, capture.root, find) for key, place in places.items()
    }

    def chance(trail: Trail) -> float:
        if trail.source != "visible":
            return trail.score
        score, evidence = standings[trail.source, trail.slot]
        score = min(max(score, trail.score if trail.score >= _CLEAR else 0.001), 0.999)
        return 1 / (1 + (1 - score) / score * math.exp(-evidence))

    # A row that runs on past a page that shows it is a menu, also on the page of its last entry.
    overruns = Counter(
        (trail.slot, trail.crumbs)
        for page, own in enumerate(candidates)
        for trail, chain in own
        if page in chain or (chain and page == capture.root)
    )

    def acceptable(page: int, trail: Trail, chain: Chain) -> bool:
        if trail.source != "visible":
            return True
        if page in chain or chance(trail) < LIKELY:
            return False
        # A section's page may show the trail of its first part, so a clear row is forgiven once.
        if overruns[trail.slot, trail.crumbs] > (trail.score >= _CLEAR):
            return False
        links = (crumb.url for crumb in trail.crumbs if crumb.url)
        return trail.score >= _CLEAR or any(in_scope(capture.origin.scope, url) for url in links)

    accepted = [[c for c in own if acceptable(page, *c)] for page, own in enumerate(candidates)]

    def merit(candidate: _Candidate) -> float:
        trail, chain = candidate
        fits = bool(chain) and any(other.chain == chain[:-1] for other in accepted[chain[-1]])
        evidence = standings[trail.source, trail.slot].evidence
        return max(evidence, -9) / 3 + fits + 2 * trail.score + (trail.source != "visible") / 4

    chosen = (max(own, key=merit).trail if own else None for own in accepted)
    return tuple(trail and trail._replace(score=round(chance(trail), 3)) for trail in chosen)


def _candidates(capture: Capture, find: Find) -> list[list[_Candidate]]:
    def chain_of(page: int, trail: Trail) -> Chain:
        found = (find(crumb.url) for crumb in trail.crumbs)
        chain = list(dict.fromkeys(number for number in found if number is not None))
        if chain and chain[-1] == page:
            chain.pop()
        return tuple(chain[1:] if chain and chain[0] == capture.root else chain)

    return [
        [_Candidate(trail, chain_of(page, trail)) for trail in facts.head.trails]
        for page, facts in enumerate(capture.pages)
    ]


def _judge(place: _Place, candidates: list[list[_Candidate]], root: int, find: Find) -> _Standing:
    score = sorted(place.scores)[len(place.scores) * 3 // 4]
    unchanging = len(place.wordings) == 1 and len(place.chains) >= _MIN_PAGES_UNCHANGED
    if unchanging and (root in place.chains or score < _CLEAR):
        return _Standing(score, -20.0)

    paths = {
        chain[:end] for chain in set(place.chains.values()) for end in range(1, len(chain) + 1)
    }
    linked = {crumb for crumbs in place.wordings for crumb in crumbs if crumb.url}
    called = {(find(crumb.url), letters(crumb.name)) for crumb in linked}
    agreeing = telling = differing = silent = 0
    for path in paths:
        above, step = path[:-1], path[-1]
        if place.chains.get(step) == above or any(
            chain == above and trail.score >= LIKELY for trail, chain in candidates[step]
        ):
            agreeing += 1
            # Any stray row agrees with an empty start. It tells only if it ends in the step's name.
            telling += bool(above) or (step, place.ends.get(step)) in called
        elif step in place.chains or step == root:
            differing += 1
        else:
            silent += 1
    # Many sites show trails on articles only, so a silent page casts doubt but refutes nothing.
    doubt = _MAX_DOUBT * silent / (len(paths) + 1)
    if len(place.chains) < _TEMPLATE_SHARE * len(candidates):
        doubt += _DOUBT_OF_RARE_PLACE
    checked = agreeing + differing
    if not checked:
        return _Standing(score, -doubt)
    lead = agreeing / checked - _AGREEMENT_OF_CHANCE
    if lead > 0:
        lead = max(0, agreeing / (checked + silent / 2) - _AGREEMENT_OF_CHANCE)
    weighed = min(checked if lead < 0 else 2 * telling, checked, _MAX_STEPS_WEIGHED)
    return _Standing(score, _WEIGHT_OF_STEP * weighed * lead - doubt)
