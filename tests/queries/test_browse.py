"""`sitegrove browse`, in a real Chromium."""

import io
import re
import urllib.error
import urllib.request
import webbrowser
import zipfile

import pytest
from playwright.sync_api import expect

from club import CORRECTIONS, current_pages, page
from sitegrove.api.analyze import analyze
from sitegrove.api.browse import browse
from sitegrove.api.query import query
from sitegrove.api.sites import delete
from sitegrove.server import Instance
from sketch import BASE, write_site

GREEN, ORANGE, PALE, BLUE = "#2E7D5B", "#F2A541", "#C5E3D2", "#3B6EA8"
PATIENCE = 180_000  # milliseconds; Browser is a large program
DRAWN = """frame => Object.fromEntries([...frame.querySelectorAll("g.node")].map(node => [
  node.textContent.trim(), node.querySelector("circle.b-outline").getAttribute("fill")]))"""


@pytest.fixture
def awkward_site(tmp_path, monkeypatch):
    """The club on the private server, under a name that could break a query or a guide."""
    monkeypatch.delenv("NEO4J_URI", raising=False)
    name = f'{tmp_path.parent.name} R&D; "<b>" #1 // \\'
    pages = {re.sub(r"(?<!/)$", ".html", path): html for path, html in current_pages().items()}
    pages["/"] = page("Club")
    corrections = tmp_path / "corrections.txt"
    corrections.write_text(re.sub(r"(/legal|/links|/report)\b", r"\1.html", CORRECTIONS))
    folder = write_site(tmp_path / "site", pages)
    small = {"subsite_pages": 4}
    analyze(folder, site=name, base_url=f"{BASE}/", corrections=corrections, settings=small)
    yield name
    delete(name)


def test_browser_opens_logged_in_and_draws_each_picture(awkward_site, chromium, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    link = browse(awkward_site)
    # Chromium can reach nothing but the server, whatever Browser tries to load.
    tab = chromium.new_page(viewport={"width": 1500, "height": 1000})
    elsewhere = re.compile(r"^https?://(?!127\.0\.0\.1:)")
    escaped = []
    tab.route(elsewhere, lambda route: (escaped.append(route.request.url), route.abort()))
    tab.set_default_timeout(PATIENCE)
    tab.goto(opened[0])
    frames = tab.get_by_test_id("frame")

    def drawn():
        frames.first.locator("g.node").first.wait_for()
        return frames.first.evaluate(DRAWN)

    def run_from_guide(number):
        before = frames.count()
        tab.locator("pre.runnable").nth(number).click()
        expect(tab.get_by_test_id("activeEditor")).to_contain_text("MATCH", timeout=PATIENCE)
        tab.get_by_test_id("editor-Run").click()
        expect(frames).to_have_count(before + 1, timeout=PATIENCE)
        return drawn()

    assert drawn() == {"Club": GREEN, "Shop": GREEN, "Sport": ORANGE, "Health": ORANGE}
    expect(tab.get_by_test_id("guidesDrawer")).to_contain_text(awkward_site, timeout=PATIENCE)
    topics = dict.fromkeys(["Club", "Sport", "Health", "Organs"], BLUE)
    assert run_from_guide(1).items() >= topics.items()
    assert set(run_from_guide(2)) == {
        "Club",
        "Sport",
        "7 pages",
        "sport",
        "Health",
        "4 pages",
        "medicine",
    }
    assert run_from_guide(3).items() >= {"Club": GREEN, "Sport": ORANGE, "Cup": PALE}.items()
    assert escaped == []

    assert Instance().connection().password not in opened[0] + link + tab.url
    with pytest.raises(urllib.error.HTTPError):  # a listing would give the link away
        urllib.request.urlopen(link.rsplit("/", 2)[0] + "/")


def test_another_servers_browser_gets_files_whose_queries_run(cli, club, neo4j, tmp_path):
    elsewhere = {"NEO4J_URI": neo4j.uri, "NEO4J_PASSWORD": neo4j.password}
    run = cli("browse", club, env={**elsewhere, "SITEGROVE_HOME": str(tmp_path)})
    files = {file.name: file.read_bytes() for file in tmp_path.glob("sites/*/browser/*")}
    assert run.stdout.startswith(str(tmp_path.resolve()))
    assert set(files) == {"style.grass", "guide.html", "favourites.zip"}
    assert neo4j.password.encode() not in b"".join(files.values())
    favourites = zipfile.ZipFile(io.BytesIO(files["favourites.zip"]))
    assert {"about.cypher", "subsites-picture.cypher"} <= set(favourites.namelist())
    assert len(query(favourites.read("sections.cypher").decode())) == 4
    assert query(favourites.read("where.cypher").decode())[0]["title"] == "Sport"
