from hypothesis import given
from hypothesis import strategies as st

from sitegrove.analysis.run import analyze_capture
from sitegrove.analysis.trees import children_of, subtree
from sitegrove.settings import Settings
from sketch import BASE, parents_of, sketch

SITE = sketch("/ -> /a/ /b/", "/a/ -> /a/1 /a/2 /a/3", "/b/ -> /b/1 /b/2 /b/3")


def corrected(*lines):
    return analyze_capture(SITE, Settings(tree="folders"), "\n".join(lines))


def test_parents_roles_and_names_are_corrected():
    analysis = corrected(f"parent {BASE}/a/1 /b/", "role b/2 reference", "name /b/ Bees, and more")
    page = SITE.find(f"{BASE}/a/1")
    assert parents_of(SITE, analysis.tree.parent)["/a/1"] == "/b/"
    assert (analysis.tree.evidence[page], analysis.tree.confidence[page]) == (("corrected",), 1)
    assert analysis.roles[SITE.find(f"{BASE}/b/2")] == "reference"
    assert analysis.sections.path(analysis.sections.section[page]) == ["Bees, and more"]
    assert not analysis.problems


def test_a_new_parent_becomes_a_center_and_an_emptied_one_content():
    before, after = corrected().roles, corrected("parent /a/* /b/1").roles
    emptied, new_parent = (SITE.find(BASE + path) for path in ("/a/", "/b/1"))
    assert (before[emptied], before[new_parent]) == ("center", "content")
    assert (after[emptied], after[new_parent]) == ("content", "center")


def test_a_pattern_moves_many_pages_but_not_their_new_parent():
    parents = parents_of(SITE, corrected("parent /a/* /a/1", "parent /a/1 /").tree.parent)
    assert [parents[path] for path in ("/a/", "/a/1", "/a/2")] == ["/a/1", "/", "/a/1"]


def test_what_does_not_fit_is_reported_with_its_line():
    analysis = corrected("# ours", "parent /a/ /a/1", "", "role /gone index", "parent /b/1 /a/")
    first, second = analysis.problems
    assert "line 2" in first and "cycle" in first
    assert "line 4" in second and "/gone" in second
    assert parents_of(SITE, analysis.tree.parent)["/b/1"] == "/a/"


PATHS = st.sampled_from([*parents_of(SITE, [-1] * len(SITE.pages)), "/a/*", "*1"])


@given(st.lists(st.tuples(PATHS, PATHS), max_size=6))
def test_any_corrections_leave_one_tree(moves):
    tree = corrected(*(f"parent {page} {parent}" for page, parent in moves)).tree
    assert tree.parent[SITE.root] == -1
    assert len(subtree(children_of(tree.parent), SITE.root)) == len(SITE.pages)
