"""A user's corrections of parents, roles and section names.

The file has one correction a line, and `#` starts a comment line:

    parent PAGE PARENT
    role PAGE center|index|content|reference
    name PAGE The section's name

PAGE is a URL, a path, or a pattern in which `*` stands for anything. Later lines win.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from fnmatch import translate

from sitegrove.results.structure import LogicalTree, Role
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.urls import resolve

FORMAT = 1
CORRECTED = "corrected"  # the evidence code of a parent that the user set

_LINE = re.compile(r'"?(\w+)"?[\s,;:]+(?:"([^"]+)"|(\S+))\s+(.+)')
_CELLS = re.compile(r'"?(\w+)"?\s*([,;])\s*(?:"([^"]+)"|(.+?))\s*\2\s*(.+)')
_FORMAT_LINE = re.compile(r"format\W+(\d{1,9})\W*", re.I)
_USAGE = "write `parent PAGE PARENT`, `role PAGE ROLE` or `name PAGE TEXT`"


@dataclass(frozen=True)
class Correction:
    line: int
    verb: str
    page: str
    value: str


@dataclass(frozen=True)
class Corrected:
    tree: LogicalTree
    roles: tuple[Role, ...]
    names: dict[int, str]
    problems: tuple[str, ...]  # corrections that were left out, each with its line


def read_corrections(text: str) -> list[Correction]:
    """Parse the file. A line that is no correction is an error."""
    corrections = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip().strip(",;\t")
        if not line.strip('",; ') or line.lstrip('"').startswith("#"):
            continue
        if version := _FORMAT_LINE.fullmatch(line):
            if int(version[1]) > FORMAT:
                raise SitegroveError(
                    f"The corrections have format {version[1]}, and this sitegrove knows "
                    f"{FORMAT}. Upgrade sitegrove."
                )
            continue
        corrections.append(_read_line(number, line))
    return corrections


def _read_line(number: int, line: str) -> Correction:
    if cells := _CELLS.fullmatch(line):  # saved from a spreadsheet
        verb, page, value = cells[1], cells[3] or cells[4], cells[5]
    elif words := _LINE.fullmatch(line):
        verb, page, value = words[1], words[2] or words[3], words[4]
    else:
        raise SitegroveError(f"Corrections, line {number}: {_USAGE}.")
    verb, value = verb.lower(), value.strip().strip('"')
    if verb not in ("parent", "role", "name"):
        raise SitegroveError(f"Corrections, line {number}: {verb!r} is unknown; {_USAGE}.")
    if verb == "role":
        value = value.lower().replace("centre", "center")
        if value not in list(Role):
            roles = ", ".join(Role)
            raise SitegroveError(f"Corrections, line {number}: {value!r} is none of {roles}.")
    return Correction(number, verb, page, value)


def find_page(capture: Capture, typed: str) -> int | None:
    """The page that a user means by a URL, or by a path from the host or the site's folder."""
    prefix = capture.origin.scope.prefix
    spellings = (typed, typed.lstrip("/"), f"http://{typed}")
    found = (capture.find(resolve(prefix, spelling)) for spelling in spellings)
    return next((page for page in found if page is not None), None)


def _find_pages(capture: Capture, typed: str) -> list[int]:
    if (page := find_page(capture, typed)) is not None:
        return [page]
    prefix = capture.origin.scope.prefix
    pattern = typed if typed.startswith("*") else resolve(prefix, typed) or ""
    matches = re.compile(translate(re.sub(r"([?\[])", r"[\1]", pattern))).match
    return [n for n, facts in enumerate(capture.pages) if matches(facts.url)]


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
