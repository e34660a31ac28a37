"""The one pass over the pages' texts (method, "A page's own scores")."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.sections import short_titles
from sitegrove.analysis.subjects.page_terms import TermCollector
from sitegrove.models import Model, load_model
from sitegrove.models.terms import MAX_CHARACTERS
from sitegrove.results.subjects import PageScores
from sitegrove_loaders.capture.facts import Capture, PageFacts
from sitegrove_loaders.parse.trails import best_trail

BATCH = 1500  # pages whose text is in memory at once
MAX_NAME = 150
SHORT_WORDS = 100


def score_pages(capture: Capture, model: Model) -> PageScores:
    """Each page's own vector and the terms that it stresses."""
    count = len(capture.pages)
    own = np.zeros((count, len(model.card.domains)), np.float32)
    titles, terms = short_titles(capture), TermCollector(load_model("default"), count)
    anchors = _commonest_anchors(capture)
    for batch in np.array_split(np.arange(count), -(-count // BATCH)):
        pages = batch.tolist()
        texts = [capture.texts[n][:MAX_CHARACTERS] for n in pages]
        languages = [capture.pages[n].language for n in pages]
        terms.add([titles[n] for n in pages], texts, languages)
        if model.card.reads_names:
            texts = [
                _named(text, [titles[n], anchors.get(n, ""), *_context(capture.pages[n])])
                for text, n in zip(texts, pages, strict=True)
            ]
        own[batch] = model.score(texts, languages, one_site=model.card.reads_names)
    return PageScores(model.label, model.card.domains, model.thresholds, own, terms.finish())


def _commonest_anchors(capture: Capture) -> dict[int, str]:
    """What the other pages most often call each page."""
    links = capture.page_links[capture.page_links["anchor"] > 0]
    keys = links["target"].astype(np.int64) * len(capture.anchors) + links["anchor"]
    distinct, counts = np.unique(keys, return_counts=True)
    targets, anchors = np.divmod(distinct[np.argsort(counts, kind="stable")], len(capture.anchors))
    last = dict(zip(targets.tolist(), anchors.tolist(), strict=True))
    return {page: capture.anchors[anchor] for page, anchor in last.items()}


def _context(page: PageFacts) -> list[str]:
    """A short page, such as a product's, says less of itself than its description and trail do."""
    if page.words >= SHORT_WORDS:
        return []
    trail = best_trail(page.head.trails)
    return [page.abstract, *(crumb.name for crumb in (trail.crumbs[1:][-3:] if trail else ()))]


def _named(text: str, names: list[str]) -> str:
    """The text, after those of the page's names that it does not open with anyway."""
    opening = " ".join(text[: 2 * MAX_NAME].casefold().split())
    for name in names:
        if (plain := name[:MAX_NAME].casefold()) not in opening:
            # A text that is only a part of the name would count twice.
            text = name[:MAX_NAME] if opening in plain else f"{name[:MAX_NAME]}\n{text}"
            opening = f"{plain} {opening}"
    return text
