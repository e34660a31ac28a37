import json

import pytest

from sitegrove_loaders.parse.trails import best_trail
from sketch import BASE, html, page_of

KITCHEN = [("Home", f"{BASE}/"), ("Kitchen", f"{BASE}/kitchen"), ("Kettle", None)]
STEPS = [
    {"position": 1, "name": "Home", "item": "/"},
    {"position": 2, "name": "Kitchen", "item": "/kitchen"},
    {"position": 3, "name": "Kettle"},
]


def script(data):
    text = data if isinstance(data, str) else json.dumps(data)
    return f'<script type="application/ld+json">{text}</script>'


def listing(*steps):
    return {"@type": "BreadcrumbList", "itemListElement": list(steps)}


def trails_of(markup):
    return page_of(html("Kettle", body=markup), "/kettle").head.trails


@pytest.mark.parametrize(
    "data",
    [
        listing(*STEPS),
        {"@graph": [{"@type": "WebSite"}, listing(STEPS[2], STEPS[0], STEPS[1])]},
        [{"@type": "WebPage", "breadcrumb": listing(*STEPS)}],
        listing(
            STEPS[0], {"position": "2", "item": {"@id": "/kitchen", "name": "Kitchen"}}, STEPS[2]
        ),
        [
            listing(STEPS[0], {"position": 2, "item": {"@id": "#k"}}, STEPS[2]),
            {"@id": "#k", "name": "<b>Kitchen</b>", "url": "/kitchen"},
        ],
        f"//<![CDATA[\n{json.dumps(listing(*STEPS))};\n//]]>",
    ],
)
def test_json_ld_is_read_in_each_spelling(data):
    trail = best_trail(trails_of(script(data)))
    assert (trail.source, list(trail.crumbs)) == ("json-ld", KITCHEN)


@pytest.mark.parametrize(
    ("source", "markup"),
    [
        (
            "microdata",
            """<ol itemscope itemtype="https://schema.org/BreadcrumbList">
            <li itemprop="itemListElement"><a itemprop="item" href="/kitchen">
              <span itemprop="name">Kitchen</span></a><meta itemprop="position" content="2">
            <li itemprop="itemListElement"><a itemprop="item" href="/">
              <meta itemprop="name" content="Home"></a><meta itemprop="position" content="1">
            <li itemprop="itemListElement">Kettle<meta itemprop="position" content="3"></ol>""",
        ),
        (
            "rdfa",
            """<p vocab="https://schema.org/" typeof="BreadcrumbList">
            <span typeof="ListItem"><a property="item" href="/">Home</a></span>
            <span typeof="ListItem"><a property="item" href="/kitchen">Kitchen</a></span>
            <span typeof="ListItem"><span property="name">Kettle</span></span></p>""",
        ),
        (
            "rdfa",
            """<span typeof="v:Breadcrumb"><a property="v:title" href="/">Home</a></span>
            <span typeof="v:Breadcrumb"><a property="v:title" href="/kitchen">Kitchen</a></span>
            <span typeof="v:Breadcrumb"><b property="v:title">Kettle</b></span>"""
            * 2,
        ),
    ],
)
def test_attributes_declare_a_trail(source, markup):
    trail = best_trail(trails_of(markup))
    assert (trail.source, list(trail.crumbs)) == (source, KITCHEN)


def test_two_lists_stay_two_trails():
    sale = listing({"name": "Sale", "item": "/sale"}, {"name": "Kettle"})
    trails = trails_of(script([listing(*STEPS), sale]))
    assert [[crumb.name for crumb in trail.crumbs] for trail in trails] == [
        ["Home", "Kitchen", "Kettle"],
        ["Sale", "Kettle"],
    ]


@pytest.mark.parametrize(
    "broken",
    [
        '{"@type": "BreadcrumbList", "name": "5" kettle",}',
        '["BreadcrumbList", ' + "[" * 100_000,
        {"@type": "BreadcrumbList"},
        listing(None, 7, {"name": ["x"], "item": 3, "position": {}}),
    ],
    ids=["quote", "deep", "empty", "types"],
)
def test_a_broken_script_does_not_hide_the_next(broken):
    trails = trails_of(script(broken) + script(listing(*STEPS)))
    assert [list(trail.crumbs) for trail in trails] == [KITCHEN]


def test_half_a_surrogate_pair_is_dropped_from_a_name():
    (trail,) = trails_of(script(listing(STEPS[0], {"position": 2, "name": "Tea\ud83d"})))
    assert trail.crumbs[1].name == "Tea"


def test_a_list_numbered_from_its_end_is_turned_round():
    steps = [("Pots", "/kitchen/pots/"), ("Kitchen", "/kitchen/"), ("Home", "/")]
    (trail,) = trails_of(script(listing(*({"name": n, "item": url} for n, url in steps))))
    assert [crumb.name for crumb in trail.crumbs] == ["Home", "Kitchen", "Pots"]


def test_positions_are_sorted_as_numbers():
    steps = [{"position": str(n), "name": f"Step {n}"} for n in (10, 9, 100)]
    [trail] = trails_of(script(listing(*steps)))
    assert [crumb.name for crumb in trail.crumbs] == ["Step 9", "Step 10", "Step 100"]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Pots &amp;amp; pans", "Pots & pans"),
        ("Q&A for R&D&copy", "Q&A for R&D&copy"),
        ("Map<K, V> and Set<T>", "Map<K, V> and Set<T>"),
        ("The <dialog> element", "The <dialog> element"),
        ("&lt;em&gt;Sale&lt;/em&gt;", "Sale"),
        ("<i class='icon'></i> <b>Hot</b><br/>pots", "Hot pots"),
    ],
)
def test_a_declared_name_loses_its_markup_and_keeps_its_text(written, name):
    steps = [{"name": "Home", "item": "/"}, {"name": written, "item": "/a"}]
    data = json.dumps({"@type": "BreadcrumbList", "itemListElement": steps})
    [trail] = page_of(f'<script type="application/ld+json">{data}</script>').head.trails
    assert trail.crumbs[1].name == name
