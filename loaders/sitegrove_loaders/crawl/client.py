"""The site's own answers: from the journal if it has them, and else from the network."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace

from ada_url import join_url

from sitegrove_loaders.crawl.answers import Answer, is_html
from sitegrove_loaders.crawl.fetch import Wanted
from sitegrove_loaders.crawl.journal import Journal
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.crawl.polite import PAGE, PoliteClient
from sitegrove_loaders.crawl.routes import Routes
from sitegrove_loaders.crawl.tokens import Tokens
from sitegrove_loaders.records import Miss
from sitegrove_loaders.urls import HIDDEN, document_of, origin_of, resolve


class Client(PoliteClient):
    """Answers each address once, or says why not. Several threads may use it."""

    def __init__(
        self,
        url: str,
        options: CrawlOptions,
        ignored: tuple[str, ...],
        journal: Journal,
        tokens: Tokens,
    ) -> None:
        super().__init__(Routes(url, options), options)
        self.journal = journal
        self.ignored = ignored
        self.render: Callable[[Answer], Answer | Miss] | None = None
        self.replayed: set[str] = set()
        self.unchanged: set[str] = set()
        self.logged_in = options.has_login or bool(tokens.pairs)
        self._tokens = tokens
        # A token may buy a cookie, and no journal keeps those.
        self._never_replayed = url if tokens.pairs else None

    def close(self) -> None:
        self.pace.stop()
        self.routes.close()

    def get(self, url: str, wanted: Wanted = PAGE, live: bool = False) -> Answer | Miss:
        """The answer at an address. With `live`, one that this crawl has saved does not count."""
        if refusal := self.refusal(document_of(url)):
            return replace(refusal, url=url)
        live = live or (url == self._never_replayed and not self.pace.over)
        saved = None if live else self.journal.saved(url)
        if saved and self._serves(saved, wanted):
            self.replayed.add(url)
            self._tokens.learn(saved)
            return saved

        earlier = self.journal.earlier(url)
        validators = _validators(earlier) if earlier and earlier.ok and earlier.whole else {}
        answer = self._ask(url, wanted, validators)
        if isinstance(answer, Answer) and answer.status == 304 and earlier and validators:
            self.unchanged.add(url)
            renewed = {k: v for k, v in answer.headers.items() if not k.startswith("content-")}
            headers = earlier.headers | renewed
            answer = replace(earlier, headers=headers, date=answer.date, rendered=None)
        if isinstance(answer, Answer) and self.render and _is_page(answer, wanted):
            answer = self.render(answer)
        if isinstance(answer, Answer):
            self.journal.add(answer)
            self._tokens.learn(answer)
        return answer

    def _serves(self, saved: Answer, wanted: Wanted) -> bool:
        if self.render and _is_page(saved, wanted):
            return saved.rendered is not None
        return saved.whole or wanted.html_only or not saved.ok

    def _robots_answer(self, url: str) -> Answer | Miss:
        """Each run asks anew, since the rules may have changed."""
        if self.pace.over and (saved := self.journal.saved(url)):
            return saved
        answer = super()._robots_answer(url)
        if isinstance(answer, Answer):
            self.journal.add(answer)
        return answer

    def _ask(self, url: str, wanted: Wanted, headers: Mapping[str, str]) -> Answer | Miss:
        answer = self._send(self._tokens.dressed(document_of(url)), url, wanted, headers)
        # A redirect that only adds a session id leads, in normal form, back to where it began.
        location = answer.location if isinstance(answer, Answer) else None
        if location and resolve(url, location, ignored=self.ignored) == url:
            literal = join_url(url, location).partition("#")[0]
            if literal != url and origin_of(literal) == origin_of(url) and HIDDEN not in literal:
                return self._send(literal, url, wanted, headers)
        return answer

    def _send(
        self, address: str, url: str, wanted: Wanted, headers: Mapping[str, str]
    ) -> Answer | Miss:
        """Ask for one address, and take its answer for that of `url`."""
        answer = self.ask(address, wanted, headers)
        answer = answer if address == url else replace(answer, url=url)
        return self._tokens.masked(answer) if isinstance(answer, Answer) else answer


def _is_page(answer: Answer, wanted: Wanted) -> bool:
    shown = answer.ok and answer.whole and answer.status not in (204, 205)
    return wanted.html_only and shown and is_html(answer.content_type, answer.body)


def _validators(earlier: Answer) -> dict[str, str]:
    names = {"If-None-Match": "etag", "If-Modified-Since": "last-modified"}
    return {ask: earlier.headers[name] for ask, name in names.items() if name in earlier.headers}
