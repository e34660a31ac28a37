"""Apply a user's corrections to what was inferred."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sitegrove.analysis.corrections.moves import Move, gather, move_pages
from sitegrove.analysis.trees import top_down
from sitegrove.results.arrays import Ints
from sitegrove.results.corrections import CORRECTED, SECTION_STEP, Correction, Verb
from sitegrove.results.structure import Groups, LogicalTree, Role
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.typed import find_page, match_pages

UNKNOWN = "unknown"  # as a subject, it says that a page has none
# With these verbs a pattern takes a paginated listing as one page.
_STRUCTURAL = (Verb.PARENT, Verb.ROLE, Verb.NAME, Verb.SECTION)


@dataclass(frozen=True)
class Corrected:
    tree: LogicalTree
    roles: tuple[Role, ...]
    first_page: Ints
    names: dict[int, str]
    placed: frozenset[int]  # pages whose parent or group the user set
    subjects: dict[int, str]  # a domain, or UNKNOWN
    tags: dict[int, tuple[str, ...]]
    problems: tuple[str, ...]  # corrections that were left out, each with its line


def apply_corrections(
    capture: Capture,
    tree: LogicalTree,
    roles: tuple[Role, ...],
    corrections: Sequence[Correction],
    first_page: Ints,
    domains: Sequence[str],
) -> Corrected:
    """Apply each correction that fits the site, and report the others."""
    firsts = first_page.copy()
    problems: dict[int, str] = {}
    matched: defaultdict[Verb, list[tuple[Correction, list[int]]]] = defaultdict(list)
    for correction in corrections:
        if correction.verb in (Verb.OMIT, Verb.DISMISS):  # see `omitted_pages` and the audit
            continue
        if pages := named_pages(capture, correction, firsts):
            matched[correction.verb].append((correction, pages))
        elif match_pages(capture, correction.page):
            problems[correction.line] = f"{correction.page} matches only later pages of listings"
        else:
            problems[correction.line] = f"no page matches {correction.page}"

    def values(verb: Verb) -> dict[int, str]:
        return {page: correction.value for correction, pages in matched[verb] for page in pages}

    parents: list[int] = tree.parent.tolist()
    moves = _moves(capture, matched[Verb.PARENT], problems)
    moved, cycles = move_pages(parents, moves)
    for move in cycles:
        url = capture.pages[move.parent].url
        problems[move.line] = f"it would make a cycle, since {url} lies under the page"
    groups: dict[int, Groups] = {}
    for correction, pages in matched[Verb.SECTION]:
        steps = tuple(filter(None, map(str.strip, correction.value.split(SECTION_STEP))))
        groups |= dict.fromkeys(members := gather(parents, pages), steps)
        if not members:
            problems[correction.line] = "the home page lies in no section"
    moved |= {page for page in groups if parents[page] != tree.parent[page]}
    for page in moved:
        if parents[page] != firsts[page]:
            firsts[page] = page  # the user says that it is no later page

    names = values(Verb.NAME)
    set_roles = {page: Role(value) for page, value in values(Verb.ROLE).items()}
    corrected = _with_parents(tree, parents, moved, groups)
    return Corrected(
        tree=corrected,
        roles=_with_roles(roles, tree, parents, moved, names, set_roles),
        first_page=firsts,
        names=names,
        placed=frozenset(moved | groups.keys()),
        subjects=_subjects(corrected, matched[Verb.SUBJECT], domains, problems),
        tags=_tags(matched[Verb.TAG]),
        problems=_worded(problems),
    )


def omitted_pages(
    capture: Capture, corrections: Sequence[Correction]
) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """The pages to leave out before anything is inferred, and the lines that name none."""
    omitted: set[int] = set()
    problems = {}
    for correction in (c for c in corrections if c.verb is Verb.OMIT):
        page = find_page(capture, correction.page)
        pages = match_pages(capture, correction.page) if page is None else [page]
        omitted.update(pages)
        if not pages:
            problems[correction.line] = f"no page matches {correction.page}"
        elif pages == [capture.root]:
            problems[correction.line] = "the site needs its home page"
    return tuple(sorted(omitted - {capture.root})), _worded(problems)


def _worded(problems: Mapping[int, str]) -> tuple[str, ...]:
    return tuple(f"Corrections, line {n}: {problems[n]}; left out." for n in sorted(problems))


def named_pages(capture: Capture, correction: Correction, first_page: Ints) -> list[int]:
    """The pages that a line is about."""
    if (page := find_page(capture, correction.page)) is not None:
        return [page]
    pages = match_pages(capture, correction.page)
    if correction.verb in _STRUCTURAL:
        return [page for page in pages if first_page[page] == page]
    return pages


def _moves(
    capture: Capture, matched: Sequence[tuple[Correction, list[int]]], problems: dict[int, str]
) -> list[Move]:
    moves = []
    for correction, pages in matched:
        if (parent := find_page(capture, correction.value)) is None:
            problems[correction.line] = f"no page matches {correction.value}"
        else:  # a pattern may take in the parent itself
            others = [page for page in pages if page != parent]
            moves.append(Move(correction.line, others or pages, parent))
    return moves


def _with_parents(
    tree: LogicalTree, parents: list[int], moved: set[int], groups: Mapping[int, Groups]
) -> LogicalTree:
    if not moved and not groups:
        return tree
    confidence, runner_up = tree.confidence.copy(), tree.runner_up.copy()
    evidence, kept_groups = list(tree.evidence), dict(tree.groups)
    for page in moved:
        if parents[page] != tree.parent[page]:
            runner_up[page] = tree.parent[page]
        confidence[page], evidence[page] = 1, (CORRECTED,)
        kept_groups.pop(page, None)
    return replace(
        tree,
        parent=np.array(parents, tree.parent.dtype),
        confidence=confidence,
        runner_up=runner_up,
        evidence=tuple(evidence),
        groups=kept_groups | dict(groups),
    )


def _with_roles(
    roles: tuple[Role, ...],
    tree: LogicalTree,
    parents: list[int],
    moved: set[int],
    names: Mapping[int, str],
    set_roles: dict[int, Role],
) -> tuple[Role, ...]:
    """A page that gets a child or a name is a center, and a center without children is none."""
    centers = {*names, *(parents[page] for page in moved)}
    emptied = {int(tree.parent[page]) for page in moved}.difference(parents)
    changed = (
        {page: Role.CONTENT for page in emptied if roles[page] is Role.CENTER}
        | dict.fromkeys(centers, Role.CENTER)
        | set_roles
    )
    return tuple(changed.get(page, role) for page, role in enumerate(roles)) if changed else roles


def _subjects(
    tree: LogicalTree,
    matched: Sequence[tuple[Correction, list[int]]],
    domains: Sequence[str],
    problems: dict[int, str],
) -> dict[int, str]:
    """A subject holds for a page and for all under it, down to a page that has its own."""
    known = {domain.casefold(): domain for domain in (*domains, UNKNOWN)}
    subjects: dict[int, str] = {}
    for correction, pages in matched:
        if domain := known.get(correction.value.casefold()):
            subjects |= dict.fromkeys(pages, domain)
        else:
            problems[correction.line] = f"the model's domains are {', '.join(domains)}"
    parents = tree.parent.tolist()
    for page in top_down(tree.parent) if subjects else ():
        if parents[page] in subjects:
            subjects.setdefault(page, subjects[parents[page]])
    return subjects


def _tags(matched: Sequence[tuple[Correction, list[int]]]) -> dict[int, tuple[str, ...]]:
    tags: defaultdict[int, set[str]] = defaultdict(set)
    for correction, pages in matched:
        for page in pages:
            tags[page].add(correction.value)
    return {page: tuple(sorted(tags[page])) for page in sorted(tags)}
