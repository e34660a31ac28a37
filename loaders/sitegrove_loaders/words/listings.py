"""What sites call the listings that cut across their sections.

The patterns for names take plain words: lower case, and one space for any run of signs.
"""

from __future__ import annotations

import re

_FACET = (
    "tags?|labels?|étiquettes?|mots?[ -]cl[eé]s?|etiquetas?|schlagw(?:ort|örter|orte)"
    "|etiket(?:ler)?|тег[и]?|метк[аи]|标签|標籤|タグ|태그"
    "|authors?|auteurs?|autor(?:es|en|in)?|autor[ei]|yazar(?:lar)?|penulis|авторы?|作者|投稿者"
    "|brands?|manufacturers?|designers|créateurs|vendors?|marques?|marcas?|marken?|hersteller|marchi|merken"
    "|marka(?:lar)?|merek|бренды?|производител[ьи]|品牌|ブランド"
)
_MONTH = (
    "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|fév|avr|mai|juin|juil|août|déc|mär|okt|dez"
    "|ene|abr|ago|dic|fev|set|out|gen|mag|giu|lug|ott|maart|mei"
    r"|янв|фев|мар|апр|май|июн|июл|авг|сен|окт|ноя|дек)\w{0,7}"
)
_THINGS = (
    "products|items|posts|articles|stories|entries|topics|threads|discussions|produits|productos"
    "|produtos|prodotti|produkte|artikel|beiträge|producten|produk|ürünler|товары|статьи|offres"
)

# Searched in a title or a heading as written: "Tag: rye", "Topics tagged rye", "Ann, Author at".
FACET_TITLE = re.compile(
    rf"^(?:{_FACET})(?: archives?)? ?[:：]|^(?:\w+ )?tagged\b|^(?:all )?(?:posts|articles) by\b"
    r"|, author at\b",
    re.IGNORECASE,
)
# The page that lists all tags, authors or brands.
FACET_INDEX = re.compile(
    rf"(?:all |our |nos |(?:shop|browse|filter) by |product )?(?:{_FACET})(?: cloud| list)?"
    "|(?:(?:shop|filter) by|product) (?:colou?r|size|price)|members|memberlist"
)
FACET_PATH = re.compile(
    rf"/(?:\w+[-_])?(?:{_FACET}|members?|users?|colou?r|size)/[^/]+/?$"
    r"|[/?](?:mot|auteur)\d+(?:\.html)?$"  # SPIP
    r"|[?&](?:tag|author|manufacturers?_id)=",
    re.IGNORECASE,
)
DATE_NAME = re.compile(
    rf"(?:month(?:ly archives?)? |archives? (?:for )?)?{_MONTH} (?:de )?\d{{4}}(?: archives?)?"
    r"|\d{4} ?年 ?\d\d? ?月"
)
DATE_PATH = re.compile(r"/(?:19|20)\d\d(?:/\d\d){0,2}/$")
# Listings that exist only to show what lies elsewhere.
OVERVIEW = re.compile(
    r"(?:general |alphabetical )?index|a ?(?:to)? ?z|索引|all pages|recent ?changes"
    r"|search(?: results)?|(?:recent|latest|active|popular|unanswered|unread|new|top|hot)"
    r" (?:topics|threads|discussions|comments)"
    r"|sujets actifs|aktive themen|temas activos|активные темы|(?:活発|アクティブ)なトピック"
)
# Listings that show what lies elsewhere, unless the site has no other place for it.
SWEEPING = re.compile(
    rf"all \w+|(?:tous|toutes|todos|todas|tutti|alle|semua|tüm|все) (?:\w+ )?(?:{_THINGS})"
    r"|(?:shop|view|see|browse) all|(?:全部|所有)(?:商品|产品|文章)|(?:全|すべての)商品"
    rf"|(?:(?:{_THINGS}) )?archiv(?:es?|és|os?|io|ed)?(?: (?:{_THINGS}))?"
    "|архив|arşiv|归档|アーカイブ"
    rf"|(?:recent|latest|active|popular|featured)(?: (?:{_THINGS}))?|trending"
    rf"|(?:new|top) (?:{_THINGS}|arrivals|in)"
    r"|(?:class|file|namespace|symbol) (?:list|index|hierarchy|members)"
    r"|best ?sellers?|sale|on sale|clearance|outlet|special offers|specials|deals"
    r"|nouveautés|soldes|promotions?|novedades|ofertas|rebajas|destacados|novità|offerte|neuheiten"
    r"|angebote|новинки|акции|распродажа|新品|热销|新着商品"
)
# Searched in the anchor of a link to the same listing in another order.
SORTING = re.compile(
    r"\b(?:sort(?:ed)?|order) by\b|\btri(?:er)? par\b|\bsortier|\bordenar? por\b|\bordina per\b"
    r"|\bsorteer|сортиров|排序|並び替え|\b(?:low to high|high to low|ascending|descending)\b"
    r"|\b(?:(?:d[eé])?croissant|(?:auf|ab)steigend|(?:as|des)cendente|(?:de)?crescente)\b",
    re.IGNORECASE,
)
# Captions of boxes that show a changing choice of pages.
BOX_CAPTION = re.compile(
    rf"{SWEEPING.pattern}|see also|(?:suggest|recommend)\w+"
    r"|(?:related|similar|more|recent(?:ly)?|latest|popular|most (?:read|popular|viewed))(?: \w+)?"
    r"|(?:derni[eè]re?s|[uú]ltim[ao]s|ultimi|neueste|letzte|свежие|последние|son) \w+"
    r"|\w+ (?:r[eé]cents|recientes|recentes|recenti|terbaru)|(?:最新|最近の?|热门|相关)\w{2}"
)
CATEGORY_PATH = re.compile(r"(?<![a-z])(?:[ck]ategor(?:y|ies?|ia)|collections)[/:=]", re.I)
# Captions that name a menu, and no group in it.
MENU_CAPTION = re.compile(
    r"(?:(?:main|site|section|page|primary|docs|sub|quick|useful|toggle) ?)?"
    r"(?:men[uü]|navigation|links|pages)|(?:table of )?contents?|(?:in|on) this \w+"
    r"|inhalt(?:sverzeichnis)?|sommaire|table des matières|[ií]ndice|contenidos?|menú|navegaci[oó]n"
    r"|close|back|more|cerrar|fermer|schlie(?:ß|ss)en|chiudi|fechar|закрыть|关闭"
    r"|меню|навигация|содержание|目[录錄次]|导航|菜单|メニュー"
)
_NOT_WORDS = re.compile(r"[\W_]+")
_LONGEST_NAME = 80


def plain_words(name: str) -> str:
    """A name as the patterns take it.

    >>> plain_words("Best-Sellers!")
    'best sellers'
    """
    return _NOT_WORDS.sub(" ", name[:_LONGEST_NAME]).strip().casefold()
