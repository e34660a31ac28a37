import pytest

from sketch import BASE, html, page_of

SIDE_BARS = {
    "caption": '<p class="caption">Guides</p><ul><li><a class="current" href="#">Rye</a></ul>',
    "label": '<ul><li><label>Guides</label><nav><ul><li><a href="./">Rye</a></ul></nav></ul>',
    "details": '<ul><li><details><summary>Guides</summary><ul><li><a href="/rye/">Rye</a></ul>',
    "part title": '<ol><li class="part-title">Guides<li><a href="/o/">Oats</a><li><a href="">x</a>'
    '<li><a href="/rye/">Rye</a></ol>',
    "switch": '<ul><li><a role="button" href="/rye/">Guides</a><ul><li><a href="/rye/">Rye</a>',
}


def path_in(body):
    steps = page_of(html("Rye", body=body), "/rye/").head.menu_path
    return [(name, url and url.removeprefix(BASE)) for name, url in steps]


@pytest.mark.parametrize("kind", SIDE_BARS)
def test_a_side_bar_names_the_group_above_the_page(kind):
    assert path_in(f"<nav>{SIDE_BARS[kind]}</nav>") == [("Guides", None), ("Rye", "/rye/")]


@pytest.mark.parametrize(
    "body",
    [
        '<nav><ul><li><a href="/grain/">Grain</a><ul><li><a href="/rye/">Rye</a></ul></ul></nav>',
        '<footer><nav><h3>Shop</h3><ul><li><a href="/rye/">Rye</a></ul></nav></footer>',
        '<h2>See also</h2><ul><li><a href="/rye/">Rye</a></ul>',
        '<nav><ul><li><span>Language</span><ul><li><a href="/rye/">English</a></ul></ul></nav>',
    ],
)
def test_linked_steps_footers_content_and_language_switches_make_no_group(body):
    assert path_in(body) == []
