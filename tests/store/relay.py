"""A loopback relay to Neo4j, which lets a test strike at an exact step of a real command."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from sitegrove_cypher import statement

_MARKER_BYTES = 60


class Relay:
    """Waits for a client to send the store's statements in order, and holds back the last."""

    def __init__(self, connection, names):
        self.reached, self.resume = threading.Event(), threading.Event()
        self._markers = [statement(name).encode()[:_MARKER_BYTES] for name in names]
        self._server = urlsplit(connection.uri)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.environment = {
            "NEO4J_URI": f"bolt://127.0.0.1:{self.listener.getsockname()[1]}",
            "NEO4J_USERNAME": connection.username,
            "NEO4J_PASSWORD": connection.password,
            "NEO4J_DATABASE": connection.database or "",
        }

    def accept(self):
        with suppress(OSError):
            while True:
                client, _ = self.listener.accept()
                try:
                    server = socket.create_connection((self._server.hostname, self._server.port))
                except OSError:
                    client.close()
                    continue
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, target):
        seen = b""
        with source, suppress(OSError):
            source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                seen = seen[-_MARKER_BYTES:] + data
                if self._markers and self._markers[0] in seen:
                    del self._markers[0]
                    if not self._markers:
                        self.reached.set()
                        self.resume.wait()
                target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


@contextmanager
def relay_to(connection, names):
    relay = Relay(connection, names)
    with relay.listener:
        threading.Thread(target=relay.accept, daemon=True).start()
        try:
            yield relay
        finally:
            relay.resume.set()
