"""Rebuild the model that finds a page's successor, and measure it on sites left out of training.

    python tools/train_redirects.py SHARED [--write] [--work FOLDER]

SHARED/sites/prepare.py must have prepared all three site lists. None of the sites that
SHARED/migration/score.py uses by default is learned from.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
from relaunch_corpus import Case, cases
from sklearn.ensemble import HistGradientBoostingClassifier

from sitegrove.compare import likeness
from sitegrove.compare.evidence import Evidence
from sitegrove.compare.likeness.features import find_candidates
from sitegrove.compare.likeness.model import FILE_NAME, SuccessorModel, Tree
from sitegrove.compare.pairing import pair_pages, paired_by_rules

FOLDS = (
    ("gio", "radixtalk", "ant"),
    ("dabhobbies", "handbook-zh", "ikiwiki"),
    ("noventa", "smullin", "xiaofei"),
)
SEED = 1
DEPTH, TREES, STEP = 4, 200, 0.1
RULES = (Evidence.SAME_TEXT, Evidence.RENAMED_FOLDER, Evidence.LATER_PAGE, Evidence.NEAREST_SECTION)
STATED = (Evidence.SAME_PATH, Evidence.REDIRECT, Evidence.COPY, Evidence.HOME_PAGE)
BANDS = (0.0, 0.5, 0.7, 0.9, 0.97)
# More of any other feature can only raise a candidate's chance, which holds on unlike sites too.
FREE = ("old_children", "new_children", "old_words", "growth", "is_parent", "taken", "claimed")
UNTRAINED = SuccessorModel([], 0.0, [], {})

Lesson = tuple[dict[str, np.ndarray], np.ndarray]  # the features, and which candidates are right


def lesson_of(case: Case) -> Lesson:
    work = paired_by_rules(case.old, case.new, UNTRAINED)
    found = find_candidates(case.old, case.new, work.lost(), work.successors())
    return found.features, np.array([case.successors[page] for page in found.old]) == found.new


def fit(lessons: Sequence[Lesson]) -> SuccessorModel:
    names = list(lessons[0][0])
    table = np.concatenate([np.stack([f[name] for name in names], axis=1) for f, _ in lessons])
    # A large site counts for more than a small one, but not in proportion.
    weights = np.concatenate([np.full(len(right), len(right) ** -0.5) for _, right in lessons])
    learner = HistGradientBoostingClassifier(
        learning_rate=STEP,
        max_iter=TREES,
        max_depth=DEPTH,
        max_features=0.3,
        max_bins=63,
        l2_regularization=5,
        monotonic_cst=[int(name not in FREE) for name in names],
        early_stopping=False,
        random_state=SEED,
    ).fit(table, np.concatenate([right for _, right in lessons]), weights / weights.mean())
    trees = [filled_out(predictor.nodes) for [predictor] in learner._predictors]
    model = SuccessorModel(names, round(learner._baseline_prediction.item(), 4), trees, {})
    ours = model.chances(dict(zip(names, table[:1000].T, strict=True)))
    assert np.abs(ours - learner.predict_proba(table[:1000])[:, 1]).mean() < 1e-3
    return model


def filled_out(nodes: np.ndarray) -> Tree:
    """scikit-learn's tree as a full one: an early leaf stands for all the leaves below it."""
    order = [0]
    for node in (nodes[order[n]] for n in range(2**DEPTH - 1)):
        here = order[(len(order) - 1) // 2]
        order += [here, here] if node["is_leaf"] else [node["left"], node["right"]]
    inner, leaves = nodes[order[: 2**DEPTH - 1]], nodes[order[2**DEPTH - 1 :]]
    # Rounded up, since many rows may have the very value of a limit.
    limits, values = np.ceil(inner["num_threshold"] * 1e6) / 1e6, leaves["value"].round(4)
    return Tree(inner["feature_idx"].tolist(), limits.tolist(), values.tolist())


def verdicts(case: Case, model: SuccessorModel) -> list[tuple[Evidence, float, bool]]:
    """The evidence and confidence of each row that is no stated fact, and whether it is right."""
    pairing, rows = pair_pages(case.old, case.new, model), []
    for pair in (*pairing.pairs, *pairing.heirs):
        right = {case.successors[pair.old]}
        if right == {-1}:
            right = case.sections.get(pair.old, right)
        if pair.evidence not in STATED:
            rows.append((pair.evidence, pair.confidence, pair.new in right))
    return rows


def measure_rates(rows: Sequence[tuple[Evidence, float, bool]]) -> dict[Evidence, float]:
    """What each rule's confidences must be multiplied by, to add up to its right rows."""
    expected, right = defaultdict(float), Counter()
    for evidence, confidence, is_right in rows:
        expected[evidence] += confidence
        right[evidence] += is_right
    return {rule: round(min(0.999, right[rule] / (expected[rule] + 1)), 3) for rule in RULES}


def print_calibration(rows: Sequence[tuple[Evidence, float, bool]]) -> None:
    groups = defaultdict(list)
    for evidence, confidence, is_right in rows:
        groups[f"from {max(band for band in BANDS if band <= confidence)}"].append(
            (confidence, is_right)
        )
        groups[str(evidence)].append((confidence, is_right))
    print(f"{'':18}{'rows':>7}{'confidence':>12}{'right':>8}")
    for name, group in sorted(groups.items(), key=lambda item: (item[0][:4] != "from", item[0])):
        print("{:18}{:7}{:12.3f}{:8.3f}".format(name, len(group), *np.mean(group, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--prepared", type=Path, default=Path.home() / ".cache/sitegrove-sites")
    parser.add_argument("--work", type=Path, help="keep the relaunched sites here")
    parser.add_argument("--write", action="store_true", help="replace the shipped model")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        given = options.shared, options.prepared
        work = options.work or Path(scratch)
        folds = [[c for name in names for c in cases(*given, name, SEED, work)] for names in FOLDS]
    lessons = [list(map(lesson_of, fold)) for fold in folds]
    rows = []
    for n, fold in enumerate(folds):
        model = fit([lesson for other in lessons[:n] + lessons[n + 1 :] for lesson in other])
        rows += [row for case in fold for row in verdicts(case, model)]
    rates = measure_rates(rows)
    print_calibration([(e, confidence * rates.get(e, 1), right) for e, confidence, right in rows])
    if options.write:
        model = replace(fit([lesson for fold in lessons for lesson in fold]), rates=rates)
        Path(likeness.__file__).with_name(FILE_NAME).write_bytes(msgspec.json.encode(model) + b"\n")


if __name__ == "__main__":
    main()
