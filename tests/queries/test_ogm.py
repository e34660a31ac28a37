"""The py2neo models, on the real server."""

import py2neo
import pytest

from sitegrove import ogm
from sitegrove.ogm import Host, Page, Resource, Section, Site, Topic, repository
from sitegrove.store.labels import LABELS
from sitegrove_loaders.errors import SitegroveError
from sketch import BASE


@pytest.fixture(scope="module")
def graph(neo4j):
    return repository()


def test_a_site_leads_to_its_snapshots(club, monkeypatch):
    monkeypatch.setattr(py2neo, "NEO4J_URI", "neo4j://unused")  # as if read from the variable
    site = repository().get(Site, club)
    assert [snapshot.pages for snapshot in site.current] == [17]
    assert sorted(snapshot.taken_at[:7] for snapshot in site.snapshots) == ["2024-01", "2024-05"]


def test_pages_sections_and_topics_lead_to_each_other(graph, club):
    page = Page.match(graph).where(site=club, url=f"{BASE}/health/heart").first()
    assert [parent.title for parent in page.parent] == ["Health"]
    assert sorted(source.title for source in page.linked_from) == ["Cup", "Health"]
    [section] = page.section
    assert (section.title, len(list(section.members))) == ("Health", 4)
    root = Section.match(graph).where(site=club, depth=0).first()
    assert sorted(child.title for child in root.children) == ["Health", "Shop", "Sport"]
    topic = Topic.match(graph).where(site=club, name="Sport").first()
    assert [parent.name for parent in topic.parent] == ["Club"]
    assert [listing.url for listing in topic.listing] == [f"{BASE}/sport/"]


def test_a_changed_model_is_not_saved(graph, club):
    page = Page.match(graph).where(site=club).first()
    page.title = "Changed"
    with pytest.raises(SitegroveError, match="never changes"):
        graph.save(page)


def test_a_page_has_its_text_scores_and_links(graph, club, store):
    stored, url = store.read(club), f"{BASE}/health/heart"
    number, page = stored.capture.find(url), Page.match(graph).where(site=club, url=url).first()
    assert page.text == stored.capture.texts[number] != ""
    assert page.scores == pytest.approx(stored.analysis.subjects.merged[number].tolist())
    assert page.children_property == len(page.children) == 0
    links = stored.capture.links[stored.capture.links["source"] == number]
    assert sorted(link["anchor"] for link in page.links) == sorted(
        stored.capture.anchors[anchor] for anchor in links["anchor"]
    )


def test_an_address_that_is_no_page_is_not_shown_as_one(graph, club):
    for end in (
        Resource.match(graph).where(site=club, status=404),
        Host.match(graph).where(site=club),
    ):
        source, *_ = end.first().linked_from
        assert end.first() in [*source.resources, *source.hosts]
        assert all(page.title for page in [*source.links_to, *source.navigates_to])


@pytest.mark.parametrize("label", [*LABELS.values(), "Snapshot"])
def test_a_model_has_each_public_property_of_its_label(store, graph, club, label):
    [[keys]] = store.table(
        f"MATCH (x:{label} {{site: $site}}) UNWIND keys(x) AS key RETURN collect(DISTINCT key)",
        {"site": club},
    )[1]
    public = {key for key in keys if key[0] != "_"} - {"key", "entry", "serial", "rank"}
    assert public <= set(dir(getattr(ogm, label)))
