"""The language of a page."""

import pytest

from sitegrove_loaders.language.detection import guess_language, language_of, settle_languages

SPANISH = "Los panes se hornean por la mañana con más harina, pero sus cortezas son muy duras."
ENGLISH = "The mill grinds rye and wheat on two days of the week, and sells the flour in its shop."
INDONESIAN = "Helm ini dibuat dengan kaca ganda dan busa yang lembut untuk perjalanan yang jauh."


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        (SPANISH, "en-US", "es"),
        (SPANISH.upper(), "", "es"),
        (f"{ENGLISH}\n{ENGLISH}\nEl molino está cerrado los lunes.", "en", "en"),
        ("Pasta, pesto, pizza", "en", "en"),
        ("Pasta, pesto, pizza", "", ""),
        ("", "pt_BR", "pt"),
        ("12 345 \x00", "und", ""),
        ("int x = 0;\n这个函数返回当前目录下所有文件的名称，并且按照字母顺序排列。", "en", "zh"),
        ("新しいネットワークカードを買いましたが、まだ設定が終わっていません。", "", "ja"),
        (INDONESIAN, "en", "id"),
        (INDONESIAN, "ms", "ms"),
    ],
)
def test_a_plain_text_outranks_what_its_page_declares(text, declared, language):
    assert language_of(text, declared) == language


def test_a_short_page_follows_the_pages_that_declare_the_same():
    pages = [*[(SPANISH, "en")] * 3, ("Smart TV", "en"), (ENGLISH, "en"), ("", "en"), ("", "fr")]
    found = settle_languages([guess_language(*page) for page in pages[:4] + pages[5:]])
    assert found == ["es", "es", "es", "es", "es", "fr"]
    assert settle_languages([guess_language(*page) for page in pages])[4] == "en"


def test_a_page_that_only_names_a_product_goes_by_its_title():
    site = [guess_language(INDONESIAN, "en")] * 3 + [guess_language(ENGLISH, "en")] * 3
    names = "Jual helm murah untuk perjalanan jauh, dengan harga dan ulasan"
    pages = [guess_language("Full Face Black and White", "en", title) for title in ("", names)]
    assert settle_languages(pages + site)[:2] == ["en", "id"]
