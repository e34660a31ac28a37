"""One host's saved files as records: pages, sitemaps, and what their links lead to."""

from __future__ import annotations

import html
import os
import re
from collections import deque
from collections.abc import Collection, Iterator
from dataclasses import replace
from urllib.parse import unquote

from sitegrove_loaders.media import status_text
from sitegrove_loaders.records import MAX_PAGE_BYTES, Miss, Redirect, Response, Saved, Scope, State
from sitegrove_loaders.sitemaps import MAX_SITEMAP_BYTES
from sitegrove_loaders.sources.feed import Feed, is_named_sitemap
from sitegrove_loaders.sources.mirror import names
from sitegrove_loaders.sources.mirror.copy import HEAD_BYTES, Copy
from sitegrove_loaders.sources.sites import describe
from sitegrove_loaders.urls import MAX_URL_LENGTH, in_scope, normalize, resolve, twin_key

_RELATIVE_HREF = re.compile(rb"href=[\"']?([^\"'#?/\s>:][^\"'\s>:]{0,500})[\"'\s>]", re.I)
_ERROR_TITLE = re.compile(rb"<title>\s*(?:error\s*)?([45]\d\d)\b|<title>[^<]{0,80}not found", re.I)


class CopyReader:
    """One reading of a copy."""

    def __init__(self, copy: Copy, feed: Feed) -> None:
        self.pages: dict[str, str] = {}  # the URL of each file that gave a page
        self._copy, self._feed = copy, feed
        self._finder = names.FileFinder(copy.files)
        self._page_files = dict.fromkeys(filter(copy.is_page, copy.files))
        self._outcomes: dict[str, str] = {}  # the URL of each page file, page or not
        self._logged: dict[str, Miss] = {}  # by file name without its suffix
        home = self._finder.find("")
        self._noted = bool(home and names.mirrored_from(copy.read(home, HEAD_BYTES), "http"))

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
                    yield replace(loaded[0], saved=Saved(describe([files[url]])))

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
        if miss := self._lost(name, url, body) if noted else self._failure(name, url, body):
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

    def _lost(self, name: str, url: str, body: bytes) -> Miss | None:
        """Where a redirect and its target get one file name, HTTrack may keep only the redirect."""
        target = (href := names.moved_to(body)) and resolve(url, href)
        if target and self._file_at(target) == name:
            return Miss(url, State.NOT_FETCHED, "HTTrack saved a redirect in its place")
        return None

    def _failure(self, name: str, url: str, body: bytes) -> Miss | None:
        """HTTrack puts its note in every page but the server's error pages."""
        if name in self._logged:
            return self._logged[name]
        if self._noted and (title := _ERROR_TITLE.search(body, 0, HEAD_BYTES)):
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
            for listed in self._feed.sitemap_pages(content, self._copy.base + names.href_of(name)):
                if in_scope(scope, listed.url):
                    self._feed.add(listed)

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
