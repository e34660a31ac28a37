from sitegrove.analysis.sections import find_sections
from sitegrove.results.structure import Role
from sketch import capture_of, html, path_of
from tree.built import Built

TEXT = "<p>" + "word " * 80 + "</p>"


def page(title, heading, body=""):
    return f"<html><head><title>{title}</title></head><body><h1>{heading}</h1>{body}</body></html>"


def links(names, tag="ul"):
    items = "".join(f'<li><a href="{path}">{name}</a></li>' for path, name in names.items())
    return f"<{tag}>{items}</{tag}>"


def sections_of(pages):
    capture = capture_of(pages)
    built = Built(capture)
    found = find_sections(capture, built.tree, tuple(built.roles.values()), {})
    return {
        path_of(capture, page): " > ".join(found.path(section))
        for page, section in enumerate(found.section)
    }


def test_pages_have_the_names_of_their_menu_entries_and_the_root_the_sites():
    menu = "<nav>" + links({"/": "Home", "/k/": "KILNS (2)", "/c/": "Clay"}) + "</nav>"
    more = links({"/k/1": "Read more", "/k/2": "Read more"})
    pages = {
        "/": page("Home | Wren Pottery", "Welcome", menu),
        "/k/": page("Kilns Archives | Wren Pottery", "Kilns", menu + more),
        "/c/": page("Buy cheap stoneware online | Wren Pottery", "Our offers", menu),
        "/k/1": page("A gas kiln | Wren Pottery", "A gas kiln", menu),
        "/k/2": page("A wood kiln | Wren Pottery", "Wren Pottery", menu),
    }
    assert Built(capture_of(pages)).names == {
        "/": "Wren Pottery",
        "/k/": "Kilns",
        "/c/": "Clay",
        "/k/1": "A gas kiln",
        "/k/2": "A wood kiln",
    }


def test_a_listing_in_many_orders_keeps_its_menu_name_and_a_heading_beats_a_sales_title():
    orders = ["/jugs", *(f"/jugs?sort={key}" for key in ("price", "name", "age", "size"))]
    menus = [f"<nav>{links({path: 'Jugs'})}</nav>" for path in orders]
    pages = {
        path: page("Cheap jugs online", "Jugs", menu + links({f"/j{n}": f"Jug {n}"}))
        for n, (path, menu) in enumerate(zip(orders, menus, strict=True))
    }
    pages["/"] = page("Home", "Home", menus[0])
    pages["/lost"] = page("Buy tea bowls, glazed, online", "Glazed tea bowls", TEXT)
    names = Built(capture_of(pages)).names
    assert (names["/jugs"], names["/lost"]) == ("Jugs", "Glazed tea bowls")


def test_a_trails_name_outranks_an_anchor_and_a_nameless_site_has_its_host():
    trail = '<p class="breadcrumb"><a href="/">Home</a> › <a href="/g">Glazes</a> › {}</p>'
    pages = {"/": page("Home", "Home", links({"/g": "Colour"})), "/g": html("Colour", "/a", "/b")}
    pages |= {f"/{n}": page(n, n, trail.format(n)) for n in "ab"}
    names = Built(capture_of(pages)).names
    assert (names["/"], names["/g"]) == ("site.test", "Glazes")


def test_a_teaser_on_a_home_page_without_a_title_does_not_name_the_site():
    home = "<h2>Kiln burns down in the night</h2>" + links({"/a": "More"})
    assert (
        Built(capture_of({"/": home, "/a": page("Fire", "Fire", TEXT)})).names["/"] == "site.test"
    )


def test_a_side_bars_captions_become_sections_whose_members_are_siblings():
    groups = {
        "Throwing": {"/a": "Centring", "/b": "Pulling"},
        "Firing": {"/c": "Bisque", "/d": "Raku"},
    }
    bar = "".join(f'<p class="caption">{name}</p>{links(own)}' for name, own in groups.items())
    bar = f'<nav><a href="/">Pottery</a><h2>Contents</h2>{bar}</nav>'
    names = {"/": "Pottery", **groups["Throwing"], **groups["Firing"]}
    pages = {path: page(name, name, bar + TEXT) for path, name in names.items()}
    pages["/a"] = page("Centring", "Centring", bar + links({"/b": "Pulling"}))
    expected = {"/": "", "/a": "Throwing", "/b": "Throwing", "/c": "Firing", "/d": "Firing"}
    assert sections_of(pages) == expected
    assert set(Built(capture_of(pages)).parents.values()) == {None, "/"}


def test_a_trails_steps_without_links_become_nested_sections():
    trail = '<p class="breadcrumb"><a href="/">Home</a> › Studio › {} › {}</p>'
    steps = {"/a": ("Tools", "Ribs"), "/b": ("Tools", "Wires"), "/c": ("Rooms", "Drying")}
    pages = {path: page(s[1], s[1], trail.format(*s) + TEXT) for path, s in steps.items()}
    assert sections_of({"/": html("Home", *steps), **pages}) == {
        "/": "",
        "/a": "Studio > Tools",
        "/b": "Studio > Tools",
        "/c": "Studio > Rooms",
    }


def test_a_box_of_recent_posts_is_no_section():
    posts = {f"/{n}": f"Pot {n}" for n in "abcdef"}
    box = f"<aside><h3>Recent Posts</h3>{links(dict(list(posts.items())[:3]))}</aside>"
    pages = {path: page(name, name, TEXT + box) for path, name in posts.items()}
    assert set(sections_of({"/": page("Home", "Home", links(posts)), **pages}).values()) == {""}


def test_listings_by_tag_author_brand_and_date_are_indexes_however_short():
    listings = {
        "/etiqueta/barro/": "barro",
        "/p7": "Posts by Ann",
        "/2019/03/": "Archive",
        "/p8": "März 2021",
        "/p9": "Ashford",
    }
    pots = {f"/{n}": f"Pot {n}" for n in "abcdefgh"}
    pages = {path: page(name, name, TEXT) for path, name in pots.items()}
    for (path, name), pot in zip(listings.items(), pots, strict=False):
        pages[path] = page(name, name, links({pot: pots[pot]}))
    pages["/makers"] = page("Brands", "Brands", links({"/p9": "Ashford"}))
    pages["/users/guide"] = page("Guide", "Guide", TEXT)
    pages["/"] = page("Home", "Home", links(pots) + links({"/makers": "Brands"}, "ol"))
    roles = Built(capture_of(pages)).roles
    assert {path for path in roles if roles[path] is Role.INDEX} == {*listings, "/makers"}


def test_review_pages_do_not_make_their_product_a_center():
    trail = '<p class="breadcrumb"><a href="/">Home</a> › <a href="/jug">Avon jug</a> › Reviews</p>'
    pages = {"/": html("Home", "/jug"), "/jug": html("Avon jug", "/r1", "/r2", body=TEXT)}
    for name in ("r1", "r2"):
        pages[f"/{name}"] = page("Avon jug", "Avon jug", f"{trail}<p>{f'{name} ' * 60}</p>")
    built = Built(capture_of(pages))
    assert (built.parents["/r1"], built.roles["/jug"]) == ("/jug", Role.CONTENT)
