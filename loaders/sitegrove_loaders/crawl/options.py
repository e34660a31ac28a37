"""The user's say in a crawl. The command line imports this, so it stays light."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, get_args

from sitegrove_loaders.errors import SitegroveError

Order = Literal["breadth", "depth", "topics"]
ORDERS: tuple[Order, ...] = get_args(Order)
MAX_CONCURRENCY = 128
_MAX_SECONDS = 365 * 86_400

_TOKEN = r"[!#$%&'*+.^_`|~0-9A-Za-z-]+"
_TEXT = r"[^\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]*"
_HEADER = re.compile(rf"{_TOKEN}:{_TEXT}")
_COOKIE = re.compile(rf"[^\x00-\x20\x7f=;\ud800-\udfff]+={_TEXT}")
_PROXY = re.compile(
    r"(?:https?://)?(?:[^\s/?#]*@)?(?:[a-z0-9_][\w.-]*|\[[0-9a-f:.]+\])(?::\d{1,5})?/?", re.I | re.A
)
_PATTERNS = ("include", "exclude", "allow")
_JOINERS = {**dict.fromkeys(_PATTERNS, ""), "headers": ": ", "cookies": "="}
_FRAMING_HEADERS = ("content-length", "transfer-encoding")


@dataclass(frozen=True, slots=True, kw_only=True)
class CrawlOptions:
    """Each field is a flag of `sitegrove analyze`. No message and no repr shows a secret."""

    max_pages: int = 250_000
    max_depth: int | None = None  # links from the start page
    max_time: float | None = None  # seconds; 0 analyses what an unfinished crawl has saved
    timeout: float = 20.0  # seconds for one whole response
    delay: float = 0.2  # seconds between the starts of two requests
    concurrency: int = 4  # requests in flight
    include: tuple[str, ...] = ()  # regular expressions, searched for in the whole URL
    exclude: tuple[str, ...] = ()
    allow: tuple[str, ...] = ()  # fetched although they seem to act, or to lie in a trap
    subdomains: bool = False
    # Not the release's number: a journal is only replayed for the user agent that it was given to.
    user_agent: str = "sitegrove/1.0 (site structure analysis)"
    headers: tuple[str, ...] = field(default=(), repr=False)  # each "Name: value"
    cookies: tuple[str, ...] = field(default=(), repr=False)  # each "name=value", or "a=1; b=2"
    auth: str | None = field(default=None, repr=False)  # "user:password"
    proxy: str | None = field(default=None, repr=False)  # default: HTTP_PROXY and HTTPS_PROXY
    ca_bundle: str | None = None  # a PEM file of the authorities to trust
    ignore_robots: bool = False
    render: bool = False
    order: Order = "breadth"

    def __post_init__(self) -> None:
        for name, joiner in _JOINERS.items():
            object.__setattr__(self, name, _as_strings(getattr(self, name), joiner))
        object.__setattr__(self, "order", str(self.order).lower())
        if self.ca_bundle is not None:
            object.__setattr__(self, "ca_bundle", os.path.expanduser(self.ca_bundle))
        self._check_numbers()
        self._check_texts()

    @property
    def has_login(self) -> bool:
        """Any header but one that negotiates content may be a key."""
        keys = (header for header in self.headers if not header.lower().startswith("accept"))
        return bool(self.cookies or self.auth or any(keys))

    def _check_numbers(self) -> None:
        _check_range("--max-pages", self.max_pages, 1, math.inf)
        _check_range("--max-depth", self.max_depth or 0, 0, math.inf)
        _check_range("--max-time", self.max_time or 0, 0, _MAX_SECONDS)
        _check_range("--timeout", self.timeout, 0.001, 86_400)
        _check_range("--delay", self.delay, 0, 86_400)
        _check_range("--concurrency", self.concurrency, 1, MAX_CONCURRENCY)

    def _check_texts(self) -> None:
        if self.order not in ORDERS:
            raise SitegroveError(f"--order is one of {', '.join(ORDERS)}, not {self.order!r}.")
        for name in _PATTERNS:
            for pattern in getattr(self, name):
                try:
                    re.compile(pattern)
                except (re.error, OverflowError) as error:
                    raise SitegroveError(
                        f"--{name} takes a regular expression, such as '\\.pdf$' or '/tag/', "
                        f"and {pattern!r} is none: {error}."
                    ) from None
        if not self.user_agent.strip() or not re.fullmatch(_TEXT, self.user_agent):
            raise SitegroveError("--user-agent must be one line of text.")
        for header in self.headers:
            if not _HEADER.fullmatch(header):
                raise SitegroveError("A header must be one line, written as 'Name: value'.")
            if (name := header.partition(":")[0]).lower() in _FRAMING_HEADERS:
                raise SitegroveError(f"The header {name} cannot be set: a crawl sends no body.")
        if not all(_COOKIE.fullmatch(cookie) for cookie in self.cookies):
            raise SitegroveError("A cookie must be one line, written as 'name=value'.")
        if self.auth is not None and not re.fullmatch(f"{_TEXT}:{_TEXT}", self.auth):
            raise SitegroveError("--auth must be written as 'user:password'.")
        if self.proxy is not None and not is_proxy(self.proxy):
            raise SitegroveError("--proxy must be written as 'http://[user:password@]host:port'.")
        if self.ca_bundle is not None and not os.path.isfile(self.ca_bundle):
            raise SitegroveError(f"--ca-bundle names no file: {self.ca_bundle}")


def crawl_options(given: CrawlOptions | Mapping[str, Any] | None) -> CrawlOptions:
    """Python callers may also name the options in a dictionary."""
    if given is None or isinstance(given, CrawlOptions):
        return given or CrawlOptions()
    if not isinstance(given, Mapping):
        raise SitegroveError(f"crawl takes CrawlOptions or a dict, not {type(given).__name__}.")
    names = [option.name for option in fields(CrawlOptions)]
    if unknown := [name for name in given if name not in names]:
        raise SitegroveError(f"crawl has no option {unknown[0]!r}. It has {', '.join(names)}.")
    return CrawlOptions(**given)


def is_proxy(text: str) -> bool:
    """Whether a text is the address of an HTTP or HTTPS proxy."""
    return bool(_PROXY.fullmatch(text))


def _as_strings(value: object, joiner: str) -> tuple[str, ...]:
    """Python callers also pass one string, a list or a dictionary."""
    if isinstance(value, Mapping):
        return tuple(f"{name}{joiner}{text}" for name, text in value.items())
    if isinstance(value, list | tuple | set | frozenset):
        return tuple(str(text) for text in value)
    return () if value is None else (str(value),)


def _check_range(flag: str, value: float, least: float, most: float) -> None:
    if not (isinstance(value, int | float) and least <= value <= most):
        bounds = f"at least {least}" if most == math.inf else f"from {least} to {most:,}"
        raise SitegroveError(f"{flag} must be {bounds}, not {value!r}.")
