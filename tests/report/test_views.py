"""The report of a small site, from the stored snapshot to the browser."""

import csv
import io
import uuid
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from sitegrove.analysis.corrections import apply_corrections
from sitegrove.analysis.run import analyze_capture
from sitegrove.api.report import report
from sitegrove.results.corrections import read_corrections
from sitegrove.settings import Settings
from sitegrove.store import Store
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Miss, Origin, Scope, State
from sketch import BASE, capture_of, page_of

HOSTILE = '=1+1 </script><img src="http://127.0.0.1:9/" onerror="alert(1)"><b>$data</b>'
SPORT = "The football team won the league match when the coach sent on a player who scored a goal."
FOOD = (
    "This recipe bakes flour, butter, sugar and eggs in the oven, and serves the dish with sauce."
)
NOINDEX = '<meta name="robots" content="noindex">'
MATCHES = ["derby", "final", "friendly", "replay", "semifinal"]
DISHES = ["bread", "cake", "pie", "soup", "tart"]


def page(title, text="", links=(), trail=()):
    crumbs = "".join(f'<li><a href="{url}">{name}</a></li>' for name, url in trail)
    crumbs = crumbs and f'<ol class="breadcrumb">{crumbs}<li>{title}</li></ol>'
    items = "".join(f'<li><a href="{url}">{anchor}</a></li>' for anchor, url in links)
    return (
        f'<html lang="en"><title>{title}</title><nav><a href="/">Home</a> '
        f'<a href="/sport/">Sport</a> <a href="/food/">Food</a></nav>{crumbs}'
        f"<main><p>{f'{text} {title}. ' * 5 if text else ''}</p><ul>{items}</ul></main></html>"
    )


def site():
    sport, food = [("Home", "/"), ("Sport", "/sport/")], [("Home", "/"), ("Food", "/food/")]
    hostile = HOSTILE.replace("<", "&lt;")
    return {
        "/": page("Club", links=[("Partner", "http://www.partner.test/")]),
        "/sport/": page("Sport", links=[(n, n) for n in [*MATCHES, "snack"]], trail=sport[:1]),
        "/food/": page("Food", links=[(n, n) for n in DISHES], trail=food[:1]),
        **{f"/sport/{n}": page(n.title(), SPORT, trail=sport) for n in MATCHES},
        **{f"/food/{n}": page(n.title(), FOOD, trail=food) for n in DISHES},
        "/sport/snack": page("Snack", FOOD, [("a pie", "/food/pie"), ("lost", "/gone")], food),
        "/food/soup": page("Soup", FOOD, [("Menu card", "/food/menu.pdf")], food),
        "/old/stray": page(hostile, links=[(hostile, "/food/pie")]),
    }


@pytest.fixture(scope="module")
def stored(neo4j):
    """The site, an earlier snapshot of it, and another site."""
    name, settings = f"test-{uuid.uuid4().hex[:12]}", Settings(tree="folders")
    earlier = site() | {"/food/jam": page("Jam", "Boil the fruit until it sets.")}
    earlier["/food/gateau"] = earlier.pop("/food/cake")
    earlier["/sport/derby"] = page("Derby", "It was put off because of the snow.")
    earlier["/sport/relay"] = page("Relay", "Four runners pass a baton.")
    earlier["/sport/snack"] = earlier["/sport/snack"].replace("/gone", "/food/")
    earlier["/food/pie"] = earlier["/food/pie"].replace("<nav>", NOINDEX + "<nav>")
    del earlier["/food/tart"]
    missing = Miss(f"{BASE}/gone", State.FAILED, "HTTP 404", 404)
    url, partner = "http://partner.test/", CaptureBuilder()
    partner.add(replace(page_of(page("Partner", FOOD)), url=url, links=()))
    origin = Origin("crawl", url, url, Scope(url), "2024-05-02T10:00:00Z", "the page cap of 1")
    captures = [
        (name, capture_of(earlier, taken_at="2024-01-01T10:00:00Z")),
        (name, capture_of(site(), missing)),
        (f"{name}-partner", partner.finish(origin)),
    ]
    with Store(neo4j) as store:
        snapshots = []
        for site_name, capture in captures:
            with store.draft(site_name, capture) as draft:
                snapshots.append(draft.publish(analyze_capture(capture, settings)))
        yield snapshots
        store.delete(name)
        store.delete(f"{name}-partner")


@pytest.fixture(scope="module")
def reader(stored, cli, read_report, tmp_path_factory):
    earlier, current, other = stored
    file = tmp_path_factory.mktemp("report") / "club.html"
    cli("report", current.site, other.site, "--since", earlier.id, "--output", file)
    with read_report(file) as reader:
        yield reader


@pytest.fixture
def number(stored):
    return lambda path: stored[1].capture.find(BASE + path)


def test_the_summary_gives_the_figures_the_findings_and_the_sections(reader):
    reader.open("summary")
    assert reader.texts("h1") == ["Club"]
    assert reader.texts(".tile")[:2] == ["15 pages", "3 sections"]
    assert reader.texts(".finding b")[0] == "1 address fails, and 1 page links there."
    assert reader.texts(".section-row :is(div > a, .chip, .number)") == [
        *("Sport", "Sport", "7"),
        *("Food", "Food", "6"),
        "2",
    ]


def test_a_figure_leads_to_what_it_counts(reader):
    reader.open("summary").get_by_role("link", name="1 failed address").click()
    assert reader.rows() == [["/gone", "HTTP 404"]]


def test_the_three_trees_differ_where_the_site_does(reader, number):
    def parent_of(path, tree):
        page = reader.open(f"tree?by={tree}&page={number(path)}")
        return page.locator("[aria-selected=true]").evaluate(
            """line => {
                const level = Number(line.ariaLevel);
                while (line.ariaLevel >= level) line = line.previousSibling;
                return line.querySelector(".label").textContent;
            }"""
        )

    assert parent_of("/sport/snack", "logical") == "Sport"
    assert parent_of("/sport/snack", "breadcrumb") == "Food"
    assert parent_of("/old/stray", "logical") == "Club"
    assert parent_of("/old/stray", "breadcrumb") == "Without a trail"
    assert parent_of("/old/stray", "folder") == "old/"


def test_colours_have_a_legend_and_an_address(reader):
    page = reader.open("tree")
    page.get_by_text("Status", exact=True).click()
    assert reader.texts(".legend li") == ["Fine", "Has a broken link", "No link leads here"]
    assert page.url.endswith("#/tree?colour=status")


def test_a_click_on_the_chart_zooms_and_back_undoes_it(reader):
    page = reader.open("tree")
    page.locator(".slice", has_text="Food").first.click()
    assert reader.texts(".twig .label") == ["Food", *map(str.title, DISHES)]
    page.locator(".slice", has_text="Pie").click()
    assert reader.texts("#panel h1") == ["Pie"]
    page.go_back()
    page.go_back()
    assert reader.texts(".twig .label")[0] == "Club"


def test_the_chart_saves_as_svg(reader):
    reader.open("tree").wait_for_selector(".slice")
    picture = ElementTree.fromstring(reader.download("Save as SVG"))
    assert {"Sport", "Semifinal"} <= set(picture.itertext())


def test_search_finds_a_page_by_title_or_address(reader):
    page = reader.open("tree")
    page.get_by_role("searchbox").fill("FINAL sport/")
    assert reader.texts(".results a") == ["Final", "Semifinal"]
    page.locator(".results a").last.click()
    assert reader.texts("[aria-selected=true]") == ["Semifinal"]


def test_the_outline_and_the_panel_work_by_keyboard(reader):
    page = reader.open("tree?colour=depth")
    page.get_by_role("searchbox").focus()
    for key in ("Tab", "ArrowDown", "ArrowLeft", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert reader.texts("#panel:focus h1") == ["Bread"]
    assert "Derby" not in reader.texts(".twig .label")
    page.keyboard.press("Escape")
    assert reader.texts(".twig:focus") == ["Bread"]
    assert page.locator("#panel").is_hidden()


def test_the_panel_explains_a_page(reader, number):
    page = reader.open(f"summary?page={number('/sport/snack')}")
    assert reader.texts("#panel .crumbs a") == ["Club", "Sport"]
    assert "folder" in reader.texts(".reasons")[0]
    assert reader.texts(".route a") == ["Club", "Sport", "Snack"]
    links_out = page.locator("#panel .card", has_text="Links out")
    links_out.get_by_text("Content", exact=False).first.click()
    assert "HTTP 404 · “lost” · content" in links_out.inner_text()


def test_a_copied_correction_is_one_that_applies(reader, stored, number):
    page = reader.open(f"summary?page={number('/food/')}")
    page.locator(".snippet button").last.click()
    page.get_by_text("Copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == f"name {BASE}/food/ Food"
    lines = read_corrections("\n".join(reader.texts(".snippet code")))
    analysis = stored[1].analysis
    assert [line.verb for line in lines] == ["parent", "role", "name"]
    inferred = analysis.tree, analysis.roles, lines, analysis.first_page, ()
    assert apply_corrections(stored[1].capture, *inferred).problems == ()


def test_a_section_shows_its_misfits_documents_and_sub_site(reader):
    def listed(card):
        return reader.texts(f".card:has(> h2:has-text('{card}')) li a:not(small a, .number)")

    page = reader.open("sections")
    page.get_by_role("treeitem", name="Sport").click()
    assert listed("Misfits") == ["Snack"]
    assert sorted(listed("Typical pages")) == [name.title() for name in MATCHES]
    assert listed("Linked documents") == []
    page.locator(".card", has_text="Misfits").get_by_role("link", name="Snack").click()
    assert reader.texts("#panel .notice")[0].endswith("Food, among pages on sport.")
    assert reader.texts("#panel .bars > span")[0] == "Food"
    page.get_by_role("treeitem", name="Food").click()
    assert reader.texts(".bars > span")[0] == "Food"
    assert listed("Linked documents") == ["Menu card"]
    assert listed("Sub-site borders") == ["Food"]


def test_a_cell_of_the_flows_lists_its_links_and_templates_are_off_at_first(reader):
    page = reader.open("flows")
    page.get_by_label("1 link from Sport to Food").click()
    assert reader.rows() == [["/sport/snack", "/food/pie", "a pie", "content", "no"]]
    page.get_by_text("With menus and footers").click()
    assert len(reader.rows()) == 8


def test_a_finding_sorts_filters_and_downloads(reader):
    page = reader.open("findings?query=sections")
    pages = reader.texts("th").index("Pages")
    page.get_by_role("button", name="Pages", exact=True).click()
    assert [row[pages] for row in reader.rows()] == ["6", "7", "15"]
    page.get_by_role("searchbox").fill("/FOOD")
    header, *rows = csv.reader(io.StringIO(reader.download("Download CSV")))
    assert [row[header.index("pages")] for row in rows] == ["6"]


def test_copied_cypher_runs_as_it_is(reader, neo4j):
    page = reader.open("findings?query=sections")
    page.get_by_role("button", name="Copy Cypher").click()
    page.get_by_text("Copied").wait_for()
    with Store(neo4j) as store:
        rows = store.query(page.evaluate("navigator.clipboard.readText()"))
    assert sorted(row["pages"] for row in rows) == [6, 7, 15]


def test_crawled_text_stays_text(reader, number):
    page = reader.open(f"tree?at={number('/old/stray')}&page={number('/old/stray')}")
    page.wait_for_selector(".slice")
    assert reader.texts("#panel h1") == [HOSTILE]
    assert page.locator(".slice title").text_content().startswith(HOSTILE)
    assert page.locator("img").count() == 0
    reader.open("flows").get_by_label("1 link from Top-level pages to Food").click()
    rows = csv.reader(io.StringIO(reader.download("Download CSV")))
    assert any(f"'{HOSTILE}" in row for row in rows)


def test_changes_mark_one_tree_and_open_each_page(reader):
    page = reader.open("changes")
    marked = reader.texts(".twig:has(.mark)")
    assert sorted(marked) == [
        "Cake moved", "Derby edited", "Jam removed", "Pie changed", "Relay removed",
        "Tart added",
    ]  # fmt: skip
    page.get_by_role("treeitem", name="Derby").click()
    assert reader.texts(".change del")[0].startswith("It was put off because of the snow.")
    assert reader.texts(".change ins")[-1].startswith(SPORT)
    page.get_by_role("treeitem", name="Pie").click()
    assert reader.texts(".change dd")[0] == "no → yes"
    page.get_by_role("link", name="2 removed").click()
    assert reader.texts(".twig .label") == ["Club", "Food", "Jam", "Sport", "Relay"]
    page.get_by_role("treeitem", name="Jam").click()
    assert page.locator(".change .url a").get_attribute("href") == f"{BASE}/food/jam"
    assert reader.texts(".change dt")[1:] == ["Nearest section", "It said"]


def test_changes_give_the_harm_the_growth_and_the_redirect_map(reader):
    page = reader.open("changes")
    assert reader.texts(".harms li") == ["1 linked address has broken."]
    assert reader.rows(".card:has(h2:text('Newly broken'))") == [
        ["/gone", "HTTP 404", "/sport/snack"]
    ]
    steps = page.locator(".growth .steps").evaluate_all("all => all.map(row => row.ariaLabel)")
    growth = dict(zip(reader.texts(".growth tbody th"), steps, strict=True))
    assert growth == {"Whole site": "16, 15", "Sport": "8, 7", "Food": "6, 6"}
    assert [row[:3] for row in reader.rows(".card:has(h2:text('Redirect map'))")] == [
        ["/food/gateau", "/food/cake", "same text"],
        ["/food/jam", "/food/", "nearest section"],
        ["/sport/relay", "/sport/", "nearest section"],
    ]


def test_the_collection_lists_sites_and_the_links_between_them(reader, stored):
    reader.open("collection")
    club, partner, structure, _, findings, _, link = reader.rows()
    assert structure[1:] == ["3", "2", "2", "2", "2", "93"]
    assert findings[0] == stored[1].site
    assert (club[0], club[3:6]) == (stored[1].site, ["15", "2024-05-01", "yes"])
    assert (partner[1], partner[5]) == ("Food", "no")
    assert link == [stored[1].site, stored[2].site, "2024-05-01", "1"]


def test_a_collection_can_stand_alone(stored, read_report, tmp_path):
    file = report(others=[stored[1].site, stored[2].site], output=tmp_path / "all.html")
    with read_report(file) as reader:
        reader.open("")
        assert reader.texts("#tabs a") == ["Collection"]
        assert len(reader.rows()) == 7


def test_a_partial_site_of_one_page_says_so_and_has_every_view(stored, cli, read_report, tmp_path):
    cli("report", stored[2].site, cwd=tmp_path)
    with read_report(tmp_path / f"{stored[2].site}.html") as reader:
        reader.open("summary?page=0")
        assert reader.texts(".notice")[0].startswith("Incomplete: the page cap of 1.")
        for view in ("Sections", "Flows", "Findings"):
            reader.open(view.lower())
            assert reader.texts("main h1") == [view]


@pytest.mark.parametrize("route", ["nowhere", "tree?by=constructor&at=999&colour=&page=-4"])
def test_a_mistyped_address_shows_the_nearest_view(reader, route):
    page = reader.open(route)
    assert page.locator("#panel").is_hidden()
    assert "Club" in reader.texts("h1, .twig .label")


def test_every_view_fits_a_narrow_screen(reader, number):
    reader.page.set_viewport_size({"width": 360, "height": 700})
    widths = {}
    for view in [*map(str.lower, reader.texts("#tabs a")), f"flows?cell=1&page={number('/food/')}"]:
        widths[view] = reader.open(view).evaluate("document.documentElement.scrollWidth")
    reader.page.set_viewport_size({"width": 1280, "height": 720})
    assert list(widths.values()) == [360] * 8, widths


def test_the_theme_follows_the_system_and_can_be_switched(reader):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour[4:].split(",")[0]) < 128

    page = reader.open("summary")
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.get_by_label("Switch between light and dark").click()
    assert not is_dark()


def test_bad_requests_name_their_cause_and_write_nothing(stored, tmp_path):
    name, file = stored[1].site, tmp_path / "report.html"
    with pytest.raises(SitegroveError, match="Name the site"):
        report(output=file)
    with pytest.raises(SitegroveError, match="does not exist"):
        report(name, output=tmp_path / "missing" / "report.html")
    with pytest.raises(SitegroveError, match="no-such-thing"):
        report(name, since="no-such-thing", output=file)
    with pytest.raises(SitegroveError, match="no-such-thing"):
        report(name, others=["no-such-thing"], output=file)
    assert list(tmp_path.iterdir()) == []
