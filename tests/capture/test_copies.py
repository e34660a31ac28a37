import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegrove_loaders.records import Listed, Redirect, State
from sketch import BASE, capture_of, html, page_of, path_of

KETTLE = (
    "<p>This kettle is spun from one sheet of copper. It holds two litres and boils quickly."
    "<p>Its handle is of oak, and stays cool on a gas flame. Polish it once a month with lemon."
)
TEAPOT = "<p>A teapot of brown clay keeps its warmth for an hour. Never wash it with soap, though."


def canonical(path):
    return f'<link rel=canonical href="{path}">'


def kettle(*hrefs, more="", head=""):
    menu = "".join(f'<a href="{href}">Go</a>' for href in hrefs)
    return html("Kettle", body=f"<nav>{menu}</nav><main>{KETTLE}{more}</main>", head=head)


def copies_of(pages, *records, **options):
    capture = capture_of({"/": html("Home")} | pages, *records, **options)
    return {
        r.url.removeprefix(BASE): (path_of(capture, r.copy_of), r.reason)
        for r in capture.resources
        if r.state is State.COPY
    }


@pytest.mark.parametrize(
    ("original", "copy", "reason"),
    [
        ("/kettle", "/Kettle", "another spelling"),
        ("/kettle/", "/kettle/index.php", "another spelling"),
        ("/kettle", "/kettle?ref=mail", "another query"),
        ("/item?id=4", "/item?id=4&lightbox=1", "another query"),
        ("/kettle.html", "/kettle_print.html", "print or AMP version"),
        ("/kettle", "/amp/kettle", "print or AMP version"),
        ("/kitchen/copper/kettle", "/kettle", "another folder"),
        ("/kettles/", "/kettles/page/1/", "first page of a listing"),
        ("/kettles/index.html", "/kettles/list_7_1.html", "first page of a listing"),
    ],
)
def test_the_same_text_at_a_related_address_is_a_copy(original, copy, reason):
    pages = {"/": html("Home", original), original: kettle(), copy: kettle()}
    assert copies_of(pages) == {copy: (original, reason)}
    assert copies_of(pages | {copy: html("Kettle", body=TEAPOT)}) == {}


@pytest.mark.parametrize(
    "other", ["/boiler", "/v2/kettle", "/docs/3.1/kettle", "/de/kettle", "/latest/kettle"]
)
def test_the_same_text_alone_merges_nothing(other):
    assert copies_of({"/kettle": kettle(other), other: kettle("/kettle")}) == {}


def test_a_product_of_few_words_is_told_by_its_name_in_nested_categories():
    def product(title):
        return f"<title>{title}</title><h1>Small copper kettle</h1><p>Two litres"

    name = "small-copper-kettle-with-lid"
    pages = {f"/{name}": product("Small kettle"), f"/pots/{name}": product("Small kettle - Pots")}
    assert copies_of(pages) == {f"/{name}": (f"/pots/{name}", "another folder")}
    assert copies_of({f"/{town}/{name}": product("Kettle") for town in ("york", "bath")}) == {}


def test_a_mirrors_numbered_articles_are_not_taken_for_queries():
    pages = {f"/story-{n}.html": kettle() for n in (1966, 1971)}
    assert copies_of(pages, kind="mirror") == {}


def test_an_edition_with_a_name_is_told_by_its_own_menu():
    pages = {f"/{name}/kettle": kettle("cups", "pots") for name in ("bookworm", "trixie")}
    assert copies_of(pages) == {}


def test_a_canonical_link_joins_near_copies_and_nothing_else():
    head = canonical("/old")
    pages = {
        "/kettle": kettle(more="<p>Seen 41 times."),
        "/p/7": kettle(more="<p>Seen 43 times.", head=head),
        "/teapot": html("Kettle", body=TEAPOT, head=head),
    }
    moved = Redirect(f"{BASE}/old", f"{BASE}/kettle", 301)
    assert copies_of(pages, moved) == {"/p/7": ("/kettle", "canonical link")}


def test_copies_of_an_address_that_was_not_fetched_are_one_page():
    pages = {path: kettle(head=canonical("/kettle")) for path in ("/a/1", "/b/22")}
    assert copies_of(pages) == {"/b/22": ("/a/1", "canonical link")}


def test_what_the_site_says_against_a_copy_holds():
    itself = {path: kettle(head=canonical(path)) for path in ("/kettle", "/kettle?a=1")}
    assert copies_of(itself) == {}
    hidden = kettle(head="<meta name=robots content=noindex>")
    assert copies_of({"/kettle": hidden, "/p": kettle(head=canonical("/kettle"))}) == {}


def test_a_later_page_is_no_copy_of_the_first_that_it_names():
    def listing(*items):
        return html("Kettles", *items, body=KETTLE * 3, head=canonical("/shop"))

    assert copies_of({"/shop": listing("/a", "/b"), "/shop?page=2": listing("/c")}) == {}
    again = {"/shop": listing("/a", "/b"), "/shop?page=1": listing("/a", "/b")}
    assert copies_of(again) == {"/shop?page=1": ("/shop", "canonical link")}


def test_pages_that_a_query_selects_stay_apart_however_alike():
    pages = {f"/item?id={n}": kettle(more=f"<p>Size {n}") for n in (1, 2)}
    pages |= {"/photo": html("Photo"), "/photo?n=2": html("Photo", body="<img src=2.jpg>")}
    assert copies_of(pages) == {}


def test_a_permalink_and_a_linked_print_view_are_copies():
    pages = {
        "/": html("Home", "/thread-9"),
        "/thread-9": kettle("/p1#c1", "/p2#c2", "/printthread.php?t=9"),
        "/p1": kettle("/p1#c1", "/p2#c2"),
        "/p2": kettle("/p1#c1", "/p2#c2"),
        "/printthread.php?t=9": f"<title>Printable</title>{KETTLE}",
    }
    assert copies_of(pages) == {
        "/p1": ("/thread-9", "permalink"),
        "/p2": ("/thread-9", "permalink"),
        "/printthread.php?t=9": ("/thread-9", "print or AMP version"),
    }


def test_a_listing_in_another_order_is_a_copy():
    items = [f"/kettle-of-{metal}" for metal in ("copper", "steel", "aluminium", "cast-iron")]
    menu = "<nav><a href=/kettles>New</a><a href=/kettles-by-price>Cheap</a></nav>"
    pages = {
        "/kettles": html("Kettles", *items, body=menu),
        "/kettles-by-price": html("Kettles", *reversed(items), body=menu),
    }
    assert copies_of(pages) == {"/kettles-by-price": ("/kettles", "another order")}


def test_without_a_canonical_link_the_address_that_menus_link_is_the_original():
    pages = {f"/news/{n}": html(f"News {n}", "/kettle?sort=usual") for n in range(5)}
    pages |= {"/kettle?sort=usual": kettle("/kettle?sort=a"), "/kettle?sort=a": kettle()}
    assert copies_of(pages) == {"/kettle?sort=a": ("/kettle?sort=usual", "another query")}


SHOP = {
    "/": html("Home", "/sale", "/kettle"),
    "/sale": html("Sale", "/sale/kettle", "/sale/kettle"),
    "/kettle": kettle("/", head=canonical("/kettle")),
    "/sale/kettle": kettle("/sale", "/voucher", head=canonical("/kettle")),
    "/voucher": html("Voucher"),
}


def test_links_to_a_copy_count_for_the_original_and_stay_in_sight():
    capture = capture_of(SHOP, Listed(f"{BASE}/sale/kettle"))
    [copy], page = capture.resources, capture.pages[1]
    assert (page.url, page.aliases, page.in_sitemap) == (f"{BASE}/kettle", (copy.url,), False)
    assert (copy.canonical, copy.in_sitemap) == (page.url, True)
    links = {(path_of(capture, s), path_of(capture, t)) for s, t, *_ in capture.links.tolist()}
    # The voucher would be an orphan without the copy's link; the way back to the sale is dropped.
    assert {link for link in links if link[0] != "/"} == {
        ("/sale", "/kettle"),
        ("/kettle", "/"),
        ("/kettle", "/voucher"),
    }
    [(source, target, count)] = capture.copy_links.tolist()
    assert (path_of(capture, source), path_of(capture, target), count) == (
        "/sale",
        "/sale/kettle",
        2,
    )


def test_an_original_takes_the_trail_that_only_its_copy_shows():
    def trail(*steps):
        links = "".join(f'<a href="{href}">{name}</a> » ' for name, href in steps)
        return f'<nav class="breadcrumb">{links}Kettle</nav>'

    pages = {
        path: html("Kettle", body=trail(*steps) + KETTLE, head=canonical("/kettle"))
        for path, steps in {
            "/kettle": [("Home", "/")],
            "/copper/kettle": [("Home", "/"), ("Copper", "/copper")],
        }.items()
    }
    [page] = capture_of(pages).pages
    assert [crumb.name for crumb in page.head.trails[0].crumbs] == ["Home", "Copper", "Kettle"]


@settings(max_examples=20)
@given(st.integers())
def test_the_order_of_arrival_does_not_choose_the_original(seed):
    pages = SHOP | {"/Kettle": kettle(), "/kettle?a=1": kettle(), "/x/kettle": kettle()}
    records = [page_of(markup, path) for path, markup in pages.items()]
    first = capture_of({}, *records)
    random.Random(seed).shuffle(records)
    second = capture_of({}, *records)
    assert len(first.pages) == 4
    assert (first.pages, first.resources) == (second.pages, second.resources)
    assert np.array_equal(first.occurrences, second.occurrences)
    assert np.array_equal(first.copy_links, second.copy_links)
