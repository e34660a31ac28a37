"""Users' selectors, in CSS or XPath."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from lxml import etree

from sitegrove_loaders.errors import SitegroveError

Element = etree._Element


@lru_cache
def compile_selector(text: str) -> Callable[[Element], list[Element]]:
    """A function from a root to the elements that match. XPath starts with `/`, `./` or `(`."""
    from cssselect import HTMLTranslator, SelectorError

    is_xpath = text.lstrip().startswith(("/", "./", "("))
    try:
        xpath = etree.XPath(text if is_xpath else HTMLTranslator().css_to_xpath(text))
        xpath(etree.Element("html"))  # unknown functions fail only when run
    except (SelectorError, etree.XPathError, ValueError) as error:
        language = "XPath" if is_xpath else "CSS"
        raise SitegroveError(f"The selector {text!r} is not valid {language}: {error}") from error

    def select(root: Element) -> list[Element]:
        try:
            found = xpath(root)
        except etree.XPathError as error:
            raise SitegroveError(f"The selector {text!r} is not valid XPath: {error}") from error
        return [n for n in found if isinstance(n, Element)] if isinstance(found, list) else []

    return select
