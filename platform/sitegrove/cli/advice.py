"""`audit` and `suggest`."""

from typing import Annotated

import typer

from sitegrove.cli.console import (
    CHECK_FAILED,
    JsonOption,
    SiteArgument,
    print_json,
    progress_line,
    say,
)

app = typer.Typer()


@app.command()
def audit(
    name: SiteArgument,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with status 3 if a finding is an error.")
    ] = False,
    rows: Annotated[int, typer.Option(metavar="N", min=0, help="Causes to show of each.")] = 5,
    search_console: Annotated[
        str | None, typer.Option(metavar="FILE", help="Search Console's export, to rank by clicks.")
    ] = None,
    outside_links: Annotated[
        bool, typer.Option("--outside-links", help="First check the links to other sites.")
    ] = False,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Also write a workbook.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List what is wrong with a site, the gravest first, and how to mend it.

    Example: sitegrove audit shop --output audit.xlsx
    """
    from sitegrove.api.audit import run_audit
    from sitegrove.output.advice import as_plain, audit_lines

    with progress_line(quiet=as_json and not outside_links) as progress:
        found = run_audit(name, search_console, outside_links, output, progress)
    if as_json:
        print_json(as_plain(found.findings))
    else:
        say("\n".join(audit_lines(found, rows)))
    if check and (errors := [f.finding for f in found.findings if f.severity == "error"]):
        say(f"The check fails on: {', '.join(errors)}", error=True)
        raise typer.Exit(CHECK_FAILED)


@app.command()
def suggest(
    name: SiteArgument,
    to: Annotated[str | None, typer.Option(metavar="URL", help="Only links to this page.")] = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=0, help="Links to show. JSON has them all.")
    ] = 20,
    as_json: JsonOption = False,
) -> None:
    """Suggest links to add, and changes to the structure as corrections to try.

    Example: sitegrove suggest docs --to /guide/install.html
    """
    from sitegrove.api.suggest import read_suggestions
    from sitegrove.output.advice import as_plain, link_lines, structure_lines

    with progress_line(quiet=as_json) as progress:
        found = read_suggestions(name, to, progress)
    if as_json:
        print_json(as_plain(found))
        return
    say("\n".join(link_lines(found.links, limit)))
    if to is None:
        say("\n".join(["", *structure_lines(found.structure)]))
