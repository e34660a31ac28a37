"""What programs may rely on. A line of surface.txt, once released, is never removed."""

import csv
import inspect
import json
import re
import typing
from dataclasses import fields, is_dataclass
from pathlib import Path

import typer

import sitegrove
from sitegrove import ogm
from sitegrove.api.query import query_table
from sitegrove.cli.program import app
from sitegrove.output.exports import FORMATS
from sitegrove.settings import Settings
from sitegrove_cypher.library import named_queries

REPOSITORY = Path(__file__).parents[2]
RELEASED = Path(__file__).with_name("surface.txt")


def commands(group=None, path=""):
    for name, command in (group or typer.main.get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path}{name} ")
        else:
            yield path + name, command


def flags(command):
    return [flag for option in command.params for flag in option.opts if flag.startswith("-")]


def keys_of(hint):
    """The fields of the records that a type holds."""
    if is_dataclass(hint) or typing.is_typeddict(hint):
        for name, inner in typing.get_type_hints(hint).items():
            yield name
            yield from (f"{name}.{key}" for key in keys_of(inner))
    for argument in typing.get_args(hint):
        yield from keys_of(argument)


def python_names():
    for name in sitegrove.__all__:
        value = getattr(sitegrove, name)
        yield f"python {name}", ["exists"]
        if inspect.isfunction(value) or is_dataclass(value):
            arguments = enumerate(inspect.signature(value).parameters.values())
            yield (
                f"python {name}",
                [a.name if a.kind is a.KEYWORD_ONLY else f"{n}:{a.name}" for n, a in arguments],
            )
        if inspect.isfunction(value) and name not in ("graph", "query_frame"):
            yield f"returns {name}", keys_of(typing.get_type_hints(value)["return"])
    for name, model in vars(ogm).items():
        if inspect.isclass(model) and model.__module__ == ogm.__name__ and name[0] != "_":
            yield f"ogm {name}", [key for key in vars(model) if key[0] != "_"]


def graph_names():
    """tests/store/test_graph.py holds these tables equal to what is stored."""
    manual = (REPOSITORY / "docs" / "graph.md").read_text(encoding="utf-8")
    owners = []
    for row in manual[manual.index("### Nodes") : manual.index("### Snapshots")].splitlines():
        if row.startswith(("| `", "| |")):
            first, second = (re.findall(r"`(\w+)`", cell) for cell in row.split("|")[1:3])
            for owner in (owners := first or owners):
                yield f"graph {owner}", ["exists", *second]


def answer_names(url, site, folder):
    for _ in range(2):  # some queries compare two snapshots
        root = sitegrove.analyze(url, site=site, crawl=sitegrove.CrawlOptions(delay=0))["root"]
    for query in named_queries():
        needs = {p.name: root for p in query.parameters if p.required and p.name == "url"}
        takes_site = any(p.name == "site" for p in query.parameters)
        columns, _ = query_table(query.name, site if takes_site else None, needs, None, 120)
        yield f"query {query.name}", [*columns, *(f"${p.name}" for p in query.parameters)]
    whole, lines, table = (
        sitegrove.export(site, folder / f"site.{suffix}")[0].read_text(encoding="utf-8")
        for suffix in ("json", "jsonl", "csv")
    )
    for name, rows in json.loads(whole).items():
        yield f"export json {name}", ["exists", *(rows if name == "site" else rows and rows[0])]
    yield "export jsonl", json.loads(lines.partition("\n")[0])
    yield "export csv", next(csv.reader(table.splitlines()))
    for level in ("page", "section", "site"):
        graph = sitegrove.graph(site, level=level)
        records = [*graph.nodes.values(), *graph.edges.values()]
        yield f"export graph {level}", {key for record in records for key in record}


def test_the_public_surface_is_the_released_one(serve, site_name, tmp_path):
    groups = [
        *((f"command {name}", ["exists", *flags(command)]) for name, command in commands()),
        ("settings", [field.name for field in fields(Settings)]),
        ("export formats", FORMATS),
        *python_names(),
        *graph_names(),
        *answer_names(serve(REPOSITORY / "examples" / "portal"), site_name, tmp_path),
    ]
    present = {}
    for group, names in groups:
        present.setdefault(group, set()).update(names)
    listing = "".join(
        f"{group} = {' '.join(sorted(present[group]))}\n" for group in sorted(present)
    )
    (tmp_path / "surface.txt").write_text(listing, encoding="utf-8")

    def pairs(text):
        rows = (line.partition(" =") for line in text.splitlines())
        return {(group, name) for group, _, names in rows for name in names.split()}

    released = pairs(RELEASED.read_text(encoding="utf-8"))
    assert not released - pairs(listing), "these were released, and must stay"
    assert not pairs(listing) - released, f"if these are meant, take {tmp_path / 'surface.txt'}"


def test_the_manual_names_all_that_is_public():
    manual = "".join(
        page.read_text(encoding="utf-8") for page in (REPOSITORY / "docs").glob("*.md")
    )
    names = [flag for _, command in commands() for flag in flags(command) if flag[1] == "-"]
    names += [name for name, _ in commands()]
    names += [f"`{name}" for name in sitegrove.__all__]
    names += [f"`{field.name}`" for field in fields(Settings)]
    names += [f"`{query.name}`" for query in named_queries()]
    assert not {name for name in names if name not in manual}


def test_every_command_has_an_example():
    assert not [name for name, command in commands() if "Example" not in command.help]


def test_links_within_the_manual_lead_somewhere():
    for page in (REPOSITORY / "README.md", *(REPOSITORY / "docs").glob("*.md")):
        text = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.M)
                slugs = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in slugs, (page.name, anchor)
