"""The steps of the method, in order.

`infer` and `score_pages` are slow and heed no correction, so a snapshot keeps what they found.
`conclude` always runs, and never reads a text.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sitegrove.analysis.corrections import apply_corrections, omitted_pages
from sitegrove.analysis.corrections.topics import correct_forest
from sitegrove.analysis.inputs import inference_inputs, scoring_inputs
from sitegrove.analysis.listings import fold_listings
from sitegrove.analysis.logical_tree import build_tree
from sitegrove.analysis.metrics import measure
from sitegrove.analysis.page_tree import build_page_tree
from sitegrove.analysis.sections import find_sections
from sitegrove.analysis.subjects import conclude_subjects, score_pages
from sitegrove.analysis.symptoms import find_symptoms
from sitegrove.analysis.topics import induce_forest
from sitegrove.analysis.trails import choose_trails
from sitegrove.analysis.trees import depths
from sitegrove.models import load_model
from sitegrove.results import Analysis, Inferred, Stages
from sitegrove.results.corrections import Correction, read_corrections
from sitegrove.settings import Settings
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.capture.omission import without_pages


def analyze_capture(
    capture: Capture,
    settings: Settings,
    corrections: str | Sequence[Correction] = (),
    kept: Stages | None = None,
) -> Analysis:
    """Every result for a capture, but for the pages that corrections leave out.

    `corrections` may be the text of a file. A `kept` stage stands while its inputs are the same.
    """
    lines = read_corrections(corrections) if isinstance(corrections, str) else corrections
    omitted, problems = omitted_pages(capture, lines)
    capture = without_pages(capture, omitted)
    analysis = conclude(capture, _stages(capture, settings, kept), settings, lines)
    return replace(analysis, omitted=omitted, problems=(*problems, *analysis.problems))


def infer(capture: Capture, settings: Settings) -> Inferred:
    trails = choose_trails(capture)
    first_page = fold_listings(capture)
    page_tree = build_page_tree(capture)
    tree, roles = build_tree(capture, trails, first_page, page_tree, settings)
    return Inferred(
        trails=trails,
        first_page=first_page,
        page_tree=page_tree,
        tree=replace(tree, confidence=tree.confidence.astype(float).round(4).astype(np.float32)),
        roles=roles,
        forest=induce_forest(capture, trails, first_page, tree, roles),
        metrics=measure(capture, tree),
        symptoms=find_symptoms(capture, trails, roles),
    )


def conclude(
    capture: Capture, stages: Stages, settings: Settings, corrections: Sequence[Correction]
) -> Analysis:
    inferred, scores = stages.inferred, stages.scores
    settings = settings.suited_to(scores.thresholds)
    corrected = apply_corrections(
        capture, inferred.tree, inferred.roles, corrections, inferred.first_page, scores.domains
    )
    tree, roles, page_tree = corrected.tree, corrected.roles, inferred.page_tree
    sections = find_sections(capture, tree, roles, corrected.names)
    if corrected.names:
        tree = replace(tree, names=tuple(corrected.names.get(*n) for n in enumerate(tree.names)))
    return Analysis(
        settings=settings,
        trails=inferred.trails,
        first_page=corrected.first_page,
        page_tree=page_tree,
        tree=tree,
        roles=roles,
        sections=sections,
        forest=correct_forest(capture, inferred.forest, corrected),
        subjects=conclude_subjects(
            capture, scores, page_tree, tree, roles, sections, settings, corrected.subjects
        ),
        metrics=replace(inferred.metrics, tree_depth=depths(tree.parent)),
        corrections="\n".join(map(str, corrections)),
        problems=corrected.problems,
        symptoms=inferred.symptoms,
        tags=corrected.tags,
        stages=stages,
    )


def _stages(capture: Capture, settings: Settings, kept: Stages | None) -> Stages:
    inputs = inference_inputs(capture, settings), scoring_inputs(capture, settings)
    if kept and kept.inputs == inputs:
        return kept
    inferred = kept.inferred if kept and kept.inputs[0] == inputs[0] else infer(capture, settings)
    if kept and kept.inputs[1] == inputs[1]:
        return Stages(inputs, inferred, kept.scores)
    return Stages(
        inputs, inferred, score_pages(capture, load_model(settings.model, settings.encoder))
    )
