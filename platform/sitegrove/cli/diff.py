"""`diff`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from typer import Option

from sitegrove.cli.console import CHECK_FAILED, JsonOption, print_json, say
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.plurals import counted

app = typer.Typer()

FormatOption = Annotated[
    str | None,
    Option("--format", metavar="NAME", help="nginx, apache or netlify, if the name does not tell."),
]
ToOption = Annotated[
    str | None, Option(metavar="URL", help="Where the new site will be, for a server's rules.")
]

Row = Mapping[str, Any]
_T = TypeVar("_T")
_SHOWN, _SHOWN_LINES = 15, 3
_WIDTH, _LEAD = 100, 30  # characters of an edited line, and of those before its first difference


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
        Path | None,
        Option(metavar="FILE", help="Write the redirect map: CSV, or a server's rules."),
    ] = None,
    form: FormatOption = None,
    to: ToOption = None,
    check: Annotated[
        bool, Option("--check", help="Exit with status 3 if indexing or structure changed.")
    ] = False,
    allow: Annotated[
        list[str] | None,
        Option(metavar="KIND", help="A kind of change that passes --check, such as added."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Compare two snapshots of a site, or two sites.

    Example: sitegrove diff live staging --redirects redirects.csv
    """
    from sitegrove.api.diff import diff
    from sitegrove.compare.changes import FAILURES

    allowed = {kind.strip().replace("-", "_") for kinds in allow or () for kind in kinds.split(",")}
    if wrong := allowed.difference(FAILURES):
        raise SitegroveError(f"--allow takes {', '.join(FAILURES)}; not {min(wrong)!r}.")
    changes = diff(old, new, redirects=redirects, format=form, to=to)
    if as_json:
        print_json(changes)
    else:
        _show(changes)
    if redirects:
        say(f"Wrote {redirects}", error=True)
    if check and (failures := [kind for kind in changes["failures"] if kind not in allowed]):
        say(f"The check fails on: {', '.join(failures)}", error=True)
        raise typer.Exit(CHECK_FAILED)


def show_some(title: str, rows: Sequence[_T], line: Callable[[_T], str]) -> None:
    say(f"\n{title}")
    for row in rows[:_SHOWN]:
        say(f"  {line(row)}")
    if len(rows) > _SHOWN:
        say(f"  and {len(rows) - _SHOWN:,} more; --json lists them all")


def _show(changes: Row) -> None:
    for side in ("old", "new"):
        name = "{site}@{snapshot}".format_map(changes[side])
        say(f"{side.title()}  {name}, {counted(changes[side]['pages'], 'page')}")
    groups = {words: group for words, group in _groups(changes).items() if group[0]}
    counts = [f"{len(rows):,} {words}" for words, (rows, _) in groups.items()]
    hidden = changes["template_only"]
    note = [f"{counted(hidden, 'template-only change')} hidden"] * bool(hidden)
    say(", ".join([*(counts or ["No changes"]), *note]))
    for words, (rows, line) in groups.items():
        show_some(words.capitalize(), rows, line)


def _groups(changes: Row) -> dict[str, tuple[Sequence[Row], Callable[[Row], str]]]:
    """Each kind of change in words, with its rows and the line that shows one. Harm comes first."""

    def field(name: str, **wanted: object) -> list[Row]:
        rows = (row for row in changes["changed"] if row["field"] == name)
        return [row for row in rows if wanted.items() <= row.items()]

    def findings(change: str) -> list[Row]:
        return [row for row in changes["findings"] if row["change"] == change]

    def plural(kind: str, rows: Sequence[Row], words: str) -> str:
        return f"{kind}{'s' * (len(rows) != 1)} {words}"

    came, went, address = findings("came"), findings("went"), "{url}".format_map
    sections, topics, folders = (changes[k] for k in ("sections", "topics", "renamed_folders"))
    links_in = sorted(field("links_in"), key=lambda row: (1 + row["new"]) / (1 + row["old"]))
    depths = sorted(field("click_depth"), key=lambda row: (row["old"] or 0) - (row["new"] or 1e9))
    return {
        "no longer indexable": (field("indexable", new=False), address),
        "with another canonical": (field("canonical"), _before_and_after),
        "in another language": (field("language"), _before_and_after),
        "now showing another page": (field("copy_of", old=None), "{url}: {new}".format_map),
        "newly broken": (changes["newly_broken"], _broken),
        "added": (changes["added"], address),
        "removed": (changes["removed"], _with_reason),
        "not reached": (changes["unknown"], _with_reason),
        "moved": (changes["moved"], "{old_url} -> {url} ({evidence})".format_map),
        plural("folder", folders, "renamed"): (folders, "{old} -> {new} ({pages:,})".format_map),
        "re-parented": (changes["reparented"], "{url}: from {old_parent} to {parent}".format_map),
        "no longer linked": (changes["unlinked"], address),
        "no longer a copy": (field("copy_of", new=None), "{url}: was {old}".format_map),
        "now indexable": (field("indexable", new=True), address),
        "edited": (changes["edited"], _edit),
        "with another title": (field("title"), _before_and_after),
        "with another description": (field("description"), _before_and_after),
        "at another click depth": (depths, _before_and_after),
        "with more or fewer links in": (links_in, _before_and_after),
        plural("finding", came, "came"): (came, _finding),
        plural("finding", went, "went"): (went, _finding),
        plural("section", sections, "changed"): (sections, _section),
        plural("topic", topics, "changed"): (topics, _topic),
    }


def _with_reason(row: Row) -> str:
    return f"{row['url']} ({row['reason']})" if row["reason"] else str(row["url"])


def _before_and_after(row: Row) -> str:
    before, after = ("none" if row[side] is None else str(row[side]) for side in ("old", "new"))
    return f"{row['url']}: {_excerpt(before, after)} -> {_excerpt(after, before)}"


def _broken(row: Row) -> str:
    first, *others = row["linked_from"]
    return f"{_with_reason(row)}, linked from {first}" + f" and {len(others):,} more" * bool(others)


def _finding(row: Row) -> str:
    first, *others = row["urls"]
    more = f" and {len(others):,} more" * bool(others)
    return f"{row['title']} ({row['severity']}): {first}{more}"


def _section(row: Row) -> str:
    return (
        f"{row['title']} {row['change']}: {row['old_pages']:,} -> {counted(row['pages'], 'page')}"
    )


def _topic(row: Row) -> str:
    before, after = (row[side] or "the top" for side in ("old_parent", "parent"))
    place = {"added": f"to {after}", "vanished": f"from {before}"}
    return f"{row['name']} {row['change']} {place.get(row['change'], f'from {before} to {after}')}"


def _edit(row: Row) -> str:
    removed, added = row["removed_lines"], row["added_lines"]
    lines = [row["url"]]
    for mark, own, others in (("-", removed, added), ("+", added, removed)):
        for line in own[:_SHOWN_LINES]:
            twin = max(others, key=lambda other: _shared_start(line, other), default="")
            lines.append(f"{mark} {_excerpt(line, twin)}")
    if left := len(removed) + len(added) + row["more_lines"] - len(lines) + 1:
        lines.append(f"and {counted(left, 'more line')}")
    return "\n    ".join(lines)


def _shared_start(text: str, other: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(text, other, strict=False)) if a != b)
    return next(differing, min(len(text), len(other)))


def _excerpt(text: str, other: str) -> str:
    """A long text, from just before the point at which it departs from the other."""
    start = 0 if len(text) <= _WIDTH else max(0, _shared_start(text, other) - _LEAD)
    return "..." * bool(start) + text[start : start + _WIDTH] + "..." * (start + _WIDTH < len(text))
