"""What languages call themselves, as a language switch does."""

from __future__ import annotations

# The own name comes first; then the English one, and common short forms.
_NAMES = """
ar العربية Arabic|bg Български Bulgarian|ca Català Catalan|cs Čeština Czech Česky cz|da Dansk Danish
de Deutsch German deu ger|el Ελληνικά Greek|en English eng 英文|es Español Spanish Castellano esp
et Eesti Estonian|eu Euskara Basque|fa فارسی Persian|fi Suomi Finnish|fr Français French fra
he עברית Hebrew|hi हिन्दी Hindi|hr Hrvatski Croatian|hu Magyar Hungarian|id Indonesia Indonesian
it Italiano Italian ita|ja 日本語 Japanese jp|ko 한국어 Korean|lt Lietuvių Lithuanian
lv Latviešu Latvian|nb Norsk Norwegian|nl Nederlands Dutch|no Norsk Norwegian|pl Polski Polish
pt Português Portuguese|ro Română Romanian|ru Русский Russian рус rus|sk Slovenčina Slovak
sl Slovenščina Slovenian|sr Српски Serbian|sv Svenska Swedish|th ไทย Thai|tr Türkçe Turkish
uk Українська Ukrainian укр ua|vi Việt Vietnamese|zh 中文 Chinese 简体中文 繁體中文 中文版 cn
"""
_ROWS = [row.split() for line in _NAMES.strip().splitlines() for row in line.split("|")]
_OWN_NAMES = {row[0]: row[1] for row in _ROWS} | {"id": "Bahasa Indonesia", "vi": "Tiếng Việt"}
_CODES = {name.casefold(): row[0] for row in _ROWS for name in (*row, _OWN_NAMES[row[0]])}


def language_named(text: str) -> str:
    """The ISO 639-1 code of the language that a text names, or "".

    >>> [language_named(text) for text in ("Deutsch", "ENG", "English breakfast")]
    ['de', 'en', '']
    """
    return _CODES.get(text.strip(" []()|").casefold(), "")


def own_name(code: str) -> str:
    return _OWN_NAMES.get(code, code)
