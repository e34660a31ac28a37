"""Each guide's commands, files and code are run as they are written, on a loopback site."""

import csv
import io
import json
import re
import shlex
import shutil
import threading
import webbrowser
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import pytest
from neo4j import GraphDatabase
from typer.testing import CliRunner

import sitegrove
from sitegrove.cli.program import app
from sources.making import http, packed, record, zipped

REPOSITORY = Path(__file__).parents[2]
GUIDES = REPOSITORY / "docs" / "guides"
PORTAL = REPOSITORY / "examples" / "portal"
EXAMPLE = "https://example.org/"
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?```(\w+)\n(.*?)```", re.S)


class Site(SimpleHTTPRequestHandler):
    """The portal, and once rules are written, its successor with the map's redirects."""

    def do_GET(self):
        if Path("nginx.conf").exists():
            self.directory = "public"
            with open("redirects.csv", encoding="utf-8-sig") as rows:
                moved = {urlsplit(r["old_url"]).path: r["new_url"] for r in csv.DictReader(rows)}
            if target := moved.get(self.path):
                self.send_response(301)
                self.send_header("Location", target)
                return self.end_headers()
        return super().do_GET()

    def log_message(self, *_):
        pass


def write_inputs(url):
    """What the guides take the reader to have: a new build, archives, and Search Console's file."""
    shutil.copytree(PORTAL, "public")
    Path("public/offside.html").rename("public/laws-offside.html")
    for page in Path("public").glob("*.html"):
        page.write_bytes(page.read_bytes().replace(b'"offside.html', b'"laws-offside.html'))
    Path("crawls").mkdir()
    for year, folder in ((2023, PORTAL), (2024, Path("public"))):
        answers = (
            record("response", EXAMPLE + page.name, http(page.read_bytes()), f"{year}-05-01")
            for page in sorted(folder.glob("*.html"))
        )
        Path(f"crawls/{year}.warc.gz").write_bytes(packed(*answers))
    clicks = f"Top pages,Clicks,Impressions,CTR,Position\n{url}offside.html,12,340,3.5%,4.2\n"
    Path("Performance.zip").write_bytes(zipped({"Pages.csv": clicks.encode()}))


@pytest.fixture
def follow(neo4j, tmp_path, monkeypatch):
    """Runs a guide, and returns what each of its commands printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(webbrowser, "open", lambda *_, **__: True)
    web = ThreadingHTTPServer(("127.0.0.1", 0), partial(Site, directory=str(PORTAL)))
    threading.Thread(target=web.serve_forever, args=(0.02,), daemon=True).start()
    url, names = f"http://127.0.0.1:{web.server_port}/", []
    write_inputs(url)
    login = neo4j.username, neo4j.password

    def command(line):
        program, *words = shlex.split(line.replace(EXAMPLE, url))
        assert program == "sitegrove"
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == 0, (line, result.output)
        return result.stdout

    def run(guide):
        text, printed = (GUIDES / f"{guide}.md").read_text(encoding="utf-8"), {}
        names.extend(re.findall(r"--site (\w+)", text) + re.findall(r"archive-[\w.]+", text))
        forget()
        for file, kind, body in BLOCK.findall(text):
            if kind == "text":
                Path(file).write_text(body, encoding="utf-8")
            elif kind == "sh":
                printed |= {line: command(line) for line in body.splitlines()}
            elif kind == "python":
                exec(body, {"print": partial(print, file=(said := io.StringIO()))})
                assert said.getvalue()
            else:
                with GraphDatabase.driver(neo4j.uri, auth=login) as driver:
                    rows, summary, _ = driver.execute_query(body, site=names[0])
                assert rows or summary.counters.nodes_created, body
        return printed

    def forget():
        for row in sitegrove.sites():
            if row["site"] in names:
                sitegrove.delete(row["site"])

    yield run
    forget()
    web.shutdown()
    web.server_close()


def test_every_guide_is_followed():
    followed = re.findall(r'follow\("(\w+)"\)', Path(__file__).read_text(encoding="utf-8"))
    assert sorted(followed) == sorted(guide.stem for guide in GUIDES.glob("*.md"))


def test_audit_a_site(follow):
    printed = follow("audit")
    assert "description" in printed["sitegrove audit shop"]
    assert "missing-description" not in {row["finding"] for row in sitegrove.audit("shop")}
    assert openpyxl.load_workbook("shop.xlsx").sheetnames[0] == "Summary"
    assert Path("shop.html").stat().st_size


def test_correct_a_tree(follow):
    printed = follow("correct")
    assert "Stews" in printed["sitegrove tree almanac"]
    assert sitegrove.explain("almanac", "/marathon.html")["parent"].endswith("/sport.html")
    assert "Cooking" in {section["title"] for section in sitegrove.tree("almanac")}


def test_plan_a_relaunch(follow):
    follow("relaunch")
    assert "/laws-offside.html" in Path("nginx.conf").read_text(encoding="utf-8")


def test_watch_a_site(follow):
    follow("watch")
    assert len(sitegrove.snapshots("live")[0]["snapshots"]) == 2


def test_classify_and_search_an_archive(follow):
    printed = follow("archive")
    assert "sport" in printed["sitegrove subsites archive-example.org"]
    assert all("Football" in out for line, out in printed.items() if " search " in line)
    assert "laws-offside" in printed["sitegrove diff history@2023 history@2024"]


def test_build_a_corpus(follow):
    follow("corpus")
    rows = [json.loads(line) for line in Path("chunks.jsonl").read_bytes().splitlines()]
    assert any("offside" in row["text"] and "Football" in row["section_path"] for row in rows)


def test_ask_your_own_questions(follow):
    *_, tagged = follow("cypher").values()
    assert ".html" in tagged
