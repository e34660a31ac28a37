"""sitemap.xml (sitemaps.org): the pages that may be indexed, under an index if they are many."""

from collections.abc import Iterable
from urllib.parse import quote

from sitegrove.destination import Destination
from sitegrove.output.escaping import xml
from sitegrove.output.exports.part import Export, Part
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.urls import host_of, is_same_site, origin_of

MAX_URLS = 50_000
MAX_BYTES = 50_000_000
MAX_LOCATION = 2047
_FRAME_BYTES = 200
_SAFE = "%/:?=&@!$'()*+,;[]"  # RFC 3986 is stricter than the URL Standard


def indexable(part: Part) -> list[int]:
    """The pages that search engines may index."""
    pages = part.snapshot.capture.pages
    return [n for n in part.pages if pages[n].indexable]


def write(export: Export, destination: Destination) -> None:
    capture = export.part.snapshot.capture
    home = capture.origin.root
    files: list[list[bytes]] = [[]]
    size = _FRAME_BYTES
    for n in indexable(export.part):
        url = quote(capture.pages[n].public_url, safe=_SAFE)
        if capture.origin.scope.www and is_same_site(url, home):  # a sitemap has one host
            url = origin_of(home) + url.removeprefix(origin_of(url))
        if len(url) <= MAX_LOCATION and host_of(url) == host_of(home):
            entry = f"<url><loc>{xml(url)}</loc></url>\n".encode()
            if len(files[-1]) == MAX_URLS or size + len(entry) > MAX_BYTES:
                files.append([])
                size = _FRAME_BYTES
            files[-1].append(entry)
            size += len(entry)
    if not files[0]:
        raise SitegroveError("No page may be indexed, and a sitemap must list at least one.")
    if len(files) == 1:
        _write_file(destination, "", "urlset", files[0])
        return
    if destination.path is None:
        raise SitegroveError(f"The sitemap takes {len(files) + 1} files: give --output.")
    for number, entries in enumerate(files, 1):
        _write_file(destination, f"-{number}", "urlset", entries)
    urls = [capture.origin.scope.prefix + quote(path.name) for path in destination.written]
    index = (f"<sitemap><loc>{xml(url)}</loc></sitemap>\n".encode() for url in urls)
    _write_file(destination, "", "sitemapindex", index)


def _write_file(destination: Destination, tag: str, root: str, entries: Iterable[bytes]) -> None:
    with destination.open(tag) as out:
        out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        out.write(f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'.encode())
        out.writelines(entries)
        out.write(f"</{root}>\n".encode())
