"""Named subsections for an overfull section.

A subsection starts from a word that several titles share, so it always has a name that the site
uses. It is kept if those pages are also each other's likes.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

from sitegrove.advice.structure.kinship import Kinship
from sitegrove.results.audit import StructureSuggestion
from sitegrove.results.corrections import SECTION_STEP, Verb
from sitegrove_loaders.language.words import word_spans

OVERFULL = 100  # pages directly in a section, as in the query `shape`
_LEAST_PAGES, _LARGEST_SHARE = 6, 0.5
_MOST_SUBSECTIONS = 15
_LEAST_COHESION = 0.45  # the share of its pages' likes that lie in it, beyond chance
_JOINING = 0.6  # of its likes lie in a subsection, for a page without the word to join it
_NAME_WORDS, _NAME_SHARE = 4, 0.7  # a longer name must be in this share of the titles


def suggest_subsections(kinship: Kinship) -> Iterator[StructureSuggestion]:
    for section, members in kinship.members.items():
        if len(members) <= OVERFULL:
            continue
        for name, titled, joining in _groups(kinship, section):
            others = f", and {len(joining):,} more are most like those" if joining else ""
            reason = (
                f"{kinship.title(section)} holds {len(members):,} pages side by side. "
                f'{len(titled):,} of them are about "{name}" by their titles{others}.'
            )
            pages = sorted(titled | joining)
            path = f" {SECTION_STEP} ".join((*kinship.sections[section].groups, name))
            lines = kinship.lines(Verb.SECTION, pages, path)
            yield StructureSuggestion("subsection", reason, kinship.urls(pages), lines)


def _groups(kinship: Kinship, section: int) -> Iterator[tuple[str, set[int], set[int]]]:
    """Each group's name, the pages with it in their title, and those that are only like them."""
    wording, members = kinship.wording, set(kinship.members[section]) - kinship.settled
    kin = {page: [like for like in kinship.kin[page] if like in members] for page in members}
    with_term: dict[int, set[int]] = defaultdict(set)
    for page in sorted(members):
        for term in wording.titles[page].tolist():
            word = wording.vocabulary.spellings[term]
            if wording.rarity[term] > 0 and len(word) > (2 if word.isascii() else 1):
                with_term[term].add(page)
    for term in kinship.name_terms(section):
        with_term.pop(term, None)

    def cohesion(pages: set[int]) -> float:
        if not _LEAST_PAGES <= len(pages) <= _LARGEST_SHARE * len(members):
            return 0
        inside = sum(like in pages for page in pages for like in kin[page])
        possible = sum(min(max(len(kin[page]), 1), len(pages) - 1) for page in pages)
        return inside / possible - len(pages) / len(members)

    worth = {term: cohesion(pages) ** 2 * len(pages) for term, pages in with_term.items()}
    left = set(members)
    chosen: dict[int, set[int]] = {}
    for term in sorted(worth, key=lambda term: -worth[term]):
        pages = with_term[term] & left
        mostly_new = 2 * len(pages) > len(with_term[term])
        if mostly_new and len(chosen) < _MOST_SUBSECTIONS and cohesion(pages) >= _LEAST_COHESION:
            chosen[term] = pages
            left -= pages
    for term, pages in chosen.items():
        inside = {page: sum(like in pages for like in kin[page]) for page in left}
        joining = {page for page in left if 2 < inside[page] >= _JOINING * len(kinship.kin[page])}
        yield _name(kinship, term, pages), pages, joining


def _name(kinship: Kinship, term: int, pages: set[int]) -> str:
    """The longest run of words around the term that most of the titles have, as most write it."""
    wording = kinship.wording
    spellings: dict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
    for page in sorted(pages):
        title, terms = wording.names[page], wording.titles[page].tolist()
        spans, at = word_spans(title), terms.index(term)
        for first in range(max(0, at - _NAME_WORDS + 1), at + 1):
            for last in range(at, min(len(terms), first + _NAME_WORDS)):
                if wording.rarity[terms[first]] > 0 < wording.rarity[terms[last]]:
                    written = title[spans[first][0] : spans[last][1]]
                    spellings[tuple(terms[first : last + 1])][written] += 1
    common = [run for run, seen in spellings.items() if seen.total() >= _NAME_SHARE * len(pages)]
    [(name, _)] = spellings[max(common, key=len)].most_common(1)
    name = " ".join(name.replace(SECTION_STEP, " ").split())
    return name[0].upper() + name[1:] if name.islower() else name
