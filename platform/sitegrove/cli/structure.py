"""`tree`, `topics`, `subsites` and `explain`."""

from typing import Annotated

import typer

from sitegrove.cli.console import JsonOption, SiteArgument, print_json, print_table, say
from sitegrove.cli.drawing import draw_tree, subject_of
from sitegrove_loaders.plurals import counted

app = typer.Typer()

Depth = Annotated[int | None, typer.Option(min=0, help="Show this many levels below the top.")]


@app.command()
def tree(
    name: SiteArgument,
    depth: Depth = None,
    pages: Annotated[bool, typer.Option("--pages", help="Every page, not only sections.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show the logical tree, with each section's size and subject.

    Example: sitegrove tree docs --depth 2
    """
    from sitegrove.api.structure import tree

    rows = tree(name, depth=depth, pages=pages)
    if as_json:
        print_json(rows)
        return
    remarks = ((row["url"] or "") if pages else subject_of(row) for row in rows)
    draw_tree(
        [(r["depth"], r["title"], r["pages"], text) for r, text in zip(rows, remarks, strict=True)]
    )


@app.command()
def topics(name: SiteArgument, depth: Depth = None, as_json: JsonOption = False) -> None:
    """Show the topic forest, with the pages filed under each topic and where it came from.

    Example: sitegrove topics docs --depth 2
    """
    from sitegrove.api.structure import topics

    rows = topics(name, depth=depth)
    if as_json:
        print_json(rows)
    elif rows:
        draw_tree(
            [(r["depth"], r["name"], r["pages"], f"{r['source']}  {r['url'] or ''}") for r in rows]
        )
    else:
        say(f"{name} has no topics.")


@app.command()
def subsites(name: SiteArgument, as_json: JsonOption = False) -> None:
    """Show where a portal splits, and why.

    Example: sitegrove subsites portal
    """
    from sitegrove.api.structure import split_of

    info, rows = split_of(name)
    if as_json:
        print_json(rows)
    elif rows:
        print_table(rows)
        outside = info.pages - sum(row["pages"] for row in rows)
        say(f"Left outside every sub-site: {counted(outside, 'page')}.")
    else:
        verdict = ", ".join(filter(None, (info.verdict, info.domain)))
        say(f"{name} has no sub-sites. Its verdict is {verdict}.")


@app.command()
def explain(
    name: SiteArgument,
    url: Annotated[str, typer.Argument(metavar="URL", help="A page's URL or path.")],
    as_json: JsonOption = False,
) -> None:
    """Say where a page hangs, and why.

    Example: sitegrove explain docs topics/db/models.html
    """
    from sitegrove.api.structure import explain

    page = explain(name, url)
    if as_json:
        print_json(page)
        return
    say(" > ".join([*page["path"], page["title"] or page["url"]]))
    say(f"  {page['url']}")
    say(f"  Role       {page['role']}{'; no page links to it' if page['unlinked'] else ''}")
    subsite = f", in the sub-site {page['subsite']}" if page["subsite"] else ""
    say(f"  Subject    {page['domain'] or 'unknown'}{subsite}")
    if page["trail"]:
        say(f"  Trail      {' > '.join(step['name'] for step in page['trail'])}")
    if not page["parent"]:
        say("  Parent     none: this is the root")
        return
    say("  Parent     {parent_title} ({parent}), confidence {confidence:.2f}".format_map(page))
    for n, reason in enumerate(page["reasons"]):
        say(f"  {'' if n else 'Because':<11}{reason}")
    if page["runner_up"]:
        say("  Runner-up  {runner_up_title} ({runner_up})".format_map(page))
