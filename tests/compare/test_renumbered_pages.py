"""A page's number differs from one snapshot to the next, and that is no change."""

from exports.planted import planted
from sitegrove.compare.changes import compare
from sketch import html


def test_a_page_that_sorts_first_gives_no_other_a_new_parent():
    pages = {path: html(f"Page {path}") for path in ("/", "/news/", "/news/story")}
    changes = compare(planted(pages), planted(pages | {"/about": html("About")}))
    assert (changes.added, changes.reparented) == ((1,), ())
