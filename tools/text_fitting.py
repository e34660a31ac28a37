"""Fits the network of sitegrove_loaders/parse/text/network.py, by Adam on its exact gradient.

The loss is one minus each page's expected F1 over words, plus some cross-entropy.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from sitegrove_loaders.parse.text import spans
from sitegrove_loaders.parse.text.features import RINGS, Inputs
from sitegrove_loaders.parse.text.network import ROUNDS, VOICE, loudness
from sitegrove_loaders.parse.text.spans import Array
from sitegrove_loaders.parse.text.vocabulary import known_names, known_words

STATE = 32
EMBEDDING = 8
EPOCHS = 12
RATE = 0.005
DECAY = 0.15
ENTROPY_WEIGHT = 0.7
KIND_WEIGHT = 0.15  # learning to tell a listing from an article shapes the states
# So that the model also reads pages in other languages, and pages whose markup names nothing.
PAGES_WITHOUT_WORDS = 0.3
PAGES_WITHOUT_NAMES = 0.15
NAMES_LEFT_OUT = 0.3
STATES_LEFT_OUT = 0.1
NOISE = 0.2  # added to the inputs, in their own spreads
AVERAGING = 0.998
LENIENCE = 1.0  # added to the log odds: on a new site, losing text costs more than keeping it

Weights = dict[str, Array]
Single = np.float32


class Batch(NamedTuple):
    """A few pages, laid end to end."""

    inputs: Inputs
    page: Array  # of each piece
    words: Array  # how many each piece has
    right: Array  # the share of them that is main text
    wanted: Array  # how many words each page's main text has
    kinds: Array  # of each page: a row with a one in the column of its kind


def fit(batches: Sequence[Batch], seed: int = 0) -> Weights:
    random = np.random.default_rng(seed)
    numbers = np.concatenate([batch.inputs.numbers for batch in batches[::4]], axis=1)
    mean, spread = numbers.mean(axis=1), np.maximum(numbers.std(axis=1), 0.2)
    shapes = _start(len(mean), batches[0].kinds.shape[1], random)
    flat = np.concatenate([array.ravel() for array in shapes.values()]).astype(Single)
    gradient, first, second, average = (np.zeros_like(flat) for _ in range(4))
    weights, gradients = _views(flat, shapes), _views(gradient, shapes)
    scaled = [((b.inputs.numbers.T - mean) / spread).astype(Single) for b in batches]
    noises = NOISE * random.standard_normal(2 * max(part.size for part in scaled), Single)
    steps = np.concatenate([random.permutation(len(batches)) for _ in range(EPOCHS)])
    for step, n in enumerate(steps, 1):
        noise = noises[(at := random.integers(len(noises) - scaled[n].size)) : at + scaled[n].size]
        shaken = scaled[n] + noise.reshape(scaled[n].shape)
        _differentiate(batches[n], shaken, weights, gradients, random)
        gradient /= max(1, np.linalg.norm(gradient))
        first += 0.1 * (gradient - first)
        second += 0.005 * (gradient**2 - second)
        rate = RATE * min(1, step / 100) * (1.05 - step / len(steps))
        flat -= rate * (first / (np.sqrt(second / (1 - 0.995**step)) + 1e-5) + DECAY * flat)
        average += (1 - AVERAGING) * (flat - average)
    fitted = _views(average / (1 - AVERAGING ** len(steps)), shapes)
    fitted["out_bias"] += LENIENCE
    fitted["from_numbers"] = fitted["from_numbers"] / spread[:, None]
    fitted["bias"] = fitted["bias"] - mean @ fitted["from_numbers"]
    return {name: array.astype(Single) for name, array in fitted.items() if name != "kind"}


def _start(features: int, kinds: int, random: np.random.Generator) -> Weights:
    def matrix(rows: int, columns: int) -> Array:
        return random.normal(0, 0.7 * rows**-0.5, (rows, columns))

    weights = {
        "names": np.zeros((RINGS * (len(known_names()) + 1), EMBEDDING)),
        "words": np.zeros((len(known_words()) + 1, EMBEDDING)),
        "from_names": matrix(RINGS * EMBEDDING, STATE),
        "from_words": matrix(EMBEDDING, STATE),
        "from_numbers": matrix(features, STATE),
        "bias": np.zeros(STATE),
        "out": matrix(STATE, 1).ravel() / 4,
        "out_bias": np.zeros(1),
        "kind": matrix(STATE, kinds) / 4,
    }
    for step in range(ROUNDS):
        weights[f"voice{step}"] = matrix(STATE, VOICE)
        weights[f"heard{step}"] = matrix(spans.COUNT * VOICE, STATE)
        weights[f"own{step}"] = matrix(STATE, STATE)
        weights[f"bias{step}"] = np.zeros(STATE)
    return weights


def _views(flat: Array, shapes: Weights) -> Weights:
    parts = np.split(flat, np.cumsum([array.size for array in shapes.values()])[:-1])
    return {
        name: part.reshape(shapes[name].shape) for name, part in zip(shapes, parts, strict=True)
    }


def _rows(columns: Array, sizes: Array, values: Array, width: int) -> sparse.csr_array:
    starts = np.concatenate([[0], sizes.cumsum()])
    return sparse.csr_array((values.astype(Single), columns, starts), (len(sizes), width))


def _thinned(batch: Batch, w: Weights, random: np.random.Generator) -> list[sparse.csr_array]:
    """Matrices that pick the bags' names and the pieces' places and words, with some left out."""
    inputs, count, pages = batch.inputs, len(batch.page), len(batch.wanted)
    is_tag = np.array([True, *(name[0] == "<" for name in known_names())]).repeat(RINGS)
    page_of_place = np.zeros(len(inputs.bag_sizes) // RINGS, int)
    page_of_place[inputs.place] = batch.page
    bag = np.arange(len(inputs.bag_sizes)).repeat(inputs.bag_sizes)
    is_named = (random.random(pages) >= PAGES_WITHOUT_NAMES)[page_of_place[bag // RINGS]]
    kept = (random.random(len(is_tag)) >= NAMES_LEFT_OUT)[inputs.names] & is_named
    kept |= is_tag[inputs.names]
    shares = kept / np.sqrt(np.bincount(bag, kept))[bag]
    has_words = (random.random(pages) >= PAGES_WITHOUT_WORDS)[batch.page]
    words = (inputs.words * has_words).T.ravel()
    return [
        _rows(inputs.names, inputs.bag_sizes, shares, len(w["names"])),
        _rows(inputs.place, np.ones(count, int), np.ones(count), len(page_of_place)),
        _rows(words, np.full(count, len(inputs.words)), words > 0, len(w["words"])),
    ]


def _differentiate(
    batch: Batch, numbers: Array, w: Weights, into: Weights, random: np.random.Generator
) -> None:
    """The network's steps, and then the same steps backwards. `d` stands for the loss's slope."""
    count, order = len(numbers), batch.inputs.spans.order
    names, places, words = _thinned(batch, w, random)
    bags, said = (names @ w["names"]).reshape(places.shape[1], -1), words @ w["words"]
    state = numbers @ w["from_numbers"] + places @ (bags @ w["from_names"]) + w["bias"]
    state += said @ w["from_words"]
    passed = (state > 0) & (random.random(state.shape, Single) >= STATES_LEFT_OUT)
    gate = passed / Single(1 - STATES_LEFT_OUT)
    state *= gate

    weight, to_mean = loudness(batch.inputs)
    weight = weight.astype(Single)
    bounds = np.stack([batch.inputs.spans.starts.T, batch.inputs.spans.ends.T], axis=-1).ravel()
    means = _rows(bounds, np.full(to_mean.size, 2), (to_mean * [-1, 1]).ravel(), len(order) + 1)
    rounds = []
    for step in range(ROUNDS):
        running = np.zeros((len(order) + 1, VOICE), Single)
        np.cumsum((state @ w[f"voice{step}"] * weight)[order], axis=0, out=running[1:])
        heard = (means @ running).reshape(count, -1)
        change = np.maximum(
            heard @ w[f"heard{step}"] + state @ w[f"own{step}"] + w[f"bias{step}"], 0
        )
        rounds.append((step, state, heard, change > 0))
        state = state + change

    d_odds = _slope(batch, (1 + np.tanh((state @ w["out"] + w["out_bias"]) / 2)) / 2).astype(Single)
    into["out"][:], into["out_bias"][:] = d_odds @ state, d_odds.sum()
    odds = np.exp(np.clip(state @ w["kind"], -30, 30))
    d_kind = odds / odds.sum(axis=1, keepdims=True) - batch.kinds[batch.page]
    d_kind *= KIND_WEIGHT / len(batch.wanted) / np.bincount(batch.page)[batch.page, None]
    into["kind"][:] = state.T @ d_kind
    d_state = d_odds[:, None] * w["out"] + d_kind @ w["kind"].T
    for step, state, heard, is_active in reversed(rounds):
        d_change = d_state * is_active
        into[f"heard{step}"][:], into[f"own{step}"][:] = heard.T @ d_change, state.T @ d_change
        into[f"bias{step}"][:] = d_change.sum(axis=0)
        d_running = means.T @ (d_change @ w[f"heard{step}"].T).reshape(-1, VOICE)
        d_ordered = d_running[:0:-1].cumsum(axis=0)[::-1]
        d_voice = d_ordered[:count]
        d_voice[order[count:]] += d_ordered[count:]
        d_voice = d_voice * weight
        into[f"voice{step}"][:] = state.T @ d_voice
        d_state = d_state + d_change @ w[f"own{step}"].T + d_voice @ w[f"voice{step}"].T
    d_state *= gate
    d_places = places.T @ d_state
    into["from_numbers"][:], into["bias"][:] = numbers.T @ d_state, d_state.sum(axis=0)
    into["from_names"][:], into["from_words"][:] = bags.T @ d_places, said.T @ d_state
    into["names"][:] = names.T @ (d_places @ w["from_names"].T).reshape(-1, EMBEDDING)
    into["words"][:] = words.T @ (d_state @ w["from_words"].T)


def _slope(batch: Batch, chance: Array) -> Array:
    """Of the loss, by each piece's log odds."""
    page, words, right = batch.page, batch.words, batch.right
    both = np.bincount(page, chance * words) + batch.wanted + 1
    f1 = 2 * np.bincount(page, chance * words * right) / both
    of_f1 = words * (f1[page] - 2 * right) / both[page] * chance * (1 - chance)
    stake = np.sqrt(words + 1)  # short pieces matter to a reader more than to F1
    stake /= np.bincount(page, stake)[page]
    slope: Array = (of_f1 + ENTROPY_WEIGHT * stake * (chance - right)) / len(batch.wanted)
    return slope
