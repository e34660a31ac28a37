"""Kills and full disks. The last whole analysis stays, and the same command then succeeds."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from sitegrove import server
from sitegrove.store import Store, StoreError
from sketch import html, write_site
from store.graphs import dump, execute, nodes_left, serials
from store.relay import relay_to
from store.sample import comparable, load

# A limit on the size of files fails writes as a full disk does, and needs no privilege.
CAN_LIMIT_FILES = hasattr(psutil, "RLIMIT_FSIZE")
IN_PURGE = "write/withdraw write/purge_nodes"  # its own purge, not one of another test's draft


@pytest.fixture
def mirror(tmp_path):
    pages = {"/": html("Home", "a.html", "b.html"), "/a.html": html("A"), "/b.html": html("B")}
    return write_site(tmp_path / "mirror", pages)


@contextmanager
def paused(connection, statements, *arguments):
    """The running command, held at the last of some statements, and the event that frees it."""
    with (
        relay_to(connection, statements.split()) as relay,
        subprocess.Popen(
            [sys.executable, "-c", "from sitegrove.cli import main; main()", *map(str, arguments)],
            env=os.environ | relay.environment,
            stderr=subprocess.PIPE,
            text=True,
        ) as command,
    ):
        try:
            while not relay.reached.wait(0.05):
                assert command.poll() is None, command.stderr.read()
            yield command, relay.resume
        finally:
            command.kill()
            command.wait()


def shown(store, name):
    found = "MATCH (p:Page {site: $site}) RETURN p.snapshot, count(*)"
    return dict(store.table(found, {"site": name})[1])


def stored_ids(store, name):
    """The snapshots that have pages on the server, shown or not."""
    found = "MATCH (x:Sitegrove {site: $site}) WHERE x.key > 0 RETURN DISTINCT x.snapshot AS id"
    return {row["id"] for row in store.query(found, {"site": name})}


def soon(condition):
    """Another test's load may have taken the purge over, and still be at it."""
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.1)
    return False


def assert_one_line(command, words):
    lines = command.communicate()[1].splitlines()
    assert command.returncode != 0
    assert len(lines) == 1, lines
    assert words in lines[0]


@pytest.mark.parametrize("step", ["write/links", "write/publish"], ids=["load", "switch"])
def test_a_killed_load_leaves_the_last_analysis(store, site_name, mirror, cli, step):
    before = load(store, site_name)
    graph = dump(store, site_name)
    arguments = ("analyze", mirror, "--site", site_name, "--quiet")
    with paused(store.connection, step, *arguments):
        assert len(stored_ids(store, site_name)) == 2
        assert shown(store, site_name) == {before.id: 7}
    assert dump(store, site_name) == graph
    cli(*arguments)
    after = store.read(site_name)
    assert shown(store, site_name) == {after.id: 3}
    assert soon(lambda: stored_ids(store, site_name) == {before.id, after.id})


def test_a_living_draft_is_not_purged(store, site_name, mirror):
    arguments = ("analyze", mirror, "--site", site_name, "--quiet")
    with paused(store.connection, "write/links", *arguments) as (command, resume):
        other = load(store, site_name)
        resume.set()
        assert command.communicate()[1] == ""
    assert shown(store, site_name) == {store.read(site_name).id: 3}
    assert store.snapshots(site_name)[1].id == other.id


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
    cli(*arguments)
    assert soon(lambda: nodes_left(store, past) == 0)


def test_a_read_that_spans_a_replacement_gives_the_new_snapshot(store, site_name, tmp_path):
    old = load(store, site_name)
    arguments = ("export", site_name, "--format", "json", "--output", tmp_path / "site.json")
    with paused(store.connection, "read/bodies", *arguments) as (command, resume):
        load(store, site_name, "2031-01-01T00:00:00Z", replaces=old.id)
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
            assert_one_line(command, "Cannot write")
        assert [(f.name, f.read_text()) for f in tmp_path.iterdir()] == [("site", "old")]


def test_a_new_server_that_crashes_and_fills_its_disk_loses_nothing(own_server, mirror, cli):
    """One test, because each start of a server takes seconds."""
    connection = server.ensure_running()
    with ThreadPoolExecutor(3) as pool:  # first connections, at once
        stores = list(pool.map(Store, [connection] * 3))
    before = load(stores[0], "site")
    for store in stores:
        store.close()

    arguments = ("analyze", mirror, "--site", "site", "--quiet")
    with paused(connection, "write/links", *arguments) as (crashed, resume_crashed):
        if CAN_LIMIT_FILES:
            with paused(connection, "write/links", *arguments) as (command, resume):
                own_server.process().rlimit(psutil.RLIMIT_FSIZE, (0, 0))
                resume.set()
                assert_one_line(command, "disk is full")
        own_server.process().kill()
        assert soon(lambda: own_server.process() is None)
        resume_crashed.set()
        assert_one_line(crashed, "was lost")
    with Store(connection := server.ensure_running()) as store:
        assert comparable(store.read("site")) == comparable(before)
        assert shown(store, "site") == {before.id: 7}

    cli(*arguments)
    with Store(connection) as store:
        assert shown(store, "site") == {store.read("site").id: 3}
        store.prune("site", 1)
        with paused(connection, IN_PURGE, "delete", "site", "--yes"):
            pass
        assert store.sites() == []
        assert shown(store, "site") == {}
        store.delete("site")
        left = store.query("MATCH (x) RETURN x.entry AS entry")
        assert left == [{"entry": "format"}]
        execute(store, "MATCH (x) SET x.format = 2")
    assert not list((own_server.home / "drafts").iterdir())
    with pytest.raises(StoreError, match=r"format 2.*Upgrade sitegrove"):
        Store(connection)
