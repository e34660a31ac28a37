"""`query`: named queries and any Cypher."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from sitegrove.cli.console import JsonOption, print_json, print_table, say
from sitegrove.cli.options import pairs
from sitegrove_loaders.errors import SitegroveError

app = typer.Typer()


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def _complete(begun: str) -> list[str]:
    from sitegrove_cypher import names

    return [name for name in names("queries") if name.startswith(begun)]


@app.command()
def query(
    name_or_cypher: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME_OR_CYPHER",
            help="A query's name, or Cypher that only reads.",
            autocompletion=_complete,
        ),
    ] = None,
    site: Annotated[
        str | None, typer.Option(help="The value of $site. Not needed if one site is stored.")
    ] = None,
    parameters: Annotated[
        list[str] | None,
        typer.Option("--param", help="Another parameter. May be repeated.", metavar="NAME=VALUE"),
    ] = None,
    search_console: Annotated[
        Path | None, typer.Option(help="Search Console's Pages.csv, as $search.", metavar="FILE")
    ] = None,
    list_all: Annotated[bool, typer.Option("--list", help="List the named queries.")] = False,
    show: Annotated[
        bool, typer.Option("--show", help="Print the query, to paste into Neo4j Browser.")
    ] = False,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the rows.")
    ] = Format.TABLE,
    as_json: JsonOption = False,
    timeout: Annotated[float, typer.Option(help="Seconds that the query may take.")] = 120,
) -> None:
    """Run a named query or any read-only Cypher. With neither, list the named queries.

    Example: sitegrove query buried --site docs --param depth=4 --format csv
    """
    form = Format.JSON if as_json else form
    if list_all or name_or_cypher is None:
        _list_queries(form)
        return
    from sitegrove.api.query import find_query, pasteable, query_table

    named, typed = find_query(name_or_cypher), pairs("--param", parameters)
    if not show:
        values = typed if named else {name: _json_or_text(text) for name, text in typed.items()}
        _print_rows(*query_table(name_or_cypher, site, values, search_console, timeout), form)
    elif named is None:
        raise SitegroveError("--show takes a query's name. `sitegrove query --list` gives them.")
    else:
        say(pasteable(named, typed | ({} if site is None else {"site": site})))


def _json_or_text(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _list_queries(form: Format) -> None:
    from sitegrove_cypher.library import named_queries

    rows: list[list[Any]] = [
        [named.name, named.question, [p.name for p in named.parameters if p.name != "site"]]
        for named in named_queries()
    ]
    _print_rows(["name", "question", "parameters"], rows, form)


def _print_rows(columns: list[str], rows: list[list[Any]], form: Format) -> None:
    if form is Format.CSV:
        from sitegrove.output.escaping import write_csv

        write_csv(sys.stdout.buffer, columns, (map(_flat, row) for row in rows))
        return
    records = [dict(zip(columns, row, strict=True)) for row in rows]
    if form is Format.JSON:
        print_json(records)
    else:
        print_table(records)


def _flat(value: object) -> object:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, bool | list | dict) else value
