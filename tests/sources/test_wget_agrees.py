"""One site read live and from what the real wget saves gives one graph."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from sitegrove.analysis.run import analyze_capture
from sitegrove.settings import Settings
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.crawl.crawler import crawl
from sitegrove_loaders.crawl.options import CrawlOptions
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import ParseOptions
from sitegrove_loaders.urls import without_index_file
from sources.making import page, read, write

MENU = "/site/", "/site/news/", "/site/shop/index.html", "/site/about.html"
FILES = {
    "outside.html": page("Outside"),
    "site/index.html": page("Home", *MENU, "../outside.html", "lost.html", "terms.pdf"),
    "site/about.html": page("About", *MENU, "about.html#team", "caf%C3%A9%20bar.html"),
    "site/café bar.html": page("Bar", *MENU),
    "site/terms.pdf": b"%PDF",
    "site/news/index.html": page("News", *MENU, "1.html", "2.html", "3.html", "list.html?page=2"),
    "site/news/list.html": page("Older news", *MENU, "1.html"),
    **{f"site/news/{n}.html": page(f"Story {n}", *MENU, "../shop/tea/") for n in "123"},
    "site/shop/index.html": page("Shop", *MENU, "tea/", "cups.html"),
    "site/shop/cups.html": page("Cups", *MENU, "./"),
    "site/shop/tea/index.html": page("Tea", *MENU, "green.html", ".."),
    "site/shop/tea/green.html": page("Green", *MENU, "index.html"),
}


def graph(capture: Capture) -> dict[str, object]:
    """A mirror cannot tell `dir/` from `dir/index.html`, so both go by the first."""
    urls = [without_index_file(url) for url in capture.addresses]
    parent = analyze_capture(capture, Settings()).tree.parent
    links = capture.links[["source", "target", "kind", "count", "template"]].tolist()
    return {
        "root": urls[capture.root],
        "pages": {urls[n]: (p.head.title, p.content_hash) for n, p in enumerate(capture.pages)},
        "links": {(urls[source], urls[target], *rest) for source, target, *rest in links},
        "tree": {urls[n]: urls[above] for n, above in enumerate(parent) if above >= 0},
    }


def test_live_warc_and_mirror_agree(tmp_path: Path, serve: Callable[[Path], str]) -> None:
    start = serve(write(tmp_path / "www", FILES)) + "site/"
    builder, pool = CaptureBuilder(), ParsePool(ParseOptions())
    origin = crawl(start, CrawlOptions(delay=0), pool, builder.add, tmp_path / "journal", len)
    live = builder.finish(origin)
    wget = ["wget", "--no-config", "--no-proxy", "--quiet", "--no-parent", start]
    for options in (["--mirror", "-P", "mirror"], ["-r", "--warc-file", "site", "-P", "unused"]):
        # Status 8 is for the dead link.
        assert subprocess.run([*wget, *options], cwd=tmp_path, timeout=60).returncode == 8

    assert len(live.pages) == 12
    archive = read(tmp_path / "site.warc.gz")
    assert graph(archive) == graph(live)
    assert graph(read(tmp_path / "mirror")) == graph(live)
    assert graph(read(tmp_path / "journal")) == graph(live)
    assert archive.resources == live.resources
