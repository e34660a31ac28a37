"""The Changes view's data: the new tree with every change marked, and the sections over time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sitegrove.compare.changes import Changes
from sitegrove.compare.evidence import Evidence
from sitegrove.compare.redirects import redirect_map
from sitegrove.output.changes import describe_changes, reasons_for_loss
from sitegrove.output.redirects import REDIRECT_COLUMNS, table_row
from sitegrove.output.report.findings import MAX_ROWS

_QUOTED_CHARACTERS = 1_500_000  # of edited lines in all; a report has to fit in an e-mail
_LISTED_ADDRESSES = 200  # in one cell
_DRAWN_SECTIONS = 15
_LINK_FIELDS = ("click_depth", "links_in")  # they follow from changes to other pages


class Moment(NamedTuple):
    """One snapshot of the site."""

    id: str
    taken_at: str
    pages: int
    partial: bool


def changes_data(changes: Changes) -> dict[str, object]:
    """Nodes past the new pages are the old pages that were removed or not reached."""
    match, diff = changes.match, describe_changes(changes)
    old, new = match.old, match.new
    lost = [*match.removed, *sorted(match.pairing.unknown)]
    node = match.became | match.copies | {p: len(new.pages) + n for n, p in enumerate(lost)}
    parent = [*new.parents, *(node.get(old.parents[page], new.capture.root) for page in lost)]
    own_fields = [f for f in changes.fields if f.field not in (*_LINK_FIELDS, "parent")]
    marked = {
        "added": match.added,
        "removed": [node[page] for page in match.removed],
        "not reached": [node[page] for page in match.pairing.unknown],
        "moved": [pair.new for pair in match.moved],
        "re-parented": [pair.new for pair in changes.reparented],
        "edited": [edit.pair.new for edit in changes.edits],
        "changed": {change.pair.new for change in own_fields},
        "unlinked": [pair.new for pair in changes.unlinked],
    }
    marks = np.zeros(len(parent), dtype=np.uint8)
    for bit, nodes in enumerate(marked.values()):
        marks[list(nodes)] |= 1 << bit

    reasons = reasons_for_loss(match)
    heirs = {pair.old: pair for pair in match.pairing.heirs}

    def lost_page(page: int) -> dict[str, object]:
        heir = heirs.get(page)
        return {
            "title": old.titles[page],
            "url": old.pages[page].public_url,
            "abstract": old.pages[page].abstract,
            "reason": reasons.get(page),
            "heir": heir and heir.new,
            "isSection": heir and heir.evidence is Evidence.NEAREST_SECTION,
        }

    return {
        "changeParent": np.array(parent),
        "changeMarks": marks,
        "changes": {
            "before": diff["old"],
            "notes": diff["notes"],
            "kinds": list(marked),
            "counts": [len(nodes) for nodes in marked.values()],
            "lost": list(map(lost_page, lost)),
            "movedFrom": {pair.new: old.pages[pair.old].public_url for pair in match.moved},
            "lines": _quoted(zip(marked["edited"], diff["edited"], strict=True)),
            "harms": _harms(changes),
            "tables": {
                "fields": _table(diff["changed"], "url field old new"),
                "broken": _table(diff["newly_broken"], "url reason linked_from"),
                "findings": _table(diff["findings"], "change title severity urls"),
                "sections": _table(diff["sections"], "title change old_pages pages"),
                "topics": _table(diff["topics"], "name change old_parent parent"),
                "redirects": {
                    "columns": REDIRECT_COLUMNS,
                    "rows": (rows := list(map(table_row, redirect_map(match)))),
                    "total": len(rows),
                },
            },
        },
    }


def _table(rows: Sequence[Mapping[str, Any]], names: str) -> dict[str, object]:
    def cell(value: object) -> object:
        return value[:_LISTED_ADDRESSES] if isinstance(value, list) else value

    columns = names.split()
    shown = [[cell(row[column]) for column in columns] for row in rows[:MAX_ROWS]]
    return {"columns": columns, "rows": shown, "total": len(rows)}


def _quoted(edits: Iterable[tuple[int, Mapping[str, Any]]]) -> dict[int, object]:
    lines: dict[int, object] = {}
    room = _QUOTED_CHARACTERS
    for page, edit in edits:
        room -= sum(map(len, (*edit["removed_lines"], *edit["added_lines"])))
        if room < 0:
            break
        lines[page] = edit["removed_lines"], edit["added_lines"], edit["more_lines"]
    return lines


def _harms(changes: Changes) -> dict[str, int]:
    """How many pages or addresses each kind of harm has met."""
    counts = {"newly_broken": len(changes.newly_broken)}
    for change in changes.fields:
        counts[change.field] = counts.get(change.field, 0) + change.harms
    return {kind: count for kind, count in counts.items() if count}


def growth_data(
    moments: Iterable[Moment], sections: Iterable[Mapping[str, Any]]
) -> dict[str, object]:
    """The largest top-level sections' sizes over time. A section keeps its address or its title."""
    ordered = sorted(moments, key=lambda moment: moment.taken_at)
    places = {moment.id: at for at, moment in enumerate(ordered)}
    lines: list[tuple[str, list[int]]] = []
    known: dict[tuple[str, str], list[int]] = {}
    stored = (row for row in sections if row["snapshot"] in places)
    for row in sorted(
        stored, key=lambda row: (-places[row["snapshot"]], -row["pages"], row["title"])
    ):
        at, keys = places[row["snapshot"]], [(k, row[k]) for k in ("url", "title") if row[k]]
        sizes = next((known[key] for key in keys if key in known and not known[key][at]), None)
        if sizes is None:
            lines.append((row["title"], sizes := [0] * len(ordered)))
        sizes[at] = row["pages"]
        known |= dict.fromkeys(keys, sizes)
    lines.sort(key=lambda line: -max(line[1]))
    growth = {
        "dates": [moment.taken_at for moment in ordered],
        "partial": [moment.partial for moment in ordered],
        "lines": [("Whole site", [m.pages for m in ordered]), *lines[:_DRAWN_SECTIONS]],
        "more": max(0, len(lines) - _DRAWN_SECTIONS),
    }
    return {"growth": growth} if len(ordered) > 1 else {}
