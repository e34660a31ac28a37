import json
import shutil
import subprocess
import tarfile
import threading

import pytest

from crawl.web import page, reply, robots
from sitegrove_loaders.errors import SitegroveError
from sitegrove_loaders.records import Page

PACKAGES = {"vue": "3.5.13", "vue-router": "4.5.0"}
SHELL = """<!DOCTYPE html><html lang="en"><title>Loading</title>
<link rel="stylesheet" href="OTHER/site.css"><div id="app"></div>
<script src="OTHER/vue.js"></script><script src="OTHER/vue-router.js"></script>
<script type="module" src="/static/app.js"></script>"""
APP = """
const Article = {
  data: () => ({ article: null }),
  async created() {
    const address = "OTHER/data" + this.$route.path;
    this.article = await (await fetch(address, { headers: { "X-Api-Key": "public" } })).json();
    document.title = this.article.title;
  },
  template: `<main v-if="article"><h1>{{ article.title }}</h1><tea-note></tea-note>
    <p v-for="to in article.links"><router-link :to="to">{{ to }}</router-link></p></main>`,
};
customElements.define("tea-note", class extends HTMLElement {
  connectedCallback() {
    const { width } = getComputedStyle(document.body);
    this.attachShadow({ mode: "open" }).innerHTML = `<p>Steeped in a pot of ${width}.</p>`;
  }
});
await new Promise((done) => setTimeout(done, 600));  // blank and still, but not done
const routes = [{ path: "/:steps(.*)*", component: Article }];
const router = VueRouter.createRouter({ history: VueRouter.createWebHashHistory(), routes });
Vue.createApp({ template: "<router-view />" }).use(router).mount("#app");
"""
PRYING = """<script>
fetch('/private/data'); fetch('/basket/add/1'); fetch('/buy', {method: 'POST'});
new Image().src = 'OTHER/pixel'; new WebSocket('OTHER'.replace('http', 'ws'));
fetch('OTHER/closed').then(() => document.title = 'Read', () => document.title = 'Refused');
</script>"""


@pytest.fixture(scope="module")
def framework(pytestconfig):
    """The browser builds of Vue and its router, fetched from npm once."""
    folder = pytestconfig.cache.mkdir("npm")
    scripts = {}
    for name, version in PACKAGES.items():
        if not (package := folder / f"{name}-{version}.tgz").exists():
            command = [shutil.which("npm") or "npm", "pack", "--silent", f"{name}@{version}"]
            subprocess.run(command, cwd=folder, check=True)
        with tarfile.open(package) as archive:
            script = archive.extractfile(f"package/dist/{name}.global.prod.js").read()
        scripts[f"/{name}.js"] = reply(script, content_type="text/javascript")
    return scripts


def test_an_application_loads_its_framework_and_data_from_another_host(
    site, other, crawl, framework
):
    together = threading.Barrier(2, timeout=120)

    def data(title, *links, waits=False):
        def answer(request):
            if waits:
                together.wait()
            body = json.dumps({"title": title, "links": links})
            status = 200 if request.headers["X-Api-Key"] == "public" else 401
            return reply(body, status, access_control_allow_origin=site.origin)

        return answer

    site.routes = {
        "/": reply(SHELL.replace("OTHER", other.origin)),
        "/static/app.js": reply(APP.replace("OTHER", other.origin), content_type="text/javascript"),
    }
    other.routes = framework | {
        "/site.css": reply("body { width: 321px }", content_type="text/css"),
        "/data/": data("Teas", "/green", "/black/assam", "/logout"),
        "/data/green": data("Thé vert", "/", waits=True),
        "/data/black/assam": data("Assam", waits=True),
    }
    result = crawl(render=True, headers="X-Key: secret", timeout=120)
    assert result.pages == {
        "/": "Teas",
        "/?hash-route=/green": "Thé vert",
        "/?hash-route=/black/assam": "Assam",
    }
    pages = [record for record in result.records if isinstance(record, Page)]
    assert all("Steeped in a pot of 321px." in found.lines for found in pages)
    assert result.capture().pages[-1].public_url == f"{site.origin}/#/green"
    assert {request.headers["X-Key"] for request in site.requests} == {"secret"}
    assert {request.headers["X-Key"] for request in other.requests} == {None}
    assert sorted(other.asked) == sorted(other.routes)

    site.requests, other.requests = [], []
    assert crawl(render=True, headers="X-Key: secret").records == result.records
    assert site.asked == other.asked == []


def test_scripts_keep_to_the_crawls_rules_and_cost_only_their_own_page(site, other, crawl):
    site.routes = {
        "/robots.txt": robots("User-agent: *", "Disallow: /private"),
        "/": page("Home", "prying", "old", "stuck"),
        "/prying": reply(PRYING.replace("OTHER", other.origin)),
        "/old": reply("<script>location.replace('/')</script>"),
        "/stuck": reply("<script>for (;;);</script>"),
    }
    other.routes = {"/closed": reply("Not for other sites")}
    result = crawl(render=True, timeout=8)
    assert result.pages == {"/": "Home", "/prying": "Refused", "/old": ""}
    assert f"{site.origin}/" in {r.refresh for r in result.records if isinstance(r, Page)}
    assert "did not end within 8 s" in result.misses["/stuck"][1]
    assert (sorted(site.asked), other.asked) == (["/", "/old", "/prying", "/stuck"], ["/closed"])
    assert any("rendered without 2 files" in note for note in result.origin.notes)


def test_a_missing_browser_is_named_before_any_request(site, crawl, monkeypatch, tmp_path):
    monkeypatch.setenv("SITEGROVE_CHROMIUM", str(tmp_path / "absent"))
    with pytest.raises(SitegroveError, match="SITEGROVE_CHROMIUM"):
        crawl(render=True)
    assert not site.requests
