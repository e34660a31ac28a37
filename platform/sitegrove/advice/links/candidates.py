"""For one page: the pages that it might link to, with an anchor and the evidence for each.

A candidate is named in the page's text, or is like it in wording, or is linked from pages that are.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sitegrove.advice.links.anchors import Anchors
from sitegrove.advice.links.phrases import Phrases
from sitegrove.advice.ragged import Numbers, Ragged, largest
from sitegrove.advice.wording import SAME_PAGE, Wording
from sitegrove.analysis.sparse import distinct, pack
from sitegrove.analysis.symptoms.items import folder_numbers
from sitegrove.results import Analysis
from sitegrove.results.arrays import Flags, Floats
from sitegrove.results.structure import Role
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Mark

FEATURES = (
    # The best phrase in the source that names the target.
    "named",
    "titled",
    "heading",
    "as_written",
    "strength",
    "anchor_uses",
    "commonness",  # the share of this phrase's links that lead to this target
    "linkedness",  # the share of the pages with this phrase on which it is a link
    "phrase_words",
    "phrase_spread",
    "phrase_senses",
    "phrase_repeats",
    "phrase_inside",  # it is only a part of a longer name
    # Wording.
    "cosine",
    "cosine_share",  # of the nearest candidate's
    "strongest_term",
    "title_in_text",
    "title_in_anchor",
    "best_sentence",
    "best_sentence_share",
    # Links and the tree.
    "linked_by_neighbours",
    "common_neighbours",  # such as a tag that both have
    "prose_links_in",
    "links_in",
    "siblings",
    "target_is_listing",
    "target_words",
    "cited_peers",  # how often running text links to the pages of its folder, beside the others
    "naming",  # the site's habit: see `Phrases`
    "rivals",  # the source's other candidates with a strong phrase
)
_NEIGHBOURS, _VOTERS = 24, 10
_VOTED = 12  # candidates that only the neighbours' links propose
_LINKS_PER_VOTER = 40
_SMALL_HUB = 40  # links; a page with more says little of those that it joins
_TELLING, _RELATED = 0.1, 0.08  # without a phrase: the least weight of an anchor, and cosine
_SURE_PHRASE = 0.02  # a phrase of this strength is the anchor, even if other words weigh more


class Candidates(NamedTuple):
    targets: Numbers
    features: Floats  # a column for each of FEATURES
    first_word: Numbers  # of the anchor
    last_word: Numbers
    by_phrase: Flags  # the anchor is a phrase that names the target


class Proposer:
    """Reads a site once, and then proposes for any page in about constant time for each word."""

    def __init__(self, capture: Capture, analysis: Analysis, wording: Wording) -> None:
        self._wording = wording
        self._phrases = Phrases(capture, wording)
        self._anchors = Anchors(wording, self._phrases)
        size, links = len(capture.pages), capture.page_links
        self._parent = analysis.tree.parent
        self._language = np.array([page.language for page in capture.pages])
        self._links, self._links_from = links["target"], Ragged(links["source"], size)
        inward = np.argsort(links["target"], kind="stable")
        self._backlinks, self._links_to = (
            links["source"][inward],
            Ragged(links["target"][inward], size),
        )
        cited = capture.occurrences[capture.occurrences["marks"] & Mark.PROSE > 0]
        cited = cited[(cited["target"] < size) & ~cited["template"]]
        pairs = distinct(pack(cited["source"], cited["target"]))
        self._cited, self._cited_by = pairs.astype(np.int32), Ragged(pairs >> 32, size)
        content = links[~links["template"]]
        ends = content["source"], content["target"]
        pairs = distinct(np.append(pack(*ends), pack(*reversed(ends))))
        self._beside, self._beside_of = pairs.astype(np.int32), Ragged(pairs >> 32, size)
        self._degree = np.bincount(self._beside, minlength=size)
        self._of_target = {
            "prose_links_in": np.log1p(np.bincount(self._cited, minlength=size)),
            "links_in": np.log1p(np.bincount(links["target"][~links["template"]], minlength=size)),
            "target_is_listing": np.array([r in (Role.CENTER, Role.INDEX) for r in analysis.roles]),
            "cited_peers": _peers_share(capture, np.bincount(self._cited, minlength=size) > 0),
            "naming": np.full(size, self._phrases.naming),
            "target_words": np.log1p([page.words for page in capture.pages]),
        }

    def propose(self, source: int, only: int | None = None) -> Candidates | None:
        """Pages that no link joins with the source either way, or `only` if it is not linked."""
        text, wording = self._wording.text(source), self._wording
        mentions = self._phrases.find(text)
        if not (free := self._anchors.free_words(source, text, mentions)).any():
            return None
        allowed = self._allowed(source, only)
        named, phrase, by_name = self._anchors.named(text, mentions, free, allowed)
        near, nearness = wording.nearest(source, _NEIGHBOURS)
        entries, voter = self._cited_by.pick(near[:_VOTERS], _LINKS_PER_VOTER)
        voted, place = np.unique(self._cited[entries], return_inverse=True)
        votes = np.bincount(place, nearness[voter]).astype(np.float32) * allowed(voted)
        asked = np.array([] if only is None else [only], np.int64)
        proposed = [named, near, voted[largest(votes, _VOTED)], asked]
        targets = np.unique(np.concatenate(proposed)).astype(np.int64)
        if not len(targets := targets[allowed(targets)]):
            return None

        products = wording.products(*wording.vector(source), targets)
        cosine = products.sum(axis=1)
        (first, last, weight), title_in_text, sentence = self._anchors.telling(text, free, targets)
        columns = {name: values[targets] for name, values in self._of_target.items()}
        columns |= {
            "cosine": np.sqrt(cosine),
            "cosine_share": cosine / (cosine.max() or 1),
            "strongest_term": np.sqrt(products.max(axis=1)),
            "title_in_text": title_in_text,
            "title_in_anchor": weight,
            "best_sentence": sentence,
            "best_sentence_share": sentence / (sentence.max() or 1),
            "common_neighbours": np.log1p(self._common_neighbours(source, targets)),
            "rivals": np.full(len(targets), np.log1p(phrase.weight.sum())),
            "linked_by_neighbours": np.sqrt((targets[:, None] == voted) @ votes),
            "siblings": self._parent[targets] == self._parent[source],
        }
        at = np.searchsorted(targets, named)
        for name, values in by_name.items():
            columns[name] = np.bincount(at, values, len(targets))
        sure = (phrase.weight >= _SURE_PHRASE) | (weight[at] == 0)
        first[at[sure]], last[at[sure]] = phrase.first[sure], phrase.last[sure]
        by_phrase = np.bincount(at[sure], minlength=len(targets)) > 0
        kept = (by_phrase | (weight >= _TELLING) & (cosine >= _RELATED)) & (cosine < SAME_PAGE)
        features = np.column_stack([columns[name] for name in FEATURES]).astype(np.float32)
        return Candidates(targets[kept], features[kept], first[kept], last[kept], by_phrase[kept])

    def _common_neighbours(self, source: int, targets: Numbers) -> Floats:
        """The pages that have a link with both, each the weightier the fewer links it has."""
        between = self._beside[self._beside_of.row(source)]
        between = between[self._degree[between] <= _SMALL_HUB][:_SMALL_HUB]
        entries, owner = self._beside_of.pick(between, _SMALL_HUB)
        weights = 1 / np.sqrt(self._degree[between])
        sums: Floats = (targets[:, None] == self._beside[entries]) @ weights[owner]
        return sums

    def _allowed(self, source: int, only: int | None) -> Callable[[Numbers], Flags]:
        joined = self._links[self._links_from.row(source)]
        if only is None:
            joined = np.append(joined, self._backlinks[self._links_to.row(source)])
        joined, language = np.sort(np.append(joined, source)), self._language[source]

        def allowed(pages: Numbers) -> Flags:
            languages = self._language[pages]
            readable = (languages == language) | (languages == "") | (language == "")
            wanted = self._wording.wanted[pages] if only is None else pages == only
            is_joined = joined[np.searchsorted(joined, pages) % len(joined)] == pages
            flags: Flags = wanted & readable & ~is_joined
            return flags

        return allowed


def _peers_share(capture: Capture, flags: Flags) -> Floats:
    """The logarithm of how much commoner a flag is in each page's folder than on the site."""
    folder, usual = folder_numbers(capture), (flags.sum() + 1) / (len(flags) + 1)
    shares = (np.bincount(folder, flags) + 1) / (np.bincount(folder) + 1 / usual)
    ratios: Floats = np.log(shares / usual)[folder]
    return ratios
