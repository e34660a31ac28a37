"""Rebuild the shipped domain models from a corpus folder that holds train.jsonl.gz.

    pip install ".[encoder]" jieba opencc-python-reimplemented
    python tools/train_domains.py CORPUS --cache vectors.npz

Encoding the vocabulary takes ten minutes of CPU, once; the rest takes one. Accuracy is printed for
the sources that are not trained on.
"""

from __future__ import annotations

import argparse
import gzip
import importlib.util
import json
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from opencc import OpenCC
from scipy.sparse import csr_array, diags_array
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from sitegrove.models.catalog import SHIPPED_FOLDER
from sitegrove.models.encoder import Encoder
from sitegrove.models.files import read_model, write_model
from sitegrove.models.languages import COMMON_WORDS
from sitegrove.models.model import Card, Model, weigh
from sitegrove.models.terms import RUN, WORD, count_terms
from sitegrove.models.training import centroids

DATA = Path(__file__).parent / "data"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RESEARCH_ONLY = ("iflytek", "thucnews", "tnews")
LANGUAGES = ("en", "zh")
NONE = "none"
# Most of the web is about these, but the corpus gives every domain an equal share.
BROAD = "computing entertainment finance medicine politics science sport travel"
BROAD_GAIN, BROAD_BIAS = 1.2, 0.5
# The default model is the sum of these tables, each times its share.
SHARES = {
    "svm": 2.6,
    "shares": 1.5,
    "keywords": 2.2,
    "characters": 1.0,
    "neighbours": 1.0,
    "vectors": 0.15,
}
WEAK = 0.5  # a term that weighs less for every domain is left out
UNSEEN_IDF = 1.0
FLOOR, ENCODER_FLOOR, CENTROID_FLOOR = 1.5, 3.0, 0.01
ENCODER_SHARPNESS = 3.0


@dataclass(frozen=True)
class Row:
    domains: tuple[str, ...]
    text: str
    language: str
    source: str
    title: str = ""


def read_rows(corpus: Path) -> list[Row]:
    with gzip.open(corpus / "train.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [
            Row(tuple(r["domains"]), r["text"], r["language"], r["source"], r["title"])
            for r in map(json.loads, lines)
            if r["source"] != "model-written"  # these are the keywords below, in groups
        ]
    keywords = {
        (domain, word, "en" if word.isascii() else "zh")
        for path in (corpus / "keywords.toml", DATA / "domain_keywords.toml")
        for domain, lists in tomllib.loads(path.read_text("utf-8")).items()
        for word in " ".join(lists.values()).lower().split()
    }
    rows += [Row((domain,), word, tag, "keywords") for domain, word, tag in sorted(keywords)]
    for domain, text in tomllib.loads((DATA / "domain_sentences.toml").read_text("utf-8")).items():
        rows += [Row((domain,), line, "en", "sentences") for line in text.splitlines()]
    return rows


def encode(texts: list[str], cache: Path | None) -> np.ndarray:
    known = {}
    if cache and cache.exists():
        with np.load(cache) as file:
            names = file["texts"].tobytes().decode().split("\0")
            known = dict(zip(names, file["vectors"], strict=True))
    if missing := sorted(set(texts) - set(known)):
        known.update(zip(missing, Encoder(ENCODER).encode(missing).astype("f2"), strict=True))
        if cache:
            names = np.frombuffer("\0".join(known).encode(), np.uint8)
            np.savez(cache, texts=names, vectors=np.array(list(known.values())))
    return np.array([known[text] for text in texts], np.float32)


def chinese_words() -> dict[str, float]:
    """The common words of jieba's dictionary, each with its inverse document frequency."""
    folder = Path(importlib.util.find_spec("jieba").origin).parent
    listed = (folder / "analyse" / "idf.txt").read_text("utf-8").splitlines()
    idf = {word: float(number) for word, number in map(str.split, listed)}
    return {
        word: idf.get(word, 10.5)
        for word, count, _ in map(str.split, (folder / "dict.txt").read_text("utf-8").splitlines())
        if len(word) <= 4 and RUN.fullmatch(word) and (int(count) >= 50 or idf.get(word, 99) < 10.5)
    }


def centered(table: np.ndarray) -> np.ndarray:
    return table - table.mean(axis=1, keepdims=True)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Corpus:
    """The training rows as TF-IDF features, and the encoder's vector of each word."""

    def __init__(self, rows: list[Row], domains: list[str], cache: Path | None) -> None:
        self.domains = domains
        self.blank = set(count_terms(row.text for row in rows if is_blank_word(row)).terms)
        self.keywords = [row for row in rows if row.source == "keywords"]
        rows = [row for row in rows if row.domains != (NONE,)]
        self.labels = np.array([domains.index(row.domains[0]) for row in rows])
        self.source = np.array([row.source for row in rows])
        self.english = np.array([row.language == "en" for row in rows])
        read = count_terms(f"{row.title}\n{row.text}" for row in rows)
        seen = Counter(dict(zip(read.terms, np.bincount(read.counts.indices), strict=True)))

        dictionary = chinese_words()
        listed = {r.text for r in self.keywords if WORD.fullmatch(r.text) or RUN.fullmatch(r.text)}
        common = {term for term, n in seen.items() if n >= 3 and term.isascii()}
        self.words = sorted(common | listed | set(dictionary))
        self.vectors = encode(self.words, cache)
        for script in (latin := np.array([w.isascii() for w in self.words]), ~latin):
            self.vectors[script] -= self.vectors[script].mean(axis=0)

        parts = count_terms(self.words)
        self.terms = sorted(({t for t in seen if seen[t] >= 4} | set(parts.terms)) - COMMON_WORDS)
        self.pairs = np.array([bool(RUN.match(term)) for term in self.terms])
        # A pair of characters stands for the words that hold it, the commonest most.
        frequency = np.exp([-dictionary.get(word, 10.5) for word in self.words])
        holds = (parts.counts.sign() @ self._columns(parts.terms)).T @ diags_array(frequency)
        total = holds.sum(axis=1)
        self.meaning = (diags_array(1 / np.maximum(total, 1e-12)) @ holds).astype("f4").tocsr()

        texts = self.source != "keywords"
        found = np.array([seen[term] for term in self.terms])
        in_chinese = ((found + 1) / (texts & ~self.english).sum() + np.minimum(30 * total, 0.5)) / 2
        in_english = (found + 5) / (texts & self.english).sum()
        self.idf = -np.log(np.where(self.pairs, in_chinese, in_english)).astype("f4")
        self.features = weigh(read.counts @ self._columns(read.terms), self.idf)

    def _columns(self, terms: list[str]) -> csr_array:
        number = {term: n for n, term in enumerate(self.terms)}
        ends = np.array([(n, number[t]) for n, t in enumerate(terms) if t in number], np.int32).T
        return csr_array((np.ones(ends.shape[1], "f4"), ends), shape=(len(terms), len(number)))

    def balance(self, rows: np.ndarray) -> np.ndarray:
        """Row weights that make the domains equal, and damp a domain's largest sources."""
        labels = self.labels[rows]
        cells = list(zip(self.source[rows], self.english[rows], labels, strict=True))
        sizes = Counter(cells)
        weights = np.array([sizes[cell] for cell in cells]) ** -0.7
        weights /= np.bincount(labels, weights)[labels]
        return weights / weights.mean()

    def sums(self, rows: np.ndarray) -> np.ndarray:
        return self.features[rows].T @ np.eye(len(self.domains), dtype="f4")[self.labels[rows]]

    def by_script(self, fit) -> np.ndarray:
        """One table from the English rows' words and the Chinese rows' pairs."""
        english, chinese = (fit(np.flatnonzero(rows)) for rows in (self.english, ~self.english))
        return np.where(self.pairs[:, None], chinese, english)


def is_blank_word(row: Row) -> bool:
    return row.domains == (NONE,) and row.source == "keywords"


def svm_table(corpus: Corpus) -> np.ndarray:
    def fit(rows: np.ndarray) -> np.ndarray:
        machine = LinearSVC(C=0.2, tol=0.1, fit_intercept=False, random_state=1)
        return machine.fit(corpus.features[rows], corpus.labels[rows], corpus.balance(rows)).coef_.T

    return corpus.by_script(fit)


def shares_table(corpus: Corpus) -> np.ndarray:
    """Each domain's share of a word's use. The Chinese texts cover too few domains for it."""
    sums = corpus.sums(np.flatnonzero(corpus.english & (corpus.source != "keywords")))
    sizes = sums.sum(axis=0)
    sums *= sizes.mean() / (sizes + 0.2 * sizes.mean())
    return sums / (sums.sum(axis=1, keepdims=True) + 0.3)


def keywords_table(corpus: Corpus) -> np.ndarray:
    listed = np.minimum(corpus.sums(np.flatnonzero(corpus.source == "keywords")), 1)
    return listed / np.maximum(listed.sum(axis=1, keepdims=True), 1)


def characters_table(corpus: Corpus) -> np.ndarray:
    """A Han character has a meaning of its own: a pair inherits from keywords that share one."""
    pairs = np.flatnonzero(corpus.pairs)
    codes = [ord(character) for n in pairs for character in corpus.terms[n]]
    holds = csr_array(
        (np.ones(len(codes), "f4"), (np.repeat(pairs, 2), codes)),
        shape=(len(corpus.terms), max(codes) + 1),
    )
    listed = holds.T @ keywords_table(corpus)
    return holds @ (listed / (listed.sum(axis=1, keepdims=True) + 2))


def neighbours_table(corpus: Corpus) -> np.ndarray:
    """A word takes the domains of the keywords nearest to it, if any are near."""
    number = {word: n for n, word in enumerate(corpus.words)}
    listed = [row for row in corpus.keywords if row.text in number]
    votes = np.array([[row.domains == (d,) for d in corpus.domains] for row in listed], "f4")
    votes *= votes.sum(axis=0).mean() / votes.sum(axis=0)
    vectors = unit(corpus.vectors)
    anchors = vectors[[number[row.text] for row in listed]].T
    found = []
    for part in np.array_split(vectors, 50):
        nearness = np.exp(12 * (part @ anchors - 0.3))
        found.append(nearness @ votes / (nearness.sum(axis=1, keepdims=True) + 1))
    return corpus.meaning @ np.vstack(found)


def vectors_table(corpus: Corpus) -> np.ndarray:
    """A classifier of texts' summed word vectors, folded into the words. It crosses languages."""
    vectors = corpus.meaning @ corpus.vectors
    rows = np.arange(len(corpus.labels))
    classifier = LogisticRegression(C=0.2, fit_intercept=False, tol=1e-3, max_iter=200)
    classifier.fit(corpus.features @ vectors, corpus.labels, corpus.balance(rows))
    return vectors @ classifier.coef_.T


TABLES = {
    "svm": svm_table,
    "shares": shares_table,
    "keywords": keywords_table,
    "characters": characters_table,
    "neighbours": neighbours_table,
    "vectors": vectors_table,
}


def finish(card: Card, corpus: Corpus, weights: np.ndarray, kept: np.ndarray) -> Model:
    """The kept terms, with the traditional spellings of the Chinese ones."""
    rows = {corpus.terms[n]: n for n in np.flatnonzero(kept)}
    pairs = sorted((t for t in rows if RUN.match(t)), key=lambda term: corpus.idf[rows[term]])
    spelled = OpenCC("s2tw").convert("\n".join(pairs)).split("\n")
    for pair, traditional in zip(pairs, spelled, strict=True):
        if RUN.fullmatch(traditional):
            rows.setdefault(traditional, rows[pair])
    terms = sorted(rows)
    order = [rows[term] for term in terms]
    return Model(card, terms, corpus.idf[order], weights[order].astype("f4"))


def default_model(corpus: Corpus, tables: dict[str, np.ndarray]) -> Model:
    weights = sum(SHARES[name] * centered(table) for name, table in tables.items())
    weights *= np.where(np.isin(corpus.domains, BROAD.split()), BROAD_GAIN, 1)
    weights[[term in corpus.blank for term in corpus.terms]] = 0
    card = Card(
        name="default",
        method="linear",
        domains=tuple(corpus.domains),
        languages=LANGUAGES,
        floor=FLOOR,
        unseen_idf=UNSEEN_IDF,
        description="A linear model, keyword lists and word vectors, folded into one table.",
        texts=int((corpus.source != "keywords").sum()),
    )
    return finish(card, corpus, weights, weights.max(axis=1) >= WEAK)


def centroid_model(corpus: Corpus) -> Model:
    count = len(corpus.domains)
    weights = corpus.by_script(lambda r: centroids(corpus.features[r], corpus.labels[r], count))
    card = Card(
        name="centroid",
        method="centroid",
        domains=tuple(corpus.domains),
        languages=LANGUAGES,
        floor=CENTROID_FLOOR,
        description="The paper's model: a TF-IDF vector for each domain, compared by cosine.",
        texts=int((corpus.source != "keywords").sum()),
    )
    return finish(card, corpus, weights, weights.max(axis=1) >= 0.003)


def multilingual_model(rows: list[Row], domains: list[str], cache: Path | None) -> Model:
    """Only the encoder's head: the default model's terms are added when it is loaded."""
    limits = {"wikipedia-vital": 30, "reddit-titles": 30, "reddit-posts": 30, "oanc-travel": 60}
    worth = {"keywords": 0.3, "sentences": 30.0}
    taken: Counter[tuple[str, str]] = Counter()
    chosen = []
    for row in rows:
        if row.domains[0] == NONE or len(row.domains) > 1:
            continue
        taken[cell := (row.source, row.domains[0])] += 1
        if row.source in worth:
            chosen.append((row, row.text))
        elif taken[cell] <= limits.get(row.source, 0):
            opening = row.title if row.source == "reddit-posts" else row.text.partition("\n")[0]
            chosen.append((row, " ".join(opening.split()[:20])))
    vectors = encode([text for _, text in chosen], cache)
    words = np.array([row.source == "keywords" for row, _ in chosen])
    vectors[words] += vectors[~words].mean(axis=0) - vectors[words].mean(axis=0)
    labels = np.array([domains.index(row.domains[0]) for row, _ in chosen])
    weights = np.array([worth.get(row.source, 1.0) for row, _ in chosen])
    weights *= 100 / np.bincount(labels, weights)[labels]
    classifier = LogisticRegression(max_iter=200).fit(vectors, labels, weights)
    bias = classifier.intercept_ + BROAD_BIAS * np.isin(domains, BROAD.split())
    head = ENCODER_SHARPNESS * centered(np.vstack([classifier.coef_.T, bias]))
    card = Card(
        name="multilingual",
        method="linear",
        domains=tuple(domains),
        encoder=ENCODER,
        encoder_floor=ENCODER_FLOOR,
        description="The default model, and a sentence encoder for the pages that it cannot read.",
        texts=int((~words).sum()),
    )
    return Model(card, [], np.zeros(0, "f4"), np.zeros((0, len(domains)), "f4"), head)


def report(model: Model, rows: list[Row]) -> None:
    for source, language in sorted({(row.source, row.language) for row in rows}):
        part = [row for row in rows if (row.source, row.language) == (source, language)]
        texts = [row.text for row in part]
        scores = model.score(texts, count_terms(texts), [language[:2]] * len(part))
        guesses = [model.card.domains[s.argmax()] if s.any() else None for s in scores]
        right = np.mean([guess in row.domains for guess, row in zip(guesses, part, strict=True)])
        unknown = guesses.count(None) / len(part)
        print(f"{model.card.name:9} {source:14} {language:8} {right:.3f}, {unknown:.3f} unknown")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cache", type=Path, help="an .npz file that keeps the encoded texts")
    parser.add_argument("--output", type=Path, default=SHIPPED_FOLDER)
    parser.add_argument("--research", action="store_true", help="add the research-only sources")
    args = parser.parse_args()
    left_out = {"sib-200", *(() if args.research else RESEARCH_ONLY)}
    rows = [row for row in read_rows(args.corpus) if row.language[:2] in LANGUAGES]
    learned = [row for row in rows if row.source not in left_out]
    domains = sorted({row.domains[0] for row in learned} - {NONE})
    corpus = Corpus(learned, domains, args.cache)
    tables = {name: make(corpus) for name, make in TABLES.items()}
    head = multilingual_model(learned, domains, args.cache)
    for model in (default_model(corpus, tables), centroid_model(corpus), head):
        write_model(model, path := args.output / f"{model.card.name}.npz")
        print(f"{path}: {len(model.terms):,} terms, {path.stat().st_size / 1e6:.1f} MB")
        if model.terms:
            report(read_model(path), [row for row in rows if row.source in left_out])


if __name__ == "__main__":
    main()
