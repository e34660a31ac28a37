"""At 100,000 pages the report draws little at a time, and still drops nothing."""

from dataclasses import replace

import numpy as np
import pytest

from audits import audit_of, no_rows
from sitegrove.analysis.metrics import measure
from sitegrove.analysis.run import analyze_capture
from sitegrove.analysis.sections import find_sections
from sitegrove.output.report import render_report
from sitegrove.output.report.findings import MAX_ROWS, findings_data
from sitegrove.output.report.site import site_data
from sitegrove.output.report.trees import trail_tree
from sitegrove.results import Snapshot
from sitegrove.results.structure import LogicalTree, Role
from sitegrove.settings import Settings
from sitegrove_loaders.capture.facts import LINK, PageFacts
from sitegrove_loaders.records import Crumb, Head, Trail
from sketch import BASE, sketch

PAGES, CROWD, CHAIN, MENU = 100_000, 50_000, 10_000, 8
MOST_ELEMENTS = 3000


def small_snapshot(*lines):
    capture = sketch(*lines)
    return Snapshot("small", "0", capture, analyze_capture(capture, Settings(tree="folders")))


def large_snapshot():
    """Page 1 has a crowd of children, the last pages are one chain, and the rest are a bush."""
    small, numbers = small_snapshot("/ -> /a"), np.arange(PAGES, dtype=np.int32)
    parent = np.maximum(numbers - CROWD, 0) // 20
    parent[parent > 0] += CROWD
    parent[2 : CROWD + 1] = 1
    parent[-CHAIN:] = numbers[-CHAIN:] - 1
    parent[0] = -1
    links = np.zeros(PAGES - 1 + PAGES * MENU, LINK)
    links["source"] = np.concatenate([parent[1:], numbers.repeat(MENU)])
    links["target"] = np.concatenate([numbers[1:], np.tile(numbers[:MENU], PAGES)])
    links["template"][PAGES - 1 :] = True
    capture = replace(
        small.capture,
        pages=tuple(PageFacts(f"{BASE}/{n:06}", Head(f"Page {n:06}")) for n in range(PAGES)),
        links=links[np.argsort(links["source"], kind="stable")],
    )
    nowhere, zeros = np.full(PAGES, -1), np.zeros(PAGES, np.int32)
    tree = LogicalTree(parent, zeros + 0.9, nowhere, ((),) * PAGES, zeros > 0)
    centers = np.bincount(parent[1:], minlength=PAGES) > 0
    roles = tuple(Role.CENTER if center else Role.CONTENT for center in centers)
    sections, subjects = find_sections(capture, tree, roles, {}), small.analysis.subjects
    scores = np.random.default_rng(0).random((PAGES, len(subjects.domains)), np.float32)
    analysis = replace(
        small.analysis,
        trails=(None,) * PAGES,
        page_tree=replace(small.analysis.page_tree, directory=zeros),
        tree=tree,
        roles=roles,
        sections=sections,
        metrics=measure(capture, tree),
        subjects=replace(
            subjects,
            **dict.fromkeys(["own", "merged", "accumulated"], scores),
            section_scores=scores[: len(sections.sections)],
            weight=zeros + 1.0,
            terms=((),) * len(sections.sections),
        ),
    )
    return Snapshot("large", "0", capture, analysis)


@pytest.fixture(scope="module")
def reader(read_report, tmp_path_factory):
    snapshot = large_snapshot()
    audit = audit_of("orphan", snapshot.capture.addresses)
    data = site_data(snapshot, []) | findings_data("large", audit, no_rows)
    file = tmp_path_factory.mktemp("report") / "large.html"
    file.write_bytes(render_report("large", data).encode())
    with read_report(file) as reader:
        yield reader


def test_the_file_fits_in_an_email(reader):
    assert reader.file.stat().st_size < 10_000_000


@pytest.mark.parametrize(
    "route", ["summary?page=0", "tree", "tree?by=folder", "sections", "flows?links=all&cell=0"]
)
def test_a_view_draws_only_a_part(reader, route):
    page = reader.open(route)
    if route.startswith("tree"):
        page.wait_for_selector(".slice")
        assert reader.texts(".twig")[0] == "Page 000000 100,000"
    if route.startswith("flows"):
        assert reader.texts(".notice")[0].startswith("These are the first 20,000 of ")
    assert page.locator("body *").count() < MOST_ELEMENTS


def test_a_crowded_branch_folds_and_its_last_page_can_be_reached(reader):
    page = reader.open("tree?at=1&colour=depth")
    assert reader.texts(".rest") == ["Show more (49,949 left)"]
    page.locator(".rest").click()
    assert reader.texts(".rest") == ["Show more (49,749 left)"]
    page.get_by_role("searchbox").fill("050000")
    page.locator(".results a").click()
    assert reader.texts("[aria-selected=true] .label") == ["Page 050000"]


def test_the_end_of_a_deep_chain_opens(reader):
    page = reader.open(f"tree?page={PAGES - 1}")
    assert reader.texts("[aria-selected=true]") == ["Page 099999"]
    assert reader.texts(".route a")[-2:] == ["Page 099998", "Page 099999"]
    assert page.locator("body *").count() < MOST_ELEMENTS


def test_a_long_finding_is_cut_and_says_how_to_get_the_rest(reader):
    page = reader.open("findings?query=orphan")
    assert reader.texts("#query-orphan") == ["Orphan 100,000"]
    assert reader.texts(".notice code") == ["sitegrove audit large --json"]
    page.get_by_role("button", name="Next").click()
    assert reader.texts(".pager [role=status]") == [f"26 to 50 of {MAX_ROWS:,} rows"]


def test_trails_that_name_each_other_still_have_a_place():
    snapshot = small_snapshot("/ -> /a /b")
    a, b = (Trail((Crumb(name, f"{BASE}/{name}"),), "visible") for name in "ab")
    analysis = replace(snapshot.analysis, trails=(None, b, a))
    parent, labels = trail_tree(replace(snapshot, analysis=analysis))
    assert parent.tolist() == [-1, 4, 4, 0, 0]
    assert labels[1] == "Trails that run in a loop"
