"""Train the model that scores visible trails, and cross-validate it by host.

python tools/train_trails.py ../shared           # write the weights, print the figures
python tools/train_trails.py ../shared --check   # write nothing; fail below the floors
"""

from __future__ import annotations

import argparse
import dataclasses
import gzip
import importlib.util
import json
import re
import sys
import tarfile
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from sitegrove_loaders import urls
from sitegrove_loaders.parse import trails
from sitegrove_loaders.parse.document import Element, read_document
from sitegrove_loaders.parse.trails.declared import declared_trails
from sitegrove_loaders.parse.trails.features import Context, describe
from sitegrove_loaders.parse.trails.model import Model, shipped_model
from sitegrove_loaders.parse.trails.rows import Row
from sitegrove_loaders.parse.trails.starts import find_starts
from sitegrove_loaders.parse.trails.visible import crumbs_of, promising_rows
from sitegrove_loaders.parse.trails.words import letters
from sitegrove_loaders.records import Crumb

FOLDS = 8
UNKNOWN_URL = "http://page.invalid/page.html"
# A page with a trail comes twice, with and without telling names, so each copy counts half.
# What a marked-up page shows is only known through its twins.
WEIGHTS = {"negatives": 1.0, "unmarked": 0.5, "stripped": 0.5, "scrambled": 0.5, "fragments": 0.3}
MADE_UP_WEIGHT = 0.3
FLOORS = {"overall": 0.92, "marked-up": 0.98, "unmarked": 0.85, "scrambled": 0.85, "chinese": 0.85}
MOST_FALSE_ALARMS = 0.02
ARTICLE_WEIGHT = 0.5  # of a page from the corpus for main text, whose labels are less sure
UNNAMED_TRAILS = Path(__file__).with_name("data") / "unnamed_trails.txt"


class Example(NamedTuple):
    features: dict[str, float]
    right: bool
    weight: float
    fold: int


def load_scorer(shared: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("trail_score", shared / "breadcrumbs/score.py")
    assert spec and spec.loader
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def fold_of(case: Any) -> int:
    """Equal for a host's pages and their twins. Files are named HOST-NUMBER."""
    name = case.gold["file"]
    host = name if name.startswith("unknown-host") else re.sub(r"-\d+\.html\.gz$", "", name)
    return zlib.crc32(host.encode()) % FOLDS


def url_of(case: Any) -> str:
    return urls.normalize(case.gold["url"] or UNKNOWN_URL) or UNKNOWN_URL


def as_json(crumbs: tuple[Crumb, ...]) -> list[dict[str, str | None]]:
    return [crumb._asdict() for crumb in crumbs]


def context_of(root: Element, url: str) -> Context:
    def first(elements: Iterable[Element]) -> str:
        return next(filter(None, (letters("".join(e.itertext())) for e in elements)), "")

    headings = list(root.iter("h1")) or root.iter("h2", "h3")
    return Context(url, first(root.iter("title")) or first(headings), first(headings))


def examples_of(case: Any, scorer: ModuleType) -> Iterator[Example]:
    """The rows of a page, also as they look without its address and without telling names."""
    body = case.path.read_bytes()
    roles = [step.get("role") for step in case.gold["trail"]]
    for variant in [body, scorer.scramble_cues(body)] if case.group == "unmarked" else [body]:
        root, _ = read_document(variant)
        known = context_of(root, url_of(case))
        for start, row in promising_rows(find_starts(list(root.iter("a", "h1"))), known):
            for url, share in ((known.url, 1.0), (UNKNOWN_URL, MADE_UP_WEIGHT)):
                page, resolve = known._replace(url=url), partial(urls.resolve, url)
                weight = WEIGHTS[case.group] * share
                crumbs = crumbs_of(row, resolve)
                right = bool(scorer.judge(as_json(crumbs), case.gold)["trail_right"])
                yield Example(describe(row, crumbs, start, page), right, weight, fold_of(case))
                for short in shortened(row, roles) if right and not row.labels else ():
                    features = describe(short, crumbs_of(short, resolve), start, page)
                    if len(short.steps) > 1 or "lone_but_announced" in features:
                        yield Example(features, True, weight * MADE_UP_WEIGHT, fold_of(case))


def articles(corpus: Path, known_hosts: set[str]) -> Iterator[tuple[str, str, bytes]]:
    """The id, address and bytes of the pages for main text, from hosts that are new here."""
    with gzip.open(corpus / "gold.jsonl.gz", "rt", encoding="utf-8") as lines:
        addresses = {row["id"]: urls.normalize(row["url"] or "") for row in map(json.loads, lines)}
    with tarfile.open(corpus / "pages.tar.xz", "r|xz") as pages:
        for member in pages:
            url, file = addresses.get(name := Path(member.name).stem), pages.extractfile(member)
            if url and file and bare_host(url) not in known_hosts:
                yield name, url, file.read()


def article_examples(
    url: str, body: bytes, has_unnamed_trail: bool, scorer: ModuleType
) -> Iterator[Example]:
    """All rows of a page without a trail, or the row that a page declares or calls its trail."""
    resolve, fold = partial(urls.resolve, url), zlib.crc32(bare_host(url).encode()) % FOLDS
    root, _ = read_document(body)
    page = context_of(root, url)

    def rows(tree: Element) -> Iterator[tuple[list[str], dict[str, float]]]:
        for start, row in promising_rows(find_starts(list(tree.iter("a", "h1"))), page):
            crumbs = crumbs_of(row, resolve)
            yield [letters(step.name) for step in crumbs], describe(row, crumbs, start, page)

    shown = list(rows(root))
    known = [[letters(step.name) for step in t.crumbs] for t in declared_trails(root, resolve)]
    known = known or [names for names, features in shown if "named_trail" in features][:1]
    if not known and not has_unnamed_trail and b"crumb" not in body.lower():
        yield from (Example(features, False, ARTICLE_WEIGHT, fold) for _, features in shown)

    def is_known(names: list[str]) -> bool:
        return len(names) > 1 and any(names[1:] in (steps[1:], steps[1:-1]) for steps in known)

    if any(is_known(names) for names, _ in shown):
        for names, features in (*shown, *rows(read_document(scorer.scramble_cues(body))[0])):
            if is_known(names):
                yield Example(features, True, ARTICLE_WEIGHT / 2, fold)


def bare_host(url: str) -> str:
    return urls.host_of(url).removeprefix("www.")


def shortened(row: Row, roles: list[str | None]) -> Iterator[Row]:
    """The shortest trails, which the corpus leaves out: home and the page, or one section."""
    if len(row.steps) > 2 and (roles[0], roles[-1]) == ("home", "current"):
        yield dataclasses.replace(row, steps=[row.steps[0], row.steps[-1]])
    if len(row.steps) > 1 and row.steps[1].linked:
        yield dataclasses.replace(row, steps=[row.steps[1]], sign="")


def fit(examples: list[Example]) -> Model:
    features, right, weights, _ = zip(*examples, strict=True)
    columns = DictVectorizer(sparse=False)
    regression = LogisticRegression(C=3, solver="newton-cholesky")
    regression.fit(columns.fit_transform(features), right, sample_weight=weights)
    learned = dict(zip(columns.feature_names_, regression.coef_[0].round(3).tolist(), strict=True))
    return Model(round(float(regression.intercept_[0]), 3), learned)


def answer(case: Any, model: Model) -> dict[str, object]:
    root, url = read_document(case.path.read_bytes())[0], url_of(case)
    resolve, nodes = partial(urls.resolve, url), list(root.iter("a", "h1"))
    declared = declared_trails(root, resolve)
    found = trails.find_trails(declared, nodes, context_of(root, url), resolve, model)
    trail = trails.best_trail(found)
    return {"file": case.path.name, "trail": as_json(trail.crumbs) if trail else []}


def shortfalls(groups: dict[str, Any]) -> Iterator[str]:
    for group, floor in FLOORS.items():
        if groups[group]["trail_f1"] < floor:
            yield f"{group}: F1 {groups[group]['trail_f1']} is below {floor}"
    if (alarms := groups["negatives"]["false_alarm"]) > MOST_FALSE_ALARMS:
        yield f"false alarms on {alarms:.1%} of the pages without a trail"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shared", type=Path, help="the folder that holds breadcrumbs/ and text/")
    parser.add_argument("--check", action="store_true", help="write nothing; apply the floors")
    parser.add_argument("--errors", action="store_true", help="list the wrong answers")
    args = parser.parse_args()
    scorer, corpus = load_scorer(args.shared), args.shared / "breadcrumbs"
    with tempfile.TemporaryDirectory() as folder:
        cases = scorer.write_cases(corpus / "gold.jsonl", corpus / "pages", Path(folder))
        examples = [e for case in cases if case.group in WEIGHTS for e in examples_of(case, scorer)]
        unnamed = set(re.sub("#.*", "", UNNAMED_TRAILS.read_text("utf-8")).split())
        for name, url, body in articles(
            args.shared / "text", {bare_host(url_of(c)) for c in cases}
        ):
            examples += article_examples(url, body, name in unnamed, scorer)
        held_out = [fit([e for e in examples if e.fold != fold]) for fold in range(FOLDS)]
        answers = [answer(case, held_out[fold_of(case)]) for case in cases]
    report = scorer.evaluate(cases, answers)
    for error in report["errors"] if args.errors else ():
        print("{file} ({group})\n  want {want}\n  got  {got}".format(**error))
    print(f"{FOLDS}-fold cross-validation by host, {len(examples)} rows")
    print(scorer.table(report["groups"]))

    model = fit(examples)
    if not args.check:
        Path(trails.__file__).with_name("weights.json").write_text(model.to_json(), "utf-8")
        return 0
    problems = list(shortfalls(report["groups"]))
    if any(
        abs(model.chance(e.features) - shipped_model().chance(e.features)) > 0.1 for e in examples
    ):
        problems.append("the shipped weights are out of date: run this without --check")
    print("\n".join(problems), file=sys.stderr)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
