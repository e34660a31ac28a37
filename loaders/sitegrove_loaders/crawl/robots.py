"""The rules of one robots.txt (RFC 9309)."""

from __future__ import annotations

import re
from urllib.parse import quote

from protego import Protego

MAX_ROBOTS_BYTES = 1 << 20  # the RFC asks for at least 500 KiB
PRODUCT = "sitegrove"

_AGENT_LINE = re.compile(r"\s*user[- ]?agent\s*[:\s]\s*(\*(?![\w-])|[\w-]*)", re.I)
_RULE_LINE = re.compile(r"\s*(?:dis\w*|allow|crawl[- ]delay|site-?maps?)\s*[:\s]", re.I)
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_HIGH_ESCAPE = re.compile(r"%([89A-Fa-f][0-9A-Fa-f])")


class Robots:
    """What the file allows to sitegrove, and to any product that `user_agent` names."""

    def __init__(self, content: bytes, user_agent: str = PRODUCT) -> None:
        products = re.findall(r"^[\w-]+|[\w-]+(?=/\d)", user_agent.lower())
        names = {PRODUCT, *products} - {"mozilla"}
        if content.startswith((b"\xff\xfe", b"\xfe\xff")):  # as Notepad's "Unicode" saves it
            content = content.decode("utf-16", "replace").encode()
        content = content.removeprefix(b"\xef\xbb\xbf").replace(b"\xc2\xa0", b" ")
        text = _NOT_ASCII.sub(lambda match: quote(match[0]).encode(), content).decode()
        lines = []
        for line in re.split(r"[\r\n]+", text):
            # Protego matches agents by prefix, and lets any unknown line end a list of them.
            if agent := _AGENT_LINE.match(line):
                name = agent[1].lower()
                name = "*" if name == "*" else PRODUCT if name in names else "other"
                lines.append(f"user-agent: {name}")
            elif _RULE_LINE.match(line):
                lines.append(line if line.lstrip()[0] in "sS" else _bytewise(line))
        self._rules = Protego.parse("\n".join(lines))
        self.delay: float = self._rules.crawl_delay(PRODUCT) or 0.0
        self.sitemaps: tuple[str, ...] = tuple(self._rules.sitemaps)

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(_bytewise(url) if "%" in url else url, PRODUCT)


def _bytewise(text: str) -> str:
    """Protego reads escapes as UTF-8, so all GBK paths would look alike. Give it Latin-1."""
    return _HIGH_ESCAPE.sub(lambda match: quote(chr(int(match[1], 16))), text)
