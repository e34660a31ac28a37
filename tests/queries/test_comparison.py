"""`diff` on stored snapshots, and the two queries that give its rows."""

import csv

import pytest

from sitegrove.api.audit import audit
from sitegrove.api.diff import diff
from sitegrove.api.query import query
from sketch import BASE

pytestmark = pytest.mark.filterwarnings("ignore:.* is partial")


@pytest.fixture(scope="module")
def compared(club, tmp_path_factory):
    """What `diff` returns, and the rows of its redirect map."""
    path = tmp_path_factory.mktemp("diff") / "map.csv"
    found = diff(club, redirects=path)
    with path.open(encoding="utf-8-sig") as file:
        return found, list(csv.DictReader(file))


def test_the_changes_query_has_the_rows_of_diff(club, compared, cli):
    found, rows = compared[0], query("changes", site=club)
    assert {"removed", "edited", "moved", "changed"} < {row["change"] for row in rows}
    for kind in ("added", "removed", "unknown", "edited", "moved", "re-parented", "unlinked"):
        listed = [row["url"] or row["old_url"] for row in rows if row["change"] == kind]
        assert sorted(listed) == sorted(row["url"] for row in found[kind.replace("-", "")])

    def fields(rows):
        return {(row["url"], row["field"]): (row["old"], row["new"]) for row in rows}

    parents = {
        (row["url"], "parent"): (row["old_parent"], row["parent"])
        for row in rows
        if row["change"] == "re-parented"
    }
    assert fields(row for row in rows if row["field"]) | parents == fields(found["changed"])
    assert query(cli("query", "changes", "--site", club, "--show").stdout) == rows


def test_the_redirect_map_query_has_the_rows_of_the_file(club, compared):
    rows = [
        {column: "" if value is None else str(value) for column, value in row.items()}
        for row in query("redirect-map", site=club)
    ]
    assert rows and rows == sorted(compared[1], key=lambda row: row["old_url"])


def test_nothing_has_changed_since_a_date_after_the_current_snapshot(club):
    assert query("changes", site=club, parameters={"since": "2024-06"}) == []


def test_findings_come_with_the_later_audit_and_go_with_the_earlier(club, compared):
    def listed(found, change):
        rows = (row for row in found["findings"] if row["change"] == change)
        return {(row["finding"], url) for row in rows for url in row["urls"]}

    found = compared[0]
    now = {(row["finding"], url) for row in audit(club) for url in row["urls"]}
    assert ("trail-conflict", f"{BASE}/health/heart") in listed(found, "came") <= now
    assert now.isdisjoint(listed(found, "went"))
    backwards = diff(club, f"{club}@{found['old']['snapshot']}")
    assert listed(backwards, "went") == listed(found, "came")
