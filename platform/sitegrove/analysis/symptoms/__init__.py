"""The results that the audit's findings rest on (docs/audit.md)."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from sitegrove.analysis.symptoms.items import find_listings
from sitegrove.analysis.symptoms.likeness import canonical_overlaps, group_texts
from sitegrove.results.structure import Role
from sitegrove.results.symptoms import Symptoms
from sitegrove.results.topics import Trails
from sitegrove_loaders.capture.facts import Capture


def find_symptoms(capture: Capture, trails: Trails, roles: Sequence[Role]) -> Symptoms:
    """It reads every text, so it belongs with the steps that a correction does not repeat."""
    listing, empty = find_listings(capture, trails, roles)
    return Symptoms(
        listing=listing,
        empty=empty,
        same_text=group_texts(capture, np.logical_not(listing)),
        canonical_overlap=canonical_overlaps(capture, listing),
    )
