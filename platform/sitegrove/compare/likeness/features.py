"""The candidates for each lost page, and what speaks for and against each."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sitegrove.compare.likeness.channel import Channel, Numbers
from sitegrove.compare.likeness.profiles import Profiles, slug
from sitegrove.compare.sides import Side
from sitegrove.results.arrays import Floats

# How many candidates each channel names for a page.
_NAMED = {
    "words": 4,
    "phrases": 4,
    "title": 3,
    "letters": 2,
    "slug": 1,
    "anchors_in": 1,
    "anchors_out": 2,
    "links_out": 2,
    "links_in": 1,
    "children": 2,
}
# A first guess weighs the channels so. It is trusted where both pages prefer each other clearly.
_FIRST_GUESS = {
    "words": 0.3,
    "phrases": 0.25,
    "title": 0.15,
    "letters": 0.1,
    "slug": 0.05,
    "anchors_in": 0.05,
    "anchors_out": 0.1,
}
_CLEAR_LIKENESS, _CLEAR_LEAD = 0.2, 0.04
_CONTAINING = ("words", "phrases", "title", "links_out", "links_in", "children")
# Pages that are paired already show what is common on the site. This many of them do.
_MOST_ONLOOKERS = 3000
# A site is offered in a language that has this share of its pages. Less may be a misreading.
_LANGUAGE_SHARE = 0.02
_FIGURE = re.compile(r"\d+")


@dataclass(frozen=True, eq=False)
class Candidates:
    """Pairs of an old and a new page, with a value of each feature for each pair."""

    old: Numbers
    new: Numbers
    features: dict[str, Floats]


def find_candidates(
    old: Side, new: Side, lost: Sequence[int], known: Mapping[int, int]
) -> Candidates:
    """`known` has the successors of the old pages that are paired already."""
    profiles = _in_play(old, new, lost, known)
    search = _Search(profiles, lost, known)
    channels = profiles.by_words()
    rows, others = search.pairs(channels)
    cosines = {name: channel.cosines(rows, others) for name, channel in channels.items()}

    successors, twins = np.full(len(old.pages), -1), np.array(old.first_twins)
    guess = _first_guess(cosines)
    rival_guess, _ = _old_rivals(twins[profiles.pages[rows]], others, guess)
    lead = guess - np.maximum(_rivals(rows, guess)[0], rival_guess)
    clear = (guess >= _CLEAR_LIKENESS) & (lead >= _CLEAR_LEAD)
    successors[profiles.pages[rows[clear]]] = profiles.pages[others[clear]]
    successors[list(known)] = list(known.values())

    by_links = profiles.by_links(successors)
    more_rows, more = search.pairs(by_links)
    for name, channel in channels.items():
        cosines[name] = np.concatenate([cosines[name], channel.cosines(more_rows, more)])
    rows, others = np.concatenate([rows, more_rows]), np.concatenate([others, more])
    cosines |= {name: channel.cosines(rows, others) for name, channel in by_links.items()}

    olds, news = profiles.pages[rows], profiles.pages[others]
    features = _likeness(channels | by_links, cosines, rows, others, twins[olds])
    features |= _place(old, new, olds, news, successors, known) | _names(old, new, olds, news)
    asked = np.isin(olds, lost)
    # Rounded, or the trees would learn from rounding errors, which differ between machines.
    columns = {name: values[asked].astype(np.float32).round(4) for name, values in features.items()}
    return Candidates(olds[asked], news[asked], columns)


def _in_play(old: Side, new: Side, lost: Sequence[int], known: Mapping[int, int]) -> Profiles:
    """The unpaired pages, and those paired ones that may have taken a lost page in."""
    families = {old.parents[page] for page in lost}

    def is_remote(page: int) -> tuple[bool, bool]:
        is_unchanged = old.pages[page].content_hash == new.pages[known[page]].content_hash
        return is_unchanged, not families.intersection((page, old.parents[page]))

    onlookers = sorted(known, key=is_remote)[: max(_MOST_ONLOOKERS, 2 * len(lost))]
    news = set(range(len(new.pages))).difference(known.values())
    news.update(known[page] for page in onlookers)
    return Profiles(old, new, sorted([*lost, *onlookers]), sorted(news))


class _Search:
    """Finds pairs of rows that are worth a look, each pair once."""

    def __init__(self, profiles: Profiles, lost: Sequence[int], known: Mapping[int, int]) -> None:
        old, new = profiles.sides
        self._height = len(profiles.pages)
        old_rows, new_rows = profiles.rows
        targets = [
            page
            for page in profiles.pages[profiles.olds :].tolist()
            if new.first_pages[page] == page and page != new.capture.root
        ]
        # Where both sites have several languages, a page keeps its own.
        offered = _offered_languages(old) & _offered_languages(new)
        before, after = (
            np.array([side.offered_in[p] if side.offered_in[p] in offered else "" for p in pages])
            for side, pages in ((old, lost), (new, targets))
        )
        self._groups = [
            (
                old_rows[lost][before == language],
                new_rows[targets][(after == language) | (after == "") | (language == "")],
            )
            for language in np.unique(before if targets else [])
        ]
        paired = np.array([(old_rows[a], new_rows[b]) for a, b in known.items()], dtype=np.int64)
        self._paired = paired.reshape(-1, 2)[(paired.reshape(-1, 2) >= 0).all(axis=1)]
        self._seen = np.zeros(0, dtype=np.int64)

    def pairs(self, channels: Mapping[str, Channel]) -> tuple[Numbers, Numbers]:
        """New candidates, and the known pairs that they would compete with."""
        found = [self._seen[:0]]
        for name, channel in channels.items():
            for rows, among in self._groups:
                asking, named = channel.nearest(rows, among, _NAMED[name])
                found.append(asking * self._height + named)
        keys = np.concatenate(found)
        contested = self._paired[np.isin(self._paired[:, 1], keys % self._height)]
        keys = np.concatenate([keys, contested[:, 0] * self._height + contested[:, 1]])
        keys = np.setdiff1d(keys, self._seen)
        self._seen = np.concatenate([self._seen, keys])
        return keys // self._height, keys % self._height


def _offered_languages(side: Side) -> set[str]:
    least = max(2, _LANGUAGE_SHARE * len(side.pages))
    return {language for language, pages in Counter(side.offered_in).items() if pages >= least}


def _first_guess(cosines: Mapping[str, Floats]) -> Floats:
    guess: Floats = np.sum(
        [cosines[name] * weight for name, weight in _FIRST_GUESS.items()], axis=0
    )
    return guess


def _rivals(groups: Numbers, values: Floats) -> tuple[Floats, Numbers]:
    """For each value, the highest other one in its group and that one's position; else 0 and -1."""
    order = np.lexsort((-values, groups))
    sorted_groups = groups[order]
    tops = np.searchsorted(sorted_groups, sorted_groups)
    rivals = tops + (tops == np.arange(len(order)))
    exists = np.append(sorted_groups, -1)[rivals] == sorted_groups
    positions = np.empty(len(order), dtype=np.int64)
    positions[order] = np.where(exists, np.append(order, -1)[rivals], -1)
    return np.where(positions >= 0, values[positions], 0), positions


def _old_rivals(twins: Numbers, others: Numbers, values: Floats) -> tuple[Floats, Numbers]:
    """The `_rivals` for each new page. Old pages that are twins may all have one successor."""
    order = np.argsort(-values, kind="stable")
    pairs = twins.astype(np.int64) << 32 | others
    distinct, firsts = np.unique(pairs[order], return_index=True)
    leaders, led = order[firsts], np.searchsorted(distinct, pairs)
    highest, positions = _rivals(others[leaders], values[leaders])
    return highest[led], np.where(positions >= 0, leaders[positions], -1)[led]


def _likeness(
    channels: Mapping[str, Channel],
    cosines: Mapping[str, Floats],
    rows: Numbers,
    others: Numbers,
    twins: Numbers,
) -> dict[str, Numbers]:
    guess = _first_guess(cosines)
    rival_guess, rival = _old_rivals(twins, others, guess)
    features = {"guess": guess, "guess_over_rival": guess - rival_guess}
    features["guess_lead"] = guess - _rivals(rows, guess)[0]
    for name, channel in channels.items():
        cosine = features[name] = cosines[name]
        features[f"{name}_lead"] = cosine - _rivals(rows, cosine)[0]
        if name in _CONTAINING:
            kept = features[f"{name}_kept"] = channel.shares(rows, others, cosine)
            features[f"{name}_filled"] = channel.shares(others, rows, cosine)
            features[f"{name}_kept_lead"] = kept - _rivals(rows, kept)[0]
            # A look-alike had the page's words before, too. A page that took it in has gained them.
            had = channel.shares(rows, rows[rival], channel.cosines(rows, rows[rival]))
            gained = features[f"{name}_gained"] = kept - np.where(rival >= 0, had, 0)
            features[f"{name}_gained_lead"] = gained - _rivals(rows, gained)[0]
    return features


def _place(
    old: Side,
    new: Side,
    olds: Numbers,
    news: Numbers,
    successors: Numbers,
    known: Mapping[int, int],
) -> dict[str, Numbers]:
    def above(side: Side, pages: Numbers) -> Numbers:
        analysis = side.snapshot.analysis
        parents = analysis.tree.parent[pages]
        return np.where(parents >= 0, analysis.first_page[parents], pages)

    def children(side: Side, pages: Numbers) -> Numbers:
        counts: Numbers = np.bincount(np.array(side.parents) + 1, minlength=len(side.pages) + 1)
        return counts.take(pages + 1)

    def words(side: Side, pages: Numbers) -> Numbers:
        return np.array([page.words for page in side.pages])[pages]

    section = successors[above(old, olds)]
    claimers = np.unique(np.stack([successors + 1, old.first_twins]), axis=1)
    claims = np.bincount(claimers[0], minlength=len(new.pages) + 1)[news + 1]
    return {
        "same_parent": np.where(section < 0, 0.5, section == above(new, news)),
        "is_parent": section == news,
        "taken": np.isin(news, list(known.values())),
        "claimed": claims - (successors[olds] == news) > 0,
        "old_children": children(old, olds),
        "new_children": children(new, news),
        "old_words": words(old, olds),
        "growth": np.log((1 + words(new, news)) / (1 + words(old, olds))),
    }


def _names(old: Side, new: Side, olds: Numbers, news: Numbers) -> dict[str, Numbers]:
    def agree(before: Sequence[object], after: Sequence[object]) -> Numbers:
        """1 where two pages have the same value, -1 where they differ, and 0 if either has none."""
        codes: dict[object, int] = {}
        ours, theirs = (
            np.array([codes.setdefault(value, len(codes)) if value else -1 for value in values])
            for values in (before, after)
        )
        ours, theirs = ours[olds], theirs[news]
        return np.where((ours < 0) | (theirs < 0), 0, np.where(ours == theirs, 1, -1))

    sides = old, new
    return {
        "same_title": agree(*([title.casefold() for title in side.titles] for side in sides)),
        "same_slug": agree(*(list(map(slug, side.paths)) for side in sides)),
        "same_figures": agree(*([frozenset(_FIGURE.findall(t)) for t in s.titles] for s in sides)),
    }
