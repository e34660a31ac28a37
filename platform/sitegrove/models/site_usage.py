"""What a site's own pages teach of its words (method, "A page's own scores")."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from sitegrove.models.table import TELLING_WEIGHT, Reading, weigh
from sitegrove.results.arrays import Floats

LEAST_TEXTS = 10
COMMON_SHARE = 0.1  # of the texts have a term, before its sense is questioned
LEAST_SUPPORT = 0.15  # of what the other terms give their best domain
PEERS_WEIGHT = 3.0
DOUBT_POWER = 0.25  # the surer a text is, the less its peers count
PRIOR_POWER = 0.7  # 1 would give a site's main subject no advantage at all
SMOOTHING = 0.01
CALMING = 0.7  # text and peers are not independent, so their sum would be too sure


def evidence_in_site(reading: Reading, counts: csr_array) -> Floats:
    """Each text's evidence, given that all are of one site. `counts` has all their terms."""
    evidence = reading.evidence()
    if len(evidence) < LEAST_TEXTS:
        return evidence
    evidence -= _in_another_sense(reading, evidence)
    chances = softmax(evidence)
    doubt = (1 - chances.max(axis=1, keepdims=True)) ** DOUBT_POWER
    heard = CALMING * (evidence + PEERS_WEIGHT * doubt * _from_peers(counts, chances))
    # A text keeps its top weight, so peers cannot lift one that says nothing over the floor.
    shifted: Floats = heard + (evidence.max(axis=1) - heard.max(axis=1))[:, None]
    return shifted


def softmax(evidence: Floats) -> Floats:
    raised = np.exp(evidence - evidence.max(axis=1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=1, keepdims=True)
    return chances


def _in_another_sense(reading: Reading, evidence: Floats) -> Floats:
    """The evidence of terms that the site uses in a sense of its own: "Python", a brand "Zeus".

    Many texts have such a term, and their other terms give its domain next to nothing.
    """
    texts = np.bincount(reading.features.indices, minlength=len(reading.weights))
    common = np.flatnonzero(texts >= max(LEAST_TEXTS, COMMON_SHARE * len(evidence)))
    common = common[reading.weights[common].max(axis=1) >= TELLING_WEIGHT]
    columns, weights = reading.features[:, common], reading.weights[common]
    others = columns.sign().T @ evidence - columns.sum(axis=0)[:, None] * weights
    others -= np.median(others, axis=1, keepdims=True)
    support = others[np.arange(len(common)), weights.argmax(axis=1)]
    misread: Floats = columns @ (weights * (support < LEAST_SUPPORT * others.max(axis=1))[:, None])
    return misread


def _from_peers(counts: csr_array, chances: Floats) -> Floats:
    """The log of what the other texts with the same terms are about, against what all are about.

    So a brand or a name that no table has still leads to the subject of the pages that share it.
    """
    texts = np.bincount(counts.indices, minlength=counts.shape[1]).astype(np.float32)
    pull = weigh(counts, np.log((len(chances) + 1) / (texts + 1)) * (texts > 1))
    pull.data = pull.data**2 / (texts + 1)[pull.indices]
    peers = pull @ (counts.sign().T @ chances) - pull.sum(axis=1)[:, None] * chances
    prior = np.log(chances.mean(axis=0) + SMOOTHING)
    heard: Floats = np.log(np.maximum(peers, 0) + SMOOTHING) - PRIOR_POWER * prior
    return heard
