"""The private server's failures."""

from sitegrove_loaders.errors import SitegroveError


class ServerError(SitegroveError):
    """The private Neo4j cannot be installed, started or stopped."""
