"""Snapshots whose tree is given, so that these tests do not depend on how a tree is found."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from sitegrove.analysis.metrics import measure
from sitegrove.analysis.run import analyze_capture
from sitegrove.analysis.sections import find_sections
from sitegrove.results import Snapshot
from sitegrove.results.structure import Role
from sitegrove.settings import Settings
from sitegrove_loaders.records import Record
from sketch import BASE, capture_of


def planted(
    pages: Mapping[str, str], *records: Record, parents: Mapping[str, str] | None = None
) -> Snapshot:
    """Each page hangs under its folder's page, or as `parents` says. Parents are centers."""
    capture = capture_of(pages, *records)
    analysis = analyze_capture(capture, Settings())
    parent = analysis.page_tree.parent.copy()
    for child, above in (parents or {}).items():
        parent[capture.find(BASE + child)] = capture.find(BASE + above)
    tree = replace(analysis.tree, parent=parent, confidence=np.full(len(parent), 0.75, "f4"))
    roles = tuple(Role.CENTER if n in parent else Role.CONTENT for n in range(len(parent)))
    sections = find_sections(capture, tree, roles, {})
    analysis = replace(
        analysis, tree=tree, roles=roles, sections=sections, metrics=measure(capture, tree)
    )
    return Snapshot("shop", "1", capture, analysis)
