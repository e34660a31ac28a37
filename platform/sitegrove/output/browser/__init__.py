"""What Neo4j Browser needs to show a site: a style, a guide, favourites and a way in."""

from __future__ import annotations

import io
import json
import re
import zipfile
from collections.abc import Mapping
from html import escape
from importlib.resources import files

from sitegrove.connection import Connection
from sitegrove_cypher.library import NamedQuery, named_queries, named_query

PICTURES = ("section-tree", "topic-forest", "subsites", "neighbourhood", "collection")

_LEGEND = (
    "Green nodes are sections and center pages, and orange ones head a sub-site. Topics are blue. "
    "Content pages are pale green, index pages violet and reference pages yellow."
)

Values = Mapping[str, object]


def importable_files(values: Values) -> dict[str, bytes]:
    """Files for the Browser of any server. `values` are written into the queries."""
    return {
        "style.grass": _asset("style.grass"),
        "guide.html": guide(values),
        "favourites.zip": _favourites(values),
    }


def entrance_files(connection: Connection, picture: str, values: Values) -> dict[str, bytes]:
    """Files to serve beside Browser. `open.html` logs in and draws the picture."""
    login = {
        "id": "$$discovery",  # Browser's name for the connection to the server that serves it
        "name": "$$discovery",
        "type": "bolt",
        "host": connection.uri,
        "username": connection.username,
        "password": connection.password,
        "authenticationMethod": "NATIVE",
        "authEnabled": True,
    }
    state = {
        "neo4j.grass": _style_rules(),
        "neo4j.settings": {
            "initCmd": _bare(named_query(picture, "pictures"), values),
            "autoComplete": False,  # or every link among the nodes is drawn over the tree
            "playImplicitInitCommands": True,
            "useReadTransactions": True,
        },
        "neo4j.connections": {
            "allConnectionIds": [login["id"]],
            "activeConnection": login["id"],
            "connectionsById": {login["id"]: login},
        },
    }
    return {
        "open.html": _asset("open.html"),
        "open.js": _asset("open.js"),
        "state.json": json.dumps(state).encode(),
    }


def _asset(name: str) -> bytes:
    return files(__name__).joinpath(name).read_bytes()


def _style_rules() -> dict[str, dict[str, str]]:
    """The style as Browser stores it."""
    rules = re.findall(r"([\w.]+) \{(.*?)\n\}", _asset("style.grass").decode(), re.DOTALL)
    return {name: dict(re.findall(r'([\w-]+): "?(.*?)"?;', body)) for name, body in rules}


def _runnable(folder: str) -> list[NamedQuery]:
    """Without the queries whose rows sitegrove works out itself."""
    return [named for named in named_queries(folder) if "comparison" not in named.defaults]


def _filled(named: NamedQuery, values: Values) -> str:
    """A page is filled in only where one is needed, so that site-wide queries stay so."""
    return named.filled(
        {p.name: values[p.name] for p in named.parameters if p.required} | {"site": values["site"]}
    )


def _bare(named: NamedQuery, values: Values) -> str:
    lines = _filled(named, values).splitlines()
    return "\n".join(line for line in lines if not line.lstrip().startswith("//"))


def guide(values: Values) -> bytes:
    """Slides of clickable queries: first the pictures, and then the tables."""

    def block(named: NamedQuery) -> str:
        return (
            f"<p>{escape(named.description)}</p>\n"
            f'<pre class="pre-scrollable code runnable">{escape(_bare(named, values))}</pre>\n'
        )

    pictures = "".join(block(named_query(name, "pictures")) for name in PICTURES)
    slides = [
        f"<h3>{escape(str(values['site']))}</h3>\n<p>Click a query, and then run it. "
        f"The next pages answer questions in tables.</p>\n<p>{_LEGEND}</p>\n{pictures}"
    ]
    queries = [f"<h4>{named.name}</h4>\n{block(named)}" for named in _runnable("queries")]
    slides += ["".join(queries[start : start + 4]) for start in range(0, len(queries), 4)]
    body = "".join(
        f'<slide><div style="padding: 0 18px">\n{slide}</div></slide>\n' for slide in slides
    )
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n<title>sitegrove</title>\n'
        f'<article class="guide">\n<carousel>\n{body}</carousel>\n</article>\n</html>\n'
    ).encode()


def _favourites(values: Values) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for folder in ("pictures", "queries"):
            for named in _runnable(folder):
                # No folders: Browser would make a new one for each file in them.
                entry = zipfile.ZipInfo(f"{named.name}{'-picture' * (folder == 'pictures')}.cypher")
                archive.writestr(entry, _filled(named, values))
    return packed.getvalue()
