"""The summary that ends an analysis."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING

from sitegrove.cli.console import say
from sitegrove.cli.drawing import draw_tree, subject_of
from sitegrove_loaders.plurals import counted
from sitegrove_loaders.records import LINKS_UNCHECKED

if TYPE_CHECKING:
    from sitegrove.output.summary import Summary

_BRANCHES = 10
_EXAMPLES = 3
_SOURCES = {"crawl": "Crawl", "mirror": "Mirror", "warc": "Archive", "wacz": "Archive"}
_SKIPPED = {"blocked": "blocked", "not_fetched": "not fetched", "not_html": "not HTML"}


def print_summary(summary: Summary) -> None:
    name = shlex.quote(summary["site"])
    failures, subsites = summary["failures"], summary["subsites"]
    counts = [
        counted(summary["pages"], "page"),
        *([f"{len(failures):,} failed"] if failures else []),
    ]
    counts += [f"{n:,} {_SKIPPED[state]}" for state, n in summary["skipped"].items() if n]
    counts += [f"{summary['omitted']:,} left out by corrections"] * bool(summary["omitted"])
    state = f"PARTIAL, {summary['partial']}" if summary["partial"] else "complete"
    _lines("Site", f"{summary['site']}  {summary['root']}")
    _lines(_SOURCES.get(summary["source"], "Import"), f"{', '.join(counts)}: {state}")
    _lines(
        "Links",
        f"{summary['links']:,} between pages, "
        f"{summary['content_links']:,} of them outside the template",
    )
    _lines("Note", *summary["notes"])
    say()
    _draw_top(summary, name)
    say()
    _lines("Verdict", _verdict(summary))
    if subsites:
        shown = [
            f"{s['title']}: {s['domain']}, {counted(s['pages'], 'page')}"
            for s in subsites[:_BRANCHES]
        ]
        outside = counted(summary["outside_subsites"], "page")
        _lines("Sub-sites", *shown, f"{len(subsites)} in all, and {outside} outside them")
    _lines("Topics", f"{summary['topics']:,}: sitegrove topics {name}")
    failed = [f"{failure['url']} ({failure['reason']})" for failure in failures[:_EXAMPLES]]
    if len(failures) > _EXAMPLES:
        failed.append(f"{len(failures) - _EXAMPLES:,} more: sitegrove query broken --site {name}")
    _lines("Failed", *failed)
    if summary["source"] == "mirror":
        _lines("Unchecked", LINKS_UNCHECKED)
    if summary["doubtful"]:
        _lines(
            "Doubtful",
            f"{counted(summary['doubtful'], 'parent')}: sitegrove query doubtful --site {name}",
        )
    _lines("Report", f"sitegrove report {name}")
    _lines(
        "Browser", "  or  ".join(filter(None, (f"sitegrove browse {name}", summary["browser_url"])))
    )


def _lines(label: str, *lines: str) -> None:
    for n, line in enumerate(lines):
        say(f"{'' if n else label:<10}{line}")


def _draw_top(summary: Summary, name: str) -> None:
    rows = summary["tree"]
    if len(rows) > 2 * _BRANCHES:
        rows = [row for row in rows if row["depth"] <= 1]
    shown = rows if len(rows) <= 2 * _BRANCHES else rows[: _BRANCHES + 1]
    drawn: list[tuple[int, str, int | None, str]] = [
        (row["depth"], row["title"], row["pages"], subject_of(row)) for row in shown
    ]
    if len(shown) < len(rows):
        drawn.append((1, f"{len(rows) - len(shown):,} more", None, f"sitegrove tree {name}"))
    draw_tree(drawn)


def _verdict(summary: Summary) -> str:
    read = "" if summary["coverage"] is None else f", from {summary['coverage']:.0%} of the text"
    if summary["verdict"] == "unknown" or summary["ratio"] is None:
        return f"unknown: the domain model learns too little{read.removeprefix(',')}"
    subject = f"single, {summary['domain']}" if summary["domain"] else "mixed"
    return f"{subject} (the top domain scores {summary['ratio']:.1f} times the second{read})"
