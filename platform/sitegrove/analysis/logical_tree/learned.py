"""The learned tree: score candidates, let the site's clear cases teach the rest, score again."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from sitegrove.analysis.logical_tree.choices import Choices
from sitegrove.analysis.logical_tree.context import Context
from sitegrove.analysis.logical_tree.declared import Declared, with_menu_groups, without_shortcuts
from sitegrove.analysis.logical_tree.evidence import explain_pairs
from sitegrove.analysis.logical_tree.features import Columns, Site
from sitegrove.analysis.logical_tree.model import TreeModel, Weights, weigh
from sitegrove.analysis.sparse import Array, Pairs, pack, per_run, run_starts

Describe = Callable[[Array, Array], Columns]

_ROWS_AT_ONCE = 50_000


def choose_by_model(site: Site, declared: Declared, model: TreeModel) -> Choices:
    """Every page's candidates, with the chance of each."""
    stated = pack(site.pages, declared.parent[site.pages])
    child, parent = site.candidates(stated)
    logits = score(model.first, site.describe, child, parent)
    first = Pairs(pack(child, parent), shares(child, logits))
    declared = without_shortcuts(declared, first.best(site.size), site.root)
    declared = with_menu_groups(declared, site.capture, site.unit, first.best(site.size))
    stated = pack(site.pages, declared.parent[site.pages])
    context = Context(site, Pairs(first.keys, heed(declared, child, parent, first.values)))
    child, parent = context.candidates(stated)
    logits = score(model.second, context.describe, child, parent)
    confidence = sigmoid(weigh(model.confidence, describe_certainty(child, logits)))

    def explain(rows: Array) -> list[tuple[str, ...]]:
        return [
            codes
            for part in batches(child[rows])
            for codes in explain_pairs(context, declared, child[rows[part]], parent[rows[part]])
        ]

    return Choices(
        child,
        parent,
        np.log(heed(declared, child, parent, shares(child, logits)) + 1e-9),
        heed(declared, child, parent, confidence),
        explain,
    )


def batches(child: Array) -> Iterator[slice]:
    """Slices of bounded size that keep each page's rows together."""
    starts = np.searchsorted(child, child[::_ROWS_AT_ONCE]).tolist()
    return map(slice, starts, [*starts[1:], len(child)])


def score(weights: Weights, describe: Describe, child: Array, parent: Array) -> Array:
    return np.concatenate([weigh(weights, describe(child[s], parent[s])) for s in batches(child)])


def sigmoid(logits: Array) -> Array:
    chances: Array = 1 / (1 + np.exp(-logits))
    return chances


def shares(child: Array, logits: Array) -> Array:
    """Chances that add up to 1 for each page."""
    odds = np.exp(logits)
    share: Array = odds / per_run(np.add, odds, run_starts(child))
    return share


def heed(declared: Declared, child: Array, parent: Array, chances: Array) -> Array:
    """Mix what pages state into the model's chances."""
    trust = declared.trust[child]
    mixed: Array = trust * (declared.parent[child] == parent) + (1 - trust) * chances
    return mixed


def describe_certainty(child: Array, logits: Array) -> Columns:
    """A candidate's lead over its rivals, and how clear the whole site is."""
    share = shares(child, logits).clip(1e-3, 1 - 1e-3)
    ones = np.ones(len(child))
    clarity = np.maximum.reduceat(share, run_starts(child)).mean()
    return {"lead": np.log(share / (1 - share)), "clarity": clarity * ones, "bias": ones}
