"""Where each old address leads after a relaunch."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from compare.sites import PATHS, prose, redirects, short, site
from exports.planted import planted
from sitegrove.compare.likeness.channel import Channel
from sitegrove.compare.match import match_snapshots
from sitegrove.compare.redirects import redirect_map
from sitegrove_loaders.records import Redirect
from sketch import BASE

MORE = [*PATHS, *(f"/howto/{n}" for n in range(8))]


def hop(source, target):
    return Redirect(BASE + source, target if "://" in target else BASE + target, 301)


def test_each_kind_of_evidence_leads_to_a_successor():
    moves = {"/howto/a": "/1", "/howto/b": "/2", "/howto/c": "/3", "/news/x": "/4"}
    texts = {path: prose(f"new {path}") for path in ("/howto/a", "/news/x")}
    texts["/howto/c"] = prose("/howto/c")[:250] + " " + prose("more", 20)
    texts["/howto/1"] = f"{prose('/howto/1')}</p><p>{prose('/howto/2')}"
    paths = [path for path in MORE if path not in ("/news/y", "/z", "/howto/2", "/howto/3")]
    pages = site(moves, texts, {"/howto/a": "A", "/howto/c": "C"}, paths)
    new = planted(pages, hop("/howto/a", "/1"), hop("/howto/3", "https://other.test/3"))
    assert redirects(planted(site(paths=MORE)), new) == {
        "/howto/a": ("/1", "redirect"),
        "/howto/3": ("https://other.test/3", "redirect"),
        "/howto/b": ("/2", "same text"),
        "/howto/c": ("/3", "similar text"),
        "/news/x": ("/4", "same title"),
        "/howto/2": ("/howto/1", "merged"),
        "/news/y": ("/news/", "nearest section"),
        "/z": (None, "unmatched"),
    }


def test_a_folder_that_is_spelled_like_a_language_may_be_a_department():
    before = {path: path.replace("howto", "hr") for path in PATHS}
    old, new = planted(site(before)), planted(site(before | {"/howto/b": "/leave"}))
    assert redirects(old, new) == {"/hr/b": ("/leave", "same text")}


def test_a_rewritten_page_follows_its_folder():
    moves = {path: path.replace("howto", "guides") for path in PATHS}
    new = planted(site(moves, {"/howto/b": "All new."}, {"/howto/b": "New"}))
    assert redirects(planted(site()), new)["/howto/b"] == ("/guides/b", "renamed folder")


def test_a_discontinued_page_goes_to_neither_its_look_alike_nor_the_home_page():
    shared = prose("stock", 80)
    texts = {path: f"{shared} {prose(path, 8)}" for path in ("/howto/a", "/howto/b")}
    titles = {"/howto/a": "Router 5 GHz", "/howto/b": "Router 2 GHz"}
    old = planted(site(None, texts, titles, MORE))
    kept = [path for path in MORE if path != "/howto/a"]
    new = planted(site({"/howto/b": "/r2"}, texts, titles, kept), hop("/howto/a", "/"))
    assert redirects(old, new) == {
        "/howto/a": ("/howto/", "nearest section"),
        "/howto/b": ("/r2", "same text"),
    }


def test_a_page_that_was_published_twice_has_one_successor():
    twins, text = ["/howto/a", "/news/x"], prose("twice")
    old = planted(site(None, dict.fromkeys(twins, text), dict.fromkeys(twins, "Fees"), MORE))
    kept = [path for path in MORE if path != "/news/x"]
    new = planted(site({"/howto/a": "/1"}, {"/howto/a": text}, {"/howto/a": "Prices"}, kept))
    assert redirects(old, new) == dict.fromkeys(twins, ("/1", "similar text"))


def test_copies_old_redirects_and_later_pages_go_where_their_page_goes():
    pages = site(paths=[*PATHS, "/news/?page=2"])
    old = planted(pages | {"/z?print=1": pages["/z"]}, hop("/older", "/z"))
    old.analysis.first_page[old.capture.find(f"{BASE}/news/?page=2")] = old.capture.find(
        f"{BASE}/news/"
    )
    assert redirects(old, planted(site({"/z": "/last", "/news/": "/blog/"}))) == {
        "/news/": ("/blog/", "same text"),
        "/news/?page=2": ("/blog/", "later page"),
        "/older": ("/last", "old redirect"),
        "/z": ("/last", "same text"),
        "/z?print=1": ("/last", "copy"),
    }


def test_addresses_are_spelled_as_the_site_spells_them():
    def spelled(snapshot, **spellings):
        pages = [
            replace(p, spelling=spellings.get(short(p.url)[1:], "")) for p in snapshot.capture.pages
        ]
        return replace(snapshot, capture=replace(snapshot.capture, pages=tuple(pages)))

    old = spelled(planted(site({"/news/": "/news/index.php"})), z=f"{BASE}/z/")
    new = spelled(planted(site({"/z": "/last"})), last=f"{BASE}/last/")
    assert redirects(old, new) == {
        "/news/index.php": ("/news/", "same path"),
        "/z/": ("/last/", "same text"),
    }


def test_a_page_keeps_its_language_though_another_has_its_very_text():
    paths = ["/", *(f"/{code}/{name}" for code in ("de", "fi") for name in ("", "a", "b", "old"))]
    texts, titles = ({f"/{code}/old": text for code in ("de", "fi")} for text in (prose("x"), "X"))
    moves = {"/de/old": "/de/1", "/fi/old": "/fi/2"}
    longer = {path: text + " More." for path, text in texts.items()}
    old, new = (
        planted(site(None, texts, titles, paths)),
        planted(site(moves, longer, titles, paths)),
    )
    assert {source: target for source, (target, _) in redirects(old, new).items()} == moves


@pytest.mark.parametrize(("declared", "target"), [(False, "/1"), (True, "/howto/")])
def test_only_a_language_that_the_site_states_keeps_a_page_from_its_successor(declared, target):
    def spoken(snapshot, english):
        pages = []
        for page in snapshot.capture.pages:
            code = "en" if short(page.url) in english else "id"
            head = replace(page.head, language=code if declared else "en")
            pages.append(replace(page, language=code, head=head))
        return replace(snapshot, capture=replace(snapshot.capture, pages=tuple(pages)))

    longer = {"/howto/a": prose("/howto/a") + " Free delivery."}
    old = spoken(planted(site()), ["/news/x", "/news/y"])
    new = spoken(planted(site({"/howto/a": "/1"}, longer)), ["/news/x", "/news/y", "/1"])
    assert redirects(old, new)["/howto/a"][0] == target


def test_a_page_that_was_split_is_doubtful_and_names_its_other_half():
    halves = [prose(seed, 50) for seed in "ab"]
    old = planted(site(texts={"/z": " ".join(halves)}, titles={"/z": "Fees"}, paths=MORE))
    texts, titles = (
        dict(zip(("/z1", "/z2"), halves, strict=True)),
        {"/z1": "Fees I", "/z2": "Fees II"},
    )
    new = planted(site(None, texts, titles, [path for path in MORE if path != "/z"] + [*texts]))
    [row] = redirect_map(match_snapshots(old, new))
    assert row.confidence < 0.9
    assert {short(row.new_url), short(row.candidates[0][0])} == {"/z1", "/z2"}


@given(st.integers(0, 1000))
def test_the_sparse_search_finds_what_a_plain_one_does(seed):
    counts = np.random.default_rng(seed).poisson(0.5, (16, 30)).astype(np.float32)
    weights = np.where(counts > 0, 1 + np.log(np.maximum(counts, 1)), 0)
    weights *= np.log(17 / np.maximum((counts > 0).sum(axis=0), 1))
    weights /= np.linalg.norm(weights, axis=1, keepdims=True)
    plain = weights[:8] @ weights[8:].T
    channel = Channel(sparse.csr_array(counts))
    rows, found = channel.nearest(np.arange(8), np.arange(8, 16), 1)
    assert np.allclose(channel.cosines(rows, found), plain.max(axis=1), atol=1e-3)
