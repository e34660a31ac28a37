"""The words of some texts that could name a subject, joined where they keep together.

Joining also mends the words that ICU's dictionaries lack, and so cut in two.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.language.words import cut_pieces, normal, stop_words, without_particle

Numbers = NDArray[np.int64]

ROUNDS = 2  # each may join two neighbours
LEAST_TOGETHER = 3
TOGETHER_SHARE = 0.7  # of the rarer part's occurrences
COMMONER_SHARE = 0.3  # and of the commoner one's, between whole words
MIN_LETTERS, MAX_LETTERS = 3, 30
MAX_PHRASE_BYTES = 32

_HAN = re.compile("[\u3400-\u9fff々]+")
_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc]+")
_HANGUL = re.compile("[\uac00-\ud7af]+")
# Chinese, Japanese and Korean verbs and adjectives, by their endings
_INFLECTED = re.compile(
    "[\u3041-\u309f的了]$|[\uac00-\ud7af](?:다|요|하는|하고|하여|해서|하게|되는|적인)$"
)
_TURKISH_SUFFIX = re.compile(r"(?<=\w)['’]\w+")
_NO_TERM = re.compile(r"^\d|\d{3}|\.(?:com|org|net|html?|php|jpe?g|png|pdf)\b|^www\.")
# Other Han characters may be part of a word even if they are stop words.
_PARTICLES = frozenset(
    "的了是在和与及也都就而或被把对从为等这那有将于之其我你他她它们个着不很又已让给向由年月日"
)


class Kind(IntEnum):
    GAP = 0  # ends a phrase: a stop word, a number, punctuation
    SPACE = 1  # or a hyphen
    WORD = 2
    PART = 3  # a single Han character, or a short word: a term only when joined
    KATAKANA = 4


def find_phrases(texts: Sequence[str], language: str) -> tuple[list[str], Numbers, Numbers]:
    """The distinct words and phrases and, for each occurrence, its text's number and its own."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    plain = [_TURKISH_SUFFIX.sub(",", text) for text in texts] if language == "tr" else texts
    cut = [["\n"], *(cut_pieces(normal(text) + "\n") for text in plain)]
    sizes = list(map(len, cut))
    piece = np.fromiter(map(numbers.__getitem__, chain.from_iterable(cut)), np.int64, sum(sizes))
    names = list(numbers)
    stops = stop_words(language) | stop_words("en")  # English creeps into every site
    kinds = np.fromiter((_kind(name, stops) for name in names), np.int64)
    text_of = np.repeat(np.arange(-1, len(texts)), sizes)
    if language == "ko":
        bare = [numbers[without_particle(name)] for name in names]
        names, piece = list(numbers), np.array(bare)[piece]
        kinds = np.fromiter((_kind(name, stops) for name in names), np.int64)

    # What stands between a word and the one before it: -1 if they cannot join, else a piece.
    at = np.flatnonzero(kinds[piece] >= Kind.WORD)
    distance, before = np.diff(at, prepend=-2), piece[at - 1]
    names.append("")
    spaced = np.where((distance == 2) & (kinds[before] == Kind.SPACE), before, -1)
    gap = np.where(distance == 1, len(names) - 1, spaced)
    gap[:1] = -1
    piece, text_of, kinds = piece[at], text_of[at], np.append(kinds, Kind.GAP)
    for _ in range(ROUNDS):
        piece, gap, text_of, kinds = _join(piece, gap, text_of, kinds, names)
    whole = kinds[piece] != Kind.PART
    return names, text_of[whole], piece[whole]


def _kind(piece: str, stops: frozenset[str]) -> Kind:
    if piece in (" ", "-"):
        return Kind.SPACE
    if piece.isascii():
        if piece in stops or not 1 < len(piece) <= MAX_LETTERS:
            return Kind.GAP
        if not piece.isalpha() and (not piece[0].isalpha() or _NO_TERM.search(piece)):
            return Kind.GAP
        return Kind.WORD if len(piece) >= MIN_LETTERS else Kind.PART
    if _PARTICLES.issuperset(piece):
        return Kind.GAP
    if len(piece) == 1 and _HAN.match(piece):
        return Kind.PART
    if _KATAKANA.fullmatch(piece):
        return Kind.KATAKANA if len(piece) > 1 else Kind.PART
    if piece in stops or not piece[0].isalpha() or _INFLECTED.search(piece):
        return Kind.GAP
    least = 2 if _HAN.match(piece) or _HANGUL.match(piece) else MIN_LETTERS
    return Kind.WORD if least <= len(piece) <= MAX_LETTERS else Kind.GAP


def _join(
    piece: Numbers, gap: Numbers, text_of: Numbers, kinds: Numbers, names: list[str]
) -> tuple[Numbers, Numbers, Numbers, Numbers]:
    """Join the neighbours that keep together, and add the new phrases to `names`."""
    second = np.flatnonzero(gap >= 0)
    keys = piece[second - 1] * len(names) + piece[second]
    pairs, shown, pair_at, together = np.unique(keys, True, True, True)
    left, right = np.divmod(pairs, len(names))
    uses = np.bincount(piece, minlength=len(names))
    of_rarer = together / np.minimum(uses[left], uses[right])
    of_commoner = together / np.maximum(uses[left], uses[right])
    touching = gap[second[shown]] == names.index("")
    broken = touching & ((kinds[left] == Kind.PART) | (kinds[right] == Kind.PART))
    joins = (together >= LEAST_TOGETHER) & (of_rarer >= TOGETHER_SHARE) & (left != right)
    joins &= broken | (of_commoner >= COMMONER_SHARE)
    katakana = touching & (kinds[left] == Kind.KATAKANA) & (kinds[right] == Kind.KATAKANA)
    strength = np.where(katakana, 1, of_rarer * joins) + of_commoner * (joins | katakana)

    phrase = np.full(len(pairs), -1)
    new_kinds = []
    for pair in np.flatnonzero(strength).tolist():
        ends = names[left[pair]], names[right[pair]]
        name = names[gap[second[shown[pair]]]].join(ends)
        is_pause = not touching[pair] and any(map(_HAN.match, ends))
        if len(name.encode()) <= MAX_PHRASE_BYTES and not is_pause:
            phrase[pair] = len(names)
            names.append(name)
            new_kinds.append(Kind.KATAKANA if katakana[pair] else Kind.WORD)

    # A word that could join on both sides goes to the stronger; at a tie, to the left.
    pull = np.zeros(len(piece) + 1)
    pull[second] = (strength * (phrase >= 0))[pair_at]
    wins = (pull[second] > pull[second - 1]) & (pull[second] >= pull[second + 1])
    piece = piece.copy()
    piece[second[wins] - 1] = phrase[pair_at[wins]]
    kept = np.ones(len(piece), bool)
    kept[second[wins]] = False
    return piece[kept], gap[kept], text_of[kept], np.append(kinds, new_kinds).astype(np.int64)
