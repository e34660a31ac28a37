"""The private server, through the real command."""

import json
import os
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from neo4j import GraphDatabase
from neo4j.exceptions import AuthError, Neo4jError

from sitegrove import server
from sitegrove.server.instance import Launch
from sitegrove.server.lifecycle import ends_within
from sitegrove.store import Store, StoreError
from sketch import write_site
from store.faults import CAN_LIMIT_FILES, IN_PURGE, THREE_PAGES, assert_one_line, paused
from store.graphs import execute, shown
from store.sample import comparable, load


def ask(connection, cypher, password=None):
    login = (connection.username, password or connection.password)
    with GraphDatabase.driver(connection.uri, auth=login) as driver, driver.session() as session:
        return session.run(cypher).values()


def start_thrice_at_once(instance, cli):
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda _: cli("server", "start"), range(3)))
    assert sum("Starting Neo4j" in run.stderr for run in runs) == 1
    assert len({run.stdout for run in runs}) == 1
    connection = instance.connection()
    status = cli("server", "status", "--json").stdout
    assert json.loads(status)["state"] == "running"
    assert json.loads(status)["uri"] == connection.uri
    assert connection.password not in status + runs[0].stdout + str(instance.process().cmdline())
    return connection


def assert_private(instance, connection):
    if os.name == "posix":
        assert stat.S_IMODE(instance.password_file.stat().st_mode) == 0o600
    sockets = instance.process().net_connections()
    listening = [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN]
    assert [address.removeprefix("::ffff:") for address in listening] == ["127.0.0.1"] * 2
    with pytest.raises(AuthError):
        ask(connection, "RETURN 1", password="neo4j")
    for address in (instance.password_file.as_uri(), connection.browser_url):
        with pytest.raises(Neo4jError, match=r"allow_csv_import_from_file_urls|blocked"):
            ask(connection, f"LOAD CSV FROM '{address}' AS row RETURN row")


def fill_the_disk_and_crash(instance, connection, arguments):
    """Each happens in the middle of a command's load."""
    with paused(connection, "write/links", *arguments) as (crashed, resume_crashed):
        if CAN_LIMIT_FILES:
            with paused(connection, "write/links", *arguments) as (command, resume):
                instance.process().rlimit(psutil.RLIMIT_FSIZE, (0, 0))
                resume.set()
                assert_one_line(command, "disk is full")
        (process := instance.process()).kill()
        with suppress(psutil.NoSuchProcess):
            assert ends_within(process, 60)
        resume_crashed.set()
        assert_one_line(crashed, "was lost")


def assert_a_killed_delete_leaves_nothing(instance, store):
    store.prune("site", 1)
    with paused(store.connection, IN_PURGE, "delete", "site", "--yes"):
        pass
    assert store.sites() == []
    assert shown(store, "site") == {}
    store.delete("site")
    assert store.query("MATCH (x) RETURN x.entry AS entry") == [{"entry": "format"}]
    assert not list((instance.home / "drafts").iterdir())


def test_a_server_starts_once_stays_private_and_loses_nothing(own_server, cli, tmp_path):
    """All that needs a server of its own is one test, because each start takes ten seconds."""
    connection = start_thrice_at_once(own_server, cli)
    assert_private(own_server, connection)
    with ThreadPoolExecutor() as threads:  # first connections, which all set the database up
        stores = list(threads.map(Store, [connection] * 3))
    before = load(stores[0], "site")
    for store in stores:
        store.close()

    mirror = write_site(tmp_path / "mirror", THREE_PAGES)
    arguments = ("analyze", mirror, "--site", "site", "--quiet")
    fill_the_disk_and_crash(own_server, connection, arguments)
    assert json.loads(cli("server", "status", "--json").stdout)["state"] == "stopped"
    with socket.create_server(("127.0.0.1", own_server.last_launch().bolt_port)):
        restarted = server.ensure_running()
    assert restarted.uri != connection.uri

    with Store(restarted) as store:
        assert comparable(store.read("site")) == comparable(before)
        assert shown(store, "site") == {before.id: 7}
        cli(*arguments)
        assert shown(store, "site") == {store.read("site").id: 3}
        assert_a_killed_delete_leaves_nothing(own_server, store)
        execute(store, "MATCH (x) SET x.format = 3")
    with pytest.raises(StoreError, match=r"format 3.*Upgrade sitegrove"):
        Store(restarted)

    assert cli("server", "stop").stdout == "Stopped Neo4j.\n"
    assert cli("server", "logs", "--lines", 1).stdout.endswith("Stopped.\n")
    assert cli("server", "stop").stdout == "Neo4j is not running.\n"


def test_another_process_with_the_recorded_id_is_left_alone(own_server):
    own_server.folder.mkdir()
    own_server.record(Launch(os.getpid(), 1, 2))
    assert own_server.process() is None
    assert server.stop() is False


def test_a_record_from_a_newer_release_is_refused(tmp_path):
    instance = server.Instance(tmp_path)
    instance.folder.mkdir()
    (instance.folder / "launch.json").write_text('{"format": 99}')
    with pytest.raises(server.ServerError, match="Upgrade sitegrove"):
        server.ensure_running(instance=instance)


def test_a_home_that_is_a_file_gives_one_line(cli, tmp_path):
    (tmp_path / "file").touch()
    run = cli("server", "start", check=False, env={"SITEGROVE_HOME": str(tmp_path / "file")})
    assert run.returncode != 0
    assert len(run.stderr.splitlines()) == 1
    assert "SITEGROVE_HOME picks another folder" in run.stderr


def test_a_mistyped_heap_size_is_named(own_server, monkeypatch):
    monkeypatch.setenv("SITEGROVE_SERVER_HEAP", "plenty")
    with pytest.raises(server.ServerError, match="SITEGROVE_SERVER_HEAP is 'plenty'"):
        server.launch()


def test_a_failed_start_gives_the_cause_from_the_log(own_server, monkeypatch):
    own_server.folder.mkdir()
    own_server.password_file.write_text("never used")
    monkeypatch.setenv("SITEGROVE_SERVER_HEAP", "1m")
    with pytest.raises(server.ServerError, match=r"stopped while starting: .*(heap|Memory)"):
        server.ensure_running()
