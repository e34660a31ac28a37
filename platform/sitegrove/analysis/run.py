"""The steps of the method, in order."""

from __future__ import annotations

from sitegrove.analysis.corrections import apply_corrections
from sitegrove.analysis.listings import fold_listings
from sitegrove.analysis.logical_tree import build_tree
from sitegrove.analysis.metrics import measure
from sitegrove.analysis.page_tree import build_page_tree
from sitegrove.analysis.sections import find_sections
from sitegrove.analysis.subjects import conclude_subjects, score_pages
from sitegrove.analysis.topics import induce_forest
from sitegrove.analysis.trails import choose_trails
from sitegrove.models import load_model
from sitegrove.results import Analysis
from sitegrove.results.corrections import read_corrections
from sitegrove.settings import Settings
from sitegrove_loaders.capture.facts import Capture


def analyze_capture(capture: Capture, settings: Settings, corrections: str = "") -> Analysis:
    """Every result for a capture. `corrections` is the text of a corrections file."""
    trails = choose_trails(capture)
    first_page = fold_listings(capture)
    page_tree = build_page_tree(capture)
    tree, roles = build_tree(capture, trails, first_page, page_tree, settings)
    scores = score_pages(capture, load_model(settings.model, settings.encoder))
    settings = settings.suited_to(scores.thresholds)
    read = read_corrections(corrections)
    corrected = apply_corrections(capture, tree, roles, read, domains=scores.domains)
    tree, roles = corrected.tree, corrected.roles
    sections = find_sections(capture, tree, roles, corrected.names)
    subjects = conclude_subjects(
        capture, scores, page_tree, tree, roles, sections, settings, corrected.subjects
    )
    return Analysis(
        settings=settings,
        trails=trails,
        first_page=first_page,
        page_tree=page_tree,
        tree=tree,
        roles=roles,
        sections=sections,
        forest=induce_forest(capture, trails, first_page, tree, roles),
        subjects=subjects,
        metrics=measure(capture, tree),
        corrections=corrections,
        problems=corrected.problems,
    )
