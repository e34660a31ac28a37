import json

from sitegrove.analysis.trails import choose_trails
from sitegrove_loaders.parse.trails import best_trail
from sketch import capture_of, html, path_of

# Flat addresses and plain names, so that no page gives its trail away by itself.
PARENTS = {"/": None} | {f"/{top}": "/" for top in "abc"}
PARENTS |= {f"/{top}{n}": f"/{top}" for top in "abc" for n in "xy"}
PARENTS |= {f"{path}z": path for path in PARENTS if len(path) == 3}
PATHS = sorted(PARENTS)


def above(path):
    return [*above(PARENTS[path]), PARENTS[path]] if PARENTS[path] else []


def links(paths, separator):
    return separator.join(f'<a href="{path}">Part {path[1:]}</a>' for path in paths)


def site(row_of):
    return capture_of({p: f"<title>Page {p}</title>{row_of(p)}<h1>Page {p}</h1>" for p in PATHS})


def chosen(capture):
    return {
        path_of(capture, page): trail
        and [c.url and path_of(capture, capture.find(c.url)) for c in trail.crumbs]
        for page, trail in enumerate(choose_trails(capture))
    }


def test_rows_that_agree_across_the_site_are_trails():
    capture = site(lambda path: f'<div class="x">{links(above(path), " | ")}</div>')
    assert not any(best_trail(page.head.trails) for page in capture.pages)
    trails = chosen(capture)
    assert trails["/axz"] == ["/", "/a", "/ax"]
    assert trails["/b"] == ["/"]


def test_a_row_that_never_changes_is_rejected():
    capture = site(lambda _: f'<div class="breadcrumb">{links(["/", "/a", "/ax"], " &gt; ")}</div>')
    assert all(best_trail(page.head.trails) for page in capture.pages)
    assert not any(chosen(capture).values())


def test_neighbours_joined_by_arrows_form_no_tree():
    def neighbours(path):
        at = PATHS.index(path)
        return links(["/", PATHS[at - 1], PATHS[(at + 1) % len(PATHS)]], " &gt; ")

    capture = site(lambda path: f"<div>{neighbours(path)}</div>")
    assert any(best_trail(page.head.trails) for page in capture.pages)
    assert not any(chosen(capture).values())


def test_a_pager_with_a_home_link_does_not_vouch_for_itself():
    def pager(path):
        following = PATHS[PATHS.index(path) % (len(PATHS) - 1) + 1]
        last = f'<a href="{following}">Next</a>' if path in ("/a", "/b") else f"Page {following}"
        return f'<table><tr><td><a href="/">Home</a></td><td>{last}</td></tr></table>'

    capture = site(pager)
    assert all(page.head.trails for page in capture.pages)
    assert not any(chosen(capture).values())


def test_rows_one_level_deep_agree_by_their_names():
    def row(path):
        steps = links(above(path)[:2], " | ")
        return f'<div class="x">{steps} | Part {path[1:]}</div>' if steps else ""

    assert chosen(site(row))["/ax"] == ["/", "/a", None]


def test_a_link_back_to_the_parent_is_no_trail():
    capture = site(lambda path: f"<div>&lt; {links(above(path)[-1:], '')}</div>")
    assert not any(chosen(capture).values())


def test_a_row_that_runs_on_past_its_page_is_no_trail():
    def row(path):
        paths = ["/", "/a", "/ax", "/axz"] if path == "/ax" else above(path)
        return f'<div class="breadcrumb">{links(paths, " &gt; ")}</div>'

    trails = chosen(site(row))
    assert (trails["/ax"], trails["/ay"]) == (None, ["/", "/a"])


def declared(paths):
    steps = [{"name": f"Part {path[1:]}", "item": path} for path in paths]
    data = json.dumps({"@type": "BreadcrumbList", "itemListElement": steps})
    return f'<script type="application/ld+json">{data}</script>'


def test_a_visible_trail_beats_markup_that_skips_the_sections():
    capture = site(lambda p: f"{declared(['/', p])}<p>{links([*above(p), p], ' &gt; ')}</p>")
    assert chosen(capture)["/axz"] == ["/", "/a", "/ax", "/axz"]


def test_markup_beats_a_visible_trail_that_disagrees_with_the_site():
    def rows(path):
        shown = ["/", "/ax", "/b"] if path == "/axz" else above(path)
        return f"{declared([*above(path), path])}<p>{links([*shown, path], ' &gt; ')}</p>"

    assert chosen(site(rows))["/axz"] == ["/", "/a", "/ax", "/axz"]


def test_a_lone_page_keeps_its_clear_trail():
    row = '<nav class="breadcrumb"><a href="/">Home</a> » <a href="/gone">Tea</a> » Green</nav>'
    capture = capture_of({"/": html("Home", "/green"), "/green": html("Green", body=row)})
    assert [crumb.name for crumb in choose_trails(capture)[1].crumbs] == ["Home", "Tea", "Green"]


def test_a_doubtful_row_on_one_page_of_many_is_content():
    row = '<a href="/gone">Garden</a> » <a href="/lost">Tools</a>'
    pages = {f"/p{number}": html(f"Page {number}") for number in range(30)}
    capture = capture_of({**pages, "/": html("Home"), "/a": f"<p>{row}</p><h1>Spade</h1>"})
    assert best_trail(capture.pages[1].head.trails)
    assert not any(choose_trails(capture))


def test_a_menu_is_no_trail_on_the_page_of_its_last_entry():
    def edition(top):
        paths = [top, f"{top}kilns", f"{top}clay"]
        entries = "".join(f'<li><a href="{p}">{p[len(top) :] or "Start"}</a>' for p in paths)
        return {p: f"<nav><ul>{entries}</ul></nav><h1>{p[len(top) :]}</h1>" for p in paths}

    capture = capture_of(edition("/") | edition("/de/"))
    assert any(page.head.trails for page in capture.pages)
    assert not any(choose_trails(capture))
