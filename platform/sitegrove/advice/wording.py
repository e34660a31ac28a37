"""A site's texts as vectors, and the pages that are nearest in wording."""

from __future__ import annotations

from collections import Counter

import numpy as np

from sitegrove.advice.ragged import Numbers, Ragged, largest
from sitegrove.advice.vocabulary import Vocabulary, Words
from sitegrove.analysis.sections import page_names
from sitegrove.analysis.symptoms.items import find_listings
from sitegrove.results import Analysis
from sitegrove.results.arrays import Flags, Floats, Ints
from sitegrove.results.structure import Role
from sitegrove_loaders.capture.facts import Capture

KEY_TERMS = 128  # a page is compared by its heaviest terms
SAME_PAGE = 0.9  # a cosine; such a page has nothing more to tell
_ASKED_TERMS = 48  # those by which its neighbours are looked up
_PAGES_PER_TERM = 24  # a term leads only to the pages where it weighs most, so time stays linear
_LANGUAGES = 3  # of a site, whose stop words count
_COMPARED = 60
_TITLE_COUNT = 3  # a word of the title counts as this many in the text


class Wording:
    """TF-IDF vectors of the pages, and a pruned index of those that are worth pointing to."""

    def __init__(self, capture: Capture, analysis: Analysis) -> None:
        self.names = titles = page_names(capture, analysis.tree)
        self.wanted: Flags = analysis.first_page == np.arange(len(titles))
        self.wanted &= np.array([page.indexable for page in capture.pages])
        if symptoms := analysis.symptoms:
            self.listing, empty = symptoms.listing, symptoms.empty
        else:  # a snapshot of sitegrove 1.0
            self.listing, empty = find_listings(capture, analysis.trails, analysis.roles)
        # A tag or an archive only leads on, and its teasers are like every article.
        self.wanted &= ~self.listing | np.array([role is Role.CENTER for role in analysis.roles])
        self.wanted &= ~empty
        spoken = Counter(page.language for page in capture.pages).most_common(_LANGUAGES)
        self.vocabulary = Vocabulary([language for language, _ in spoken])
        self._texts = [
            self.vocabulary.read(text, page.shapes)
            for text, page in zip(capture.texts, capture.pages, strict=True)
        ]
        self._term_of = np.array(self.vocabulary.term_of, np.int32)
        self.titles = [np.array(self.vocabulary.terms(title), np.int32) for title in titles]
        size, terms = len(titles), len(self.vocabulary.empty)
        pages_with = np.zeros(terms, np.int32)
        for page, title in enumerate(self.titles):
            pages_with[np.append(self.text(page).terms, title)] += 1  # a repeated index counts once
        self.rarity: Floats = np.log((size + 1) / (pages_with + 0.5)).astype(np.float32)
        self.rarity[self.vocabulary.empty] = 0
        self._shared = pages_with > 1

        self.key_terms = np.zeros((size, KEY_TERMS), np.int32)
        self.key_weights = np.zeros((size, KEY_TERMS), np.float32)
        for page in range(size):
            found, weights = self.vector(page)
            self.key_terms[page, : len(found)] = found[:KEY_TERMS]
            self.key_weights[page, : len(found)] = weights[:KEY_TERMS]
        found, self._index_pages, self._index_weights = self._heaviest_pages(terms)
        self._index = Ragged(found, terms)
        self._spread = np.zeros(terms, np.float32)

    def _heaviest_pages(self, terms: int) -> tuple[Ints, Numbers, Floats]:
        """Each term in order, the wanted pages where it weighs most, and its weight there."""
        cells = (self.key_weights > 0) & self.wanted[:, None]
        found, weights = self.key_terms[cells], self.key_weights[cells]
        order = np.lexsort((-weights, found))
        order = order[Ragged(found[order], terms).pick(np.arange(terms), _PAGES_PER_TERM)[0]]
        pages = np.searchsorted(cells.sum(axis=1).cumsum(), order, side="right")
        return found[order], pages, weights[order]

    def text(self, page: int) -> Words:
        forms, gaps = self._texts[page]
        return Words(self._term_of[forms], forms, gaps)

    def vector(self, page: int) -> tuple[Ints, Floats]:
        """The terms that a page shares with some other, the heaviest first, and their weights."""
        title = self.titles[page].repeat(_TITLE_COUNT)
        terms, counts = np.unique(np.append(self.text(page).terms, title), return_counts=True)
        weights = (1 + np.log(counts, dtype=np.float32)) * self.rarity[terms]
        weights /= np.linalg.norm(weights) or 1
        weights *= self._shared[terms]
        order = largest(weights, int(np.count_nonzero(weights)))
        return terms[order], weights[order]

    def nearest(self, page: int, count: int) -> tuple[Numbers, Floats]:
        """The wanted pages that are most like a page, and their cosines with it."""
        terms, weights = self.key_terms[page, :_ASKED_TERMS], self.key_weights[page, :_ASKED_TERMS]
        entries, term = self._index.pick(terms, _PAGES_PER_TERM)
        others, other = np.unique(self._index_pages[entries], return_inverse=True)
        rough = np.bincount(other, weights[term] * self._index_weights[entries]).astype(np.float32)
        others = others[largest(rough, _COMPARED)]
        others = others[others != page]
        cosines = self.products(self.key_terms[page], self.key_weights[page], others).sum(axis=1)
        best = largest(cosines, count)
        return others[best], cosines[best]

    def products(self, terms: Ints, weights: Floats, pages: Numbers) -> Floats:
        """What each key term of some pages adds to their cosine with a vector."""
        self._spread[terms] = weights
        products: Floats = self._spread[self.key_terms[pages]] * self.key_weights[pages]
        self._spread[terms] = 0
        return products

    def shared_words(self, one: int, other: int, count: int) -> list[str]:
        """The words that do most to make two pages alike."""
        [products] = self.products(self.key_terms[one], self.key_weights[one], np.array([other]))
        best = largest(products, min(count, int(np.count_nonzero(products))))
        return [self.vocabulary.spellings[term] for term in self.key_terms[other, best].tolist()]
