"""Fitting the tree model, with families of sites left out in turn."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression
from tree_corpus import Case

from sitegrove.analysis.editions import find_editions
from sitegrove.analysis.listings import fold_listings
from sitegrove.analysis.logical_tree.context import Context
from sitegrove.analysis.logical_tree.features import Columns, Site
from sitegrove.analysis.logical_tree.learned import describe_certainty, shares
from sitegrove.analysis.logical_tree.model import TreeModel, Weights, weigh
from sitegrove.analysis.logical_tree.units import find_units
from sitegrove.analysis.naming import name_pages
from sitegrove.analysis.page_hints import read_hints
from sitegrove.analysis.page_tree import build_page_tree
from sitegrove.analysis.sparse import Array, Pairs, pack, per_run, ranks, run_starts

# Pages drawn from each view. Every real site weighs the same, whatever its size.
DRAWN = {"blind": 140, "opaque": 120}
DRAWN_FROM_MADE = 40
# Evidence speaks for a candidate unless it is named here. No weight may take the other sign.
AGAINST = {
    "parent.hub", "parent.archive", "parent.wordy", "down.nested", "down.headed", "down.step",
    "down.aside", "down.list_prose", "up.step", "up.prose", "rank.reverse", "nesting.reverse",
    "rivals.above", "rivals.beside", "rivals.wider", "rivals.refined", "first.reverse",
    "folder.reverse", "parent.displaced", "folder.elsewhere", "folder.across", "levels.skips",
    "taught.outsider",
}  # fmt: skip
EITHER = ["parent.root"]
# Thirty sites are few, so weights are drawn towards a common prior. These may range further.
PRIOR, SHRINKAGE = 0.6, 0.002
RANGES = {
    "numbering": 16, "root.archive": 9, "nesting.share": 2, "parent.archive": 2,
    "parent.displaced": 4, "down.swept": 4, "rivals.refines": 3, "rivals.refined": 3,
    "levels.skips": 3, "levels.lowest": 3, "taught.outsider": 4, "neighbours.name_alone": 8,
    "neighbours.kind": 8, "folder.tidy": 7, "folder.parted": 6, "folder.listing": 4,
    "folder.across": 3,
}  # fmt: skip
NOISE = 0.02  # keeps a parent that no evidence explains from bending the weights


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
        units = find_units(capture, self.first_page)
        editions = find_editions(capture)
        hints = read_hints(
            capture, self.first_page, name_pages(capture, (), self.first_page, editions)
        )
        self.site = Site(capture, units, self.page_tree, hints, editions)
        self.accepted = case.accepted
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
        return np.array([self.case.is_right(page, above) for page, above in pairs])

    def second(self, weights: Weights) -> Table:
        child, parent = self.first.child, self.first.parent
        chances = shares(child, weigh(weights, self.first.columns))
        return self._table(Context(self.site, Pairs(pack(child, parent), chances)))

    def _table(self, source: Site | Context) -> Table:
        child, parent = source.candidates()
        columns = {n: c.astype(np.float32) for n, c in source.describe(child, parent).items()}
        right = self.is_right(child, parent)
        return Table(child, parent, columns, right, np.isin(child, self.drawn))


def fit_ranker(tables: Sequence[Table]) -> Weights:
    """A conditional logit: a softmax over each page's candidates, which scikit-learn lacks."""
    names = list(tables[0].columns)
    ranges = np.array([RANGES.get(name, 1) for name in names], np.float32)
    signs = np.array([-1 if name in AGAINST else int(name not in EITHER) for name in names])
    rows = np.vstack([np.column_stack([t.columns[n][t.drawn] for n in names]) for t in tables])
    right = np.concatenate([table.right[table.drawn] for table in tables])
    page = np.concatenate([pack(t.child[t.drawn], np.array(n)) for n, t in enumerate(tables)])
    solvable = per_run(np.maximum, right, run_starts(page))
    rows, right, page = rows[solvable] * ranges, right[solvable], page[solvable]
    starts = run_starts(page)

    def loss(weights: Array) -> tuple[float, Array]:
        chance = shares(page, (rows @ weights.astype(np.float32)).astype(float))
        hit = per_run(np.add, chance * right, starts)
        slope = (chance * (hit - right) / (hit + NOISE)).astype(np.float32) @ rows / len(starts)
        drift = weights - PRIOR * signs
        value = -np.log(hit[starts] + NOISE).mean() + SHRINKAGE * drift @ drift
        return value, slope + 2 * SHRINKAGE * drift

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    fitted = minimize(loss, PRIOR * signs, jac=True, bounds=bounds, options={"maxiter": 60})
    return dict(zip(names, (fitted.x * ranges).round(3).tolist(), strict=True))


def fit_confidence(cases: Sequence[tuple[Columns, Array]]) -> Weights:
    """The chance that a page's best candidate is right."""
    names = list(cases[0][0])
    rows = np.vstack([np.column_stack(list(columns.values())) for columns, _ in cases])
    classifier = LogisticRegression(fit_intercept=False, max_iter=500)
    classifier.fit(rows, np.concatenate([right for _, right in cases]))
    return dict(zip(names, classifier.coef_[0].round(3).tolist(), strict=True))


def fit_models(lessons: Sequence[Lesson]) -> tuple[TreeModel, dict[str, TreeModel]]:
    """The model of all sites, and for each family of generators a model that left it out.

    The second round learns from first rounds that left each site's family out, as in real use.
    """
    families = [lesson.case.family for lesson in lessons]

    def fit_each(fit: Callable[[list[Any]], Weights], items: list[Any]) -> dict[str, Weights]:
        return {
            out: fit([item for item, own in zip(items, families, strict=True) if own != out])
            for out in dict.fromkeys([*families, ""])
        }

    firsts = fit_each(fit_ranker, [lesson.first for lesson in lessons])
    tables = [lesson.second(firsts[lesson.case.family]) for lesson in lessons]
    seconds = fit_each(fit_ranker, tables)
    answers = []
    for table, family in zip(tables, families, strict=True):
        logits = weigh(seconds[family], table.columns)
        best = table.drawn & (ranks(table.child, logits) == 0)
        columns = describe_certainty(table.child, logits)
        answers.append(
            ({name: column[best] for name, column in columns.items()}, table.right[best])
        )
    confidences = fit_each(fit_confidence, answers)
    models = {out: TreeModel(firsts[out], seconds[out], confidences[out]) for out in firsts}
    return models.pop(""), models
