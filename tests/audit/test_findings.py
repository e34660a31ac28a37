"""The audit of a stored site, as the command, the queries and the workbook show it."""

import json
import uuid
from dataclasses import replace

import openpyxl
import pytest
from typer.testing import CliRunner

import sitegrove
from audit.garden import CORRECTIONS, NOINDEX, TOOLS, garden, page, prose
from club import MEDICINE, SPORT
from club import page as club_page
from sitegrove.advice.findings import Stakes, make_finding
from sitegrove.analysis.run import analyze_capture
from sitegrove.api.audit import read_audit
from sitegrove.cli.program import app
from sitegrove.results.corrections import read_corrections
from sitegrove.settings import Settings
from sitegrove_cypher.finding_kinds import finding_kinds
from sitegrove_loaders.records import Miss, State
from sketch import BASE, capture_of

pytestmark = pytest.mark.filterwarnings("ignore:.* is partial")  # a page for members is refused
EXPECTED = {
    "broken-link": "/careers /gone /loop /soft",
    "canonical-conflict": "/to-gone /to-home",
    "empty-listing": "/seeds/",
    "hreflang-conflict": "/not-german /one-way /uk",
    "missing-title": "/untitled",
    "trail-conflict": "/bad-trail",
    "buried": "/step4",
    "duplicate": "/rake /rake-again",
    "duplicate-title": "/offer-1 /offer-2",
    "orphan": "/lost",
    "redirect-chain": "/hop1 /loop",
    "sitemap-conflict": "/hop2 /hose-hidden /hose-print",
    "duplicate-description": "/same-1 /same-2",
    "duplicate-heading": "/same-1 /same-2",
    "missing-description": " ".join(TOOLS),
    "missing-heading": "/headless",
    "missing-trail": "/headless",
    "redirected-link": "/hop2",
    "thin": "/short",
    "unanswered-link": "/members",
}


def paths(urls):
    return " ".join(sorted(url.removeprefix(BASE) for url in urls))


def publish(store, name, capture, corrections=""):
    analysis = analyze_capture(capture, Settings(), read_corrections(corrections))
    with store.draft(name, capture) as draft:
        return draft.publish(analysis)


@pytest.fixture(scope="module")
def site(store):
    name = f"test-garden-{uuid.uuid4().hex[:8]}"
    publish(store, name, garden(), CORRECTIONS)
    yield name
    store.delete(name)


@pytest.fixture(scope="module")
def findings(site):
    return {finding["finding"]: finding for finding in sitegrove.audit(site)}


def test_each_fault_is_found_and_nothing_else(findings):
    assert {kind: paths(finding["urls"]) for kind, finding in findings.items()} == EXPECTED


def test_the_gravest_and_most_harmful_come_first(findings):
    severities = [finding["severity"] for finding in findings.values()]
    assert severities == sorted(severities, key=["error", "warning", "notice"].index)
    first = next(iter(findings.values()))
    assert first["statement"] == "4 addresses fail, and 41 pages link there."
    assert (paths(first["rows"][0]["urls"]), first["rows"][0]["pages"]) == ("/careers", 41)


def test_a_fault_of_a_template_is_one_row(findings):
    [row] = findings["missing-description"]["rows"]
    assert (row["detail"], row["pages"]) == ("In the section Tools", 12)


def test_scattered_faults_are_joined_in_the_narrowest_section_that_has_ten():
    sections = ["A > B"] * 10 + ["A > C"] * 4 + ["A"] * 6 + ["D"] * 9 + [""] * 2
    by_url = {f"/{n}": section for n, section in enumerate(sections)}
    stakes = Stakes(dict.fromkeys(by_url, 0.001), by_url, indexable=1000)
    rows = [{"url": url, "problem": "no h1", "detail": ""} for url in by_url]
    found = make_finding(finding_kinds()[0], rows, stakes)
    assert {row.detail: row.pages for row in found.rows} == {
        "In the section A > B": 10,
        "In the section A": 10,
        "In various places": 11,
    }


def test_a_page_that_also_links_to_the_end_of_a_chain_still_links_to_the_chain(findings):
    assert [paths(row["linked_from"]) for row in findings["redirect-chain"]["rows"]] == ["/", "/"]


@pytest.mark.parametrize(
    ("query", "column", "values", "kind"),
    [
        ("broken", None, None, "broken-link"),
        ("buried", None, None, "buried"),
        ("orphans", None, None, "orphan"),
        ("duplicates", "same", ["text"], "duplicate"),
        ("duplicates", "same", ["title"], "duplicate-title"),
        ("breadcrumbs", "problem", ["missing"], "missing-trail"),
    ],
)
def test_a_named_query_agrees_with_its_finding(site, query, column, values, kind):
    rows = sitegrove.query(query, site=site)
    assert paths({r["url"] for r in rows if not column or r[column] in values}) == EXPECTED[kind]


def test_clicks_outrank_link_weight(site, tmp_path):
    export = tmp_path / "Pages.csv"
    export.write_text(f"Top pages,Clicks,Impressions,CTR,Position\n{BASE}/uk,70,900,1%,3\n")
    first = sitegrove.audit(site, search_console=export)[1]  # the footer's link is on /uk too
    assert (first["finding"], first["clicks"]) == ("hreflang-conflict", 70)
    assert paths(first["rows"][0]["urls"]) == "/uk"


def test_the_command_prints_advice_and_check_fails_on_errors(site, findings):
    printed = CliRunner().invoke(app, ["audit", site])
    assert printed.exit_code == 0
    assert printed.stdout.startswith("ERROR  Broken links  (broken-link)\n  4 addresses fail")
    assert findings["orphan"]["advice"] in printed.stdout
    checked = CliRunner().invoke(app, ["audit", site, "--json", "--check"])
    assert json.loads(checked.stdout) == list(findings.values())
    assert checked.exit_code == 3
    assert "The check fails on: broken-link" in checked.stderr


def test_the_workbook_has_the_same_rows(site, findings, tmp_path):
    sitegrove.audit(site, output=tmp_path / "audit.xlsx")
    book = openpyxl.load_workbook(tmp_path / "audit.xlsx")
    titles = [finding["title"] for finding in findings.values()]
    assert book.sheetnames == [
        *("Summary", *titles, "Suggested links", "Suggested structure", "Pages", "Other addresses")
    ]

    def rows(sheet):
        header, *values = book[sheet].values
        return [dict(zip(header, row, strict=True)) for row in values]

    for finding in findings.values():
        assert paths({row["url"] for row in rows(finding["title"])}) == paths(finding["urls"])
        assert finding["statement"] in {row[2] for row in book["Summary"].values}
    [pots] = (row for row in rows("Pages") if row["url"] == f"{BASE}/to-gone")
    shown = [pots[name] for name in ("status", "indexable", "canonical", "language", "links_in")]
    assert shown == [200, False, f"{BASE}/gone", "en", 1]
    [hop] = (row for row in rows("Other addresses") if row["url"] == f"{BASE}/hop1")
    assert (hop["status"], hop["leads_to"], hop["links_in"]) == (301, f"{BASE}/hop2", 1)

    [exported] = sitegrove.export(site, tmp_path / "pages.xlsx")
    names = openpyxl.load_workbook(exported, read_only=True).sheetnames
    assert (names[0], sorted(names)) == ("Pages", sorted(book.sheetnames))


def test_dismissals_hold_for_every_snapshot_and_earlier_ones_keep_their_faults(
    store, site_name, tmp_path
):
    earlier = publish(store, site_name, garden("2024-01-01T00:00:00Z"), CORRECTIONS)
    lines = "dismiss /careers broken-link\ndismiss /offer-1 duplicate-title\n"
    lines += "dismiss /tools/* missing-description\ndismiss /lost orfan\n"
    publish(store, site_name, garden(mended=True), CORRECTIONS)
    (tmp_path / "corrections.txt").write_text(CORRECTIONS + lines)
    sitegrove.reanalyze(site_name, corrections=tmp_path / "corrections.txt")
    with pytest.warns(sitegrove.SitegroveWarning, match="'orfan' is none of"):
        audits = read_audit(store, site_name, earlier.id), read_audit(store, site_name)
    then, now = ({f.finding: paths(f.urls) for f in audit.findings} for audit in audits)
    left = {
        k: v for k, v in EXPECTED.items() if k not in ("duplicate-title", "missing-description")
    }
    assert then == left | {"broken-link": "/gone /loop /soft"}
    assert now == left | {"broken-link": "/loop /soft"}
    assert audits[1].dismissed == 14


def test_what_a_source_cannot_show_is_not_called_sound(store, site_name):
    pages = {"/": page("Front", None, ["/unread"], head=NOINDEX), "/far": page("Far")}
    capture = capture_of(pages, kind="mirror")
    publish(store, site_name, replace(capture, origin=replace(capture.origin, partial="a cap")))
    audit = read_audit(store, site_name)
    assert [f.finding for f in audit.findings if f.severity != "notice"] == ["hidden-home"]
    assert {"broken-link", "orphan", "redirect-chain"} <= audit.unjudged.keys()


def test_a_multilingual_site_without_hreflang(store, site_name):
    french = "Le jardin {} demande beaucoup de soin pendant les longues semaines de la saison. "
    pages = {
        f"/fr/{name}": page(name, french.format(name) * 3).replace('"en"', '"fr"')
        for name in ("potager", "sauvage", "anglais")
    }
    english = {f"/{name}": page(name) for name in ("beds", "lawns", "paths", "walls")}
    home = page("Front", None, [*pages, *english])
    publish(store, site_name, capture_of({"/": home} | pages | english))
    [found] = (f for f in read_audit(store, site_name).findings if f.finding == "missing-hreflang")
    assert {BASE + path for path in pages} <= set(found.urls)


def test_a_translated_page_still_shares_its_title_with_a_namesake(store, site_name):
    french = "Le jardin demande beaucoup de soin pendant les longues semaines de la saison. "
    link = '<link rel="alternate" hreflang="{}" href="{}">'
    both = link.format("en", "/a") + link.format("fr", "/b")
    pages = {
        "/a": page("Rosa", head=both),
        "/b": page("Rosa", french * 3, head=both).replace('lang="en">', 'lang="fr">'),
        "/c": page("Rosa", prose("other")),
    }
    publish(store, site_name, capture_of({"/": page("Front", None, pages)} | pages))
    [found] = (f for f in read_audit(store, site_name).findings if f.finding == "duplicate-title")
    assert sorted(found.urls) == [f"{BASE}/a", f"{BASE}/c"]


def test_the_links_of_an_omitted_page_are_no_findings(store, site_name):
    pages = {"/": page("Front", None, ["/draft"]), "/draft": page("Draft", None, ["/gone"])}
    capture = capture_of(pages, Miss(f"{BASE}/gone", State.FAILED, "HTTP 404", 404))
    for lines, is_found in (("", True), ("omit /draft", False)):
        publish(store, site_name, capture, lines)
        kinds = [found.finding for found in read_audit(store, site_name).findings]
        assert ("broken-link" in kinds) == is_found


def test_only_a_section_with_one_subject_has_misplaced_pages(store, site_name):
    subjects = {
        "sport": [SPORT] * 7 + [MEDICINE],
        "health": [MEDICINE] * 8,
        "opinion": [SPORT] * 4 + [MEDICINE] * 2,
    }
    pages, lines = {}, "role /* content\nrole / center\n"
    for name, texts in subjects.items():
        items = {f"/{name}/{n}": text for n, text in enumerate(texts)}
        pages |= {path: club_page(path, text, menu="") for path, text in items.items()}
        pages[f"/{name}/"] = page(name.title(), "", items)
        lines += f"parent /{name}/* /{name}/\nparent /{name}/ /\nrole /{name}/ center\n"
    home = page("Front", "", [f"/{name}/" for name in subjects])
    publish(store, site_name, capture_of({"/": home} | pages), lines)
    [found] = (f for f in read_audit(store, site_name).findings if f.finding == "misplaced")
    assert paths(found.urls) == "/sport/7"


def test_the_suggest_command_prints_what_the_function_returns(site):
    printed = CliRunner().invoke(app, ["suggest", site, "--json"])
    assert json.loads(printed.stdout) == sitegrove.suggest(site)
    assert "Links to add: " in CliRunner().invoke(app, ["suggest", site, "--to", "/rake"]).stdout
    for to, message in (("/nowhere", "has no page"), ("/hose-hidden", "not indexable")):
        with pytest.raises(sitegrove.SitegroveError, match=message):
            sitegrove.suggest(site, to=to)


def test_every_kind_is_in_the_manual(request):
    manual = (request.config.rootpath / "docs" / "audit.md").read_text(encoding="utf-8")
    for kind in finding_kinds():
        assert f"| `{kind.name}` | {kind.severity} |" in manual
