"""The words around a figure that tell a counter, a clock and a price apart."""

from __future__ import annotations

import re


def _any_of(spaced: str, unspaced: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{spaced})(?![^\W\d_])|{unspaced}", re.IGNORECASE)


# What visitors run up.
COUNTED = _any_of(
    "views?|viewed|seen|reads?|hits?|visit(?:or)?s?|likes?|shares?|downloads?|comments?|replies"
    "|votes?|followers|online|aufrufe|zugriffe|besuche?r?|gelesen|kommentare?|vues?|lectures?|lu"
    "|visite(?:ur)?s?|commentaires?|vist[ao]s?|visitas?|lecturas?|comentarios?|visualiza\\w+"
    "|acessos|comentários?|visualizzazioni|commenti|weergaven|bekeken|reacties|wyświetle\\w+"
    "|odsłon\\w*|zobrazení|visningar|görüntülenme|okunma|dilihat|dibaca|lượt xem|просмотр\\w*"
    "|перегляд\\w*|комментари\\w+|προβολές|مشاهد\\w+|بازدید|צפיות",
    "[浏瀏][览覽]|[阅閱][读讀覧]|[点點][击擊]|[访訪][问問]|人[气氣]|[评評][论論]|アクセス|조회|เข้าชม|👁|👍|❤",
)
# What stands before the time at which a page was made.
STAMP = _any_of(
    "(?:last )?(?:updated|modified)(?: on| at)?(?=:| \\d| \\w+,? \\d)|last update"
    "|generated (?:on|at)|printed on|retrieved"
    "|zuletzt (?:aktualisiert|geändert)|stand(?=:)|mise? à jour(?= le|\\s?:)"
    "|última (?:actualización|modificación|atualização)|ultimo aggiornamento|laatst bijgewerkt"
    "|ostatnia aktualizacja|son güncelleme|обновлено",
    "更新(?:时间|時間|日)|最[后後終]更新|최종 수정",
)
_AMOUNT = r"(?:\d+|an?|one|une?|un[ao]|eine[mr])"
_SPANS = (
    "(?:sec|min|hour|day|week|month|year|sek|stunde|tag|woche|monat|jahr|heure|jour|semaine|mois|an"
    "|segundo|hora|d[ií]a|semana|m[eê]s|año|or[ae]|giorn|settiman|сек|мин|час|д[не]|недел|месяц|год"
    "|лет)\\w{0,5}"
)
# How long ago something was.
AGE = _any_of(
    rf"{_AMOUNT} {_SPANS} (?:ago|fa|atrás|назад)|(?:vor|il y a|hace|há) {_AMOUNT} {_SPANS}",
    r"\d+ ?(?:秒|分[钟鐘]?|小[时時]|時間|天|日|[周週]間?|[个個ヶか]月|年)前"
    r"|\d+ ?(?:분|시간|일|주|개월|년) 전",
)
MONEY = _any_of(
    "usd|eur|gbp|chf|cad|aud|jpy|cny|rmb|inr|brl|mxn|sek|nok|dkk|pln|czk|huf|tl|kr|zł|kč|rs|rp|руб"
    "|грн|euros?|dollars?|prices?|costs?|fees?|preis|prix|tarif|precio|preço|prezzo|prijs|cena|цена"
    "|fiyat|harga",
    "[$¢£¥฿\u20a0-\u20bf￥元円원]|[价價価]格",
)
