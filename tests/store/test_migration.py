"""Each stored format opens whole. The fixtures never change: a new format adds another."""

import gzip
import json
from pathlib import Path

import pytest

import sitegrove
from sitegrove.home import site_folder
from sitegrove.store import Store, steps
from sketch import BASE
from store.faults import IN_STEPS, killed_before, paused
from store.graphs import dump, execute, lasting, nodes_left, plant, serials, shown
from store.sample import MEMORY, PATHS, comparable, load

FROZEN = Path(__file__).parent / "formats"
# What release 1.0 stored of the example portal, with corrections, and what it then printed.
HOME = json.loads(gzip.decompress((FROZEN / "home-1.json.gz").read_bytes()))

pytestmark = pytest.mark.filterwarnings("ignore::sitegrove.SitegroveWarning")


def frozen_graph(number):
    return json.loads((FROZEN / f"graph-{number}.json").read_text(encoding="utf-8"))


def contents(store, name):
    snapshots = [store.read(name, info.id) for info in store.snapshots(name)]
    return [comparable((s.id, s.capture, s.analysis)) for s in snapshots]


def mark_as_format_1(store):
    execute(store, "MATCH (f:SitegroveCatalog {entry: 'format'}) SET f.format = 1")


def holds(new, old):
    """Whether all that an old result has is in the new one too."""
    if isinstance(old, dict):
        return all(holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("number", [1, 2])
def test_a_graph_and_a_backup_of_each_format_open_whole(store, site_name, number):
    plant(store, site_name, frozen_graph(number))
    sitegrove.restore(FROZEN / f"backup-{number}.sitegrove", site=f"{site_name}-restored")
    assert contents(store, site_name) == contents(store, f"{site_name}-restored")
    read = store.read(site_name)
    assert [page.url for page in read.capture.pages] == [BASE + path for path in PATHS]
    assert "北京的足球" in read.capture.texts[-1]
    assert read.analysis.tree.parent.tolist() == [-1, 0, 0, 2, 2, 0, 5]
    assert [hit["path"] for hit in sitegrove.search(site_name, "足球")] == ["Sport"]
    if number > 1:
        memory = store.memory(f"{site_name}-restored")
        assert (memory.recipe, memory.corrections) == (MEMORY.recipe, MEMORY.corrections)
        assert store.memory(site_name).recipe == MEMORY.recipe

    newer = load(store, site_name)
    assert shown(store, site_name) == {newer.id: 7}
    before = serials(store, site_name)
    store.delete(site_name)
    assert [nodes_left(store, serial) for serial in before] == [0, 0, 0]


def test_a_home_of_the_release_survives_a_kill_during_its_migration(store, site_name, tmp_path):
    plant(store, site_name, HOME["graph"])
    (options := site_folder(site_name) / "options.json").parent.mkdir(parents=True)
    options.write_text(json.dumps(HOME["options"]), encoding="utf-8")
    sport = "MATCH (p:Page {site: $site, url: 'https://almanac.example/sport.html'}) "
    execute(store, sport + "SET p:Mine, p.owner = 'Ada', p.tags = 'hers'", site=site_name)
    with paused(store.connection, IN_STEPS, "tree", site_name, in_steps=True):
        pass

    assert holds(sitegrove.tree(site_name), HOME["tree"])
    assert holds(sitegrove.topics(site_name), HOME["topics"])
    sitegrove.export(site_name, format="json", output=tmp_path / "site.json")
    export = json.loads((tmp_path / "site.json").read_text(encoding="utf-8"))
    export["site"]["name"] = HOME["export"]["site"]["name"]
    for part, old in HOME["export"].items():
        assert holds(export[part], old), part
    kept = sport + "RETURN p:Mine AND p:Center, p.owner, p.former_tags"
    assert store.table(kept, {"site": site_name})[1] == [[True, "Ada", "hers"]]

    sitegrove.reanalyze(site_name)
    assert not options.exists()
    recipe = sitegrove.recipe(site_name)
    assert recipe["options"] == {"trail_selector": HOME["options"]["trail_selector"]}
    assert recipe["corrections"][0] == "parent /glossary.html /food.html"
    assert sitegrove.explain(site_name, "glossary.html")["path"] == ["Food"]


def test_a_migration_that_dies_again_and_again_ends_as_a_fresh_load(store, site_name, monkeypatch):
    sitegrove.restore(FROZEN / "backup-1.sitegrove", site=f"{site_name}-fresh")
    fresh = lasting(dump(store, f"{site_name}-fresh"))
    monkeypatch.setattr(steps, "BUDGET", 150)
    plant(store, site_name, frozen_graph(1))
    mark_as_format_1(store)
    said, deaths = [], [None]
    while deaths:  # each run commits one transaction of the change, and dies in the next
        with killed_before(monkeypatch, 1, "write/lock_site") as deaths:
            Store(store.connection, said.append).close()
    assert said[0].startswith("Migrating")
    assert lasting(dump(store, site_name)) == fresh
