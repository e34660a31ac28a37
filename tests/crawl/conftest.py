from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from crawl.web import Result, Site, run_crawl
from sitegrove_loaders.crawl import polite


@pytest.fixture(autouse=True)
def direct_and_impatient(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setattr(polite, "_WAITS", (0.0,) * 4)


@pytest.fixture
def site() -> Iterator[Site]:
    with Site() as server:
        yield server


@pytest.fixture
def other() -> Iterator[Site]:
    with Site() as server:
        yield server


@pytest.fixture
def journal(tmp_path: Path) -> Path:
    return tmp_path / "journal"


@pytest.fixture
def crawl(site: Site, journal: Path) -> Callable[..., Result]:
    """`crawl("/docs/", max_pages=3)` crawls `site`."""
    return lambda path="/", **options: run_crawl(site.origin + path, journal, **options)
