"""The corrections file in each format, and the options that format 1 remembered in a file.

The fixtures never change. docs/architecture.md says where those of the other formats are.
"""

import json
from pathlib import Path

import pytest

from sitegrove.api.recipe import checked_corrections, stored_memory, with_corrections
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


def imported(file):
    return checked_corrections(with_corrections(stored_memory(None, "Shop"), file))


def test_corrections_of_format_2_open_whole():
    assert [(c.line, c.verb, c.page, c.value) for c in imported(FROZEN / "corrections-2.txt")] == [
        (2, "section", "/tea/*", "Drinks > Hot"),
        (3, "subject", "/jam/", "food"),
        (4, "tag", "/jam/*", "Top #1"),
        (5, "omit", "/drafts/*", ""),
        (6, "dismiss", "/old.html", "orphan"),
    ]


def test_corrections_of_format_1_open_whole():
    corrections = imported(FROZEN / "corrections-1.txt")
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
        memory = with_corrections(stored_memory(None, "Shop"), None)
    recipe = memory.recipe
    assert (recipe.trail_selector, recipe.text_selector) == ("nav.crumbs", "//main")
    assert recipe.corrections_file == "/gone/fixes.txt"
    assert [(c.line, str(c)) for c in checked_corrections(memory)] == [(2, "name /shop/ 商店")]


def test_a_name_that_format_1_stored_keeps_what_is_now_a_comment(options_file):
    stored = {"corrections_file": "/gone", "corrections": "# name /a A\nname /b No # 1"}
    options_file.write_text(json.dumps(stored), encoding="utf-8")
    assert [c.value for c in checked_corrections(stored_memory(None, "Shop"))] == ["No # 1"]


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
        stored_memory(None, "Shop")
