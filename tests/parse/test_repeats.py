from hypothesis import given, settings
from hypothesis import strategies as st

from sitegrove_loaders.parse import repeats
from sketch import BASE, page_of

MENU = "<ul><li><a href=a>A</a><ul><li><a href=?b>B</a></ul><li><a href=/c>C</a><li>Open daily</ul>"
PROSE = "The harbour wall was rebuilt after the storm, and the boats came back. "
SCRAPS = [
    *("<a href=x>X</a>", "<a href=y><img alt=Y></a>", "<a href=z hreflang=de>Z</a>", PROSE),
    *("<h2><a href=h>H</a></h2>", "<h3>Plain</h3>", "<a href=s><script>s</script></a>", "\x01"),
    *("<li class=active>", "<li>", "<ol><li><a href=o>O</a></ol>", "<nav>", "<main>", "<h1>"),
    *("<a href=open>", "Next: ", "<meta name=robots content=nofollow>", "<div class=box>"),
]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=3).map("".join)


def read_afresh(markup, path):
    repeats._repeat.cache_clear()
    return page_of(markup, path)


def test_a_repeated_menu_is_read_from_the_page_that_it_is_on():
    for folder in ("/1/", "/2/", "/3/"):
        page_of(MENU, folder)
    page = page_of(f"<h2><a href=/top>Top</a></h2>{MENU}", "/4/p")
    found = [(link.url.removeprefix(BASE), link.under, link.heading) for link in page.links]
    assert found == [("/top", -1, -1), ("/4/a", -1, 0), ("/4/p?b", 1, 0), ("/c", -1, 0)]
    assert page.lines == ("Open daily",)


@settings(max_examples=100)
@given(st.lists(scraps, min_size=4, max_size=4), st.lists(scraps, min_size=2, max_size=2))
def test_a_page_reads_the_same_whatever_was_read_before(items, openings):
    menu = f"<div><ul>{'<li>'.join(items)}</ul>{items[0]}{MENU}</div>"
    menu += f"<dl><a href=after>After</a></dl>{PROSE}"
    earlier, later = (opening + menu for opening in openings)
    expected = read_afresh(later, "/b/")
    repeats._repeat.cache_clear()
    for _ in range(3):
        page_of(earlier, "/a/")
    assert [page_of(later, "/b/") for _ in range(3)] == [expected] * 3


def test_a_link_that_acts_is_known_in_a_repeated_menu():
    acting = "<li><a href=/out data-method=DELETE>Out</a><li><a href=/c data-confirm=Sure>C</a>"
    menu = MENU.replace("<li>Open", f"{acting}<li>Open")
    assert {page_of(menu).signs.scripted for _ in range(4)} == {(f"{BASE}/out",)}
