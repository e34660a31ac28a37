"""A small site in several states, and what a comparison says of them."""

import random

from sitegrove.compare.changes import compare
from sitegrove.compare.match import match_snapshots
from sitegrove.compare.redirects import redirect_map
from sitegrove.output.changes import describe_changes
from sitegrove.results import Snapshot
from sketch import BASE, html

PATHS = ["/", "/howto/", "/howto/a", "/howto/b", "/howto/c", "/news/", "/news/x", "/news/y", "/z"]
SYLLABLES = [f"{a}{b}" for a in "bcdfgklmnp" for b in ("ar", "en", "is", "ot", "um")]
WORDS = [a + b for a in SYLLABLES for b in SYLLABLES[::4]]


def prose(seed: str, length: int = 60) -> str:
    return " ".join(random.Random(seed).choices(WORDS, k=length)).capitalize() + "."


def site(moves=None, texts=None, titles=None, paths=PATHS, footer="2024", hidden=(), heads=None):
    """Each page's title and text follow from its first path, wherever it has moved."""
    at = {path: (moves or {}).get(path, path) for path in paths}
    menu = [at[path] for path in paths if path not in hidden]
    return {
        at[path]: html(
            (titles or {}).get(path, f"Page {path}"),
            *menu,
            body=f"<p>{(texts or {}).get(path, prose(path))}</p><p>Copyright {footer}</p>",
            head=(heads or {}).get(path, ""),
        ).replace("<ul>", "<nav><ul>")
        for path in paths
    }


def short(value):
    return value.removeprefix(BASE) if isinstance(value, str) else value


def described(old: Snapshot, new: Snapshot):
    return describe_changes(compare(old, new))


def changes(old: Snapshot, new: Snapshot) -> dict[str, object]:
    """The kinds of change that occur, with the paths of their pages."""
    found = described(old, new)
    kinds = "added removed unknown edited moved reparented unlinked newly_broken sections"
    return {k: [short(row["url"]) for row in found[k]] for k in kinds.split() if found[k]}


def fields(old: Snapshot, new: Snapshot) -> list[tuple]:
    keys = "url", "field", "old", "new"
    return [tuple(short(row[key]) for key in keys) for row in described(old, new)["changed"]]


def redirects(old: Snapshot, new: Snapshot) -> dict[str, tuple[str | None, str]]:
    rows = redirect_map(match_snapshots(old, new))
    return {short(row.old_url): (short(row.new_url), row.evidence) for row in rows}
