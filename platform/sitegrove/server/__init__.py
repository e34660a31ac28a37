"""A private Neo4j that installs and starts itself, and stays up for the next command."""

from sitegrove.server.errors import ServerError
from sitegrove.server.instance import Instance
from sitegrove.server.lifecycle import ensure_running, launch, stop

__all__ = ["Instance", "ServerError", "ensure_running", "launch", "stop"]
