"""Rebuild the shipped tree model, and measure it on generators that it has not learned from.

    python tools/train_tree.py SHARED [--write]

SHARED/sites/prepare.py must have prepared all three site lists.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np
from tree_corpus import GROUPS, VIEWS, Case, made_cases, real_cases
from tree_fitting import Lesson, fit_models

from sitegrove.analysis import logical_tree
from sitegrove.analysis.listings import fold_listings
from sitegrove.analysis.logical_tree.model import FILE_NAME, TreeModel
from sitegrove.analysis.page_tree import build_page_tree
from sitegrove.analysis.topics import induce_forest
from sitegrove.analysis.trails import choose_trails
from sitegrove.results.structure import Role
from sitegrove.settings import Settings

# Parent accuracy by each method; the learned tree's with copies counted once; and topic F1.
COLUMNS = ("learned", "rules", "folders", "by page", "topics")
BANDS = (0.0, 0.5, 0.7, 0.9)
ROLES_FILE = Path(__file__).parent / "data" / "roles.tsv"


@dataclass
class Outcome:
    site: str
    view: str
    group: str
    scores: dict[str, float | None]  # by the names in COLUMNS
    parents: list[tuple[float, bool]]  # the confidence in each scored page, and if it is right
    roles: dict[str | None, Role]


def measure(case: Case, model: TreeModel) -> Outcome:
    capture = case.capture
    trails, first_page = choose_trails(capture), fold_listings(capture)
    given = capture, trails, first_page, build_page_tree(capture)
    tree, roles = logical_tree.build_tree(*given, Settings(), model)
    parent, forest = tree.parent.tolist(), induce_forest(capture, trails, first_page, tree, roles)
    scores: dict[str, float | None] = {"by page": case.accuracy_by_page(parent)}
    scores["learned"], scores["topics"] = case.score(parent, forest.topics)
    for method in ("rules", "folders"):
        other, _ = logical_tree.build_tree(*given, Settings(tree=method))
        scores[method], _ = case.score(other.parent.tolist())
    parents = [
        (float(tree.confidence[page]), case.is_right(page, above))
        for page, above in enumerate(parent)
        if above >= 0 and case.accepted[page]
    ]
    by_file = dict(zip(case.files, roles, strict=True))
    return Outcome(case.site, case.view, case.group, scores, parents, by_file)


def print_scores(outcomes: list[Outcome]) -> None:
    for view in VIEWS:
        rows: dict[str, list[Outcome]] = defaultdict(list)
        for outcome in (o for o in outcomes if o.view == view):
            rows[outcome.site].append(outcome)
            rows[f"mean: {outcome.group}"].append(outcome)
        print(f"\n{view:22}" + "".join(f"{column:>9}" for column in COLUMNS))
        for name in sorted(rows, key=lambda name: name.startswith("mean")):
            cells = [[s for o in rows[name] if (s := o.scores[c]) is not None] for c in COLUMNS]
            print(f"{name:22}" + "".join(f"{fmean(c):9.3f}" if c else f"{'-':>9}" for c in cells))


def print_calibration(outcomes: list[Outcome]) -> None:
    print("\nconfidence from: share of pages, share right (sites weigh equally)")
    for view, group in product(VIEWS, GROUPS.values()):
        sites = [o.parents for o in outcomes if (o.view, o.group) == (view, group)]
        confidence, right = np.concatenate(sites).T
        weight = np.concatenate([np.full(len(s), 1 / len(s) / len(sites)) for s in sites])
        band = np.digitize(confidence, BANDS) - 1
        pages, hits = (np.bincount(band, w, len(BANDS)) for w in (weight, weight * right))
        cells = zip(BANDS, pages, hits / pages.clip(1e-9), strict=True)
        bands = "".join(f"   {low}: {share:.3f} {hit:.3f}" for low, share, hit in cells)
        print(f"{view:10}{group:14}{bands}")


def print_roles(outcomes: list[Outcome]) -> None:
    lines = ROLES_FILE.read_text("utf-8").splitlines()
    labels = [line.split("\t") for line in lines if not line.startswith("#")]
    print("\nroles: F1 on the model-labelled pages")
    for view in VIEWS:
        found = {o.site: o.roles for o in outcomes if o.view == view}
        pairs = [(role, found[site][path]) for site, path, role in labels if path in found[site]]
        hits = Counter(true for true, given in pairs if true == given)
        totals = Counter(str(role) for pair in pairs for role in pair)
        scores = {role.value: 2 * hits[role.value] / totals[role.value] for role in Role}
        scores["macro"] = fmean(scores.values())
        cells = "".join(f"   {name} {score:.3f}" for name, score in scores.items())
        print(f"{view:10}{len(pairs):4} pages{cells}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--prepared", type=Path, default=Path.home() / ".cache/sitegrove-sites")
    parser.add_argument("--keep", type=Path, help="a folder that keeps parsed sites between runs")
    parser.add_argument("--write", action="store_true", help="replace the shipped model")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        real = real_cases(args.shared, args.prepared, args.keep or Path(scratch), VIEWS)
        cases = [*real, *made_cases(args.shared)]
    model, held_out = fit_models([Lesson(c) for c in cases if c.view != "published"])
    if args.write:
        file = Path(logical_tree.__file__).with_name(FILE_NAME)
        file.write_bytes(msgspec.json.format(msgspec.json.encode(model)) + b"\n")
    outcomes = [measure(case, held_out[case.family]) for case in cases]
    print_scores(outcomes)
    print_calibration(outcomes)
    print_roles(outcomes)


if __name__ == "__main__":
    main()
