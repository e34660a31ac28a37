"""Suggested links and changes to the structure."""

from random import Random

import pytest

from audit.garden import NOINDEX, page, prose
from sitegrove.advice.suggestions import find_suggestions
from sitegrove.analysis.run import analyze_capture
from sitegrove.results import Snapshot
from sitegrove.settings import Settings
from sketch import BASE, capture_of


def words(subject, count=14):
    """A vocabulary that no other subject shares."""
    random = Random(subject)
    return " ".join("".join(random.choices("bdfgklmnprtaeiou", k=7)) for _ in range(count))


def snapshot_of(capture, corrections):
    return Snapshot("site", "id", capture, analyze_capture(capture, Settings(), corrections))


@pytest.fixture(scope="module")
def manual():
    def saying(title, sentence, **options):
        return page(title, f"{prose(title, 6, words(title))} {sentence}", **options)

    pages = {
        "/drip": saying("Drip irrigation", "Drip irrigation saves water on every bed."),
        "/secret": saying("Worm composting", "Worm composting is for members.", head=NOINDEX),
        "/beans": saying("Beans", "They do best with drip irrigation and worm composting."),
        "/peas": saying("Peas", 'Lay <a href="/drip">drip irrigation</a> along the rows in May.'),
        "/kale": saying("Kale", 'We spoke of it at length in <a href="/beans">this thread</a>.'),
        "/leeks": saying("Leeks", "I opened this thread to ask how deep they should be set."),
        **{f"/other{n}": saying(f"Other {'abcdef'[n]}", "") for n in range(6)},
    }
    capture = capture_of(pages | {"/": page("Front", "", pages)})
    return snapshot_of(capture, "parent /* /\nrole /* content\nrole / center")


def test_words_that_name_a_page_become_its_link(manual):
    links = find_suggestions(manual).links
    best = links[0]
    assert (best.source, best.target) == (f"{BASE}/beans", f"{BASE}/drip")
    assert (best.anchor, best.reason[:34]) == (
        "drip irrigation",
        "These words are the target's name.",
    )
    assert "They do best with drip irrigation and worm" in best.context
    pairs = {(link.source, link.target) for link in links}
    assert (f"{BASE}/peas", f"{BASE}/drip") not in pairs
    assert not [pair for pair in pairs if f"{BASE}/secret" in pair or pair[0] == pair[1]]


def test_words_that_only_point_at_a_page_do_not_name_it(manual):
    assert "this thread" not in {link.anchor for link in find_suggestions(manual).links}


def test_links_to_one_page(manual):
    found = find_suggestions(manual, manual.capture.find(f"{BASE}/drip"))
    assert {(link.source, link.target) for link in found.links} == {
        (f"{BASE}/beans", f"{BASE}/drip")
    }


def test_a_site_without_text_has_no_suggestions():
    found = find_suggestions(snapshot_of(capture_of({"/": "<html><body></body></html>"}), ""))
    assert (found.links, found.structure) == ((), ())


def test_the_structure_s_suggestions_are_corrections_that_settle_them():
    subjects = {
        "fruit": ["fruit"] * 9 + ["ponds"],
        "ponds": ["ponds"] * 10,
        "lawns": ["lawns"] * 10,
        "turf": ["lawns"] * 8,
        "blog": ["Roses"] * 35 + ["Tulips"] * 35 + ["Orchids"] * 35,
    }
    pages, lines = {}, ["role /* content", "role / center"]
    for section, about in subjects.items():
        items = {f"/{section}/{n}": subject for n, subject in enumerate(about)}
        for path, subject in items.items():
            own = words(path, 6)
            pages[path] = page(f"{subject} {own[:7]}", prose(path, 8, f"{words(subject)} {own}"))
        pages[f"/{section}/"] = page(section.title(), "", items)
        lines += [f"role /{section}/ center"]
    pages["/turf/page/2/"] = page("Turf", "", ["/turf/"])  # it must stay with its first page
    capture = capture_of(pages | {"/": page("Front", "", [f"/{name}/" for name in subjects])})
    changes = find_suggestions(snapshot_of(capture, "\n".join(lines))).structure
    assert [(change.kind, len(change.urls)) for change in changes] == [
        ("merge", 9),
        ("move", 1),
        *[("subsection", 35)] * 3,
    ]
    assert changes[1].corrections == (f"parent {BASE}/fruit/9 {BASE}/ponds/",)

    lines += [line for change in changes for line in change.corrections]
    tried = snapshot_of(capture, "\n".join(lines))
    assert tried.analysis.problems == ()
    sizes = {section.title: section.pages for section in tried.analysis.sections.sections}
    assert [sizes[name] for name in ("Ponds", "Lawns", "Roses", "Tulips")] == [12, 21, 35, 35]
    assert find_suggestions(tried).structure == ()
