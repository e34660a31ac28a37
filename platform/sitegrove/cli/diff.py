"""`diff`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from sitegrove.cli.console import JsonOption, counted, print_json, say

app = typer.Typer()

STRUCTURE_CHANGED = 3  # 1 is an error, and 2 a mistyped command
_SHOWN = 15
# Each kind of change, in words, and the line that shows one.
_KINDS = {
    "added": ("added", "{url}"),
    "removed": ("removed", "{url}"),
    "unknown": ("not reached", "{url}"),
    "moved": ("moved", "{old_url} -> {url} ({evidence})"),
    "reparented": ("re-parented", "{url}: from {old_parent} to {parent}"),
    "unlinked": ("no longer linked", "{url}"),
    "edited": ("edited", "{url}"),
    "sections": ("sections changed", "{title} {change}: {old_pages:,} -> {pages:,} pages"),
}


@app.command()
def diff(
    old: Annotated[
        str, typer.Argument(metavar="OLD", help="A site's name, NAME@SNAPSHOT or NAME@DATE.")
    ],
    new: Annotated[
        str | None,
        typer.Argument(
            metavar="NEW", help="The same. Without it, a site is compared with its own past."
        ),
    ] = None,
    redirects: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the redirect map, as CSV.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Exit with status 3 if anything but text changed.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Compare two snapshots of a site, or two sites.

    Example: sitegrove diff live staging --redirects redirects.csv
    """
    from sitegrove.api.diff import diff

    changes = diff(old, new, redirects=redirects)
    if as_json:
        print_json(changes)
    else:
        _show(changes)
    if redirects:
        say(f"Wrote {redirects}", error=True)
    if check and changes["structural"]:
        raise typer.Exit(STRUCTURE_CHANGED)


def _show(changes: Mapping[str, Any]) -> None:
    for side in ("old", "new"):
        say(side.title() + "  {site}@{snapshot}, {pages:,} pages".format_map(changes[side]))
    counts = {k: f"{len(changes[k]):,} {words}" for k, (words, _) in _KINDS.items() if changes[k]}
    if len(changes["sections"]) == 1:
        counts["sections"] = "1 section changed"
    if folders := changes["renamed_folders"]:
        renamed = ", ".join("{old} -> {new}".format_map(folder) for folder in folders[:3])
        counts["moved"] += f" ({renamed}{', ...' * (len(folders) > 3)})"
    hidden = changes["template_only"]
    note = [f"{counted(hidden, 'template-only change')} hidden"] * bool(hidden)
    say(", ".join([*(counts.values() or ["No changes"]), *note]))
    for kind in counts:
        words, line = _KINDS[kind]
        say(f"\n{words.capitalize()}")
        for row in changes[kind][:_SHOWN]:
            say(f"  {line.format_map(row)}" + (f" ({row['reason']})" if row.get("reason") else ""))
        if len(changes[kind]) > _SHOWN:
            say(f"  and {len(changes[kind]) - _SHOWN:,} more; --json lists them all")
