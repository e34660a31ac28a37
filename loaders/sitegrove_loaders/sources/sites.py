"""Which sites a source holds, and which of them is meant."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import Scope
from sitegrove_loaders.sources.feed import shallow_first
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.urls import folder_of, host_of, in_scope, normalize, without_index_file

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


def group_sites(captures: Iterable[tuple[str, str]]) -> list[SourceSite]:
    """A site for each host among (page URL, time) pairs, largest first."""
    hosts: dict[str, tuple[set[str], set[str]]] = {}
    for url, time in captures:
        urls, times = hosts.setdefault(host_of(url), (set(), set()))
        urls.add(url)
        times.add(time)
    sites = [
        SourceSite(
            common_folder(urls), len(urls), min(times - {""}, default=""), max(times, default="")
        )
        for urls, times in hosts.values()
    ]
    return sorted(sites, key=lambda site: (-site.pages, site.scope))


def choose_site(
    sites: Sequence[SourceSite], start: str | None, options: SourceOptions, location: str
) -> tuple[Scope, tuple[str, ...]]:
    """The scope to read, and a note if sites are left out unasked.

    Unless the user chooses, it is the site where the crawl began, or one that holds most pages.
    """
    if not sites:
        when = f" as of {options.as_of}" if options.as_of else ""
        raise SourceError(f"{location} holds no HTML page{when}.")
    by_host = {host_of(site.scope): site for site in sites}
    if typed := options.scope or options.base_url:
        wanted = typed_folder(typed, "--scope" if options.scope else "--base-url")
        _, _, host, folder = wanted.split("/", 3)
        spellings = (host, f"www.{host}", host.removeprefix("www."))
        site = next((by_host[name] for name in spellings if name in by_host), None)
        if site is None:
            raise SourceError(f"{location} has no page on {host}. It holds {_named(sites)}.")
        scheme, _, host, common = site.scope.split("/", 3)
        return Scope(f"{scheme}//{host}/{common if common.startswith(folder) else folder}"), ()

    total = sum(site.pages for site in sites)
    main = by_host.get(host_of(start)) if start else None
    if main is None or not (
        2 * main.pages >= total
        or all(s.pages <= min(EMBEDDED_PAGES, main.pages - 1) for s in sites if s is not main)
    ):
        main = sites[0]
        if 3 * main.pages < 2 * total:
            raise SourceError(
                f"{location} holds {len(sites):,} sites: {_named(sites)}. Choose one with "
                "--scope, or analyse all with `sitegrove batch`."
            )
    others = [site for site in sites if site is not main]
    notes = (f"The source also holds {_named(others)}. --scope chooses among them.",)
    return Scope(main.scope), notes if others else ()


def choose_root(
    scope: Scope, pages: Collection[str], redirects: Mapping[str, str], start: str | None
) -> str:
    """The home page: at the top folder, or where that redirects, or where the crawl began."""
    top = scope.prefix.partition("://")[2].rstrip("/")

    def is_top(url: str) -> bool:
        return without_index_file(url).partition("://")[2].rstrip("/") == top

    if homes := sorted(filter(is_top, pages), key=lambda url: (url != scope.prefix, url)):
        return homes[0]
    for url in sorted(filter(is_top, redirects)):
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


def _named(sites: Sequence[SourceSite]) -> str:
    return describe([f"{s.scope} ({s.pages:,} page{'s' * (s.pages != 1)})" for s in sites])


def describe(names: Sequence[str]) -> str:
    """A list of names in a few words."""
    more = len(names) - _NAMES_SHOWN
    shown = ", ".join(names[:_NAMES_SHOWN]).encode(errors="replace").decode()  # a path may be bytes
    return shown + (f" and {more:,} more" if more > 0 else "")
