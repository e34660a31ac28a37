import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitegrove.results.corrections import correction, read_corrections
from sitegrove_loaders.errors import SitegroveError


def fields(line):
    [read] = read_corrections(line)
    return read.verb, read.page, read.value


@pytest.mark.parametrize(
    "line",
    [
        "ROLE\t/a/\tCentre",
        "role,/a/,center,",
        '"role";"/a/";"center"',
        " Role: /a/  center",
        "role /a/ center #was index",
        "role;/a/;center;# was index",
        'role "/a/" "center"  # was index',
        f"role,{' ' * 200_000}/a/{' ' * 200_000}center",
    ],
    ids=range(8),
)
def test_lines_are_read_as_people_type_them(line):
    assert fields(line) == ("role", "/a/", "center")


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Dark flours  # was Rye", "Dark flours"),
        ("Dark flours\t#was Rye", "Dark flours"),
        ("C# for millers", "C# for millers"),
        ("Our #1 flour", "Our #1 flour"),
        ('"Sharps # and flats" # music', "Sharps # and flats"),
        ('"Best" flours', '"Best" flours'),
    ],
)
def test_a_comment_is_no_part_of_a_name(typed, name):
    assert fields(f"name /rye {typed}") == ("name", "/rye", name)


@pytest.mark.parametrize("line", ["omit /old/*", "omit,/old/*,", "OMIT\t/old/*\t# drafts"])
def test_omit_takes_no_value(line):
    assert fields(line) == ("omit", "/old/*", "")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\nparent /a/", "line 2: write `parent PAGE PARENT`"),
        ("omit /a/ /b/", "write `omit PAGE`"),
        ("section /a/ >", "write `section PAGE NAME`"),
        ("move /a/ /b/", "'move' is unknown"),
        ("/a/ /b/", "start with one of parent"),
        ("role /a/ hub", "'hub' is none of"),
        ("format 3", "Upgrade"),
    ],
)
def test_a_line_that_is_no_correction_is_refused(text, cause):
    with pytest.raises(SitegroveError, match=cause):
        read_corrections(text)


TEXT = st.text('a#" ,;\t/>', max_size=8)


@given(TEXT, TEXT)
def test_a_correction_is_read_back_from_its_line(page, value):
    made = correction(1, "name", f"/{page}", f"{value}x{value}")
    assert read_corrections(str(made)) == [made]
