"""Changes to a page's own text: not to its template, its counters or its teasers of other pages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from sitegrove.compare.edits.figures import Counters, is_price, own_lines
from sitegrove.compare.edits.teasers import Teasers, squeezed
from sitegrove.compare.evidence import Pair
from sitegrove.compare.match import Match
from sitegrove.compare.sides import Side
from sitegrove_loaders.capture.asides import fingerprint, unpack_asides

# A line that comes or goes on this many pages at once, or on a quarter of a small site's, is
# part of a template, such as the sidebar of one section.
_SHARED_LINE_PAGES, _FEWEST_SHARING_PAGES = 10, 3
_SENTENCE = 60  # characters
_ENDS = 25  # characters, of which a reworded line keeps the first or the last
_REWORDED = 0.6  # the share of its words that it keeps


@dataclass(frozen=True, slots=True)
class Edit:
    pair: Pair
    removed: Sequence[str]  # lines, in the order of the text
    added: Sequence[str]


def find_edits(match: Match) -> tuple[Edit, ...]:
    """The pairs whose own title or text differs."""
    found = list(_differences(match))
    counters = Counters(match.old.capture.texts, [(edit.removed, edit.added) for edit in found])
    removals = Counter(line for edit in found for line in edit.removed)
    additions = Counter(line for edit in found for line in edit.added)
    shared = max(_FEWEST_SHARING_PAGES, min(_SHARED_LINE_PAGES, len(match.pairing.pairs) / 4))
    texts = {}
    for edit in found:
        removed, added = counters.without(edit.removed, edit.added)
        texts[edit.pair] = (
            [line for line in removed if removals[line] < shared or is_price(line)],
            [line for line in added if additions[line] < shared or is_price(line)],
        )
    edits = []
    for pair in match.pairing.pairs:
        removed, added = texts.get(pair, ([], []))
        if not (removed or added) and _is_retitled(match, pair):
            removed, added = [match.old.titles[pair.old]], [match.new.titles[pair.new]]
        if removed or added:
            edits.append(Edit(pair, removed, added))
    return tuple(edits)


def _differences(match: Match) -> Iterator[Edit]:
    old, new = match.old, match.new
    differing = [
        pair
        for pair in match.pairing.pairs
        if old.pages[pair.old].content_hash != new.pages[pair.new].content_hash
        and not match.has_same_html(pair)
    ]
    teasers = Teasers(match, differing)
    for pair in differing:
        before, after = (
            own_lines(old.capture.texts[pair.old]),
            own_lines(new.capture.texts[pair.new]),
        )
        removed, added = teasers.own_differences(pair, before, after)
        removed, added = _not_on(new, pair.new, removed), _not_on(old, pair.old, added)
        if match.is_upgrade:
            removed, added = _reworded(removed, added)
        if squeezed("".join(removed)) != squeezed("".join(added)):  # or only the breaks moved
            yield Edit(pair, removed, added)


def _not_on(side: Side, page: int, lines: Sequence[str]) -> list[str]:
    """The lines that a page does not show beside its main text either."""
    if not lines:
        return []
    anchors = (side.capture.anchors[n] for n in set(side.links_of(page)["anchor"].tolist()))
    asides = unpack_asides(side.pages[page].asides).union(map(fingerprint, anchors))
    return [line for line in lines if fingerprint(line) not in asides]


def _reworded(removed: Sequence[str], added: Sequence[str]) -> tuple[list[str], list[str]]:
    """Sentences in which words were replaced. An upgrade may itself add or drop some text."""
    sentences = [line for line in added if len(line) >= _SENTENCE]
    by_end = {end: line for line in sentences for end in (line[:_ENDS], line[-_ENDS:])}
    pairs = []
    for line in removed:
        if len(line) >= _SENTENCE and (
            other := by_end.get(line[:_ENDS]) or by_end.get(line[-_ENDS:])
        ):
            ours, theirs = ([c for c in text[:2000] if c.isalnum()] for text in (line, other))
            words = SequenceMatcher(None, line[:2000].split(), other[:2000].split())
            is_swap = Counter(ours) - Counter(theirs) and Counter(theirs) - Counter(ours)
            if is_swap and words.ratio() >= _REWORDED:
                pairs.append((line, other))
    return [line for line, _ in pairs], [line for _, line in pairs]


def _is_retitled(match: Match, pair: Pair) -> bool:
    """A new name for the site is no new title for each page."""
    before, after = match.old.pages[pair.old].head, match.new.pages[pair.new].head
    return (
        before.title.split() != after.title.split()
        and match.old.titles[pair.old] != match.new.titles[pair.new]
        and not match.has_same_html(pair)
    )
