"""The one cutter of text into words, for terms, search, suggestions and matching.

ICU finds the boundaries, with dictionaries for Chinese, Japanese, Thai, Lao, Khmer and Burmese.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from icu4py.breakers import WordBreaker

# ICU keeps "l'école" and "mayor's" whole, but a reader looks for "école" and "mayor".
_APOSTROPHES = re.compile("['’ʼ\ud800-\udfff]")
# Soft hyphens, joiners and marks of direction
_INVISIBLE = re.compile("[\u00ad\u200c-\u200f\u2060\ufeff]")
# Accents of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. The marks of
# other scripts are letters in their own right, and so is the Cyrillic short i.
_ACCENTS = re.compile("(?<!и)[\u0300-\u036f]|[\u0591-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670]")
_PLAIN_LETTERS = str.maketrans(
    {"ı": "i", "ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe", "ى": "ي", "ة": "ه", "ی": "ي"}
    | {"ک": "ك"}
)
_KOREAN_PARTICLE = re.compile(
    "(?<=[\uac00-\ud7af]{2})(?:에서|에게|으로|부터|까지|[에와과로])?[은는이가을를의도]?$"
)
_SAME_AS = {"nb": "no", "nn": "no", "bs": "hr"}
_STEMMED_AS = {"hr": "sr", "bs": "sr", "ms": "id", "nb": "no", "nn": "no"}
# The commonest endings, in languages that Snowball lacks
_ENDINGS = {
    "uk": "[аяиі]ми|ого|ому|ові|[аяоеиі][мхвйюї]|[аеиіїоуюяь]{1,2}",
    "bg": "(?:ов)?[аяоеиъ]т[аое]?|ия|[аеиоя]",
    "mk": "[аоеи]т[аое]?|[аеио]",
    "sk": "ami|[aáoýí]ch|[éí]ho|[éí]mu|[ýí]mi?|o[mvuj]|ej|[aeiouyáéíúý]{1,2}",
    "sl": "[ai]mi|ega|emu|[aeio][hmv]|[aeiou]",
    "lv": "iem|[aāeēiī][mi]|[aāeēiīouū]s?|[sš]",
}


def cut_words(text: str) -> list[str]:
    """The words and numbers of a text, in order, each as `normal` spells it.

    >>> cut_words("L’École d'été: 北京足球, 3.5 km")
    ['l', 'école', 'd', 'été', '北京', '足球', '3.5', 'km']
    """
    return [piece for piece in cut_pieces(normal(text)) if is_word(piece)]


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each word starts and ends in the text as it is written.

    >>> word_spans("😀 L’École")
    [(2, 3), (4, 9)]
    """
    pieces = cut_pieces(text)
    ends = accumulate(map(len, pieces))
    return [(end - len(p), end) for p, end in zip(pieces, ends, strict=True) if is_word(p)]


def cut_pieces(text: str) -> list[str]:
    """The words and all that stands between them. An apostrophe comes back as a comma."""
    return list(WordBreaker(_APOSTROPHES.sub(",", text), ""))


def is_word(piece: str) -> bool:
    return piece[0].isalnum() or (piece[0] == "_" and bool(piece.strip("_")))


def normal(text: str) -> str:
    """In lower case, with full-width letters and ligatures undone and soft hyphens left out."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("İ", "i").lower()


def without_accents(text: str) -> str:
    """Text in `normal` spelling, as it is typed on a plain keyboard.

    >>> without_accents("trámite, straße, ışık, ガス")
    'tramite, strasse, isik, ガス'
    """
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", text.casefold()))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def stems(words: Sequence[str], language: str) -> list[str]:
    """What each word shares with its other forms, by Snowball. It knows over 30 languages.

    >>> stems(["affichages", "affichage"], "fr")
    ['affichag', 'affichag']
    """
    from Stemmer import Stemmer

    if language == "ko":
        return list(map(without_particle, words))
    if language in _ENDINGS:
        ending = re.compile(rf"(?<=\w{{3}})(?:{_ENDINGS[language]})$")
        return [ending.sub("", word, 1) for word in words]
    try:
        stemmer = Stemmer(_STEMMED_AS.get(language, language), 0)  # not shared: threads may call
    except KeyError:
        return list(words)
    found: list[str] = stemmer.stemWords(words)
    return found


def roots(words: Sequence[str], language: str) -> list[str]:
    """One spelling for all of a word's forms. In Vietnamese the accents are half of the word.

    >>> roots(["trámites", "tramite"], "es")
    ['tramit', 'tramit']
    """
    return list(words) if language == "vi" else list(map(without_accents, stems(words, language)))


def without_particle(word: str) -> str:
    """A Korean noun without the particle that is written onto it.

    >>> without_particle("학교에서는")
    '학교'
    """
    return _KOREAN_PARTICLE.sub("", word, 1)


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's words that name no subject, from Stopwords ISO. It knows 58 languages."""
    from stopwordsiso import stopwords

    return frozenset(map(normal, stopwords(_SAME_AS.get(language, language))))
