"""How a listing says that it has no items."""

import re

_LONGEST_NOTICE = 200  # characters
_NOTICE = re.compile(
    "|".join(
        (
            r"\bno (?:\w+ )?(?:results?|products?|posts?|articles?|items?|entries|content|topics"
            r"|listings|records|matches|news|events|jobs)\b",
            r"\bnothing (?:was |has been )?(?:found|here|to (?:show|see|display)|in this|posted)",
            r"(?:can.?t|cannot|couldn.t|could not|didn.t) find (?:any )?(?:product|post|item)s",
            r"\b(?:category|collection|section|list|archive|folder) is (?:\w+ )?empty",
            # Spanish, Portuguese, Italian, French, Romanian
            r"\bno (?:se (?:han? )?encontr\w+|hay|existen?|hemos encontrado) (?:\w+ )?"
            r"(?:resultado|producto|art[ií]culo|contenido|entrada|publicaci|elemento|noticia)",
            r"\bsin resultados|\bnada encontrado|\bnenhuma? (?:resultado|produto|artigo|item|post)",
            r"\bnão (?:há|existem|foram encontrados) (?:resultados|produtos|artigos|conteúdo)",
            r"\bnessun (?:risultato|prodotto|articolo|contenuto|elemento)",
            r"\bnon (?:ci sono|è stato trovato nessun) (?:prodott|articol|risultat|contenut)",
            r"(?:\baucun|\bpas (?:encore )?d(?:e|.)) ?(?:résultat|produit|article|contenu|élément)",
            r"\b(?:categor[ií]a|sección|rubrique|catégorie) (?:está|est|è) (?:\w+ )?"
            r"(?:vacía|vazia|vide|vuota)",
            r"\bniciun (?:rezultat|produs|articol)|\bnu (?:există|sunt) (?:produse|articole)",
            # German, Dutch, Scandinavian, Finnish
            r"\bkeine (?:\w+ )?(?:ergebnisse|treffer|produkte|artikel|beiträge|einträge|inhalte)",
            r"\bnichts gefunden|\bkategorie ist (?:\w+ )?leer",
            r"\bgeen (?:resultaten|producten|artikelen|berichten)|\bniets gevonden",
            r"\bing(?:a|en) (?:resultat|produkter|varer|inlägg|innlegg|indlæg)",
            r"\bei (?:tuloksia|tuotteita)|tuotteita ei löytynyt",
            # Polish, Czech, Hungarian, Greek, Turkish, Russian, Ukrainian
            r"\b(?:brak|nie znaleziono) (?:wyników|produktów|wpisów|artykułów)",
            r"\bžádné (?:výsledky|produkty|zboží|příspěvky|články)|\bnincs (?:találat|termék)",
            r"δεν (?:βρέθηκ\w+|υπάρχουν) (?:κανένα )?(?:αποτελ|προϊ|άρθρ)",
            r"\b(?:sonuç|ürün|içerik|yazı|haber|kayıt) bulun(?:amadı|mamaktadır|muyor)",
            r"ничего не найдено|нічого не знайдено|(?:раздел|категория|список) пуст",
            r"\b(?:нет|немає) (?:товар|запис|материал|результат|стат|новост)",
            r"(?:товар|запис|материал|результат)\w* (?:пока )?"
            r"(?:нет\b|не найден|не знайден|отсутств)",
            # Arabic, Persian, Hindi, Indonesian, Vietnamese, Thai
            r"(?:لا توجد|لم يتم العثور على) (?:أي )?(?:نتائج|منتجات|مقالات)",
            r"(?:محصولی|نتیجه.ای) یافت نشد",
            r"कोई (?:परिणाम|उत्पाद|पोस्ट) नहीं",
            r"\b(?:tidak|belum) ada (?:hasil|produk|artikel|konten|postingan)",
            r"\b(?:không (?:có|tìm thấy)|chưa có) (?:kết quả|sản phẩm|bài viết)",
            r"ไม่(?:พบ|มี)(?:สินค้า|ข้อมูล|บทความ|ผลลัพธ์)",
            # Chinese, Japanese, Korean
            r"(?:暂无|暫無|没有找到|沒有找到|未找到|暂时没有)\w{0,4}"
            r"(?:内容|內容|结果|結果|商品|产品|產品|文章|数据|資料|信息|记录)",
            r"(?:商品|記事|投稿|結果)[がは](?:まだ)?(?:ありません|ございません|見つかりません)",
            r"(?:상품|게시물|게시글|결과)[이가] 없습니다",
        )
    )
)
# Every page of a shop may say this of the visitor's own lists.
_PERSONAL = re.compile(
    r"\b(?:cart|basket|bag|wish ?list|compare|carrito|carrinho|carrello|panier|warenkorb"
    r"|winkelwagen|koszyk|sepet|корзин|keranjang|giỏ hàng)|购物车|カート|장바구니"
)


def says_empty(text: str) -> bool:
    """Whether a short line of a page's text says that there is nothing to list."""
    lines = (line.lower() for line in text.split("\n") if len(line) <= _LONGEST_NOTICE)
    return any(_NOTICE.search(line) and not _PERSONAL.search(line) for line in lines)
