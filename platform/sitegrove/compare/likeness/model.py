"""The shipped model: the trees and the rates that `tools/train_redirects.py` fits and measures."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from sitegrove.compare.evidence import Evidence
from sitegrove.results.arrays import Floats

FILE_NAME = "model.json"


@dataclass(frozen=True)
class Tree:
    """A full binary tree. Node n has the children 2n + 1 and, above its limit, 2n + 2."""

    features: list[int]
    limits: list[float]
    leaves: list[float]  # log odds


@dataclass(frozen=True)
class SuccessorModel:
    features: list[str]
    bias: float
    trees: list[Tree]
    rates: dict[Evidence, float]  # how often each rule was right

    def chances(self, features: Mapping[str, Floats]) -> Floats:
        """For each candidate, the chance that it is the successor."""
        table = np.stack([features[name] for name in self.features])
        everyone = np.arange(table.shape[1])
        odds = np.full(len(everyone), self.bias)
        for tree in self.trees:
            asks, limits = np.array(tree.features), np.array(tree.limits, dtype=np.float32)
            node = np.zeros(len(everyone), dtype=np.intp)
            for _ in range(len(asks).bit_length()):
                node = 2 * node + 1 + (table[asks[node], everyone] > limits[node])
            odds += np.array(tree.leaves)[node - len(asks)]
        chances: Floats = (1 / (1 + np.exp(-odds))).astype(np.float32)
        return chances


@cache
def shipped_model() -> SuccessorModel:
    return msgspec.json.decode((files(__package__) / FILE_NAME).read_bytes(), type=SuccessorModel)
