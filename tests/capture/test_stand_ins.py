"""Answers of 200 that are not the page, in any source, and what follows for completeness."""

import pytest

from sitegrove_loaders.errors import SourceError
from sitegrove_loaders.records import Miss, Redirect, State
from sketch import BASE, capture_of, html

FORM = '<form><input name="u"><input type="password"></form>'


def site(pages, *records, labels=None, kind="warc"):
    """A home page that links each page and record, under a label that says nothing of it."""
    paths = [*pages, *(record.url.removeprefix(BASE) for record in records)]
    links = "".join(f'<p><a href="{p}">{(labels or {}).get(p, "More")}</a></p>' for p in paths)
    home = html("Apiary", body=f"<p>We have kept bees on the moor since 1921.</p>{links}")
    return capture_of({"/": home, **pages}, *records, kind=kind)


def causes(capture):
    return {r.url.removeprefix(BASE): r.cause.value for r in capture.resources}


@pytest.mark.parametrize("kind", ["warc", "mirror"])
@pytest.mark.parametrize(
    ("title", "body", "cause"),
    [
        ("Oops! That page can’t be found. | Apiary", "", "not_found"),
        ("Page non trouvée - Rucher", "", "not_found"),
        ("Ошибка 404. Страница не найдена", "", "not_found"),
        ("抱歉，您访问的页面不存在_蜂场", "", "not_found"),
        ("お探しのページは見つかりませんでした", "", "not_found"),
        ("Attention Required! | Shield", "", "bot_check"),
        ("Apiary", "<script>window._cf_chl_opt = {}</script>", "bot_check"),
        ("Sitio en mantenimiento", "", "maintenance"),
        ("Anmelden", FORM, "sign_in"),
        ("Hive records", f"<p>Please log in to view this page.</p>{FORM}", "sign_in"),
    ],
)
def test_a_page_that_says_it_is_none_is_none(kind, title, body, cause):
    capture = site({"/x": html(title, "/", "bred/", body=body)}, kind=kind)
    assert (len(capture.pages), causes(capture)) == (1, {"/x": cause})
    assert bool(capture.origin.partial) == (cause != "not_found")


@pytest.mark.parametrize(
    ("path", "label", "title", "body"),
    [
        ("/x", "404 Not Found", "404 Not Found", "<p>What this status means.</p>"),
        ("/status/404", "More", "404 Not Found", ""),
        ("/x", "More", "Why is my queen not found?", ""),
        ("/x", "More", "Route 404", ""),
        ("/x", "Wartungsarbeiten", "Wartungsarbeiten", "<p>Am Montag.</p>"),
        ("/scheduled-maintenance", "More", "Scheduled maintenance", ""),
        ("/x", "More", "Hive maintenance", ""),
        ("/x", "More", "Lift", "<p>The lift is temporarily unavailable.</p>"),
        ("/x", "More", "Anmeldung", "<p>Zum Imkerkurs.</p>" + "<a href='/'>Start</a>" * 7),
        ("/login", "More", "Log in", FORM),
        ("/x", "More", "Honey", f"<p>Heather and clover.</p>{FORM}"),
    ],
)
def test_a_page_about_such_things_is_a_page(path, label, title, body):
    capture = site({path: html(title, "/", body=body)}, labels={path: label})
    assert (len(capture.pages), capture.origin.partial) == (2, None)


def test_a_phrase_in_the_text_counts_once_it_repeats():
    sorry = html("Apiary", "/", body="<p>Lo sentimos, la página no existe.</p>")
    assert causes(site({"/a": sorry})) == {}
    assert causes(site({"/a": sorry, "/b": sorry})) == {"/a": "not_found", "/b": "not_found"}


def test_a_notice_in_unknown_words_is_told_by_its_repeats():
    notice = html("Itxaron", body="<p>Zure nabigatzailea egiaztatzen ari gara.</p>")
    assert len(site(dict.fromkeys(("/a", "/b", "/c"), notice)).pages) == 1


def test_bare_pages_that_are_named_for_their_addresses_are_no_notice():
    pages = {path: html(f"Stub {path}") for path in ("/x/a.html", "/x/b.html", "/y/c.html")}
    assert len(site(pages).pages) == 4


def test_the_home_page_at_stray_addresses_is_no_page_but_at_its_own_names_it_is():
    home = html("Apiary", "/old", "/gone", "/en/", body="<p>Bees on the moor since 1921.</p>")
    capture = capture_of(dict.fromkeys(("/", "/old", "/gone", "/en/"), home), kind="warc")
    assert {url for url, cause in causes(capture).items() if cause} == {"/old", "/gone"}


def test_a_builds_own_error_page_is_neither_a_page_nor_a_failure():
    capture = capture_of({"/": html("Home"), "/404.html": html("Not found", "/")}, kind="mirror")
    assert capture.addresses == (f"{BASE}/",)


def test_a_redirect_to_the_sign_in_form_is_a_wall_and_no_alias():
    hops = [Redirect(f"{BASE}/{name}", f"{BASE}/login", 302) for name in ("hives", "account")]
    capture = site({"/login": html("Log in", body=FORM)}, *hops)
    assert causes(capture) == {"/hives": "sign_in", "/account": "sign_in"}
    assert capture.origin.partial.startswith("1 page could not be had")


def test_a_source_of_nothing_but_a_wall_is_refused():
    with pytest.raises(SourceError, match="a bot check"):
        capture_of({"/": html("Just a moment...")}, kind="warc")


def failure(path, status):
    return Miss(BASE + path, State.FAILED, f"HTTP {status}", status)


NOTES = {f"/notes/n{n}": html(f"Note {n}", "/") for n in range(110)}


@pytest.mark.parametrize(
    ("path", "status", "partial"),
    [
        ("/shop/", 502, True),
        ("/shop/", 403, True),
        ("/shop/", None, True),
        ("/notes/", 500, True),
        ("/?page=2", 429, True),
        ("/shop/", 404, False),
        ("/shop/", 410, False),
        ("/prices.pdf", 500, False),
        ("/wp-admin/", 403, False),
        ("/notes/n999", 500, False),
    ],
)
def test_a_failure_makes_the_site_partial_if_pages_may_hang_from_it(path, status, partial):
    origin = site(NOTES if "/notes" in path else {}, failure(path, status)).origin
    assert bool(origin.partial) == partial


def test_only_many_refusals_are_a_wall():
    pages = dict(list(NOTES.items())[:15])
    few, many = ([failure(f"/{n}/", 503) for n in range(size)] for size in (2, 8))
    assert site(pages, *few).origin.blocked is None
    assert "8 pages could not be had" in site(pages, *many).origin.blocked
