"""Each named query, on a site whose faults were put there on purpose."""

import re
import uuid

import pytest

from club import alternates, canonical, page
from sitegrove.api.query import query
from sitegrove_cypher.library import named_queries, named_query
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.parse.page import parse_page
from sitegrove_loaders.records import (
    Listed,
    Miss,
    Origin,
    ParseOptions,
    Redirect,
    Response,
    Scope,
    State,
)
from sketch import BASE, capture_of, sketch

# /jobs answers 500, so the club is partial, and what it lacks is not known to be gone.
pytestmark = pytest.mark.filterwarnings("ignore:.* is partial")

# name, parameters, the columns to compare, and the rows in their order
ANSWERS = [
    ("sections", {}, "url path depth pages own_pages parent", [
        ("/", "", 0, 17, 5, None),
        ("/health/", "Health", 1, 4, 4, "/"),
        ("/shop/", "Shop", 1, 1, 1, "/"),
        ("/sport/", "Sport", 1, 7, 7, "/"),
    ]),
    ("where", {"url": "/archive/report"}, "depth url section_path parent evidence", [
        (2, "/archive/report", "Sport", "/sport/", ["corrected"]),
        (1, "/sport/", "Sport", "/", ["corrected"]),
        (0, "/", "", None, None),
    ]),
    ("subsites", {}, "root domain pages", [("/sport/", "sport", 7)]),
    ("off-topic", {}, "url own_domain section_title section_domain", [
        ("/sport/flu", "medicine", "Sport", "sport"),
    ]),
    ("off-topic", {"words": 500}, "url", []),
    ("off-topic", {"ratio": 500}, "url", []),
    ("disagree", {}, "url parent trail_parent folder_parent", [
        ("/sport/flu", "/sport/", "/health/", "/sport/"),
        ("/archive/report", "/sport/", "/sport/", "/"),
    ]),
    ("breadcrumbs", {}, "problem url detail", [
        ("conflicting", "/health/", "Health is put under Sport, not Club"),
        ("dead", "/gone", "In the trail of /health/heart"),
    ]),
    ("doubtful", {}, "url", []),
    ("shape", {"children": 6}, "problem url pages children", [
        ("no center", "/archive/", 3, 3), ("one page", "/shop/", 1, 0), ("overfull", "/", 17, 7),
    ]),
    ("orphans", {}, "url problem certain", [
        ("/archive/island", "linked only from orphans", False),
        ("/archive/lost", "no links", False),
        ("/unfetched", "only in the sitemap", False),
    ]),
    ("weak", {}, "url template_links index_links", [
        ("/archive/report", 0, 1), ("/health/", 14, 0), ("/legal", 16, 0), ("/sport/", 14, 0),
    ]),
    ("buried", {}, "url click_depth", [("/sport/replay", 4)]),
    ("buried", {"depth": 2}, "url", [("/sport/final",), ("/sport/replay",)]),
    ("path", {"url": "/sport/final"}, "click source anchor target template", [
        (1, "/", "Sport", "/sport/", True),
        (2, "/sport/", "The cup", "/sport/cup", False),
        (3, "/sport/cup", "The final", "/sport/final", False),
    ]),
    ("path", {"url": "/archive/lost"}, "click", []),
    ("path", {"url": "/"}, "click", []),
    ("equity", {"limit": 1}, "level url pages", [("section", "/", 5), ("page", "/legal", 1)]),
    ("flows", {}, "source target links", [
        ("/", "/sport/", 2), ("/", "/shop/", 1), ("/sport/", "/health/", 1),
    ]),
    ("flows", {"template": True, "limit": 2}, "source target links", [
        ("/sport/", "/", 13), ("/health/", "/", 8),
    ]),
    ("gaps", {}, "url parent linked_from_parent links_back", [
        ("/archive/island", "/", False, True),
        ("/archive/lost", "/", False, True),
        ("/archive/report", "/sport/", False, True),
        ("/sport/final", "/sport/", False, True),
        ("/sport/replay", "/sport/", False, False),
        ("/shop/", "/", True, False),
    ]),
    ("anchors", {}, "url anchor problem example", [
        ("/sport/derby", "more", "generic", "/sport/"),
        ("/sport/replay", "", "empty", "/sport/final"),
    ]),
    ("anchors", {"url": "/health/heart"}, "anchor problem example", [
        ("Heart", None, "/health/"), ("hearts", None, "/sport/cup"),
    ]),
    ("broken", {}, "url status template position pages source anchor", [
        ("/jobs", 500, True, "footer", 17, "/", "Jobs"),
        ("/gone", 404, False, "content", 1, "/sport/cup", "Tickets"),
        ("/loop", 301, False, "content", 1, "/shop/", "Offers"),
    ]),
    ("redirects", {}, "url status hops target problem pages example", [
        ("/old", 301, 2, "/sport/derby", "chain", 1, "/"),
        ("/loop", 301, 2, "/loop", "loop", 1, "/shop/"),
        ("/loop2", 301, 2, "/loop2", "loop", 0, None),
        ("/older", 302, 1, "/sport/derby", None, 0, None),
    ]),
    ("indexing", {}, "problem url", [
        ("blocked, but linked from content", "/health/private"),
        ("indexable, but every link to it is nofollow", "/health/skin"),
        ("indexable, but not in the sitemap", "/shop/"),
        ("its canonical fails", "/sport/derby"),
        ("noindex, but in the sitemap", "/legal"),
        ("not canonical, but in the sitemap", "/health/lungs-print"),
        ("redirected, but in the sitemap", "/old"),
    ]),
    ("duplicates", {}, "same first url", [
        *(("text", "/health/heart", path)
          for path in ("/health/heart", "/health/lungs", "/health/skin", "/sport/flu")),
        *(("text", "/archive/report", path)
          for path in ("/archive/report", "/sport/final", "/sport/replay")),
    ]),
    ("changes", {"since": "2024-03"}, "change url old_url old_parent field", [
        ("changed", "/health/skin", "/health/old-skin", "/health/", "click_depth"),
        ("changed", "/sport/derby", "/sport/derby", "/sport/", "click_depth"),
        ("changed", "/sport/final", "/sport/old-final", "/sport/", "click_depth"),
        ("changed", "/sport/replay", "/sport/replay", "/sport/", "click_depth"),
        ("changed", "/health/skin", "/health/old-skin", "/health/", "links_in"),
        ("changed", "/sport/derby", "/sport/derby", "/sport/", "links_in"),
        ("changed", "/sport/final", "/sport/old-final", "/sport/", "links_in"),
        ("edited", "/health/skin", "/health/old-skin", "/health/", None),
        ("edited", "/legal", "/legal", "/", None),
        ("moved", "/health/skin", "/health/old-skin", "/health/", None),
        ("moved", "/sport/final", "/sport/old-final", "/sport/", None),
        ("re-parented", "/archive/report", "/archive/report", "/", None),
        ("removed", None, "/older", "/", None),
        ("unknown", None, "/archive/closed", "/", None),
    ]),
    ("redirect-map", {}, "old_url new_url evidence", [
        ("/archive/closed", None, "unknown"),
        ("/health/old-skin", "/health/skin", "similar text"),
        ("/older", "/sport/derby", "redirect"),
        ("/sport/old-final", "/sport/final", "same text"),
    ]),
    ("centers", {}, "url children pages parent", [
        ("/", 7, 17, None), ("/sport/", 6, 7, "/"), ("/health/", 3, 4, "/"), ("/shop/", 0, 1, "/"),
    ]),
    ("link-profile", {"url": "/links"}, "downward upward horizontal crosswise outward frame", [
        (3, 0, 3, 0, 1, 0),
    ]),
    ("logical-tree", {"url": "/shop/"}, "url parent", [("/shop/", "/")]),
]  # fmt: skip


def answer(site, name, columns, **parameters):
    rows = query(name, site=site, parameters=parameters)
    return [
        tuple(
            row[c].replace(BASE, "") if isinstance(row[c], str) else row[c] for c in columns.split()
        )
        for row in rows
    ]


@pytest.mark.parametrize(
    ("name", "parameters", "columns", "rows"), ANSWERS, ids=[a[0] for a in ANSWERS]
)
def test_a_query_finds_what_was_put_there(club, name, parameters, columns, rows):
    assert answer(club, name, columns, **parameters) == rows


def test_about_gives_subjects_and_terms(club):
    about = {url: rest for url, *rest in answer(club, "about", "url domain terms")}
    assert (about["/sport/"][0], about["/health/"][0]) == ("sport", "medicine")
    assert "football team" in about["/sport/"][1]


def test_languages_finds_missing_translations_and_return_links(club):
    rows = answer(club, "languages", "url problem language translation")
    assert [row for row in rows if row[0] == "/sport/cup"] == [
        ("/sport/cup", "translation not indexable", "fr", "/sport/derby")
    ]
    assert [row for row in rows if row[0] == "/shop/"] == [("/shop/", "no translation", "fr", None)]
    assert len(rows) == 15  # every indexable page


@pytest.fixture(scope="module")
def tangle(publish):
    """The faults of trails, canonicals and translations that the club does not have."""
    noindex = '<meta name="robots" content="noindex">'
    home, hen, egg = ("Home", "/"), ("Hen", "/hen"), ("Egg", "/egg")
    abroad = {"fr": "/fr", "de": "/gone", "it": "/secret", "es": "/moved", "x-default": "/"}
    pages = {
        "/": page("Home", head=alternates(en="/", **abroad)),
        "/fr": page("Accueil", head=alternates(FR="/fr", en="/")).replace('"en">', '"fr">', 1),
        "/hen": page("Hen", trail=(egg,), head=noindex),
        "/egg": page("Egg", trail=(hen,), head=noindex + canonical("/")),
        "/a": page("A", trail=(home, ("Moved", "/moved")), head=canonical("/hen")),
        "/b": page("B", head=canonical("/a")),
        "/c": page("C", head=canonical("/secret")),
        "/d": page("D", head=canonical("/moved")),
    }
    records = [
        Miss(f"{BASE}/gone", State.FAILED, "Not Found", 404),
        Miss(f"{BASE}/secret", State.BLOCKED, "robots.txt"),
        Redirect(f"{BASE}/moved", f"{BASE}/gone", 301),
        *(Listed(BASE + path) for path in ("/", "/fr", "/gone", "/secret")),
    ]
    return publish(f"tangle-{uuid.uuid4().hex[:8]}", capture_of(pages, *records)).site


def test_breadcrumbs_finds_cycles_and_crumbs_that_redirect_to_nothing(tangle):
    rows = [row for row in answer(tangle, "breadcrumbs", "problem url") if row[0] != "missing"]
    assert rows in ([("cyclic", path), ("dead", "/moved")] for path in ("/hen", "/egg"))


def test_indexing_finds_each_fault_of_a_canonical_and_a_sitemap(tangle):
    assert answer(tangle, "indexing", "problem url canonical") == [
        ("blocked, but in the sitemap", "/secret", None),
        ("failed, but in the sitemap", "/gone", None),
        ("its canonical has another", "/b", "/a"),
        ("its canonical is blocked", "/c", "/secret"),
        ("its canonical is noindex", "/a", "/hen"),
        ("its canonical is redirected", "/d", "/moved"),
        ("noindex, but has a canonical", "/egg", "/"),
    ]


def test_languages_finds_translations_that_lead_nowhere(tangle):
    rows = answer(tangle, "languages", "url problem language")
    assert [row for row in rows if row[0] in ("/", "/fr")] == [
        ("/", "translation redirected", "es"),
        ("/", "translation failed", "de"),
        ("/", "translation blocked", "it"),
        *(("/fr", "no translation", language) for language in ("de", "es", "it")),
    ]


def test_a_packed_query_has_the_same_columns_and_rows_and_counts_past_its_limit(club, store):
    named = named_query("duplicates")
    columns, rows = store.table(named.cypher, {"site": club})
    assert columns == named.columns
    assert store.query(named.packed(3), {"site": club}) == [{"total": 7, "rows": rows[:3]}]


def test_doubtful_lists_the_parents_that_no_correction_settles(publish):
    name = f"doubtful-{uuid.uuid4().hex[:8]}"
    capture = sketch("/ -> /a /b", "/a -> /x /y", "/b -> /x /y")
    publish(name, capture, "parent /a /\nparent /b /\nparent /y /b")
    [(url, *candidates)] = answer(name, "doubtful", "url parent runner_up", confidence=0.99)
    assert url == "/x"
    assert set(candidates) < {"/", "/a", "/b"}


def test_queries_compare_two_sites(club, publish):
    host, name = f"http://{uuid.uuid4().hex}.test", f"{club}-old"
    builder = CaptureBuilder()
    for path, markup in {
        "/": page("Front", "Welcome", [(f"{BASE}/sport/", "Our club"), ("/mugs", "Mugs")], menu=""),
        "/mugs": page("Shop", "Only mugs", menu=""),
    }.items():
        builder.add(parse_page(Response(host + path, markup.encode(), "text/html"), ParseOptions()))
    origin = Origin("crawl", f"{host}/", f"{host}/", Scope(f"{host}/"), "2020-01-01T00:00:00Z")
    publish(name, builder.finish(origin))

    assert answer(club, "redirect-map", "old_url new_url", old_site=name) == [
        (f"{host}/", "/"),
        (f"{host}/mugs", "/shop/"),
    ]
    rows = [r for r in query("collection", parameters={"domain": "sport"}) if club in r["site"]]
    assert sorted((row["site"], row["taken_at"][:7], club in row["links_to"]) for row in rows) == [
        (club, "2024-01", False),
        (club, "2024-05", False),
        (name, "2020-01", True),
    ]
    assert [row["site"] for row in rows] == [club, club, name]


def test_headers_declare_exactly_the_parameters_in_use():
    for named in (*named_queries(), *named_queries("pictures")):
        code = re.sub(r"(?m)^\s*//.*", "", named.cypher)
        used = set(re.findall(r"\$(\w+)", code))
        assert used in ({p.name for p in named.parameters}, {"comparison"}), named.name


def test_no_query_scans_other_sites_pages():
    """Left to its statistics, the planner may start anywhere. A hint binds it at every size."""
    for named in (*named_queries(), *named_queries("pictures")):
        starts = re.findall(r"\((\w*:\w+) \{(?:site|url):", named.cypher)
        across_sites = ("collection", "changes", "redirect-map", "site-links")
        assert starts or named.name in across_sites, named.name
        assert re.findall(r"USING INDEX (\w+:\w+)", named.cypher) == starts, named.name
