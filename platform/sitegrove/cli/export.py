"""`export`."""

from typing import Annotated, Any, cast

import typer

from sitegrove.cli.console import QuietOption, say

app = typer.Typer()


def _part(kind: str) -> Any:
    return typer.Option(metavar="NAME", help=f"Only this {kind}, by its name or its URL.")


@app.command()
def export(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME", help="The site's name. A graph may hold several; * is a wildcard."
        ),
    ],
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Its suffix picks the format. Else it prints."
        ),
    ] = None,
    form: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="FORMAT",
            help="json, csv, xlsx, jsonl, parquet, gexf, graphml, gephi, mermaid, sitemap or llms.",
        ),
    ] = None,
    section: Annotated[str | None, _part("section")] = None,
    topic: Annotated[str | None, _part("topic")] = None,
    subsite: Annotated[str | None, _part("sub-site")] = None,
    level: Annotated[
        str,
        typer.Option("--level", metavar="LEVEL", help="A graph's nodes: page, section or site."),
    ] = "page",
    documents: Annotated[
        bool, typer.Option("--documents", help="List linked PDF and office files, not pages.")
    ] = False,
    chunks: Annotated[
        int | None,
        typer.Option(
            "--chunks", metavar="SIZE", help="Cut the text at headings, to at most SIZE characters."
        ),
    ] = None,
    quiet: QuietOption = False,
) -> None:
    """Write a site as a table, a corpus, a graph, a diagram, a sitemap or llms.txt.

    Example: sitegrove export docs --section Guides --output guides.xlsx
    """
    from sitegrove.api.export import export
    from sitegrove.output.exports.part import Level

    paths = export(
        names,
        output,
        format=form,
        section=section,
        topic=topic,
        subsite=subsite,
        level=cast(Level, level.lower().removesuffix("s")),
        documents=documents,
        chunks=chunks,
    )
    if paths and not quiet:
        say(f"Wrote {', '.join(map(str, paths))}", error=True)
