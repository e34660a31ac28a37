"""Fitting the tree model with scikit-learn, with families of sites left out in turn."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from tree_corpus import Case

from sitegrove.analysis.listings import fold_listings
from sitegrove.analysis.logical_tree.context import Context
from sitegrove.analysis.logical_tree.features import Columns, Site
from sitegrove.analysis.logical_tree.learned import confidence_inputs, shares
from sitegrove.analysis.logical_tree.model import LEAVES, Booster, Model
from sitegrove.analysis.logical_tree.pairs import Array, Pairs, pack, ranks
from sitegrove.analysis.logical_tree.units import find_units
from sitegrove.analysis.page_tree import build_page_tree

# Pages drawn from each view. Every real site weighs the same, whatever its size.
DRAWN = {"blind": 140, "opaque": 120}
DRAWN_FROM_MADE = 40
BOOSTING = {
    "max_iter": 160,
    "learning_rate": 0.1,
    "max_leaf_nodes": LEAVES,
    "min_samples_leaf": 60,
    "l2_regularization": 10.0,
    "max_features": 0.2,
    "max_bins": 48,
    "early_stopping": False,
    "random_state": 0,
}
# Evidence that can only speak for a candidate, or only against it, on any site.
FOR = """
    down.strength down.share down.match down.leads down.rarity down.list_match down.list_rarity
    down.list_deeper down.list_follows down.list_opens down.slot_rarity up.strength up.match
    up.current mutual higher more_members nesting.share nesting.heading listed.narrowness
    listed.follows rivals.below sequence.before sequence.nearness sequence.lists_next
    sequence.lists_previous sequence.fits folder.parent folder.linked folder.used folder.mates
    folder.same name.shared name.of_parent name.extends name.contained numbering parent.foremost
    parent.member_share parent.members parent.paginated parent.in_menu first.chance
    taught.down_slot taught.down_list taught.up_slot taught.up_place taught.children
    taught.adoption taught.folder taught.nesting taught.heading taught.name neighbours.beside
    neighbours.around neighbours.folder neighbours.previous neighbours.next
"""
AGAINST = """
    reverse nesting.reverse nesting.elsewhere rivals.above folder.reverse numbering.elsewhere
    first.reverse first.below_page taught.other_folder
"""
DIRECTIONS = dict.fromkeys(FOR.split(), 1) | dict.fromkeys(AGAINST.split(), -1)


@dataclass(eq=False)
class Table:
    """A round's candidates for one case."""

    child: Array
    parent: Array
    columns: Columns
    right: Array
    drawn: Array  # the rows to learn from


class Lesson:
    """A case as the model meets it. What its pages declare is kept from the model."""

    def __init__(self, case: Case) -> None:
        self.case, capture = case, case.capture
        self.first_page = fold_listings(capture)
        self.page_tree = build_page_tree(capture)
        self.site = Site(capture, find_units(capture, self.first_page), self.page_tree)
        self.accepted = [case.gold["parents"].get(path, ()) for path in case.paths]
        scored = [page for page in self.site.pages.tolist() if self.accepted[page]]
        count = DRAWN_FROM_MADE if case.group == "made up" else DRAWN[case.view]
        # Small sections are as telling as large ones, and far fewer pages lie in them.
        sections = np.unique([self.accepted[page][0] for page in scored], return_inverse=True)[1]
        weights = np.bincount(sections)[sections] ** -0.3
        generator = np.random.default_rng(len(capture.occurrences))
        self.drawn = generator.choice(
            scored, min(count, len(scored)), False, weights / sum(weights)
        )
        self.first = self._table(self.site)

    def is_right(self, child: Array, parent: Array) -> Array:
        pairs = zip(child.tolist(), parent.tolist(), strict=True)
        return np.array([self.case.paths[above] in self.accepted[page] for page, above in pairs])

    def second(self, booster: Booster) -> Table:
        child, parent = self.first.child, self.first.parent
        chances = shares(child, booster.logits(self.first.columns))
        return self._table(Context(self.site, Pairs(pack(child, parent), chances)))

    def _table(self, source: Site | Context) -> Table:
        child, parent = source.candidates()
        columns = {n: c.astype(np.float32) for n, c in source.describe(child, parent).items()}
        right = self.is_right(child, parent)
        return Table(child, parent, columns, right, np.isin(child, self.drawn))


def fit_booster(tables: Sequence[Table]) -> Booster:
    names = list(tables[0].columns)
    rows = np.vstack([np.column_stack([t.columns[n][t.drawn] for n in names]) for t in tables])
    directions = [DIRECTIONS.get(name.removesuffix(".behind"), 0) for name in names]
    classifier = HistGradientBoostingClassifier(monotonic_cst=directions, **BOOSTING)
    classifier.fit(rows, np.concatenate([table.right[table.drawn] for table in tables]))
    booster = _flatten(classifier, names)
    sample = rows[::50]
    ours = booster.logits(dict(zip(names, sample.T, strict=True)))
    if not np.allclose(ours, classifier.decision_function(sample), atol=0.01):
        raise SystemExit("The flattened trees disagree with scikit-learn's.")
    return booster


def _flatten(classifier: Any, names: list[str]) -> Booster:
    splits: dict[str, list[tuple[float, int, int]]] = defaultdict(list)
    leaves: list[list[float]] = []

    def visit(nodes: Array, number: int) -> None:
        node, values = nodes[number], leaves[-1]
        if node["is_leaf"]:
            values.append(round(float(node["value"]), 5))
            return
        start = len(values)
        visit(nodes, node["left"])
        remaining = 2**LEAVES - 1 - (2 ** len(values) - 2**start)
        split = float(node["num_threshold"]), len(leaves) - 1, remaining
        splits[names[node["feature_idx"]]].append(split)
        visit(nodes, node["right"])

    for (tree,) in classifier._predictors:
        leaves.append([])
        visit(tree.nodes, 0)
        leaves[-1] += [0.0] * (LEAVES - len(leaves[-1]))
    ordered = {name: sorted(splits[name]) for name in sorted(splits)}
    return Booster(ordered, leaves, float(classifier._baseline_prediction.item()))


def fit_models(lessons: Sequence[Lesson], folds: int) -> tuple[Model, dict[str, Model]]:
    """The model of all sites, and for each family a model that has not learned from it.

    The second round learns from first rounds that were themselves held out, as in use.
    """
    families = list(dict.fromkeys(lesson.case.family for lesson in lessons))
    fold_of = {family: number % folds for number, family in enumerate(families)}
    fold = [fold_of[lesson.case.family] for lesson in lessons]

    def fit_each(tables: list[Table]) -> list[Booster]:
        """A booster without each fold, and a last one with all."""
        return [
            fit_booster([table for table, own in zip(tables, fold, strict=True) if own != out])
            for out in range(max(fold) + 2)
        ]

    firsts = fit_each([lesson.first for lesson in lessons])
    tables = [lesson.second(firsts[own]) for lesson, own in zip(lessons, fold, strict=True)]
    seconds = fit_each(tables)
    inputs, right, owner = [], [], []
    for table, own in zip(tables, fold, strict=True):
        logits = seconds[own].logits(table.columns)
        rows = table.drawn & (ranks(table.child, logits) == 0)
        inputs.append(confidence_inputs(table.child, logits)[rows])
        right.append(table.right[rows])
        owner.append(np.full(rows.sum(), own))
    models = []
    for out, (first, second) in enumerate(zip(firsts, seconds, strict=True)):
        rows = np.concatenate(owner) != out
        fitted = LogisticRegression(fit_intercept=False, max_iter=500)
        fitted.fit(np.vstack(inputs)[rows], np.concatenate(right)[rows])
        models.append(Model(first, second, fitted.coef_[0].round(4).tolist()))
    return models[-1], {family: models[own] for family, own in fold_of.items()}
