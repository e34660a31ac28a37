"""Apply a user's corrections to what was inferred."""

from __future__ import annotations

from dataclasses import dataclass, replace

from sitegrove.results.corrections import CORRECTED, Correction, Verb
from sitegrove.results.structure import LogicalTree, Role
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.typed import find_page, match_pages


@dataclass(frozen=True)
class Corrected:
    tree: LogicalTree
    roles: tuple[Role, ...]
    names: dict[int, str]
    problems: tuple[str, ...]  # corrections that were left out, each with its line


def _find_pages(capture: Capture, typed: str) -> list[int]:
    page = find_page(capture, typed)
    return match_pages(capture, typed) if page is None else [page]


def apply_corrections(
    capture: Capture, tree: LogicalTree, roles: tuple[Role, ...], corrections: list[Correction]
) -> Corrected:
    """Apply each correction that fits the site, and report the others."""
    parents: list[int] = tree.parent.tolist()
    moved: set[int] = set()
    set_roles: dict[int, Role] = {}
    names: dict[int, str] = {}
    problems: dict[int, str] = {}
    moves: list[tuple[int, list[int], int]] = []
    for correction in corrections:
        line = correction.line
        if not (pages := _find_pages(capture, correction.page)):
            problems[line] = f"no page matches {correction.page}"
        elif correction.verb == "role":
            set_roles |= dict.fromkeys(pages, Role(correction.value))
        elif correction.verb == "name":
            names |= dict.fromkeys(pages, correction.value)
        elif correction.verb is not Verb.PARENT:
            problems[line] = f"{correction.verb} is not applied"
        elif (parent := find_page(capture, correction.value)) is None:
            problems[line] = f"no page matches {correction.value}"
        else:  # a pattern may take in the parent itself
            moves.append((line, [page for page in pages if page != parent] or pages, parent))

    last_line = {page: line for line, pages, _ in moves for page in pages}
    waiting = [(line, [p for p in pages if last_line[p] == line], to) for line, pages, to in moves]
    while waiting:  # a later line may first have to lift the new parent out of the way
        blocked = []
        for line, pages, parent in waiting:
            if _ancestry(parents, parent).isdisjoint(pages):
                moved.update(pages)
                for page in pages:
                    parents[page] = parent
            else:
                blocked.append((line, pages, parent))
        if len(blocked) == len(waiting):
            for line, _, parent in blocked:
                url = capture.pages[parent].url
                problems[line] = f"it would make a cycle, since {url} lies under the page"
            break
        waiting = blocked

    centers = {*names, *(parents[page] for page in moved)}
    emptied = {int(tree.parent[page]) for page in moved}.difference(parents)
    set_roles = (
        {page: Role.CONTENT for page in emptied if roles[page] is Role.CENTER}
        | dict.fromkeys(centers, Role.CENTER)
        | set_roles
    )
    return Corrected(
        _with_parents(tree, parents, moved),
        tuple(set_roles.get(page, role) for page, role in enumerate(roles)),
        names,
        tuple(f"Corrections, line {n}: {problems[n]}; left out." for n in sorted(problems)),
    )


def _ancestry(parents: list[int], page: int) -> set[int]:
    chain = set()
    while page >= 0:
        chain.add(page)
        page = parents[page]
    return chain


def _with_parents(tree: LogicalTree, parents: list[int], moved: set[int]) -> LogicalTree:
    parent, confidence, runner_up = (
        tree.parent.copy(),
        tree.confidence.copy(),
        tree.runner_up.copy(),
    )
    evidence = list(tree.evidence)
    for page in moved:
        if parents[page] != parent[page]:
            runner_up[page] = parent[page]
        parent[page], confidence[page], evidence[page] = parents[page], 1, (CORRECTED,)
    return replace(
        tree, parent=parent, confidence=confidence, runner_up=runner_up, evidence=tuple(evidence)
    )
