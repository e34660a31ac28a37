"""An archive that lacks pages says so."""

import pytest

from sitegrove_loaders.errors import SourceError
from sources.making import http, packed, page, read, read_bytes, record, response, titles, write

HOME = response("/", "Home", "a", "logo.png")


def revisit(url, media):
    return record("revisit", url, http(b"", media=media), Payload_Digest="sha1:ELSEWHERE")


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (revisit("/a", "text/html"), "revisit records"),
        (revisit("/unlinked", ""), "revisit records"),
        (response("/a", "A", Truncated="length"), "only in part"),
    ],
)
def test_a_page_that_is_not_all_there_makes_the_site_partial(tmp_path, other, reason):
    assert reason in read_bytes(tmp_path, "a.warc", HOME + other).origin.partial


def test_a_picture_whose_original_is_elsewhere_does_not(tmp_path):
    records = HOME + revisit("/logo.png", "") + revisit("/avatar", "image/png")
    assert read_bytes(tmp_path, "a.warc", records).origin.partial is None


def test_a_file_of_the_folder_that_cannot_be_read_is_named(tmp_path):
    write(tmp_path, {"1.warc.gz": packed(HOME), "1.warc.gz.md5": b"00"})
    assert read(tmp_path).origin.partial is None
    write(tmp_path, {"2.warc.xz": b"\xfd7zXZ\0"})
    assert "2.warc.xz" in read(tmp_path).origin.partial


def test_what_a_refusal_embeds_is_not_the_site(tmp_path):
    refusal = record("response", "/", http(page("Denied"), status=429))
    records = refusal + response("https://puzzle.test/frame", "Pick the boats")
    with pytest.raises(SourceError, match=r"site\.test/ answered HTTP 429"):
        read_bytes(tmp_path, "a.warc", records)
    assert titles(read(tmp_path / "a.warc", scope="puzzle.test")) == {"/frame": "Pick the boats"}


def test_a_request_record_without_a_request_line_costs_no_page(tmp_path):
    answer = response("/a", "A", Record_ID="<urn:1>")
    request = record("request", "/a", b"HTTP/1.0 200 OK\r\n\r\n", Concurrent_To="<urn:1>")
    assert titles(read_bytes(tmp_path, "a.warc", HOME + answer + request))["/a"] == "A"
