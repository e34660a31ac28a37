"""`snapshots` and `prune`."""

from typing import Annotated

import typer

from sitegrove.cli.console import JsonOption, YesOption, confirm, print_json, print_table, say
from sitegrove_loaders.plurals import counted

app = typer.Typer()

_AnySite = Annotated[
    str | None, typer.Argument(metavar="NAME", help="The site's name. Default: every site.")
]


@app.command()
def snapshots(name: _AnySite = None, as_json: JsonOption = False) -> None:
    """List snapshots, and what they and the journals take on disk.

    Example: sitegrove snapshots docs
    """
    from rich.filesize import decimal

    from sitegrove.api.snapshots import snapshots

    holdings = snapshots(name)
    if as_json:
        print_json(holdings)
        return
    stored = [info for holding in holdings for info in holding["snapshots"]]
    rows = [
        {
            "site": info["site"],
            "snapshot": info["id"],
            "current": "yes" if info["current"] else None,
            "taken_at": info["taken_at"],
            "source": info["source"],
            "pages": info["pages"],
            "size": decimal(info["bytes"]),
            "robots": "ignored" if info["robots_ignored"] else None,
            "partial": info["partial"],
        }
        for info in stored
    ]
    if rows:
        print_table(rows, drop_empty=True)
    in_neo4j = decimal(sum(info["bytes"] for info in stored))
    in_journals = decimal(sum(holding["journal_bytes"] for holding in holdings))
    say(f"Snapshots take about {in_neo4j} in Neo4j, and journals take {in_journals}.")


@app.command()
def prune(
    name: _AnySite = None,
    keep: Annotated[int, typer.Option(metavar="N", help="Snapshots to keep.")] = 1,
    keep_journals: Annotated[int, typer.Option(metavar="N", help="Journals to keep.")] = 1,
    yes: YesOption = False,
) -> None:
    """Remove old snapshots and journals. The last whole snapshot always stays.

    Example: sitegrove prune docs --keep 2 --yes
    """
    from rich.filesize import decimal

    from sitegrove.api.snapshots import prunable, prune

    for info in prunable(name, keep=keep):
        pages = counted(info["pages"], "page")
        say(f"To remove: {info['site']} {info['id']} of {info['taken_at']}, {pages}", error=True)
    if not yes:
        sites = "every site" if name is None else repr(name)
        confirm(f"prune {sites} to {counted(keep, 'snapshot')}")
    holdings = prune(name, keep=keep, keep_journals=keep_journals)
    removed = [info for holding in holdings for info in holding["snapshots"]]
    say(
        f"Removed {counted(len(removed), 'snapshot')} "
        f"(about {decimal(sum(info['bytes'] for info in removed))}) "
        f"and {decimal(sum(holding['journal_bytes'] for holding in holdings))} of journals.",
        error=True,
    )
