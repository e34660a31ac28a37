"""What analysts see of a stored site."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from sitegrove.store import links, model
from sitegrove.store.labels import LABELS, OMITTED, ROLE_LABELS, SUBSITE_ROOT
from sitegrove.store.recipe import CorrectionNode
from sketch import BASE
from store.graphs import dump
from store.sample import AWKWARD, load

MANUAL = Path(__file__).parents[2] / "docs" / "graph.md"
PRIVATE = {"key", "entry", "serial", "rank"}


@pytest.fixture
def ask(store, stored):
    def rows(cypher):
        _, found = store.table(cypher, {"site": stored.site})
        short = [[v.removeprefix(BASE) if isinstance(v, str) else v for v in row] for row in found]
        return sorted(map(tuple, short), key=repr)

    return rows


def test_links_keep_their_kind_count_and_marks(ask):
    assert ask(
        """MATCH (a:Page {site: $site})-[l:LINKS_TO|NAV_TO]->(b) WHERE NOT b:Host
        RETURN a.url, b.url, type(l), l.kind, l.count, l.nofollow, l.via"""
    ) == [
        ("/", "/gone", "LINKS_TO", "HORIZONTAL", 1, None, None),
        ("/", "/news/", "LINKS_TO", "DOWNWARD", 1, None, None),
        ("/", "/sport/", "LINKS_TO", "DOWNWARD", 1, None, None),
        ("/news/", "/", "NAV_TO", "UPWARD", 1, None, None),
        ("/news/", "/news/2", "LINKS_TO", "HORIZONTAL", 1, None, None),
        ("/news/", "/news/story", "LINKS_TO", "HORIZONTAL", 1, None, None),
        ("/news/2", "/", "NAV_TO", "UPWARD", 1, None, "/start"),
        ("/news/story", "/", "NAV_TO", "UPWARD", 2, None, None),
        ("/news/story", "/sport/cup", "LINKS_TO", "CROSSWISE", 1, None, "/old"),
        ("/sport/", "/gone", "LINKS_TO", "UPWARD", 1, True, None),
        ("/sport/", "/sport/cup", "LINKS_TO", "HORIZONTAL", 1, None, None),
    ]


def test_links_keep_their_anchor_and_position(ask):
    assert ask(
        """MATCH (:Page {site: $site, title: 'Sport'})-[l:LINKS_TO]->()
        RETURN l.anchor, l.position"""
    ) == [("/sport/cup", "content"), ("Gone", "content")]


def test_a_page_counts_its_links_by_kind(ask):
    found = ask("MATCH (p:Page {site: $site, title: 'Home'}) RETURN p.link_counts")
    assert found == [([2, 0, 1, 0, 3, 0],)]


def test_links_to_one_host_share_a_relationship(ask):
    assert ask(
        """MATCH (:Page {title: 'Home'})-[l]->(h:Host {site: $site})
        RETURN h.name, l.count, l.urls, l.counts"""
    ) == [("other.test", 3, ["http://other.test/a", "http://other.test/b"], [1, 2])]


def test_each_redirect_hop_is_a_relationship(ask):
    assert ask(
        """MATCH (a:Resource {site: $site})-[r:REDIRECTS_TO]->(b)
        RETURN a.url, a.status, coalesce(b.url, r.url)"""
    ) == [
        ("/away", 301, "http://third.test/x"),
        ("/old", 301, "/older"),
        ("/older", 302, "/sport/cup"),
        ("/start", 301, "/"),
    ]


def test_a_page_has_its_three_parents_and_the_reasons(ask):
    assert ask(
        """MATCH (p:Page {site: $site, title: 'Story'})-[c:CHILD_OF]->(parent)
        RETURN parent.url, p.folder_parent, p.trail_parent, c.runner_up, c.confidence, c.evidence"""
    ) == [("/news/", "/news/", "/news/", "/news/2", 0.7, ["listed", "folder"])]


def test_pages_have_their_place_and_subject(ask):
    assert ask(
        """MATCH (s:Section)<-[:IN_SECTION]-(p:Page {site: $site})-[:IN_DIRECTORY]->(d:Directory)
        RETURN p.url, s.path, d.pages, p.click_depth, p.subtree_pages, p.domain, p.subsite"""
    ) == [
        ("/", "", 7, 0, 7, None, None),
        ("/lost", "", 7, None, 1, None, None),
        ("/news/", "News", 3, 1, 3, "politics", None),
        ("/news/2", "News", 3, 2, 1, "politics", None),
        ("/news/story", "News", 3, 2, 1, "politics", None),
        ("/sport/", "Sport", 2, 1, 2, "sport", "/sport/"),
        ("/sport/cup", "Sport", 2, 2, 1, "sport", "/sport/"),
    ]


def test_a_canonical_address_is_spelled_as_its_page_is(ask):
    found = ask("MATCH (p:Page {site: $site, noindex: true}) RETURN p.url, p.canonical")
    assert found == [("/sport/cup", "/sport/")]


def test_topics_have_super_pages_and_overruled_parents(ask):
    assert ask(
        "MATCH (t:Topic {site: $site})-[r]->(x) RETURN t.name, type(r), coalesce(x.name, x.url)"
    ) == [
        ("Home", "SHOWN_ON", "/"),
        ("Local", "OVERRULED", "Home"),
        ("Local", "PART_OF", "News"),
        ("News", "PART_OF", "Home"),
        ("News", "SHOWN_ON", "/news/"),
        ("News", "SHOWN_ON", "/news/2"),
    ]


def test_only_the_current_snapshot_has_colour_labels(ask, stored):
    assert ask(
        """UNWIND ['Center', 'Index', 'Reference', 'SubSiteRoot'] AS label
        MATCH (x:Center|Index|Reference|SubSiteRoot {site: $site}) WHERE label IN labels(x)
        RETURN label, x.url, x:Section, x.snapshot"""
    ) == [
        ("Center", "/", False, stored.id),
        ("Center", "/news/", False, stored.id),
        ("Center", "/sport/", False, stored.id),
        ("Index", "/news/2", False, stored.id),
        ("Reference", "/lost", False, stored.id),
        ("SubSiteRoot", "/sport/", False, stored.id),
        ("SubSiteRoot", "/sport/", True, stored.id),
    ]


def test_cypher_in_names_and_titles_stays_text(store, site_name):
    name = f"{site_name} 体育 {AWKWARD}"
    load(store, name)
    found = "MATCH (p:Page:Reference {site: $site}) RETURN p.title AS title"
    assert store.query(found, {"site": name}) == [{"title": AWKWARD}]


def test_the_manual_lists_exactly_what_is_stored(store, stored):
    text = MANUAL.read_text(encoding="utf-8").partition("## The graph model")[2].split("\n## ")[0]
    documented, names = defaultdict(set), []
    for line in text.splitlines():
        if line.startswith(("| `", "| |")):
            first, second = (re.findall(r"`(\w+)`", cell) for cell in line.split("|")[1:3])
            for name in (names := first or names):
                documented[name].update(second)

    found = defaultdict(set)
    found["Site"].add("pending")
    found["LINKS_TO_SITE"].update(["links", "pages"])  # tests/queries has sites that link
    found["Correction"].update(["site", *CorrectionNode.__struct_fields__])
    found["Correction"].remove("imported")
    for type_ in links.TYPES.values():
        found[type_].update(links.PROPERTIES)
    for table in (*model.FACTS, *model.RESULTS):
        label = "Snapshot" if table.block is None else LABELS[table.block]
        found[label].update(name for line in table.properties for name in line.names)
        for line in table.relationships:
            found[line.type].update(line.names)
    # What the sample shows beside the table is the store's own bookkeeping.
    graph, bare = dump(store, stored.site), {*ROLE_LABELS.values(), SUBSITE_ROOT, OMITTED}
    for labels, properties in graph["nodes"]:
        assert "Sitegrove" in labels
        for label in set(labels) - bare:
            placed = set() if label == "Snapshot" else {"site", "snapshot"}
            if not label.startswith(("Sitegrove", "Past")):
                found[label] |= set(properties) - PRIVATE - placed
    for _, type_, _, properties in graph["relationships"]:
        found[type_].update(properties)
    public = {label: {n for n in names if n[0] != "_"} for label, names in found.items()}
    documented["Site"].remove("recipe")  # the sample has none
    assert public | {label: set() for label in bare} == documented
    past = {f"Past{label}" for label in (*LABELS.values(), OMITTED)}
    assert set(re.findall(r"`(Past[A-Z]\w+)`", text)) == past
