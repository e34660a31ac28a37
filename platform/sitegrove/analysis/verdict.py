"""The verdict on a site or a subtree (method, "Verdict and split")."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sitegrove.results.arrays import Floats
from sitegrove.results.subjects import Verdict
from sitegrove.settings.subjects import SubjectSettings, Thresholds

MAX_RATIO = 1000.0  # stands for a second of 0, since JSON has no infinity


def judge(scores: Floats, domains: Sequence[str], settings: SubjectSettings) -> Verdict:
    """Unknown below the floor; single if the top has the lead and the share; else mixed."""
    # A snapshot from before `verdict_share` was judged without it.
    lead, share = settings.verdict_ratio or Thresholds.verdict_ratio, settings.verdict_share or 0
    second, top = np.sort(np.append(scores, 0))[-2:].tolist()
    if top <= 0:
        return Verdict("unknown", None, None)
    ratio = min(top / second, MAX_RATIO) if second > 0 else MAX_RATIO
    if top < settings.verdict_floor:
        return Verdict("unknown", None, ratio)
    if ratio >= lead and top > second and top >= share * scores.sum():
        return Verdict("single", domains[int(scores.argmax())], ratio)
    return Verdict("mixed", None, ratio)
