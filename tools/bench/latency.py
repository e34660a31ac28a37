"""Pages a second from a server that takes 100 ms for each answer, against concurrency x 10.

    python tools/bench/latency.py [--concurrency 4 16 32] [--seconds 15]

The time is that of the whole crawl, with parsing and the journal. It fails under 90%. The last
column is the CPU that the main process spends on a page. On a busy machine, raise --latency.
"""

from __future__ import annotations

import argparse
import asyncio
import multiprocessing
import os
import socket
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from timing import MISSED

from sitegrove_loaders.crawl.crawler import crawl
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import Page, ParseOptions, Record

TARGET = 0.9
TEXT = "<p>" + "The quick brown fox jumps over the lazy dog. " * 20


def answer(path: str) -> bytes:
    """Under /N/, a tree of N pages of 10 kB, each with 10 children and a menu of 40 links."""
    if path == "/robots.txt":
        return b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
    _, size, name = path.split("/")
    number = int(name.removesuffix(".html") or 0)
    targets = [*range(1, 41), *range(10 * number + 1, 10 * number + 11)]
    links = "".join(f'<li><a href="{n}.html">Page {n}</a>' for n in targets if n < int(size))
    body = f"<!DOCTYPE html><title>Page {number}</title><ul>{links}</ul>{TEXT * 9}"
    head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n"
    return (head + body).encode()


def serve(listener: socket.socket, latency: float) -> None:
    async def talk(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                data = answer(request.split()[1].decode())
                asyncio.get_running_loop().call_later(latency, writer.write, data)
        writer.close()

    async def run() -> None:
        await (await asyncio.start_server(talk, sock=listener, backlog=256)).serve_forever()

    asyncio.run(run())


def measure(url: str, concurrency: int, pages: int) -> tuple[float, float]:
    """Pages a second, and milliseconds of this process's CPU for each."""
    options = CrawlOptions(delay=0, concurrency=concurrency)
    fetched = 0

    def count(record: Record) -> None:
        nonlocal fetched
        fetched += isinstance(record, Page)

    with tempfile.TemporaryDirectory() as folder, ParsePool(ParseOptions(), 2) as pool:
        started, cpu = time.perf_counter(), time.process_time()
        crawl(f"{url}{pages}/", options, pool, count, Path(folder), lambda _: None)
        return fetched / (time.perf_counter() - started), (
            time.process_time() - cpu
        ) / fetched * 1e3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--concurrency", type=int, nargs="+", default=[1, 4, 16, 32])
    parser.add_argument("--seconds", type=float, default=15, help="for each concurrency")
    parser.add_argument("--latency", type=float, default=0.1, help="seconds for each answer")
    arguments = parser.parse_args()
    os.environ["no_proxy"] = "127.0.0.1"

    shares = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        spawn = multiprocessing.get_context("spawn")
        spawn.Process(target=serve, args=(listener, arguments.latency), daemon=True).start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        measure(url, 1, 1)  # waits until the server is up
        print("concurrency  pages/s  of ideal  CPU ms/page")
        for concurrency in arguments.concurrency:
            ideal = concurrency / arguments.latency
            rate, cpu = measure(url, concurrency, round(ideal * arguments.seconds))
            shares.append(rate / ideal)
            print(f"{concurrency:11}{rate:9.1f}{shares[-1]:10.0%}{cpu:13.2f}")
    return 0 if min(shares) >= TARGET else MISSED


if __name__ == "__main__":
    sys.exit(main())
