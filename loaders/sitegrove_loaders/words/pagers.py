"""The words of links that turn pages: previous, next, first, last, up and page numbers."""

from __future__ import annotations

import re
from enum import IntEnum


class Turn(IntEnum):
    NONE = 0
    NEXT = 1
    PREVIOUS = 2
    END = 3  # the first or the last
    NUMBER = 4
    UP = 5


_LONGEST = 30  # characters; a longer anchor names its target
PAGE = (
    "pages?|p[aá]gina|seite|strona|strana|stránka|sida|side|sivu|oldal|sayfa|halaman|trang"
    "|страница|сторінка|стр|σελίδα|صفحة|الصفحة"
)
_NOUN = rf"(?:{PAGE}|posts?|entries|articles?|topic|chapter|beiträge|entradas|\d+)"
_WORDS = {
    Turn.NEXT: "next|older|forward|weiter|nächste|ältere|suivante?|siguientes?|próxim[ao]|seguinte"
    "|successiv[ao]|avanti|volgende|następna|dalej|další|nästa|næste|neste|seuraava|következő"
    "|următoarea|sonraki|ileri|berikutnya|selanjutnya|tiếp|далее|дальше|следующая|след|впер[её]д"
    "|наступна|επόμεν[ηο]|다음|التالي|بعدی|הבא|ถัดไป"
    "|下一?[页頁篇章节条]|后一?页|次へ|次のページ|次",
    Turn.PREVIOUS: "prev|previous|newer|zurück|vorherige|neuere|pr[eé]c[eé]dente?|anterior(?:es)?"
    "|indietro|vorige|poprzednia|wstecz|předchozí|föregående|forrige|edellinen|előző|anterioara"
    "|önceki|sebelumnya|trước|назад|предыдущая|пред|попередня|προηγούμεν[ηο]|이전|السابق|قبلی"
    "|הקודם|ก่อนหน้า|上一?[页頁篇章节条]|前一?页|前へ|前のページ|前",
    Turn.END: "first|last|erste|letzte|première|dernière|primera|última|último|primeira|prima"
    "|ultima|eerste|laatste|pierwsza|ostatnia|первая|последняя"
    "|[首尾末][页頁]|最[后後]一?[页頁]|最初|最後",
    Turn.UP: "up|up one level|parent directory|(?:返回)?上一?[级級层]|niveau supérieur|上へ",
}
_ARROWS = {Turn.NEXT: "›»>→⟩▶►", Turn.PREVIOUS: "‹«<←⟨◀◄"}
_TRIM = "".join(_ARROWS.values()) + " []()|.:：…-"
_PHRASES = {
    turn: re.compile(rf"(?:go to )?(?:the )?(?:{_NOUN} )?(?:{words})(?: {_NOUN})*", re.I)
    for turn, words in _WORDS.items()
}
# Years label archives, not pages.
_NUMBER = re.compile(
    rf"(?:(?:{PAGE}) ?|第)?(?!(?:19|20)\d\d$)\d{{1,5}}(?: ?[-–] ?\d{{1,5}}|[页頁])?", re.I
)


def turn_of(anchor: str) -> Turn:
    """What an anchor's text says of the link.

    >>> [turn_of(text).name for text in ("Next page »", "[3]", "Next steps")]
    ['NEXT', 'NUMBER', 'NONE']
    """
    if not 0 < len(anchor) <= _LONGEST:
        return Turn.NONE
    if not (text := anchor.strip(_TRIM)):
        return next((t for t, arrows in _ARROWS.items() if set(anchor) & set(arrows)), Turn.NONE)
    if _NUMBER.fullmatch(text):
        return Turn.NUMBER
    return next((turn for turn, phrase in _PHRASES.items() if phrase.fullmatch(text)), Turn.NONE)
