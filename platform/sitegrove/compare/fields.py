"""What a page tells search engines, before and after."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sitegrove.compare.edits import Edit
from sitegrove.compare.evidence import Pair
from sitegrove.compare.match import Match, Place
from sitegrove.compare.sides import Side
from sitegrove_loaders.urls import twin_key

Value = str | int | bool | None

_NEW_TEXT = 0.3  # the share of a text that must be edited for its language to have changed


@dataclass(frozen=True, slots=True)
class FieldChange:
    pair: Pair
    field: str
    old: Value
    new: Value
    harms: bool = False  # indexing or structure


def head_changes(match: Match, edits: Iterable[Edit]) -> Iterator[FieldChange]:
    """Title, description, indexability, canonical link and language."""
    edited = {edit.pair: edit for edit in edits}
    for pair in match.pairing.pairs:
        before, after = match.old.pages[pair.old], match.new.pages[pair.new]
        is_same = match.has_same_html(pair)
        for field in () if is_same else ("title", "description"):
            old, new = (getattr(page.head, field) for page in (before, after))
            if old.split() != new.split():
                yield FieldChange(pair, field, old or None, new or None)

        # Headers can change while the HTML stays.
        canonical = None if is_same and match.is_upgrade else _canonical(match, pair)
        was_indexable = _was_indexable(match, pair, canonical)
        if was_indexable != after.indexable:
            yield FieldChange(pair, "indexable", was_indexable, after.indexable, was_indexable)
        if canonical:
            yield canonical
        if not is_same and _has_other_language(match, pair, edited.get(pair)):
            yield FieldChange(pair, "language", before.language, after.language, harms=True)


def _canonical(match: Match, pair: Pair) -> FieldChange | None:
    """A canonical link that follows its page to a new address has not changed."""
    before, after = match.old.pages[pair.old].head, match.new.pages[pair.new].head

    def named(side: Side, url: str | None) -> Place | None:
        return url and match.place(side, url)

    if before.canonical == after.canonical:
        return None
    target = named(match.new, after.canonical)
    if named(match.old, before.canonical) == target:
        return None
    if match.is_upgrade and before.canonical and after.canonical:
        # A staging copy's links to production are now read as its own.
        old_path, new_path = (
            twin_key(h.canonical or "").partition("/")[2] for h in (before, after)
        )
        if old_path == new_path:
            return None
    harms = target not in (None, pair.new)
    return FieldChange(pair, "canonical", before.canonical, after.canonical, harms)


def _was_indexable(match: Match, pair: Pair, canonical: FieldChange | None) -> bool:
    before, after = match.old.pages[pair.old], match.new.pages[pair.new]
    if not match.is_upgrade or match.old.capture.reading > 1:
        return before.indexable
    # The first reading knew only rules for all robots, and did not judge canonical links.
    if after.head.noindex and not before.head.noindex:
        return " for " not in after.head.noindex_rule
    if before.head.noindex:
        return after.indexable and match.has_same_html(pair)
    return canonical.harms if canonical and canonical.harms else after.indexable


def _has_other_language(match: Match, pair: Pair, edit: Edit | None) -> bool:
    """A short or mixed text may be judged otherwise after a small edit, which is no change."""
    before, after = match.old.pages[pair.old], match.new.pages[pair.new]
    if not before.language or not after.language or before.language == after.language:
        return False
    if before.head.language[:2] != after.head.language[:2]:
        return True
    if edit is None:
        return False
    sides = (
        (edit.removed, match.old.capture.texts[pair.old]),
        (edit.added, match.new.capture.texts[pair.new]),
    )
    return any(sum(map(len, lines)) > _NEW_TEXT * len(text) for lines, text in sides)
