"""The one syntax of the `Refresh` header and its meta element."""

from __future__ import annotations

import re

# HTML, "shared declarative refresh steps"
_REFRESH = re.compile(
    r"""\s*(?=[\d.])(\d*)[\d.]*[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.+))""", re.I | re.S
)
_MOST_DIGITS = 9


def read_refresh(value: str) -> tuple[int, str] | None:
    """The seconds and the target as written, if a refresh names one.

    >>> read_refresh("5; URL='next.html'"), read_refresh("30")
    ((5, 'next.html'), None)
    """
    match = _REFRESH.match(value)
    if not match:
        return None
    return int(match[1][:_MOST_DIGITS] or 0), match[2] or match[3] or match[4] or ""
