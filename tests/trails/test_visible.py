import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitegrove_loaders.parse.trails import best_trail
from sketch import BASE, page_of

MENU = '<ul><li><a href="/">Home</a><li><a href="/a">Shop</a><li><a href="/b">Contact</a></ul>'
HOME, KITCHEN = '<a href="/">Home</a>', '<a href="/kitchen/">Kitchen</a>'
POTS = '<a href="/kitchen/pots/">Pots</a>'
NAMES = ["Home", "Kitchen", "Pots", "Copper kettle"]


def trail_of(markup, **options):
    page = (
        f"<meta charset=utf-8><title>Copper kettle</title><header>{MENU}</header>"
        f"<div>{markup}</div><h1>Copper kettle</h1><p>It boils water.</p>"
    )
    return best_trail(page_of(page, "/kitchen/pots/kettle", **options).head.trails)


def names_of(markup, **options):
    trail = trail_of(markup, **options)
    return trail and [crumb.name for crumb in trail.crumbs]


def joined(separator):
    return separator.join((HOME, KITCHEN, POTS, "Copper kettle"))


@pytest.mark.parametrize(
    "separator",
    [
        " &gt; ",
        "»",
        " / ",
        " -&gt; ",
        " - ",
        " | ",
        " :: ",
        "<span>›</span>",
        '<img src="arrow.gif">',
        '<i class="fa fa-angle-right"></i>',
        '<i class="material-icons">chevron_right</i>',
        "<svg><title>next</title></svg>",
    ],
)
def test_any_separator_makes_a_trail(separator):
    assert names_of(joined(separator)) == NAMES


@pytest.mark.parametrize(
    "markup",
    [
        f"<ol><li>{joined('<li>')}</ol>",
        f"<ul><li>{joined('<li class=divider>/<li>')}</ul>",
        f"<table><tr><td>{joined('<td>&gt;<td>')}</table>",
        f"<span>{joined(' » <span>')}",
        f"You are here: {joined(' &gt; ')}<br>Updated in May",
        f"<ol><li>{HOME}<li>{KITCHEN}<ul><li><a href=/x>Pans</a><li><a href=/y>Cups</a></ul>"
        f"<li>{POTS}<li>Copper kettle</ol>",
        f"<ol><li>{joined('<li>')}<li><a href=/source>View source</a></ol>",
        f'<a href="/in">Log in</a> | <a href="/up">Register</a> | {joined(" &gt; ")}',
    ],
    ids=["list", "dividers", "cells", "nested", "lead-in", "drop-down", "aside", "after a menu"],
)
def test_a_trail_is_cut_out_of_its_layout(markup):
    assert names_of(markup) == NAMES


def test_steps_without_a_link_are_kept():
    assert list(trail_of(f"Home &gt; {KITCHEN} &gt; Ware &gt; {POTS}").crumbs) == [
        ("Home", None),
        ("Kitchen", f"{BASE}/kitchen/"),
        ("Ware", None),
        ("Pots", f"{BASE}/kitchen/pots/"),
    ]


def test_a_chinese_lead_in_is_no_step():
    markup = '当前位置：<a href="/">首页</a>&gt;&gt;<a href="/1.htm">新闻</a>&gt;&gt;正文'
    assert names_of(markup) == ["首页", "新闻", "正文"]


def test_a_dash_in_the_last_name_does_not_split_it():
    assert names_of(f"{HOME} » {KITCHEN} » Kettle - 1/2 <b>litre</b>")[-1] == "Kettle - 1/2 litre"


def test_home_and_the_page_are_a_trail():
    assert names_of(f"{HOME} &gt; Copper kettle") == ["Home", "Copper kettle"]


@pytest.mark.parametrize(
    "markup",
    [
        "",
        f'{HOME} | <a href="/news">News</a> | <a href="/shop">Shop</a> | <a href="/c">Contact</a>',
        '<a href="?p=1">1</a> <a href="?p=2">2</a> <a href="?p=3">3</a> <a href="?p=2">Next »</a>',
        '« <a href="pan">Previous</a> | <a href="./">Up</a> | <a href="cup">Next</a> »',
        'Tags: <a href="/tag/tea">tea</a>, <a href="/tag/copper">copper</a>',
        '<a href="/kitchen/pots/">« Back to pots</a>',
        f"<p>Open {KITCHEN} &gt; {POTS} in the app and pick one of <a href=/x>these</a>.</p>",
        f'<ul><li class="menu-item">{HOME}<li class="menu-item"><a href="/team/">Team</a></ul>',
        f'<ul><li>{HOME}<li><a href="/about/">About ▾</a><li><a href="/work/">Work ▾</a></ul>',
        "".join(
            f'<article><p><a href="/{a}/">{a}</a> / <a href="/{a}/{b}">{b}</a></p></article>'
            for a, b in (("Garden", "Hoses"), ("Bath", "Towels"), ("Shed", "Nails"))
        ),
        f'<nav class="breadcrumb">{HOME}</nav>',
    ],
    ids=[
        *("menu", "bar", "pager", "neighbours", "tags", "back", "sentence"),
        *("short menu", "unfolding menu", "teasers", "home alone"),
    ],
)
def test_other_rows_of_links_are_no_trail(markup):
    assert names_of(markup) is None


@pytest.mark.parametrize("selector", [".x", ".x a, .x span", "//p[@class='x']"])
def test_a_selector_overrides_detection(selector):
    chosen = f'<p class="x"><b>You are here:</b> {POTS}, <span>Kettles</span></p>'
    trail = trail_of(f"<p>{joined(' » ')}</p>{chosen}", trail_selector=selector)
    assert (trail.source, [crumb.name for crumb in trail.crumbs]) == (
        "selector",
        ["Pots", "Kettles"],
    )


def test_a_page_that_the_selector_misses_has_no_trail():
    assert trail_of(joined(" » "), trail_selector="#none") is None


def test_a_page_keeps_few_candidates():
    rows = "".join(f"<p class=c{n}>{' » '.join([HOME, KITCHEN] * n)}</p>" for n in range(1, 50))
    trails = page_of(rows).head.trails
    assert 0 < len(trails) <= 4


PIECES = [
    *(HOME, KITCHEN, "<a href=#>", "<a href=''>»</a>", "<a>", "</a>", "<ol>", "<li>", "</ol>"),
    *("<div class=breadcrumb>", "</div>", "<h1>", "</h1>", "<br>", "<img alt=/>", "<i></i>"),
    *(" &gt; ", "/", "-", ":", " ", "\u200b", "\x85", "(2)", "word", "当前位置：", "丨", "<td>"),
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=16), st.sampled_from([None, "div, li", "html"]))
def test_any_markup_gives_well_formed_candidates(pieces, selector):
    markup = "<meta charset=utf-8>" + "".join(pieces)
    for trail in page_of(markup, trail_selector=selector).head.trails:
        assert trail.crumbs
        assert 0 < trail.score <= 1
        assert all(crumb.name == " ".join(crumb.name.split()) for crumb in trail.crumbs)
