import json
import os
import shutil
from pathlib import Path

import pytest

import sitegrove
from sitegrove.api.naming import default_name
from sketch import html, write_site

PORTAL = Path(__file__).parents[2] / "examples" / "portal"
SHOP = {
    "/": html("Shop", "tea/", "jam/"),
    "/tea/": html("Tea", "green", "black", "white"),
    "/jam/": html("Jam", "plum", "quince", "fig"),
    **{f"/tea/{name}": html(name) for name in ("green", "black", "white")},
    **{f"/jam/{name}": html(name) for name in ("plum", "quince", "fig")},
}


@pytest.fixture
def shop(tmp_path):
    return write_site(tmp_path / "shop", SHOP)


def test_the_example_portal_from_crawl_to_deletion(cli, serve, site_name):
    done = cli("analyze", serve(PORTAL), "--site", site_name, "--delay", "0")
    assert "1 failed" in done.stdout and "complete" in done.stdout and "mixed" in done.stdout
    assert "Analysing" in done.stderr

    export = json.loads(cli("export", site_name, "--format", "json").stdout)
    assert [failure["status"] for failure in export["failures"]] == [404]
    assert {s["domain"] for s in export["subsites"]} == {"travel", "medicine", "sport", "food"}
    tree = json.loads(cli("tree", site_name, "--depth", "1", "--json").stdout)
    assert [row["depth"] for row in tree] == [0, 1, 1, 1, 1]
    assert tree[0]["pages"] == len(export["pages"])
    assert {row["url"] for row in tree[1:]} == {s["root"] for s in export["subsites"]}
    assert tree[1]["title"] in cli("topics", site_name).stdout
    assert "outside every sub-site" in cli("subsites", site_name).stdout
    assert site_name in cli("sites").stdout
    assert sitegrove.query("disagree", site=site_name) == []  # its addresses are flat

    assert "--yes" in cli("delete", site_name, check=False).stderr
    cli("delete", site_name, "--yes")
    assert "There is no site" in cli("tree", site_name, check=False).stderr
    assert not list(Path(os.environ["SITEGROVE_HOME"]).glob(f"sites/{site_name}*"))


@pytest.mark.parametrize(
    ("located", "scope", "name"),
    [
        ("https://www.site.test", None, "site.test"),
        ("https://site.test/docs/", None, "site.test-docs"),
        ("https://site.test/docs?lang=en", None, "site.test-docs"),
        ("https://site.test/docs/3.11", None, "site.test-docs-3.11"),
        ("https://site.test/docs/sitemap.xml", None, "site.test-docs"),
        ([Path("all.warc.gz")], "site.test/blog", "site.test-blog"),
        ([Path("all.warc.gz")], None, "all"),
    ],
)
def test_a_site_is_named_for_its_host_and_folder(located, scope, name):
    assert default_name(located, scope) == name


def test_the_same_input_gives_the_same_result(cli, site_name):
    exports = []
    for seed in ("1", "2"):
        cli("analyze", PORTAL, "--site", site_name + seed, "-q", env={"PYTHONHASHSEED": seed})
        export = json.loads(cli("export", site_name + seed, "--format", "json").stdout)
        exports.append(export | {"site": export["site"]["domains"]})
    assert exports[0] == exports[1]


def test_reanalysis_needs_only_the_graph_and_keeps_its_settings(tmp_path, site_name):
    copy = shutil.copytree(PORTAL, tmp_path / "copy")
    first = sitegrove.analyze(copy, site=site_name)
    shutil.rmtree(copy)
    assert sitegrove.reanalyze(site_name)["tree"] == first["tree"]
    assert len(sitegrove.reanalyze(site_name, settings={"tree": "folders"})["tree"]) == 1
    assert len(sitegrove.reanalyze(site_name)["tree"]) == 1


def test_corrections_survive_a_new_analysis_until_forgotten(cli, shop, tmp_path, site_name):
    file = tmp_path / "fixes.txt"
    file.write_text("# ours\nparent tea/white jam/\nparent gone /\n", encoding="utf-8-sig")
    done = cli("analyze", shop, "--site", site_name, "--corrections", file, "--quiet")
    assert done.stderr == "Corrections, line 3: no page matches gone; left out.\n"
    with pytest.warns(sitegrove.SitegroveWarning, match="line 3"):
        sitegrove.analyze(shop, site=site_name)
    said = cli("explain", site_name, "tea/white").stdout
    assert said.startswith("Jam > white") and "by a correction" in said and "Runner-up  Tea" in said
    sitegrove.reanalyze(site_name, corrections="")
    assert sitegrove.explain(site_name, "/tea/white")["path"] == ["Tea"]


def test_a_trail_selector_is_remembered(tmp_path, site_name):
    trail = '<p id="w"><a href="/jam/">Sweet things</a></p>'
    folder = write_site(tmp_path, SHOP | {"/tea/green": html("green", body=trail)})
    sitegrove.analyze(folder, site=site_name, trail_selector="#w")
    sitegrove.analyze(folder, site=site_name)
    assert sitegrove.explain(site_name, "tea/green")["trail"][0]["name"] == "Sweet things"


def test_a_mirror_does_not_say_that_no_link_is_broken(cli, shop, site_name):
    assert "cannot show which links" in cli("analyze", shop, "--site", site_name).stdout
    with pytest.warns(sitegrove.SitegroveWarning, match="cannot show which links"):
        assert sitegrove.query("broken", site=site_name) == []


def test_a_capped_site_is_marked_wherever_it_is_shown(cli, shop, site_name):
    assert "PARTIAL" in cli("analyze", shop, "--site", site_name, "--max-pages", "3").stdout
    assert "is partial" in cli("tree", site_name).stderr
    assert next(site for site in sitegrove.sites() if site["site"] == site_name)["partial"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["example.org"], "https://example.org"),
        (["ftp://127.0.0.1/"], "no valid http"),
        ([PORTAL, "--set", "tre=rules"], "Did you mean tree?"),
        ([PORTAL, "--set", "tree=best"], "tree is one of learned"),
        ([PORTAL, "--model", "none-such"], "none-such"),
        ([PORTAL, "--corrections", "absent.txt"], "absent.txt"),
    ],
)
def test_a_refusal_is_one_line(cli, site_name, arguments, cause):
    done = cli("analyze", *arguments, "--site", site_name, "--quiet", check=False)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr


def test_inspect_needs_no_database_and_prints_no_escape(cli, tmp_path):
    trail = '<div class="breadcrumb"><a href="/">Home</a> &gt; <a href="./">Pots</a> &gt; K</div>'
    (file := tmp_path / "page.html").write_text(html("K\x1b[31m\x9b", body=trail), encoding="utf-8")
    nowhere = {"NEO4J_URI": "bolt://127.0.0.1:1"}
    done = cli("inspect", file, "--json", "--url", "http://shop.test/pots/k", env=nowhere)
    assert json.loads(done.stdout)["trail"][1] == {"name": "Pots", "url": "http://shop.test/pots/"}
    both = cli("inspect", tmp_path / "absent.html", file, check=False)
    assert both.returncode == 1 and "absent.html" in both.stderr and "Home > Pots" in both.stdout
    assert not {"\x1b", "\x9b"} & set(both.stdout + done.stdout)


def test_a_flag_that_cannot_apply_is_named(shop, serve, site_name):
    with pytest.warns(sitegrove.SitegroveWarning, match="--exclude had no effect.*mirror"):
        sitegrove.analyze(shop, site=site_name, crawl=sitegrove.CrawlOptions(exclude="jam"))
    with pytest.warns(sitegrove.SitegroveWarning, match="--as-of had no effect.*crawl"):
        quick = sitegrove.CrawlOptions(delay=0)
        sitegrove.analyze(serve(shop), site=site_name, crawl=quick, as_of="2020")


def test_a_lone_ignored_parameter_is_one_name(serve, site_name, tmp_path):
    folder = write_site(tmp_path / "site", {"/": html("Home", "/?id=1", "/?ref_a=1")})
    quick = sitegrove.CrawlOptions(delay=0)
    summary = sitegrove.analyze(
        serve(folder), site=site_name, crawl=quick, ignore_parameters="ref_*"
    )
    assert summary["pages"] == 2
