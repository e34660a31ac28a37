import random
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from exports.planted import planted
from sitegrove.compare.changes import compare
from sitegrove.output.changes import describe_changes, redirect_rows
from sitegrove.results import Snapshot
from sitegrove_loaders.records import Redirect, Scope
from sketch import BASE, html

PATHS = ["/", "/howto/", "/howto/a", "/howto/b", "/howto/c", "/news/", "/news/x", "/news/y", "/z"]
WORDS = [f"{a}{b}" for a in "bcdfgklmnp" for b in ("ar", "en", "is", "ot", "um")]


def prose(seed: str) -> str:
    return " ".join(random.Random(seed).choices(WORDS, k=60))


def site(moves=None, texts=None, titles=None, paths=PATHS, footer="2024", hidden=()):
    """Each page's title and text follow from its first path, wherever it has moved."""
    at = {path: (moves or {}).get(path, path) for path in paths}
    menu = [at[path] for path in paths if path not in hidden]
    return {
        at[path]: html(
            (titles or {}).get(path, f"Page {path}"),
            *menu,
            body=f"<p>{(texts or {}).get(path, prose(path))}</p><p>Copyright {footer}</p>",
        ).replace("<ul>", "<nav><ul>")
        for path in paths
    }


def changes(old: Snapshot, new: Snapshot) -> dict[str, object]:
    """The kinds of change that occur, with the paths of their pages."""
    described = describe_changes(old, new, compare(old, new))
    kinds = ("added", "removed", "edited", "moved", "reparented", "unlinked", "sections")
    return {
        k: [row["url"].removeprefix(BASE) for row in described[k]] for k in kinds if described[k]
    }


def redirects(old: Snapshot, new: Snapshot) -> dict[str, tuple[str | None, str]]:
    rows = redirect_rows(old, new, compare(old, new))
    return {
        r["old_url"].removeprefix(BASE): (
            r["new_url"] and r["new_url"].removeprefix(BASE),
            r["evidence"],
        )
        for r in rows
    }


def test_a_renamed_folder_a_new_footer_and_one_edit() -> None:
    moves = {path: path.replace("howto", "guides") for path in PATHS}
    old = planted(site())
    new = planted(site(moves, {"/z": prose("other")}, footer="by someone else"))
    assert changes(old, new) == {
        "moved": ["/guides/", "/guides/a", "/guides/b", "/guides/c"],
        "edited": ["/z"],
    }
    found = compare(old, new)
    assert found.renamed_folders == (("/howto/", "/guides/", 4),)
    assert (found.template_only, found.structural) == (8, True)


def test_each_kind_of_evidence_pairs_a_moved_page() -> None:
    moves = {
        "/howto/a": "/1",
        "/howto/b": "/2",
        "/howto/c": "/3",
        "/news/x": "/4",
        "/z": "/e/Z.php",
    }
    texts = {path: prose(f"new {path}") for path in ("/howto/a", "/news/x", "/z")}
    texts["/howto/c"] = prose("/howto/c") + " and a few more words"
    titles = {"/howto/a": "A", "/howto/c": "C", "/z": "Z"}
    pages = site(moves, texts, titles, [path for path in PATHS if path != "/news/y"])
    new = planted(pages, Redirect(f"{BASE}/howto/a", f"{BASE}/1", 301))
    assert redirects(planted(site()), new) == {
        "/howto/a": ("/1", "redirect"),
        "/howto/b": ("/2", "same text"),
        "/howto/c": ("/3", "similar text"),
        "/news/x": ("/4", "same title"),
        "/z": ("/e/Z.php", "same file name"),
        "/news/y": (None, "unmatched"),
    }


def test_a_rewritten_page_follows_its_folder() -> None:
    moves = {path: path.replace("howto", "guides") for path in PATHS}
    new = planted(site(moves, {"/howto/b": "All new."}, {"/howto/b": "New"}))
    assert redirects(planted(site()), new)["/howto/b"] == ("/guides/b", "renamed folder")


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
    assert redirects(old, new)["/news/x"] == ("/z", "redirect")


def test_a_page_gets_another_parent_or_loses_its_links() -> None:
    new = planted(site(hidden=["/z"]), parents={"/howto/c": "/news/"})
    assert changes(planted(site()), new) == {
        "reparented": ["/howto/c"],
        "unlinked": ["/z"],
        "sections": ["/howto/", "/news/"],
    }


def test_dates_of_building_and_the_site_name_are_no_edits() -> None:
    def built(day: int, name: str, price: int) -> Snapshot:
        texts = {p: f"{prose(p)}<p>Built {day} May 2024, 10:{n:02}" for n, p in enumerate(PATHS)}
        texts["/z"] += f"<p>Price {price}"
        pages = site(texts=texts).items()
        return planted({p: page.replace("</title>", f" | {name}</title>") for p, page in pages})

    old, new = built(1, "Shop", 5), built(2, "Store", 6)
    assert changes(old, new) == {"edited": ["/z"]}
    assert not compare(old, new).structural


def test_two_sites_are_compared_by_path() -> None:
    old, top = planted(site()), "https://staging.test/v2"
    pages = tuple(replace(p, url=p.url.replace(BASE, top)) for p in old.capture.pages)
    origin = replace(old.capture.origin, scope=Scope(f"{top}/"))
    new = replace(old, capture=replace(old.capture, pages=pages, origin=origin))
    assert changes(old, new) == {}
    assert redirects(old, new)["/news/x"] == (f"{top}/news/x", "same path")


@settings(max_examples=15)
@given(st.sets(st.sampled_from(PATHS[1:])), st.sets(st.sampled_from(PATHS[1:])), st.randoms())
def test_every_page_is_paired_once_or_added_or_removed(before, after, chance) -> None:
    moves = {path: f"/moved/{n}" for n, path in enumerate(sorted(after)) if chance.random() < 0.5}
    old, new = (
        planted(site(paths=["/", *sorted(before)])),
        planted(site(moves, paths=["/", *sorted(after)])),
    )
    found = compare(old, new)
    assert sorted([*found.removed, *(p.old for p in found.pairs)]) == [*range(len(before) + 1)]
    assert sorted([*found.added, *(p.new for p in found.pairs)]) == [*range(len(after) + 1)]
    assert len(found.pairs) == len(before & after) + 1
    assert changes(new, new) == {}
