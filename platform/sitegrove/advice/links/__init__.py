"""Links that a site could add (docs/audit.md, "Links to add")."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from sitegrove.advice.links.candidates import FEATURES, Candidates, Proposer
from sitegrove.advice.links.ranking import shipped_ranker
from sitegrove.advice.ragged import largest
from sitegrove.advice.vocabulary import READ_CHARACTERS
from sitegrove.advice.wording import Wording
from sitegrove.results import Analysis
from sitegrove.results.audit import LinkSuggestion
from sitegrove.results.structure import Role
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.language.words import word_spans

PER_SOURCE = 5
LEAST_SCORE = 0.03
_CONTEXT = 60  # characters on each side of the anchor
_SHARED_TERMS = 3
_FEW_LINKS = 2


def suggest_links(
    capture: Capture, analysis: Analysis, wording: Wording, only: int | None = None
) -> list[LinkSuggestion]:
    """The best first, and at most `PER_SOURCE` from a page. With `only`, links to that page."""
    proposer, ranker = Proposer(capture, analysis, wording), shipped_ranker()
    found = []
    for source in sources_of(capture, analysis):
        if (candidates := proposer.propose(source, only)) is not None:
            scores = ranker.chances(candidates.features)
            if len(best := largest(scores, int(np.count_nonzero(scores >= LEAST_SCORE)))):
                chosen = Candidates._make(column[best] for column in candidates)
                found += _put_in_words(capture, wording, source, chosen, scores[best].tolist())
    return sorted(found, key=lambda link: -link.score)


def sources_of(capture: Capture, analysis: Analysis) -> Iterator[int]:
    """Nobody writes the text of an index, so nobody can add a link to it."""
    for number, page in enumerate(capture.pages):
        if page.indexable and analysis.roles[number] is not Role.INDEX:
            yield number


def _put_in_words(
    capture: Capture, wording: Wording, source: int, chosen: Candidates, scores: list[float]
) -> list[LinkSuggestion]:
    text = capture.texts[source][:READ_CHARACTERS]
    spans = word_spans(text)
    links: list[LinkSuggestion] = []
    for target, features, first, last, by_phrase, score in zip(*chosen, scores, strict=True):
        start, end = spans[first][0], spans[last][1]
        evidence = dict(zip(FEATURES, features.tolist(), strict=True))
        if by_phrase:
            reason = _name_reason(evidence)
        else:
            shared = wording.shared_words(source, target, _SHARED_TERMS)
            reason = f"Both pages are about {', '.join(shared)}." if shared else _TITLE_WORDS
        links.append(
            LinkSuggestion(
                source=capture.pages[source].url,
                target=capture.pages[target].url,
                anchor=text[start:end],
                context=_context(text, start, end),
                reason=reason + _need(round(np.expm1(evidence["links_in"]))),
                score=round(score, 3),
            )
        )
        if len(links) == PER_SOURCE:
            break
    return links


_TITLE_WORDS = "These words are in the target's title."


def _name_reason(evidence: dict[str, float]) -> str:
    if evidence["titled"]:
        return "These words are the target's name."
    if (uses := round(np.expm1(evidence["anchor_uses"]))) == 0:
        return "The target has a part with this heading."
    others = "Another page links" if uses == 1 else f"{uses:,} other pages link"
    return f"{others} to the target with these words."


def _need(links_in: int) -> str:
    if links_in > _FEW_LINKS:
        return ""
    count = ("no link", "only one link", "only two links")[links_in]
    return f" The target has {count} outside menus."


def _context(text: str, start: int, end: int) -> str:
    before = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT].partition("\n")[0]
    if len(before) == _CONTEXT:
        before = "…" + before.split(" ", 1)[-1]
    if len(after) == _CONTEXT:
        after = after.rsplit(" ", 1)[0] + "…"
    return before + text[start:end] + after
