from pathlib import Path

import pytest
from openpyxl import Workbook

from sitegrove_loaders import tables
from sitegrove_loaders.errors import SitegroveWarning, SourceError
from sitegrove_loaders.tables import Row, read_list, read_table

COLUMNS = {"url": ("Top pages",), "title": (), "clicks": ()}
CLEAN = 'Top pages,Title,Clicks\n/a,"Café; Müller, été",12\n/b,B,1200\n'
ROWS = [("/a", "Café; Müller, été", 12), ("/b", "B", 1200)]
SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode(),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "decomposed": CLEAN.replace("é", "e\u0301").encode(),
    "title": f'"Pages"\nExported,today\n\n{CLEAN}'.encode(),
    "fenced": f"```csv\n{CLEAN}```\n".encode(),
    "blank rows": CLEAN.replace("\n/b", "\n\n  \n,,\n/b").encode(),
    "semicolons": 'sep=;\nURL ;title;Clicks\n/a;"Café; Müller, été";12,0\n/b;B;1.200'.encode(),
    "tabs": "Clicks\tx\tTitle\ttop_pages\n12.0\t\tCafé; Müller, été\t/a\n1,200\t\tB\t/b".encode(),
    "spaces": 'Top pages, Title, Clicks,\n/a , "Café; Müller, été", 12,\n/b, B, 1200,'.encode(),
}


def rows(path: Path) -> list[tuple[str, str, int | None]]:
    return [(r["url"], r["title"], r.whole("clicks")) for r in read_table(path, COLUMNS, ["url"])]


@pytest.mark.parametrize("way", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path: Path, way: str) -> None:
    (path := tmp_path / "t.csv").write_bytes(SAVED[way])
    assert rows(path) == ROWS


@pytest.mark.parametrize(
    ("encoding", "titles"),
    [
        ("cp1252", ["Über uns", "Größen und Maße", "Fêtes de Noël à Besançon"]),
        ("cp1250", ["Wiadomości z Łodzi", "Książki i płyty"]),
        ("cp1251", ["Каталог товаров", "Как нас найти"]),
        ("gbk", ["产品中心", "人才招聘与培训"]),
        ("cp932", ["お知らせ", "会社概要", "お問い合わせ"]),
    ],
)
def test_a_code_page_is_read_however_late_its_letters_come(tmp_path, encoding, titles) -> None:
    text = "url,title\n" + "/plain,Plain\n" * 20_000 + "".join(f"/a,{t}\n" for t in titles)
    (path := tmp_path / "t.csv").write_bytes(text.encode(encoding))
    with pytest.warns(SitegroveWarning, match="is not UTF-8"):
        assert [title for _, title, _ in rows(path)[20_000:]] == titles


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("title", ["é", "体育", "Засе", "👩‍💻 ✅", "26 ℃ µm", "\x1b[31mÜ\x1b[0m"])
def test_every_script_survives(tmp_path: Path, title: str, encoding: str) -> None:
    for padding in ("", " "):
        (path := tmp_path / "t.csv").write_text(f"url,title\n/a,{title}{padding}\n", encoding)
        assert rows(path) == [("/a", title, None)]


def test_a_workbook_is_read_from_the_sheet_that_has_the_header(tmp_path: Path) -> None:
    book = Workbook()
    sheet = book.create_sheet("Pages")
    for row in [("Report",), (), ("Top pages", "Title", "Clicks"), *ROWS]:
        sheet.append(row)
    sheet.calculate_dimension = lambda: "A1:A1"  # as some exporters declare it
    book.save(path := tmp_path / "t.xlsx")
    assert rows(path) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", 'no column "url"'),
        (b"a,b\n1,2\n", 'no column "url"'),
        (b"url,clicks\n/a,1\n/b,many\n", "line 3: clicks is 'many'"),
        (b'url,title\n/a,"open\n/b,B\n', "line 2: a quote is never closed"),
        (b"\xef\xbb\xbfurl\n" + b"/\xc3\xa9\n" * 60_000 + b"\xff\n", "Save it as UTF-8"),
    ],
    ids=range(5),
)
def test_a_bad_table_is_refused_with_the_cause(
    tmp_path: Path, content: bytes, message: str
) -> None:
    (path := tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(SourceError, match=message):
        rows(path)


def test_an_endless_line_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(tables, "MAX_LINE", 1000)
    (path := tmp_path / "t.txt").write_text("x" * 5000)
    with pytest.raises(SourceError, match="line of over 1,000"):
        list(read_list(path))


@pytest.mark.parametrize(("text", "value"), [("3.5", 3.5), ("3,5", 3.5), ("5 %", 0.05), ("", None)])
def test_decimals_take_commas_and_percent_signs(text: str, value: float | None) -> None:
    assert Row(Path("t"), 1, {"ctr": text}).decimal("ctr") == value


def test_a_list_skips_blanks_and_comments(tmp_path: Path) -> None:
    (path := tmp_path / "t.txt").write_bytes(b"\xef\xbb\xbf# mine\r\n\r\n a \r\nb")
    assert list(read_list(path)) == [(3, "a"), (4, "b")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("size", range(40, 72, 4))
def test_the_encoding_is_found_wherever_its_sample_ends(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch, encoding: str, size: int
) -> None:
    monkeypatch.setattr(tables, "_SAMPLE", size)
    (path := tmp_path / "t.csv").write_text("url,title\n" + "/a,足球新闻𠮷\n" * 9, encoding)
    assert rows(path) == [("/a", "足球新闻𠮷", None)] * 9
