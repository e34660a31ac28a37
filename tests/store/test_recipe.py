"""What a site remembers, and which runs may become its snapshot."""

import json
import shutil
from dataclasses import replace

import pytest

import sitegrove
from sitegrove import SitegroveError, SitegroveWarning
from sitegrove_loaders.capture.builder import CaptureBuilder
from sketch import html, write_site
from store.graphs import execute

SHOP = {
    "/": html("Shop", "tea/", "jam/"),
    "/tea/": html("Tea", "green.html", "black.html", "white.html?shelf=1"),
    "/jam/": html("Jam", "plum.html", "fig.html"),
    **{f"/tea/{kind}.html": html(f"{kind} tea") for kind in ("green", "black", "white")},
    **{f"/jam/{kind}.html": html(f"{kind} jam") for kind in ("plum", "fig")},
}


@pytest.fixture
def shop(tmp_path):
    return write_site(tmp_path / "shop", SHOP)


def test_a_restored_site_repeats_its_recipe_and_no_secret(store, shop, serve, site_name, tmp_path):
    (fixes := tmp_path / "fixes.txt").write_text("parent tea/white.html /", encoding="utf-8")
    url, quick = serve(shop), {"delay": 0}
    first = sitegrove.analyze(
        f"{url}?access_token=s3cret",
        site=site_name,
        crawl=quick | {"exclude": "/jam/", "cookies": "id=s3cret", "auth": "ada:s3cret"},
        ignore_parameters="shelf",
        settings={"Tree": "folders"},
        corrections=fixes,
    )
    sitegrove.backup(site_name, tmp_path / "backup")
    sitegrove.delete(site_name)
    fixes.unlink()
    sitegrove.restore(tmp_path / "backup")
    with pytest.warns(SitegroveWarning, match="is gone"):
        second = sitegrove.analyze(url, site=site_name, crawl=quick)
    assert second["pages"] == first["pages"] == 5
    assert sitegrove.explain(site_name, "tea/white.html")["parent"] == url
    assert sitegrove.recipe(site_name) == {
        "site": site_name,
        "source": [url],
        "options": {"exclude": ["/jam/"], "ignore_parameters": ["shelf"]},
        "settings": {"tree": "folders"},
        "corrections_file": str(fixes.resolve()),
        "corrections": ["parent tea/white.html /"],
    }
    assert "s3cret" not in str(store.query("MATCH (s:Site {name: $s}) RETURN s", {"s": site_name}))

    sitegrove.analyze(url, site=site_name, crawl=quick | {"exclude": ""}, corrections="")
    assert store.snapshots(site_name)[0].pages == 8
    left = sitegrove.recipe(site_name, forget=["--ignore-parameter", "tree"])
    assert (left["options"], left["settings"], left["corrections"]) == ({}, {}, [])
    with pytest.raises(SitegroveError, match="has no 'colour'"):
        sitegrove.recipe(site_name, forget="colour")


def test_a_file_that_was_reused_for_another_site_takes_no_corrections_away(
    shop, site_name, tmp_path
):
    (fixes := tmp_path / "fixes.txt").write_text("name /jam/ Jars\n", encoding="utf-8")
    sitegrove.analyze(shop, site=site_name, corrections=fixes)
    fixes.write_text(f"name /tea/ {site_name}\n", encoding="utf-8")
    sitegrove.analyze(shop, site=(other := f"{site_name}-other"), corrections=fixes)
    with pytest.warns(SitegroveWarning, match=f"now holds the corrections of {other}"):
        sitegrove.reanalyze(site_name)
    sitegrove.delete(other)
    assert sitegrove.recipe(site_name)["corrections"] == ["name /jam/ Jars"]


def test_corrections_made_in_cypher_apply_to_later_snapshots(store, shop, site_name, tmp_path, cli):
    (fixes := tmp_path / "fixes.txt").write_text("name /jam/ Jars\n", encoding="utf-8")
    sitegrove.analyze(shop, site=site_name, corrections=fixes)
    make = """MATCH (p:Page {site: $site}) WHERE p.title STARTS WITH 'green'
        CREATE (:Correction {site: $site, verb: 'parent', page: p.url, value: '/jam/'}),
          (:Correction {site: $site, verb: 'name', page: '/jam/', value: 'Sweet'}),
          (:Correction {site: $site, verb: 'tag', page: '/gone', value: 7}),
          (:Correction {site: $site, verb: 'paint', page: '/'})"""
    execute(store, make, site=site_name)
    fixes.write_text("name /jam/ Pots\nname /tea/ Leaves\n", encoding="utf-8")
    with pytest.warns(SitegroveWarning) as said:
        sitegrove.analyze(shop, site=site_name)
    assert [str(warning.message)[:52] for warning in said] == [
        "The Correction node for '/': 'paint' is unknown; sta",
        "The Correction node `tag /gone 7`: no page matches /",
    ]
    assert sitegrove.explain(site_name, "tea/green.html")["path"] == ["Sweet"]
    assert sitegrove.explain(site_name, "tea/black.html")["path"] == ["Leaves"]
    assert len(json.loads(cli("recipe", site_name, "--json").stdout)["corrections"]) == 5
    sitegrove.delete(site_name)
    assert not store.query("MATCH (c:Correction {site: $site}) RETURN c", {"site": site_name})


def test_a_run_that_met_a_wall_does_not_displace_more_pages(store, shop, site_name, monkeypatch):
    first = sitegrove.analyze(shop, site=site_name)
    shutil.rmtree(shop / "tea")
    finish, wall = CaptureBuilder.finish, "most pages were a bot check"
    with monkeypatch.context() as patch, pytest.raises(SitegroveError, match=f"4 pages.*{wall}"):
        walled = {"blocked": wall, "partial": wall, "taken_at": "2999-01-01T00:00:00Z"}
        patch.setattr(CaptureBuilder, "finish", lambda b, o: finish(b, replace(o, **walled)))
        sitegrove.analyze(shop, site=site_name)
    assert [info.id for info in store.snapshots(site_name)] == [first["snapshot"]]
    shrunk = sitegrove.analyze(shop, site=site_name)
    assert (store.snapshots(site_name)[0].id, shrunk["pages"]) == (shrunk["snapshot"], 4)


def test_two_folders_of_one_name_do_not_become_one_site(store, site_name, tmp_path):
    ours, theirs = (write_site(tmp_path / client / site_name, SHOP) for client in "ab")
    sitegrove.analyze(ours)
    with pytest.raises(SitegroveError, match=r"belongs to .*--site"):
        sitegrove.analyze(theirs)
    sitegrove.analyze(ours)
    assert len(store.snapshots(site_name)) == 2
    assert sitegrove.analyze(theirs, site=site_name)["site"] == site_name


def test_a_batch_takes_no_other_sites_name_and_makes_up_no_recipe(site_name, tmp_path):
    ours, theirs = (write_site(tmp_path / client / site_name, SHOP) for client in "ab")
    sitegrove.analyze(ours)
    [kept] = sitegrove.batch(ours)
    [other] = sitegrove.batch(theirs, workers=1, settings={"tree": "folders"})
    assert (kept["site"], kept["state"], other["state"]) == (site_name, "kept", "stored")
    assert other["site"] != site_name
    assert sitegrove.recipe(other["site"])["settings"] == {"tree": "folders"}
    assert sitegrove.batch(theirs) == [other | {"state": "kept"}]


def test_a_backup_is_not_added_to_another_site_of_its_name(site_name, shop, tmp_path):
    sitegrove.analyze(shop, site=site_name, base_url="https://ours.test/")
    sitegrove.backup(site_name, tmp_path / "backup")
    sitegrove.delete(site_name)
    sitegrove.analyze(shop, site=site_name, base_url="https://theirs.test/")
    with pytest.raises(SitegroveError, match=r"belongs to https://theirs.test/.*--site"):
        sitegrove.restore(tmp_path / "backup")
    assert len(sitegrove.restore(tmp_path / "backup", site=site_name)) == 1
