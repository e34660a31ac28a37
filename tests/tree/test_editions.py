import pytest

from sketch import capture_of
from tree.built import Built

TEXTS = {
    "en": "The kiln is fired slowly, so that the water can leave the clay before it gets too hot.",
    "es": "El horno se calienta despacio para que el agua pueda salir del barro antes de cocerlo.",
}
PARENTS = {"kilns": "", "clay": "", "gas": "kilns", "wood": "kilns", "coal": "kilns"}
ADDRESSES = {
    "folders": lambda code, name: f"/{code}/{name}".removeprefix("/en"),
    "parameters": lambda code, name: f"/{name}?lang={code}".removesuffix("?lang=en"),
    "file names": lambda code, name: f"/{name or 'index'}.{code}.html".replace("index.en.html", ""),
    "nothing": lambda code, name: f"/p{len(code + name)}{name[:2]}{ord(code[1])}".replace(
        "p2110", ""
    ),
}


def bilingual(address, switch_to_twin=True):
    pages = {}
    for code, other, label in (("en", "es", "Español"), ("es", "en", "English")):

        def entries(names, code=code):
            return "".join(f'<li><a href="{address(code, n)}">{n or "start"}</a>' for n in names)

        for name in ("", *PARENTS):
            switch = f'<a href="{address(other, name * switch_to_twin)}">{label}</a>'
            below = entries(child for child in PARENTS if PARENTS[child] == name)
            pages[address(code, name)] = (
                f"<html lang={code}><meta charset=utf-8><title>{name or 'start'}</title>"
                f"<nav><ul>{entries(['kilns', 'clay', ''])}</ul>{switch}</nav>"
                f"<main><h1>{name}</h1><p>{name} {TEXTS[code]}</p><ul>{below}</ul></main>"
            )
    return pages


@pytest.mark.parametrize("kind", ADDRESSES)
def test_each_language_is_a_branch_whose_pages_are_joined_to_their_twins(kind):
    address = ADDRESSES[kind]
    built = Built(capture_of(bilingual(address)))
    expected = {address(c, n): address(c, above) for c in TEXTS for n, above in PARENTS.items()}
    assert built.parents == expected | {"/": None, address("es", ""): "/"}
    assert built.twins == {address("es", name): address("en", name) for name in ("", *PARENTS)}
    assert built.names[address("es", "")] == "Español"


def test_a_switch_that_always_leads_home_joins_only_the_home_pages():
    address = ADDRESSES["nothing"]
    assert Built(capture_of(bilingual(address, False))).twins == {address("es", ""): "/"}


def test_a_folder_that_only_looks_like_a_language_is_no_edition():
    def page(title, *paths):
        links = "".join(f'<li><a href="{path}">{path}</a>' for path in paths)
        return f"<html lang=en><title>{title}</title><p>{title} {TEXTS['en']}</p><ul>{links}</ul>"

    pages = {"/": page("Home", "/it/", "/help"), "/it/": page("Computers", "/it/help")}
    built = Built(capture_of(pages | {"/help": page("Help"), "/it/help": page("Desk")}))
    assert (built.twins, built.names["/it/"]) == ({}, "Computers")
