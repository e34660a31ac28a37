"""Endless addresses end by themselves, and long series do not end early."""

import calendar
import itertools
import random
import uuid
from urllib.parse import parse_qsl, quote, urlencode

import pytest

from crawl.web import html, page, reply, run_crawl

PHRASE = "moss fern pine stream owl stone mist root glow trunk nut song wind snow hill"
WORDS = PHRASE.split()


def prose(seed):
    return f"<p>{' '.join(random.Random(str(seed)).choices(WORDS, k=16))}.</p>"


def story(title, *hrefs):
    return reply(html(title, *hrefs, extra=prose(title)))


def serve(site, prefix, answer, *entries):
    site.routes = {"/": story("Home", *entries)}
    site.routes["*"] = lambda request: (
        answer(request.target)
        if request.target.startswith(prefix) and not request.target.endswith("address")
        else reply(status=404)
    )


def given(target):
    return dict(parse_qsl(target.partition("?")[2]))


def months(target):
    _, _, year, month, day = target.split("/")
    index = int(year) * 12 + int(month) - 1
    steps = [f"/agenda/{n // 12}/{n % 12 + 1}/" for n in (index - 1, index + 1)]
    days = [] if day else [f"{target}{n}" for n in (1, 8, 15)]
    title = f"{day} {calendar.month_name[int(month)]} {year}"
    return reply(html(title, *steps, *days, extra=f"<p>Keine Termine am {title}</p>"))


def weeks(target):
    week = int(given(target)["w"])
    return page(f"Week {week}", f"?w={week - 1}", f"?w={week + 1}")


def last_page_again(target):
    number = int(target.rpartition("/")[2])
    return reply(html("Blog", f"/blog/page/{number + 1}", extra=prose(min(number, 3))))


def cursors(_):
    return page("Feed", f"/feed-items?cursor={uuid.uuid4().hex[:9]}")


def facets(target):
    chosen = given(target)
    choices = itertools.product(("size", "colour", "brand", "sort"), "stuvwx")
    links = ("?" + urlencode(sorted((chosen | {name: value}).items())) for name, value in choices)
    return page(f"Boots {' '.join(chosen.values())}", *links)


def facets_in_the_path(target):
    chosen = set(target.split("/")[2:]) - {""}
    names = set(WORDS) - chosen
    return page("Boots", *(f"/boots/{'/'.join(sorted({*chosen, name}))}" for name in sorted(names)))


@pytest.mark.parametrize(
    ("answer", "entry", "most"),
    [
        (months, "/agenda/2030/6/", 110),
        (weeks, "/rota?w=0", 35),
        (last_page_again, "/blog/page/1", 20),
        (cursors, "/feed-items", 30),
        (facets, "/boots", 110),
        (facets_in_the_path, "/boots", 110),
    ],
)
def test_a_trap_is_left_and_named(site, crawl, answer, entry, most):
    serve(site, entry[:5], answer, entry)
    result = crawl(max_pages=300)
    assert len(site.asked) <= most
    assert result.origin.partial is None
    assert "stopped bringing anything new" in result.origin.notes[-1]
    assert "trap" in {resource.cause for resource in result.capture().resources}


def test_what_is_left_does_not_depend_on_timing(site, tmp_path):
    serve(site, "/boots", facets, "/boots")
    one, many = (run_crawl(f"{site.origin}/", tmp_path / str(n), concurrency=n) for n in (1, 8))
    assert (list(one.pages), one.misses) == (list(many.pages), many.misses)


def test_a_pattern_lets_the_crawl_go_on(site, crawl):
    serve(site, "/rota", weeks, "/rota?w=0")
    assert len(crawl(max_pages=50, allow="rota").pages) == 50


@pytest.mark.parametrize(
    "content",
    [
        prose,
        lambda n: f"<p>第{chr(0x4E00 + n)}回</p>",
        lambda n: f'<img src="/strips/{n}.png">',
        lambda n: f"<table><tr><td>{n * 7.3:.1f}<td>{n * 1.7:.1f}<td>{n + 0.5}</table>",
        lambda n: prose(n) if n % 20 == 0 else "",
    ],
    ids=["text", "Chinese", "pictures", "figures", "with gaps"],
)
def test_a_series_with_something_of_its_own_is_followed_to_its_end(site, crawl, content):
    def entry(target):
        number = int(given(target)["n"])
        return reply(html("Log", *[f"?n={number + 1}"][: number < 60], extra=content(number)))

    serve(site, "/log", entry, "/log?n=1")
    assert len(crawl().pages) == 61


def test_a_listing_of_known_items_is_followed_to_its_end(site, crawl):
    items = [f"/{one}-{other}" for one, other in itertools.product(WORDS[:6], WORDS[:5])]
    site.routes = {"/": story("Home", *items, "/all?page=0"), **{i: story(i[1:]) for i in items}}
    for n, item in enumerate(items):
        site.routes[f"/all?page={n}"] = page("All", item, f"?page={n + 1}")
    assert len(crawl().pages) == 61


def test_a_tab_that_is_mostly_empty_is_still_read_where_it_is_not(site, crawl):
    items = [f"/{one}-{other}" for one, other in itertools.product(WORDS[:10], WORDS[:6])]
    site.routes = {"/": story("Home", *items)}
    for n, item in enumerate(items):
        site.routes[item] = story(item[1:], "?tab=reviews")
        reviews = prose(n) if n >= 40 else "<p>None yet.</p>"
        site.routes[f"{item}?tab=reviews"] = reply(html(item[1:], extra=reviews))
    assert {f"{item}?tab=reviews" for item in items[40:]} <= set(crawl().pages)


def test_one_view_of_every_page_is_left_though_titles_are_not_headings(site, crawl):
    paths = [f"/{word}-{size}" for word in WORDS for size in ("small", "large")]
    site.routes = {"/": page("Home", *paths)}
    for path in paths:
        shown = reply(html(f"{path} | Shop", "?currency=2", extra=f"<p>All about {path}.</p>"))
        site.routes |= {path: shown, f"{path}?currency=2": shown}
    assert set(paths) <= set(crawl().pages)
    assert sum("currency" in target for target in site.asked) == 24 < len(paths)


def test_a_sign_in_link_that_names_each_page_is_tried_only_a_few_times(site, crawl):
    paths = [f"/{word}" for word in WORDS]
    serve(
        site,
        "/connexion",
        lambda _: reply(html("Connexion", extra="<input type=password>")),
        *paths,
    )
    site.routes |= {p: story(p[1:], f"/connexion?retour={quote(p, safe='')}") for p in paths}
    capture = crawl().capture()
    assert sum("connexion" in target for target in site.asked) <= 4
    assert len(capture.pages) == len(paths) + 2
    assert capture.origin.partial is None


@pytest.mark.parametrize("name", ["sid", "visit"])
@pytest.mark.parametrize("fresh", [True, False], ids=["new in each answer", "constant"])
def test_a_session_id_makes_no_page(site, crawl, name, fresh):
    paths = ["/", *(f"/{word}" for word in WORDS[:6])]

    def answer(request):
        session = uuid.uuid4().hex if fresh else "9f86d081884c7d659a2f"
        path = request.target.partition("?")[0]
        links = "".join(f'<a href="{to}?{name}={session}">{to[1:]}</a>' for to in paths)
        return (
            reply(html(path[1:], extra=prose(path) + links)) if path in paths else reply(status=404)
        )

    site.routes = {"*": answer}
    capture = crawl(max_pages=100).capture()
    assert capture.addresses == tuple(sorted(site.origin + path for path in paths))
    assert len(site.asked) <= (15 if name == "sid" else 35)


def test_a_parameter_that_selects_pages_is_kept_whatever_it_looks_like(site, crawl):
    talks = [f"/talk?session={uuid.UUID(int=n * 7919**9).hex}" for n in range(1, 9)]
    site.routes = {"/": story("Home", "/talk", *talks)}
    site.routes |= {talk: reply(html("Talk", extra=prose(talk))) for talk in talks}
    site.routes["/talk"] = site.routes[talks[0]]
    found = {url for page in crawl().capture().pages for url in (page.url, *page.aliases)}
    assert found == {site.origin + path for path in ("/", "/talk", *talks)}
