"""Pages, fields, links, sections, topics and findings that changed."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from compare.sites import PATHS, changes, described, fields, prose, redirects, site
from exports.planted import planted
from sitegrove.compare.changes import compare
from sitegrove.results.audit import Audit, Finding
from sitegrove.results.topics import Forest, Topic
from sitegrove_loaders.records import Cause, Miss, Redirect, Scope, State
from sketch import BASE, html

NOINDEX = '<meta name="robots" content="noindex">'


def canonical(path):
    return f'<link rel="canonical" href="{path}">'


def gone(path, status=404):
    return Miss(BASE + path, State.FAILED, f"HTTP {status}", status)


def without(pages, *paths):
    return {path: page for path, page in pages.items() if path not in paths}


def test_a_renamed_folder_a_new_footer_and_one_edit() -> None:
    moves = {path: path.replace("howto", "guides") for path in PATHS}
    old = planted(site(heads={"/howto/a": canonical("/howto/a")}))
    heads = {"/howto/a": canonical("/guides/a")}
    new = planted(site(moves, {"/z": prose("other")}, footer="by someone else", heads=heads))
    assert changes(old, new) == {
        "moved": ["/guides/", "/guides/a", "/guides/b", "/guides/c"],
        "edited": ["/z"],
    }
    found = compare(old, new)
    assert found.renamed_folders == (("/howto/", "/guides/", 4),)
    assert (found.template_only, found.failures, found.fields) == (8, ["moved"], ())


def test_pages_and_sections_come_and_go() -> None:
    paths = [*PATHS[:5], "/howto/d", "/z", "/shop/", "/shop/tea"]
    old = planted(site())
    new = planted(site(paths=paths), Redirect(f"{BASE}/news/x", f"{BASE}/z", 301))
    found = changes(old, new)
    assert found["added"] == ["/howto/d", "/shop/", "/shop/tea"]
    assert found["removed"] == ["/news/", "/news/x", "/news/y"]
    assert [(s.change, s.before, s.after) for s in compare(old, new).sections] == [
        ("vanished", 3, 0),
        ("added", 0, 2),
        ("grew", 4, 5),
    ]
    assert described(old, new)["removed"][1]["reason"] == f"redirects to {BASE}/z"


def test_a_page_gets_another_parent_or_loses_its_links() -> None:
    old, new = planted(site()), planted(site(hidden=["/z"]), parents={"/howto/c": "/news/"})
    assert changes(old, new) == {
        "reparented": ["/howto/c"],
        "unlinked": ["/z"],
        "sections": ["/howto/", "/news/"],
    }
    assert fields(old, new) == [
        ("/z", "click_depth", 1, None),
        ("/z", "links_in", 8, 0),
        ("/howto/c", "parent", "/howto/", "/news/"),
    ]


def test_a_doubtful_parent_that_flips_without_a_cause_is_no_change() -> None:
    new = planted(site(), parents={"/howto/c": "/news/"})
    new.analysis.tree.confidence[:] = 0.4
    assert changes(planted(site()), new) == {}


def test_a_page_that_sorts_first_changes_no_other() -> None:
    old, new = planted(site()), planted(site(paths=[*PATHS, "/about"]))
    assert (changes(old, new), fields(old, new)) == ({"added": ["/about"]}, [])


def test_what_a_page_tells_search_engines_is_given_before_and_after() -> None:
    french = "Le moulin est ouvert tous les jours, et nous vendons la farine dans notre boutique. "
    english = "The mill is open every day of the week, and we sell the flour in our own shop. "
    heads = {"/howto/a": NOINDEX, "/howto/b": canonical("/"), "/howto/c": canonical("/howto/c")}
    heads["/news/x"] = '<meta name="description" content="All about x">'
    old = planted(site(texts={"/z": english * 3}, titles={"/news/y": "Rye"}))
    new = planted(site(texts={"/z": french * 3}, titles={"/news/y": "Oats"}, heads=heads))
    assert fields(old, new) == [
        ("/howto/b", "canonical", None, "/"),
        ("/howto/a", "indexable", True, False),
        ("/howto/b", "indexable", True, False),
        ("/z", "language", "en", "fr"),
        ("/howto/c", "canonical", None, "/howto/c"),
        ("/news/x", "description", None, "All about x"),
        ("/news/y", "title", "Rye", "Oats"),
    ]
    assert compare(old, new).failures == ["indexable", "canonical", "language"]
    assert compare(new, old).failures == ["language"]


def test_only_links_that_did_not_fail_before_are_newly_broken() -> None:
    text = prose("/z") + ' <a href="/lost">Lost</a>'
    old = planted(site(texts={"/z": text}), gone("/lost"))
    new = planted(without(site(texts={"/z": text}), "/news/x"), gone("/lost"), gone("/news/x", 410))
    [broken] = described(old, new)["newly_broken"]
    assert (broken["url"], broken["status"], len(broken["linked_from"])) == (
        f"{BASE}/news/x",
        410,
        8,
    )


def test_an_outage_leaves_pages_unknown_and_their_links_unjudged() -> None:
    pages = {"/": html("Home", "/a/", "/b"), "/a/": html("A", "/a/x", "/b", "/c")}
    pages |= {path: html(prose(path, 3)) for path in ("/a/x", "/b", "/c")}
    old, new = planted(pages), planted(without(pages, "/a/", "/a/x"), gone("/a/", 503))
    assert (changes(old, new), fields(old, new)) == ({"unknown": ["/a/", "/a/x"]}, [])
    assert compare(old, new).failures == ["unknown"]
    assert redirects(old, new) == dict.fromkeys(["/a/", "/a/x"], (None, "unknown"))


def test_a_fault_that_both_runs_met_hides_no_removal() -> None:
    texts, fault = {"/": prose("/") + ' <a href="/jobs">Jobs</a>'}, gone("/jobs", 500)
    old, new = (
        planted(site(texts=texts), fault),
        planted(site(None, texts, paths=PATHS[:-1]), fault),
    )
    assert new.capture.origin.partial
    assert (changes(old, new), described(old, new)["notes"]) == ({"removed": ["/z"]}, [])
    assert changes(planted(site()), new)["unknown"] == ["/z"]
    folder = replace(new.capture, origin=replace(new.capture.origin, kind="mirror"))
    assert changes(planted(site()), replace(new, capture=folder))["removed"] == ["/z"]
    capped = replace(new.capture, origin=replace(new.capture.origin, partial="--max-pages 8"))
    assert changes(old, replace(new, capture=capped)) == {"unknown": ["/z"]}


def test_topics_come_go_and_move() -> None:
    def with_topics(*topics):
        snapshot = planted(site())
        forest = Forest(
            tuple(Topic(n, u and BASE + u, -1, p, "menu") for n, u, p in topics), (), ()
        )
        return replace(snapshot, analysis=replace(snapshot.analysis, forest=forest))

    tops = ("Help", "/howto/", -1), ("News", "/news/", -1)
    old = with_topics(*tops, ("Baking", "/howto/a", 0), ("Events", None, 1))
    new = with_topics(*tops, ("Baking", "/howto/a", 1), ("Jobs", None, -1))
    assert [(t.change, t.topic.name, t.old_parent, t.parent) for t in compare(old, new).topics] == [
        ("moved", "Baking", "Help", "News"),
        ("vanished", "Events", "News", None),
        ("added", "Jobs", None, None),
    ]


def test_a_finding_follows_its_page_and_needs_both_snapshots_to_judge_it() -> None:
    def audit(unjudged=(), **kinds):
        findings = (
            Finding(kind, "error", "", "", "", "", 1, 0, None, tuple(BASE + p for p in paths), ())
            for kind, paths in kinds.items()
        )
        return Audit(tuple(findings), dict.fromkeys(unjudged, ""), {})

    old, new = planted(site()), planted(site({"/z": "/last"}))
    audits = audit(["orphan"], thin=["/z", "/news/x"]), audit(thin=["/last", "/"], orphan=["/last"])
    found = compare(old, new, audits)
    assert [(f.change, f.finding.finding, f.urls) for f in found.findings] == [
        ("came", "thin", (f"{BASE}/",)),
        ("went", "thin", (f"{BASE}/news/x",)),
    ]
    assert found.failures == ["moved", "findings"]


def test_hiding_a_page_settles_a_duplicate_but_no_notice() -> None:
    findings = tuple(
        Finding(kind, severity, "", "", "", "", 1, 0, None, (f"{BASE}/z",), ())
        for kind, severity in (("duplicate", "warning"), ("missing-heading", "notice"))
    )
    audits = Audit(findings, {}, {}), Audit((), {}, {})
    found = compare(planted(site()), planted(site(heads={"/z": NOINDEX})), audits)
    assert [(f.change, f.finding.finding) for f in found.findings] == [("went", "duplicate")]


def test_two_sites_are_compared_by_path() -> None:
    old, top = planted(site()), "https://staging.test/v2"
    pages = tuple(replace(p, url=p.url.replace(BASE, top)) for p in old.capture.pages)
    origin = replace(old.capture.origin, scope=Scope(f"{top}/"))
    new = replace(old, capture=replace(old.capture, pages=pages, origin=origin))
    assert changes(old, new) == {}
    assert redirects(old, new)["/news/x"] == (f"{top}/news/x", "same path")


def test_an_upgrade_changes_nothing_and_hides_no_harm() -> None:
    """The earlier reading had a copy, an error page, more text, and another language and tree."""
    extra = ["/z?print=1", "/oops"]
    texts = {path: f"{prose(path)}</p><p>{prose(f'sidebar {path}')}" for path in PATHS}
    heads = {"/news/y": canonical("/")}
    old = planted(site(texts=texts, paths=PATHS + extra, heads=heads), parents={"/z": "/news/"})
    pages = tuple(replace(page, language="en", unindexable="") for page in old.capture.pages)
    old = replace(old, capture=replace(old.capture, pages=pages, reading=0))

    def today(texts=None, **more):
        pages = without(site(texts=texts, paths=PATHS + extra, heads=heads | more), "/oops")
        soft = Miss(f"{BASE}/oops", State.FAILED, "not found", 200, Cause.NOT_FOUND)
        return planted(pages | {"/z?print=1": pages["/z"]}, soft)

    assert (changes(old, today()), fields(old, today())) == ({"unknown": ["/oops"]}, [])
    assert compare(old, today()).failures == []
    reworded = prose("/howto/a").replace(prose("/howto/a").split()[30], "twelve")
    harmed = today({"/howto/a": reworded}, **{"/news/x": NOINDEX})
    assert changes(old, harmed)["edited"] == ["/howto/a"]
    assert fields(old, harmed) == [("/news/x", "indexable", True, False)]


@settings(max_examples=8)
@given(st.sets(st.sampled_from(PATHS[1:])), st.sets(st.sampled_from(PATHS[1:])), st.randoms())
def test_every_page_is_paired_once_or_added_or_removed(before, after, chance) -> None:
    moves = {path: f"/moved/{n}" for n, path in enumerate(sorted(after)) if chance.random() < 0.5}
    old = planted(site(paths=["/", *sorted(before)]))
    new = planted(site(moves, paths=["/", *sorted(after)]))
    match = compare(old, new).match
    assert sorted([*match.removed, *match.became]) == [*range(len(before) + 1)]
    assert sorted([*match.added, *match.became.values()]) == [*range(len(after) + 1)]
    assert len(match.became) == len(before & after) + 1
    assert changes(new, new) == {}
    led = redirects(old, new)
    assert not led.keys() & {target for target, _ in led.values()}
