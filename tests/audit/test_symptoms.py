"""Near duplicates and empty listings."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from audit.garden import page, prose
from club import canonical
from sitegrove.analysis.symptoms.items import find_listings
from sitegrove.analysis.symptoms.likeness import (
    _nearly_same,
    canonical_overlaps,
    group_texts,
    shingles,
)
from sitegrove.analysis.trails import choose_trails
from sitegrove.results.structure import Role
from sitegrove_loaders.words.empty import says_empty
from sketch import capture_of, path_of


@pytest.mark.parametrize("seed", range(3))
def test_the_quick_search_finds_the_groups_that_comparing_every_pair_does(seed):
    random, texts = Random(seed), []
    for n in range(12):
        sentences = prose(f"{seed} {n}", 30).split(". ")
        for edits in random.sample([0, 1, 1, 15, 25], 3):
            changed = set(random.sample(range(30), edits))
            kept = (
                prose(random.random(), 1) if at in changed else s for at, s in enumerate(sentences)
            )
            texts.append(". ".join(kept))
    capture = capture_of({f"/{n or ''}": page(f"Page {n}", text) for n, text in enumerate(texts)})
    sets = [shingles(text) for text in capture.texts]
    pairs = [pair for pair in combinations(range(36), 2) if _nearly_same(*(sets[n] for n in pair))]
    groups = group_texts(capture, np.ones(36, bool))
    assert len(pairs) > 5
    assert all(groups[one] == groups[other] >= 0 for one, other in pairs)
    assert set(np.flatnonzero(groups >= 0)) == {n for pair in pairs for n in pair}


def test_articles_to_which_a_theme_appends_the_same_others_are_no_duplicates():
    first, second, rest = prose(1, 10), prose(2, 10), prose(3, 90)
    pages = {
        "/": page("First", f"{first} {second} {rest}"),
        "/again": page("First again", f"{first} {second} {rest}"),
        "/second": page("Second", f"{second} {first} {rest}"),
    }
    assert group_texts(capture_of(pages), np.ones(3, bool)).tolist() == [0, 0, -1]


def test_pictures_with_their_own_captions_are_no_duplicates_but_colours_of_a_product_are():
    leads = {
        "/": "Only 12 left in red",
        "/blue": "Only 3 in blue",
        "/cartoon": "The mayor meets his voters",
    }
    pages = {path: page(path, f"{lead}</p><p>{prose(1, 30)}") for path, lead in leads.items()}
    assert group_texts(capture_of(pages), np.ones(3, bool)).tolist() == [0, 0, -1]


def test_lists_of_different_documents_are_no_duplicates():
    def minutes(year):
        links = "".join(f'<a href="/{year}-{n}.pdf">Minutes</a> ' for n in range(4))
        return page("Minutes", prose(1, 30), more=f"<p>{links}</p>")

    pages = {"/again": minutes(2020), "/early": minutes(2020), "/later": minutes(2021)}
    capture = capture_of({"/": page("Front", "", pages)} | pages)
    assert group_texts(capture, np.ones(4, bool)).tolist() == [-1, 1, 1, -1]


def test_a_listing_may_name_another_with_the_same_items_as_its_canonical():
    items = [f"/item-{letter}" for letter in "abcdefgh"]
    pages = {
        "/a-brand": page("Brand", prose(1), items[:3], head=canonical("/landing")),
        "/b-brand": page("Other brand", prose(2), items[4:], head=canonical("/landing")),
        "/landing": page("Landing", prose(3, 12, "helmet visor strap"), items[:4]),
    }
    capture = capture_of({"/": page("Front", "", pages)} | pages | {p: page(p) for p in items})
    overlaps = canonical_overlaps(capture, np.ones(len(capture.pages), bool))
    assert overlaps[1] == 1
    assert overlaps[2] < 0.4


def test_a_sorted_view_may_name_its_listing_as_its_canonical_and_a_later_page_may_not():
    items, head = [f"/item-{letter}" for letter in "abcdefghi"], canonical("/all")
    pages = {
        "/all": page("All", prose(1), items[:3]),
        "/all?page=2": page("All", prose(2, 12, "helmet visor strap"), items[3:6], head=head),
        "/all?sort=price": page("All", prose(3, 12, "boot lace sole"), items[6:], head=head),
    }
    capture = capture_of({"/": page("Front", "", pages)} | pages | {p: page(p) for p in items})
    overlaps = canonical_overlaps(capture, np.ones(len(capture.pages), bool))
    assert (overlaps[2] < 0.4, overlaps[3]) == (True, 1)


def test_an_empty_category_is_known_by_its_frame_or_its_words():
    order = '<div class="sorting"><a href="/">Newest first</a></div>'
    pages = {}
    for name in ("ferns", "roses", "herbs", "trees"):
        items = [f"/{name}-{n}" for n in range(3)]
        pages |= {path: page(path) for path in items}
        pages[f"/{name}"] = page(name, "", items, more=order)
    centers = {"/", "/ferns", "/roses", "/herbs", "/trees"}
    pages |= {
        "/cacti": page("Cacti", "", more=order),
        "/palms": page("Palms", "Keine Produkte gefunden."),
        "/moss": page("Moss", "", ["/ferns-1"], more=order),
        "/contact": page("Contact", "Write to us."),
        "/cart": page("Cart", "There are no items in your cart."),
        "/help": page("Help", f"{prose(0)} If a search gives no results, try fewer words."),
    }
    capture = capture_of(pages | {"/": page("Front", "", sorted(centers - {"/"}))})
    paths = [path_of(capture, n) for n in range(len(capture.pages))]
    roles = [Role.CENTER if path in centers else Role.CONTENT for path in paths]
    listing, empty = find_listings(capture, choose_trails(capture), roles)
    assert {paths[n] for n in np.flatnonzero(empty)} == {"/cacti", "/palms"}
    assert {paths[n] for n in np.flatnonzero(listing & ~empty)} == centers | {"/moss"}


@pytest.mark.parametrize(
    ("line", "empty"),
    [
        ("Sorry, no posts matched your criteria.", True),
        ("Aucun produit ne correspond à votre sélection.", True),
        ("В этой категории нет товаров.", True),
        ("該当する商品がありません", True),
        ("No hay productos en el carrito.", False),
        ("We had no trouble with these products.", False),
    ],
)
def test_a_notice_of_no_items(line, empty):
    assert says_empty(line) is empty
