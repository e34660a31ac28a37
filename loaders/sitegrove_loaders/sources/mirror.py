"""A folder of saved pages: a site's own files, or a copy by wget or HTTrack."""

from __future__ import annotations

import html
import os
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.media import looks_like_html, status_text
from sitegrove_loaders.records import (
    MAX_PAGE_BYTES,
    Listed,
    Miss,
    Origin,
    Redirect,
    Response,
    Scope,
    State,
)
from sitegrove_loaders.sitemaps import MAX_SITEMAP_BYTES
from sitegrove_loaders.sources import mirror_names as names
from sitegrove_loaders.sources.dates import now
from sitegrove_loaders.sources.feed import (
    Feed,
    is_named_sitemap,
    shallow_first,
)
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.sources.sites import (
    choose_root,
    choose_site,
    common_folder,
    describe,
    typed_folder,
)
from sitegrove_loaders.urls import (
    MAX_URL_LENGTH,
    host_of,
    in_scope,
    normalize,
    resolve,
    twin_key,
    without_index_file,
)

_HTTRACK_LOG = "hts-cache/new.txt"
_HEAD_BYTES = 1 << 16
_SELF_ADDRESS = re.compile(
    rb"<(?:link|meta)(?=[^<>]{0,500}(?:canonical|og:url))[^<>]{0,500}?"
    rb"(?:href|content)=[\"']?(https?://[^\"'\s>]+)",
    re.I,
)
_RELATIVE_HREF = re.compile(rb"href=[\"']?([^\"'#?/\s>:][^\"'\s>:]{0,500})[\"'\s>]", re.I)
_ERROR_TITLE = re.compile(rb"<title>\s*(?:error\s*)?([45]\d\d)\b|<title>[^<]{0,80}not found", re.I)


@dataclass(frozen=True, slots=True)
class _Copy:
    """The folder that stands for one address, and the files in it."""

    folder: Path
    files: Sequence[str]
    base: str

    def read(self, name: str, size: int) -> bytes:
        with suppress(OSError), (self.folder / name).open("rb") as file:
            return file.read(size)
        return b""

    def is_page(self, name: str) -> bool:
        if names.is_page_name(name) or not names.may_be_page(name):
            return names.is_page_name(name)
        start = self.read(name, 2048)
        return names.is_page_start(name, start, looks_like_html(start))

    def href(self, url: str) -> str | None:
        """An address relative to the folder, if it lies inside."""
        inside = in_scope(Scope(self.base), url)
        return url.partition("://")[2][len(self.base.partition("://")[2]) :] if inside else None

    def site(self) -> SourceSite:
        return SourceSite(self.base, sum(map(self.is_page, self.files)), "", "")


class Mirror:
    """A mirror folder, or the folder above one or more that are named for their hosts."""

    def __init__(self, folder: Path, files: Sequence[str]) -> None:
        self._folder, self._files = folder, files
        self._httrack = "hts-log.txt" in files or any(f.startswith("hts-cache/") for f in files)

    def sites(self, as_of: str | None = None) -> list[SourceSite]:
        """The hosts that have pages here, largest first."""
        sites = [copy.site() for copy in self._host_copies() or [self._whole(None)]]
        return sorted((s for s in sites if s.pages), key=lambda s: (-s.pages, s.scope))

    def read(self, options: SourceOptions, feed: Feed) -> Origin:
        """Give one site's records to the feed."""
        if options.as_of:
            raise SourceError(f"{self._folder} is a mirror, with one state: leave out --as-of.")
        copy, scope, notes = self._choose(options)
        reader = _Reader(copy, feed)
        if self._httrack and _HTTRACK_LOG in self._files:
            reader.read_log(_Copy(self._folder, (), "").read(_HTTRACK_LOG, 1 << 28))
        reader.read_pages(scope)
        if not reader.pages:
            raise SourceError(f"{self._folder} holds no HTML page that can be read.")
        reader.read_sitemaps(scope)
        tops = (
            {name.partition("/")[0] for name in self._files} if copy.folder != self._folder else ()
        )
        reader.explain_links(tops)
        pages = set(reader.pages.values())
        scope = Scope(max(scope.prefix, common_folder(pages), key=len))
        if host_of(copy.base).endswith(".invalid"):
            notes += (f"The site's address is unknown, so {copy.base} stands in: see --base-url.",)
        root = choose_root(scope, pages, {}, None)
        return Origin(
            "mirror", describe([str(self._folder)]), root, scope, now(), feed.partial, notes=notes
        )

    def _choose(self, options: SourceOptions) -> tuple[_Copy, Scope, tuple[str, ...]]:
        base = typed_folder(options.base_url, "--base-url") if options.base_url else None
        copies = self._host_copies()
        hosts = {host_of(copy.base): copy for copy in copies}
        if base and host_of(base) in hosts:
            copy = hosts[host_of(base)]
            copy = replace(copy, base="/".join([*base.split("/")[:3], ""]))
            scope, notes = Scope(base), tuple[str, ...]()
        elif copies and (self._httrack or not base):
            chosen = replace(options, base_url=None)
            scope, notes = choose_site(self.sites(), None, chosen, str(self._folder))
            copy = hosts[host_of(scope.prefix)]
            if not base:
                return copy, scope, notes
            copy, scope = replace(copy, base=base), Scope(base)
        else:
            copy = self._whole(base)
            scope, notes = Scope(copy.base), ()
        if options.scope:
            site = SourceSite(scope.prefix, copy.site().pages, "", "")
            scope, notes = choose_site([site], None, options, str(self._folder))
        return copy, scope, notes

    def _whole(self, base: str | None) -> _Copy:
        copy = _Copy(self._folder, self._files, base or "")
        return copy if base else replace(copy, base=_find_address(copy))

    def _host_copies(self) -> list[_Copy]:
        """The folders named for hosts, unless pages lie beside them."""
        groups: dict[str, list[str]] = {}
        for name in self._files:
            top, slash, rest = name.partition("/")
            if slash and names.host_in(top):
                groups.setdefault(top, []).append(rest)
            elif names.is_page_name(name) and not self._httrack:
                return []
        copies = [_Copy(self._folder / top, files, "") for top, files in groups.items()]
        return [replace(copy, base=_find_address(copy, by_name=True)) for copy in copies]


def _find_address(copy: _Copy, by_name: bool = False) -> str:
    """The address of a folder: from what its top pages say, from its name, or made up."""
    folder = Path(os.path.abspath(copy.folder)).name
    host = names.host_in(folder)
    tops = sorted(
        filter(names.is_page_name, copy.files), key=lambda name: shallow_first(f"/{name}")
    )
    starts = {name: copy.read(name, _HEAD_BYTES) for name in tops[:3]}
    secure = bool(host and (":" not in host or host.endswith("443")))
    if host and secure and any(f"http://{host}/".encode() in s for s in starts.values()):
        secure = any(f"https://{host}/".encode() in start for start in starts.values())
    scheme = "https" if secure else "http"
    if host and (named := normalize(f"{scheme}://{host}/")):
        return named
    for name, start in {} if by_name else starts.items():
        noted = names.mirrored_from(start, scheme)
        own = _SELF_ADDRESS.search(start)
        url = noted or (own and normalize(html.unescape(own[1].decode(errors="replace"))))
        if url:
            url, href = without_index_file(url), without_index_file("/" + names.href_of(name))
            if href == "/" and "?" not in url:
                return typed_folder(url, "The home page's address")
            if url.endswith(href) and url[: -len(href)].count("/") >= 2:
                return url[: -len(href)] + "/"
    label = re.sub("[^a-z0-9]+", "-", folder.lower())[:60].strip("-")
    return f"http://{label or 'site'}.invalid/"


class _Reader:
    """One reading of a copy."""

    def __init__(self, copy: _Copy, feed: Feed) -> None:
        self.pages: dict[str, str] = {}  # the URL of each file that gave a page
        self._copy, self._feed = copy, feed
        self._finder = names.FileFinder(copy.files)
        self._page_files = dict.fromkeys(filter(copy.is_page, copy.files))
        self._outcomes: dict[str, str] = {}  # the URL of each page file, page or not
        self._logged: dict[str, Miss] = {}  # by file name without its suffix
        home = self._finder.find("")
        self._noted = bool(home and names.mirrored_from(copy.read(home, _HEAD_BYTES), "http"))

    def read_log(self, log: bytes) -> None:
        """Take the failures from HTTrack's log, since it saves error pages like any other."""
        for line in log.decode(errors="replace").splitlines():
            cells = line.split("\t")
            url = self._feed.address(cells[7]) if len(cells) > 8 else None
            if url and re.fullmatch(r"[45]\d\d", cells[3]) and (href := self._copy.href(url)):
                miss = Miss(url, State.FAILED, status_text(int(cells[3])), int(cells[3]))
                stem = os.path.splitext(href.partition("?")[0])[0]
                if name := self._finder.find(href) or self._finder.find(stem):
                    self._logged[name] = miss

    def read_pages(self, scope: Scope) -> None:
        """Parse each page file, under the address that it was saved from."""
        files: dict[str, str] = {}
        for name in sorted(self._page_files, key=len):  # a name without a session id comes first
            url = self._feed.address(self._copy.base + names.href_of(name))
            if url and len(url) <= MAX_URL_LENGTH and in_scope(scope, url):
                files.setdefault(url, name)
                self._outcomes[name] = url
        waiting: deque[tuple[str, str]] = deque()

        def responses() -> Iterator[Response]:
            for url in sorted(self._feed.within_cap(files)):
                if loaded := self._load(files[url], url):
                    waiting.append((files[url], loaded[1]))
                    yield loaded[0]

        for record in self._feed.parse(responses()):
            name, url = waiting.popleft()
            saved_as = self._outcomes[name]
            if url != saved_as:
                self._feed.add(Redirect(saved_as, url))
            self._feed.add(record if url == record.url else replace(record, url=url))
            self._outcomes[name] = url
            if not isinstance(record, Miss):
                self.pages[name] = url

    def _load(self, name: str, url: str) -> tuple[Response, str] | None:
        """A file's response, at the address that its links start from, and the page's own."""
        try:
            with (self._copy.folder / name).open("rb") as file:
                fits = os.fstat(file.fileno()).st_size <= MAX_PAGE_BYTES
                body = file.read() if fits else None
        except OSError as error:
            self._feed.add(Miss(url, State.FAILED, f"cannot be read: {error.strerror}"))
            return None
        if body is None:
            self._feed.add(Miss(url, State.FAILED, f"larger than {MAX_PAGE_BYTES >> 20} MiB"))
            return None
        noted = names.mirrored_from(body, url.partition(":")[0]) if b"HTTrack" in body else None
        if not noted and (miss := self._failure(name, url, body)):
            self._outcomes[name] = miss.url
            self._feed.add(miss)
            return None
        noted = noted and self._feed.address(url.partition(":")[0] + noted[noted.index(":") :])
        if noted and twin_key(noted) != twin_key(url) and self._copy.href(noted) is not None:
            return Response(url, body), noted
        if not names.is_page_name(name) and "?" not in url:
            if re.search(r"\.\d$", name) and (self._copy.folder / name[:-2]).is_dir():
                url = url[:-2]  # wget numbers a page whose name a folder has taken
            if self._links_found(body, f"{url}/") > self._links_found(body, url):
                url += "/"  # wget saves a redirect to `sub/` as the file `sub`
        return Response(url, body), url

    def _failure(self, name: str, url: str, body: bytes) -> Miss | None:
        """HTTrack puts its note in every page but the server's error pages."""
        if name in self._logged:
            return self._logged[name]
        if self._noted and (title := _ERROR_TITLE.search(body, 0, _HEAD_BYTES)):
            status = int(title[1] or 404)
            return Miss(url, State.FAILED, status_text(status), status)
        return None

    def _links_found(self, body: bytes, base: str) -> int:
        hrefs = {html.unescape(h.decode(errors="replace")) for h in _RELATIVE_HREF.findall(body)}
        urls = (resolve(base, href) for href in sorted(hrefs)[:50])
        return sum(url is not None and self._file_at(url) is not None for url in urls)

    def _file_at(self, url: str) -> str | None:
        href = self._copy.href(url)
        return None if href is None else self._finder.find(href)

    def read_sitemaps(self, scope: Scope) -> None:
        """Mark what the sitemaps in the folder list."""
        for name in filter(is_named_sitemap, self._copy.files):
            content = self._copy.read(name, MAX_SITEMAP_BYTES + 1)
            for url in self._feed.sitemap_pages(content, self._copy.base + names.href_of(name)):
                if in_scope(scope, url):
                    self._feed.add(Listed(url))

    def explain_links(self, beside: Collection[str]) -> None:
        """Say what each linked address is, where that is not plain from the pages' own.

        A converted link to another host climbs out to that host's folder, `beside` this one.
        """
        known = {twin_key(url) for url in self._outcomes.values()}
        pages = {twin_key(url) for url in self.pages.values()}
        outcomes = set(self._outcomes.values())
        for url in sorted(self._feed.linked - outcomes):
            href = self._copy.href(url)
            if href is None or twin_key(url) in pages:
                continue
            if (name := self._finder.find(href)) is None:
                top, slash, rest = href.partition("/")
                host = names.host_in(unquote(top)) if slash else None
                if host and (self._noted or unquote(top) in beside):
                    if target := normalize(f"{url.partition(':')[0]}://{host}/{rest}"):
                        self._feed.add(Redirect(url, target))
                elif "?" in href and self._finder.answers_queries(href):
                    self._feed.add(Miss(url, State.NOT_FETCHED, "not in the source"))
            elif name in self._outcomes:
                self._feed.add(Redirect(url, self._outcomes[name]))
            elif name not in self._page_files and twin_key(url) not in known:
                self._feed.add(Miss(url, State.NOT_HTML, "not HTML"))
