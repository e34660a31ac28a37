import os
import sys
from pathlib import Path

import pytest

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import MAX_PAGE_BYTES
from sitegrove_loaders.sources import list_sites
from sources.making import SITE, linked_titles, misses, page, read, titles, write

QUERY = "@" if sys.platform == "win32" else "?"  # as wget writes it


def httrack(path: str, title: str, *hrefs: str) -> bytes:
    note = f"<!-- Mirrored from site.test{path} by HTTrack Website Copier/3.x, 01 May 2024 -->"
    return note.encode() + page(title, *hrefs)


def test_a_page_is_the_base_url_and_its_path(tmp_path: Path) -> None:
    files = {
        "index.html": page("Home", "d/", "d", "a b.htm", "x.pdf", "gone.html"),
        "d/index.html": page("D"),
        "a b.htm": page("A"),
        "x.pdf": b"%PDF",
        "unlinked.png": b"\x89PNG",
        "d/index.html.orig": page("Backup"),
        "source.txt": page("Quoted"),
    }
    capture = read(write(tmp_path, files), base_url=f"{SITE}/docs")
    assert titles(capture) == {
        "/docs/index.html": "Home",
        "/docs/d/index.html": "D",
        "/docs/a%20b.htm": "A",
    }
    assert capture.origin.root == f"{SITE}/docs/index.html"
    assert linked_titles(capture) == {("Home", "D"), ("Home", "A")}
    assert misses(capture) == {
        "/docs/x.pdf": ("not_html", None),
        "/docs/gone.html": ("not_fetched", None),
    }


@pytest.mark.parametrize(
    ("href", "name"),
    [
        ("/about", "about"),
        ("/about/", "about"),
        ("/about", "about.html"),
        ("a.php", "a.php.html"),
        ("list.php?page=2", f"list.php{QUERY}page=2"),
        ("list.php?page=2", "list.php@page=2"),
        ("list.php?page=2", f"list.php{QUERY}page=2.html"),
        ("/?p=7", f"index.html{QUERY}p=7"),
        ("q?a=b%20c&in=x/y", f"q{QUERY}a=b c&in=x%2Fy"),
        ("l.php%3Fin=a%252Fb.html", f"l.php{QUERY}in=a%2Fb.html"),
        ("caf%C3%A9.html", "cafe\u0301.html"),
        ("caf%C3%A9.html", "caf%C3%A9.html"),
        ("100%25.html", "100%.html"),
        ("c%23.html", "c#.html"),
        ("plain.html?v=3", "plain.html"),
        ("wiki/Node.js", "wiki/Node.js"),
    ],
)
def test_a_link_finds_the_file_that_wget_saved(tmp_path: Path, href: str, name: str) -> None:
    capture = read(write(tmp_path, {"index.html": page("Home", href), name: page("Saved")}))
    assert linked_titles(capture) == {("Home", "Saved")}
    assert not capture.resources


def test_an_unsaved_query_is_not_taken_for_another(tmp_path: Path) -> None:
    files = {"index.html": page("Home", "l.php?n=3"), "l.php": page("1"), "l.php@n=2": page("2")}
    assert misses(read(write(tmp_path, files))) == {"/l.php?n=3": ("not_fetched", None)}


def test_a_folder_saved_as_a_file_keeps_its_relative_links(tmp_path: Path) -> None:
    files = {
        "index.html": page("Home", "a/sub", "b"),
        "a/sub": page("Sub", "../y.html"),
        "a/y.html": page("Y"),
        "b.1": page("B"),
        "b/c.html": page("C"),
    }
    capture = read(write(tmp_path, files))
    assert linked_titles(capture) == {("Home", "Sub"), ("Sub", "Y"), ("Home", "B")}
    assert {"/a/sub/", "/b"} < titles(capture).keys()


def test_an_httrack_project_gives_the_addresses_that_it_copied(tmp_path: Path) -> None:
    row = ["10:00", "1/1", "-", "410", "error", "text/html", "", f"{SITE}/gone.php", "x", "(from )"]
    files = {
        "index.html": page("Local index", "site.test/index.html"),
        "hts-cache/new.txt": "\t".join(row).encode(),
        "site.test/index.html": httrack("/", "Home", "list4658.html?page=2", "gone.html", "e.html"),
        "site.test/list4658.html": httrack("/list.php?page=2", "List", "index.html"),
        "site.test/gone.html": page("Sorry"),
        "site.test/e.html": page("404 Not Found"),
    }
    capture = read(write(tmp_path, files))
    assert titles(capture) == {"/index.html": "Home", "/list.php?page=2": "List"}
    assert linked_titles(capture) == {("Home", "List"), ("List", "Home")}
    assert misses(capture) == {"/gone.php": ("failed", 410), "/e.html": ("failed", 404)}


def test_httracks_redirect_to_its_own_file_is_no_page(tmp_path: Path) -> None:
    def stub(path, target):
        return (
            f"<HTML><!-- Mirrored from site.test{path} by HTTrack Website Copier/3.x --><HEAD>"
            f'<META HTTP-EQUIV="Refresh" CONTENT="0; URL={target}"><TITLE>Page has moved</TITLE>'
            f'</HEAD><BODY><A HREF="{target}"><h3>Click here...</h3></A></BODY></HTML>'
        ).encode()

    files = {
        "index.html": httrack("/", "Home", "lost/index.html", "old.html"),
        "lost/index.html": stub("/lost/", "index.html"),
        "old.html": stub("/old.html", "new.html"),
        "new.html": httrack("/new.html", "New"),
    }
    capture = read(write(tmp_path, files))
    assert titles(capture) == {"/index.html": "Home", "/new.html": "New"}
    assert linked_titles(capture) == {("Home", "New")}
    assert misses(capture)["/lost/index.html"] == ("not_fetched", None)


@pytest.mark.parametrize(
    ("name", "content", "scope"),
    [
        ("www.site.test/index.html", page("H"), "https://www.site.test/"),
        ("127.0.0.1+8080/docs/a.html", page("H"), "http://127.0.0.1:8080/docs/"),
        ("index.html", httrack("/blog/", "H"), "http://site.test/blog/"),
        ("a.html", page("H", head=f'<link rel="canonical" href="{SITE}/3/a.html">'), f"{SITE}/3/"),
        ("a.html", page("H"), "http://my-copy.invalid/"),
    ],
)
def test_a_mirror_tells_its_address(tmp_path: Path, name: str, content: bytes, scope: str) -> None:
    assert read(write(tmp_path / "My copy", {name: content})).origin.scope.prefix == scope


def test_a_folder_of_hosts_lists_them_and_reads_one(tmp_path: Path) -> None:
    write(tmp_path, {f"{host}.test/index.html": page(host) for host in "abc"})
    assert [site.scope for site in list_sites([tmp_path])] == [f"https://{h}.test/" for h in "abc"]
    assert titles(read(tmp_path, scope="b.test")) == {"/index.html": "b"}
    assert titles(read(tmp_path, base_url="http://c.test/")) == {"/index.html": "c"}
    with pytest.raises(SourceError, match="holds 3 sites"):
        read(tmp_path)


def test_nothing_outside_the_folder_is_read(tmp_path: Path) -> None:
    write(tmp_path, {"secret.html": page("Secret"), "private/a.html": page("Secret")})
    hrefs = "../secret.html", "%2e%2e/secret.html", "..%2fsecret.html", "out.html", "dir/a.html"
    mirror = write(tmp_path / "m", {"index.html": page("Home", *hrefs), "a.html": page("A")})
    (mirror / "out.html").symlink_to(tmp_path / "secret.html")
    (mirror / "dir").symlink_to(tmp_path / "private", target_is_directory=True)
    (mirror / "loop").symlink_to(mirror, target_is_directory=True)
    (mirror / "same.html").symlink_to(mirror / "a.html")
    if sys.platform != "win32":
        os.mkfifo(mirror / "pipe.html")
    assert titles(read(mirror)) == {"/index.html": "Home", "/a.html": "A", "/same.html": "A"}


def test_a_huge_file_fails_alone(tmp_path: Path) -> None:
    write(tmp_path, {"index.html": page("Home"), "big.html": b""})
    os.truncate(tmp_path / "big.html", MAX_PAGE_BYTES + 1)
    assert misses(read(tmp_path)) == {"/big.html": ("failed", None)}


def test_the_cap_keeps_the_shallowest_pages(tmp_path: Path) -> None:
    write(tmp_path, {name: page(name) for name in ("a/b.html", "z.html", "index.html")})
    capture = read(tmp_path, max_pages=2)
    assert titles(capture).keys() == {"/index.html", "/z.html"}
    assert capture.origin.partial == "--max-pages 2 was reached"


def test_a_saved_sitemap_marks_its_pages(tmp_path: Path) -> None:
    sitemap = f"<urlset><url><loc>{SITE}/</loc></url></urlset>".encode()
    write(tmp_path, {"index.html": page("H"), "a.html": page("A"), "sitemap.xml": sitemap})
    assert [p.head.title for p in read(tmp_path, base_url=SITE).pages if p.in_sitemap] == ["H"]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("absent", {}, "does not exist"),
        ("empty", {}, "no HTML page"),
        ("m/index.html", {}, "single page"),
        ("m", {"base_url": "ftp://site.test/"}, "--base-url .* is not a web address"),
        ("m", {"as_of": "2024"}, "leave out --as-of"),
    ],
)
def test_a_bad_source_is_refused_with_the_cause(
    tmp_path: Path, source: str, options: dict[str, str], message: str
) -> None:
    write(tmp_path, {"m/index.html": page("Home"), "empty/notes.txt": b""})
    with pytest.raises(SourceError, match=message):
        read(tmp_path / source, **options)


def test_a_converted_link_to_another_host_leads_outside(tmp_path: Path) -> None:
    files = {"a.test/index.html": page("A", "../b.test/x.html"), "b.test/x.html": page("X")}
    capture = read(write(tmp_path, files), scope="a.test")
    assert (capture.outside, capture.resources) == (("https://b.test/x.html",), ())
