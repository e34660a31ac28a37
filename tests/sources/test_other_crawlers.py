import json
from pathlib import Path

import pytest

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import Crumb, Head, Mark, Region
from sitegrove_loaders.sources import seed_urls
from sources.making import SITE, linked_titles, misses, read, read_bytes, titles, write

INTERNAL = f"""\ufeffAddress,Content Type,Status Code,Status,Title 1,H1-1,Meta Robots 1,Redirect URL
{SITE}/a,text/html,200,OK,Café,Menu,"noindex, follow",
{SITE}/,text/html; charset=UTF-8,200,OK,Home,,,
{SITE}/a/b,text/html,200,OK,B,,,
{SITE}/old,text/html,301,Moved Permanently,,,,{SITE}/a
{SITE}/lost,text/html,404,Not Found,,,,
{SITE}/private,,0,Blocked by robots.txt,,,,
{SITE}/x.png,image/png,200,OK,,,,
"""
INLINKS = f"""Type,Source,Destination,Anchor,Status Code,Status,Follow,Link Path,Link Position
Hyperlink,{SITE}/,{SITE}/a/b,Two,200,OK,false,//body/nav/ul/li[1]/ul/li/a,Navigation
Hyperlink,{SITE}/,{SITE}/old,One,301,Moved,true,//body/nav/ul/li[1]/a,Navigation
HTTP Redirect,{SITE}/old,{SITE}/a,,200,OK,true,,
Hyperlink,{SITE}/,{SITE}/lost,Lost,404,Not Found,true,//body/p/a,Content
Hyperlink,{SITE}/a,https://other.test/,Out,999,,true,//body/p/a,Content
Image,{SITE}/,{SITE}/x.png,,200,OK,true,//body/img,Content
HTML Canonical,{SITE}/a/b,{SITE}/,,200,OK,true,//head/link,Head
"""
LINES = [
    {
        "url": f"{SITE}/#top",
        "status": 200,
        "title": "Home",
        "body_text": "Welcome home",
        "links_url": f"{SITE}/@@view/@@{SITE}/old#x@@{SITE}/lost",
        "links_text": "View@@Old@@Lost",
        "links_nofollow": "False@@True@@False",
        "nav_links_url": f"{SITE}/@@view/",
        "crawl_time": "2024-05-01 10:00:00",
    },
    {"url": f"{SITE}/@@view/", "status": 200, "title": "Old", "crawl_time": "2024-05-01 10:00:01"},
    {
        "url": f"{SITE}/a",
        "status": 200,
        "title": "A",
        "canonical": "/a",
        "redirect_urls": f"{SITE}/old",
        "redirect_reasons": "301",
        "jsonld_1_@type": "BreadcrumbList",
        "jsonld_1_itemListElement": [
            {"position": 1, "name": "Home", "item": "/"},
            {"position": 2, "name": "A", "item": "/a"},
        ],
    },
    {"url": f"{SITE}/lost", "status": 404, "errors": "HttpError"},
    {"url": f"{SITE}/@@view/", "status": 200, "title": "View", "crawl_time": "2024-06-01 10:00:00"},
]
JL = "".join(f"{json.dumps(line)}\n" for line in LINES).encode()


def test_screaming_frog_exports_give_pages_links_and_failures(tmp_path: Path) -> None:
    files = {"1.csv": INLINKS.encode(), "2.csv": INTERNAL.encode(), "3.csv": b"Issue,Count\nx,1"}
    capture = read(write(tmp_path, files))
    assert titles(capture) == {"/": "Home", "/a": "Café", "/a/b": "B"}
    assert linked_titles(capture) == {("Home", "Café"), ("Home", "B")}
    assert misses(capture) == {
        "/old": ("redirected", 301),
        "/lost": ("failed", 404),
        "/private": ("blocked", None),
    }
    assert capture.outside == ("https://other.test/",)
    assert [p.head.noindex for p in capture.pages] == [False, True, False]
    one, two = capture.occurrences[:2]
    assert (one["depth"], two["depth"], two["under"], two["region"]) == (1, 2, 0, Region.NAVIGATION)
    assert two["marks"] & Mark.NOFOLLOW
    assert "no body text" in capture.origin.notes[0]


def test_each_export_alone_says_what_it_lacks(tmp_path: Path) -> None:
    links = read_bytes(tmp_path, "inlinks.csv", INLINKS.encode())
    assert titles(links).keys() == {"/", "/a", "/a/b"}
    assert misses(links) == {"/old": ("redirected", 301), "/lost": ("failed", 404)}
    assert "no titles" in links.origin.notes[1]
    assert "no links" in read_bytes(tmp_path, "internal.csv", INTERNAL.encode()).origin.notes[1]


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ('"Internal - All"\nAddress;Content;Status Code;Title 1', {}),
        ("Adresse;Type de contenu;Code HTTP;Title 1", {}),
        ("Dirección;Tipo;Código;Título 1", {"address": "Dirección", "Status Code": "código"}),
    ],
)
@pytest.mark.filterwarnings("ignore:.*is not (UTF-8|in English)")
def test_other_versions_and_languages_are_read(
    tmp_path: Path, header: str, columns: dict[str, str]
) -> None:
    table = f"{header}\n{SITE}/;text/html;200;Été\n{SITE}/x.png;image/png;200;\n".encode("cp1252")
    capture = read_bytes(
        tmp_path, "t.csv", table, columns=columns | {"Title 1": header[-8:].strip(";")}
    )
    assert titles(capture) == {"/": "Été"}
    assert seed_urls([tmp_path / "t.csv"]) is None


def test_a_german_table_gives_what_the_english_one_does(tmp_path: Path) -> None:
    header = "Adresse,Inhaltstyp,Status-Code,Status,Titel 1,H1-1,Meta Robots 1,Weiterleitungs-URL"
    table = header + INTERNAL[INTERNAL.index("\n") :]
    german, english = (read_bytes(tmp_path, "t.csv", t.encode()) for t in (table, INTERNAL))
    assert (titles(german), misses(german)) == (titles(english), misses(english))

    unknown = table.replace("Weiterleitungs-URL", "Neue Adresse").encode()
    with pytest.raises(SourceError, match=r"not in English.*Redirect URL.*--column"):
        read_bytes(tmp_path, "t.csv", unknown)
    lacking = dict.fromkeys(("X-Robots-Tag 1", "Canonical Link Element 1"), "")
    mapped = read_bytes(
        tmp_path, "t.csv", unknown, columns=lacking | {"Redirect URL": "Neue Adresse"}
    )
    assert misses(mapped) == misses(english)


def test_links_alone_tell_of_canonicals_and_of_redirects_without_a_target(tmp_path: Path) -> None:
    table = "\n".join(line for line in INLINKS.splitlines() if "HTTP Redirect" not in line)
    capture = read_bytes(tmp_path, "inlinks.csv", table.encode())
    assert misses(capture)["/old"] == ("not_fetched", 301)
    assert capture.pages[capture.find(f"{SITE}/a/b")].head.canonical == f"{SITE}/"


def test_unknown_headers_point_to_the_mapping(tmp_path: Path) -> None:
    with pytest.raises(SourceError, match="see --column"):
        read_bytes(tmp_path, "t.csv", f"Dirección,Código\n{SITE}/,200\n".encode())
    with pytest.raises(SourceError, match="'Adress' is none of Address"):
        read(tmp_path / "t.csv", columns={"Adress": "Dirección"})


def test_advertools_lines_give_pages_links_and_trails(tmp_path: Path) -> None:
    capture = read_bytes(tmp_path, "crawl.jl", JL)
    assert titles(capture) == {"/": "Home", "/@@view/": "View", "/a": "A"}
    assert linked_titles(capture) == {("Home", "View"), ("Home", "A")}
    assert misses(capture) == {"/old": ("redirected", 301), "/lost": ("failed", 404)}
    assert [capture.anchors[n] for n in capture.occurrences["anchor"]] == ["View", "Old", "Lost"]
    assert list(capture.occurrences["region"]) == [Region.NAVIGATION, 0, 0]
    assert capture.texts[0] == "Welcome home"
    assert capture.pages[2].head.canonical == f"{SITE}/a"
    assert capture.pages[2].head.trails[0].crumbs[0] == Crumb("Home", f"{SITE}/")
    assert titles(read(tmp_path / "crawl.jl", as_of="2024-05"))["/@@view/"] == "Old"


def test_only_the_last_advertools_line_may_be_cut(tmp_path: Path) -> None:
    assert "cut short" in str(read_bytes(tmp_path, "a.jl", JL[:-20]).origin.partial)
    with pytest.raises(SourceError, match="line 5: not one JSON object"):
        read_bytes(tmp_path, "a.jl", JL[:-20] + b"\n" + JL)


def test_sources_of_two_kinds_are_refused(tmp_path: Path) -> None:
    write(tmp_path, {"a.jl": JL, "b.csv": INTERNAL.encode()})
    with pytest.raises(SourceError, match="one kind of source at a time"):
        read(tmp_path)


def test_links_of_unknown_types_are_not_dropped_in_silence(tmp_path: Path) -> None:
    with pytest.raises(SourceError, match="no row whose Type is Hyperlink"):
        read_bytes(tmp_path, "inlinks.csv", INLINKS.replace("Hyperlink", "リンク").encode())


def test_a_respelled_time_is_read_or_named(tmp_path: Path) -> None:
    table = (
        "Address,Status Code,Crawl Timestamp\n"
        "https://site.test/,200,21.05.2024 10:00:05\nhttps://site.test/a,200,06/05/2024 10:00\n"
    )
    origin = read_bytes(tmp_path, "t.csv", table.encode()).origin
    assert origin.taken_at == "2024-05-21T10:00:05Z"
    assert "'06/05/2024 10:00' were left out" in origin.notes[-1]


@pytest.mark.parametrize("time", ["45433.4167245", "21 May 2024 10:00:05"])
def test_a_spreadsheets_times_are_read_in_either_file(tmp_path: Path, time: str) -> None:
    table = f"Address,Status Code,Crawl Timestamp\n{SITE}/,200,{time}\n"
    line = json.dumps({"url": f"{SITE}/", "status": 200, "crawl_time": time})
    for name, text in (("t.csv", table), ("a.jl", line)):
        assert read_bytes(tmp_path, name, text.encode()).origin.taken_at == "2024-05-21T10:00:05Z"


def advertools_head(folder: Path, **fields: str) -> Head:
    line = json.dumps({"url": f"{SITE}/en/a", "status": 200, **fields})
    return read_bytes(folder, "a.jl", line.encode()).pages[0].head


@pytest.mark.parametrize(
    "hrefs",
    [
        "/en/a@@/de/b",
        "/feed/@@/en/a@@/wp-json/oembed/1.0/embed?url=a@@/de/b",
        "android-app://test.site/a@@https://m.site.test/a@@/en/a@@/de/b",
    ],
)
def test_advertools_codes_find_their_addresses_among_others(tmp_path: Path, hrefs: str) -> None:
    head = advertools_head(tmp_path, alt_href=hrefs, alt_hreflang="en-GB@@de")
    assert head.alternates == (("de", f"{SITE}/de/b"), ("en-gb", f"{SITE}/en/a"))


def test_advertools_codes_that_fit_two_ways_are_left_out(tmp_path: Path) -> None:
    assert not advertools_head(tmp_path, alt_href="/1@@/2@@/3", alt_hreflang="fr@@de").alternates


def test_advertools_link_header_gives_the_canonical(tmp_path: Path) -> None:
    head = advertools_head(tmp_path, resp_headers_Link='</b>; rel="canonical"')
    assert head.canonical == f"{SITE}/b"


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("adsbot: noindex", ""),
        ("index, max-image-preview: none", ""),
        ("bingbot:none", "noindex for bingbot in X-Robots-Tag"),
    ],
)
def test_a_robots_header_means_the_same_in_every_file(
    tmp_path: Path, rule: str, reason: str
) -> None:
    table = f'Address,Status Code,X-Robots-Tag 1\n{SITE}/,200,"{rule}"\n'
    assert read_bytes(tmp_path, "t.csv", table.encode()).pages[0].unindexable == reason
    assert advertools_head(tmp_path, **{"resp_headers_X-Robots-Tag": rule}).noindex_rule == reason
