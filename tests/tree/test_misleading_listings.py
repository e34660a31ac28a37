"""Pages that list what belongs elsewhere, one small site for each way to be misled."""

import pytest

from sitegrove.results.structure import Role
from sketch import capture_of
from tree.built import Built

SHELVES = {
    "Jugs": ["Jug Avon", "Jug Brue", "Jug Cam", "Jug Dart", "Jug Exe"],
    "Bowls": ["Bowl Fal", "Bowl Glen", "Bowl Hull", "Bowl Isla", "Bowl Kent"],
    "Vases": ["Vase Lea", "Vase Mole", "Vase Nene", "Vase Ouse", "Vase Plym"],
}
HOMES = {product: shelf for shelf, products in SHELVES.items() for product in products}


def flat(name):
    return f"/{name.lower().replace(' ', '-')}.html"


def shop(listings, menu, address=flat):
    """The tree of a shop, by names. Each of `listings` shows its items as cards."""
    items = {item: [] for shown in listings.values() for item in shown}
    paths = {name: address(name) for name in items | listings} | {"Home": "/"}

    def link(name):
        return f'<a href="{paths[name]}">{name}</a>'

    bar = "".join(f"<li>{link(name)}</li>" for name in ("Home", *menu))
    pages = {}
    for name, shown in ({"Home": []} | items | listings).items():
        cards = "".join(f'<div class="card"><h3>{link(item)}</h3></div>' for item in shown)
        text = f"<p>{f'{name} is here. ' * (2 if shown else 20)}</p>"
        pages[paths[name]] = (
            f"<title>{name} | Wren</title><nav><ul>{bar}</ul></nav>"
            f"<main><h1>{name}</h1>{text}{cards}</main>"
        )
    built, names = Built(capture_of(pages)), {path: name for name, path in paths.items()}
    parents = {name: names.get(built.parents[path]) for name, path in paths.items()}
    return parents, {name: built.roles[path] for name, path in paths.items()}


def homes(parents):
    return {product: parents[product] for product in HOMES}


@pytest.mark.parametrize("name", ["All products", "Archives", "Sale", "Active topics", "Tag: blue"])
def test_a_listing_that_cuts_across_adopts_nothing(name):
    parents, roles = shop(SHELVES | {name: list(HOMES)[:-2]}, [*SHELVES, name])
    assert homes(parents) == HOMES
    assert roles[name] is not Role.CENTER


def test_brands_are_indexes_under_the_list_of_them():
    brands = {"Leach": list(HOMES)[::2], "Rie": list(HOMES)[1::2]}
    parents, roles = shop(SHELVES | brands | {"Brands": list(brands)}, [*SHELVES, "Brands"])
    assert homes(parents) == HOMES
    assert (parents["Leach"], roles["Leach"]) == ("Brands", Role.INDEX)


def test_a_round_up_does_not_adopt_what_it_shows():
    guides = {"For mothers": ["Jug Cam", "Bowl Fal"], "For fathers": ["Vase Lea", "Jug Exe"]}
    parents, _ = shop(SHELVES | guides | {"Journal": list(guides)}, [*SHELVES, "Journal"])
    assert homes(parents) == HOMES
    assert parents["For mothers"] == "Journal"


def test_a_department_that_repeats_its_shelves_skips_no_level():
    others = {"Tools": ["Rib", "Wire", "Sponge"]}
    parents, _ = shop(SHELVES | others | {"Pots": [*SHELVES, *HOMES]}, ["Pots", "Tools"])
    assert homes(parents) == HOMES
    assert parents["Jugs"] == "Pots"


def test_what_only_the_archive_lists_joins_its_namesakes():
    parents, _ = shop(SHELVES | {"Archive": ["Jug Tees", "Vase Usk"]}, [*SHELVES, "Archive"])
    assert (parents["Jug Tees"], parents["Vase Usk"]) == ("Jugs", "Vases")


def test_a_sites_only_listing_keeps_its_items_whatever_its_name():
    parents, _ = shop({"All products": list(HOMES)}, ["All products"])
    assert set(homes(parents).values()) == {"All products"}


def test_clear_folders_outrank_a_listing():
    def address(name):
        return f"/{HOMES[name].lower()}{flat(name)}" if name in HOMES else f"/{name.lower()}/"

    shelves = {shelf: products[:3] for shelf, products in SHELVES.items()}
    parents, _ = shop(shelves | {"Autumn": list(HOMES)}, [*SHELVES, "Autumn"], address)
    assert homes(parents) == HOMES


def test_a_category_does_not_adopt_another_that_its_teasers_name():
    def address(name):
        return flat(name) if name in HOMES else f"/category/{name.lower()}/"

    shelves = SHELVES | {"Jugs": [*SHELVES["Jugs"], "Gifts"], "Gifts": ["Jug Cam"]}
    assert shop(shelves, shelves, address)[0]["Gifts"] == "Home"
