"""Train the ranker of link suggestions on links that editors made, and measure it by site.

python tools/train_links.py ~/.cache/sitegrove-sites

Some links in running text are hidden, and the ranker learns to tell their targets from the other
candidates. The folder is the one that `../shared/sites/prepare.py` fills.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from sitegrove.advice import links
from sitegrove.advice.links.candidates import Proposer
from sitegrove.advice.links.ranking import Ranker
from sitegrove.advice.wording import Wording
from sitegrove.analysis.run import analyze_capture
from sitegrove.results import Analysis
from sitegrove.settings import Settings
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import Mark, ParseOptions
from sitegrove_loaders.sources import SourceOptions, read_source

# httpd, django and okc-free-press are left out, since the suggestions are scored on them.
SITES = """
ant beleka deboulonneurs eigen gio handbook-zh ikiwiki imss octave postgresql python radixtalk
"""
# These sites mostly link a page's name. To learn of those that do not, later rounds take the
# words out of the links to this share of the pages.
NAMELESS = (0, 0, 0, 0.5, 0.8)
HIDDEN_LINKS, PER_SOURCE, PER_TARGET = 200, 2, 4
MOST_SENSES = 3  # "here" and "read more" lead to many pages, and name none
UNITS, FOLDS = 24, 4


class Case(NamedTuple):
    """One source's candidates."""

    site: str
    features: np.ndarray
    right: np.ndarray
    hidden: int
    as_published: bool


def read_site(folder: Path) -> tuple[Capture, Analysis]:
    builder, options = CaptureBuilder(), SourceOptions(base_url="https://site.test/")
    with ParsePool(ParseOptions()) as pool:
        origin = read_source([folder / "published"], options, pool, builder.add, lambda _: None)
    capture = builder.finish(origin)
    return capture, analyze_capture(capture, Settings())


def editorial_links(capture: Capture, analysis: Analysis) -> list[tuple[int, int]]:
    """Links amid running text that alone join two pages."""
    inner = capture.occurrences[capture.occurrences["target"] < len(capture.pages)]
    counts = Counter(inner[["source", "target"]].tolist())
    prose = inner[(inner["marks"] & Mark.PROSE > 0) & ~inner["template"]]
    senses = Counter(anchor for anchor, _ in set(prose[["anchor", "target"]].tolist()))
    sources = set(links.sources_of(capture, analysis))
    return [
        (source, target)
        for source, target, anchor in prose[["source", "target", "anchor"]].tolist()
        if counts[source, target] == 1 and (target, source) not in counts and source in sources
        if senses[anchor] <= MOST_SENSES and any(map(str.isalpha, capture.anchors[anchor]))
        if "://" not in capture.anchors[anchor] and capture.anchors[anchor] in capture.texts[source]
    ]


def cases_of(site: str, capture: Capture, analysis: Analysis) -> Iterator[Case]:
    pairs, size = editorial_links(capture, analysis), len(capture.pages)
    for number, share in enumerate(NAMELESS if pairs else ()):
        chance = random.Random(f"{site} {number}")
        hidden: dict[int, list[int]] = {}
        targets: Counter[int] = Counter()
        for source, target in chance.sample(pairs, len(pairs)):
            room = targets.total() < min(HIDDEN_LINKS, len(pairs) // 2)
            if room and len(hidden.get(source, ())) < PER_SOURCE and targets[target] < PER_TARGET:
                hidden.setdefault(source, []).append(target)
                targets[target] += 1
        edited = without_links(capture, hidden, chance.sample(range(size), round(share * size)))
        proposer = Proposer(edited, analysis, Wording(edited, analysis))
        for source, found in hidden.items():
            if (candidates := proposer.propose(source)) is not None:
                right = np.isin(candidates.targets, found)
                yield Case(site, candidates.features, right, len(found), share == 0)


def without_links(capture: Capture, hidden: dict[int, list[int]], nameless: list[int]) -> Capture:
    """Also without the words of the links in running text that lead to the `nameless` pages."""
    occurrences, texts = capture.occurrences.copy(), list(capture.texts)
    muted = (occurrences["marks"] & Mark.PROSE > 0) & np.isin(occurrences["target"], nameless)
    muted &= occurrences["source"] != occurrences["target"]
    for source, anchor in set(occurrences[muted][["source", "anchor"]].tolist()):
        texts[source] = texts[source].replace(capture.anchors[anchor], "")
    occurrences["anchor"][muted] = 0
    keys = [source << 32 | target for source, found in hidden.items() for target in found]
    kept = {
        name: rows[~np.isin(rows["source"].astype(np.int64) << 32 | rows["target"], keys)]
        for name, rows in (("links", capture.links), ("occurrences", occurrences))
    }
    return replace(capture, texts=texts, **kept)


def fit(cases: list[Case]) -> Ranker:
    features = np.concatenate([case.features for case in cases])
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    network = MLPClassifier([UNITS], alpha=0.2, batch_size=1024, random_state=0)
    network.set_params(learning_rate_init=0.005, tol=1e-4, n_iter_no_change=4)
    network.fit((features - mean) / scale, np.concatenate([case.right for case in cases]))
    (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
    hidden = hidden / scale[:, None]
    return Ranker(np.vstack([hidden, hidden_bias - mean @ hidden]), np.append(output, output_bias))


def recall(ranker: Ranker, cases: list[Case]) -> float:
    found = 0
    for case in cases:
        scores = ranker.chances(case.features)
        best = np.argsort(-scores)[: links.PER_SOURCE]
        found += np.count_nonzero(case.right[best] & (scores[best] >= links.LEAST_SCORE))
    return found / sum(case.hidden for case in cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path)
    cache, sites = parser.parse_args().cache, SITES.split()
    cases = [case for site in sites for case in cases_of(site, *read_site(cache / site))]
    for fold in range(FOLDS):
        left_out = sites[fold::FOLDS]
        ranker = fit([case for case in cases if case.site not in left_out])
        for site in left_out:
            if own := [case for case in cases if case.site == site and case.as_published]:
                hidden = sum(case.hidden for case in own)
                proposed = sum(case.right.sum() for case in own) / hidden
                found = recall(ranker, own)
                print(f"{site:15} {hidden:4} links, {proposed:.2f} proposed, {found:.2f} suggested")
    Path(links.__file__).with_name("ranker.json").write_text(fit(cases).as_json(), encoding="utf-8")


if __name__ == "__main__":
    main()
