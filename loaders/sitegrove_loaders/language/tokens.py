"""Texts and typed queries as the tokens of a full-text index, which itself only cuts at spaces.

A word is indexed as it is written, less case and accents, and by its root. Scripts whose words
have no spaces around them get a token for each character, so a phrase finds any part of a compound.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from sitegrove_loaders.language.words import (
    cut_words,
    normal,
    roots,
    without_accents,
    without_particle,
)

_HAN = "々\u3041-\u309f\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # and hiragana
# Thai, Lao, Burmese, Khmer and katakana. Korean writes compounds and particles without a space.
_UNSPACED = (
    f"{_HAN}\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\u30a1-\u30fa\u30fc\uac00-\ud7af"
)
_RUN, _HAN_RUN = re.compile(f"([{_UNSPACED}]+)"), re.compile(f"([{_HAN}]+)")
_PIECE = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_GAP = "_"  # ends a run of such characters, so that no word is found across two runs
_JOINERS = re.compile(r"[\x00-/:-@\[-`{-\x7f·\s]+")  # ICU keeps "os.path" and "pg_dump" whole
_QUOTED = re.compile(r'["“„«「]([^"“”„«»「」]*)["”“»」]')
_ELIDED = re.compile(r"^(?:\w\w?|\w*qu|\w{1,3}ll)['’ʼ](?=\w\w)|(?<=\w\w)['’ʼ]\w{1,3}\b")
_MOST_LINES = 2000  # that are read for a snippet


class Need(NamedTuple):
    """A page must hold one of the phrases, or some form of the word."""

    phrases: tuple[str, ...]  # tokens, with spaces between them
    word: str = ""


def forms_of(text: str) -> str:
    """The tokens of a text, in order.

    >>> forms_of("L’École, pg_dump: 足球")
    'l ecole pg dump 足 球 _'
    """
    return " ".join(filter(None, (_read(chunk)[0] for chunk in text.split())))


def roots_of(text: str, language: str) -> str:
    """The distinct roots of a text's words, also as they come out when no accent is typed.

    >>> roots_of("Sécurités, sécurité", "fr")
    'secur securit'
    """
    words = set(chain.from_iterable(_read(chunk)[1] for chunk in set(text.split())))
    return " ".join(sorted(set(roots(list(words), language)) - {""}))


def read_query(typed: str) -> list[Need]:
    """All that a page must hold. Words in quotation marks must stand together, in that form.

    >>> [need.phrases for need in read_query('''"write ahead" l'école 足球赛''')]
    [('write ahead',), ('l ecole', 'ecole'), ('足 球',), ('足 球', '球 赛'), ('球 赛',)]
    """
    needs = [Need((_phrase(quoted),)) for quoted in _QUOTED.findall(typed)]
    for chunk in normal(_QUOTED.sub(" ", typed)).split():
        for number, part in enumerate(_RUN.split(chunk)):
            needs += _unspaced_needs(part) if number % 2 else [_spaced_need(part)]
    return [need for need in dict.fromkeys(needs) if need.phrases[0]]


def find_place(text: str, needs: Sequence[Need], language: str) -> int:
    """Where the first match ends, in the first line that meets the most needs; or 0."""
    stemmed = [roots_of(need.word, language).split() for need in needs]

    def met(part: str) -> int:
        forms, found = f" {forms_of(part)} ", set(roots_of(part, language).split())
        return sum(
            any(f" {phrase} " in forms for phrase in need.phrases) or not found.isdisjoint(own)
            for need, own in zip(needs, stemmed, strict=True)
        )

    most, best, start, offset = 0, "", 0, 0
    for line in text.split("\n", _MOST_LINES)[:_MOST_LINES]:
        if (count := met(line)) > most:
            most, best, start = count, line, offset
            if most == len(needs):
                break
        offset += len(line) + 1
    ends = [piece.end() for piece in _PIECE.finditer(best)]
    return start + ends[bisect_left(ends, 1, key=lambda end: met(best[:end]))] if most else 0


@lru_cache(1 << 16)
def _read(chunk: str) -> tuple[str, tuple[str, ...]]:
    """Of what stands between two spaces: its tokens, and its words with and without accents."""
    tokens: list[str] = []
    words: list[str] = []
    for number, part in enumerate(_RUN.split(normal(chunk))):
        if number % 2:
            tokens += [*part, _GAP]
        elif part:
            whole = [part] if part.isascii() else cut_words(part)
            found = _JOINERS.sub(" ", " ".join(whole)).split()
            plain = list(map(without_accents, found))
            tokens += filter(None, plain)
            words += found + plain
    return " ".join(tokens), tuple(set(words))


def _phrase(text: str) -> str:
    return forms_of(text).removesuffix(f" {_GAP}")


def _spaced_need(typed: str) -> Need:
    """The article of "l'école" and the ending of "mayor's" may be missing, and so may a hyphen."""
    bare = _ELIDED.sub("", typed).replace("-", "")
    phrases = tuple(dict.fromkeys((_phrase(typed), _phrase(bare) or _phrase(typed))))
    return Need(phrases, "" if " " in phrases[-1] else bare)


def _unspaced_needs(run: str) -> Iterator[Need]:
    """No dictionary has every Chinese name, so each character must only be beside a neighbour."""
    for number, part in enumerate(_HAN_RUN.split(run)):
        if number % 2:
            pairs = [" ".join(pair) for pair in pairwise(part)] or [part]
            yield from (Need(tuple(pairs[max(0, n - 1) : n + 1])) for n in range(len(part)))
        elif part:
            words = cut_words(part)
            for word in words if min(map(len, words), default=0) > 1 else [part]:
                yield Need(tuple(dict.fromkeys(map(_phrase, (word, without_particle(word))))))
