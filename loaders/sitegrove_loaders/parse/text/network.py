"""The small neural network that scores pieces. tools/train_text.py writes its weights.

Each piece gets a state from its own inputs. Then, in each round, it hears a mean of the states
in each span around it, so that a short line is judged with its list, its box and its like.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

import numpy as np

from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.parse.text.features import Inputs
from sitegrove_loaders.parse.text.spans import Array

FORMAT = 1
ROUNDS = 2
VOICE = 6  # how many of a state's numbers the others hear

Weights = Mapping[str, Array]


@cache
def shipped_weights() -> Weights:
    with (files(__package__) / "weights.npz").open("rb") as stream, np.load(stream) as stored:
        if stored["format"] != FORMAT:
            raise SitegroveError("The text model is of another version. Install sitegrove again.")
        # With single precision, a page's scores would depend on the batch that it came in.
        return {name: stored[name].astype(np.float64) for name in stored}


def loudness(inputs: Inputs) -> tuple[Array, Array]:
    """Each piece's weight in a mean, and the factor that turns each span's sum into its mean."""
    weight = np.ceil(np.sqrt(inputs.sizes))
    return weight[:, None], 1 / np.maximum(inputs.spans.sums(weight), 1).T[:, :, None]


def chances(inputs: Inputs, weights: Weights) -> Array:
    """For each piece, the chance that it is main text."""
    count, bag_sizes = len(inputs.sizes), inputs.bag_sizes
    bags = np.add.reduceat(weights["names"].take(inputs.names, 0), bag_sizes.cumsum() - bag_sizes)
    bags /= np.sqrt(bag_sizes)[:, None]
    places = bags.reshape(-1, len(weights["from_names"])) @ weights["from_names"] + weights["bias"]
    state = inputs.numbers.T @ weights["from_numbers"]
    state += places.take(inputs.place, 0)
    state += weights["words"].take(inputs.words, 0).sum(0) @ weights["from_words"]
    np.maximum(state, 0, out=state)

    weight, to_mean = loudness(inputs)
    by_piece = inputs.spans.by_piece()
    for step in range(ROUNDS):
        heard = by_piece.sums(state @ weights[f"voice{step}"] * weight)
        heard *= to_mean
        change = heard.reshape(count, -1) @ weights[f"heard{step}"]
        change += state @ weights[f"own{step}"]
        change += weights[f"bias{step}"]
        state += np.maximum(change, 0, out=change)
    odds = state @ weights["out"] + weights["out_bias"]
    result: Array = (1 + np.tanh(odds / 2)) / 2
    return result
