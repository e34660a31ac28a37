"""What programs may rely on. A line of surface.txt, once released, is never removed."""

import csv
import inspect
import json
import re
import shutil
import typing
from dataclasses import fields, is_dataclass
from pathlib import Path

import openpyxl
import typer
from pyarrow import parquet
from typer.testing import CliRunner

import sitegrove
from sitegrove import ogm
from sitegrove.cli.model import Method
from sitegrove.cli.program import app
from sitegrove.cli.query import Format
from sitegrove.output.explanation import EVIDENCE_WORDS
from sitegrove.output.exports import FORMATS
from sitegrove.output.exports.part import Level
from sitegrove.output.trail import Step
from sitegrove.results.structure import Role
from sitegrove.settings import Settings
from sitegrove_cypher.library import named_queries
from sitegrove_loaders.crawl.options import ORDERS
from sitegrove_loaders.kinds import Kind
from sitegrove_loaders.records import Region, State

REPOSITORY = Path(__file__).parents[2]
RELEASED = Path(__file__).with_name("surface.txt")


def commands(command=None, path=""):
    """Every command and group, under the words that call it."""
    command = command or typer.main.get_command(app)
    yield path.strip(), command
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def flags(command):
    spellings = (flag for option in command.params for flag in option.opts + option.secondary_opts)
    return [flag for flag in spellings if flag.startswith("-")]


def command_names():
    for name, command in commands():
        group = f"command {name or 'sitegrove'}"
        yield group, ["exists", *flags(command)]
    for words in ("server status", "query --list"):  # these have no function in Python
        printed = json.loads(CliRunner().invoke(app, [*words.split(), "--json"]).stdout)
        yield f"prints {words}", printed if isinstance(printed, dict) else printed[0]


def variables():
    sources = (
        file for root in ("platform", "loaders") for file in (REPOSITORY / root).rglob("*.py")
    )
    named = re.compile(r'"(SITEGROVE_[A-Z_]+|NEO4J_(?!HOME|CONF)[A-Z_]+)"')  # those two are set
    return {name for file in sources for name in named.findall(file.read_text(encoding="utf-8"))}


def value_names():
    """The words that users pass in, or find in a field."""
    yield "values evidence", EVIDENCE_WORDS
    yield "values format", (form.value for form in Format)
    yield "values method", (method.value for method in Method)
    yield "values kind", (kind.name for kind in Kind)
    yield "values level", typing.get_args(Level)
    yield "values order", ORDERS
    yield "values position", (region.name.lower() for region in Region)
    yield "values role", (role.value for role in Role)
    yield "values state", (state.value for state in State)
    for name, hint in typing.get_type_hints(Settings).items():
        choices = (choice for choice in typing.get_args(hint) if isinstance(choice, str))
        yield "settings", [name, *(f"{name}:{choice}" for choice in choices)]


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
    for name in ogm.__all__:
        bases = getattr(getattr(ogm, name), "__mro__", ())
        ours = (base for base in bases if base.__module__ == ogm.__name__)
        yield f"ogm {name}", ["exists", *(k for base in ours for k in vars(base) if k[0] != "_")]


def graph_names():
    """tests/store/test_graph.py holds these tables equal to what is stored."""
    manual = (REPOSITORY / "docs" / "graph.md").read_text(encoding="utf-8")
    owners = []
    for row in manual[manual.index("### Nodes") : manual.index("### Snapshots")].splitlines():
        if row.startswith(("| `", "| |")):
            first, second = (re.findall(r"`(\w+)`", cell) for cell in row.split("|")[1:3])
            for owner in (owners := first or owners):
                yield f"graph {owner}", ["exists", *second]
    yield "graph past", re.findall(r"`(Past\w+)`", manual)


def query_names():
    for query in named_queries():
        yield f"query {query.name}", [*query.columns, *(f"${p.name}" for p in query.parameters)]


def export_names(site, folder):
    def header(file):
        return next(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))

    yield "export formats", [*FORMATS, *(s for form in FORMATS.values() for s in form.suffixes)]
    for name, rows in json.loads(sitegrove.export(site, folder / "a.json")[0].read_bytes()).items():
        yield f"export json {name}", rows if name == "site" else rows[0]
    yield "export json pages", [f"trail.{key}" for key in keys_of(Step)]
    for rows in ("pages", "documents"):
        table, lines, columns, book = (
            sitegrove.export(site, folder / f"a.{suffix}", documents=rows == "documents")[0]
            for suffix in ("csv", "jsonl", "parquet", "xlsx")
        )
        yield f"export csv {rows}", header(table)
        yield f"export jsonl {rows}", json.loads(lines.read_bytes().splitlines()[0])
        yield f"export parquet {rows}", parquet.read_schema(columns).names
        yield f"export xlsx {rows}", next(openpyxl.load_workbook(book)[rows.title()].values)
    for level in typing.get_args(Level):
        for form, key in (("gexf", r' title="(\w+)"'), ("graphml", r' attr\.name="(\w+)"')):
            [file] = sitegrove.export(site, folder / f"a.{form}", level=level)
            yield f"export {form} {level}", re.findall(key, file.read_text(encoding="utf-8"))
        for file in sitegrove.export(site, folder / "a.csv", format="gephi", level=level):
            yield f"export gephi {level} {file.stem[2:]}", header(file)
    sitegrove.diff(site, site, redirects=folder / "map.csv")
    yield "export redirects", header(folder / "map.csv")


def test_the_public_surface_is_the_released_one(serve, site_name, tmp_path):
    portal = shutil.copytree(REPOSITORY / "examples" / "portal", tmp_path / "portal")
    (portal / "guide.pdf").write_bytes(b"%PDF-1.4")  # so that every table has a row
    with (portal / "about.html").open("a", encoding="utf-8") as page:
        page.write('<a href="guide.pdf">Guide</a>')
    sitegrove.analyze(serve(portal), site=site_name, crawl=sitegrove.CrawlOptions(delay=0))
    groups = [
        *command_names(),
        ("environment", variables()),
        *value_names(),
        *python_names(),
        *graph_names(),
        *query_names(),
        *export_names(site_name, tmp_path),
    ]
    present = {}
    for group, names in groups:
        present.setdefault(group, set()).update(names)
    listing = "".join(
        f"{group} = {' '.join(sorted(present[group]))}\n"
        for group in sorted(present)
        if present[group]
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
    names += [*(name for name, _ in commands()), *variables()]
    names += [f"`{name}" for name in sitegrove.__all__]
    names += [f"`{field.name}`" for field in fields(Settings)]
    names += [f"`{query.name}`" for query in named_queries()]
    assert not {name for name in names if name not in manual}


def test_every_command_has_an_example():
    leaves = ((name, command) for name, command in commands() if not hasattr(command, "commands"))
    assert not [name for name, command in leaves if "Example" not in command.help]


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
