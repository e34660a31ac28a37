"""The archivist's job: python tools/bench/archive.py FOLDER...

Packs the folders, one real site each, into a WARC. Times `batch` on it with one worker and with
two, beside a loop that only extracts text and links. It needs fastwarc and "resiliparse<2":
version 2.1 spends most of its time handing out the links, which would flatter sitegrove.
"""

import argparse
import io
import resource
import tempfile
import time
from pathlib import Path
from urllib.parse import quote, urljoin

from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import detect_encoding
from resiliparse.parse.html import HTMLTree
from timing import timed
from warcio import StatusAndHeaders, WARCWriter

import sitegrove
from sitegrove import server

PREFIX = "bench-archive-"


def pack(folders: list[Path], archive: Path) -> int:
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
    pages = [
        (n, top, file) for n, top in enumerate(folders) for file in sorted(top.rglob("*.html"))
    ]
    with archive.open("wb") as out:
        writer = WARCWriter(out)
        for site, top, file in pages:
            url = f"http://site-{site}.test/{quote(file.relative_to(top).as_posix())}"
            body = io.BytesIO(file.read_bytes())
            writer.write_record(
                writer.create_warc_record(url, "response", body, http_headers=headers)
            )
    return len(pages)


def extract(archive: Path) -> float:
    started = time.perf_counter()
    with archive.open("rb") as stream:
        for record in ArchiveIterator(stream, record_types=WarcRecordType.response):
            body, url = record.reader.read(), record.headers["WARC-Target-URI"]
            tree = HTMLTree.parse_from_bytes(body, detect_encoding(body))
            extract_plain_text(tree, main_content=True)
            for link in tree.document.query_selector_all("a[href]"):
                try:
                    urljoin(url, link["href"])
                except ValueError:
                    continue
    return time.perf_counter() - started


def processor_seconds() -> tuple[float, float]:
    """So far, of the commands that have ended, and of Neo4j."""
    ended, neo4j = resource.getrusage(resource.RUSAGE_CHILDREN), server.Instance().process()
    assert neo4j, "this benchmark needs the private server"
    return ended.ru_utime + ended.ru_stime, sum(neo4j.cpu_times()[:2])


def batch(archive: Path, pages: int, workers: int) -> str:
    before = processor_seconds()
    run = timed("batch", archive, "--prefix", PREFIX, "--workers", workers)
    ours, neo4j = (now - then for now, then in zip(processor_seconds(), before, strict=True))
    for row in sitegrove.sites():
        if row["site"].startswith(PREFIX):
            sitegrove.delete(row["site"])
    return (
        f"batch --workers {workers}: {pages / run.seconds:.0f} pages/s; "
        f"{ours:.0f} s of processor in sitegrove and {neo4j:.0f} s in Neo4j, "
        f"so a core of Neo4j keeps up with {ours / neo4j:.1f} workers"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    timed("server", "start")
    with tempfile.TemporaryDirectory() as work:
        archive = Path(work, "sites.warc.gz")
        pages = pack(parser.parse_args().folders, archive)
        print(f"{pages:,} pages; text and links alone: {pages / extract(archive):.0f} pages/s")
        for _ in range(2):  # a new Neo4j spends more on compiling its code than on the load
            batch(archive, pages, 2)
        for workers in (2, 1):
            print(batch(archive, pages, workers), flush=True)
