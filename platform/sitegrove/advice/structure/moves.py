"""Pages whose likes lie in another section, and sections that the texts do not tell apart."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from sitegrove.advice.structure.kinship import Kinship
from sitegrove.analysis.trees import children_of
from sitegrove.results.audit import StructureSuggestion
from sitegrove.results.corrections import Verb

_LEAST_KIN, _AGREEMENT = 5, 0.75  # of a page's likes, that lie in the one other section
_LEAST_WORDS = 40
_LEAST_MEMBERS = 4
_COHERENT = 0.5  # of its members' likes lie in a section that has a subject of its own
_LARGEST_SHARE = 0.5  # of the site; such a section has the likes of any page
_MIXED = 0.9  # of the crossings that two halves of one section would have
_TOGETHER = 0.7  # of two sections' likes lie in one or the other
_DIGITS = re.compile(r"\d+")


def _where_likes_lie(kinship: Kinship) -> dict[int, Counter[int]]:
    return {
        section: Counter(kinship.section[like] for page in members for like in kinship.kin[page])
        for section, members in kinship.members.items()
    }


def _can_receive(kinship: Kinship, section: int) -> bool:
    found = kinship.sections[section]
    return section > 0 and found.center is not None


def suggest_moves(kinship: Kinship) -> Iterator[StructureSuggestion]:
    likes = _where_likes_lie(kinship)
    coherent = {
        section
        for section, found in likes.items()
        if len(kinship.members[section]) >= _LEAST_MEMBERS
        and found[section] >= _COHERENT * found.total() > 0
    }
    moves: dict[tuple[int, int], list[int]] = defaultdict(list)
    for page, kin in kinship.kin.items():
        here, votes = kinship.section[page], Counter(kinship.section[like] for like in kin)
        if page in kinship.settled or len(kin) < _LEAST_KIN or votes[here]:
            continue
        [(there, agreeing)] = votes.most_common(1)
        if (
            agreeing >= max(_LEAST_KIN, _AGREEMENT * len(kin))
            and kinship.capture.pages[page].words >= _LEAST_WORDS
            and there in coherent
            and _can_receive(kinship, there)
            and len(kinship.members[there]) < _LARGEST_SHARE * len(kinship.kin)
            and not kinship.lies_in(here, there)
            and (here == 0 or kinship.name_terms(here).isdisjoint(kinship.wording.titles[page]))
            # A section such as "News" or "Offers" cuts across subjects on purpose.
            and (here in coherent or kinship.lies_in(there, here))
        ):
            moves[here, there].append(page)
    for (here, there), pages in moves.items():
        [center] = kinship.urls([kinship.sections[there].page])
        these = "this page" if len(pages) == 1 else f"each of these {len(pages):,} pages"
        reason = (
            f"The pages most like {these} are in {kinship.title(there)}, "
            f"and none is in {kinship.title(here)}."
        )
        lines = kinship.lines(Verb.PARENT, pages, center)
        yield StructureSuggestion("move", reason, kinship.urls(pages), lines)


def suggest_merges(kinship: Kinship) -> Iterator[StructureSuggestion]:
    """Two sections side by side, whose pages are as like each other's as their own."""
    likes, children = _where_likes_lie(kinship), children_of(kinship.analysis.tree.parent)
    merged: set[int] = set()
    for small in sorted(likes, key=lambda section: len(kinship.members[section])):
        large = next((other for other, _ in likes[small].most_common() if other != small), 0)
        one, other = kinship.sections[small], kinship.sections[large]
        pages = [one.page, *filter(kinship.stands_alone, children[one.page])]
        if (
            _can_receive(kinship, small)
            and _can_receive(kinship, large)
            and one.parent == other.parent
            and merged.isdisjoint((small, large))
            and kinship.settled.isdisjoint(pages)
            and not _are_editions(one.title, other.title)
            and _are_mixed(kinship, likes, small, large)
        ):
            merged.update((small, large))
            reason = (
                f"The texts do not tell {kinship.title(small)} from {kinship.title(large)}: "
                "their pages are as like each other's as their own."
            )
            lines = kinship.lines(Verb.PARENT, pages, kinship.urls([other.page])[0])
            yield StructureSuggestion("merge", reason, kinship.urls(pages), lines)


def _are_editions(one: str, other: str) -> bool:
    """Years, versions and chapters are kept apart on purpose."""
    return one != other and any(map(_DIGITS.search, (one, other)))


def _are_mixed(kinship: Kinship, likes: dict[int, Counter[int]], small: int, large: int) -> bool:
    sizes = {section: len(kinship.members[section]) for section in (small, large)}
    if not _LEAST_MEMBERS <= sizes[small] <= sizes[large]:
        return False
    for own, other in ((small, large), (large, small)):
        within = likes[own][own] + likes[own][other]
        expected = within * sizes[other] / (sizes[own] + sizes[other] - 1)
        if within <= _TOGETHER * likes[own].total() or likes[own][other] < _MIXED * expected:
            return False
    return sizes[small] + sizes[large] < _LARGEST_SHARE * len(kinship.kin)
