import gzip
import sys
import zipfile
import zlib
from pathlib import Path

import brotlicffi
import pytest

from sitegrove_loaders.dates import end_of
from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import MAX_PAGE_BYTES
from sitegrove_loaders.sources import SourceSite, list_sites
from sitegrove_loaders.sources.archive import containers
from sources.making import (
    SITE,
    http,
    linked_titles,
    misses,
    packed,
    page,
    read,
    read_bytes,
    record,
    response,
    titles,
    write,
    zipped,
)

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HOME, A, B = response("/", "Home", "a", "b"), response("/a", "A"), response("/b", "B")
WHOLE = {"/": "Home", "/a": "A", "/b": "B"}
BODY = page("A")
WACZ = zipped({"archive/0.warc.gz": packed(HOME), "archive/more/1.warc": A + B})


def chunked(body: bytes, extension: bytes = b"", trailer: bytes = b"") -> bytes:
    chunks = (b"%X%b\r\n%b\r\n" % (len(c), extension, c) for c in (body[:9], body[9:]))
    return b"".join(chunks) + b"0\r\n" + trailer + b"\r\n"


FILES = {
    "plain.warc": HOME + A + B,
    "records.warc.gz": packed(B, HOME, A),
    "whole.warc.gz": gzip.compress(HOME + A + B),
    "padded.warc.gz": packed(HOME, b"", A, B) + bytes(512),
    "misnamed.warc.gz": HOME + A + B,
    "no-suffix": packed(HOME, A, B),
    "spaced.warc": b"\r\n" + HOME + b"\r\n\n" + A[:-4] + B[:-2],
    "old.warc": (HOME + A + B).replace(b"WARC/1.1", b"WARC/0.18").replace(b"-Type", b"-TYPE"),
    "stored.wacz": WACZ,
    "deflated.wacz": zipped({"archive/a.warc": HOME + A + B}, zipfile.ZIP_DEFLATED),
    "nested.wacz": zipped({"crawl-1.wacz": WACZ}),
}


@pytest.mark.parametrize("name", FILES)
def test_every_packing_gives_the_same_site(tmp_path: Path, name: str) -> None:
    capture = read_bytes(tmp_path, name, FILES[name])
    assert titles(capture) == WHOLE
    assert (capture.origin.root, capture.origin.partial) == (f"{SITE}/", None)
    assert capture.origin.taken_at == "2024-05-01T10:00:00Z"


def test_several_files_and_their_folder_are_one_archive(tmp_path: Path) -> None:
    write(tmp_path, {"1.warc.gz": packed(HOME), "deep/2.WARC": A + B, "report.html": page("Job")})
    assert titles(read(tmp_path)) == WHOLE
    assert titles(read(tmp_path / "1.warc.gz", tmp_path / "deep")) == WHOLE


GZIP, CHUNKED = "Content-Encoding: gzip", "Transfer-Encoding: Chunked"
BLOCKS = {
    "chunked gzip": http(chunked(gzip.compress(BODY)), GZIP, CHUNKED),
    "extensions and trailers": http(chunked(BODY, b";a=b", b"Expires: 0\r\n"), CHUNKED),
    "gzip in transfer": http(chunked(gzip.compress(BODY)), "Transfer-Encoding: gzip, chunked"),
    "x-gzip": http(gzip.compress(BODY), "content-encoding: X-GZIP"),
    "zlib": http(zlib.compress(BODY), "Content-Encoding: deflate"),
    "raw deflate": http(zlib.compress(BODY, wbits=-15), "Content-Encoding: deflate"),
    "brotli": http(brotlicffi.compress(BODY), "Content-Encoding: br"),
    "zstd": http(zstd.compress(BODY), "Content-Encoding: zstd"),
    "two codings": http(brotlicffi.compress(gzip.compress(BODY)), GZIP, "Content-Encoding: br"),
    "already unpacked": http(BODY, GZIP, CHUNKED, "Content-Length: 9"),
    "already unpacked brotli": http(BODY, "Content-Encoding: br"),
    "a charset as coding": http(BODY, "Content-Encoding: UTF-8"),
    "no type": http(gzip.compress(BODY), GZIP, media=""),
    "xhtml": http(BODY, media="Application/XHTML+XML; charset=utf-8"),
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + http(BODY),
    "http 2": b"HTTP/2 200\ncontent-type:\n text/html\n\n" + BODY,
    "http 0.9": BODY,
    "whole range": http(BODY, f"Content-Range: bytes 0-{len(BODY) - 1}/{len(BODY)}", status=206),
}


@pytest.mark.parametrize("name", BLOCKS)
def test_a_payload_is_read_as_a_browser_would(tmp_path: Path, name: str) -> None:
    capture = read_bytes(tmp_path, "a.warc", record("response", f"<{SITE}/a>", BLOCKS[name]))
    assert titles(capture) == {"/a": "A"}
    assert list(capture.texts) == list(read_bytes(tmp_path, "b.warc", A).texts)


ORIGINAL = response("/a", "A", Record_ID="<urn:1>", Payload_Digest="sha1:AAA")
SEGMENT = {"Segment_Origin_ID": "<urn:2>", "Segment_Number": "2"}
RECORDS = {
    "by digest": record("revisit", "/b", http(b""), Payload_Digest="SHA1:aaa"),
    "by id": record("revisit", "/b", b"", Refers_To="<urn:1>"),
    "by address": record("revisit", "/b", http(b"", status=304), Refers_To_Target_URI=f"{SITE}/a"),
    "resource": record("resource", "/b", BODY),
    "segments": record("response", "/b", http(BODY[:15]), Record_ID="<urn:2>", Segment_Number="1")
    + record("continuation", "/b", BODY[15:], **SEGMENT),
}


@pytest.mark.parametrize("name", RECORDS)
def test_other_kinds_of_record_give_pages(tmp_path: Path, name: str) -> None:
    capture = read_bytes(tmp_path, "a.warc", RECORDS[name] + HOME + ORIGINAL)
    assert titles(capture) == WHOLE | {"/b": "A"}


LATER = "2024-06-01"
POST = record("request", "/a", b"POST /a HTTP/1.1\r\n\r\n", Concurrent_To="<urn:3>")
WORSE = {
    "error": record("response", "/a", http(page("Sorry"), status=503), LATER),
    "not modified": record("response", "/a", http(b"", status=304), LATER),
    "truncated": response("/a", "Cut", day=LATER, Truncated="time"),
    "short": record("response", "/a", http(page("Cut"), "Content-Length: 9000"), LATER),
    "range": record("response", "/a", http(page("Part"), status=206), LATER),
    "login": record("response", "/a", http(b"", "Location: /", status=302), LATER),
    "post": response("/a", "Sent", day=LATER, Record_ID="<urn:3>") + POST,
    "corrupt": record("response", "/a", http(b"\x1f\x8b\x08\0\0junk", GZIP), LATER),
    "lost revisit": record("revisit", "/a", http(b""), LATER, Payload_Digest="sha1:ZZZ"),
    "conversion": record("conversion", "/a", page("Text"), LATER),
}


@pytest.mark.parametrize("name", WORSE)
def test_a_good_capture_beats_a_newer_bad_one(tmp_path: Path, name: str) -> None:
    assert titles(read_bytes(tmp_path, "a.warc", HOME + A + B + WORSE[name])) == WHOLE


def test_a_not_modified_answer_stands_for_the_capture_before_it(tmp_path: Path) -> None:
    same = record("revisit", "/a", http(b"", status=304), "2024-05-15")
    archive = HOME + A + B + same + response("/a", "New", day=LATER)
    assert titles(read_bytes(tmp_path, "a.warc", archive, as_of="May 2024")) == WHOLE


def test_the_newest_capture_wins_unless_a_date_is_given(tmp_path: Path) -> None:
    moved = record("response", "/b", http(b"", "Location: /a", status=301), LATER)
    path = write(tmp_path, {"a.warc": response("/a", "New", day=LATER) + moved + HOME + A + B})
    assert titles(read(path)) == {"/": "Home", "/a": "New"}
    assert titles(read(path, as_of="May 2024")) == WHOLE
    with pytest.raises(SourceError, match="as of 2023: its first is from 2024-05-01"):
        read(path, as_of="2023")


def test_redirects_and_failures_are_those_that_a_crawl_would_meet(tmp_path: Path) -> None:
    archive = [
        record("response", "/robots.txt", http(b"", status=404)),
        record("response", "dns:site.test", b"127.0.0.1"),
        record("response", "/", http(b"", "Location: start", status=302)),
        response("/start", "Home", "old", "lost", "x.pdf"),
        record("response", "/old", http(b"", "Location: caf\xe9", status=301)),
        response("/caf\udce9", "Cafe"),
        record("response", "/lost", http(page("Sorry"), status=404)),
        record("response", "/x.pdf", http(b"%PDF", media="application/pdf")),
        record("response", "/x.css", http(b"", media="text/css")),
        record("response", "/sitemap.xml", http(f"{SITE}/start".encode(), media="text/plain")),
    ]
    capture = read_bytes(tmp_path, "a.warc.gz", packed(*archive))
    assert capture.origin.root == f"{SITE}/start"
    assert linked_titles(capture) == {("Home", "Cafe")}
    assert [p.head.title for p in capture.pages if p.in_sitemap] == ["Home"]
    assert misses(capture) == {
        "/": ("redirected", 302),
        "/old": ("redirected", 301),
        "/lost": ("failed", 404),
        "/x.pdf": ("not_html", 200),
    }


def spoiled(member: bytes, at: int) -> bytes:
    return member[:at] + bytes(byte ^ 0xFF for byte in member[at : at + 3]) + member[at + 3 :]


DAMAGED = {
    "cut header.warc": HOME + A + B[:60],
    "cut body.warc": HOME + A + B[:-20],
    "cut member.warc.gz": packed(HOME, A, B)[:-30],
    "cut in the middle.warc": HOME + B[:-40] + A,
    "bad member.warc.gz": packed(HOME) + spoiled(packed(B), 60) + packed(A),
    "bad checksum.warc.gz": packed(HOME) + spoiled(packed(B), -8) + packed(A),
    "no length.warc": HOME + B.replace(b"Content-Length", b"Size") + A,
    "endless length.warc": HOME + B.replace(b"Length: ", b"Length: 99999999999") + A,
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_costs_one_record_and_marks_the_site_partial(tmp_path: Path, name: str) -> None:
    capture = read_bytes(tmp_path, name, DAMAGED[name])
    assert titles(capture) == {"/": "Home", "/a": "A"}
    assert capture.origin.partial == f"{name} is damaged or cut short"


def test_a_bomb_fails_alone(tmp_path: Path) -> None:
    bomb = record("response", "/b", http(gzip.compress(bytes(MAX_PAGE_BYTES + 1), 1), GZIP))
    capture = read_bytes(tmp_path, "a.warc", HOME + A + bomb)
    assert [r.reason for r in capture.resources] == ["larger than 32 MiB when unpacked"]


def test_a_wacz_writes_nothing_whatever_its_members_are_called(tmp_path: Path) -> None:
    members = {"../out.warc": HOME, f"{tmp_path}/top.warc": A + B}
    assert titles(read_bytes(tmp_path / "in", "a.wacz", zipped(members))) == WHOLE
    assert [path.name for path in tmp_path.rglob("*")] == ["in", "a.wacz"]


def test_a_wacz_of_too_many_members_is_refused(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(containers, "MAX_MEMBERS", 1)
    with pytest.raises(SourceError, match="over 1 members"):
        read_bytes(tmp_path, "a.wacz", WACZ)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.warc", b"Download failed.\n", "is not a WARC file"),
        ("a.warc", b"", "is empty"),
        ("a.warc", HOME[:50], "no HTML page: it is damaged"),
        ("a.arc", b"filedesc://a.arc 0.0.0.0", "no HTML page: it is damaged"),
        ("a.wacz", WACZ[:-30], "damaged or cut ZIP"),
        ("a.zip", zipped({"index.html": BODY}), "If it is a mirror, unpack it"),
    ],
)
def test_a_file_without_pages_is_refused_with_the_cause(
    tmp_path: Path, name: str, content: bytes, message: str
) -> None:
    with pytest.raises(SourceError, match=message):
        read_bytes(tmp_path, name, content)


def test_a_collection_lists_its_sites_and_reads_one(tmp_path: Path) -> None:
    records = [
        response(f"http://{host}.test/docs/{name}", host + name, day=day)
        for host in ("a", "b", "www.c")
        for name, day in (("", "2024-05-01"), ("x/y", LATER), ("z", LATER))
    ]
    path = write(tmp_path, {"a.warc.gz": packed(*records)}) / "a.warc.gz"
    first, *_ = sites = list_sites([path])
    assert first == SourceSite(
        "http://a.test/docs/", 3, "2024-05-01T10:00:00Z", f"{LATER}T10:00:00Z"
    )
    assert [read(path, scope=s.scope).pages[0].head.title for s in sites] == ["a", "b", "www.c"]
    assert titles(read(path, scope="C.test/docs/x")) == {"/docs/x/y": "www.cx/y"}
    with pytest.raises(SourceError, match=r"3 sites: http://a.test/docs/ \(3 pages\)"):
        read(path)
    with pytest.raises(SourceError, match=r"no page on d\.test"):
        read(path, scope="d.test")


def test_embedded_players_do_not_make_a_collection(tmp_path: Path) -> None:
    players = [response(f"https://player{n}.test/embed", "Player") for n in range(9)]
    capture = read_bytes(tmp_path, "a.warc", b"".join([HOME, *players, A, B]))
    assert titles(capture) == WHOLE
    assert "player0.test" in capture.origin.notes[0]


def test_a_changed_file_is_read_afresh(tmp_path: Path) -> None:
    assert titles(read_bytes(tmp_path, "a.warc", HOME)) == {"/": "Home"}
    assert titles(read_bytes(tmp_path, "a.warc", HOME + A + B)) == WHOLE


@pytest.mark.parametrize(
    "typed",
    [
        *("2024-01-31", "2024/1/31", "20240131", "31.01.2024", "31/01/2024", "1/31/2024"),
        *("31 Jan 2024", "January 31st, 2024", "Wed, 31 JAN 2024", "2024年1月31日", "31-Jan-2024"),
        *("2024-01", "jan 2024", "01/2024", "20240131235959", "2024-01-31T23:59:59.5Z"),
        *("2024-01-31 23:59", "31 Jan 2024 at 11:59 PM", "2024-02-01T00:59:59+01:00"),
    ],
)
def test_a_date_means_its_last_second(typed: str) -> None:
    assert end_of(typed) == "2024-01-31T23:59:59Z"


@pytest.mark.parametrize("typed", ["01/02/2024", "2024-02-30", "soon", "31/01/24", "2024 10:00"])
def test_an_unclear_date_is_refused(typed: str) -> None:
    with pytest.raises(SourceError, match=r"Write (it like )?2024-"):
        end_of(typed)


def test_a_rendered_page_stands_for_its_original(tmp_path: Path) -> None:
    rendered = record("conversion", "/a", page("Rendered"))
    assert titles(read_bytes(tmp_path, "a.warc", A + rendered)) == {"/a": "Rendered"}
