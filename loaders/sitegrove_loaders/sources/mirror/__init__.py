"""A folder of saved pages: a site's own files, or a copy by wget or HTTrack."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sitegrove_loaders.dates import now
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import Origin, Scope
from sitegrove_loaders.sources.feed import Feed
from sitegrove_loaders.sources.mirror import names
from sitegrove_loaders.sources.mirror.copy import Copy, find_address
from sitegrove_loaders.sources.mirror.reader import CopyReader
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.sources.sites import (
    choose_root,
    choose_site,
    common_folder,
    describe,
    typed_folder,
)
from sitegrove_loaders.urls import host_of

_HTTRACK_LOG = "hts-cache/new.txt"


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
        reader = CopyReader(copy, feed)
        if self._httrack and _HTTRACK_LOG in self._files:
            reader.read_log(Copy(self._folder, (), "").read(_HTTRACK_LOG, 1 << 28))
        scope = replace(scope, users=True)  # whoever copied them wanted them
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

    def _choose(self, options: SourceOptions) -> tuple[Copy, Scope, tuple[str, ...]]:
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

    def _whole(self, base: str | None) -> Copy:
        copy = Copy(self._folder, self._files, base or "")
        return copy if base else replace(copy, base=find_address(copy))

    def _host_copies(self) -> list[Copy]:
        """The folders named for hosts, unless pages lie beside them."""
        groups: dict[str, list[str]] = {}
        for name in self._files:
            top, slash, rest = name.partition("/")
            if slash and names.host_in(top):
                groups.setdefault(top, []).append(rest)
            elif names.is_page_name(name) and not self._httrack:
                return []
        copies = [Copy(self._folder / top, files, "") for top, files in groups.items()]
        return [replace(copy, base=find_address(copy, by_name=True)) for copy in copies]
