"""Changes to the tree that the texts speak for (docs/audit.md, "Changes to the structure")."""

from __future__ import annotations

from sitegrove.advice.structure.kinship import Kinship
from sitegrove.advice.structure.moves import suggest_merges, suggest_moves
from sitegrove.advice.structure.subsections import suggest_subsections
from sitegrove.advice.wording import Wording
from sitegrove.results import Analysis
from sitegrove.results.audit import StructureSuggestion
from sitegrove_loaders.capture.facts import Capture


def suggest_structure(
    capture: Capture, analysis: Analysis, wording: Wording
) -> list[StructureSuggestion]:
    """No page is in two suggestions, so any of them can be tried together."""
    kinship = Kinship(capture, analysis, wording)
    found: list[StructureSuggestion] = []
    for suggest in (suggest_merges, suggest_moves, suggest_subsections):
        found += sorted(suggest(kinship), key=lambda suggestion: -len(suggestion.urls))
    return found
