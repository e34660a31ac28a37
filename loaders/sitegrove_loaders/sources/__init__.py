"""Sites on disk: mirrors, archives and other crawlers' files."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import Origin, Progress, Response, Scope, Sink
from sitegrove_loaders.sources.options import SourceOptions, SourceSite
from sitegrove_loaders.urls import normalize

__all__ = ["SourceOptions", "SourceSite", "list_sites", "read_source", "seed_urls"]


def read_source(
    paths: Sequence[Path], options: SourceOptions, pool: ParsePool, sink: Sink, progress: Progress
) -> Origin:
    """Give the records of one site to `sink`."""
    folder = Path(paths[0])
    if not folder.is_dir():
        raise SourceError(f"{folder} is no folder.")
    base = (normalize(options.base_url or "http://mirror.invalid/") or "").rstrip("/") + "/"
    files = sorted(folder.rglob("*.htm*"))[: options.max_pages]
    responses = (
        Response(normalize(base + quote(f.relative_to(folder).as_posix())) or "", f.read_bytes())
        for f in files
        if f.is_file()
    )
    for record in pool.map(responses):
        sink(record)
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return Origin("mirror", str(folder), base + "index.html", Scope(base), now)


def list_sites(paths: Sequence[Path]) -> list[SourceSite]:
    """The sites that the files hold, largest first."""
    return []


def seed_urls(paths: Sequence[Path]) -> list[str] | None:
    """The addresses to crawl, if the files are sitemaps or lists of URLs."""
    return None
