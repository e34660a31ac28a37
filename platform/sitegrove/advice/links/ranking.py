"""The small network that ranks candidates. `tools/train_links.py` rebuilds it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from sitegrove.advice.links.candidates import FEATURES
from sitegrove.results.arrays import Floats


@dataclass(frozen=True)
class Ranker:
    """One layer of rectified units."""

    hidden: Floats  # a row for each feature, and a last one for the bias
    output: Floats  # a weight for each unit, and then the bias

    def chances(self, features: Floats) -> Floats:
        """For each candidate, how like a link that an editor made it is, from 0 to 1."""
        units = np.maximum(features @ self.hidden[:-1] + self.hidden[-1], 0)
        chances: Floats = 0.5 + 0.5 * np.tanh((units @ self.output[:-1] + self.output[-1]) / 2)
        return chances

    def as_json(self) -> str:
        rows = self.hidden.astype(float).round(4).tolist()
        hidden = dict(zip((*FEATURES, "bias"), rows, strict=True))
        fields = {**hidden, "output": self.output.astype(float).round(4).tolist()}
        lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in fields.items())
        return "{\n" + ",\n".join(lines) + "\n}\n"


@cache
def shipped_ranker() -> Ranker:
    stored = json.loads(files(__package__).joinpath("ranker.json").read_bytes())
    hidden = np.array([stored[name] for name in (*FEATURES, "bias")], np.float32)
    return Ranker(hidden, np.array(stored["output"], np.float32))
