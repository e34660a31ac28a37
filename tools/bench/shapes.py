"""Sites of the shapes that break naive code, and collections of small sites."""

import io
import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from warcio import StatusAndHeaders, WARCWriter

from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.records import Head, Link, Origin, Page, Scope

Pages = Iterator[tuple[str, str]]
_SUBJECTS = [
    "hotel beach flight island tour museum passport ferry holiday village",
    "patient doctor clinic fever vaccine surgery dose symptom nurse therapy",
    "match goal team coach league player season stadium referee score",
]


def _name(number: int) -> str:
    return f"p{number}.html" if number else "index.html"


def _page(number: int, links: Iterable[int], subject: int = 0, extra: str = "") -> tuple[str, str]:
    words = " of the ".join(random.Random(number).choices(_SUBJECTS[subject].split(), k=20))
    items = "".join(f'<li><a href="{_name(n)}">Entry {n}</a>' for n in links)
    return _name(number), f"<title>Entry {number}</title><p>The {words}.<ul>{items}</ul>{extra}"


def one_parent(size: int) -> Pages:
    yield _page(0, range(1, size))
    yield from (_page(n, [0]) for n in range(1, size))


def chain(size: int) -> Pages:
    return (_page(n, range(n + 1, min(n + 2, size))) for n in range(size))


def huge_menu(size: int) -> Pages:
    """A menu of 2,000 links on every page, whatever the number of pages."""
    return (_page(n, range(2000)) for n in range(size))


def capture_of_folders(size: int) -> Capture:
    """Short pages, each a folder with ten others in it, and linked to its parent and children."""
    top, builder = "http://bench.test/", CaptureBuilder()
    urls = [top]
    for n in range(1, size):
        urls.append(f"{urls[(n - 1) // 10]}entry-{n}/")
    for n, url in enumerate(urls):
        near = [max(n - 1, 0) // 10, *range(10 * n + 1, min(10 * n + 11, size))]
        links = tuple(Link(urls[other], f"Entry {other}", block=1) for other in near)
        words = " of the ".join(random.Random(n).choices(_SUBJECTS[n % 3].split(), k=8))
        builder.add(Page(url, Head(f"Entry {n}"), links, (f"Entry {n} is the {words}.",)))
    return builder.finish(Origin("mirror", top, top, Scope(top), "2024-05-01T10:00:00Z"))


SHAPES: dict[str, tuple[Callable[[int], Pages], int]] = {
    "one parent": (one_parent, 50_000),
    "chain": (chain, 10_000),
    "huge menu": (huge_menu, 2_000),
}


def write_folder(folder: Path, pages: Pages) -> Path:
    folder.mkdir(parents=True)
    for name, markup in pages:
        (folder / name).write_text(markup, encoding="utf-8")
    return folder


def write_collection(file: Path, sites: int, pages: int = 12) -> Path:
    """One WARC of small sites, each of which links to the next."""
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
    with file.open("wb") as out:
        writer = WARCWriter(out)
        for site in range(sites):
            friend = f'<a href="http://bench-{(site + 1) % sites:04}.test/">A friend</a>'
            for n in range(pages):
                name, markup = _page(n, [0] if n else range(1, pages), site % 3, friend)
                url, body = f"http://bench-{site:04}.test/{name}", io.BytesIO(markup.encode())
                record = writer.create_warc_record(url, "response", body, http_headers=headers)
                writer.write_record(record)
    return file
