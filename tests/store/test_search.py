"""Full-text search by page sets."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sitegrove
from sitegrove.api.connect import silent
from sitegrove.store import StoreError, search
from sitegrove.store.catalog import find_entry
from sitegrove.store.search import MAX_QUERY_LENGTH, Search, _page_sets, find_page_sets
from sketch import BASE, html, write_site
from store.sample import load


@pytest.fixture(scope="module")
def name(store, stored):
    """A site of its own, since a search adds to the graph. Its past was searched too."""
    name = f"{stored.site}-searched"
    for _ in range(2):
        load(store, name)
        found(store, name, "harbour")
    yield name
    store.delete(name)


def found(store, name, words):
    hits = find_page_sets(
        store.database, [find_entry(store.database, name, None)], Search(words), silent
    )
    return [(hit.path, [page.url.removeprefix(BASE) for page in hit.best]) for hit in hits]


def test_a_section_is_one_hit_with_its_best_pages(name, cli):
    result = cli("search", name, "HARBOUR", "--json")
    news, lost = json.loads(result.stdout)
    assert (news["path"], news["matches"], news["pages"]) == ("News", 2, 3)
    assert {page["url"] for page in news["best"]} == {f"{BASE}/news/", f"{BASE}/news/2"}
    assert lost["url"] == f"{BASE}/lost"
    assert "orphan about the harbour" in lost["best"][0]["snippet"]
    assert "is partial" in result.stderr
    assert "1. News  (1 of 3 pages)" in cli("search", name, "older", "harbour").stdout


def test_the_index_gives_no_match_from_another_snapshot(store, name, monkeypatch):
    """Those would be dropped later, but a search would slow down with every site stored."""
    rows = []
    monkeypatch.setattr(
        search, "_queries", lambda *a, made=search._queries: rows.extend(made(*a)) or []
    )
    found(store, name, "harbour")
    count = "UNWIND $rows AS q CALL db.index.fulltext.queryNodes('sitegrove_words', q) YIELD node"
    with store.database.session() as session:
        assert session.run(f"{count} RETURN count(*)", rows=rows).single()[0] == 3


def test_a_page_must_hold_every_word(store, name):
    assert found(store, name, "older harbour") == [("News", ["/news/2"])]
    assert found(store, name, "rain harbour") == []


@pytest.mark.parametrize("words", ["足球", "球", "北京足球比赛", "比赛，北京", "杯赛"])
def test_chinese_is_found_without_spaces(store, name, words):
    assert found(store, name, words) == [("Sport", ["/sport/cup"])]


@pytest.mark.parametrize("words", ["球赛", "上海足球"])
def test_scattered_chinese_characters_are_no_word(store, name, words):
    assert found(store, name, words) == []


def test_search_syntax_stays_text(store, name):
    assert found(store, name, '(rain) "C++ AND\\') == [("News", ["/news/story"])]
    for words in ("harb*", "rain OR harbour", "title:news", "harbor~", "rain -harbour", "²", "½"):
        assert found(store, name, words) == []


@settings(max_examples=20)
@given(
    st.text("a足球赛カ학' \"\\:*?+-!(){}[]^~/&|\x00\u0301\udc80", max_size=12) | st.text(max_size=8)
)
def test_any_words_give_hits_or_a_named_error(store, name, words):
    try:
        assert len(found(store, name, words)) < 3
    except StoreError as error:
        assert "at least one word" in str(error)


def test_the_length_of_a_search_is_capped(store, name):
    longest = "".join(chr(0x4E00 + n) for n in range(MAX_QUERY_LENGTH))
    assert found(store, name, longest) == []
    with pytest.raises(StoreError, match="up to 200 characters"):
        found(store, name, longest + "a")


@pytest.mark.parametrize(
    ("book_pages", "expected"), [(8, [("book", 4)]), (9, [("a", 2), ("b", 2)])]
)
def test_chapters_join_when_half_of_their_book_matches(book_pages, expected):
    sections = [
        {"key": "root", "parent": None, "pages": 10},
        {"key": "book", "parent": "root", "pages": book_pages},
        {"key": "a", "parent": "book", "pages": 3},
        {"key": "b", "parent": "book", "pages": 3},
    ]
    matches = [{"section": key, "matches": 2, "best": []} for key in "ab"]
    assert [
        (s["key"], s["matches"]) for s in _page_sets(sections, matches, {"book", "a", "b"})
    ] == expected


PAGES = {
    "/cuisine/1": (
        "fr",
        "2023-03-01",
        "L’école de cuisine fait cuire les gâteaux au four, avec du beurre, de la farine "
        "et du sucre. Sécurités.",
    ),
    "/cuisine/2": (
        "es",
        "2024-06-01",
        "El trámite de la pensión dura un mes en la oficina, junto al faro.",
    ),
    "/cuisine/3": (
        "de",
        "",
        "Die Was&shy;ser&shy;mühle steht am Bach, und die Häuser stehen an der Straße.",
    ),
    "/sport/1": (
        "en",
        "2024-01-05",
        "The mayor's team won the football match with a penalty goal in the league, at the "
        "Faro stadium.",
    ),
    "/sport/2": ("ja", "", "新しいネットワークカードを買いました。"),
    "/sport/3": ("ko", "", "학교에서 축구선수가 책을 읽습니다. 대회 사진"),
    "/sport/4": ("th", "", "ฉันชอบเล่นฟุตบอลกับเพื่อน"),
    "/sport/5": ("ru", "", "Ёлки стоят возле новой больницы. os.path, email"),
}


@pytest.fixture(scope="module")
def world(store, stored, tmp_path_factory):
    """Two copies of a site with pages in several languages."""
    pages = {"/": html("Home", "/cuisine/", "/sport/")}
    for folder in ("/cuisine/", "/sport/"):
        pages[folder] = html(folder.strip("/").title(), *(p for p in PAGES if p.startswith(folder)))
    for number, (path, (language, day, text)) in enumerate(PAGES.items()):
        head = f'<meta property="article:published_time" content="{day}">' if day else ""
        page = html(f"No. {number}", body=f"<p>{text}</p>", head=head)
        pages[path] = page.replace("<html>", f'<html lang="{language}"><meta charset="utf-8">')
    folder = write_site(tmp_path_factory.mktemp("world"), pages)
    names = [f"{stored.site}-world-{letter}" for letter in "ab"]
    for name in names:
        sitegrove.analyze(folder, site=name, base_url=BASE)
    yield names
    for name in names:
        store.delete(name)


def paths(name, words, **filters):
    hits = sitegrove.search(name, words, **filters)
    return sorted(page["url"].removeprefix(BASE) for hit in hits for page in hit["best"])


@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("/cuisine/1", ["école", "l'école", "d’écoles", "gateau", "securite", '"de la farine"']),
        ("/cuisine/2", ["tramite", "TRÁMITES", "pensiones"]),
        ("/cuisine/3", ["Wassermühle", "wassermuhle", "Haus", "strasse"]),
        ("/sport/1", ["mayor", "penalties", "team's", "“football match” won"]),
        ("/sport/2", ["ネットワーク", "カード", "ｶｰﾄﾞ", "ネットワークカード"]),
        ("/sport/3", ["학교", "학교를", "축구", "선수", "책"]),
        ("/sport/4", ["ฟุตบอล", "เพื่อนฟุตบอล"]),
        ("/sport/5", ["елка", "больница", "path", "os.path", "e-mail"]),
    ],
)
def test_a_word_is_found_in_any_form_and_shown(world, path, queries):
    for words in queries:
        assert paths(world[0], words) == [path], words


@pytest.mark.parametrize(
    "words", ["foot", '"match football"', '"football matches"', "회사", "cole"]
)
def test_a_part_of_a_word_or_of_a_phrase_is_not_enough(world, words):
    assert paths(world[0], words) == []


def test_a_pattern_searches_many_sites(world, cli):
    pattern = world[0][:-1] + "*"
    assert [hit["site"] for hit in sitegrove.search(pattern, "stadium")] == world
    assert (
        f"2. {world[1]}: Sport"
        in cli("search", pattern, "faro", "--since", "2024", "--subject", "sport").stdout
    )


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["/cuisine/2", "/sport/1"]),
        ({"subject": "sport"}, ["/sport/1"]),
        ({"language": "es-MX"}, ["/cuisine/2"]),
        ({"language": "it"}, []),
        ({"section": "sport"}, ["/sport/1"]),
        ({"section": "/cuisine/"}, ["/cuisine/2"]),
        ({"since": "2024-01-06"}, ["/cuisine/2"]),
        ({"since": "2024-01-05", "until": "2024-01-05"}, ["/sport/1"]),
    ],
)
def test_filters_choose_pages(world, filters, expected):
    assert paths(world[0], "faro", **filters) == expected


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"subject": "sports"}, "is none of agriculture"),
        ({"language": "french"}, "ISO 639-1"),
        ({"section": "Weather"}, "no section 'Weather'"),
        ({"until": "soon"}, "--until 'soon' is not a date"),
    ],
)
def test_a_filter_that_could_match_nothing_is_refused(world, filters, message):
    with pytest.raises(sitegrove.SitegroveError, match=message):
        sitegrove.search(world[0], "faro", **filters)


def test_a_snippet_shows_the_line_that_holds_the_most_words():
    text = "Un mes.\n" + "Nada que ver. " * 20 + "Los trámites duran un mes. " + "Fin. " * 40
    assert "Los trámites duran un mes" in search._snippet(text, search._needs("tramite mes"), "es")
