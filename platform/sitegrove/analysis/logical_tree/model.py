"""The shipped model: boosted trees from scikit-learn, evaluated with numpy alone."""

from __future__ import annotations

import gzip
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import msgspec
import numpy as np

from sitegrove.analysis.logical_tree.features import Columns
from sitegrove.analysis.logical_tree.pairs import Array
from sitegrove_loaders.errors import SitegroveError

FORMAT = 1
FILE_NAME = "model.json.gz"
LEAVES = 16
_ROWS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Booster:
    """Trees in the form of QuickScorer (Lucchese et al., 2015), which needs no walk.

    A value above a split's threshold rules out the leaves on its left. Each tree's answer is the
    leftmost leaf that remains.
    """

    splits: dict[str, list[tuple[float, int, int]]]  # sorted: threshold, tree, remaining leaves
    leaves: list[list[float]]
    bias: float

    @cached_property
    def _tables(self) -> dict[str, tuple[Array, Array]]:
        tables = {}
        for name, splits in self.splits.items():
            thresholds, trees, masks = map(np.array, zip(*splits, strict=True))
            steps, step = np.unique(thresholds, return_inverse=True)
            remaining = np.full((len(steps) + 1, len(self.leaves)), 2**LEAVES - 1, np.uint16)
            np.bitwise_and.at(remaining, (step + 1, trees), masks.astype(np.uint16))
            tables[name] = steps, np.bitwise_and.accumulate(remaining)
        return tables

    def logits(self, columns: Columns) -> Array:
        """The log-odds that each row's candidate is the parent."""
        size, trees = len(next(iter(columns.values()))), len(self.leaves)
        values = np.array(self.leaves, np.float32).ravel()
        logits = np.empty(size)
        for start in range(0, size, _ROWS_AT_ONCE):
            rows = slice(start, min(size, start + _ROWS_AT_ONCE))
            alive = np.full((rows.stop - start, trees), 2**LEAVES - 1, np.uint16)
            for name, (steps, remaining) in self._tables.items():
                passed = np.searchsorted(steps, columns[name][rows].astype(np.float32))
                alive &= remaining.take(passed, axis=0)
            leftmost = np.bitwise_count(~alive & (alive - 1))
            logits[rows] = values.take(leftmost + LEAVES * np.arange(trees)).sum(axis=1)
        return logits + self.bias


@dataclass(frozen=True, eq=False)
class Model:
    first: Booster
    second: Booster
    calibration: list[float]  # weights of `learned.confidence_inputs`
    format: int = FORMAT


@cache
def load_model() -> Model:
    """The model that `tools/train_tree.py` builds."""
    data = gzip.decompress((files(__package__) / FILE_NAME).read_bytes())
    model = msgspec.json.decode(data, type=Model)
    if model.format != FORMAT:
        raise SitegroveError(f"The tree model has format {model.format}. Reinstall sitegrove.")
    return model
