"""Every suggestion for a site."""

from __future__ import annotations

from sitegrove.advice.links import suggest_links
from sitegrove.advice.structure import suggest_structure
from sitegrove.advice.wording import Wording
from sitegrove.results import Snapshot
from sitegrove.results.audit import Suggestions


def find_suggestions(snapshot: Snapshot, target: int | None = None) -> Suggestions:
    """The snapshot needs its texts. With a `target`, there are only links to that page."""
    capture, analysis = snapshot.capture, snapshot.analysis
    wording = Wording(capture, analysis)
    links = suggest_links(capture, analysis, wording, target)
    structure = suggest_structure(capture, analysis, wording) if target is None else []
    return Suggestions(tuple(links), tuple(structure))
