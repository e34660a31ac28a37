"""Each lost page's likely successors, best first."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from sitegrove.compare.evidence import Evidence, Pair
from sitegrove.compare.likeness.features import Candidates, find_candidates
from sitegrove.compare.likeness.model import SuccessorModel
from sitegrove.compare.sides import Side
from sitegrove.results.arrays import Floats

_LEAST_CHANCE = 0.02  # of a candidate that is worth naming
_MOSTLY = 0.75  # of the phrases of a page
_SURE = 0.995  # no measurement here is fine enough to tell more
_SHARED_TEXT, _SHARED_TITLE = 0.3, 0.4  # the cosines from which each is called the reason


def rank_successors(
    old: Side, new: Side, lost: Sequence[int], known: Mapping[int, int], model: SuccessorModel
) -> dict[int, list[Pair]]:
    """Of old pages that have one best candidate, the one most like it comes first."""
    found = find_candidates(old, new, lost, known)
    chances = np.maximum(model.chances(found.features), _shares_of_splits(found))
    # A page has one successor at most, so equal candidates share the chance.
    chances /= np.maximum(1, np.bincount(found.old, chances))[found.old]
    kept = np.flatnonzero(chances >= _LEAST_CHANCE)
    kept = kept[np.lexsort((found.new[kept], -chances[kept]))]
    ranked: dict[int, list[Pair]] = {}
    likeness: dict[int, float] = {}
    for at in kept.tolist():
        page, chance = int(found.old[at]), round(min(float(chances[at]), _SURE), 3)
        ranked.setdefault(page, []).append(
            Pair(page, int(found.new[at]), _reason(found, at), chance)
        )
        likeness.setdefault(page, float(found.features["guess"][at]))
    return {page: ranked[page] for page in sorted(ranked, key=lambda page: -likeness[page])}


def _shares_of_splits(found: Candidates) -> Floats:
    """How much of a page each of its parts has, if it was cut into several. No model saw that."""
    kept, filled = found.features["phrases_kept"], found.features["phrases_filled"]
    shares = kept * ((filled >= _MOSTLY) & (kept < _MOSTLY))
    is_split = np.bincount(found.old, shares)[found.old] >= _MOSTLY
    return np.where(is_split, shares, 0).astype(np.float32)


def _reason(found: Candidates, at: int) -> Evidence:
    features = found.features
    if features["phrases"][at] >= _SHARED_TEXT:
        return Evidence.SIMILAR_TEXT
    if features["same_title"][at] > 0:
        return Evidence.SAME_TITLE
    if features["same_slug"][at] > 0:
        return Evidence.SAME_FILE_NAME
    if max(features["title"][at], features["letters"][at]) >= _SHARED_TITLE:
        return Evidence.SIMILAR_TITLE
    return Evidence.SIMILAR_TEXT if features["words"][at] >= _SHARED_TEXT else Evidence.SAME_PLACE
