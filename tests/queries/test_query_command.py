"""`sitegrove query`, its parameters and Search Console's export."""

import csv
import json
import uuid

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from club import earlier_pages
from sitegrove.api.query import query, query_frame
from sitegrove_cypher.library import literal, named_queries
from sitegrove_loaders.errors import SitegroveError, SitegroveWarning
from sketch import BASE, capture_of

EXPORT = f"""Top pages,Clicks,Impressions,CTR,Position
{BASE}/archive/lost,40,1000,4%,2
https://site.test/archive/lost?utm_source=x#top,"1,000",3000,33%,6
{BASE}/old,7,10,70%,1
{BASE}/forgotten,9,90,10%,8.5
https://elsewhere.test/,5,50,10%,3
"""


def test_any_cypher_gets_the_site_and_typed_parameters(cli, club):
    cypher = "MATCH (p:Page {site: $site}) RETURN count(p) + $more AS n, $word AS word"
    run = cli("query", cypher, "--site", club, "--param", "more=2", "--param", "word=a=b", "--json")
    assert json.loads(run.stdout) == [{"n": 19, "word": "a=b"}]


def test_a_longer_name_is_not_taken_for_the_site_parameter(club, publish):
    publish(other := f"test-{uuid.uuid4().hex}", capture_of(earlier_pages()))
    cypher = "MATCH (s:Site) WHERE s.name IN $sites RETURN count(s) AS n"
    assert query(cypher, parameters={"sites": [club, other]}) == [{"n": 2}]


def test_csv_keeps_a_title_from_becoming_a_formula(cli, club):
    rows = csv.DictReader(
        cli("query", "orphans", "--site", club, "--format", "csv").stdout.splitlines()
    )
    assert {row["url"]: row["title"] for row in rows}[f"{BASE}/archive/lost"] == "'=Lost <b>"


def test_the_list_needs_no_server(cli):
    rows = json.loads(cli("query", "--list", "--json", env={"NEO4J_URI": "nonsense"}).stdout)
    assert len(rows) == len(named_queries())
    assert {row["name"]: row["parameters"] for row in rows}["buried"] == ["depth", "search"]


def test_a_shown_query_runs_as_it_is(cli, club):
    shown = cli("query", "buried", "--site", club, "--param", "depth=2", "--show").stdout
    assert [row["title"] for row in query(shown)] == ["Final", "Replay"]


@given(
    st.text()
    | st.lists(st.text())
    | st.dictionaries(st.from_regex(r"[ -~]+", fullmatch=True), st.integers(0, 9))
)
@example('\\u0022 + 1 // "; `&#<\\')
@example({"a\\u0060: 1, b": 2, "`": 3})
def test_a_literal_is_read_back_unchanged(store, value):
    assert store.query(f"RETURN {literal(value)} AS value") == [{"value": value}]


@pytest.mark.parametrize(
    "typed", ["/sport/derby", "sport/derby", "site.test/sport/derby/", f"{BASE}/older#top"]
)
def test_a_page_is_found_as_people_name_it(club, typed):
    assert query("where", site=club, parameters={"url": typed})[0]["title"] == "Derby"


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("orfans", {}, "Did you mean orphans"),
        ("where", {}, "Add --param url="),
        (
            "where",
            {"url": "/sport/derbi"},
            f"no page '/sport/derbi'. Did you mean {BASE}/sport/derby",
        ),
        ("buried", {"deep": "2"}, "no parameter 'deep'. It has: site, depth"),
        ("buried", {"depth": "two"}, "depth takes a number"),
        ("doubtful", {"confidence": "nan"}, "confidence takes a number"),
        ("changes", {"since": "01/02/2024"}, "since takes a date"),
        ("changes", {"since": "2023-12-31"}, "no earlier snapshot from 2023-12-31"),
        ("redirect-map", {"old_site": "no such name at all"}, "There is no site"),
    ],
)
def test_a_mistake_is_named(club, name, parameters, message):
    with pytest.raises(SitegroveError, match=message):
        query(name, site=club, parameters=parameters)


def test_a_mistyped_site_gets_a_suggestion(cli, club):
    run = cli("query", "orphans", "--site", club[:-1], check=False)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (1, "", 1)
    assert f"Did you mean {club!r}" in run.stderr


def test_an_empty_frame_keeps_its_columns(club):
    assert query_frame("sections", site=club)["pages"].tolist() == [17, 4, 1, 7]
    empty = query_frame("buried", site=club, parameters={"depth": 9})
    assert (len(empty), list(empty.columns[:2])) == (0, ["url", "title"])


def test_search_console_ranks_orphans_and_adds_those_that_only_it_knows(club, tmp_path):
    export = tmp_path / "Pages.csv"
    export.write_text(EXPORT)
    with pytest.warns(SitegroveWarning, match="1 row of 5"):
        orphans = query("orphans", site=club, search_console=export)
        figures = query("RETURN $search AS all", site=club, search_console=export)[0]["all"]
    assert [(row["url"], row["problem"], row["clicks"]) for row in orphans[:2]] == [
        (f"{BASE}/archive/lost", "no links", 1040),
        (f"{BASE}/forgotten", "only in Search Console", 9),
    ]
    assert figures[f"{BASE}/archive/lost"]["position"] == 5
    assert figures[f"{BASE}/sport/derby"]["clicks"] == 7  # /old redirects there


def test_another_sites_export_is_refused(club, tmp_path):
    export = tmp_path / "Pages.csv"
    export.write_text("Top pages,Clicks\nhttps://elsewhere.test/,5\n")
    with pytest.raises(SitegroveError, match="No address in"):
        query("orphans", site=club, search_console=export)
