"""What a site's recipe keeps of its source."""

import pytest

from sitegrove.api.naming import are_unrelated, source_of


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("https://a.example/@ada/", "https://a.example/@ada/"),
        ("http://localhost:8000/kit@2.1/", "http://localhost:8000/kit@2.1/"),
        ("https://a.example/?from=ada@b.example", "https://a.example/"),
        ("https://ada:p@ss@a.example/@ada/?token=1", "https://a.example/@ada/"),
        ("https://ada:secret@a.example/docs", "https://a.example/docs"),
    ],
)
def test_a_source_is_kept_without_its_login_and_known_again(typed, kept):
    assert source_of(typed) == (kept,)
    assert not are_unrelated(source_of(typed), [typed])
