import pytest

from sitegrove.analysis.listings import fold_listings
from sitegrove_loaders.words.pagers import Turn, turn_of
from sketch import capture_of, html, parents_of


def folded(pages):
    capture = capture_of(pages)
    firsts = parents_of(capture, fold_listings(capture))
    return {path: first for path, first in firsts.items() if path != first}


def anchors(*links):
    return "<p>" + " ".join(f'<a href="{href}">{text}</a>' for href, text in links) + "</p>"


def listing(paths, titles, pager):
    """A home page and a listing with five items a page. `pager(n)` gives page n's links."""
    pages = {"/": html("Home", paths[0])}
    for n, (path, title) in enumerate(zip(paths, titles, strict=True)):
        items = [f"/story-{n}{k}.html" for k in range(5)]
        pages[path] = html(title, *items, body=anchors(*pager(n)))
    return pages


def numbers(paths):
    return lambda at: [(path, n + 1) for n, path in enumerate(paths) if n != at]


@pytest.mark.parametrize(
    "paths",
    [
        ("/news", "/news?page=2", "/news?page=3"),
        ("/list.php?cat=7", "/list.php?cat=7&start=20", "/list.php?cat=7&start=40"),
        ("/news/", "/news/page/2/", "/news/page/3/"),
        ("/news/index.html", "/news/index_2.html", "/news/index_3.html"),
        ("/list_7_1.html", "/list_7_2.html", "/list_7_3.html"),
        ("/news.htm", "/news/2.htm", "/news/1.htm"),
        ("/p931.html", "/p107.html", "/p554.html"),
    ],
)
@pytest.mark.parametrize("suffix", ["", " - Page {} of 3", " ({})", "_第{}页"])
def test_a_listing_folds_into_its_first_page(paths, suffix):
    titles = ["News", "News" + suffix.format(2), "News" + suffix.format(3)]
    pages = listing(paths, titles, numbers(paths))
    assert folded(pages) == {paths[1]: paths[0], paths[2]: paths[0]}


def test_next_links_alone_fold_a_listing_with_opaque_addresses():
    paths = ["/k7.html", "/b2.html", "/x9.html"]
    pages = listing(paths, ["News"] * 3, lambda n: [(p, "下一页") for p in paths[n + 1 : n + 2]])
    assert folded(pages) == {"/b2.html": "/k7.html", "/x9.html": "/k7.html"}


def test_rel_next_folds_a_listing():
    pages = listing(["/a", "/b"], ["News", "News"], lambda n: [])
    pages["/a"] = pages["/a"].replace("</head>", '<link rel="next" href="/b"></head>')
    assert folded(pages) == {"/b": "/a"}


def test_a_sorted_view_belongs_to_its_listing():
    pages = listing(["/shoes", "/shoes?sort=price"], ["Shoes"] * 2, lambda n: [])
    assert folded(pages) == {"/shoes?sort=price": "/shoes"}


@pytest.mark.parametrize("address", ["/?id={}", "/article_{}.html", "/?p={}", "/index.php?page={}"])
def test_numbered_articles_stay_apart(address):
    titles = {1: "Apples", 2: "Pears", 3: "Plums"}
    pages = {
        address.format(n): html(title, body=anchors((address.format(n + 1), "Next")))
        for n, title in titles.items()
    }
    assert folded({"/": html("Home", *pages), **pages}) == {}


@pytest.mark.parametrize("title", ["Chapter {}", "The manual"])
def test_a_chain_of_chapters_stays_apart(title):
    text = "<p>" + "word " * 200 + "</p>"
    pages = {
        f"/ch{n}.html": html(title.format(n), body=text + anchors((f"/ch{n + 1}.html", "Next")))
        for n in range(1, 5)
    }
    assert folded({"/": html("Home", *pages), **pages}) == {}


def test_two_listings_with_like_addresses_stay_apart():
    sport, arts = ["/list_1.html", "/list_1_2.html"], ["/list_2.html", "/list_2_2.html"]
    pages = listing(sport, ["Sport"] * 2, numbers(sport)) | listing(
        arts, ["Arts"] * 2, numbers(arts)
    )
    assert folded(pages) == {sport[1]: sport[0], arts[1]: arts[0]}


def test_numbered_links_to_untitled_pages_are_no_pager():
    pages = {f"/t{n}.html": html("", body=f"<p>Text {n}</p>") for n in range(1, 6)}
    assert folded({"/": html("", body=anchors(*numbers(list(pages))(-1))), **pages}) == {}


def test_the_home_page_is_the_first_of_its_listing():
    pages = listing(["/", "/page/2/"], ["Blog"] * 2, numbers(["/", "/page/2/"]))
    assert folded(pages) == {"/page/2/": "/"}


@pytest.mark.parametrize(
    ("anchor", "step"),
    [
        ("Next page »", Turn.NEXT),
        ("›", Turn.NEXT),
        ("« Page précédente", Turn.PREVIOUS),
        ("尾页", Turn.END),
        ("[3]", Turn.NUMBER),
        ("2019", Turn.NONE),
        ("Next steps", Turn.NONE),
    ],
)
def test_anchors_name_their_step(anchor, step):
    assert turn_of(anchor) == step


def test_a_listing_in_another_order_folds_without_a_telling_address():
    items = [f"/shoe-{n}.html" for n in range(5)]
    pages = {"/": html("Home", "/k7.html"), **{item: html(item) for item in items}}
    pages |= {"/k7.html": html("Shoes", *items), "/b2.html": html("Shoes", *reversed(items))}
    pages["/x9.html"] = html("Shoes", *items[:3])
    pages["/k7.html"] += anchors(("/x9.html", "Price: low to high"))
    assert folded(pages) == {"/b2.html": "/k7.html", "/x9.html": "/k7.html"}
