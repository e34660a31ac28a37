"""Which words of a page could become a link, and to where."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sitegrove.advice.links.phrases import Mentions, Phrases
from sitegrove.advice.ragged import Numbers, largest
from sitegrove.advice.vocabulary import Gap, Words, scattered
from sitegrove.advice.wording import Wording
from sitegrove.results.arrays import Flags, Floats

_PROSE_WORDS = 8  # in a line, outside its links
_SENSES = 4  # pages that one phrase may name
_NAMED = 40  # pages that one text may name
_OTHER_FORM = 0.3  # what "migrating" counts for, where the anchors say "migrate"
_ANCHOR_WORDS = 6  # at most, where no phrase gives the anchor
_TITLE_TERMS, _DEFINING_TERMS = 16, 24
_DEFINING_SHARE = 0.6  # what a key term of the target's text counts for, beside its title


class Spans(NamedTuple):
    """An anchor for each of some pages, as numbers of the source's words."""

    first: Numbers
    last: Numbers
    weight: Floats  # how well it names the page; 0 if there is none


class Anchors:
    def __init__(self, wording: Wording, phrases: Phrases) -> None:
        self._wording, self._phrases = wording, phrases
        self._title_terms = np.zeros((len(wording.titles), _TITLE_TERMS), np.int32)
        for page, title in enumerate(wording.titles):
            terms = np.unique(title[:_TITLE_TERMS])
            self._title_terms[page, : len(terms)] = terms
        texts = map(wording.text, range(len(wording.titles)))
        lines = np.concatenate([np.unique(_line_hashes(text)) for text in texts])
        self._lines, self._pages_with_line = np.unique(lines, return_counts=True)
        self._local = np.zeros(len(wording.rarity), np.int32)

    def free_words(self, source: int, text: Words, mentions: Mentions) -> Flags:
        """Those in running text that no other page has, and in no link yet."""
        linked = self._phrases.linked(source, mentions)
        size = len(text.terms) + 1
        starts, ends = mentions.start[linked], (mentions.start + mentions.length)[linked]
        inside = np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size))
        line, unlinked = np.cumsum(text.gaps >= Gap.LINE) - 1, inside[:-1] == 0
        own = self._pages_with_line[np.searchsorted(self._lines, _line_hashes(text))] == 1
        own &= text.gaps[text.gaps >= Gap.LINE] != Gap.FIXED_LINE
        flags: Flags = unlinked & (own & (np.bincount(line, unlinked) >= _PROSE_WORDS))[line]
        return flags

    def named(
        self, text: Words, mentions: Mentions, free: Flags, allowed: Callable[[Numbers], Flags]
    ) -> tuple[Numbers, Spans, dict[str, np.ndarray]]:
        """The pages that free words name, and the evidence of the best phrase for each."""
        phrases = self._phrases
        start, end = mentions.start, mentions.start + mentions.length
        taken = np.append(0, np.cumsum(~free))
        rarity = np.append(0, np.cumsum(self._wording.rarity[text.terms] > 0))
        stops = np.append(0, np.cumsum(text.gaps >= Gap.SENTENCE))
        usable = (taken[start] == taken[end]) & (rarity[start] < rarity[end])
        usable &= (stops[start + 1] == stops[end]) & (phrases.senses[mentions.phrase] > 0)
        start, end, phrase = start[usable], end[usable], mentions.phrase[usable]
        reach = np.zeros(len(free) + 1, np.int64)  # the furthest end of a name from each word
        np.maximum.at(reach, start, end)
        inside = (reach[start] > end) | (np.append(0, np.maximum.accumulate(reach))[start] >= end)
        written = phrases.as_written(text, start, end)
        order = np.lexsort((start, inside, ~written))
        phrase, first, repeats = np.unique(phrase[order], return_index=True, return_counts=True)
        first = order[first]

        entries, owner = phrases.meanings_of.pick(phrase, _SENSES)
        meanings, first, phrase = phrases.meanings[entries], first[owner], phrase[owner]
        uses = meanings["sources"] + (meanings["titled"] | meanings["heading"])
        linked_on = phrases.linked_on[phrase]
        commonness = uses / np.maximum(linked_on + 1, np.maximum(uses, phrases.senses[phrase]))
        linkedness = np.minimum(1, (linked_on + 1) / (phrases.stands_on[phrase] + 1))
        strength = commonness * linkedness * allowed(meanings["page"]) / (1 + inside[first])
        strength *= np.where(written[first], 1, _OTHER_FORM)
        # "this thread" and "our guide" point at a page, and do not name it.
        pointing = ((end - start > 1) & (rarity[end] - rarity[start] == 1))[first]
        word = text.terms[np.searchsorted(rarity, rarity[end[first]]) - 1]
        in_title = (self._title_terms[meanings["page"]] == word[:, None]).any(axis=1)
        strength *= ~pointing | in_title | meanings["titled"] | meanings["heading"] | (uses > 1)
        best = largest(strength, int(np.count_nonzero(strength)))
        best = best[np.sort(np.unique(meanings["page"][best], return_index=True)[1])[:_NAMED]]
        columns = {
            "named": np.ones(len(uses)),
            "titled": meanings["titled"],
            "heading": meanings["heading"],
            "as_written": written[first],
            "strength": np.sqrt(strength),
            "anchor_uses": np.log1p(meanings["sources"]),
            "commonness": commonness,
            "linkedness": linkedness,
            "phrase_words": np.log1p((end - start)[first]),
            "phrase_spread": np.log1p(phrases.stands_on[phrase]),
            "phrase_senses": np.log1p(phrases.senses[phrase]),
            "phrase_repeats": np.log1p(repeats[owner]),
            "phrase_inside": inside[first],
        }
        spans = Spans(start[first][best], end[first][best] - 1, strength[best])
        return meanings["page"][best], spans, {name: of[best] for name, of in columns.items()}

    def telling(self, text: Words, free: Flags, targets: Numbers) -> tuple[Spans, Floats, Floats]:
        """The few free words that say most of each target.

        Also how much of its title the text says, and how much of it the best sentence says.
        """
        wording, rows = self._wording, np.arange(len(targets))[:, None]
        terms, term = np.unique(text.terms, return_inverse=True)
        self._local[terms] = np.arange(1, len(terms) + 1)  # column 0 takes the absent terms
        title = self._title_terms[targets]
        shares = wording.rarity[title] / (wording.rarity[title].sum(axis=1, keepdims=True) + 1e-6)
        weights = np.zeros((len(targets), len(terms) + 1), np.float32)
        defining = self._local[wording.key_terms[targets, :_DEFINING_TERMS]]
        weights[rows, defining] = _DEFINING_SHARE * wording.key_weights[targets, :_DEFINING_TERMS]
        weights[rows, self._local[title]] += shares
        in_text = (shares * (self._local[title] > 0)).sum(axis=1)
        self._local[terms] = 0

        # Only the words that weigh for some target can begin or end an anchor.
        places = np.flatnonzero(free & (weights[:, 1:].max(axis=0) > 0)[term])
        if not len(places):
            nothing = np.zeros(len(targets), np.int64)
            no_weight = nothing.astype(np.float32)
            return Spans(nothing, nothing.copy(), no_weight), in_text, no_weight
        term, clause = term[places] + 1, np.cumsum((text.gaps > Gap.SPACE) | ~free)[places]
        here = weights[:, term]
        sentence = np.cumsum(text.gaps >= Gap.SENTENCE)[places]
        once = np.sort(np.unique(sentence << 32 | term, return_index=True)[1])
        starts = np.unique(sentence[once], return_index=True)[1]
        in_sentence = np.add.reduceat(here[:, once], starts, axis=1).max(axis=1)
        total, length = here.copy(), np.zeros(here.shape, np.int8)
        new = np.ones(len(places), np.bool_)
        for step in range(1, min(_ANCHOR_WORDS, len(places))):
            new[step:] &= term[step:] != term[:-step]
            joins = (clause[step:] == clause[:-step]) & (
                places[step:] - places[:-step] < _ANCHOR_WORDS
            )
            added = here[:, step:] * (joins & new[step:])
            total[:, :-step] += added
            length[:, :-step][added > 0] = step
        total *= here > 0
        best = total.argmax(axis=1)
        last = best + length[rows[:, 0], best]
        return Spans(places[best], places[last], total.max(axis=1)), in_text, in_sentence


def _line_hashes(text: Words) -> Numbers:
    hashes: Numbers = np.add.reduceat(scattered(text.terms), np.flatnonzero(text.gaps >= Gap.LINE))
    return hashes
