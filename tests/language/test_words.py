"""Cutting text into words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegrove_loaders.language.words import cut_words, stems, without_accents, word_spans


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("L’École d'été", "l école d été"),
        ("Was\u00adser\u00admühle, İSTANBUL", "wassermühle istanbul"),
        ("Ｌｉｎｕｘ新闻中心", "linux 新闻 中心"),
        ("ネットワークカードを", "ネットワーク カード を"),
        ("ภาษาไทย हिन्दी", "ภาษา ไทย हिन्दी"),
        ("os.path __init__ 3.5 ___", "os.path __init__ 3.5"),
    ],
)
def test_words_are_whole_and_in_one_spelling(text, words):
    assert cut_words(text) == words.split()


@given(st.text("aÉ'’ 球赛😀\n\x00\u0301\udc80", max_size=20))
def test_spans_lie_on_the_words_as_written(text):
    spans = word_spans(text)
    assert all(text[start].isalnum() and " " not in text[start:end] for start, end in spans)
    assert sum(text[start:end].count("a") for start, end in spans) == text.count("a")


def test_only_optional_marks_are_dropped():
    assert without_accents("pensión ёж мой ガス हिन्दी") == "pension еж мой ガス हिन्दी"


def test_a_language_without_a_stemmer_keeps_its_words():
    assert stems(["bridges"], "en") == ["bridg"]
    assert stems(["bridges"], "") == stems(["bridges"], "vi") == ["bridges"]
