"""The shipped model: the weights that `tools/train_tree.py` fits."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from sitegrove.analysis.logical_tree.features import Columns
from sitegrove.analysis.sparse import Array
from sitegrove_loaders.errors import SitegroveError

FORMAT = 1
FILE_NAME = "model.json"

Weights = dict[str, float]


@dataclass(frozen=True)
class TreeModel:
    first: Weights  # of `Site.describe`
    second: Weights  # of `Context.describe`
    confidence: Weights  # of `learned.describe_certainty`
    format: int = FORMAT


def weigh(weights: Weights, columns: Columns) -> Array:
    """The weighted sum of each row."""
    total = np.zeros(len(next(iter(columns.values()))))
    for name, weight in weights.items():
        total += weight * columns[name]
    return total


@cache
def load_model() -> TreeModel:
    model = msgspec.json.decode((files(__package__) / FILE_NAME).read_bytes(), type=TreeModel)
    if model.format != FORMAT:
        raise SitegroveError(f"The tree model has format {model.format}. Reinstall sitegrove.")
    return model
