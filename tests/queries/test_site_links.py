"""Links between stored sites, as relationships from Site to Site."""

import uuid

import pytest

from sitegrove.api.query import query
from sitegrove.ogm import Site, repository
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.parse.page import parse_page
from sitegrove_loaders.records import Origin, ParseOptions, Response, Scope
from sketch import html


@pytest.fixture
def tag():
    return f"t{uuid.uuid4().hex[:8]}"


@pytest.fixture
def put(publish, tag):
    """Stores a site of one page, at an address with TAG in it."""

    def store(name, root, *links, year=2024):
        root, builder = root.replace("TAG", tag), CaptureBuilder()
        body = html(name, *links).replace("TAG", tag).encode()
        builder.add(parse_page(Response(root, body, "text/html"), ParseOptions()))
        origin = Origin("crawl", root, root, Scope(root), f"{year}-01-01T00:00:00Z")
        publish(f"{tag}-{name}", builder.finish(origin))

    return store


def ties(tag):
    rows = query("site-links", site=f"{tag}-shop")
    return [(row["source"][10:], row["target"][10:], row["links"]) for row in rows]


def test_ties_follow_the_current_snapshots_in_any_order_of_storing(put, tag, store):
    into_shop = ["http://shop.TAG.test/de", "https://www.shop.TAG.test/de/kettle"]
    put("blog", "http://blog.TAG.test/", *into_shop, "http://shop.TAG.test/design")
    put("shop", "https://www.shop.TAG.test/de/", "http://www.blog.TAG.test/post")
    assert ties(tag) == [("blog", "shop", 2), ("shop", "blog", 1)]
    blog = repository().get(Site, f"{tag}-blog")
    assert [site.name for site in blog.links_to] == [f"{tag}-shop"]
    rows = query("collection", site=f"{tag}-shop")
    assert [row["links_to"] for row in rows] == [[f"{tag}-shop"], [f"{tag}-blog"]]

    put("blog", "http://blog.TAG.test/", into_shop[0], year=2020)
    assert ties(tag) == [("blog", "shop", 2), ("shop", "blog", 1)]
    put("blog", "http://blog.TAG.test/", year=2025)
    assert ties(tag) == [("shop", "blog", 1)]
    store.delete(f"{tag}-blog")
    assert ties(tag) == []
    put("blog", "http://blog.TAG.test/")
    assert ties(tag) == [("shop", "blog", 1)]
