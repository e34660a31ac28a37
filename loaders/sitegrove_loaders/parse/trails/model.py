"""The logistic regression that scores a row. tools/train_trails.py writes its weights."""

from __future__ import annotations

import json
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from sitegrove_loaders.errors import SitegroveError

FORMAT = 1


class Model(NamedTuple):
    bias: float
    weights: dict[str, float]

    def chance(self, features: dict[str, float]) -> float:
        odds = sum(self.weights.get(name, 0.0) * value for name, value in features.items())
        return 1 / (1 + math.exp(-self.bias - odds))

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **self._asdict()}, indent=1) + "\n"


@cache
def shipped_model() -> Model:
    stored = json.loads((files(__package__) / "weights.json").read_bytes())
    if stored["format"] != FORMAT:
        raise SitegroveError("The trail model is of another version. Install sitegrove again.")
    return Model(stored["bias"], stored["weights"])
