"""Learning a model from a user's examples, and measuring it on texts that it has not seen."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress, islice
from typing import Any, Literal

import numpy as np
from msgspec.structs import replace as amend
from scipy.sparse import csr_array

from sitegrove.models.encoder import Encoder
from sitegrove.models.examples import Example
from sitegrove.models.function_words import FUNCTION_WORDS
from sitegrove.models.model import Card, Model
from sitegrove.models.table import Table, weigh
from sitegrove.models.terms import TermCounts, count_terms
from sitegrove.results.arrays import Floats, Ints
from sitegrove_loaders.errors import SitegroveError

MAX_EXAMPLES = 200_000
MAX_DOMAINS = 200
MAX_TERMS = 200_000
FOLDS = 5
ONE_FOLD_FROM = 5000  # with this many texts, a fifth of them is measure enough
MARGIN = 4.0  # a typical text's lead over the second domain, in log odds
FLOOR_SHARE = 0.3  # of a typical text's evidence; less is unknown


@dataclass(frozen=True, slots=True)
class Confusion:
    domain: str
    taken_for: str
    texts: int


@dataclass(frozen=True)
class Trained:
    model: Model
    held_out: int
    accuracy: float | None  # None if no domain has two texts
    confusions: tuple[Confusion, ...]  # the worst first


def train(
    name: str,
    texts: Iterable[Example],
    keywords: Iterable[Example] = (),
    *,
    method: Literal["linear", "centroid"] = "linear",
    encoder: str = "",
) -> Trained:
    """Learn from all the examples. Accuracy comes from cross-validation over the texts."""
    if method not in ("linear", "centroid"):
        raise SitegroveError(f"The method is linear or centroid, not {method!r}.")
    if encoder and method != "linear":
        raise SitegroveError("An encoder needs the linear method.")
    texts, keywords = _distinct(texts), _distinct(keywords)
    examples = [*texts, *keywords]
    domains, labels = _number_domains(examples)
    read = count_terms(example.text for example in examples)
    card = Card(name=name, method=method, domains=domains, texts=len(texts))
    model = _fit(card, read, labels)
    if wordless := [domain for domain, terms in model.keywords(1).items() if not terms]:
        raise SitegroveError(f"The examples of {wordless[0]!r} have no words of their own.")

    fold = np.append(_folds(labels[: len(texts)]), np.full(len(keywords), -1))
    fold[fold >= (1 if len(texts) >= ONE_FOLD_FROM else FOLDS)] = -1
    evidence = np.zeros((len(examples), len(domains)), np.float32)
    for number in np.unique(fold[fold >= 0]):
        out, rest = np.flatnonzero(fold == number), np.flatnonzero(fold != number)
        partial = _fit(card, read.rows(rest), labels[rest])
        evidence[out] = partial.evidence(read.rows(out))
    held, truth = evidence[fold >= 0], labels[fold >= 0]
    guesses = np.where(held.max(axis=1) > 0, held.argmax(axis=1), -1)

    scale, floor = _calibrate(held if held.any() else model.evidence(read), method)
    card = amend(model.card, floor=floor if held.any() else 0.0)
    model = Model(card, replace(model.table, weights=model.table.weights * scale))
    if encoder:
        model = _add_head(model, encoder, [example.text for example in examples], labels)
    names = [*domains, "unknown"]
    wrong = Counter((names[t], names[g]) for t, g in zip(truth, guesses, strict=True) if t != g)
    worst = sorted(wrong.items(), key=lambda item: (-item[1], item[0]))
    accuracy = float((guesses == truth).mean()) if len(truth) else None
    return Trained(model, len(truth), accuracy, tuple(Confusion(*pair, n) for pair, n in worst))


def centroids(features: csr_array, labels: Ints, domains: int) -> Floats:
    """The paper's model: for each domain, the unit vector of its texts' sum."""
    sums: Floats = features.T @ np.eye(domains, dtype=np.float32)[labels]
    sums /= np.maximum(np.linalg.norm(sums, axis=0), 1e-9)
    # Without what the domains have in common, or every text would be near to all of them.
    sums -= np.minimum(sums, sums.mean(axis=1, keepdims=True))
    sums /= np.maximum(np.linalg.norm(sums, axis=0), 1e-9)
    return sums


def _distinct(examples: Iterable[Example]) -> list[Example]:
    """A copy on both sides of a fold would flatter the accuracy."""
    kept = list(islice(examples, MAX_EXAMPLES + 1))
    if len(kept) > MAX_EXAMPLES:
        raise SitegroveError(f"A model learns from at most {MAX_EXAMPLES:,} texts. Give a sample.")
    return sorted(set(kept), key=lambda example: (example.text, example.domain))


def _number_domains(examples: Sequence[Example]) -> tuple[tuple[str, ...], Ints]:
    """Names that differ only in letter case are one domain, spelled the commonest way."""
    spelled: dict[str, str] = {}
    for name, _ in Counter(example.domain for example in examples).most_common():
        spelled.setdefault(name.casefold(), name)
    if not 2 <= len(spelled) <= MAX_DOMAINS:
        raise SitegroveError(
            f"A model needs 2 to {MAX_DOMAINS} domains, and the examples have {len(spelled)}."
        )
    numbers = {key: number for number, key in enumerate(sorted(spelled))}
    labels = np.array([numbers[example.domain.casefold()] for example in examples], np.int32)
    return tuple(spelled[key] for key in numbers), labels


def _folds(labels: Ints) -> Ints:
    """Deal each domain's texts into the folds. A domain's only text stays in, as -1."""
    fold = np.full(len(labels), -1, np.int32)
    for label in np.unique(labels):
        if len(members := np.flatnonzero(labels == label)) > 1:
            fold[members] = np.arange(len(members)) % FOLDS
    return fold


def _fit(card: Card, read: TermCounts, labels: Ints) -> Model:
    seen = np.bincount(read.counts.indices, minlength=len(read.terms))
    usable = (seen > 0) & np.array([term not in FUNCTION_WORDS for term in read.terms], bool)
    usable[np.argsort(-seen, kind="stable")[MAX_TERMS:]] = False
    if not usable.any():
        raise SitegroveError("The examples have too few words to learn from.")
    idf = (1 + np.log((1 + len(labels)) / (1 + seen[usable]))).astype(np.float32)
    features = weigh(read.counts[:, np.flatnonzero(usable)], idf)
    if card.method == "centroid":
        weights = centroids(features, labels, len(card.domains))
    else:
        weights = _separate(features, labels)
    # Nearly every word of a page is new to a keyword list, so there new words tell nothing.
    unseen_idf = float(idf.min()) if card.texts else 0.0
    table = Table(list(compress(read.terms, usable)), idf, weights)
    return Model(amend(card, unseen_idf=unseen_idf), table)


def _separate(features: Any, labels: Ints) -> Floats:
    """A linear SVM's weights, a column for each domain, with rows that sum to 0."""
    from sklearn.svm import LinearSVC

    machine = LinearSVC(C=0.5, class_weight="balanced", fit_intercept=False, random_state=1)
    with warnings.catch_warnings(action="ignore"):  # of few texts, or of slow convergence
        found = machine.set_params(tol=0.01).fit(features, labels).coef_
    weights = np.vstack([-found, found]).T if len(found) == 1 else found.T
    centered: Floats = (weights - weights.mean(axis=1, keepdims=True)).astype(np.float32)
    return centered


def _calibrate(evidence: Floats, method: str) -> tuple[float, float]:
    """The scale that gives a typical text `MARGIN`, and the floor after that scaling."""
    second, top = np.sort(evidence[evidence.any(axis=1)], axis=1)[:, -2:].T
    scale = MARGIN / max(float(np.median(top - second)), 0.01) if method == "linear" else 1.0
    return scale, FLOOR_SHARE * scale * float(np.median(top))


def _add_head(model: Model, encoder: str, texts: list[str], labels: Ints) -> Model:
    loaded = Encoder(encoder)
    vectors = np.column_stack([loaded.encode(texts), np.ones(len(texts), np.float32)])
    head = _separate(vectors, labels)
    scale, floor = _calibrate(vectors @ head, "linear")
    card = amend(model.card, encoder=encoder, encoder_floor=floor)
    return replace(model, card=card, head=head * scale, encoder=loaded)
