"""The passwords and tokens that an address may hold."""

from __future__ import annotations

import re
from urllib.parse import unquote

from sitegrove_loaders.urls import is_token, normalize

_SECRET_NAME = re.compile(
    r"token|secret|passw|bypass|signature|credential|api[-_]?key|access[-_]?(?:key|code)"
    r"|(?:^|[-_])(?:pass|pwd?|auth|sig|jwt|nonce|otp|hmac)$",
    re.I,
)
# These also select pages, as in `?key=about`, so the value must look like a secret.
_DOUBTFUL_NAME = re.compile(r"(?:^|[-_])(?:key|code|ticket|session|sid|sess(?:ion)?_?id)$", re.I)
_LEAST_SECRET = 8
_MIXED = re.compile(r"\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]")
_PAGE_NAME = re.compile(r"^(?:p|q|page|path|title|name|slug|doc|item)$|id$", re.I)
_LOGIN = re.compile(r"(?<=://)\S*@|[^\s/\\:]+:(?![/\\])\S*@")
_PAIR = re.compile(r"(?<=[?&#])[^?&#=\s]+=[^&#\s]+")


def secret_pairs(url: str) -> list[str]:
    """Each `name=value` of an address that seems to let its holder in.

    >>> secret_pairs("https://a.example/?lang=fr&preview_token=x1&id=0123456789abcdef")
    ['preview_token=x1']
    """
    return list(filter(_is_secret, _PAIR.findall(url)))


def _is_secret(pair: str) -> bool:
    name, _, value = pair.partition("=")
    if _SECRET_NAME.search(name := unquote(name)):
        return True
    if _DOUBTFUL_NAME.search(name):
        return len(value) >= _LEAST_SECRET and bool(_MIXED.search(value))
    return is_token(value) and not _PAGE_NAME.search(name)


def without_secrets(typed: str) -> str:
    """What a message may repeat of an address, however badly it was typed.

    >>> without_secrets("ada:p/w@a.example/?token=1&x=2")
    'a.example/?token=...&x=2'
    """
    return _LOGIN.sub("", _without_tokens(typed))


def storable(typed: str) -> str:
    """What a recipe may keep of an address. It is used again, so an `@` in its path must stay.

    >>> storable("https://ada:pw@a.example/@ada/?token=1")
    'https://a.example/@ada/?token=...'
    """
    if "@" in typed and (url := normalize(typed if "://" in typed else f"https://{typed}")):
        return _without_tokens(url)
    return without_secrets(typed)


def _without_tokens(text: str) -> str:
    for pair in secret_pairs(text):
        text = text.replace(pair, f"{pair.partition('=')[0]}=...")
    return text
