"""Diffusion and merge (method, "Diffusion, merge and accumulation")."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from sitegrove.results.arrays import Flags, Floats
from sitegrove.settings.subjects import SubjectSettings
from sitegrove_loaders.capture.facts import Rows
from sitegrove_loaders.kinds import Kind


def diffuse(
    start: Floats,
    around: Floats,
    links: Rows,
    passes: Flags,
    held: Flags,
    settings: SubjectSettings,
) -> Floats:
    """Mix each page's vector with the weighted mean of its neighbours'.

    The neighbours are the page itself, so that one link cannot overrule it; its section, whose
    vector is in `around`; and the pages at the other ends of its links, if they are marked in
    `passes`. Each round passes on the result of the one before. A page without a vector takes
    the mean whole, and a page marked in `held` takes nothing.
    """
    ties = _ties(len(start), links, settings)
    has_own = start.any(axis=1, keepdims=True)
    share = (np.where(has_own, settings.merge_share, 1) * ~held[:, None]).astype(np.float32)
    near = start + settings.section_weight * around
    near_weight = has_own + np.float32(settings.section_weight) * around.any(axis=1, keepdims=True)
    merged = start
    for _ in range(settings.diffusion_rounds):
        gives = (merged.any(axis=1) & passes).astype(np.float32)[:, None]
        total = ties @ gives + near_weight
        received = (ties @ (merged * gives) + near) / np.where(total > 0, total, 1)
        merged = (1 - share) * start + share * received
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
