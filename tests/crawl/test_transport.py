import gzip
import io
import itertools
import random
import socket
import threading
import time
import zlib

import brotlicffi
import pytest

from crawl.web import html, page, reply
from sitegrove_loaders.crawl import wire
from sitegrove_loaders.crawl.answers import Answer
from sitegrove_loaders.crawl.pace import Pace
from sitegrove_loaders.records import MAX_PAGE_BYTES

BODY = html("A").encode()
CHUNKS = b"5;x=y\r\n%b\r\n%x\r\n%b\r\n0\r\nTrailer: 1\r\n\r\n" % (BODY[:5], len(BODY) - 5, BODY[5:])
PACKED = gzip.compress(BODY)
ODD_ANSWERS = {
    "gzip": reply(gzip.compress(BODY), content_encoding="GZIP"),
    "deflate": reply(zlib.compress(BODY), content_encoding="deflate"),
    "raw deflate": reply(zlib.compress(BODY, wbits=-15), content_encoding="deflate"),
    "brotli": reply(brotlicffi.compress(BODY), content_encoding="br"),
    "two codings": reply(gzip.compress(zlib.compress(BODY)), content_encoding="deflate, gzip"),
    "charset as coding": reply(BODY, content_encoding="UTF-8"),
    "identity in a list": reply(gzip.compress(BODY), content_encoding="identity, gzip"),
    "gzip for the transfer": reply(
        b"%x\r\n%b\r\n0\r\n\r\n" % (len(PACKED), PACKED),
        content_length="",
        transfer_encoding="gzip, chunked",
    ),
    "quoted comma": reply(BODY, content_type='text/html; v="1,x/y"'),
    "chunks": reply(CHUNKS, content_length="", transfer_encoding="Chunked"),
    "chunks and length": reply(CHUNKS, content_length="3", transfer_encoding="chunked"),
    "length twice": reply(BODY, Content_Length=str(len(BODY))),
    "ends with the connection": lambda _: [b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n", BODY],
    "early hints": b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + reply(BODY),
    "300 headers": reply(BODY, **{f"x_{n}": "y" for n in range(300)}),
    "malformed header": reply(BODY).replace(b"X\r\n", b"X\r\nno colon\r\nA b : c\r\n", 1),
    "folded header": reply(BODY, content_type="\r\n text/html"),
    "head in pieces": lambda _: [bytes([byte]) for byte in reply(BODY)],
    "no type": reply(BODY, content_type=""),
    "no type, packed": reply(gzip.compress(BODY), content_type="", content_encoding="gzip"),
    "two types": reply(BODY, content_type="text/plain", Content_Type="text/html"),
    "xhtml": reply(BODY, content_type="application/xhtml+xml"),
    "status 203": reply(BODY, 203),
}


@pytest.mark.parametrize("name", ODD_ANSWERS)
def test_what_a_browser_shows_is_a_page(site, crawl, name):
    site.routes = {"/": page("Home", "a", "b"), "/a": ODD_ANSWERS[name], "/b": page("B")}
    assert crawl(concurrency=1).pages == {"/": "Home", "/a": "A", "/b": "B"}
    assert site.asked == ["/", "/a", "/b"]


def test_each_kind_of_miss_has_its_state_and_reason(site, crawl):
    routes = {
        "/error": reply(BODY, 500),
        "/film": lambda _: itertools.chain(
            [reply(content_type="video/mp4", content_length="")], itertools.repeat(bytes(1000))
        ),
        "/bytes": reply(b"\0\1", content_type=""),
        "/empty": reply(status=204),
        "/cut": lambda _: [reply(BODY, content_length="9000")],
        "/bad-chunk": reply(b"5\r\nabcde\r\nzz\r\n", transfer_encoding="chunked"),
        "/garbled": reply(BODY, content_encoding="gzip"),
        "/lzw": reply(b"\x1f\x9d", content_encoding="compress"),
        "/hang-up": lambda _: [],
        "/other-protocol": lambda _: [b"220 ready\r\n"],
        "/bomb": reply(gzip.compress(bytes(MAX_PAGE_BYTES + 1), 1), content_encoding="gzip"),
        "/long-head": reply(BODY, x="y" * 300_000),
        "/nowhere": reply(status=302),
        "/mail": reply(status=302, location="mailto:a@b.example"),
    }
    site.routes = {"/": page("Home", "lost", *routes, "ok"), "/ok": page("OK"), **routes}
    result = crawl()
    assert result.pages == {"/": "Home", "/ok": "OK"}
    assert result.misses == {
        "/lost": ("failed", "HTTP 404 Not Found"),
        "/error": ("failed", "HTTP 500 Internal Server Error"),
        "/film": ("not_html", "video/mp4"),
        "/bytes": ("not_html", "unknown type"),
        "/empty": ("not_html", "HTTP 204 No Content"),
        "/cut": ("failed", "the body is cut short"),
        "/bad-chunk": ("failed", "the body is cut short"),
        "/garbled": ("failed", "the body cannot be decompressed"),
        "/lzw": ("failed", "the body is in the compress coding, which was not asked for"),
        "/hang-up": ("failed", "the server closed the connection without an answer"),
        "/other-protocol": ("failed", "the answer is not HTTP"),
        "/bomb": ("failed", "larger than 32 MiB"),
        "/long-head": ("failed", "more than 256 KiB of headers"),
        "/nowhere": ("failed", "HTTP 302 Found without a Location"),
        "/mail": ("failed", "redirects to what is no web address"),
    }


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", reply(content_length="999999")])
def test_the_timeout_bounds_a_whole_response(site, crawl, start):
    def drip(_):
        yield start
        while True:
            time.sleep(0.05)
            yield b"."

    site.routes = {"/": page("Home", "drip"), "/drip": drip}
    assert crawl(timeout=1).misses == {"/drip": ("failed", "no whole answer within 1 s")}


def test_an_odd_path_is_asked_for_as_written(site, crawl):
    paths = ["//a:b/c", "//[x", "/100%", "/a%20b?c[]=1|2&d=5%"]
    site.routes = {"/": page("Home", *(site.origin + path for path in paths)), "*": page("Odd")}
    assert list(crawl(concurrency=1).pages) == ["/", *paths]
    assert site.asked == ["/", *paths]


def test_a_header_cannot_add_a_line_to_a_request():
    near, far = socket.socketpair()
    with near, far, pytest.raises(ValueError, match="line break"):
        wire.send(near, "/", {"If-None-Match": "a\r\nCookie: b"}, 1)


def test_a_connection_that_the_server_closed_while_idle_costs_no_failure(site, crawl):
    site.routes = {"/": lambda _: [page("Home", "a")], "/a": page("A")}
    assert crawl(concurrency=1, delay=0.05).pages == {"/": "Home", "/a": "A"}


def test_a_body_in_any_chunks_and_packets_is_read_whole():
    chance = random.Random(0)
    for _ in range(100):
        chunks = [chance.randbytes(chance.randint(1, 40)) for _ in range(chance.randint(0, 6))]
        end = chance.choice([b"\r\n", b"\n"])
        body = b"".join(b"%X%b%b%b" % (len(chunk), end, chunk, end) for chunk in [*chunks, b""])
        data = reply(body, content_length="", transfer_encoding="chunked")
        read = wire.Reply(io.BufferedReader(io.BytesIO(data), chance.randint(1, 60)))
        assert b"".join(read.pieces()) == b"".join(chunks)
        assert read.is_reusable
        cut = data[: len(data) - chance.randint(1 + 2 * len(end), len(body))]
        with pytest.raises(wire.CutShort):
            list(wire.Reply(io.BufferedReader(io.BytesIO(cut))).pieces())


def test_connections_are_kept_alive_also_after_errors(site, crawl):
    site.routes = {"/": page("Home", *"abcdef"), "/a": page("A"), "*": reply("Sorry", 404)}
    crawl(concurrency=1)
    assert len(site.asked) == 7
    assert len({request.port for request in site.requests}) == 1


def test_several_requests_are_in_flight(site, crawl):
    together = threading.Barrier(5, timeout=20)
    site.routes = {"/": page("Home", *"abcde")}
    site.routes |= {f"/{name}": lambda _: page(str(together.wait())) for name in "abcde"}
    assert len(crawl(concurrency=5).pages) == 6


def test_a_passing_error_is_tried_again(site, crawl):
    answers = iter([reply(status=503), [], page("A")])
    site.routes = {"/": page("Home", "a"), "/a": lambda _: next(answers)}
    assert crawl().pages == {"/": "Home", "/a": "A"}


def test_retry_after_holds_back_every_request(site, crawl):
    answers = iter([reply(status=429, retry_after="1"), page("A")])
    site.routes = {"/": page("Home", "a", "b"), "/a": lambda _: next(answers), "/b": page("B")}
    assert len(crawl(concurrency=1).pages) == 3
    refused, again = (request for request in site.requests if request.target == "/a")
    assert again.time - refused.time >= 1


def test_a_wait_of_hours_costs_only_that_page(site, crawl):
    busy = reply(status=503, retry_after="86400")
    site.routes = {"/": page("Home", "a", "b"), "/a": busy, "/b": page("B")}
    assert crawl().pages == {"/": "Home", "/b": "B"}
    assert site.asked.count("/a") == 1


@pytest.mark.parametrize(
    ("text", "seconds"),
    [("7", 7), ("Sun, 06 Nov 1994 08:49:42 GMT", 5), ("Sun Nov  6 08:00:00 1994", 0), ("-1", None)],
)
def test_retry_after_is_read_by_the_servers_clock(text, seconds):
    headers = {"retry-after": text, "date": "Sun, 06 Nov 1994 08:49:37 GMT"}
    assert Answer("http://a.example/", 429, headers, b"", "").retry_after == seconds


def test_the_gap_widens_with_errors_and_closes_again():
    pace = Pace(delay=0.5)
    started = time.monotonic() - 1
    pace.note_trouble(started)
    pace.note_trouble(started)  # in flight at the same time: no news
    assert pace.gap == 1
    pace.note_trouble(time.monotonic())
    assert pace.gap == 2
    for _ in range(10):
        pace.note_answer(0.1)
    assert pace.gap == 0.5


def test_the_gap_widens_while_a_server_is_slower_than_usual():
    slowing, always_slow = Pace(delay=0), Pace(delay=0)
    for seconds in [0.1] * 5 + [4.0] * 5:
        slowing.note_answer(seconds)
        always_slow.note_answer(4.0)
    assert slowing.gap > 3
    assert always_slow.gap == 0


def test_an_outage_ends_the_crawl_and_the_next_run_goes_on(site, crawl, monkeypatch):
    monkeypatch.setattr("sitegrove_loaders.crawl.pace._MAX_PENALTY", 0.0)
    names = [f"/p{letter}{other}" for letter in "abcdefgh" for other in "abcdefgh"]
    homes = iter([page("Home", *names)])
    site.routes = {"/robots.txt": reply(), "/": lambda _: next(homes, []), "*": lambda _: []}
    assert crawl().origin.partial.startswith("the server stopped answering")
    assert len(set(site.asked)) < 30
    site.routes["*"] = page("Back")
    assert len(crawl().pages) == 65


def test_a_broken_section_is_no_outage(site, crawl, monkeypatch):
    monkeypatch.setattr("sitegrove_loaders.crawl.pace._MAX_PENALTY", 0.0)
    broken = {f"/{letter}": reply(status=502) for letter in "abcdefghijklmnopqrstuvwxyz"}
    site.routes = {"/": page("Home", *broken, "last"), "/last": page("Last"), **broken}
    result = crawl()
    assert (result.pages, result.origin.partial) == ({"/": "Home", "/last": "Last"}, None)
