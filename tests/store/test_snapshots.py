"""Loading, reading back, switching and removing."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import pytest

from sitegrove.analysis.run import analyze_capture
from sitegrove.api.snapshots import prunable
from sitegrove.home import site_folder
from sitegrove.results.arrays import Ints
from sitegrove.settings import Settings
from sitegrove.store import (
    StoreError,
    UnknownSiteError,
    batches,
    catalog,
    links,
    purge,
    reading,
    steps,
)
from sitegrove.store.chunks import pack_chunks, unpack_chunks
from sitegrove.store.keys import Block, first_key, snapshot_range
from sitegrove_cypher import names, statement
from sketch import sketch
from store.graphs import dump, execute, nodes_left, serials, shown
from store.sample import comparable, load, sample_analysis, sample_capture

OLD, NEW = "2020-01-01T00:00:00Z", "2030-01-01T00:00:00Z"


def test_what_is_read_equals_what_was_written(store, stored):
    assert comparable(store.read(stored.site)) == comparable(stored)
    assert list(store.read(stored.site, texts=False).capture.texts) == [""] * 7


@pytest.mark.parametrize("lines", [(), ("/ -> /a/ /b/", "/a/ -> /a/x /a/y", "/b/ frames /a/x")])
def test_a_capture_that_is_read_back_gives_the_same_analysis(store, site_name, lines):
    capture = sketch(*lines)
    with store.draft(site_name, capture) as draft:
        written = draft.publish(analyze_capture(capture, Settings()))
    read = store.read(site_name)
    assert comparable(read.analysis) == comparable(written.analysis)
    assert comparable(analyze_capture(read.capture, Settings())) == comparable(written.analysis)


def test_a_pack_spans_chunks_and_takes_a_field_that_was_added_later():
    @dataclass
    class Before:
        numbers: Ints

    @dataclass
    class After(Before):
        added: str = "default"

    numbers = np.arange(2_500_000, dtype=np.int32)
    chunks = pack_chunks(Before(numbers))
    read = unpack_chunks(After, iter(chunks))
    assert len(chunks) >= 3
    assert np.array_equal(read.numbers, numbers)
    assert read.added == "default"


def test_the_size_of_batches_changes_nothing(store, stored, site_name, monkeypatch):
    for module, name in [
        (batches, "WEIGHT"),
        (steps, "BUDGET"),
        (links, "_LINKS"),
        (reading, "_NODES"),
        (reading, "_TEXTS"),
    ]:
        monkeypatch.setattr(module, name, 3)
    monkeypatch.setattr(purge, "_STEPS", [(name, 7) for name, _ in purge._STEPS])
    load(store, site_name, "2024-01-01T10:00:00Z")
    written = load(store, site_name)
    small, usual = dump(store, site_name), dump(store, stored.site)
    assert small["relationships"] == usual["relationships"]
    assert [labels for labels, _ in small["nodes"]] == [labels for labels, _ in usual["nodes"]]
    assert comparable(store.read(site_name)) == comparable(written)
    before = serials(store, site_name)
    store.delete(site_name)
    assert [nodes_left(store, serial) for serial in before] == [0, 0]


def test_a_purge_takes_every_relationship_before_any_node(store, site_name, monkeypatch):
    """A hub that went with all its links at once might not fit in the heap."""
    load(store, site_name)
    start, end = snapshot_range(serials(store, site_name)[0])
    count = "MATCH (x:Sitegrove)-[r]->() WHERE $start <= x.key < $end RETURN count(r) AS links"
    left = []

    def watched(relationships, nodes):
        yield relationships[0], 7
        left.extend(execute(store, count, start=start, end=end))
        yield nodes

    monkeypatch.setattr(purge, "_STEPS", watched(*purge._STEPS))
    store.delete(site_name)
    assert left == [{"links": 0}]


def test_long_texts_and_lists_of_addresses_make_batches_shorter():
    pages = batches.page_batches([({}, 0, "x" * 2_000_000)] * 5)
    links = batches.relationship_batches([(0, 1, "NAV_TO", {"urls": ["x"] * 5_000})] * 5)
    assert [len(batch.parameters["rows"]) for batch in (*pages, *links)] == [2, 2, 1] * 2


def test_a_site_is_listed_with_its_current_snapshot(store, stored):
    [info] = [info for info in store.sites() if info.site == stored.site]
    assert (info.id, info.pages, info.verdict, info.domain) == (stored.id, 7, "single", "sport")
    assert (info.source, info.partial, info.current) == ("crawl", "capped at 7 pages", True)
    assert [other.current for other in store.snapshots(stored.site)] == [True, False]


def test_a_draft_shows_nothing_and_leaves_nothing(store, site_name):
    drafted = "MATCH (x:Sitegrove {site: $site}) WHERE x.key > 0 RETURN x.key / 4294967296 LIMIT 1"
    with store.draft(site_name, sample_capture()):
        while not (rows := store.table(drafted, {"site": site_name})[1]):
            pass
        assert shown(store, site_name) == {}
        assert site_name not in [info.site for info in store.sites()]
    assert nodes_left(store, rows[0][0]) == 0


def test_the_newest_capture_is_current_whenever_it_is_loaded(store, site_name):
    first, newest = load(store, site_name), load(store, site_name, NEW)
    with store.draft(site_name, sample_capture(OLD)) as draft:
        late = draft.publish(sample_analysis())
    assert not draft.current
    assert [info.id for info in store.snapshots(site_name)] == [newest.id, first.id, late.id]
    assert shown(store, site_name) == {newest.id: 7}
    assert shown(store, site_name, "PastPage") == {first.id: 7, late.id: 7}
    assert store.read(site_name, late.id).capture.origin.taken_at == OLD


def test_prune_spares_the_last_whole_snapshot(store, site_name):
    older, whole = (load(store, site_name, partial=None) for _ in range(2))
    cut, current = load(store, site_name), load(store, site_name)
    assert [row["id"] for row in prunable(site_name)] == [cut.id, older.id]
    assert [info.id for info in store.prune(site_name, 1)] == [cut.id, older.id]
    assert [info.id for info in store.snapshots(site_name)] == [current.id, whole.id]


def test_runs_on_one_name_at_once_leave_one_whole_current_snapshot(store, site_name):
    with ThreadPoolExecutor(4) as pool:
        loaded = list(pool.map(lambda _: load(store, site_name).id, range(4)))
    current, *past = store.snapshots(site_name)
    assert sorted(info.id for info in (current, *past)) == sorted(loaded)
    assert [info.current for info in (current, *past)] == [True, False, False, False]
    assert shown(store, site_name) == {current.id: 7}
    assert shown(store, site_name, "PastPage") == {info.id: 7 for info in past}


def test_a_draft_from_another_machine_is_purged_only_after_hours(store, site_name):
    serial = random.SystemRandom().randrange(2**29, 2**30)
    plant = """MERGE (d:Sitegrove:SitegroveCatalog:SitegroveDraft {serial: $serial})
        SET d.entry = 'snapshot ' + $serial, d.site = $site, d.owner = $owner,
            d.touched = timestamp() - $idle"""
    # With no owner, it looks as a draft does while another run publishes it.
    for owner, hours, left in ((None, 7, 1), ("far", 5, 1), ("far", 7, 0)):
        execute(store, plant, serial=serial, site=site_name, owner=owner, idle=hours * 3_600_000)
        load(store, site_name)
        assert nodes_left(store, serial) == left


@pytest.mark.parametrize("listing", ["sites", "snapshots"])
def test_a_listing_waits_for_a_switch_that_is_half_done(store, site_name, monkeypatch, listing):
    loaded = load(store, site_name)
    pair = "MATCH (s:SitegroveCatalog {entry: 'site ' + $site})-[:HAS]->(d) "
    execute(store, pair + "MATCH (s)-[r:CURRENT]->(d) DELETE r", site=site_name)

    def finish(_):
        execute(store, pair + "MERGE (s)-[:CURRENT]->(d)", site=site_name)

    monkeypatch.setattr(catalog, "time", SimpleNamespace(sleep=finish))
    listed = store.sites() if listing == "sites" else store.snapshots(site_name)
    assert (loaded.id, True) in [(info.id, info.current) for info in listed]


def test_a_draft_that_was_taken_over_cannot_be_published(store, site_name):
    take = """MATCH (x:Sitegrove {site: $site}) WHERE x.key > 0 WITH x LIMIT 1
        MATCH (d:SitegroveDraft {serial: x.key / 4294967296})
        SET d.owner = 'other', d.touched = 0 RETURN d.serial"""
    with (
        pytest.raises(StoreError, match="another run cleared it away"),
        store.draft(site_name, sample_capture()) as draft,
    ):
        while not execute(store, take, site=site_name):
            pass
        draft.publish(sample_analysis())
    assert shown(store, site_name) == {}


def test_other_peoples_nodes_are_left_alone(store, site_name):
    theirs = """CREATE (:Site {name: $site})-[:CURRENT]->(:Snapshot {site: $site}),
        (:Site {name: $site}), (:Page:Center {site: $site, url: 'http://site.test/', key: 1})"""
    found = """CALL () { MATCH (x:Site {name: $site}) RETURN x
        UNION MATCH (x:Page|PastPage|Snapshot {site: $site}) RETURN x } """
    listed = found + "RETURN labels(x) AS labels, properties(x) AS facts ORDER BY labels"
    execute(store, theirs, site=site_name)
    try:
        before = execute(store, listed, site=site_name)
        assert site_name not in [info.site for info in store.sites()]
        load(store, site_name)
        load(store, site_name)
        store.delete(site_name)
        assert execute(store, listed, site=site_name) == before
        assert len(before) == 4
    finally:
        execute(store, found + "DETACH DELETE x", site=site_name)


def test_a_damaged_snapshot_is_named(store, site_name):
    load(store, site_name)
    key = first_key(serials(store, site_name)[0], Block.TEXT) + 3
    execute(store, "MATCH (t:Sitegrove {key: $key}) DETACH DELETE t", key=key)
    with pytest.raises(StoreError, match="is damaged"):
        store.read(site_name)


def test_a_mistyped_name_gets_a_suggestion(store, stored):
    with pytest.raises(UnknownSiteError, match=f"Did you mean '{stored.site}'"):
        store.read(stored.site.upper()[:-1])
    with pytest.raises(StoreError, match="has no snapshot 'nope'"):
        store.read(stored.site, "nope")


@pytest.mark.parametrize("name", ["", " ", "a\nb", "\udc80", "x" * 501])
def test_a_name_that_cannot_be_typed_again_is_refused(store, name):
    with pytest.raises(StoreError, match="1 to 500 printable characters"):
        load(store, name)


def test_no_statement_scans_the_nodes_of_other_sites(store):
    statements = [f"{folder}/{name}" for folder in ("read", "write") for name in names(folder)]
    scans = set()
    with store.database.session() as session:
        for name in statements:
            steps = [session.run(f"EXPLAIN {statement(name)}").consume().plan]
            for step in steps:
                steps += step.get("children", [])
                if "Scan" in step["operatorType"]:
                    scans.add(name)
    assert scans == {"read/drafts", "read/pending", "read/sites"}


def test_prune_keeps_the_newest_snapshots_and_journals(store, site_name, cli):
    ids = [load(store, site_name, taken_at).id for taken_at in (OLD, NEW, NEW)]
    oldest = serials(store, site_name)[0]
    for crawl, size in (("20200101T0Z-a", 1000), ("20300101T0Z-b", 200)):
        (folder := site_folder(site_name) / "journal" / crawl).mkdir(parents=True)
        (folder / "part.warc.gz").write_bytes(bytes(size))
    assert "journals take 1.2 kB" in cli("snapshots", site_name).stdout
    asked = cli("prune", site_name, check=False).stderr
    assert "--yes" in asked and ids[0] in asked and ids[1] in asked and ids[2] not in asked
    assert "Removed 1 snapshot " in cli("prune", site_name, "--keep", 2, "--yes").stderr
    [left] = json.loads(cli("snapshots", site_name, "--json").stdout)
    assert [info["id"] for info in left["snapshots"]] == [ids[2], ids[1]]
    assert left["journal_bytes"] == 200
    assert nodes_left(store, oldest) == 0
    with pytest.raises(StoreError, match="at least one"):
        store.prune(site_name, 0)
    cli("delete", site_name, "--yes")
