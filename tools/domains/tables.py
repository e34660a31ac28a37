"""Several opinions on what each term says of each domain. The default model is their sum."""

from __future__ import annotations

import numpy as np
from domains.corpus import Corpus
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

NEIGHBOURS = 12


def standard(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors, without what all the words of a language share."""
    vectors = vectors - vectors.mean(axis=0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def nearest(vectors: np.ndarray, anchors: np.ndarray) -> csr_array:
    """Each vector's cosines with its nearest anchors."""
    columns, cosines = [], []
    for start in range(0, len(vectors), 500):
        near = vectors[start : start + 500] @ anchors.T
        columns.append(np.argpartition(near, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:].copy())
        cosines.append(np.take_along_axis(near, columns[-1], axis=1))
    starts = NEIGHBOURS * np.arange(len(vectors) + 1)
    arrays = np.concatenate(cosines, None), np.concatenate(columns, None), starts
    return csr_array(arrays, shape=(len(vectors), len(anchors)))


def borrow(near: csr_array, weights: np.ndarray, sharpness: float, far: float) -> np.ndarray:
    """The mean of the nearest anchors' weights. It fades where they are all as `far` as that."""
    pull = near.copy()
    pull.data = np.exp(sharpness * (pull.data - far))
    return pull @ weights / (pull.sum(axis=1)[:, None] + NEIGHBOURS / 4)


def svm_table(corpus: Corpus) -> np.ndarray:
    machine = LinearSVC(C=0.2, tol=0.1, fit_intercept=False, random_state=1)
    machine.fit(corpus.features, corpus.labels, corpus.balance())
    table = np.zeros((len(corpus.terms), len(corpus.domains)), "f4")
    table[:, machine.classes_] = (machine.coef_ - machine.coef_.mean(axis=0)).T
    return table


def shares_table(corpus: Corpus) -> np.ndarray:
    """Each domain's share of a term's use."""
    members = np.eye(len(corpus.domains), dtype="f4")[corpus.labels]
    edited = np.where(np.char.startswith(corpus.source, "reddit"), 1, 3)  # more like the web
    sums = corpus.features.T @ (members * (edited * corpus.balance())[:, None])
    sizes = sums.sum(axis=0)
    sums *= sizes.mean() / (sizes + 0.2 * sizes.mean())
    return (sums / (sums.sum(axis=1, keepdims=True) + 0.5)) ** 0.7


def keywords_table(corpus: Corpus) -> np.ndarray:
    return corpus.meaning @ corpus.votes()


def neighbours_table(corpus: Corpus) -> np.ndarray:
    """A word takes the domains of the keywords nearest to it, if any are near."""
    listed = [n for n, word in enumerate(corpus.words) if word in corpus.keywords]
    vectors = standard(corpus.vectors)
    near = nearest(vectors, vectors[listed])
    return corpus.meaning @ borrow(near, corpus.votes()[listed], 10, 0.4)


def vectors_table(corpus: Corpus) -> np.ndarray:
    """A classifier of texts' summed word vectors and of keywords', folded into the words."""
    words, votes = standard(corpus.vectors), corpus.votes()
    terms, listed = corpus.meaning @ words, np.nonzero(votes)
    balance = corpus.balance()
    classifier = LogisticRegression(C=0.3, fit_intercept=False, tol=1e-3, max_iter=200).fit(
        np.vstack([corpus.features @ terms, words[listed[0]]]),
        np.r_[corpus.labels, listed[1]],
        np.r_[balance, votes[listed]],
    )
    return terms @ classifier.coef_.T


def characters_table(corpus: Corpus) -> np.ndarray:
    """A Han character has a meaning of its own: a pair inherits from keywords that share one."""
    codes = [ord(character) for pair in corpus.terms for character in pair]
    rows = np.repeat(np.arange(len(corpus.terms)), 2)
    holds = csr_array((np.ones(len(codes), "f4"), (rows, codes)))
    listed = holds.T @ keywords_table(corpus)
    return holds @ (listed / (listed.sum(axis=1, keepdims=True) + 2))
