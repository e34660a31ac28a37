"""The names of the months, whole and shortened."""

from __future__ import annotations

import re

_NAMES = (
    "jan(?:uary|vier|v|uar|uari|eiro)?|ene(?:ro)?|gen(?:naio)?|stycznia|ocak|янв(?:ар[ья])?|січня",
    "feb(?:ruary|ruar|ruari|rero|braio)?|f[ée]v(?:rier|r|ereiro)?|lutego|şubat|фев(?:рал[ья])?|лютого",
    "mar(?:ch|s|zo|ço|ca|t)?|märz?|maart|мар(?:та?)?|березня",
    "apr(?:il|ile)?|avr(?:il)?|abr(?:il)?|kwietnia|nisan|апр(?:ел[ья])?|квітня",
    "may(?:o|ıs)?|maio?|mag(?:gio)?|mei|maja?|ма[йя]|травня",
    "jun(?:e|i|io|ho)?|juin|giu(?:gno)?|czerwca|haziran|июн[ья]?|червня",
    "jul(?:y|i|io|ho)?|juil(?:let)?|lug(?:lio)?|lipca|temmuz|июл[ья]?|липня",
    "aug(?:ust|ustus)?|ao[ûu]t|ago(?:sto)?|sierpnia|ağustos|авг(?:уста?)?|серпня",
    "sept?(?:ember|embre|iembre)?|set(?:embro|tembre)?|września|eylül|сен(?:т|тябр[ья])?|вересня",
    "o[ck]t(?:ober|obre|ubre)?|out(?:ubro)?|ott(?:obre)?|października|ekim|окт(?:ябр[ья])?|жовтня",
    "nov(?:ember|embre|iembre|embro)?|listopada|kasım|ноя(?:б|бр[ья])?|листопада",
    "d[ée]c(?:ember|embre)?|dez(?:ember|embro)?|dic(?:iembre|embre)?|grudnia|aralık|дек(?:абр[ья])?"
    "|грудня",
)
_MONTH = re.compile("|".join(f"({names})" for names in _NAMES))


def month_named(word: str) -> int | None:
    """The number of the month that a word in lower case names.

    >>> month_named("août"), month_named("marathon")
    (8, None)
    """
    match = _MONTH.fullmatch(word)
    return match.lastindex if match else None
