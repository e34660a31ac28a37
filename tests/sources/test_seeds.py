import gzip
from pathlib import Path

import pytest

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.sources import seed_urls
from sources.making import SITE, page, response, write

URLS = [f"{SITE}/", f"{SITE}/a,b"]
SITEMAP = f"<urlset>{''.join(f'<url><loc>{url}</loc></url>' for url in URLS)}</urlset>".encode()
INDEX = f"<sitemapindex><sitemap><loc>{SITE}/part.xml.gz</loc></sitemap></sitemapindex>".encode()
FILES = {
    "plain.txt": "\n".join(URLS).encode(),
    "typed.txt": f"My pages\r\n# all\r\n\r\n HTTPS://Site.test \r\n{URLS[1]}#top\r\n".encode(
        "utf-16"
    ),
    "column.csv": f'url\n{URLS[0]}\n"{URLS[1]}"\n{URLS[0]}'.encode(),
    "Pages.csv": f"Clicks;Top pages;CTR\n1;{URLS[0]};5%\n2;{URLS[1]};1%\n".encode(),
    "sitemap.xml": SITEMAP,
    "part.xml.gz": gzip.compress(SITEMAP),
    "index.xml": INDEX,
}


@pytest.mark.parametrize("name", FILES)
def test_lists_and_sitemaps_give_their_addresses(tmp_path: Path, name: str) -> None:
    assert seed_urls([write(tmp_path, FILES) / name]) == URLS


@pytest.mark.parametrize("name", ["a.warc", "index.html", ".", "absent"])
def test_other_sources_are_no_lists(tmp_path: Path, name: str) -> None:
    write(tmp_path, {"a.warc": response("/", "Home"), "index.html": page("Home")})
    assert seed_urls([tmp_path / name]) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{SITE}/\nsite.test/a\n".encode(), "line 2: 'site.test/a' is not an address"),
        (INDEX, "part.xml.gz is not beside it"),
        (b"<urlset></urlset>", "lists no address"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(tmp_path: Path, content: bytes, message: str) -> None:
    with pytest.raises(SourceError, match=message):
        seed_urls([write(tmp_path, {"list": content}) / "list"])


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("a.csv", "{},Home"),
        ("a.csv", '"{}";"Tea, and more"'),
        ("a.txt", "{},Tea, and more"),
        ("a.txt", "{} 404 Not Found"),
        ("a.txt", "{};200"),
    ],
)
def test_a_list_without_a_header_may_have_more_columns(tmp_path, name, line) -> None:
    urls = [f"{SITE}/", f"{SITE}/tea"]
    text = "".join(line.format(url) + "\n" for url in urls)
    assert seed_urls([write(tmp_path, {name: text.encode()}) / name]) == urls


def test_commas_in_a_plain_list_belong_to_the_addresses(tmp_path: Path) -> None:
    urls = [f"{SITE}/at/52.1,4.3", f"{SITE}/story,12,3.html"]
    assert seed_urls([write(tmp_path, {"a.txt": "\n".join(urls).encode()}) / "a.txt"]) == urls
