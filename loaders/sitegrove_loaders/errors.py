"""The errors that a user can act on. Any other exception is a bug."""


class SitegroveError(Exception):
    """A run cannot go on. The message is one line that names the cause and what to do."""


class SourceError(SitegroveError):
    """A URL, folder or file gives no site."""


class PageError(SitegroveError):
    """One page is refused. The rest of its site goes on."""


class SitegroveWarning(UserWarning):
    """A result is less than it seems: a partial crawl, or a correction that was left out."""
