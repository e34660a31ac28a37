"""Kills and full disks. The last whole analysis stays, and the same command then succeeds."""

import psutil

import sitegrove
from sitegrove.store import Store
from sketch import write_site
from store.faults import (
    CAN_LIMIT_FILES,
    IN_PURGE,
    IN_STEPS,
    THREE_PAGES,
    assert_one_line,
    paused,
    soon,
)
from store.graphs import dump, nodes_left, serials, shown
from store.sample import comparable, load


def stored_ids(store, name):
    """The snapshots that have pages on the server, shown or not."""
    found = "MATCH (x:Sitegrove {site: $site}) WHERE x.key > 0 RETURN DISTINCT x.snapshot AS id"
    return {row["id"] for row in store.query(found, {"site": name})}


def test_killed_loads_leave_the_last_analysis_and_a_living_one_is_spared(
    store, site_name, tmp_path
):
    before = load(store, site_name)
    graph = dump(store, site_name)
    arguments = ("analyze", write_site(tmp_path, THREE_PAGES), "--site", site_name, "--quiet")
    for step in ("write/links", "write/publish"):
        with paused(store.connection, step, *arguments):
            assert soon(lambda: len(stored_ids(store, site_name)) == 2)
            assert shown(store, site_name) == {before.id: 7}
        assert dump(store, site_name) == graph

    with paused(store.connection, "write/links", *arguments) as (command, resume):
        other = load(store, site_name)
        resume.set()
        assert (command.communicate()[1], command.returncode) == ("", 0)
    after = store.read(site_name)
    assert shown(store, site_name) == {after.id: 3}
    assert [info.id for info in store.snapshots(site_name)] == [after.id, other.id, before.id]
    assert soon(lambda: stored_ids(store, site_name) == {before.id, other.id, after.id})


def test_a_killed_switch_and_a_killed_patch_are_finished_by_the_next_command(
    store, site_name, tmp_path
):
    before = load(store, site_name)
    arguments = ("analyze", write_site(tmp_path, THREE_PAGES), "--site", site_name, "--quiet")
    with paused(store.connection, IN_STEPS, *arguments, in_steps=True):
        pass
    with Store(store.connection):
        assert soon(lambda: shown(store, site_name, "PastPage") == {before.id: 7})
        assert soon(lambda: list(shown(store, site_name).values()) == [3])

    (fixes := tmp_path / "fixes.txt").write_text("parent a.html b.html", encoding="utf-8")
    arguments = ("reanalyze", site_name, "--corrections", fixes, "--quiet")
    with paused(store.connection, IN_STEPS, *arguments, in_steps=True):
        pass
    assert sitegrove.explain(site_name, "a.html")["path"] == ["B"]
    assert sitegrove.recipe(site_name)["corrections"] == ["parent a.html b.html"]


def test_a_killed_purge_is_finished_by_the_next_command(store, site_name, cli):
    load(store, site_name)
    current = load(store, site_name)
    past = serials(store, site_name)[0]
    arguments = ("prune", site_name, "--yes")
    with paused(store.connection, IN_PURGE, *arguments):
        assert nodes_left(store, past) > 0
    assert [info.id for info in store.snapshots(site_name)] == [current.id]
    assert comparable(store.read(site_name)) == comparable(current)
    assert not store.query("MATCH (p:PastPage {site: $site}) RETURN p", {"site": site_name})
    cli("sites")
    assert soon(lambda: nodes_left(store, past) == 0)


def test_a_read_that_spans_a_replacement_gives_the_new_snapshot(store, site_name, tmp_path):
    load(store, site_name)
    arguments = ("export", site_name, "--format", "json", "--output", tmp_path / "site.json")
    with paused(store.connection, "read/nodes", *arguments) as (command, resume):
        load(store, site_name, "2031-01-01T00:00:00Z")
        store.prune(site_name, 1)
        resume.set()
        assert command.wait() == 0
    assert "2031-01-01" in (tmp_path / "site.json").read_text(encoding="utf-8")


if CAN_LIMIT_FILES:

    def test_a_backup_to_a_full_disk_keeps_the_old_file(stored, store, tmp_path):
        (tmp_path / "site").write_text("old")
        arguments = ("backup", stored.site, "--output", tmp_path / "site", "--quiet")
        with paused(store.connection, "read/bodies", *arguments) as (command, resume):
            psutil.Process(command.pid).rlimit(psutil.RLIMIT_FSIZE, (2000, 2000))
            resume.set()
            assert_one_line(command, "File too large")
        assert [(f.name, f.read_text()) for f in tmp_path.iterdir()] == [("site", "old")]
