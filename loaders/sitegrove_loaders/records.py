"""What every source yields. Parse workers import this, so it needs only the standard library.

Every URL in a record is in the normal form of `urls.resolve`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import NamedTuple

from sitegrove_loaders.blocks import Blocks

MAX_PAGE_BYTES = 32 << 20  # of HTML, once content codings are undone
LINKS_UNCHECKED = "A folder of files cannot show which links are broken. Crawl the site to check."
_REFUSALS = frozenset({401, 402, 403, 406, 407, 408, 423, 425, 429, 451})  # of this client, for now


class State(StrEnum):
    """Why an address on the site is no page."""

    FAILED = "failed"
    BLOCKED = "blocked"
    NOT_FETCHED = "not_fetched"
    NOT_HTML = "not_html"
    REDIRECTED = "redirected"
    COPY = "copy"  # it shows a page that has another address


class Cause(StrEnum):
    """What lies behind a state, where the HTTP status does not say."""

    NONE = ""
    NOT_FOUND = "not_found"  # failed: a "not found" page, or the answer to any address, with 200
    BOT_CHECK = "bot_check"  # these three are blocked: a wall stood in the page's place
    SIGN_IN = "sign_in"
    MAINTENANCE = "maintenance"
    ACTION = "action"  # not fetched: a request would change something on the site
    TRAP = "trap"  # not fetched: addresses of its kind had stopped bringing anything new


WALLS = (Cause.BOT_CHECK, Cause.SIGN_IN, Cause.MAINTENANCE)


class Region(IntEnum):
    """Where the markup puts a link."""

    CONTENT = 0
    NAVIGATION = 1
    HEADER = 2
    FOOTER = 3
    ASIDE = 4


class Mark:
    """Bits of `Link.marks`. Plain integers, since enum flags are slow to combine."""

    FRAME = 1
    NOFOLLOW = 2
    UP = 4  # rel=up or its access key
    NEXT = 8
    PREVIOUS = 16
    FRAGMENT = 32  # points into the target, not at its top
    IMAGE = 64  # the anchor is an image, and the text its alt
    HEADING = 128  # inside h1 to h6
    PROSE = 256  # amid running text
    CURRENT = 512  # in the branch that a menu shows as open
    LEADS = 1024  # the first link of its list item, row or paragraph


class Link(NamedTuple):
    """One occurrence of a link, with the layout around it. Self-links are kept."""

    url: str
    anchor: str = ""
    marks: int = 0
    region: int = Region.CONTENT
    slot: int = 0  # 32-bit hash of the tags and classes above: equal across a template's pages
    block: int = 0  # numbers the outermost list, or the container, within the page
    depth: int = 0  # list nesting; 0 outside lists
    under: int = -1  # index of the link that leads the enclosing list item
    heading: int = -1  # index of the link in the nearest heading before it


class Crumb(NamedTuple):
    """One step of a breadcrumb trail."""

    name: str
    url: str | None


class Trail(NamedTuple):
    """A candidate breadcrumb trail. The whole site decides which candidate a page keeps."""

    crumbs: tuple[Crumb, ...]
    source: str  # json-ld, microdata, rdfa, visible or selector
    score: float = 1.0  # the chance that this is the trail, judged from the page alone
    slot: int = 0  # equal for the same place in a template

    @property
    def is_sure(self) -> bool:
        """Whether it is more likely the trail than not."""
        return self.score >= 0.5


@dataclass(frozen=True, slots=True)
class Head:
    """What a page says of itself."""

    title: str = ""
    heading: str = ""  # the first h1, else the first lower heading
    description: str = ""
    language: str = ""  # lower-case tag as declared, such as "zh-cn"; may be empty
    canonical: str | None = None
    alternates: tuple[tuple[str, str], ...] = ()  # (hreflang, URL) that search engines read
    noindex: bool = False
    up: str | None = None  # these three come from <link rel>
    previous: str | None = None
    next: str | None = None
    frameset: bool = False
    trails: tuple[Trail, ...] = ()
    noindex_rule: str = ""  # where the noindex stands, and for which robot
    shared_as: str | None = None  # og:url
    amp: str | None = None  # <link rel="amphtml">
    switches: tuple[tuple[str, str], ...] = ()  # (hreflang, URL) of anchors, which they ignore
    h1: str | None = None  # the text or picture of the first h1, or ""; None if it is unknown
    titled: bool = True  # false if `title` is only the heading
    menu_path: tuple[Crumb, ...] = ()  # down to the page's own entry, if a step has no link
    described: bool = True  # false if `description` is only the one for social sites

    @property
    def named_urls(self) -> list[str]:
        """The addresses that the page names outside its links, which a crawl also visits."""
        steps = (c.url for trail in self.trails if trail.source != "visible" for c in trail.crumbs)
        translations = (url for _, url in self.alternates)
        named = (self.up, self.previous, self.next, self.canonical, *translations, *steps)
        return [url for url in named if url]


class Saved(NamedTuple):
    """Where a page lies on disk."""

    file: str = ""  # an archive's name, or a path inside a mirror; empty for a crawl
    offset: int = -1  # of its record in the archive, as a CDX index gives it; -1 if there is none


NOT_SAVED = Saved()


@dataclass(frozen=True, slots=True)
class Response:
    """A successful answer that is HTML, not yet parsed. Content codings are undone."""

    url: str
    body: bytes
    content_type: str = ""
    captured_at: str = ""  # ISO 8601 in UTC; empty if the source does not say
    robots: str = ""  # the X-Robots-Tag header
    link_header: str = ""
    saved: Saved = NOT_SAVED


class Suspicion(NamedTuple):
    """A page looks as if it stood in for another."""

    cause: Cause
    sure: bool  # its title or markup says so, and not just a phrase in its text


class Signs(NamedTuple):
    """What tells real pages from stand-ins and traps, and plain links from those that act."""

    looks: int = 0  # equal for pages that a reader could not tell apart; 0 if it is unknown
    size: int = 0  # characters of text
    suspicion: Suspicion | None = None
    asks_for_password: bool = False
    scripted: tuple[str, ...] = ()  # addresses that a script would confirm, or send by POST
    pictures: tuple[int, ...] = ()  # hashes of their addresses


NO_SIGNS = Signs()


@dataclass(frozen=True, slots=True)
class Page:
    """A parsed page."""

    url: str
    head: Head
    links: tuple[Link, ...] = ()
    lines: tuple[str, ...] = ()  # blocks of text outside menus; the site's template is still in
    refresh: str | None = None  # where a prompt meta refresh leads
    scripts: int = 0  # script elements: a hint when a crawl finds no links
    captured_at: str = ""
    body_hash: int = 0  # CRC-32 of the whole HTML
    saved: Saved = NOT_SAVED
    blocks: Blocks | None = None  # for the main text; None if the source has only `lines`
    published: str = ""  # these two are days as the page states them: 2024-05-31
    modified: str = ""
    signs: Signs = NO_SIGNS


@dataclass(frozen=True, slots=True)
class Redirect:
    """One hop. Without a status it only says that `url` is another address of `target`."""

    url: str
    target: str
    status: int | None = None


@dataclass(frozen=True, slots=True)
class Miss:
    """An address that gave no page, and why."""

    url: str
    state: State
    reason: str
    status: int | None = None
    cause: Cause = Cause.NONE


def is_unjudged(state: State, status: int | None, cause: Cause) -> bool:
    """Whether a page may well be at an address that gave none: it was withheld, or not asked for.

    >>> [is_unjudged(State.FAILED, status, Cause.NONE) for status in (404, 410, 403, 503, None)]
    [False, False, True, True, True]
    """
    if state is State.FAILED:
        refused = status is None or status < 300 or status >= 500 or status in _REFUSALS
        return refused and cause is not Cause.NOT_FOUND
    return state in (State.BLOCKED, State.NOT_FETCHED)


@dataclass(frozen=True, slots=True)
class Listed:
    """An address that a sitemap lists."""

    url: str
    alternates: tuple[tuple[str, str], ...] = ()  # as in `Head`


@dataclass(frozen=True, slots=True)
class Probe:
    """The page that a site gave for a made-up address."""

    url: str
    end: str  # after redirects
    looks: int  # as in `Signs`


@dataclass(frozen=True, slots=True)
class Scope:
    """The addresses that belong to a site: one host and port, one folder. See `urls.in_scope`."""

    prefix: str  # ends with a slash
    subdomains: bool = False
    www: bool = False  # the host's twin with or without `www.` belongs to the site too
    users: bool = True  # so do folders such as `/~ada/`; an archive takes each for a site


@dataclass(frozen=True, slots=True)
class Origin:
    """What a source knows of the site as a whole, once it has been read."""

    kind: str  # crawl, mirror, warc, wacz, screaming-frog or advertools
    location: str  # the URL or file names, without secrets
    root: str  # the home page; if it is no page, the page nearest the top stands in
    scope: Scope
    taken_at: str  # ISO 8601 in UTC, to the second: 2024-05-01T10:00:00Z
    partial: str | None = None  # why pages are missing: a cap, an interruption, a cut file
    robots_ignored: bool = False
    notes: tuple[str, ...] = ()  # sentences for the summary, such as what the source lacks
    blocked: str | None = None  # the wall or outage that kept the run from the site; also partial

    @property
    def checks_links(self) -> bool:
        """Whether a dead link would show. A folder of files does not say what a server answers."""
        return self.kind != "mirror"


@dataclass(frozen=True, slots=True)
class ParseOptions:
    """The user's say in how pages are read. Selectors are CSS or XPath."""

    text_selector: str | None = None
    trail_selector: str | None = None
    ignore_parameters: tuple[str, ...] = ()  # query parameter names; `*` is a wildcard


Record = Page | Redirect | Miss | Listed | Probe
# Takes a source's records in any order, from one thread. The first record of a URL stands.
Sink = Callable[[Record], None]
# Takes a short line about the work under way; each replaces the one before.
Progress = Callable[[str], None]
