"""What a source is, and what its site is called."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from sitegrove.api.arguments import one_or_many, typed_path
from sitegrove.store import SnapshotInfo
from sitegrove_loaders.credentials import storable, without_secrets
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import Origin
from sitegrove_loaders.urls import bare_host, folder_of, in_scope, normalize

Source = str | os.PathLike[str]
_NAME_LENGTH = 100

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.I)
_FILE_SUFFIXES = re.compile(r"(?:\.(?:warc|wacz|arc|gz|csv|tsv|xlsx|jl|jsonl|txt|xml))+$", re.I)
_PAGE_SUFFIX = re.compile(r"\.[a-z]\w*$", re.I)
_BARE_HOST = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}(?::\d+)?(?:/.*)?", re.I)


def locate(source: Source | Sequence[Source]) -> str | list[Path]:
    """A URL to crawl, or the files and folders to read."""
    texts = one_or_many(source)
    if not texts or not all(text.strip() for text in texts):
        raise SourceError("No source was given. Name a URL, a folder or a file.")
    if any(_SCHEME.match(text.strip()) for text in texts):
        if len(texts) > 1:
            raise SourceError("A URL must be the only source. `sitegrove batch` takes several.")
        if not normalize(texts[0]):
            raise SourceError("The source is no valid http or https address.")
        return texts[0].strip()
    paths = [typed_path(text) for text in texts]
    for text, path in zip(texts, paths, strict=True):
        if not os.path.exists(path):
            text = without_secrets(text)
            is_host = _BARE_HOST.fullmatch(text) and not _FILE_SUFFIXES.search(text)
            hint = f" To crawl it, write https://{text}" if is_host else ""
            raise SourceError(f"There is no file or folder {text}.{hint}")
    return paths


def default_name(located: str | Sequence[Path], address: str | None = None) -> str:
    """The host and folder of the site's address if one is given, else the file's name."""
    url = located if isinstance(located, str) else address
    if url and (url := normalize(url if "://" in url else f"http://{url}")):
        name = _address_name(url)
    else:
        name = _FILE_SUFFIXES.sub("", Path(located[0]).resolve().name)
    return re.sub(r"[^\w.]+", "-", name).strip("-")[:_NAME_LENGTH] or "site"


def source_of(located: str | Sequence[Path]) -> tuple[str, ...]:
    """How a site's recipe names its source."""
    if isinstance(located, str):
        return (storable(located).partition("?")[0],)
    return tuple(os.fsencode(path.resolve()).decode(errors="replace") for path in located)


def are_unrelated(earlier: Sequence[str], source: Sequence[str]) -> bool:
    """Whether two sources only happen to give one name. Files named after a host may be of it."""
    if not earlier or (is_url := bool(_SCHEME.match(source[0]))) != bool(_SCHEME.match(earlier[0])):
        return False
    return _address_name(earlier[0]) != _address_name(source[0]) if is_url else earlier != source


def check_same_address(stored: SnapshotInfo, earlier: Sequence[str], url: str) -> None:
    """Refuse a default name that another address has, before hours are spent on a crawl."""
    if are_unrelated(earlier, [url]):
        raise _taken(stored, earlier)


def check_same_site(
    stored: SnapshotInfo, earlier: Sequence[str], source: Sequence[str], origin: Origin
) -> None:
    """Refuse a default name that another site has. Their hosts tell, or else their folders."""
    hosts = [bare_host(root) for root in (stored.root, origin.root)]
    if any(host.endswith(".invalid") for host in hosts):  # a mirror that does not know its own
        is_same = tuple(earlier) == tuple(source) if earlier else stored.location == origin.location
    elif _SCHEME.match(source[0]) and stored.source == "crawl":
        is_same = True  # the same start URL, wherever that leads now
    else:
        is_same = hosts[0] == hosts[1] and (
            in_scope(origin.scope, stored.root)
            or _address_name(stored.root) == _address_name(origin.root)
            or _address_name(origin.root).startswith(f"{_address_name(stored.root)}/")
        )
    if not is_same:
        raise _taken(stored, earlier)


def check_same_root(stored: SnapshotInfo, root: str) -> None:
    """Refuse a backup's name that another site has here."""
    if _address_name(stored.root) != _address_name(root):
        raise _taken(stored, ())


def _taken(stored: SnapshotInfo, earlier: Sequence[str]) -> SourceError:
    return SourceError(
        f"The name {stored.site!r} belongs to {stored.root}, which was read from "
        f"{earlier[0] if earlier else stored.location}. Give another name with --site, "
        "or that one if this is the same site."
    )


def _address_name(url: str) -> str:
    """A last step without a suffix counts as a folder, so that /docs and /blog are two sites."""
    path = (normalize(url) or url).partition("?")[0]
    folder = folder_of(path) if _PAGE_SUFFIX.search(path, path.find("/", 8)) else path
    return unquote(folder).partition("://")[2].strip("/").removeprefix("www.")
