"""A server that cannot be used gives one line, without the password."""

import gc
import socket
import ssl
import threading
import weakref
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme
from neo4j.exceptions import SessionExpired

from sitegrove.connection import Connection
from sitegrove.store import Store, StoreError
from store.graphs import execute

SECRET = "s3cret-word"


def refusal(connection):
    with pytest.raises(StoreError) as caught:
        Store(connection)
    message = str(caught.value)
    assert SECRET not in message
    assert "\n" not in message
    return message


@pytest.mark.parametrize(
    "uri",
    [
        "localhost:7687",
        "http://localhost:7474",
        f"bolt://neo4j:{SECRET}@localhost",
        f"bolt://neo4j:{SECRET}/x@localhost",
        "bolt://localhost:port",
        "bolt://[::1",
        "bolt://",
    ],
)
def test_a_malformed_address_is_not_repeated(uri):
    assert refusal(Connection(uri, password=SECRET)).startswith("NEO4J_URI must look like")


@pytest.mark.parametrize(("scheme", "listens"), [("bolt", False), ("neo4j", False), ("bolt", True)])
def test_a_closed_or_silent_port_is_named(scheme, listens):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        uri = f"{scheme}://127.0.0.1:{port.getsockname()[1]}"
        assert refusal(Connection(uri, password=SECRET)).startswith(f"No Neo4j answers at {uri}.")


class WebPort(BaseHTTPRequestHandler):
    def handle(self):
        self.request.recv(1 << 16)
        self.wfile.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
@pytest.mark.parametrize(
    ("security", "encrypts", "advice"),
    [("", False, "HTTP port"), ("+s", False, "does not encrypt"), ("+s", True, "not trusted")],
)
def test_a_port_that_speaks_otherwise_is_explained(scheme, security, encrypts, advice):
    with ThreadingHTTPServer(("127.0.0.1", 0), WebPort) as web:
        if encrypts:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
            web.socket = context.wrap_socket(web.socket, server_side=True)
        threading.Thread(target=web.serve_forever, args=(0.02,), daemon=True).start()
        message = refusal(Connection(f"{scheme}{security}://127.0.0.1:{web.server_port}"))
        web.shutdown()
    assert advice in message


def test_a_first_password_that_must_be_changed_is_named(store, site_name):
    execute(store, "CREATE USER $user SET PASSWORD $secret", user=site_name, secret=SECRET)
    try:
        message = refusal(replace(store.connection, username=site_name, password=SECRET))
    finally:
        execute(store, "DROP USER $user", user=site_name)
    assert "wants a new password" in message


def test_a_wrong_login_is_named(neo4j):
    # Not the real user, whom wrong passwords would lock out of other tests.
    message = refusal(replace(neo4j, username="nobody", password=SECRET))
    assert "refused the login of 'nobody'" in message


def test_a_missing_database_is_named(neo4j):
    assert "has no database 'absent'" in refusal(replace(neo4j, database="absent"))


def test_another_server_is_given_the_time_of_an_election(neo4j):
    refusals = [SessionExpired("no leader")] * 7  # the pauses between them add up to over 10 s

    def work(transaction):
        if refusals:
            raise refusals.pop()
        return transaction.run("RETURN 1").single()[0]

    with Store(replace(neo4j, browser_url=None)) as store:
        assert store.database.transact(work) == 1


def test_a_statement_keeps_none_of_its_rows_for_the_garbage_collector(store):
    class Row(list):
        pass

    rows = [Row([-1, {}])]  # no node has this key
    watched = weakref.ref(rows[0])
    gc.disable()
    try:
        store.database.write("write/properties", rows=rows)
        rows.clear()
        assert watched() is None
    finally:
        gc.enable()
