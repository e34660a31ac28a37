"""`search`."""

from typing import Annotated

import typer

from sitegrove.cli.console import JsonOption, print_json, progress_line, say
from sitegrove_loaders.plurals import counted

app = typer.Typer()


@app.command()
def search(
    name: Annotated[str, typer.Argument(metavar="NAME", help='A site, or "*" for all sites.')],
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help="A page must hold all.")],
    limit: Annotated[int, typer.Option(metavar="N", help="How many hits to show.")] = 10,
    pages: Annotated[int, typer.Option(metavar="N", help="How many pages for each hit.")] = 3,
    subject: Annotated[
        str | None, typer.Option(metavar="DOMAIN", help="Only pages on this subject.")
    ] = None,
    section: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this section: a title or an address.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Only pages in this language, such as fr.")
    ] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only pages dated then or later.")
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only pages dated then or earlier.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Search the text of one site or many. A section is one hit, with its best pages.

    Example: sitegrove search "*" '"write-ahead log"' recovery --language en
    """
    from sitegrove.api.search import search

    with progress_line() as progress:
        hits = search(
            name,
            " ".join(words),
            limit=limit,
            pages=pages,
            subject=subject,
            section=section,
            language=language,
            since=since,
            until=until,
            progress=progress,
        )
    if as_json:
        print_json(hits)
        return
    if not hits:
        say("No page holds all those words.", error=True)
    for rank, hit in enumerate(hits, 1):
        is_section = hit["pages"] > 1
        share = f"  ({hit['matches']:,} of {counted(hit['pages'], 'page')})" if is_section else ""
        site = "" if hit["site"] == name else f"{hit['site']}: "
        say(f"{rank}. {site}{hit['path'] or hit['title']}{share}  {hit['url']}")
        for page in hit["best"]:
            if is_section:
                say(f"     {page['title']}  {page['url']}")
            if page["snippet"]:
                say(f"       {page['snippet']}")
