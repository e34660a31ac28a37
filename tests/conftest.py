"""Fixtures for every test: a real Neo4j, the real command, loopback servers and a browser."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING

import pytest
from hypothesis import HealthCheck, settings

from sitegrove import server
from sitegrove.connection import Connection, configured_connection

if TYPE_CHECKING:
    from playwright.sync_api import Browser

    from sitegrove.store import Store

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

CHOSEN_HOME = os.environ.get("SITEGROVE_TEST_HOME")
TEST_HOME = Path(CHOSEN_HOME or Path(__file__).parent.parent / ".tools" / "home").resolve()


def pytest_configure() -> None:
    """Keep every test, and every command that it runs, away from the user's own data."""
    for name in list(os.environ):
        if name.startswith("NEO4J_"):
            del os.environ[name]
    for name, value in list(os.environ.items()):
        if name.startswith("SITEGROVE_TEST_NEO4J_"):
            os.environ[name.removeprefix("SITEGROVE_TEST_")] = value
    os.environ["SITEGROVE_HOME"] = str(TEST_HOME)


def pytest_unconfigure(config: pytest.Config) -> None:
    """Under pytest-xdist the workers share the server, so only their controller stops it."""
    if not CHOSEN_HOME and not hasattr(config, "workerinput"):
        server.stop(server.Instance(TEST_HOME))


@pytest.fixture(scope="session")
def neo4j() -> Connection:
    """The server that commands and API calls use. Other tests share it: use `site_name`."""
    return configured_connection() or server.ensure_running(print, server.Instance(TEST_HOME))


@pytest.fixture(scope="session")
def store(neo4j: Connection) -> Iterator[Store]:
    from sitegrove.store import Store

    with Store(neo4j) as store:
        yield store


@pytest.fixture
def own_server(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[server.Instance]:
    """An empty home that this test's commands use, for a server that it may stop or kill.

    Nothing runs until a command or `server.ensure_running()` starts it.
    `own_server.process().kill()` is a crash.
    """
    instance = server.Instance((tmp_path / "own-home").resolve())
    instance.home.mkdir()
    downloads = server.Instance(TEST_HOME).downloads
    downloads.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":  # links need a privilege there
        shutil.copytree(downloads, instance.downloads)
    else:
        instance.downloads.symlink_to(downloads)
    monkeypatch.setenv("SITEGROVE_HOME", str(instance.home))
    monkeypatch.delenv("NEO4J_URI", raising=False)
    # A short-lived server starts sooner without the optimising compiler.
    monkeypatch.setenv("_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
    yield instance
    if process := instance.process():
        process.kill()


@pytest.fixture
def site_name(neo4j: Connection) -> Iterator[str]:
    """A name that no other test uses. Sites whose names start with it are deleted afterwards."""
    from sitegrove.store import Store

    name = f"test-{uuid.uuid4().hex[:12]}"
    yield name
    with Store(neo4j) as store:
        made = "MATCH (site:Site) WHERE site.name STARTS WITH $name RETURN site.name AS name"
        for row in store.query(made, {"name": name}):
            store.delete(row["name"])


@pytest.fixture(scope="session")
def cli() -> Callable[..., subprocess.CompletedProcess[str]]:
    """`cli("tree", name)` runs the installed command and returns its status and output.

    It fails on a non-zero status unless given `check=False`. `env` adds variables, and other
    keywords go to `subprocess.run`.
    """
    program = shutil.which("sitegrove", path=Path(sys.executable).parent) or "sitegrove"

    def run(
        *arguments: object, check: bool = True, env: dict[str, str] | None = None, **options
    ) -> subprocess.CompletedProcess[str]:
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(
            [program, *map(str, arguments)],
            env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
            capture_output=True,
            encoding="utf-8",
            **{"timeout": 600, **options},
        )
        assert "Traceback (most recent call last)" not in result.stderr, result.stderr
        assert not check or result.returncode == 0, result.stderr
        return result

    return run


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


@pytest.fixture
def serve() -> Iterator[Callable[[Path], str]]:
    """`serve(folder)` serves it on loopback and returns its address, which ends in a slash."""
    with ExitStack() as stack:

        def start(folder: Path) -> str:
            handler = partial(QuietHandler, directory=str(folder))
            web = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
            threading.Thread(target=web.serve_forever, args=(0.02,), daemon=True).start()
            stack.callback(web.shutdown)
            return f"http://127.0.0.1:{web.server_port}/"

        yield start


@pytest.fixture(scope="module")
def chromium() -> Iterator[Browser]:
    """The browser that `--render` would use.

    It lasts for one module, because Playwright's event loop blocks any other in its thread.
    """
    from playwright.sync_api import sync_playwright

    from sitegrove_loaders.crawl.render import installed_chromium

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=installed_chromium())
        yield browser
        browser.close()
