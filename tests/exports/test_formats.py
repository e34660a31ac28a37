"""Each format is read back by other code than wrote it."""

import csv
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import networkx
import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

from exports.planted import planted
from sitegrove.destination import Destination
from sitegrove.output.exports import FORMATS, choose_format, sitemap, workbook
from sitegrove.output.exports.choice import choose_part
from sitegrove.output.exports.part import Export
from sitegrove.results import Snapshot
from sitegrove.results.structure import Section, Sections
from sitegrove.results.subjects import SubSite
from sitegrove.results.topics import Forest, Topic
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Miss, Scope, State
from sketch import BASE, html

FORMULA = '=HYPERLINK("http://x.test";"茶")'
MARKUP = '<b>[a](b)</b> & `c` "d" *e* ]]> #35; _x001B_'
ESCAPES = "\x1b[2J\x9b1m\u202e\x00"
ODD = "/tea/green/(a)|b?x=1&copy;2"
PAGES = {
    "/": html("Shop", "/tea/", "/cups/", "/tea/", "http://other.test/tea/", "/get?id=1"),
    "/cups/": html("Cups", "/cups/mug", "/list.pdf", "/gone.pdf"),
    "/cups/mug": html("Mug", "/tea/", head='<meta name="robots" content="noindex">'),
    "/cups/mug?red": html("Red mug", head='<link rel="canonical" href="/cups/">'),
    "/tea/": html("Tea", "/tea/green/"),
    "/tea/green/": html("Green", ODD.replace("&", "&amp;"), "https://cdn.test/Brewing.DOCX?v=2"),
    ODD: html("Sencha", body="<p>Steamed leaves.</p>"),
}
SPREADSHEET = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"


@pytest.fixture(scope="module")
def shop() -> Snapshot:
    snapshot = planted(
        PAGES,
        Miss(f"{BASE}/gone.pdf", State.FAILED, "HTTP 404", 404),
        Miss(f"{BASE}/get?id=1", State.NOT_HTML, "application/pdf", 200),
    )
    topics = (
        Topic("Drinks", None, -1, -1, "trail"),
        Topic("Green", f"{BASE}/tea/green/", 5, 0, "trail"),
        Topic("Ware", None, -1, -1, "trail"),
        Topic("Green", None, -1, 2, "trail"),
    )
    subjects = replace(snapshot.analysis.subjects, subsites=(SubSite(4, "food", 3, (4, 5, 6), ""),))
    forest = Forest(topics, ((2, 3), (6, 1)), ())
    return replace(snapshot, analysis=replace(snapshot.analysis, forest=forest, subjects=subjects))


def retitled(snapshot: Snapshot, title: str) -> Snapshot:
    """With this as the title and abstract of every page, and the title of every section."""
    capture, analysis = snapshot.capture, snapshot.analysis
    pages = tuple(
        replace(p, head=replace(p.head, title=title, heading=title), abstract=title)
        for p in capture.pages
    )
    named = tuple(replace(section, title=title) for section in analysis.sections.sections)
    analysis = replace(analysis, sections=replace(analysis.sections, sections=named))
    return replace(snapshot, capture=replace(capture, pages=pages), analysis=analysis)


def export(path: Path, *snapshots: Snapshot, form=None, level="page", documents=False, **part):
    parts = [choose_part(snapshot, **part) for snapshot in snapshots]
    with Destination(path) as destination:
        FORMATS[choose_format(form, path)].write(Export(parts, level, documents), destination)
    return path


def read_csv(path: Path, **options) -> list[dict[str, str]]:
    return pd.read_csv(path, dtype=str, keep_default_na=False, **options).to_dict("records")


def read_sheet(path: Path, number: int = 1) -> list[dict[str, str]]:
    with zipfile.ZipFile(path) as book:
        sheet = ElementTree.fromstring(book.read(f"xl/worksheets/sheet{number}.xml"))
    assert sheet.find(f".//{SPREADSHEET}f") is None

    def value(cell: ElementTree.Element) -> str:
        return re.sub("_x([0-9A-F]{4})_", lambda m: chr(int(m[1], 16)), "".join(cell.itertext()))

    header, *rows = (
        {cell.attrib["r"].rstrip("0123456789"): value(cell) for cell in row}
        for row in sheet.iter(f"{SPREADSHEET}row")
    )
    return [{name: row.get(column, "") for column, name in header.items()} for row in rows]


@pytest.mark.parametrize(("name", "read"), [("a.csv", read_csv), ("a.XLSX", read_sheet)])
def test_a_table_has_a_row_for_each_page(shop: Snapshot, tmp_path: Path, name, read) -> None:
    rows = read(export(tmp_path / name, shop))
    assert [row["url"] for row in rows] == [BASE + path for path in PAGES]
    expected = {
        "title": "Sencha",
        "parent_url": f"{BASE}/tea/green/",
        "section_path": "Tea > Green",
        "level_1": "Tea",
        "level_2": "Green",
        "role": "content",
        "click_depth": "3",
        "confidence": "0.75",
        "topic_path": "Drinks > Green",
        "subsite": f"{BASE}/tea/",
        "abstract": "Sencha Steamed leaves.",
    }
    assert {name: rows[-1][name] for name in expected} == expected
    assert (rows[0]["parent_url"], rows[3]["click_depth"], rows[3]["level_2"]) == ("", "", "")


def test_a_full_sheet_goes_on_in_the_next(shop: Snapshot, tmp_path: Path, monkeypatch) -> None:
    monkeypatch.setattr(workbook, "MAX_ROWS", 5)
    path = export(tmp_path / "a.xlsx", shop)
    assert [len(read_sheet(path, number)) for number in (1, 2, 3)] == [4, 3, 3]


def test_a_corpus_has_lists_text_and_ids(shop: Snapshot, tmp_path: Path) -> None:
    lines = export(tmp_path / "a.jsonl", shop).read_bytes().splitlines()
    rows = [json.loads(line) for line in lines]
    assert rows[-1]["section_path"] == ["Tea", "Green"]
    assert rows[-1]["text"] == "Sencha\nSteamed leaves."
    assert rows[0]["id"] == "c35cb994e484f1d8"
    assert len({row["id"] for row in rows}) == len(PAGES)
    frame = pd.read_parquet(export(tmp_path / "a.parquet", shop))
    assert json.loads(frame.to_json(orient="records")) == rows


def test_documents_are_listed_under_their_section(shop: Snapshot, tmp_path: Path) -> None:
    rows = read_csv(export(tmp_path / "a.csv", shop, documents=True))
    assert [(row["url"], row["type"], row["section_path"]) for row in rows] == [
        (f"{BASE}/get?id=1", "pdf", ""),
        (f"{BASE}/list.pdf", "pdf", "Cups"),
        ("https://cdn.test/Brewing.DOCX?v=2", "docx", "Tea > Green"),
    ]
    assert read_sheet(export(tmp_path / "a.xlsx", shop), 2) == rows


def read_gephi(path: Path) -> networkx.DiGraph:
    graph = networkx.DiGraph()
    for row in read_csv(path.with_name("a-nodes.csv")):
        graph.add_node(row["Id"], label=row["Label"])
    for row in read_csv(path.with_name("a-edges.csv")):
        assert row["Type"] == "Directed" and {row["Source"], row["Target"]} <= set(graph)
        graph.add_edge(row["Source"], row["Target"], weight=int(row["Weight"]))
    return graph


GRAPHS = {"gexf": networkx.read_gexf, "graphml": networkx.read_graphml, "gephi": read_gephi}


def weights(graph: networkx.DiGraph) -> dict[tuple[str, str], int]:
    label = dict(graph.nodes(data="label"))
    return {(label[a], label[b]): weight for a, b, weight in graph.edges(data="weight")}


@pytest.mark.parametrize("form", GRAPHS)
def test_a_graph_has_three_levels(shop: Snapshot, tmp_path: Path, form: str) -> None:
    def graph(*sites: Snapshot, level: str) -> networkx.DiGraph:
        return GRAPHS[form](export(tmp_path / "a.csv", *sites, form=form, level=level))

    pages = graph(shop, level="page")
    assert list(pages) == [BASE + path for path in PAGES]
    assert (len(pages.edges), weights(pages)["Shop", "Tea"]) == (6, 2)
    assert weights(graph(shop, level="section")) == {
        ("Shop", "Tea"): 2,
        ("Shop", "Cups"): 1,
        ("Cups", "Tea"): 1,
        ("Tea", "Green"): 1,
    }
    host = "https://www.other.test"
    capture = replace(
        shop.capture,
        pages=tuple(replace(p, url=p.url.replace(BASE, host)) for p in shop.capture.pages),
        origin=replace(shop.capture.origin, root=f"{host}/", scope=Scope(f"{host}/")),
    )
    other = replace(shop, site="other", capture=capture)
    assert weights(graph(shop, other, level="site")) == {("shop", "other"): 1}
    assert graph(shop, other, level="page").has_edge(f"shop {BASE}/", f"other {host}/tea/")


def read_mermaid(path: Path) -> tuple[dict[str, str], list[tuple[str, str]]]:
    first, *lines = path.read_text("utf-8").splitlines()
    assert first == "flowchart LR"
    labels, edges = {}, []
    for line in lines:
        match = re.fullmatch(r'  (?:(s\d+) --> )?(s\d+)\["([^"<>`*&]*)<br>[\w, ]+"\]', line)
        assert match, line
        labels[match[2]] = re.sub(r"#(\d+);", lambda code: chr(int(code[1])), match[3])
        edges += [(labels[match[1]], labels[match[2]])] if match[1] else []
    return labels, edges


def test_mermaid_draws_the_section_tree(shop: Snapshot, tmp_path: Path) -> None:
    edges = read_mermaid(export(tmp_path / "a.mmd", shop))[1]
    assert edges == [("Shop", "Cups"), ("Shop", "Tea"), ("Tea", "Green")]


@pytest.mark.parametrize("title", ["Short", "<" * 60])
def test_mermaid_is_cut_to_its_limits(shop: Snapshot, tmp_path: Path, title: str) -> None:
    many = (Section(0, "Top", -1, 900), *(Section(n, title, 0, 1) for n in range(1, 900)))
    sections = Sections(many, np.arange(900, dtype=np.int32))
    capture = replace(shop.capture, pages=shop.capture.pages[:1] * 900)
    large = Snapshot("large", "1", capture, replace(shop.analysis, sections=sections))
    edges = read_mermaid(path := export(tmp_path / "a.mmd", large))[1]
    assert 100 < len(edges) < 500 and len(path.read_text("utf-8")) <= 50_000
    assert f"{899 - len(edges)} more sections" in path.read_text("utf-8")


def locations(path: Path) -> list[str | None]:
    found = ElementTree.parse(path).iter("{http://www.sitemaps.org/schemas/sitemap/0.9}loc")
    return [element.text for element in found]


def test_a_sitemap_lists_indexable_pages(shop: Snapshot, tmp_path: Path, monkeypatch) -> None:
    urls = [BASE + path.replace("|", "%7C") for path in PAGES if "mug" not in path]
    assert locations(export(tmp_path / "map.xml", shop)) == urls
    monkeypatch.setattr(sitemap, "MAX_URLS", 3)
    assert locations(export(tmp_path / "map.xml", shop)) == [f"{BASE}/map-{n}.xml" for n in (1, 2)]
    assert locations(tmp_path / "map-1.xml") + locations(tmp_path / "map-2.xml") == urls


def read_markdown(path: Path) -> ElementTree.Element:
    return ElementTree.fromstring(f"<body>{MarkdownIt().render(path.read_text('utf-8'))}</body>")


def test_llms_txt_lists_pages_and_documents_by_section(shop: Snapshot, tmp_path: Path) -> None:
    body = read_markdown(export(tmp_path / "llms.txt", shop))
    assert [e.text for e in body if e.tag in ("h1", "h2")] == ["Shop", "Pages", "Cups", "Tea"]
    assert [a.get("href") for a in body[-1].iter("a")] == [
        f"{BASE}/tea/",
        f"{BASE}/tea/green/",
        f"{BASE}/tea/green/%28a%29%7Cb?x=1&copy;2",
        "https://cdn.test/Brewing.DOCX?v=2",
    ]


def test_both_lists_spell_an_address_as_the_site_does(shop: Snapshot, tmp_path: Path) -> None:
    home, cups, *others = shop.capture.pages
    cups = replace(cups, spelling=BASE.replace("//", "//www.") + "/cups")
    origin = replace(shop.capture.origin, scope=Scope(f"{BASE}/", www=True))
    site = replace(shop, capture=replace(shop.capture, pages=(home, cups, *others), origin=origin))
    assert f"{BASE}/cups" in locations(export(tmp_path / "map.xml", site))
    assert f"({cups.spelling})" in export(tmp_path / "llms.txt", site).read_text("utf-8")


def test_llms_txt_opens_in_its_reference_parser(shop: Snapshot, tmp_path: Path) -> None:
    from llms_txt.miniparse import parse_llms_txt

    path = export(tmp_path / "llms.txt", retitled(shop, "[Beta] Shop"))
    sections = parse_llms_txt(path.read_text("utf-8"))["sections"]
    assert list(sections) == ["Pages", "(Beta) Shop"]
    assert sections["Pages"][0]["title"] == "(Beta) Shop"


def test_csv_files_open_in_excel_and_gephi(shop: Snapshot, tmp_path: Path) -> None:
    site = retitled(shop, "Thé, in C:\\")
    assert export(tmp_path / "a.csv", site).read_bytes().startswith(b"\xef\xbb\xbfurl,")
    export(tmp_path / "a.csv", site, form="gephi")
    assert read_csv(tmp_path / "a-nodes.csv", escapechar="\\")[0]["title"] == "Thé, in C:\\"


TITLE_IN = {
    "json": lambda path: json.loads(path.read_bytes())["pages"][0]["title"],
    "jsonl": lambda path: json.loads(path.read_bytes().splitlines()[0])["title"],
    "csv": lambda path: read_csv(path)[0]["title"].removeprefix("'"),
    "xlsx": lambda path: read_sheet(path)[0]["title"],
    "gexf": lambda path: networkx.read_gexf(path).nodes[f"{BASE}/"]["label"],
    "graphml": lambda path: networkx.read_graphml(path).nodes[f"{BASE}/"]["title"],
    "mermaid": lambda path: read_mermaid(path)[0]["s0"],
    "llms": lambda path: read_markdown(path).findtext(".//a"),
}


@pytest.mark.parametrize("form", TITLE_IN)
def test_page_text_stays_text(shop: Snapshot, tmp_path: Path, form: str) -> None:
    # The reference parser of llms.txt cannot read a square bracket in a title.
    for title in (FORMULA, re.sub(r"[][]", "", MARKUP) if form == "llms" else MARKUP):
        assert TITLE_IN[form](export(tmp_path / "a", retitled(shop, title), form=form)) == title
    path = export(tmp_path / "a", retitled(shop, f"A{ESCAPES}"), form=form)
    assert TITLE_IN[form](path).startswith("A")
    assert form == "xlsx" or not re.search("[\x1b\x9b\u202e\x00]", path.read_text("utf-8"))


@pytest.mark.parametrize(
    "title", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", " =1", "a;=1+1", "http://a/;=1"]
)
def test_no_csv_cell_starts_a_formula(shop: Snapshot, tmp_path: Path, title: str) -> None:
    lines = export(tmp_path / "a.csv", retitled(shop, title)).read_text("utf-8").splitlines()
    for separator in ",;":
        cells = (cell for row in csv.reader(lines, delimiter=separator) for cell in row)
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize(
    ("part", "titles"),
    [
        ({"section": "tea"}, ["Tea", "Green", "Sencha"]),
        ({"section": "Tea>Green"}, ["Green", "Sencha"]),
        ({"section": "/tea/green"}, ["Green", "Sencha"]),
        ({"topic": "Drinks"}, ["Green", "Sencha"]),
        ({"topic": "Ware > Green"}, ["Mug"]),
        ({"topic": f"{BASE}/tea/green/"}, ["Green", "Sencha"]),
        ({"subsite": "food"}, ["Tea", "Green", "Sencha"]),
        ({"subsite": "/tea/", "section": "Green"}, ["Green", "Sencha"]),
    ],
)
def test_a_part_is_chosen_by_name_or_address(shop: Snapshot, tmp_path: Path, part, titles) -> None:
    whole = json.loads(export(tmp_path / "a.json", shop, **part).read_bytes())
    assert [page["title"] for page in whole["pages"]] == titles
    assert {link["source"] for link in whole["links"]} <= {page["url"] for page in whole["pages"]}
    assert not whole["failures"]
    for form in FORMATS.keys() - {"sitemap", "gephi", "xlsx", "parquet"}:
        assert "Red mug" not in export(tmp_path / "a", shop, form=form, **part).read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "part", "message"),
    [
        ("a.csv", {"section": "Cops"}, "no section 'Cops'. Did you mean 'Cups'"),
        ("a.csv", {"topic": "Green"}, "2 topics are called 'Green'. Name one: .*Ware > Green"),
        ("a.csv", {"subsite": "law"}, "`sitegrove subsites` lists them"),
        ("a.csv", {"section": "Cups", "topic": "Drinks"}, "No page of shop"),
        ("a.xml", {"section": "/cups/mug"}, "No page may be indexed"),
        ("a.pdf", {}, "names no format"),
        ("absent/a.csv", {}, "does not exist"),
    ],
)
def test_a_bad_request_is_refused(shop: Snapshot, tmp_path: Path, name, part, message) -> None:
    with pytest.raises(SitegroveError, match=message):
        export(tmp_path / name, shop, **part)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(28, "No space"), SitegroveError)],
)
def test_an_interrupted_export_leaves_the_earlier_file(tmp_path: Path, fault, raised) -> None:
    (path := tmp_path / "a.csv").write_text("earlier")
    with pytest.raises(raised), Destination(path) as target, target.open() as out:
        out.write(b"half")
        raise fault
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
