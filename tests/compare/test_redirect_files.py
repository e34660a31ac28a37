"""A redirect map on real servers, and the check of a map against them."""

import csv
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from compare.web_servers import ask, free_port, running
from sitegrove import CrawlOptions, SitegroveError, SitegroveWarning
from sitegrove.api.redirects import check_redirects, write_redirects
from sitegrove.output.redirects.plan import Move, launched
from sketch import write_site

pytestmark = pytest.mark.filterwarnings("error::sitegrove.SitegroveWarning")

SERVERS = ["nginx", "apache", "htaccess"]
PAGES = [
    "/",
    "/new",
    "/about.html",
    "/shop/",
    "/index.php",
    "/café",
    "/a b",
    "/$1",
    "/team",
    "/q'r",
]
MAP = {
    "/old": "/new",
    "/older": "/old",
    "/docs/": "/shop/",
    "/about.html": "/about",  # which the server answers from that very file
    "/shop/index.html": "/shop/",
    "/Team": "/team",
    "/NEWS": "/new",
    "/news": "/team",
    "/index.php": "/",
    "/index.php?page=1": "/new",
    "/index.php?page=2&q=%C3%A9+a.b": "/index.php?page=3",
    "/?p=7": "/team",
    "/%E6%96%B0%E9%97%BB/": "/caf%C3%A9",
    "/%D0%C2%CE%C5.htm": "/a%20b",  # GBK
    "/a+b(1).*[x]$": "/q'r",
    "/%22;%20%7D%20$host%5C%23${x}:y": "/$1",
    "/" + "long/" * 200: "/new#part",
}
QUICK = CrawlOptions(delay=0, concurrency=1)


@pytest.fixture
def folder():
    """Not under `tmp_path`, which Apache's own user may not enter."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        write_site(Path(name, "www"), dict.fromkeys(PAGES, "<title>Page</title>"))
        yield Path(name).resolve()


def table(folder, rows, old="", new=""):
    with (folder / "map.csv").open("w", newline="", encoding="utf-8") as file:
        addresses = ((old + source, target and new + target) for source, target in rows.items())
        csv.writer(file).writerows([("old_url", "new_url"), *addresses])
    return folder / "map.csv"


def write_rules(kind, file, **options):
    form = "nginx" if kind == "nginx" else "apache"
    return write_redirects(file, file.with_name("rules.conf"), format=form, **options)


@pytest.mark.parametrize("kind", SERVERS)
def test_a_server_sends_each_old_address_to_its_page_in_one_hop(kind, folder):
    port = free_port()
    file = table(folder, MAP | {"/lost": ""}, *[f"http://127.0.0.1:{port}"] * 2)
    write_rules(kind, file)
    with running(kind, folder, port):
        rows = check_redirects(file, crawl=QUICK)
        assert [row for row in rows if row["verdict"] != "ok"] == []
        assert len(rows) == len(MAP)
        expected = {
            "/older": (301, "/new"),
            "/old/": (301, "/new"),
            "/docs": (301, "/shop/"),
            "/docs/index.html": (301, "/shop/"),
            "/old?utm_source=mail": (301, "/new?utm_source=mail"),
            "/index.php?page=1&utm_source=mail": (301, "/new"),
            "/index.php?utm_source=mail": (301, "/"),
            "/index.php?page=2&q=%c3%a9+a.b": (301, "/index.php?page=3"),
            "/%e6%96%b0%e9%97%bb/": (301, "/caf%C3%A9"),
            "/" + "long/" * 200: (301, "/new#part"),
            **dict.fromkeys(["/", "/?p=70", "/index.php?page=11", "/app/x"], (200, "")),
            **dict.fromkeys(["/lost", "/old/more", "/x/old", "/aab1x", "/aboutxhtml"], (404, "")),
        }
        assert {target: ask(port, target) for target in expected} == expected


@pytest.mark.parametrize("kind", SERVERS)
def test_a_server_that_has_both_hosts_of_a_move_redirects_only_the_old(kind, folder):
    port, rows = free_port(), {"/": "/", "/new": "/new", "/old": "/team"}
    file = table(folder, rows, "https://example.org", "https://staging.example.org")
    write_rules(kind, file, to="example.com")
    with running(kind, folder, port):
        assert ask(port, "/new", "example.org") == (301, "https://example.com/new")
        assert ask(port, "/old", "example.org") == (301, "https://example.com/team")
        assert ask(port, "/new", "example.com") == (200, "")


def test_nginx_takes_many_addresses(folder):
    port = free_port()
    rows = {f"/news/{n}-{'word-' * (n % 17)}story.html": "/new" for n in range(5000)}
    write_rules("nginx", table(folder, rows))
    with running("nginx", folder, port):
        assert ask(port, "/news/1700-story.html") == (301, "/new")


def test_the_check_names_what_is_wrong(folder, cli):
    port = free_port()
    (folder / "www/robots.txt").write_text("User-agent: *\nDisallow: /barred\n")
    (folder / "rules.conf").write_text(
        "RewriteEngine On\n"
        + "".join(
            f"RewriteRule ^/{source}$ {target} [R={status},L]\n"
            for source, target, status in [
                ("fine", "/new", 301),
                ("for-now", "/new", 302),
                ("twice", "/fine", 301),
                ("astray", "/", 301),
                ("dead", "/nowhere", 301),
                ("round", "/back", 301),
                ("back", "/round", 301),
            ]
        )
    )
    sources = ["/fine", "/for-now", "/twice", "/astray", "/round", "/forgotten", "/barred"]
    rows = dict.fromkeys(sources, "/new") | {"/dead": "/nowhere", "/team": "/team"}
    with running("apache", folder, port):
        arguments = table(folder, rows), "--at", f"http://127.0.0.1:{port}", "--delay", 0
        done = cli("redirects", "check", *arguments, "--json", check=False)
    assert done.returncode == 3
    assert [row["verdict"] for row in json.loads(done.stdout)] == [
        "ok", "temporary", "chain", "wrong target", "loop", "no redirect", "unreachable",
        "target fails", "ok",
    ]  # fmt: skip


def test_a_staging_host_stays_out_of_a_redirects_file(folder):
    rows = {"/same": "/same", "/a:b*/": "/c:d", "/item?id=3&x": "/new", "/caf%C3%A9": "/new"}
    file = table(folder, rows, "https://example.org", "https://staging.example.org")
    with pytest.warns(SitegroveWarning, match="lead to https://example.org"):
        [written] = write_redirects(file, folder / "_redirects")
    assert written.read_text().splitlines()[2:] == [
        "/item id=3 x= /new 301",
        "/a%3Ab%2A/ /c%3Ad 301",
        "/a%3Ab%2A/index.html /c%3Ad 301",
        "/caf%C3%A9 /new 301",
    ]


def test_each_old_host_gets_its_own_file(folder):
    rows = {"a.org/x": "/1", "a.org/y": "/2", "blog.a.org/x": "/3"}
    files = write_redirects(
        table(folder, rows, "https://", "https://a.org"), folder / "apache.conf"
    )
    assert [file.name for file in files] == ["apache.conf", "apache-blog.a.org.conf"]
    assert "^/?x$ https://a.org/3 " in files[1].read_text()
    assert "/3" not in files[0].read_text()


@pytest.mark.parametrize(
    ("rows", "name", "message"),
    [
        ({"/a": "/b", "/b": "/a"}, "nginx.conf", "in a circle"),
        ({"/a": "/b", "/a#top": "/c"}, "nginx.conf", "line 3: .* already has another target"),
        ({"a.html": "/b"}, "nginx.conf", "line 2: old_url is 'a.html'"),
        ({"/a": "/b"}, "redirects.conf", "Which server"),
        ({"/a": "/b"}, ".htaccess", "rules that sitegrove did not write"),
    ],
)
def test_a_map_that_cannot_be_written_changes_nothing(folder, rows, name, message):
    (folder / ".htaccess").write_text("Require valid-user\n")
    with pytest.raises(SitegroveError, match=message):
        write_redirects(table(folder, rows), folder / name)
    assert sorted(file.name for file in folder.iterdir()) == [".htaccess", "map.csv", "www"]
    assert (folder / ".htaccess").read_text() == "Require valid-user\n"


@given(st.dictionaries(st.integers(0, 9), st.integers(0, 4)))
def test_every_chain_is_cut_to_its_end(steps):
    def end(n):
        return end(n + steps[n]) if steps.get(n) else n

    moves = [Move(f"http://a.org/{n}", f"http://a.org/{n + step}") for n, step in steps.items()]
    assert launched(moves, None) == [(f"http://a.org/{n}", f"http://a.org/{end(n)}") for n in steps]
