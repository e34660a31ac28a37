"""The one spelling in which a page's words are compared with a list's."""

from __future__ import annotations

import re
import unicodedata

_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'\u2019]")
_NO_LETTERS = re.compile(r"[\W_]+")
_ASCII_SPACES = {n: " " for n in range(128) if not chr(n).isalnum()} | {ord("'"): None}


def fold(text: str) -> str:
    """In lower case, without accents, and with one space for all that parts two words.

    >>> fold("Page non trouvée — can't find it!")
    'page non trouvee cant find it'
    """
    if text.isascii():
        return " ".join(text.lower().translate(_ASCII_SPACES).split())
    plain = _ACCENTS_AND_APOSTROPHES.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return _NO_LETTERS.sub(" ", plain.replace("\u0131", "i")).strip()


def squeeze(text: str) -> str:
    """Folded and without spaces, so that `add-to-cart`, `addToCart` and its label are equal."""
    return fold(text).replace(" ", "")


def without_numbers(text: str) -> bytes:
    """For telling texts apart that hold dates, counters or ids. Those in hexadecimal go too."""
    return text.encode().translate(None, b"0123456789abcdefABCDEF-")
