"""A loopback server that sends exactly the bytes that a test gives, and a crawl of it."""

from __future__ import annotations

import ssl
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPMessage, parse_headers
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.crawl import probes
from sitegrove_loaders.crawl.crawler import crawl
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import Miss, Origin, Page, ParseOptions, Record, Redirect


@dataclass
class Request:
    target: str
    headers: HTTPMessage
    port: int
    time: float


# Bytes are a whole response. Pieces are sent as they come, and then the connection is closed.
Route = bytes | Callable[[Request], bytes | Iterable[bytes]]


def reply(body: str | bytes = "", status: int = 200, **headers: str) -> bytes:
    data = body.encode() if isinstance(body, str) else body
    fields = {"content_type": "text/html", "content_length": str(len(data)), **headers}
    lines = "".join(f"{k.replace('_', '-')}: {v}\r\n" for k, v in fields.items() if v)
    return f"HTTP/1.1 {status} X\r\n{lines}\r\n".encode("latin-1") + data


def html(title: str, *hrefs: str, extra: str = "") -> str:
    links = "".join(f'<li><a href="{href}">{href}</a>' for href in hrefs)
    return f"<!DOCTYPE html><title>{title}</title>{extra}<ul>{links}</ul>"


def page(title: str, *hrefs: str, **headers: str) -> bytes:
    return reply(html(title, *hrefs), **headers)


def moved(location: str, status: int = 301, **headers: str) -> bytes:
    return reply(status=status, location=location, **headers)


def robots(*lines: str) -> bytes:
    return reply("\n".join(lines), content_type="text/plain")


def urlset(*urls: str) -> bytes:
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return reply(f"<urlset>{entries}</urlset>", content_type="application/xml")


class Site(ThreadingTCPServer):
    """`routes["*"]` answers every target that has no route of its own."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_address[1]}"
        self.routes: dict[str, Route] = {}
        self.requests: list[Request] = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    @property
    def asked(self) -> list[str]:
        """The targets asked for, but for those that every crawl asks for."""
        usual = ("/robots.txt", "/sitemap.xml", f"/{probes.NAME}")
        return [r.target for r in self.requests if not r.target.endswith(usual)]


class Handler(StreamRequestHandler):
    server: Site
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(OSError):
            while line := self.rfile.readline():
                target = line.split()[1].decode()
                headers = parse_headers(self.rfile)
                request = Request(target, headers, self.client_address[1], time.monotonic())
                self.server.requests.append(request)
                routes = self.server.routes
                route = routes.get(target, routes.get("*", reply(status=404)))
                answer = route(request) if callable(route) else route
                for piece in [answer] if isinstance(answer, bytes) else answer:
                    self.wfile.write(piece)
                if not isinstance(answer, bytes):
                    return


@dataclass
class Result:
    """A crawl's records, with the site's own addresses as paths."""

    origin: Origin
    records: list[Record]

    def _path(self, url: str) -> str:
        return url.removeprefix("/".join(self.origin.root.split("/")[:3]))

    def capture(self) -> Capture:
        builder = CaptureBuilder()
        for record in self.records:
            builder.add(record)
        return builder.finish(self.origin)

    @property
    def pages(self) -> dict[str, str]:
        return {self._path(r.url): r.head.title for r in self.records if isinstance(r, Page)}

    @property
    def misses(self) -> dict[str, tuple[str, str]]:
        misses = (r for r in self.records if isinstance(r, Miss))
        return {self._path(r.url): (r.state.value, r.reason) for r in misses}

    @property
    def redirects(self) -> dict[str, str]:
        hops = (r for r in self.records if isinstance(r, Redirect))
        return {self._path(r.url): self._path(r.target) for r in hops}


def run_crawl(
    url: str,
    journal: Path,
    seeds: Sequence[str] = (),
    ignored: tuple[str, ...] = (),
    workers: int = 0,
    **options,
) -> Result:
    records: list[Record] = []
    chosen = CrawlOptions(**{"delay": 0, **options})
    with ParsePool(ParseOptions(ignore_parameters=ignored), workers) as pool:
        origin = crawl(url, chosen, pool, records.append, journal, lambda _: None, seeds)
    return Result(origin, records)
