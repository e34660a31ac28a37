"""Links that act are left, and pages that only speak of acting are not."""

from html import escape

import pytest

from crawl.web import html, moved, page, reply, robots, urlset
from sitegrove_loaders.crawl.actions import Links, why_it_acts
from sketch import page_of


def reason(href, label, attributes="", logged_in=False):
    found = page_of(f'<a href="{escape(href)}" {attributes}>{label}</a><a href="/b">B</a>', "/here")
    url = found.links[0].url
    return why_it_acts(url, Links(found, {url}).evidence(url), logged_in)


@pytest.mark.parametrize(
    ("href", "label"),
    [
        ("/tienda/?add-to-cart=88", "Añadir al carrito"),
        ("/tienda/?add_to_wishlist=88", "♥"),
        ("/cart/add?id=4&quantity=1", "Buy"),
        ("/cart/add/4", ""),
        ("/cart/change?line=1&quantity=0", "×"),
        ("/cart/clear", "Empty"),
        ("/cart.php?action=add&product_id=4", "Tea"),
        ("/checkout/cart/add/uenc/aHR0cA/product/9/", "Add to Cart"),
        ("/catalog/product_compare/add/product/9/", "Add to Compare"),
        ("/wishlist/index/add/product/9/", "Add to Wishlist"),
        ("/catalog/?action=ADD2BASKET&id=31", "В корзину"),
        ("/index.php?route=checkout/cart/add&product_id=4", "Buy"),
        ("/index.php?main_page=index&action=buy_now&products_id=4", ""),
        ("/panier?add=1&id_product=3", "Ajouter au panier"),
        ("/warenkorb/hinzufuegen/12", "In den Warenkorb"),
        ("/koszyk/dodaj/12", "Do koszyka"),
        ("/flow.php?step=go&id=3", "加入购物车"),
        ("/notes/31/destroy", "🗑"),
        ("/notes/remove/31", "Remove"),
        ("/admin/delete.php?id=31", "x"),
        ("/deleteItem.do?id=31", ""),
        ("/list.asp?del=31", "删除"),
        ("/?q=node/31/delete", ""),
        ("/newsletter/unsubscribe/9f86d081884c7d659a2f", "Stop these mails"),
        ("/newsletter/abmelden?mail=a", "Abbestellen"),
        ("/vote?id=5&how=up", "▲"),
        ("/questions/5/upvote", "▲"),
        ("/posts/5/like", "12"),
        ("/comments/5/flag", "Report"),
        ("/w/index.php?title=Tea&action=edit", "Bearbeiten"),
        ("/w/index.php?title=Tea&oldid=5", "1 May"),
        ("/doku.php?id=tea&do=revisions", "Old revisions"),
        ("/ucp.php?mode=logout", "Logout [ ada ]"),
        ("/users/sign_out", "Bye"),
        ("/cerrar-sesion", "Cerrar sesión"),
        ("/course/view.php?id=2&sesskey=Ab3dE9", "Hide"),
        ("/x.php?csrf_token=1f", "Go"),
        ("/invoices/2019/delete", "Delete"),
        ("/?action=shop-compare-add-product&id=5", "Comparar"),
        ("/threads/5/watch", "Watch thread"),
        ("/recipes/5/bookmark", "Save"),
        ("/viewforum.php?f=2&mark=topics&hash=5a3f09bc", "Alles gelesen"),
        ("/sessions/destroy", "Sign out"),
        ("/cdn-cgi/l/email-protection", "[email protected]"),
    ],
)
def test_a_link_that_acts_is_known(href, label):
    assert reason(href, label)


@pytest.mark.parametrize("logged_in", [False, True])
@pytest.mark.parametrize(
    ("href", "label"),
    [
        ("/cart/", "Cart"),
        ("/wishlist", "Wishlist"),
        ("/compare/tea-vs-coffee", "Compare"),
        ("/products/golf-cart-cover", "Golf cart cover"),
        ("/products/trash-can-12", "Trash can"),
        ("/docs/sql/delete", "DELETE"),
        ("/sql-delete.html", "DELETE"),
        ("/vote?id=5", "Second reading of the Fisheries Bill"),
        ("/reference/auth/logout", "logout"),
        ("/wiki/Delete", "Delete"),
        ("/support/delete-account", "Delete account"),
        ("/hilfe/konto-loeschen", "Konto löschen"),
        ("/2021/05/vote/", "Vote!"),
        ("/vote", "Vote"),
        ("/elections/2024/vote", "How to vote"),
        ("/bills/12/votes", "Votes"),
        ("/tag/trash", "trash"),
        ("/search?q=delete", "delete"),
        ("/?tag=remove", "remove"),
        ("/watch?v=12", "Watch"),
        ("/films/12/watch", "Watch now"),
        ("/hotels/5/star", "Five stars"),
        ("/cars?mark=audi", "Audi"),
        ("/commit?hash=5a3f09bc", "Fix a typo"),
        ("/index.php?action=menu-del-dia", "Menú del día"),
        ("/post/12", "Our trip"),
        ("/report/2023", "Report"),
        ("/list?order=price", "Price"),
        ("/index.php?action=view&id=3", "Tea"),
        ("/index.php?action=archive&year=2020", "2020"),
        ("/index.php?mod=post&id=3", "Tea"),
        ("/petites.php?annonce=12", "Vélo"),
        ("/fr/le-film/12", "Le film"),
    ],
)
def test_a_page_is_not_taken_for_one(href, label, logged_in):
    assert reason(href, label, logged_in=logged_in) is None


@pytest.mark.parametrize(
    ("href", "label"), [("/salir", "Salir"), ("/s.php?x=9", "Выход"), ("/vector/erase", "erase")]
)
def test_a_member_is_more_careful(href, label):
    assert (reason(href, label), bool(reason(href, label, logged_in=True))) == (None, True)


def test_a_crawl_requests_none_and_records_why(site, crawl):
    markup = '<a data-turbo-method="delete" href="/n/1">x</a><a hx-post="/n/2" href="/n/2">x</a>'
    site.routes = {
        "/": reply(html("Home", "/basket/add/3", "/old", "/a", extra=markup)),
        "/old": moved("/signout"),
        "/a": page("A", "/n/2"),
        "/n/2": page("Note"),
    }
    capture = crawl().capture()
    assert sorted(site.asked) == ["/", "/a", "/n/2", "/old"]
    left = {r.url.removeprefix(site.origin) for r in capture.resources if r.cause == "action"}
    assert left == {"/basket/add/3", "/n/1", "/signout"}
    assert capture.origin.partial is None
    assert "3 links that may change something" in capture.origin.notes[-1]


@pytest.mark.parametrize("answer", [moved("/"), moved("/login"), reply(status=204)])
def test_a_doubtful_verb_is_tried_twice_unless_it_names_pages(site, crawl, answer):
    joins, films = ([form % n for n in range(9)] for form in ("/clubs/%d/join", "/films/%d/watch"))
    site.routes = {"/": page("Home", *joins, *films), "/login": page("Sign in")}
    site.routes |= dict.fromkeys(joins, answer) | {film: page(film) for film in films}
    site.routes |= dict.fromkeys(films[1:5], moved("/"))
    result = crawl()
    assert sum("join" in target for target in site.asked) == 2
    assert set(films) <= set(site.asked)
    assert "/clubs/*/join" in result.origin.notes[-1]


def test_a_pattern_or_a_sitemap_vouches_for_an_address(site, crawl):
    links = '<a rel=nofollow href="/trash">Trash</a><a href="/songs/7/erase">x</a>'
    site.routes = {
        "/robots.txt": robots("Sitemap: /map.xml"),
        "/map.xml": urlset(f"{site.origin}/trash"),
        "/": reply(html("Home", "/a", extra=links)),
        "/trash": page("Collection days"),
        "/songs/7/erase": page("A song"),
    }
    assert set(crawl(allow="/songs/").pages) == {"/", "/trash", "/songs/7/erase"}


def test_a_token_on_every_link_guards_no_action(site, crawl):
    paths = [f"/{name}?token=9f86d081884c7d659a2f" for name in "abcd"]
    site.routes = {"/": page("Home", *paths), **{path: page(path[1]) for path in paths}}
    assert len(crawl().pages) == 5
