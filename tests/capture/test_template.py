"""The whole site's say in each page's main text."""

import pytest

from sketch import BASE, capture_of

GRAINS = ["Rye", "Oats", "Spelt", "Millet", "Barley", "Maize"]


def story(grain):
    return (
        f"{grain} is sown in the lower fields, where the ground stays wet until the end of May. "
        f"The mill grinds {grain.lower()} once a week, and sells it at the gate."
    )


def page(title, inner):
    menu = "".join(f"<li><a href=/{grain}>{grain}</a>" for grain in GRAINS)
    return f"<title>{title}</title><nav><ul>{menu}</ul></nav><main><h1>{title}</h1>{inner}</main>"


def texts(pages):
    capture = capture_of({"/": page("Mill", "<p>Welcome to the mill.")} | pages)
    return {p.url.removeprefix(BASE): capture.texts[n] for n, p in enumerate(capture.pages)}


@pytest.mark.parametrize(
    "around",
    [
        "<p class=note>The mill is closed on Mondays, and in the first week of January.</p>",
        "<p class=path><a href=/>Home</a> &gt; <a href=/grains>Grains</a> &gt; {grain}</p>",
        "<p class=meta>Posted by miller{n} on 1{n} May 2021</p>",
        "<p class=info>1{n}7 views</p>",
        "<p class=info>来源：本站 浏览次数：1{n}7</p>",
    ],
)
def test_what_the_template_adds_is_dropped_though_it_varies(around):
    found = texts(
        {
            f"/{grain}": page(grain, around.format(grain=grain, n=n) + f"<p>{story(grain)}")
            for n, grain in enumerate(GRAINS)
        }
    )
    assert [found[f"/{grain}"] for grain in GRAINS] == [f"{g}\n{story(g)}" for g in GRAINS]


def test_a_post_keeps_its_text_though_listings_show_it_whole():
    whole = "".join(f"<h2><a href=/{g}>{g}</a></h2><p>{story(g)}</p>" for g in GRAINS)
    listings = {f"/{name}/": page(name, whole) for name in ("news", "2021", "may", "miller")}
    found = texts(listings | {f"/{g}": page(g, f"<p>{story(g)}") for g in GRAINS})
    assert [found[f"/{grain}"] for grain in GRAINS] == [f"{g}\n{story(g)}" for g in GRAINS]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<table><tr><th>Origin<td>Kent<tr><th>Weight<td>{n} kg</table>",
            "Origin\tKent\nWeight\t{n} kg",
        ),
        ("<dl><dt>Origin<dd>Kent<dt>Weight<dd>{n} kg</dl>", "Origin\nKent\nWeight\n{n} kg"),
        ("<h2>Storing</h2><p>It keeps for {n} months.", "Storing\nIt keeps for {n} months."),
        ("<pre>mill --start</pre>", "mill --start"),
    ],
)
def test_labels_and_code_stay_though_they_repeat(markup, text):
    found = texts(
        {
            f"/{grain}": page(grain, f"<p>{story(grain)}</p>{markup.format(n=n)}")
            for n, grain in enumerate(GRAINS)
        }
    )
    assert found["/Spelt"] == f"Spelt\n{story('Spelt')}\n{text.format(n=2)}"


def test_variants_of_a_product_keep_the_description_that_they_share():
    sacks = {f"/rye-{n}": page(f"Rye, {n} kg", f"<p>{story('Rye')}") for n in range(1, 5)}
    found = texts(sacks | {f"/{g}": page(g, f"<p>{story(g)}") for g in GRAINS[1:4]})
    assert found["/rye-2"] == f"Rye, 2 kg\n{story('Rye')}"


def test_a_heading_that_names_the_site_gives_way_to_the_page_s_own():
    def thread(name):
        top = "<h1>The millers' board</h1><h2>Ask anything about flour</h2>"
        return f"<title>The millers' board: {name}</title>{top}<h3>{name}</h3><p>{story(name)}"

    capture = capture_of({f"/{g}": thread(f"Sowing {g}") for g in GRAINS})
    assert capture.pages[0].headline == "Sowing Barley"
    assert capture.texts[0] == f"Sowing Barley\n{story('Sowing Barley')}"


def test_a_section_s_name_above_the_headline_is_dropped():
    def filed(number):
        inner = page(f"Sack {number}", f"<p>{story(f'Sack {number}')}")
        return inner.replace("<h1>", f"<p>{GRAINS[number % 4]}</p><h1>")

    assert texts({f"/{n}": filed(n) for n in range(12)})["/1"] == f"Sack 1\n{story('Sack 1')}"


def test_the_order_of_arrival_changes_no_text():
    pages = {
        f"/{g}": page(g, f"<p>{story(g)}<p class=note>Ask at the gate for a sample.")
        for g in GRAINS
    }
    assert texts(pages) == texts(dict(reversed(pages.items())))
