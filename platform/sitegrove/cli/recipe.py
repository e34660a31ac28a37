"""`recipe`."""

from typing import Annotated

import typer

from sitegrove.cli.console import JsonOption, SiteArgument, print_json, say

app = typer.Typer()


@app.command()
def recipe(
    name: SiteArgument,
    forget: Annotated[
        list[str] | None,
        typer.Option(metavar="OPTION", help="First drop this option or setting."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Show the options, settings and corrections that a site's next analysis repeats.

    Example: sitegrove recipe docs --forget exclude
    """
    from sitegrove.api.recipe import recipe

    kept = recipe(name, forget=forget or ())
    if as_json:
        print_json(kept)
        return
    groups = {
        "Source": kept["source"],
        "Options": [
            f"{option}: {one}" for option, value in kept["options"].items() for one in _each(value)
        ],
        "Settings": [f"{setting}={value}" for setting, value in kept["settings"].items()],
        "File": [kept["corrections_file"]] if kept["corrections_file"] else [],
        "Corrections": kept["corrections"],
    }
    for label, lines in groups.items():
        for number, line in enumerate(lines or ["none"] * (label != "File")):
            say(f"{'' if number else label:<13}{line}")


def _each(value: object) -> list[object]:
    """The values of a repeated flag, as they were typed."""
    if isinstance(value, dict):
        return [f"{name}={mapped}" for name, mapped in value.items()]
    return value if isinstance(value, list) else [value]
