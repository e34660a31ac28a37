"""Main text: a page's lines without those that the site's template repeats."""

from __future__ import annotations

import hashlib
import re
from array import array
from collections.abc import Sequence

import numpy as np

from sitegrove_loaders.capture.spool import Spool

# A line is the template's if it stands on this share of the pages, and on at least this many.
TEMPLATE_SHARE = 0.25
TEMPLATE_PAGES = 3
ABSTRACT_LENGTH = 300

_SENTENCE_BYTES = 80
_ASCII = bytes(range(128))
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff]+")


class Lines:
    """Collects every page's lines on disk, and then gives each page's main text."""

    def __init__(self) -> None:
        self._spool = Spool()
        self._texts_seen: set[int] = set()
        self._line_hashes = array("q")

    def add(self, lines: Sequence[str]) -> int:
        """Keep a page's lines under the next number, and return their hash."""
        text = "\n".join(lines)
        self._spool.append(text)
        if (key := hash(text)) not in self._texts_seen:  # copies of a page are no template
            self._texts_seen.add(key)
            self._line_hashes.extend(set(map(hash, lines)))
        return key

    def template(self) -> set[int]:
        """The hashes of the repeated lines."""
        hashes, pages = np.unique(np.array(self._line_hashes), return_counts=True)
        least = max(TEMPLATE_PAGES, TEMPLATE_SHARE * len(self._texts_seen))
        return set(hashes[pages >= least].tolist())

    def main_text(self, number: int, template: set[int]) -> str:
        lines = self._spool[number].split("\n")
        return "\n".join(line for line in lines if hash(line) not in template)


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
    return (len(text) - len(rest) + runs + 1) // 2 + sum(word.isalnum() for word in rest.split())


def abstract_of(text: str, description: str) -> str:
    """The page's own description, else its text from the first full sentence on."""
    if not description:
        lines = text[: 10 * ABSTRACT_LENGTH].split("\n")
        first = next(
            (n for n, line in enumerate(lines) if len(line.encode()) >= _SENTENCE_BYTES), 0
        )
        description = " ".join(" ".join(lines[first:]).split())
    if len(description) <= ABSTRACT_LENGTH:
        return description
    end = description.rfind(" ", ABSTRACT_LENGTH - 30, ABSTRACT_LENGTH)
    return description[: end if end > 0 else ABSTRACT_LENGTH - 1] + "…"
