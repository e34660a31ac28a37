"""ARC files, and the files that are made from archives."""

import io

import pytest
from warcio.archiveiterator import ArchiveIterator

from sitegrove_loaders.errors import SourceError
from sources.making import SITE, http, packed, page, read, read_bytes, response, titles, write

LEGEND = b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n\n"
WHOLE = {"/": "Home", "/a": "A", "/b": "B"}


def arc(url, block, middle="10.0.0.1 20030405060708 text/html", off_by=0):
    return f"{url} {middle} {len(block) + off_by}\n".encode() + block + b"\n"


def describing(off_by=0):
    return arc("filedesc://a.arc", LEGEND, "0.0.0.0 20030405060000 text/plain", off_by)


DNS = arc("dns:site.test", b"site.test. 60 IN A 10.0.0.1", "10.0.0.9 20030405060707 text/dns")
HOME, A = arc(f"{SITE}/", http(page("Home", "a", "b"))), arc(f"{SITE}/a", http(page("A")))
B = arc(f"{SITE}/b", http(page("B")))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.arc", describing() + DNS + HOME + A + B),
        ("a.arc.gz", packed(describing(), DNS, HOME, A, B)),
        ("no-suffix", packed(describing(), HOME, A, B)),
        ("short.arc", describing(-20) + HOME + A + B),
        ("long.arc", describing(2) + HOME + A + B),
    ],
)
def test_an_arc_file_is_read_like_a_warc(tmp_path, name, content):
    capture = read_bytes(tmp_path, name, content)
    assert titles(capture) == WHOLE
    assert (capture.origin.taken_at, capture.origin.partial) == ("2003-04-05T06:07:08Z", None)


@pytest.mark.parametrize(
    "middle",
    [
        "10.0.0.1 19970102030405 text/html 200 fac0 - 12 a.arc",
        "10.0.0.1 199701020304 text/html; charset=iso-8859-1",
        "- 19970102030405123 no-type",
    ],
    ids=["version 2", "short date, spaced type", "long date"],
)
def test_old_crawlers_heads_are_understood(tmp_path, middle):
    content = describing() + arc("http://site.test:80/my page", page("Bare"), middle)
    [found] = read_bytes(tmp_path, "a.arc", content).pages
    assert (found.url, found.captured_at[:16]) == ("http://site.test/my%20page", "1997-01-02T03:04")


def test_a_page_lies_where_warcio_finds_it(tmp_path):
    content = packed(describing(), HOME, A, B)
    records = ArchiveIterator(io.BytesIO(content))
    offsets = [records.get_record_offset() for _ in records]
    assert [p.saved.offset for p in read_bytes(tmp_path, "a.arc.gz", content).pages] == offsets[1:]


@pytest.mark.parametrize("rest", [A + B[:-30], B[:-40] + b"\n" + A])
def test_a_cut_arc_record_costs_only_itself(tmp_path, rest):
    capture = read_bytes(tmp_path, "a.arc", describing() + HOME + rest)
    assert titles(capture) == {"/": "Home", "/a": "A"}
    assert capture.origin.partial == "a.arc is damaged or cut short"


def test_a_folder_may_hold_both_formats(tmp_path):
    later = response("/b", "B", day="2003-04-06")
    assert (
        titles(read(write(tmp_path, {"1.arc": describing() + HOME + A, "2.warc": later}))) == WHOLE
    )


def derived(kind, media):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {SITE}/\r\nContent-Type: {media}\r\n"
    return f"{head}Content-Length: 2\r\n\r\n{{}}\r\n\r\n".encode()


WAT = packed(
    derived("warcinfo", "application/warc-fields"), derived("metadata", "application/json")
)


@pytest.mark.parametrize(
    ("name", "content", "word"),
    [
        ("a.warc.wat.gz", WAT, "WAT"),
        ("a.warc.wet", derived("conversion", "text/plain") * 300, "WET"),
        ("a.zim", b"ZIM\x04\x06\0\1\0" + bytes(80), "ZIM"),
    ],
    ids=["WAT", "WET", "ZIM"],
)
def test_a_derived_file_is_refused_by_its_name(tmp_path, name, content, word):
    write(tmp_path, {name: content})
    for source in (tmp_path / name, tmp_path):
        with pytest.raises(SourceError, match=f"is a {word} file"):
            read(source)


def test_a_wat_file_beside_its_warc_does_no_harm(tmp_path):
    write(tmp_path, {"a.warc": response("/", "Home"), "a.wat.gz": WAT})
    assert read(tmp_path / "a.wat.gz", tmp_path / "a.warc").origin.partial is None
