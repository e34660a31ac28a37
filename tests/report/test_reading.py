"""What a client does with the report of a site too large to see at once."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from audits import audit_of, no_rows
from sitegrove.analysis.run import analyze_capture
from sitegrove.output.report import render_report
from sitegrove.output.report.findings import findings_data
from sitegrove.output.report.site import site_data
from sitegrove.results import Snapshot
from sitegrove.settings import Settings
from sketch import BASE, capture_of

STORIES = [f"/news/a-rather-long-address-for-story-number-{n:03}" for n in range(130)]
LOOSE = [f"/loose-{n}" for n in range(60)]
DESKS = [f"/desk-{n:02}/" for n in range(15)]


def page(title, links=(), footer=""):
    items = "".join(f'<li><a href="{url}">{url}</a></li>' for url in links)
    return f"<title>{title} | The Courier</title><main><ul>{items}</ul></main>{footer}"


def site():
    pages = {"/": page("Front", ["/news/", *DESKS, *LOOSE]), "/news/": page("News", STORIES)}
    pages |= {path: page(f"Story {path[-3:]}") for path in STORIES}
    pages |= {path: page(f"Loose {path[7:]}") for path in LOOSE}
    for desk in DESKS:
        notes = [f"{desk}{n}" for n in range(3)]
        pages[desk] = page(f"Desk {desk[6:8]}", notes)
        pages |= {path: page(f"Note {path[6:]}") for path in notes}
    footer = f'<footer><a href="{DESKS[1]}0">in a footer</a></footer>'
    return pages | {STORIES[0]: page("Café in São Paulo", [f"{DESKS[1]}1"], footer)}


@pytest.fixture(scope="module")
def snapshot():
    capture = capture_of(site())
    origin = replace(capture.origin, kind="mirror", location="/home/ann/clients/courier")
    capture = replace(capture, origin=origin)
    return Snapshot("courier", "0", capture, analyze_capture(capture, Settings(tree="folders")))


@pytest.fixture(scope="module")
def opened(snapshot, read_report, tmp_path_factory):
    audit = audit_of("orphan", [BASE + path for path in STORIES[:60]])
    data = site_data(snapshot, []) | findings_data("courier", audit, no_rows)
    file = tmp_path_factory.mktemp("report") / "courier.html"
    file.write_bytes(render_report("courier", data).encode())
    with read_report(file) as reader:
        yield reader


@pytest.fixture
def reader(opened):
    opened.page.set_viewport_size({"width": 1280, "height": 720})
    opened.open("flows?anew")
    return opened


def in_reach(locator):
    """Whether a click on the middle of an element would hit it."""
    return locator.evaluate(
        """element => {
            const { x, y, width, height, right } = element.getClientRects()[0];
            const hit = document.elementFromPoint(x + width / 2, y + height / 2);
            return right <= innerWidth && element.contains(hit);
        }"""
    )


def test_the_summary_opens_with_a_statement_and_its_advice(reader):
    reader.open("summary")
    assert reader.texts(".finding :is(b, small)") == ["60 pages are lost.", "Link to them."]


def test_the_sections_of_the_summary_add_up_to_the_site(reader):
    reader.open("summary")
    sizes = [int(size) for size in reader.texts(".section-row .number")]
    assert sizes == [131, *[4] * 11, 16, 61]
    assert reader.texts(".tile")[0] == f"{sum(sizes)} pages"


def test_the_authors_folders_are_not_handed_on(reader):
    reader.open("summary")
    assert "courier" in reader.texts(".facts dd")
    assert "clients" not in reader.page.locator("main").inner_text()


@pytest.mark.parametrize(
    "typed", [BASE + STORIES[0], "Café in São Paulo | The Courier", "cafe sao paulo"]
)
def test_search_takes_a_whole_address_a_whole_title_or_no_accents(reader, typed):
    reader.open("tree").get_by_role("searchbox").fill(typed)
    assert reader.texts(".results a") == ["Café in São Paulo"]


def test_a_filter_looks_in_what_the_table_shows(reader):
    page = reader.open("flows?links=all")
    page.get_by_label("2 links from News to Desk 01").click()
    found = {}
    for typed in ("site.test", "No", "footer"):
        page.get_by_role("searchbox").fill(typed)
        found[typed] = len(reader.rows())
    assert found == {"site.test": 0, "No": 2, "footer": 1}


def test_flows_in_content_leave_out_footers(reader):
    reader.open("flows").get_by_label("1 link from News to Desk 01").click()
    assert [row[3] for row in reader.rows()] == ["content"]


def test_back_returns_to_a_search_and_its_position(reader):
    page = reader.open("tree")
    page.get_by_role("searchbox").fill("story")
    page.locator(".results a").nth(25).scroll_into_view_if_needed()
    position = page.locator(".results").evaluate("list => list.scrollTop")
    page.locator(".results a").nth(25).click()
    page.locator("#panel").get_by_role("link", name="Show this page there").click()
    reader.settle()
    page.go_back()
    page.go_back()
    assert reader.texts(".results [role=status]") == ["130 pages found"]
    assert page.locator(".results").evaluate("list => list.scrollTop") == position > 0


def test_back_returns_to_a_filtered_table(reader):
    page = reader.open("findings")
    page.get_by_role("searchbox").fill("number-04")
    page.locator("tbody a").first.click()
    page.locator("#panel").get_by_role("link", name="Show this page there").click()
    reader.settle()
    page.go_back()
    assert len(reader.rows()) == 10


def test_a_flat_section_is_drawn_with_labels_and_saved_with_its_legend(reader, snapshot):
    reader.open(f"tree?at={snapshot.capture.find(f'{BASE}/news/')}&colour=depth")
    picture = ElementTree.fromstring(reader.download("Save as SVG"))
    labels = {text.text for text in picture.iterfind(".//{*}text")}
    assert {f"Story {n:03}" for n in range(1, 130)} | {"2 clicks"} <= labels


def test_a_joined_cell_lists_its_pages(reader):
    page = reader.open("tree?colour=depth")
    page.locator(".slice", has_text="75 small branches").click()
    assert reader.texts(".results [role=status]")[0].startswith("75 under ")
    assert "Desk 00" in reader.texts(".results a")
    assert page.locator("#panel").is_hidden()


def test_a_phone_shows_an_address_and_then_its_place_in_the_tree(reader):
    reader.page.set_viewport_size({"width": 390, "height": 700})
    page = reader.open("findings")
    address = page.locator("tbody a").first
    address.evaluate("link => link.scrollIntoView({ block: 'center', inline: 'nearest' })")
    assert in_reach(address)
    assert page.locator(".scroll").evaluate("table => table.scrollLeft") == 0
    address.click()
    page.get_by_role("link", name="Show this page there").click()
    assert reader.texts("[aria-selected=true]") == ["Café in São Paulo"]
    assert in_reach(page.locator("[aria-selected=true]"))


def test_an_open_panel_covers_no_control(reader):
    page = reader.open("findings?page=3")
    for name in ("Download CSV", "Next"):
        control = page.get_by_role("button", name=name)
        control.scroll_into_view_if_needed()
        assert in_reach(control)


def test_the_last_page_of_a_table_keeps_the_focus(reader):
    reader.open("findings").get_by_role("button", name="Next").focus()
    for _ in range(3):
        reader.page.keyboard.press("Enter")
    assert reader.texts(".pager [role=status], :focus") == ["51 to 60 of 60 rows", "Next"]


def test_paper_has_every_finding_and_no_control(reader):
    page = reader.open("summary")
    assert page.locator(".printed-finding").is_hidden()
    page.emulate_media(media="print")
    shown = page.locator("main").inner_text()
    controls = page.locator("input:visible, #tabs:visible, .toolbar:visible").count()
    page.emulate_media(media="screen")
    assert "No one finds them." in shown
    assert "The first 10 of 60 rows." in shown
    assert controls == 0


def test_what_was_not_checked_is_named_under_its_one_reason(reader):
    reader.open("summary")
    assert "Broken links, redirect chains: A folder has no server." in reader.texts("li")


def test_the_summary_looks_inside_a_section_that_only_wraps_the_others(read_report, tmp_path):
    pages = {"/": page("Front", ["/all/"]), "/all/": page("All", ["/all/a/", "/all/b/"])}
    for board in ("/all/a/", "/all/b/"):
        posts = [f"{board}{n}" for n in range(3)]
        pages |= {board: page(board[5], posts)} | {post: page(f"Post {post}") for post in posts}
    capture = capture_of(pages)
    snapshot = Snapshot("forum", "0", capture, analyze_capture(capture, Settings(tree="folders")))
    data = site_data(snapshot, []) | findings_data("forum", audit_of("orphan", []), no_rows)
    (file := tmp_path / "forum.html").write_bytes(render_report("forum", data).encode())
    with read_report(file) as reader:
        reader.open("summary")
        assert reader.texts(".section-row .number") == ["4", "4", "2"]
