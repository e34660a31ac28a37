"""The one pass over the pages' texts (method, "A page's own scores")."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.sections import short_titles
from sitegrove.analysis.subjects.page_terms import TermCollector
from sitegrove.models import Model
from sitegrove.models.terms import MAX_CHARACTERS, count_terms
from sitegrove.results.subjects import PageScores
from sitegrove_loaders.capture.facts import Capture

BATCH = 1500  # pages whose text is in memory at once


def score_pages(capture: Capture, model: Model) -> PageScores:
    """Each page's own vector and the terms that it stresses."""
    count = len(capture.pages)
    own = np.zeros((count, len(model.card.domains)), np.float32)
    titles, terms = short_titles(capture), TermCollector()
    for batch in np.array_split(np.arange(count), -(-count // BATCH)):
        pages = batch.tolist()
        texts = [capture.texts[n][:MAX_CHARACTERS] for n in pages]
        languages = [capture.pages[n].language for n in pages]
        own[batch] = model.score(texts, count_terms(texts), languages)
        terms.add([titles[n] for n in pages], texts, languages)
    return PageScores(model.label, model.card.domains, model.thresholds, own, terms.finish())
