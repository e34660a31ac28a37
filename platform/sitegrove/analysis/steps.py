"""Links that step through a sequence: previous, next, first, last, up and page numbers."""

from __future__ import annotations

import re
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from sitegrove_loaders.capture.facts import Capture, Rows
from sitegrove_loaders.records import Mark


class Step(IntEnum):
    NONE = 0
    NEXT = 1
    PREVIOUS = 2
    END = 3  # the first or the last
    NUMBER = 4
    UP = 5


_NOUN = r"(?:pages?|p[aá]gina|seite|strona|страница|posts?|entries|articles?|topic|chapter|\d+)"
_WORDS = {
    Step.NEXT: "next|older|forward|weiter|nächste|suivante?|siguiente|próxim[ao]|seguinte"
    "|successiv[ao]|avanti|volgende|następna|nästa|далее|следующая|вперед|sonraki|다음|التالي"
    "|下一?[页頁篇章节]|后一?页|次へ|次のページ|次",
    Step.PREVIOUS: "prev|previous|newer|zurück|vorherige|précédente?|anterior|precedente|indietro"
    "|vorige|poprzednia|föregående|назад|предыдущая|önceki|이전|السابق"
    "|上一?[页頁篇章节]|前一?页|前へ|前のページ|前",
    Step.END: "first|last|erste|letzte|première|dernière|primera|última|último|primeira|prima"
    "|ultima|первая|последняя|[首尾末][页頁]|最[后後]一?[页頁]|最初|最後",
    Step.UP: "up|up one level|parent directory|(?:返回)?上一?[级級层]|niveau supérieur|上へ",
}
_ARROWS = {Step.NEXT: "›»>→⟩▶►", Step.PREVIOUS: "‹«<←⟨◀◄"}
_TRIM = "".join(_ARROWS.values()) + " []()|.:…-"
_PHRASES = {
    step: re.compile(rf"(?:go to )?(?:the )?(?:{_NOUN} )?(?:{words})(?: {_NOUN})*", re.I)
    for step, words in _WORDS.items()
}
# Years label archives, not pages.
_NUMBER = re.compile(r"(?:page ?|第)?(?!(?:19|20)\d\d$)\d{1,5}(?: ?[-–] ?\d{1,5}|[页頁])?", re.I)


def step_of(anchor: str) -> Step:
    """What an anchor's text says of the link.

    >>> [step_of(text).name for text in ("Next page »", "[3]", "Next steps")]
    ['NEXT', 'NUMBER', 'NONE']
    """
    if not 0 < len(anchor) <= 30:
        return Step.NONE
    if not (text := anchor.strip(_TRIM)):
        return next((s for s, arrows in _ARROWS.items() if set(anchor) & set(arrows)), Step.NONE)
    if _NUMBER.fullmatch(text):
        return Step.NUMBER
    return next((step for step, phrase in _PHRASES.items() if phrase.fullmatch(text)), Step.NONE)


def find_steps(capture: Capture, rows: Rows) -> NDArray[np.uint8]:
    """The step of each of these occurrences, by its markup or else its anchor."""
    by_anchor = np.array([step_of(anchor) for anchor in capture.anchors], np.uint8)
    steps: NDArray[np.uint8] = by_anchor[rows["anchor"]]
    steps[rows["marks"] & Mark.NEXT > 0] = Step.NEXT
    steps[rows["marks"] & Mark.PREVIOUS > 0] = Step.PREVIOUS
    steps[rows["marks"] & Mark.UP > 0] = Step.UP
    return steps
