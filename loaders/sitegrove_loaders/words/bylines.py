"""Words around an article that are no part of it: bylines, counters, pagers, "related" boxes."""

from __future__ import annotations

import re

PUBLISHED = (
    "posted|published|publi[ée]|écrit|mis en ligne|veröffentlicht|geschrieben|publicad[oa]"
    "|pubblicat[oa]|gepubliceerd|geplaatst|opublikowano|dodano|yayınlanma|опубликован|добавлен"
    "|дата публикации|опубліковано|[发發][布表佈]"
    "|添加时间|创建时间|录入时间|投稿日|公開日|掲載日|작성일|등록일|입력"
)
MODIFIED = (
    "updated|modified|revised|last update|last edited|mise? à jour|modifié|aktualisiert|geändert"
    "|actualizad[oa]|atualizad[oa]|aggiornat[oa]"
    "|bijgewerkt|aktualizacja|güncelleme|обновлен|изменен"
    "|оновлено|更新|修改时间|수정"
)
_AUTHOR = (
    "by|author|par|auteur|von|autor|por|autore|door"
    "|yazar|автор|作者|来源|來源|编辑|編輯|供稿|投稿者|기자"
)
_COUNTED = (
    "views?|hits|reads|likes?|comments?|shares|min(?:ute)?s? read|vues?|lectures|commentaires?"
    "|clics|affichages|aufrufe|zugriffe|kommentare?|visitas|visualizações|comentarios?"
    "|visualizzazioni|wyświetleń|odsłon|görüntülenme|просмотр(?:а|ов|ы)?|комментари(?:й|я|ев|и)"
    "|переглядів"
)
_COUNTED_CJK = (
    "(?:浏览|瀏覽|阅读|閱讀|点击|點擊|访问|查看|评论|閲覧)(?:次数|次數|人数|[量数數率])?"
    "|人气|조회수?|댓글"
)

# These are matched against text in lower case.
PUBLISHED_LABEL = re.compile(PUBLISHED)
MODIFIED_LABEL = re.compile(MODIFIED)
AUTHOR_LABEL = re.compile(rf"(?<![^\W\d])(?:{_AUTHOR})(?![a-zа-я])")
COUNTER = re.compile(
    rf"\d ?k? ?(?:{_COUNTED})\b|\b(?:{_COUNTED}) ?[:(] ?\d|\d ?[次人](?:{_COUNTED_CJK})"
    rf"|(?:{_COUNTED_CJK}) ?(?:[:：]|[(（\[]? ?\d)"
)
# What a line of credits, tags or neighbours opens with
CREDIT = re.compile(
    r"[\W]{0,2}(?:(?:this entry was )?posted (?:by|in|on)"
    r"|written by|filed under|tagged|publié (?:par|dans)"
    r"|(?:tags?|categor(?:y|ies)|mots[- ]cl[ée]f?s|étiquettes|catégories?|schlagwörter|kategorien?"
    r"|etiquetas|теги|метки|рубрика|категория"
    r"|责任编辑|責任編輯|责编|编辑|审核|标签|タグ|カテゴリー?"
    r"|next|previous|prev|[上下]一[篇条條章]|分享到?) ?[:：])"
)
RELATED = re.compile(
    r"(?:related|similar|recommended|popular"
    r"|more) (?:products?|posts?|articles?|stories|news|items)"
    r"|related\W*$|you (?:may|might) (?:also )?(?:like|enjoy|be interested)"
    r"|(?:customers|people)(?: who .{,30})? also (?:bought|viewed)|recently viewed"
    r"|(?:articles|produits) (?:similaires|liés|connexes|apparentés|associés)|vous aimerez"
    r"|(?:à )?lire (?:aussi|également)|sur le même (?:sujet|thème)"
    r"|dans la même (?:rubrique|catégorie)"
    r"|ähnliche (?:artikel|beiträge|produkte)|das könnte .{,12} interessieren"
    r"|(?:artículos|productos|entradas|artigos|produtos|posts) relacionad[oa]s"
    r"|(?:articoli|prodotti) correlati|gerelateerde"
    r"|podobne (?:artykuły|produkty|wpisy)|[iİ]\W?lgili "
    r"|(?:похожие|рекомендуемые|сопутствующие) |читайте также|с этим товаром|вам может понравиться"
    r"|相[关關](?:文章|新[闻聞]|阅读|閱讀|推[荐薦]|产品|商品|资讯|内容)"
    r"|推荐阅读|猜你喜欢|热门(?:文章|推荐)"
    r"|関連(?:記事|商品)|おすすめ(?:記事|商品)|관련 ?(?:기사|글|상품)"
)
_PAGE = "pages?|seiten?|p[áa]ginas?|strona|sayfa|страниц[аы]|页|頁|ページ|페이지"
# All the words that a pager may have
PAGER_WORDS = re.compile(
    rf"{_PAGE}|next|prev(?:ious)?|first|last|suivante?|précédente?|weiter|zurück|siguiente|anterior"
    r"|след(?:ующая)?|пред(?:ыдущая)?|назад|вперед|начало|конец|of|sur|von|d[ei]|из"
    r"|[共第首上下尾末一条條次前へ]|记录|转到|当前|每"
)
PAGE_COUNT = re.compile(rf"(?:{_PAGE}):? ?\d+ (?:of|sur|von|d[ei]|из) \d|共 ?\d+ ?[页頁条條]\W*\d")
