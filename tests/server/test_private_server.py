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


def ask(connection, cypher, password=None):
    login = (connection.username, password or connection.password)
    with GraphDatabase.driver(connection.uri, auth=login) as driver, driver.session() as session:
        return session.run(cypher).values()


def test_a_server_starts_once_stays_private_and_survives_a_crash(own_server, cli):
    """One test, because each start takes ten seconds."""
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda _: cli("server", "start"), range(3)))
    assert sum("Starting Neo4j" in run.stderr for run in runs) == 1
    assert len({run.stdout for run in runs}) == 1

    connection = own_server.connection()
    status = cli("server", "status", "--json").stdout
    assert json.loads(status)["state"] == "running"
    assert json.loads(status)["uri"] == connection.uri
    assert connection.password not in status + runs[0].stdout + str(own_server.process().cmdline())
    if os.name == "posix":
        assert stat.S_IMODE(own_server.password_file.stat().st_mode) == 0o600
    sockets = own_server.process().net_connections()
    listening = [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN]
    assert [address.removeprefix("::ffff:") for address in listening] == ["127.0.0.1"] * 2
    with pytest.raises(AuthError):
        ask(connection, "RETURN 1", password="neo4j")
    for address in (own_server.password_file.as_uri(), connection.browser_url):
        with pytest.raises(Neo4jError, match=r"allow_csv_import_from_file_urls|blocked"):
            ask(connection, f"LOAD CSV FROM '{address}' AS row RETURN row")

    ask(connection, "CREATE (:Note {text: 'kept'})")
    crashed, taken = own_server.process(), own_server.last_launch().bolt_port
    crashed.kill()
    with suppress(psutil.NoSuchProcess):
        assert ends_within(crashed, 60)
    assert json.loads(cli("server", "status", "--json").stdout)["state"] == "stopped"
    with socket.create_server(("127.0.0.1", taken)):
        restarted = server.ensure_running()
    assert restarted.uri != connection.uri
    assert ask(restarted, "MATCH (note:Note) RETURN note.text") == [["kept"]]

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
