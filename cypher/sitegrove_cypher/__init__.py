"""The Cypher that sitegrove runs, one statement a file."""

from functools import cache
from importlib.resources import files

_SUFFIX = ".cypher"


@cache
def statement(name: str) -> str:
    """The text of a file, named by folder and stem, such as `read/sites`."""
    return files(__name__).joinpath(name + _SUFFIX).read_text(encoding="utf-8")


def names(folder: str) -> list[str]:
    """The stems of a folder's statements, sorted."""
    entries = (entry.name for entry in files(__name__).joinpath(folder).iterdir())
    return sorted(entry.removesuffix(_SUFFIX) for entry in entries if entry.endswith(_SUFFIX))
