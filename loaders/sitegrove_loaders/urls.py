"""The normal form of an address, and the scope of a site."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from ada_url import join_url

from sitegrove_loaders.records import Scope

# Neo4j's index keys end near 8 kB, and a key holds the site's name too.
MAX_URL_LENGTH = 4000
# Stands for a secret in what a crawl keeps. A parameter with this value is dropped.
HIDDEN = "SITEGROVE-HIDDEN"
# An address has no fragment, so the page that a script shows at `/#/shop` is `/?hash-route=/shop`.
ROUTE = "hash-route="

_MOST_ROOTED = 1 << 14
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
# A stray percent sign just before an escape would form a new escape with what that stands for.
_ESCAPE = re.compile(r"%[0-9A-Fa-f]{2}|%(?=[0-9A-Fa-f]?%)")
_CREDENTIALS = re.compile(r"^(https?://)[^/]*@")
_USER_FOLDER = re.compile(r"/~[\w.-]+(?=/|$)")
_PORT = re.compile(r":\d+$")
_OUTER_SPACE = "".join(map(chr, range(33)))
_STEPS_UP = re.compile(r"(?:\.\./)*(?=[^\x00-\x20?/\\])")  # that a relative path opens with
_TOKEN = r"(?=[\w-]*[a-z])(?=[\w-]*\d)(?:[a-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8})"
_IS_TOKEN = re.compile(_TOKEN, re.I)
_LONG_RUN = re.compile(r"[A-Za-z0-9]{16,}")
_SESSION = (
    r"(?:jsessionid|phpsessid|aspsessionid\w*|asp\.net_sessionid|cgisessid|cfid|cftoken|oscsid"
    r"|zenid)=[^/;&]*"
)
# These names also select content, as any other with a random value may. Only the server can tell.
_NAMED_LIKE_A_SESSION = re.compile(
    rf"(?<=[?&;])(?:(?:sid|session)={_TOKEN}(?:\.\w+)?|s=[\da-f]{{32}}"
    r"|sess(?:ion)?[_-]?id=(?=[\w.-]*\d)[\w.-]{8,})(?:[&;]|$)",
    re.I,
)
_VALUED_LIKE_A_SESSION = re.compile(
    rf"(?<=[?&;])[\w.-]+(?<![^s]id)(?<!\bid)={_TOKEN}(?:[&;]|$)", re.I
)
_PATH_SESSION = re.compile(
    rf";(?:{_SESSION}|(?:sid|sess(?:ion)?[_-]?id|session)=[^/;]*)(?=[/;]|$)|/\((?:[a-z]\([\w-]+\))*s\(\w{{24}}\)\)(?=/)",
    re.I,
)
_QUERY_SESSION = re.compile(rf"(?<![^&;])(?:{_SESSION})(?:;|(?=&)|$)|;(?:{_SESSION})(?=&|$)", re.I)
_TRACKING = re.compile(
    r"(?:utm_\w*|[dgy]clid|fbclid|msclkid|twclid|[gw]braid|srsltid|mc_[ce]id|_g[al])(?:=|$)", re.I
)
_PAGE_SUFFIX = re.compile(r"\.(?:s?html?|xhtml|php\d?|aspx?|jsp|cfm)$", re.I)
_INDEX_FILE = re.compile(rf"/(?:index|default){_PAGE_SUFFIX.pattern}", re.I)


def resolve(
    base: str, href: str, encoding: str = "utf-8", ignored: tuple[str, ...] = ()
) -> str | None:
    """The normal form of `href` on a page at `base`, or None if it is no http(s) address.

    The form is the URL Standard's, without fragment, credentials, session ids, tracking
    parameters and the `ignored` ones, and with one spelling of each escape.
    """
    # Pages share most of their links, so each cache is keyed on as little as will do.
    start, rest = _read_href(href, encoding)
    return _join(rest if start is None else _starting_point(base, start), rest, ignored)


def resolver(base: str, encoding: str, ignored: tuple[str, ...]) -> Callable[[str], str | None]:
    """`resolve` for the links of one page. A host's pages share those that start at its top."""
    rooted = _rooted_links(_starting_point(base, "/"), encoding, ignored)

    def resolve_link(href: str) -> str | None:
        if url := rooted.get(href):
            return url
        start, rest = _read_href(href, encoding)
        url = _join(rest if start is None else _starting_point(base, start), rest, ignored)
        if start in (None, "/"):
            if len(rooted) >= _MOST_ROOTED:
                rooted.clear()
            rooted[href] = url
        return url

    return resolve_link


@lru_cache(maxsize=4)
def _rooted_links(top: str, encoding: str, ignored: tuple[str, ...]) -> dict[str, str | None]:
    return {}


@lru_cache(maxsize=1 << 14)
def _read_href(href: str, encoding: str) -> tuple[str | None, str]:
    """Where a link starts, and how it goes on from there. An absolute one starts nowhere.

    >>> [_read_href(href, "utf-8")[0] for href in ("http://a.example", "/a", "../a", "a", "?a")]
    [None, '/', './../', './', '']
    """
    href = href.strip(_OUTER_SPACE)
    if "#" in href:
        href = _without_fragment(href)
    if not href.isascii() and "?" in href and not encoding.startswith("utf"):
        path, _, query = href.partition("?")
        href = f"{path}?{_escape_query(query, encoding)}"
    if href.startswith(("http://", "https://")):
        return None, href
    if href.startswith("/"):
        return "/", href
    if ":" not in href and (steps := _STEPS_UP.match(href)):
        return "./" + steps[0], href[steps.end() :]
    return "", href


@lru_cache(maxsize=1 << 8)
def _starting_point(base: str, start: str) -> str:
    try:
        return str(join_url(base, start)) if start else base
    except ValueError:
        return base


def normalize(url: str, ignored: tuple[str, ...] = ()) -> str | None:
    """The normal form of an absolute address."""
    url = _without_fragment(url.strip())
    return _join(url, url, ignored)


def _without_fragment(href: str) -> str:
    """A space before the fragment belongs to the address, and must not be stripped later."""
    rest, mark, _ = href.partition("#")
    return rest + mark if rest[-1:].isspace() else rest


def _escape_query(query: str, encoding: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return quote(match[0].encode(encoding, "xmlcharrefreplace"), safe="")

    return re.sub(r"[^\x00-\x7f]+", escape, query)


def _respell(match: re.Match[str]) -> str:
    character = chr(int(match[0][1:] or "25", 16))
    return character if character in _UNRESERVED else f"%{ord(character):02X}"


@lru_cache(maxsize=1 << 16)
def _join(base: str, href: str, ignored: tuple[str, ...]) -> str | None:
    try:
        url: str = join_url(base, href)
    except ValueError:  # also for a lone surrogate
        return None
    if not url.startswith(("http://", "https://")):
        return None
    if "@" in url:
        url = _CREDENTIALS.sub(r"\1", url)
    if "%" in url:
        url = _ESCAPE.sub(_respell, url)
    path, _, query = url.partition("#")[0].partition("?")
    if (";" in path or "/(" in path) and (bare := _PATH_SESSION.sub("", path)) != path:
        return _join(base, f"{bare}?{query}", ignored)  # what is left may be a `..` step
    if query:
        query = _QUERY_SESSION.sub("", query)
        query = "&".join(pair for pair in query.split("&") if _selects_content(pair, ignored))
    return f"{path}?{query}" if query else path


def _selects_content(pair: str, ignored: tuple[str, ...]) -> bool:
    if not pair or _TRACKING.match(pair) or pair.endswith(HIDDEN):
        return False
    name = unquote(pair.partition("=")[0]).lower()
    return not any(fnmatchcase(name, pattern.lower()) for pattern in ignored)


def is_token(value: str) -> bool:
    """Whether a value looks drawn at random, and not written for a reader.

    >>> is_token("9f86d081884c7d65"), is_token("summer-sale-2024-part-1"), is_token("20240101")
    (True, False, False)
    """
    return any(map(_IS_TOKEN.fullmatch, (value, *_LONG_RUN.findall(value))))


class Session(NamedTuple):
    """A parameter that may be a session id."""

    name: str
    value: str
    plain: str  # the address without it
    is_named_so: bool


def doubtful_session(url: str) -> Session | None:
    """The parameter of an address that is most like a session id, if any is like one.

    >>> doubtful_session("http://a.example/?sid=9f86d081884c7d65&t=1").plain
    'http://a.example/?t=1'
    """
    if (start := url.find("?")) < 0:
        return None
    named = _NAMED_LIKE_A_SESSION.search(url, start)
    if not (found := named or _VALUED_LIKE_A_SESSION.search(url, start)):
        return None
    name, _, value = found[0].rstrip("&;").partition("=")
    plain = (url[: found.start()] + url[found.end() :]).rstrip("?&;")
    return Session(name, value, plain, bool(named))


def local_part(url: str) -> str:
    """The path and query."""
    return url[url.index("/", 8) :]


def document_of(url: str) -> str:
    """The address that a server knows: without a hash route."""
    return url.partition(ROUTE)[0][:-1] if f"?{ROUTE}" in url or f"&{ROUTE}" in url else url


def browser_address(url: str) -> str:
    """The address that shows a page in a browser: with its hash route."""
    document = document_of(url)
    return url if document == url else f"{document}#{unquote(url.partition(ROUTE)[2])}"


def folder_of(url: str) -> str:
    """The address up to the last slash of its path."""
    path = url.partition("?")[0]
    end = path.rfind("/")
    return path[: end + 1] if end > 7 else f"{path}/"


def host_of(url: str) -> str:
    """The host, with its port unless that is the default."""
    return url.split("/", 3)[2]


def bare_host(url: str) -> str:
    """The same without `www.`."""
    return host_of(url).removeprefix("www.")


def origin_of(url: str) -> str:
    """The scheme, host and port, without a last slash."""
    return url[: url.index("/", 8)]


def user_folder(url: str) -> str:
    """A user's folder at the top of a shared host, such as `/~ada`; or ""."""
    found = _USER_FOLDER.match(url, url.find("/", 8))
    return found[0] if found else ""


def is_same_site(url: str, other: str) -> bool:
    """Whether two addresses differ in no more than their paths, `www.` and a move to https."""
    host, other_host = bare_host(url), bare_host(other)
    if url.startswith("http:") and other.startswith("https:"):  # which may have its own port
        return _PORT.sub("", host) == _PORT.sub("", other_host)
    return host == other_host


def without_index_file(url: str) -> str:
    """`dir/index.html` as `dir/`; any other address as it is."""
    path, mark, query = url.partition("?")
    return _INDEX_FILE.sub("/", path) + mark + query


def without_page_suffix(path: str) -> str:
    """Without `.html`, `.php` or the like."""
    return _PAGE_SUFFIX.sub("", path)


def twin_key(url: str) -> str:
    """Equal for addresses that servers mostly answer alike, so that equal content makes one page.

    It ignores the scheme, an index file, a last slash, escapes and the order of parameters.
    """
    path, _, query = without_index_file(url).partition("://")[2].partition("?")
    if query:
        pairs = (unquote(pair.replace("+", " "), "latin-1") for pair in query.split("&"))
        query = "&".join(sorted(pairs))
    return f"{unquote(path, 'latin-1').rstrip('/')}?{query}"


def spelling_key(url: str) -> str:
    """As `twin_key`, and also without `www.` and letter case, which only some servers ignore."""
    return twin_key(url).lower().removeprefix("www.")


def in_scope(scope: Scope, url: str) -> bool:
    """Whether an address is on the site. Old sites mix http and https, so both count."""
    if not scope.users and "/~" in url and user_folder(url):
        return False
    if url.startswith(scope.prefix):
        return True
    _, _, site_host, folder = scope.prefix.split("/", 3)
    _, _, host, path = url.split("/", 3)
    if host != site_host:
        domain = site_host.removeprefix("www.")
        is_twin = (scope.www or scope.subdomains) and host.removeprefix("www.") == domain
        if not (is_twin or (scope.subdomains and host.endswith(f".{domain}"))):
            return False
    return f"{path}/".startswith(folder)
