"""Which sites a source holds, and which of them is meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from sitegrove_loaders.dates import HALF_A_YEAR, earlier
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import Scope
from sitegrove_loaders.sources.feed import shallow_first
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.urls import (
    bare_host,
    folder_of,
    host_of,
    in_scope,
    normalize,
    origin_of,
    user_folder,
    without_index_file,
)

_NAMES_SHOWN = 5
# A browser also captures players and widgets: a page or two on each of their hosts.
EMBEDDED_PAGES = 2


def typed_folder(text: str, flag: str) -> str:
    """The folder that a user means by a host or a URL, with its last slash."""
    text = text.strip()
    url = normalize(text if "://" in text else f"https://{text}")
    if url is None or text.startswith("/"):
        raise SourceError(f"{flag} {text[:80]!r} is not a web address like https://example.com/.")
    path = without_index_file(url.partition("?")[0])
    return folder_of(path) if path.endswith((".html", ".htm")) else path.rstrip("/") + "/"


def common_folder(urls: Iterable[str]) -> str:
    """The deepest folder above pages of one host, in the scheme of the topmost."""
    top, *others = (url.partition("?")[0].split("/") for url in sorted(urls, key=shallow_first))
    # The last step counts as a folder only where others go on below it, as `docs` and `docs/a`.
    shared = len(top) - (not top[-1] or not others)
    for steps in others:
        shared = min(shared, len(steps) - 1)
        shared = next((n for n in range(3, shared) if steps[n] != top[n]), shared)
    return "/".join([*top[:shared], ""])


def site_key(url: str) -> str:
    """Equal for the addresses of one site: its host without `www.`, and a user's folder on it.

    >>> site_key("http://www.uni.test/~ada/notes/"), site_key("https://uni.test/~/media/a.png")
    ('uni.test/~ada', 'uni.test')
    """
    return bare_host(url) + user_folder(url)


def group_sites(captures: Iterable[tuple[str, str]]) -> list[SourceSite]:
    """The sites among (page URL, time) pairs, largest first."""
    grouped: dict[str, list[tuple[str, str]]] = {}
    for url, time in captures:
        grouped.setdefault(site_key(url), []).append((url, time))
    return sorted(map(_site_of, grouped.values()), key=lambda site: (-site.pages, site.scope))


def _site_of(captures: Sequence[tuple[str, str]]) -> SourceSite:
    """Its scheme and host are those that its topmost page had of late."""
    times = {time for _, time in captures}
    lately = earlier(max(times), HALF_A_YEAR)
    recent = {url for url, time in captures if time >= lately}
    uses = Counter(map(origin_of, recent))
    top = min(
        recent,
        key=lambda url: (shallow_first(url)[:2], -uses[origin_of(url)], url[4] != "s", url),
    )
    urls = {origin_of(top) + url.removeprefix(origin_of(url)) for url, _ in captures}
    scope = max(common_folder(urls), f"{origin_of(top)}{user_folder(top)}/", key=len)
    www = len({host_of(url) for url, _ in captures}) > 1
    return SourceSite(scope, len(urls), min(times - {""}, default=""), max(times), www)


def choose_site(
    sites: Sequence[SourceSite], start: str | None, options: SourceOptions, location: str
) -> tuple[Scope, tuple[str, ...]]:
    """The scope to read, and a note if sites are left out unasked.

    Unless the user chooses, it is the site where the crawl began, or one that holds most pages.
    """
    if not sites:
        when = f" as of {options.as_of}" if options.as_of else ""
        raise SourceError(f"{location} holds no HTML page{when}.")
    # A mirror's folders may be those of a host and of its twin, and hold their users' too.
    by_key = {site_key(site.scope): site for site in reversed(sites)}
    if typed := options.scope or options.base_url:
        wanted = typed_folder(typed, "--scope" if options.scope else "--base-url")
        _, _, host, folder = wanted.split("/", 3)
        exact = (
            s for s in sites if (host_of(s.scope), site_key(s.scope)) == (host, site_key(wanted))
        )
        site = next(exact, by_key.get(site_key(wanted)) or by_key.get(host.removeprefix("www.")))
        if site is None:
            raise SourceError(f"{location} has no page on {host}. It holds {name_sites(sites)}.")
        scheme, _, host, common = site.scope.split("/", 3)
        prefix = f"{scheme}//{host}/{common if common.startswith(folder) else folder}"
        return Scope(prefix, www=site.www, users=bool(user_folder(prefix))), ()

    total = sum(site.pages for site in sites)
    main = by_key.get(site_key(start)) if start else None
    # A crawl that began at the top of a shared host is of that site, however large its users' are.
    rivals = [
        s for s in sites if main and not site_key(s.scope).startswith(f"{site_key(main.scope)}/")
    ]
    if main is None or not (
        2 * main.pages >= sum(site.pages for site in rivals)
        or all(s.pages <= EMBEDDED_PAGES for s in rivals if s is not main)
    ):
        main = sites[0]
        if 3 * main.pages < 2 * total:
            raise SourceError(
                f"{location} holds {len(sites):,} sites: {name_sites(sites)}. Choose one with "
                "--scope, or analyse all with `sitegrove batch`."
            )
    others = [site for site in sites if site is not main]
    notes = (f"The source also holds {name_sites(others)}. --scope chooses among them.",)
    scope = Scope(main.scope, www=main.www, users=bool(user_folder(main.scope)))
    return scope, notes if others else ()


def is_top(scope: Scope, url: str) -> bool:
    """Whether an address is that of a site's top folder."""
    top, path = (
        without_index_file(address).partition("://")[2].removeprefix("www.").rstrip("/")
        for address in (scope.prefix, url)
    )
    return path == top


def choose_root(
    scope: Scope, pages: Collection[str], redirects: Mapping[str, str], start: str | None
) -> str:
    """The home page: at the top folder, or where that redirects, or where the crawl began."""
    top = scope.prefix.partition("://")[2].rstrip("/")

    if homes := sorted(
        (url for url in pages if is_top(scope, url)),
        key=lambda url: (url != scope.prefix, not url.startswith(scope.prefix), url),
    ):
        return homes[0]
    for url in sorted(url for url in redirects if is_top(scope, url)):
        seen = set()
        while url in redirects and url not in seen:
            seen.add(url)
            url = redirects[url]
        if url in pages:
            return url
    if (
        start
        and start in pages
        and in_scope(scope, start)
        and start.count("/") <= top.count("/") + 3
    ):
        return start
    return min(pages, key=shallow_first)


def name_sites(sites: Sequence[SourceSite]) -> str:
    """Some sites and their sizes, in a few words."""
    return describe([f"{site.scope} ({counted(site.pages, 'page')})" for site in sites])


def describe(names: Sequence[str]) -> str:
    """A list of names in a few words."""
    more = len(names) - _NAMES_SHOWN
    shown = ", ".join(names[:_NAMES_SHOWN]).encode(errors="replace").decode()  # a path may be bytes
    return shown + (f" and {more:,} more" if more > 0 else "")
