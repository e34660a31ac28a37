"""The findings that a user's corrections have dismissed."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from sitegrove.results.corrections import Correction
from sitegrove_loaders.typed import address_test, meant_urls
from sitegrove_loaders.urls import twin_key, without_index_file


def dismissed_by(corrections: Iterable[Correction], base: str) -> Callable[[str], bool]:
    """Tells whether an address is one that the lines name, on the site in the folder `base`."""
    typed = [correction.page for correction in corrections]
    named = {twin_key(url) for text in typed if "*" not in text for url in meant_urls(base, text)}
    patterns = [address_test(base, text) for text in typed if "*" in text]

    def is_dismissed(url: str) -> bool:
        fits = (test(url) or test(without_index_file(url)) for test in patterns)
        return twin_key(url) in named or any(fits)

    return is_dismissed if typed else lambda _: False
