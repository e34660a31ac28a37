"""Diffusion and merge (method, section 6)."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from sitegrove.results.arrays import Flags, Floats
from sitegrove.settings.subjects import SubjectSettings
from sitegrove_loaders.capture.facts import Rows
from sitegrove_loaders.kinds import Kind


def diffuse(own: Floats, links: Rows, passes: Flags, settings: SubjectSettings) -> Floats:
    """Mix each page's own vector with the weighted mean of its link neighbours'.

    A page is among its own neighbours, so that one link cannot overrule it. A page without a
    vector takes the mean whole. Only pages marked in `passes` give to others, and each round
    passes on the result of the one before.
    """
    ties = _ties(len(own), links, settings)
    has_own = own.any(axis=1, keepdims=True)
    share = np.where(has_own, settings.merge_share, 1).astype(np.float32)
    merged = own
    for _ in range(settings.diffusion_rounds):
        gives = (merged.any(axis=1) & passes).astype(np.float32)[:, None]
        total = ties @ gives + has_own
        received = (ties @ (merged * gives) + own) / np.where(total > 0, total, 1)
        merged = (1 - share) * own + share * received
    return merged


def _ties(pages: int, links: Rows, settings: SubjectSettings) -> csr_array:
    by_kind = np.zeros(len(Kind), np.float32)
    by_kind[Kind.DOWNWARD] = settings.downward_weight
    by_kind[Kind.UPWARD] = settings.upward_weight
    by_kind[Kind.HORIZONTAL] = settings.horizontal_weight
    by_kind[Kind.CROSSWISE] = settings.crosswise_weight
    by_kind[Kind.FRAME] = settings.frame_weight
    weights = by_kind[links["kind"]]
    weights[links["template"]] *= settings.template_weight
    kept = weights > 0
    ends = (links["source"][kept], links["target"][kept])
    forward = csr_array((weights[kept], ends), shape=(pages, pages))
    return forward + forward.T
