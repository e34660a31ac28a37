"""The secrets in a start URL's query: sent where the site expects them, and kept nowhere."""

from __future__ import annotations

import html
import re
from dataclasses import replace
from urllib.parse import quote, unquote

from sitegrove_loaders.crawl.answers import Answer
from sitegrove_loaders.credentials import secret_pairs
from sitegrove_loaders.urls import HIDDEN, is_same_site, normalize, resolve

_UNMISTAKABLE = 16  # characters; a shorter secret may be a word, so it is hidden only by its name
_AROUND = r"[^\s\"'<>]"
_WITH_HIDDEN = re.compile(rf"(?<!{_AROUND}){_AROUND}*?={HIDDEN}{_AROUND}*+".encode())
_UNQUOTED = re.compile(r"^(?:href|src)=", re.I)


class Tokens:
    """Answers are masked as they arrive, and the normal form of a link drops a masked parameter.

    So the rest of the crawl sees plain addresses. Only `dressed` knows which of them had secrets.
    """

    def __init__(self, url: str, ignored: tuple[str, ...]) -> None:
        self.pairs = secret_pairs(url)
        self._ignored = ignored
        self._site_url = url
        self._carriers: set[str] = set()
        self._masks: dict[str, str] = {}
        for pair in self.pairs:
            name, _, value = pair.partition("=")
            secret, mask = (
                (value, HIDDEN) if len(value) >= _UNMISTAKABLE else (pair, f"{name}={HIDDEN}")
            )
            self._masks |= {secret: mask, unquote(secret): mask}
            for spelling in (secret, unquote(secret)):  # as a part of another address
                self._masks.setdefault(quote(spelling, safe=""), quote(mask, safe=""))
        spellings = "|".join(map(re.escape, sorted(self._masks, key=len, reverse=True)))
        self._secret = re.compile(rf"(?:{spellings})(?![0-9A-Za-z])")

    def plain(self, url: str) -> str:
        """An address that the user gave, without the secrets."""
        if not self.pairs or (masked := self._mask(url)) == url:
            return url
        self._carriers.add(plain := normalize(masked, self._ignored) or masked)
        return plain

    def dressed(self, url: str) -> str:
        """The address to send."""
        if url not in self._carriers or not is_same_site(self._site_url, url):
            return url
        return f"{url}{'&' if '?' in url else '?'}{'&'.join(self.pairs)}"

    def masked(self, answer: Answer) -> Answer:
        if not self.pairs:
            return answer
        headers = {name: self._mask(value) for name, value in answer.headers.items()}
        body = self._mask(answer.body.decode("latin-1")).encode("latin-1")
        return replace(answer, headers=headers, body=body)

    def learn(self, answer: Answer) -> None:
        """Note which of a masked answer's addresses had the secrets."""
        if not self.pairs:
            return
        found = _WITH_HIDDEN.findall(answer.rendered or answer.body)
        hrefs = [_UNQUOTED.sub("", html.unescape(href.decode(errors="replace"))) for href in found]
        if (location := answer.location) and HIDDEN in location:
            hrefs.append(location)
        elif location and resolve(answer.url, location, ignored=self._ignored) == answer.url:
            self._carriers.discard(answer.url)  # the secrets have been traded for a cookie
        urls = (resolve(answer.url, href, ignored=self._ignored) for href in hrefs)
        self._carriers.update(filter(None, urls))

    def _mask(self, text: str) -> str:
        return self._secret.sub(lambda match: self._masks[match[0]], text)
