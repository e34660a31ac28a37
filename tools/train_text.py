"""Rebuild the main-text model from the development split of WCXB (Murrough Foley, CC BY 4.0).

    python tools/train_text.py FOLDER [--validate]

FOLDER has gold.jsonl.gz and pages.tar.xz. With --validate, first print the F1 of each kind of page
under models that were trained without its fold. The model holds none of the pages' text.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from text_fitting import Batch, Weights, fit
from text_labels import f1_of, shares_in, to_end_of_thread

from sitegrove_loaders.parse.document import read_document
from sitegrove_loaders.parse.looks import telling
from sitegrove_loaders.parse.page import Draft, draft_pages
from sitegrove_loaders.parse.text import dating, headline, network, vocabulary
from sitegrove_loaders.parse.text.choice import apply_rules, make_blocks
from sitegrove_loaders.parse.text.features import describe
from sitegrove_loaders.parse.text.judging import judge
from sitegrove_loaders.records import ParseOptions, Response

MODEL_FOLDER = Path(network.__file__).parent
KINDS = ("article", "documentation", "service", "forum", "collection", "listing", "product")
# On how many pages a name or a word must stand. A rare one would only tell which site it is.
PAGES_WITH_NAME, PAGES_WITH_ID, PAGES_WITH_WORD = 20, 40, 60
PAGES_IN_BATCH = 4
LEAST_FOUND = 0.3  # of a page's gold text; with less, a script wrote the page

Gold = Mapping[str, Any]


class Example(NamedTuple):
    gold: Gold
    draft: Draft
    right: list[float]  # the share of each piece that is main text


def read_corpus(folder: Path) -> list[tuple[Gold, bytes]]:
    with tarfile.open(folder / "pages.tar.xz") as archive:
        files = ((member, archive.extractfile(member)) for member in archive)
        bodies = {Path(member.name).stem: file.read() for member, file in files if file}
    with gzip.open(folder / "gold.jsonl.gz") as lines:
        return [(gold, bodies[gold["id"]]) for gold in map(json.loads, lines)]


def common_names(bodies: Iterable[bytes]) -> list[str]:
    pages: Counter[str] = Counter()
    for body in bodies:
        starts = {telling((e.tag, *e.items())) for e in read_document(body)[0].iter("*")}
        pages.update({n for tag, *given in starts for n in vocabulary.names_in(tag, dict(given))})
    common = {
        name
        for name, count in pages.items()
        if count >= (PAGES_WITH_ID if name[0] == "#" else PAGES_WITH_NAME) and " " not in name
    }
    return sorted(common | headline.NAMES | headline.BRAND_NAMES | dating.DATE_NAMES)


def common_words(drafts: Iterable[Draft]) -> list[str]:
    pages: Counter[str] = Counter()
    for draft in drafts:
        pages.update(set(vocabulary.opening_words(p.text for p in draft.sheet.pieces)) - {""})
    return sorted(word for word, count in pages.items() if count >= PAGES_WITH_WORD)


def write_vocabulary(names: Sequence[str], words: Sequence[str]) -> None:
    stored = json.dumps({"names": " ".join(names), "words": " ".join(words)}, indent=0)
    (MODEL_FOLDER / "vocabulary.json").write_text(stored + "\n")
    vocabulary.known_names.cache_clear()
    vocabulary.known_words.cache_clear()


def make_examples(corpus: Sequence[tuple[Gold, bytes]]) -> list[Example]:
    """The parser keeps only the names that the model knows, so these are written first."""
    names = common_names(body for _, body in corpus)
    write_vocabulary(names, [])
    responses = (Response("http://page.invalid/folder/page", body) for _, body in corpus)
    drafts = [draft_pages([response], ParseOptions())[0] for response in responses]
    write_vocabulary(names, common_words(drafts))
    examples = []
    for (gold, _), draft in zip(corpus, drafts, strict=True):
        right = shares_in(gold["text"], [piece.text for piece in draft.sheet.pieces])
        if gold["type"] == "forum":
            right = to_end_of_thread(right, [piece.place.slot for piece in draft.sheet.pieces])
        examples.append(Example(gold, draft, right))
    return examples


def make_batches(examples: Iterable[Example]) -> list[Batch]:
    usable = [e for e in examples if _found(e) > LEAST_FOUND * len(e.gold["text"].split()) > 0]
    random.Random(0).shuffle(usable)
    return [_batch(usable[n : n + PAGES_IN_BATCH]) for n in range(0, len(usable), PAGES_IN_BATCH)]


def _words(example: Example) -> list[int]:
    return [len(piece.text.split()) for piece in example.draft.sheet.pieces]


def _found(example: Example) -> float:
    return float(np.dot(_words(example), example.right))


def _batch(examples: Sequence[Example]) -> Batch:
    inputs = describe([example.draft.sheet for example in examples])
    return Batch(
        inputs._replace(numbers=inputs.numbers.astype(np.float32)),
        page=np.repeat(np.arange(len(examples)), [len(example.right) for example in examples]),
        words=np.concatenate([_words(example) for example in examples]),
        right=np.concatenate([example.right for example in examples]),
        wanted=np.array([max(_found(e), len(e.gold["text"].split())) for e in examples]),
        kinds=np.eye(len(KINDS), dtype=np.float32)[[KINDS.index(e.gold["type"]) for e in examples]],
    )


def held_out_chances(
    examples: Sequence[Example], batches: Mapping[int, list[Batch]]
) -> dict[str, list[int]]:
    chances = {}
    for fold in batches:
        weights = fit([batch for other in batches if other != fold for batch in batches[other]])
        held_out = [example for example in examples if example.gold["fold"] == fold]
        found = judge([example.draft.sheet for example in held_out], weights)
        chances |= {example.gold["id"]: own for example, own in zip(held_out, found, strict=True)}
    return chances


def print_scores(examples: Iterable[Example], chances: Mapping[str, list[int]]) -> None:
    scores = defaultdict(list)
    for gold, (page, sheet), _ in examples:
        apply_rules(sheet, own := list(chances[gold["id"]]))
        text = make_blocks(sheet, own, page.head.trails).text_alone()
        scores["overall"].append(score := f1_of(text, gold["text"]))
        scores[gold["type"]].append(score)
    print("  ".join(f"{kind} {mean(scores[kind]):.3f}" for kind in ("overall", *KINDS)), flush=True)


def write_weights(weights: Weights) -> None:
    np.savez_compressed(MODEL_FOLDER / "weights.npz", format=network.FORMAT, **weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    examples = make_examples(read_corpus(arguments.folder))
    folds = sorted({example.gold["fold"] for example in examples})
    batches = {n: make_batches(e for e in examples if e.gold["fold"] == n) for n in folds}
    if arguments.validate:
        print_scores(examples, held_out_chances(examples, batches))
    write_weights(fit([batch for fold in folds for batch in batches[fold]]))


if __name__ == "__main__":
    main()
