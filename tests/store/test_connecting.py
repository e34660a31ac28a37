"""A server that cannot be used gives one line, without the password."""

import socket
from dataclasses import replace

import pytest

from sitegrove.connection import Connection
from sitegrove.store import Store, StoreError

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


def test_a_wrong_login_is_named(neo4j):
    # Not the real user, whom wrong passwords would lock out of other tests.
    message = refusal(replace(neo4j, username="nobody", password=SECRET))
    assert "refused the login of 'nobody'" in message


def test_a_missing_database_is_named(neo4j):
    assert "has no database 'absent'" in refusal(replace(neo4j, database="absent"))
