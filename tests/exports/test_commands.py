"""`export` and `diff` on sites in the real database."""

import json
from pathlib import Path

import pytest

import sitegrove.api.analyze
from compare.sites import PATHS, site
from sitegrove.api.diff import diff
from sitegrove.api.export import export, graph
from sitegrove_loaders.errors import SitegroveError
from sketch import BASE
from sources.making import http, record, write

AS_FILES = {path: f"{path}.html" for path in PATHS if not path.endswith("/")}


def load(folder: Path, name: str, moves: dict[str, str], day: str = "2001-01-01") -> None:
    pages = site(AS_FILES | moves).items()
    records = (record("response", BASE + path, http(page.encode()), day) for path, page in pages)
    sitegrove.api.analyze.analyze(write(folder, {"site.warc": b"".join(records)}), site=name)


def test_a_site_is_compared_with_its_past(cli, site_name: str, tmp_path: Path) -> None:
    load(tmp_path / "2001", site_name, {})
    with pytest.raises(SitegroveError, match="only one snapshot"):
        diff(site_name)
    load(tmp_path / "2024", site_name, {"/z": "/y.html"}, "2024-01-01")

    result = cli("diff", site_name, "--check", "--redirects", tmp_path / "map.csv", check=False)
    assert result.returncode == 3
    assert f"{BASE}/z.html -> {BASE}/y.html (same text)" in result.stdout
    assert "The check fails on: moved" in result.stderr
    header, row = (tmp_path / "map.csv").read_text("utf-8-sig").splitlines()
    assert header == "old_url,new_url,evidence,confidence,title,candidates"
    assert row.startswith(f"{BASE}/z.html,{BASE}/y.html,same text,0.9")
    cli("diff", site_name, "--check", "--allow", "moved", "--redirects", tmp_path / "_redirects")
    assert (tmp_path / "_redirects").read_text().splitlines()[2:] == ["/z.html /y.html 301"]
    changes = diff(f"{site_name}@2020")
    assert changes == diff(f"{site_name}@{changes['old']['snapshot']}", site_name)
    assert changes["old"]["taken_at"].startswith("2001")
    same = json.loads(cli("diff", site_name, site_name, "--check", "--json").stdout)
    assert not same["structural"]
    with pytest.raises(SitegroveError, match="no snapshot as of '1999'"):
        diff(f"{site_name}@1999")


def test_stored_sites_become_files_and_graphs(cli, site_name: str, tmp_path: Path) -> None:
    for name in "ab":
        load(tmp_path / name, f"{site_name}-{name}", {})
    first = f"{site_name}-a"
    rows = [
        json.loads(line) for line in cli("export", first, "--format", "jsonl").stdout.splitlines()
    ]
    assert len(rows) == len(PATHS) and all(row["text"].startswith("Page /") for row in rows)
    cli("export", f"{site_name}-*", "--level", "site", "-o", tmp_path / "all.gexf")
    assert (tmp_path / "all.gexf").read_text().count("<node ") == 2
    tables = export(first, tmp_path / "bare", format="gephi")
    assert [table.name for table in tables] == ["bare-nodes.csv", "bare-edges.csv"]
    pages = graph(first)
    assert pages.nodes[f"{BASE}/z.html"]["title"] == "Page /z"
    assert pages.number_of_edges() == len(PATHS) * (len(PATHS) - 1)
    for options, message in [
        ({"format": "xlsx"}, "needs a file"),
        ({"format": "csv", "level": "section"}, "need a graph format"),
        ({"documents": True}, "needs a table format"),
    ]:
        with pytest.raises(SitegroveError, match=message):
            export(first, **options)


def test_a_tilde_is_the_home_folder_or_else_part_of_a_name(site_name, tmp_path, monkeypatch):
    load(tmp_path / "site", site_name, {})
    monkeypatch.chdir(tmp_path / "site")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    export(site_name, "~draft.csv")
    sitegrove.backup(site_name, "~/saved.sitegrove")
    assert (tmp_path / "site" / "~draft.csv").is_file() and (tmp_path / "saved.sitegrove").is_file()
