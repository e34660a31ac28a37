"""What follows from a main text: its digest, its number of words and its abstract."""

from __future__ import annotations

import hashlib
import re

ABSTRACT_LENGTH = 300

_SENTENCE_BYTES = 80
_ASCII = bytes(range(128))
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff]+")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24] if text else ""


def beyond_ascii(text: str) -> str:
    """A text's other characters. Finding them is far quicker than a pattern's search of it all."""
    return "" if text.isascii() else text.encode().translate(None, _ASCII).decode()


def count_words(text: str) -> int:
    """Words between spaces. Chinese and Japanese have none, so two characters count as one."""
    if not text:
        return 0
    if not _CJK.search(beyond_ascii(text)):
        is_spaced = "\t" in text or "  " in text or "\n\n" in text  # a table or code
        return len(text.split()) if is_spaced else text.count(" ") + text.count("\n") + 1
    rest, runs = _CJK.subn(" ", text)
    return (len(text) - len(rest) + runs + 1) // 2 + sum(map(str.isalnum, rest.split()))


def abstract_of(text: str, description: str) -> str:
    """The page's own description, else its text from the first full sentence on."""
    if not description:
        lines = text[: 10 * ABSTRACT_LENGTH].split("\n")
        first = next(
            (n for n, line in enumerate(lines) if len(line.encode()) >= _SENTENCE_BYTES), 0
        )
        enough = ABSTRACT_LENGTH // 2 + 1  # words, each with its space
        description = " ".join(" ".join(lines[first:]).split(maxsplit=enough)[:enough])
    if len(description) <= ABSTRACT_LENGTH:
        return description
    end = description.rfind(" ", ABSTRACT_LENGTH - 30, ABSTRACT_LENGTH)
    return description[: end if end > 0 else ABSTRACT_LENGTH - 1] + "…"
