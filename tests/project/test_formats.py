"""The corrections file and a site's remembered options, as format 1 wrote them.

The fixtures never change. docs/architecture.md says where those of the other formats are.
"""

from pathlib import Path

import pytest

from sitegrove.api.remembered import Remembered, recall, remember
from sitegrove.home import site_folder
from sitegrove.results.corrections import read_corrections
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning

FROZEN = Path(__file__).with_name("formats")


@pytest.fixture(autouse=True)
def options_file(tmp_path, monkeypatch):
    monkeypatch.setenv("SITEGROVE_HOME", str(tmp_path))
    folder = tmp_path / "sites" / "shop-d00aae6b7f"  # spelled out, since it is part of the format
    assert site_folder("Shop") == folder
    folder.mkdir(parents=True)
    return folder / "options.json"


def test_corrections_of_format_1_open_whole():
    corrections = read_corrections(recall("Shop", FROZEN / "corrections-1.txt").corrections)
    assert [(c.line, c.verb, c.page, c.value) for c in corrections] == [
        (4, "parent", "/guides/old-*.html", "/archive/"),
        (5, "role", "https://site.test/glossary.html", "reference"),
        (6, "name", "/garden tools.html", "Spades, rakes and 锄头"),
        (7, "role", "/a-z.html", "index"),
        (8, "name", "/shop/", "Shop; outlet"),
    ]


def test_newer_corrections_are_refused_before_their_lines_are_judged():
    with pytest.raises(SitegroveError, match=r"format 3.*Upgrade"):
        read_corrections("format 3\nmerge /a /b")


def test_options_of_format_1_open_whole(options_file):
    options_file.write_bytes((FROZEN / "options-1.json").read_bytes())
    with pytest.warns(SitegroveWarning, match="its last corrections are used"):
        options = recall("Shop", None)
    assert options == Remembered(1, "nav.crumbs", "//main", "/gone/fixes.txt", "\nname /shop/ 商店")
    options_file.unlink()
    remember("Shop", options)
    assert options_file.read_bytes() == (FROZEN / "options-1.json").read_bytes().strip()


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (b'{"corrections": [], "format": 2}', "format 2.*Upgrade"),
        (b'{"format": 1, "corrections": []}', "damaged"),
        (b'{"format": 1, "text_selector": "\xff"}', "damaged"),
        (b"", "damaged"),
    ],
)
def test_newer_or_damaged_options_are_refused(options_file, stored, message):
    options_file.write_bytes(stored)
    with pytest.raises(SitegroveError, match=message):
        recall("Shop", None)
