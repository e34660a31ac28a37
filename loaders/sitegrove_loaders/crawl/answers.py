"""What a server said, and what that means for a crawl."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import quote

from sitegrove_loaders.media import HTML_TYPES, REDIRECTS, looks_like_html, media_type, status_text
from sitegrove_loaders.parse.refresh import read_refresh
from sitegrove_loaders.records import Miss, Redirect, Response, State
from sitegrove_loaders.urls import MAX_URL_LENGTH, resolve

SNIFFED_BYTES = 1445  # MIME Sniffing, "resource header"
MAX_REDIRECTS = 20  # as in browsers

# Why an address has no answer.
OUT_OF_TIME = "the crawl ended first"
BARRED = "barred by robots.txt"


@dataclass(frozen=True, slots=True)
class Answer:
    """One HTTP response, with its content codings undone."""

    url: str
    status: int
    headers: dict[str, str]  # names in lower case; each character of a value is one byte
    body: bytes
    date: str  # ISO 8601 in UTC
    whole: bool = True  # false if the body was left unread, or was too large
    rendered: bytes | None = None  # the document in UTF-8, after its scripts have run

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "")

    @property
    def location(self) -> str | None:
        """Where a redirect leads, as written. Browsers escape its raw bytes as they are."""
        location = self.headers.get("location") if self.status in REDIRECTS else None
        return _escape_bytes(location) if location else None

    @property
    def refresh(self) -> tuple[int, str] | None:
        """The seconds and the target of a `Refresh` header."""
        return read_refresh(_escape_bytes(self.headers.get("refresh", "")))

    @property
    def retry_after(self) -> float | None:
        """The seconds that `Retry-After` asks for (RFC 9110, 10.2.3)."""
        text = self.headers.get("retry-after", "")
        if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text):
            return float(text)
        until = _read_date(text)
        # The server's own clock is the one that the date was written by.
        now = _read_date(self.headers.get("date", "")) or datetime.now(UTC)
        return max(0.0, (until - now).total_seconds()) if until else None


def _escape_bytes(value: str) -> str:
    return re.sub(r"[\x80-\xff]+", lambda match: quote(match[0], encoding="latin-1"), value)


def _read_date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def is_html(content_type: str, body: bytes) -> bool:
    """Whether a browser would show this as a web page."""
    name = media_type(content_type)
    if name:
        return name in HTML_TYPES
    return looks_like_html(body)


def interpret(answer: Answer, ignored: tuple[str, ...], limit: int) -> Response | Redirect | Miss:
    """The record that an answer stands for. `limit` is the size at which reading stopped."""
    url, status = answer.url, answer.status
    if location := answer.location:
        target = resolve(url, location, ignored=ignored)
        if target is None:
            return Miss(url, State.FAILED, "redirects to what is no web address", status)
        if len(target) > MAX_URL_LENGTH:
            reason = f"redirects to an address of more than {MAX_URL_LENGTH:,} characters"
            return Miss(url, State.FAILED, reason, status)
        return Redirect(url, target, status)
    if status in REDIRECTS:
        return Miss(url, State.FAILED, f"{status_text(status)} without a Location", status)
    if not answer.ok:
        return Miss(url, State.FAILED, status_text(status), status)
    if status in (204, 205):
        return Miss(url, State.NOT_HTML, status_text(status), status)
    if not is_html(answer.content_type, answer.body):
        return Miss(url, State.NOT_HTML, media_type(answer.content_type) or "unknown type", status)
    if not answer.whole:
        return Miss(url, State.FAILED, f"larger than {limit >> 20} MiB", status)
    robots = answer.headers.get("x-robots-tag", "")
    links = _escape_bytes(answer.headers.get("link", ""))
    body, content_type = answer.body, answer.content_type
    if answer.rendered is not None:
        body, content_type = answer.rendered, "text/html; charset=utf-8"
    return Response(url, body, content_type, answer.date, robots, links)
