"""Commands read the graph, and `reanalyze` writes only what differs in it."""

import shutil
import uuid
from pathlib import Path

import pytest

import sitegrove
from sitegrove.analysis import run
from sitegrove.output.outline import subsite_rows, tree_rows
from sitegrove.output.summary import summarize
from sitegrove.store import StoreError, database, reading
from sitegrove.store.patch import OvertakenError
from sketch import BASE
from store.graphs import dump, execute, lasting
from store.sample import CUP, HOME, SPORT, STORY, comparable, load, sample_analysis

PORTAL = Path(__file__).parents[2] / "examples" / "portal"
ALMANAC = "https://almanac.example/"

pytestmark = pytest.mark.filterwarnings("ignore:.* is partial")


def page(name, path, base=BASE):
    return f"({name}:Page {{site: $site, url: '{base}{path}'}})"


@pytest.fixture
def edit(store, site_name):
    """Run Cypher on a fresh copy of the sample."""
    load(store, site_name)
    return lambda cypher: execute(store, cypher, site=site_name)


@pytest.fixture(scope="module")
def portal(store):
    name = f"test-portal-{uuid.uuid4().hex[:8]}"
    sitegrove.analyze(PORTAL, site=name, base_url=ALMANAC)
    yield name
    store.delete(name)


@pytest.fixture
def correct(portal, tmp_path):
    def reanalyze(*lines):
        (file := tmp_path / "fixes.txt").write_text("\n".join(lines), encoding="utf-8")
        return sitegrove.reanalyze(portal, corrections=file)

    yield reanalyze
    sitegrove.reanalyze(portal, corrections="")


@pytest.mark.parametrize("target", ["Page", "Resource", "Host"])
def test_the_round_trip_fails_if_one_link_is_missing(store, site_name, edit, target):
    whole = store.read(site_name).capture.links
    [row] = edit(
        f"""MATCH {page("p", "/")}-[l:LINKS_TO]->(:{target}) WITH l, l.urls AS urls LIMIT 1
        DELETE l RETURN coalesce(size(urls), 1) AS lost"""
    )
    left = store.read(site_name).capture.links
    assert len(left) == len(whole) - row["lost"]
    assert set(left.tolist()) < set(whole.tolist())


def test_a_link_and_a_title_from_cypher_are_facts(store, site_name, edit):
    edit(f"MATCH {page('a', '/sport/cup')}, {page('b', '/')} CREATE (a)-[:LINKS_TO]->(b)")
    edit(f"MATCH {page('p', '/sport/cup')} SET p.title = 'Final', p.canonical = '{BASE}/news/'")
    capture = store.read(site_name).capture
    assert (CUP, HOME, 1, 1) in capture.links[["source", "target", "kind", "count"]].tolist()
    head = capture.pages[CUP].head
    assert (head.title, head.canonical) == ("Final", f"{BASE}/news/")


def test_a_parent_moved_in_cypher_is_the_parent_everywhere(store, site_name, edit, tmp_path):
    edit(
        f"""MATCH {page("p", "/news/story")}-[c:CHILD_OF]->(), {page("to", "/sport/")}
        DELETE c CREATE (p)-[:CHILD_OF]->(to)"""
    )
    assert store.read(site_name).analysis.tree.parent[STORY] == SPORT
    assert sitegrove.explain(site_name, "/news/story")["parent"] == f"{BASE}/sport/"
    rows = sitegrove.tree(site_name, pages=True)
    assert [row["parent"] for row in rows if row["url"].endswith("story")] == [f"{BASE}/sport/"]
    sitegrove.report(site_name, output=tmp_path / "report.html")


@pytest.mark.parametrize(
    ("cypher", "cause"),
    [
        (f"MATCH {page('p', '/news/')}-[c:CHILD_OF]->() DELETE c", "no tree"),
        (f"MATCH {page('a', '/')}, {page('b', '/lost')} CREATE (a)-[:CHILD_OF]->(b)", "no tree"),
        (f"MATCH {page('p', '/')} SET p.role = 'boss'", "`role`"),
        (f"MATCH {page('p', '/')} SET p.scores = 'high'", "`scores`"),
        ("MATCH (s:Section {site: $site, title: 'News'}) DETACH DELETE s", "section node"),
    ],
)
def test_an_impossible_result_is_named_and_then_mended(store, site_name, edit, cypher, cause):
    before = store.read(site_name)
    edit(cypher)
    with pytest.raises(StoreError, match=f"{cause}.*reanalyze"):
        store.read(site_name)
    store.revision(site_name).publish(sample_analysis())
    assert comparable(store.read(site_name)) == comparable(before)


def test_of_two_patches_at_once_the_second_is_refused(store, site_name, edit):
    first, second = store.revision(site_name), store.revision(site_name)
    first.publish(sample_analysis())
    with pytest.raises(OvertakenError, match="Run this again"):
        second.publish(sample_analysis())


def test_a_correction_repeats_no_slow_stage_and_writes_little(store, portal, correct, monkeypatch):
    written, start = [], database.start

    def noting(transaction, name, parameters):
        written.extend((name, row) for row in parameters.get("rows", ()))
        return start(transaction, name, parameters)

    monkeypatch.setattr(database, "start", noting)
    for owner, name in ((run, "infer"), (run, "score_pages"), (reading.Stored, "texts")):
        monkeypatch.delattr(owner, name)
    [before] = store.snapshots(portal)
    sitegrove.reanalyze(portal)
    assert written == []
    assert correct("parent kyoto.html rail-journeys.html")["snapshot"] == before.id
    made = sorted(row[2] for name, row in written if name == "write/relationships")
    assert made == ["CHILD_OF", "IN_SECTION", "IN_TOPIC"]
    assert sum(name == "write/properties" for name, _ in written) < 30


def test_what_an_analyst_added_stays_with_its_node(store, portal, correct):
    sport = "MATCH (s:Section {site: $site, title: 'Athletics'})-[:HEADED_BY]->(p)-[c:CHILD_OF]->()"
    execute(store, f"{sport} SET s:Mine, s.owner = 'Ada', c.ok = true, p.n = 1", site=portal)
    execute(store, f"{sport} CREATE (s)-[:ABOUT]->(:Mine {{site: $site}})", site=portal)
    correct("parent baking.html /", "parent sport.html food.html", "section /l* Ells")
    kept = f"{sport} RETURN s.depth, s:Mine, s.owner, c.ok, p.n, COUNT {{ (s)-[:ABOUT]->(:Mine) }}"
    assert store.table(kept, {"site": portal})[1] == [[3, True, "Ada", True, 1, 1]]
    execute(store, "MATCH (x:Mine&!Section {site: $site}) DETACH DELETE x", site=portal)


def test_a_patch_gives_what_a_fresh_load_gives(store, portal, correct, site_name, tmp_path):
    correct(
        "parent baking.html sport.html",
        "section /p* More > P",
        "name food.html Eating",
        "subject rail-journeys.html sport",
        "tag /k* far",
        "omit /l*",
    )
    copy = shutil.copytree(PORTAL, tmp_path / "portal")
    sitegrove.analyze(copy, site=site_name, base_url=ALMANAC, corrections=tmp_path / "fixes.txt")
    patched, fresh = store.read(portal), store.read(site_name)
    assert comparable(patched.analysis) == comparable(fresh.analysis)
    shape = """MATCH (x:Sitegrove {site: $site}) WHERE x.key > 0 AND NOT x:Mine
        RETURN x.url AS url, x.path AS path, x.name AS name, x.domain, x.tags, x.pages, x.subsite,
          COLLECT { UNWIND labels(x) AS label RETURN label ORDER BY label } AS labels,
          COUNT { (x)--() } ORDER BY labels, url, path, name"""
    rows = [store.table(shape, {"site": name})[1] for name in (portal, site_name)]
    assert [row for row in rows[1] if row[1] != "Sport > Athletics"] == [
        row for row in rows[0] if row[1] != "Sport > Athletics"
    ]

    assert sitegrove.tree(portal) == tree_rows(patched, None, pages=False)
    assert sitegrove.tree(portal, depth=1) == tree_rows(patched, 1, pages=False)
    assert sitegrove.subsites(portal) == subsite_rows(patched)
    assert "Eating" in [topic["name"] for topic in sitegrove.topics(portal)]
    assert sitegrove.explain(portal, "penalties.html")["path"][-2:] == ["More", "P"]
    assert sitegrove.explain(portal, "night-trains.html")["domain"] == "sport"
    tagged = "MATCH (p:Page {site: $site}) WHERE 'far' IN p.tags RETURN p.url"
    assert store.table(tagged, {"site": portal})[1] == [[f"{ALMANAC}kyoto.html"]]


def test_omitted_pages_keep_their_facts_and_come_back(store, portal, correct, site_name, tmp_path):
    links = "MATCH (:Page|OmittedPage {site: $site})-[l:LINKS_TO|NAV_TO]->() RETURN count(l)"
    before, linked = store.read(portal), store.table(links, {"site": portal})
    with pytest.warns(sitegrove.SitegroveWarning, match="line 2: the site needs its home page"):
        summary = correct("omit /l*", "omit /")
    assert (summary["pages"], summary["omitted"]) == (len(before.capture.pages) - 3, 3)
    assert summary["skipped"] == summarize(before)["skipped"]
    left = "MATCH (p:OmittedPage {site: $site}) RETURN p.role, p:Page, COUNT { (p)-[:CHILD_OF]-() }"
    assert store.table(left, {"site": portal})[1] == [[None, False, 0]] * 3
    assert store.table(links, {"site": portal}) == linked
    assert f"{ALMANAC}lisbon.html" not in str(sitegrove.search(portal, "Lisbon"))
    assert f"{ALMANAC}winter-markets.html" in str(sitegrove.search(portal, "winter markets"))

    sitegrove.backup(portal, tmp_path / "portal")
    sitegrove.restore(tmp_path / "portal", site=site_name)
    for name in (portal, site_name):
        sitegrove.reanalyze(name, corrections="")
        after = store.read(name)
        assert comparable((after.capture, after.analysis)) == comparable(
            (before.capture, before.analysis)
        )


def test_reanalysis_without_a_change_leaves_the_graph_as_it_is(store, portal):
    before = lasting(dump(store, portal))
    sitegrove.reanalyze(portal)
    assert lasting(dump(store, portal)) == before
