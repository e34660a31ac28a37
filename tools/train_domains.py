"""Rebuild the shipped domain models from a corpus folder that holds train.jsonl.gz.

    pip install . torch transformers wordfreq opencc-python-reimplemented
    python tools/train_domains.py CORPUS --cache FOLDER

Encoding the vocabularies takes five minutes of CPU, once; the rest takes three. Accuracy is printed
for SIB-200, which is not trained on.
"""

from __future__ import annotations

import argparse
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from domains.corpus import Corpus, Row, read_keywords, read_rows, votes_of
from domains.lexicons import Bridge
from domains.vectors import MULTILINGUAL, SIZES, encode
from opencc import OpenCC
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression

from domains import tables
from sitegrove.models.catalog import SHIPPED, SHIPPED_FOLDER
from sitegrove.models.files import read_model, write_model
from sitegrove.models.model import Card, Model
from sitegrove.models.table import Table, weigh
from sitegrove.models.terms import RUN
from sitegrove.models.training import centroids

RESEARCH_ONLY = ("iflytek", "thucnews", "tnews")
HELD_OUT = "sib-200"
# Most of the web is about these, but the corpus gives every domain an equal share.
BROAD = "computing entertainment finance medicine politics science sport travel"
BROAD_GAIN, BROAD_BIAS = 1.15, 0.5
# Each language's table is the sum of these, each times its share. The sum is scaled so that the
# scores are calibrated.
ENGLISH = {
    tables.svm_table: 1.4,
    tables.shares_table: 2.1,
    tables.keywords_table: 1.9,
    tables.neighbours_table: 0.9,
    tables.vectors_table: 0.15,
}
CHINESE = {
    tables.svm_table: 1.1,
    tables.keywords_table: 5.8,
    tables.neighbours_table: 0.9,
    tables.vectors_table: 0.2,
    tables.characters_table: 1.7,
}
UNSEEN_IDF, DAMPING = 1.0, 12.0
FLOOR, ENCODER_FLOOR, CENTROID_FLOOR = 1.5, 3.0, 0.01
ENCODER_SHARPNESS = 3.0


def centered(table: np.ndarray) -> np.ndarray:
    return table - table.mean(axis=1, keepdims=True)


def summed(corpus: Corpus, shares: dict) -> np.ndarray:
    return sum(share * centered(make(corpus)) for make, share in shares.items()).astype("f4")


def without_blanks(corpus: Corpus, weights: np.ndarray) -> np.ndarray:
    return weights * ~corpus.blank[:, None]


def joined(corpora: list[Corpus], weights: list[np.ndarray]) -> Table:
    """One table of English words and Chinese pairs, with the pairs' traditional spellings."""
    rows = {term: n for n, term in enumerate(t for corpus in corpora for t in corpus.terms)}
    idf = np.concatenate([corpus.idf for corpus in corpora])
    pairs = sorted(filter(RUN.match, rows), key=lambda term: idf[rows[term]])
    spelled = OpenCC("s2tw").convert("\n".join(pairs)).split("\n")
    for pair, traditional in zip(pairs, spelled, strict=True):
        if RUN.fullmatch(traditional):
            rows.setdefault(traditional, rows[pair])
    terms = sorted(rows)
    order = [rows[term] for term in terms]
    return Table(terms, idf[order], np.vstack(weights)[order].astype("f4"))


def default_model(english: Corpus, chinese: Corpus, keywords: dict, cache: Path) -> Model:
    domains = english.domains
    gain = np.where(np.isin(domains, BROAD.split()), BROAD_GAIN, 1).astype("f4")
    words = without_blanks(english, summed(english, ENGLISH) * gain)
    bridge = Bridge(english, words, cache)
    pairs = without_blanks(chinese, summed(chinese, CHINESE))

    def lexicon(language: str) -> Table:
        own = keywords.get(language, {})
        votes = votes_of(list(own.values()), domains) * gain if own else []
        return bridge.lexicon(language, dict(zip(own, votes, strict=True)))

    card = Card(
        name="default",
        method="linear",
        domains=tuple(domains),
        languages=("en", "zh"),
        floor=FLOOR,
        unseen_idf=UNSEEN_IDF,
        damping=DAMPING,
        reads_names=True,
        description="A linear model, keyword lists and word vectors, folded into word tables.",
        texts=len(english.labels) + len(chinese.labels),
    )
    table = joined([english, chinese], [words, pairs])
    return Model(card, table, {language: partial(lexicon, language) for language in sorted(SIZES)})


def multilingual_model(rows: list[Row], corpora: list[Corpus], cache: Path) -> Model:
    """Only the encoder's head: the default model's tables are added when it is loaded."""
    domains = corpora[0].domains
    limits = {"wikipedia-vital": 30, "reddit-titles": 30, "reddit-posts": 30, "oanc-travel": 60}
    taken: Counter[tuple[str, str]] = Counter()
    chosen = []  # a text, its domain and its worth
    for row in rows:
        taken[cell := (row.source, row.domains[0])] += 1
        if row.source == "sentences":
            chosen.append((row.text, row.domains[0], 30.0))
        elif len(row.domains) == 1 and taken[cell] <= limits.get(row.source, 0):
            opening = row.title if row.source == "reddit-posts" else row.text.partition("\n")[0]
            chosen.append((" ".join(opening.split()[:20]), row.domains[0], 1.0))
    sentences = len(chosen)
    for corpus in corpora:
        chosen += [(word, *own, 0.2) for word, own in corpus.keywords.items() if len(own) == 1]
    texts, named, worth = zip(*chosen, strict=True)
    vectors = encode(list(texts), MULTILINGUAL, cache / "sentences.npz")
    vectors[sentences:] += vectors[:sentences].mean(axis=0) - vectors[sentences:].mean(axis=0)
    labels = np.array([domains.index(domain) for domain in named])
    weights = 100 * np.array(worth) / np.bincount(labels, worth)[labels]
    classifier = LogisticRegression(max_iter=200).fit(vectors, labels, weights)
    bias = classifier.intercept_ + BROAD_BIAS * np.isin(domains, BROAD.split())
    head = ENCODER_SHARPNESS * centered(np.vstack([classifier.coef_.T, bias]))
    card = Card(
        name="multilingual",
        method="linear",
        domains=tuple(domains),
        encoder=MULTILINGUAL,
        encoder_floor=ENCODER_FLOOR,
        description="The default model, and a sentence encoder for the pages that it cannot read.",
        texts=sentences,
    )
    return Model(card, Table([], np.zeros(0, "f4"), np.zeros((0, len(domains)), "f4")), head=head)


def centroid_model(corpora: list[Corpus]) -> Model:
    """A domain's keywords count as texts too: the Chinese texts lack some domains."""
    weights = []
    for corpus in corpora:
        words, labels = np.nonzero(corpus.votes())
        listed = weigh(csr_array(corpus.meaning.T[words].sign()), corpus.idf)
        features = vstack([corpus.features, listed], format="csr")
        found = centroids(features, np.r_[corpus.labels, labels], len(corpus.domains))
        weights.append(without_blanks(corpus, found))
    table = joined(corpora, weights)
    kept = np.flatnonzero(table.weights.max(axis=1) >= 0.003)
    card = Card(
        name="centroid",
        method="centroid",
        domains=tuple(corpora[0].domains),
        languages=("en", "zh"),
        floor=CENTROID_FLOOR,
        description="The paper's model: a TF-IDF vector for each domain, compared by cosine.",
        texts=sum(len(corpus.labels) for corpus in corpora),
    )
    return Model(card, Table([table.terms[n] for n in kept], table.idf[kept], table.weights[kept]))


def report(model: Model, rows: list[Row]) -> None:
    for language in sorted({row.language for row in rows if row.language[:2] in model.languages}):
        part = [row for row in rows if row.language == language]
        scores = model.score([row.text for row in part], [language[:2]] * len(part))
        guesses = [model.card.domains[s.argmax()] if s.any() else None for s in scores]
        right = np.mean([guess in row.domains for guess, row in zip(guesses, part, strict=True)])
        print(f"  {language:8} {right:.3f} right, {guesses.count(None) / len(part):.3f} unknown")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cache", type=Path, required=True, help="keeps the encoded words")
    parser.add_argument("--output", type=Path, default=SHIPPED_FOLDER)
    parser.add_argument("--only", choices=SHIPPED, nargs="+", default=SHIPPED)
    args = parser.parse_args()
    args.cache.mkdir(exist_ok=True)
    rows, keywords = read_rows(args.corpus), read_keywords(args.corpus)
    learned = [row for row in rows if row.source not in (HELD_OUT, *RESEARCH_ONLY)]
    domains = sorted({row.domains[0] for row in learned})
    corpora = [Corpus(code, learned, keywords[code], domains, args.cache) for code in ("en", "zh")]
    makers = {
        "default": lambda: default_model(*corpora, keywords, args.cache),
        "centroid": lambda: centroid_model(corpora),
        "multilingual": lambda: multilingual_model(learned, corpora, args.cache),
    }
    for name in args.only:
        write_model(makers[name](), path := args.output / f"{name}.npz")
        print(f"{path}: {path.stat().st_size / 1e6:.1f} MB")
        report(read_model(path), [row for row in rows if row.source == HELD_OUT])


if __name__ == "__main__":
    main()
