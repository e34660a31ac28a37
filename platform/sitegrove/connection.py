"""How to reach a Neo4j server."""

from __future__ import annotations

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Connection:
    """A server's address and login."""

    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None  # None is the user's home database
    browser_url: str | None = None  # known for the private server only


def configured_connection() -> Connection | None:
    """The server that the environment selects, or None for the private one."""
    if not (uri := os.environ.get("NEO4J_URI", "").strip()):
        return None
    return Connection(
        uri,
        os.environ.get("NEO4J_USERNAME") or os.environ.get("NEO4J_USER") or "neo4j",
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
    )
