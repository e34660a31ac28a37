"""Tells what kind of source some paths are, by their content."""

from __future__ import annotations

import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.media import looks_like_html
from sitegrove_loaders.sitemaps import SITEMAP_ROOT
from sitegrove_loaders.sources.archive import Archive, open_archive
from sitegrove_loaders.sources.archive.containers import Container
from sitegrove_loaders.sources.archive.framing import ARC_START, WARC_START, ZIM_START
from sitegrove_loaders.sources.folders import files_under
from sitegrove_loaders.sources.mirror import Mirror
from sitegrove_loaders.sources.mirror.names import is_page_name
from sitegrove_loaders.sources.other_crawlers.advertools import Advertools
from sitegrove_loaders.sources.other_crawlers.frog_columns import COLUMNS, columns_with, is_export
from sitegrove_loaders.sources.other_crawlers.screaming_frog import ScreamingFrog
from sitegrove_loaders.sources.seeds import is_url_list
from sitegrove_loaders.sources.sites import describe
from sitegrove_loaders.tables import Columns
from sitegrove_loaders.workbooks import is_workbook

# Heritrix calls a file `.open` until it is finished.
_ARCHIVE_NAME = re.compile(r"\.(?:w?arc(?:\.gz|\.zst)?(?:\.open)?|wacz)$", re.I)
_REPACKED = re.compile(
    r"\.w?arc(?:\.gz)?\.(?:bz2|xz|lz4|7z|part(?:ial)?|crdownload|tmp|invalid|\d+)$", re.I
)
_DERIVED_NAME = re.compile(r"\.(?:w[ae]t(?:\.gz)?|zim(?:aa)?)$", re.I)  # each has its refusal
_EXPORT_NAME = re.compile(r"[^/]*\.(?:csv|tsv|xlsx|jl)", re.I)


class FileKind(StrEnum):
    """What a file is, in the words of a message."""

    ARCHIVE = "a web archive"
    SCREAMING_FROG = "a Screaming Frog export"
    ADVERTOOLS = "an advertools crawl"
    SITEMAP = "a sitemap"
    URL_LIST = "a list of URLs"
    PAGE = "a single page"


def kind_of(path: Path, columns: Columns = COLUMNS) -> FileKind | None:
    """The kind of a regular file, or None if it is of no known kind."""
    if _ARCHIVE_NAME.search(path.name):
        return FileKind.ARCHIVE
    with Container(path).open() as file:
        raw = file.read(1 << 14)
    start = raw.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith((WARC_START, ARC_START, ZIM_START)) or (
        raw.startswith(b"PK\3\4") and not is_workbook(path)
    ):
        return FileKind.ARCHIVE
    if start.startswith(b"<") and SITEMAP_ROOT.search(start):
        return FileKind.SITEMAP
    if start.startswith(b"<") and looks_like_html(raw):
        return FileKind.PAGE
    if start.startswith(b"{") or path.suffix.lower() in (".jl", ".jsonl"):
        return FileKind.ADVERTOOLS
    if path.suffix.lower() == ".gz":
        return FileKind.SITEMAP if start.lower().startswith(b"http") else None
    if b"\0\0\0\0" in raw and not is_workbook(path):
        return None
    if is_export(path, columns):
        return FileKind.SCREAMING_FROG
    with warnings.catch_warnings(action="ignore"):  # of its encoding: that comes when it is read
        return FileKind.URL_LIST if is_url_list(path) else None


def open_source(
    paths: Sequence[Path], mapping: Mapping[str, str]
) -> Mirror | Archive | ScreamingFrog | Advertools:
    """The reader for a folder, or for files that belong together."""
    columns = columns_with(mapping)
    kinds: dict[Path, FileKind] = {}
    for path in map(Path, paths):
        if path.is_dir():
            files = files_under(path)
            found = _sources_in(path, files, columns)
            if not found and len(paths) == 1:
                return Mirror(path, files)
            if not found:
                raise SourceError(f"{path} is a mirror folder, so it must be the only source.")
            kinds |= found
        else:
            kinds[path] = _kind_of_source(path, columns)
    examples = {kind: path for path, kind in kinds.items()}
    if len(examples) != 1:
        mixed = " and ".join(f"{path} is {kind}" for kind, path in examples.items())
        raise SourceError(f"{mixed or 'No file is named'}: give one kind of source at a time.")
    location = describe([str(path) for path in paths])
    if FileKind.ARCHIVE in examples:
        return open_archive(list(kinds), location)
    if FileKind.ADVERTOOLS in examples:
        return Advertools(list(kinds), location)
    return ScreamingFrog(list(kinds), location, columns)


def _kind_of_source(path: Path, columns: Columns) -> FileKind:
    if not path.exists():
        raise SourceError(f"{path} does not exist. A URL starts with http:// or https://.")
    if not path.is_file():
        raise SourceError(f"{path} is a pipe or a device. Save its content to a file first.")
    if not path.stat().st_size:
        raise SourceError(f"{path} is empty.")
    kind = kind_of(path, columns)
    if kind is FileKind.PAGE:
        raise SourceError(f"{path} is a single page. Give the folder that holds the site.")
    if kind in (FileKind.SITEMAP, FileKind.URL_LIST):
        raise SourceError(f"{path} is {kind}, which holds no pages: analyse it by itself.")
    if kind is None:
        raise SourceError(
            f"{path} is no WARC, ARC, WACZ, sitemap, list of http(s) URLs, advertools crawl or "
            "table with the columns Address and Status Code, or Source and Destination "
            "(see --column)."
        )
    return kind


def _is_arc(path: Path) -> bool:
    """An old packer's files have the same suffix."""
    with path.open("rb") as file:
        return file.read(len(ARC_START)) == ARC_START


def _sources_in(folder: Path, files: Sequence[str], columns: Columns) -> dict[Path, FileKind]:
    """The archives or exports in a folder, unless they are only downloads that a mirror offers."""
    pages = list(filter(is_page_name, files))
    if any(name.lower().startswith("index.htm") for name in pages):
        return {}
    archives = [name for name in files if _ARCHIVE_NAME.search(name)]
    web = [name for name in archives if not name.lower().endswith(".arc") or _is_arc(folder / name)]
    if not web and not pages and (derived := list(filter(_DERIVED_NAME.search, files))):
        return {folder / derived[0]: FileKind.ARCHIVE}
    # A crawler's job folder has a few reports in HTML, and wget leaves a mirror beside its WARC.
    if web and (len(pages) < 20 or any("/" not in name for name in web)):
        # One that cannot be read must be named too, or its pages would go missing in silence.
        meant = (name for name in files if _ARCHIVE_NAME.search(name) or _REPACKED.search(name))
        return dict.fromkeys((folder / name for name in meant), FileKind.ARCHIVE)
    found: dict[Path, FileKind] = {}
    for name in () if pages else filter(_EXPORT_NAME.fullmatch, files):
        with suppress(SourceError):
            kind = kind_of(folder / name, columns)
            if kind in (FileKind.SCREAMING_FROG, FileKind.ADVERTOOLS):
                found[folder / name] = kind
    return found
