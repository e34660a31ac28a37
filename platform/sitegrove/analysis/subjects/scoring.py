"""The one pass over the pages' texts (method, "A page's own scores")."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.sections import short_titles
from sitegrove.analysis.subjects.page_terms import TermCollector
from sitegrove.models import Model, load_model
from sitegrove.models.terms import MAX_CHARACTERS
from sitegrove.results.subjects import PageScores
from sitegrove_loaders.capture.facts import Capture

BATCH = 1500  # pages whose text is in memory at once
MAX_NAME = 150


def score_pages(capture: Capture, model: Model) -> PageScores:
    """Each page's own vector and the terms that it stresses."""
    count = len(capture.pages)
    own = np.zeros((count, len(model.card.domains)), np.float32)
    titles, terms = short_titles(capture), TermCollector(load_model("default"))
    anchors = _commonest_anchors(capture)
    for batch in np.array_split(np.arange(count), -(-count // BATCH)):
        pages = batch.tolist()
        texts = [capture.texts[n][:MAX_CHARACTERS] for n in pages]
        languages = [capture.pages[n].language for n in pages]
        terms.add([titles[n] for n in pages], texts, languages)
        if model.card.reads_names:
            texts = [_named(texts[at], titles[n], anchors.get(n, "")) for at, n in enumerate(pages)]
        own[batch] = model.score(texts, languages)
    return PageScores(model.label, model.card.domains, model.thresholds, own, terms.finish())


def _commonest_anchors(capture: Capture) -> dict[int, str]:
    """What the other pages most often call each page."""
    links = capture.page_links[capture.page_links["anchor"] > 0]
    keys = links["target"].astype(np.int64) * len(capture.anchors) + links["anchor"]
    distinct, counts = np.unique(keys, return_counts=True)
    targets, anchors = np.divmod(distinct[np.argsort(counts, kind="stable")], len(capture.anchors))
    last = dict(zip(targets.tolist(), anchors.tolist(), strict=True))
    return {page: capture.anchors[anchor] for page, anchor in last.items()}


def _named(text: str, title: str, anchor: str) -> str:
    """The text, after those of the page's names that it does not open with anyway."""
    for name in (title[:MAX_NAME], anchor[:MAX_NAME]):
        if name.casefold() not in text[: 2 * MAX_NAME].casefold():
            text = f"{name}\n{text}"
    return text
