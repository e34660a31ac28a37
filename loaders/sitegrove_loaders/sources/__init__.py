"""Sites on disk: mirrors, archives and other crawlers' files. Nothing here uses the network.

Functions import the readers, so that a crawl does not wait for them.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import Origin, Progress, Sink
from sitegrove_loaders.sources.feed import Feed
from sitegrove_loaders.sources.options import SourceOptions, SourceSite

if TYPE_CHECKING:
    from sitegrove_loaders.sources.archive import Archive

__all__ = ["SourceOptions", "SourceSite", "archive_in", "list_sites", "read_source", "seed_urls"]


def read_source(
    paths: Sequence[Path], options: SourceOptions, pool: ParsePool, sink: Sink, progress: Progress
) -> Origin:
    """Give the records of one site to `sink`."""
    from sitegrove_loaders.sources.archive import Archive
    from sitegrove_loaders.sources.recognise import open_source

    if options.max_pages < 1:
        raise SourceError("--max-pages must be at least 1.")
    with _reading():
        source = open_source(paths, options.columns)
        if options.since and not isinstance(source, Archive):
            raise SourceError("The source is no web archive: leave out --since.")
        return source.read(options, Feed(pool, sink, progress, options.max_pages))


def list_sites(
    paths: Sequence[Path], as_of: str | None = None, columns: Mapping[str, str] | None = None
) -> list[SourceSite]:
    """The sites that the files hold, largest first. No page is parsed."""
    from sitegrove_loaders.sources.recognise import open_source

    with _reading():
        return open_source(paths, columns or {}).sites(as_of)


def archive_in(paths: Sequence[Path]) -> Archive | None:
    """The web archive that some files or folders are, if they are one."""
    from sitegrove_loaders.sources.archive import Archive
    from sitegrove_loaders.sources.recognise import open_source

    with _reading():
        source = open_source(paths, {})
    return source if isinstance(source, Archive) else None


def seed_urls(paths: Sequence[Path]) -> list[str] | None:
    """The addresses to crawl if the files are sitemaps or lists of URLs, and else None."""
    from sitegrove_loaders.sources import seeds
    from sitegrove_loaders.sources.recognise import FileKind, kind_of

    readers = {FileKind.SITEMAP: seeds.sitemap_urls, FileKind.URL_LIST: seeds.listed_urls}
    urls: dict[str, None] = {}
    with _reading():
        for path in map(Path, paths):
            kind = kind_of(path) if path.is_file() else None
            if kind is None or kind not in readers:
                return None
            urls |= dict.fromkeys(readers[kind](path))
    if not urls:
        raise SourceError(f"{', '.join(map(str, paths))} lists no address.")
    return list(urls)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.filename is None:  # not one of ours: a full disk under the sink, say
            raise
        raise SourceError(f"Cannot read {error.filename}: {error.strerror}.") from error
