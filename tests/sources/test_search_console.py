import zipfile

import pytest

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.search_console import read_search_console

URL = "https://shop.test/tea"
FIGURES = ("Clicks", "Impressions", "CTR", "Position")
TWO_PERIODS = "30,8,1200,300,2.5%,2.67%,4.5,9"


def compared(first, second, figures=FIGURES):
    return ",".join(["Top pages", *(f"{when} {f}" for f in figures for when in (first, second))])


def read(tmp_path, header, figures):
    separator = header[header.index(";")] if ";" in header else ","
    (path := tmp_path / "a.csv").write_text(f"{header}\n{URL}{separator}{figures}\n", "utf-8")
    return [tuple(row) for row in read_search_console(path)]


@pytest.mark.parametrize(
    ("header", "figures"),
    [
        ("上位のページ,クリック数,表示回数,CTR,掲載順位", "30,1200,2.5%,4.5"),
        ("Популярные страницы;Kлики;Показы;CTR;Позиция", "30;1.200;2,5 %;4,5"),
        ("Kurasa maarufu,Mibofyo,Maonyesho,CTR,Nafasi", "30,1200,2.5%,4.5"),
        ("Kurasa,A1,A2,B1,B2,C1,C2,D1,D2", TWO_PERIODS),
        ("Page,Average position,Impressions,Url Clicks", "4.5,1200,30"),
        (compared("Last 28 days", "Previous 28 days"), TWO_PERIODS),
        (compared("3/1/25 - 3/31/25", "2/1/25 - 2/28/25"), TWO_PERIODS),
        (compared("01.12.24 - 10.12.24", "01.01.25 - 10.01.25"), "8,30,300,1200,2.67%,2.5%,9,4.5"),
    ],
)
def test_any_language_and_the_later_period(tmp_path, header, figures):
    assert read(tmp_path, header, figures) == [(URL, 30, 1200, 4.5)]


def test_four_columns_of_two_periods_are_not_taken_for_four_figures(tmp_path):
    header = compared("Last 7 days", "Previous 7 days", FIGURES[:2])
    assert read(tmp_path, header, "30,8,1200,300") == [(URL, 30, 1200, None)]
    with pytest.raises(SourceError, match="no table of pages"):
        read(tmp_path, "Kurasa,A1,A2,B1,B2", "30,8,1200,300")


def test_periods_whose_order_is_open_are_refused(tmp_path):
    with pytest.raises(SourceError, match="which period is the later"):
        read(tmp_path, compared("1/2/2025", "2/1/2025"), TWO_PERIODS)


def test_the_pages_are_found_in_the_zip_file(tmp_path):
    figures = ",Klicks,Impressionen,CTR,Position\n"
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as package:
        searches = "https://shop.test/,9,10,90%,1\ngrüner tee,5,50,10%,2\n"
        package.writestr("Suchanfragen.csv", f"Häufigste Suchanfragen{figures}{searches}")
        package.writestr("Seiten.csv", f"Die häufigsten Seiten{figures}{URL},30,1200,2.5%,4.5\n")
    assert list(read_search_console(path)) == [(URL, 30, 1200, 4.5)]
    path.write_bytes(path.read_bytes().replace(b"1200", b"1201"))
    with pytest.raises(SourceError, match="Cannot read"):
        list(read_search_console(path))
