"""The sites that the tree model learns from and is measured on, with their true parents."""

from __future__ import annotations

import importlib
import json
import pickle
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from statistics import fmean
from types import ModuleType
from typing import Any
from urllib.parse import unquote

from sitegrove.results.topics import Topic
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.capture.facts import Capture
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import Origin, Page, ParseOptions, Record
from sitegrove_loaders.sources import SourceOptions, read_source

VIEWS = ("published", "blind", "opaque")
GROUPS = {"sites.toml": "documentation", "web.toml": "other", "wild.toml": "wild"}
MOST_PAGES, CUT_PAGES = 1500, 900  # a larger site is cut to whole branches, of this size in all
MADE_SEEDS = range(100, 108)
BASE = "http://site.test/"
TESTS = Path(__file__).resolve().parent.parent / "tests"


def module_in(folder: Path, name: str) -> ModuleType:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    return importlib.import_module(name)


@dataclass(eq=False)
class Case:
    """One view of one site."""

    site: str
    view: str
    group: str
    family: str  # generators that share their layout are left out together
    capture: Capture
    gold: dict[str, Any]  # as the scorer reads it
    scorer: ModuleType

    @cached_property
    def paths(self) -> list[str | None]:
        """Each page's name in the gold."""
        page_of = self.scorer.page_finder(self.gold, self.view, BASE)
        return [page_of(page.url) for page in self.capture.pages]

    @cached_property
    def files(self) -> list[str | None]:
        """Each page's published file, with copies of the home page kept apart."""
        page_of = self.scorer.page_finder(self.gold | {"home": []}, self.view, BASE)
        return [page_of(page.url) for page in self.capture.pages]

    @cached_property
    def names(self) -> list[set[str | None]]:
        """Each page's names in the gold, with those of its copies."""
        page_of = self.scorer.page_finder(self.gold, self.view, BASE)
        return [set(map(page_of, (page.url, *page.aliases))) for page in self.capture.pages]

    @cached_property
    def accepted(self) -> list[list[str]]:
        """The parents that each page or one of its copies declares."""
        parents = self.gold["parents"]
        return [sorted({p for name in own for p in parents.get(name, ())}) for own in self.names]

    def is_right(self, page: int, parent: int) -> bool:
        return not self.names[parent].isdisjoint(self.accepted[page])

    def accuracy_by_page(self, parent: list[int]) -> float:
        """With a page and its copies as one. The scorer takes each copy for a page of its own."""
        return fmean(
            self.is_right(n, p) for n, p in enumerate(parent) if self.accepted[n] and p >= 0
        )

    def score(self, parent: list[int], topics: Sequence[Topic] = ()) -> tuple[float, float | None]:
        """The corpus scorer's parent accuracy, and its topic F1 if the site has true topics."""
        pages = self.capture.pages
        export = {
            "pages": [
                {"url": p.url, "aliases": p.aliases, "parent": pages[up].url if up >= 0 else None}
                for p, up in zip(pages, parent, strict=True)
            ],
            "topics": [{"id": n, "url": t.url, "parent": t.parent} for n, t in enumerate(topics)],
        }
        result = self.scorer.score(export, self.gold, self.view, BASE)
        return result.parent_accuracy, result.topic_f1


def cut(gold: dict[str, Any]) -> dict[str, Any]:
    """The gold of whole branches, drawn at random, with the pages above them and the unscored."""
    parents = gold["parents"]
    if len(parents) <= MOST_PAGES:
        return gold
    lines = {}
    sizes: dict[str, int] = defaultdict(int)
    for page in parents:
        line = [page]
        while line[-1] in parents and parents[line[-1]][0] not in line:
            line.append(parents[line[-1]][0])
        lines[page] = line
        for above in line:
            sizes[above] += 1
    branches: dict[str, list[str]] = defaultdict(list)
    for page, line in lines.items():
        small = [above for above in line if sizes[above] <= CUT_PAGES // 3]
        branches[small[-1] if small else page].append(page)
    kept: set[str] = set()
    for top in random.Random(gold["site"]).sample(sorted(branches), len(branches)):
        if len(kept) + len(branches[top]) <= CUT_PAGES:
            kept.update(branches[top], lines[top])
    names = {old: new for old, new in gold["opaque"].items() if old in kept or old not in parents}
    return gold | {
        "parents": {page: parents[page] for page in parents if page in kept},
        "topics": [(above, page) for above, page in gold["topics"] if page in names],
        "opaque": names,
    }


def read_view(folder: Path, files: Iterable[str]) -> tuple[list[Record], Origin]:
    records: list[Record] = []
    with tempfile.TemporaryDirectory() as scratch, ParsePool(ParseOptions()) as pool:
        for name in files:
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, Path(scratch, name))
        options = SourceOptions(base_url=BASE)
        return records, read_source([Path(scratch)], options, pool, records.append, lambda _: None)


def make_opaque(records: list[Record], names: dict[str, str]) -> Iterator[Page]:
    """The opaque view is the blind one under new names, so it needs no second parse."""

    @cache
    def renamed(url: str) -> str:
        if not url.startswith(BASE):
            return url
        path = unquote(url.removeprefix(BASE).partition("?")[0])
        index = f"{path.rstrip('/')}/index.html".lstrip("/")
        return BASE + (names.get(path) or names.get(index) or "asset.png")

    for page in records:
        if isinstance(page, Page):
            yield replace(
                page,
                url=renamed(page.url),
                head=replace(page.head, trails=()),
                links=tuple(link._replace(url=renamed(link.url)) for link in page.links),
                refresh=page.refresh and renamed(page.refresh),
            )


def load_view(site: Path, view: str, names: dict[str, str], kept: Path) -> Capture:
    def file_of(view: str) -> Path:
        return kept / f"{site.name}-{view}-{len(names)}.pickle"

    def keep(view: str, records: Iterable[Record], origin: Origin) -> None:
        builder = CaptureBuilder()
        for record in records:
            builder.add(record)
        file_of(view).write_bytes(pickle.dumps(replace(builder.finish(origin), texts=())))

    if not file_of(view).exists():
        parsed = "published" if view == "published" else "blind"
        records, origin = read_view(site / parsed, names)
        keep(parsed, records, origin)
        if parsed == "blind":
            keep("opaque", make_opaque(records, names), origin)
    capture: Capture = pickle.loads(file_of(view).read_bytes())
    return capture


def real_cases(shared: Path, prepared: Path, kept: Path, views: Sequence[str]) -> Iterator[Case]:
    """Some views of the prepared sites. Parsed sites are kept in `kept`."""
    scorer, corpus = (module_in(shared / "sites", name) for name in ("score", "corpus"))
    kept.mkdir(parents=True, exist_ok=True)
    for listing, group in GROUPS.items():
        for site in corpus.load_sites(shared / "sites" / listing, []):
            gold = cut(json.loads((prepared / site.name / "gold.json").read_bytes()))
            family = site.generator.partition("-")[0]
            family = "docbook" if family in ("gtk", "boostbook") else family
            family = "wordpress" if family == "woocommerce" else family
            for view in views:
                capture = load_view(prepared / site.name, view, gold["opaque"], kept)
                yield Case(site.name, view, group, family, capture, gold, scorer)


def made_cases(shared: Path) -> Iterator[Case]:
    """Forums, wikis, blogs, shops and news portals from the tests' generator."""
    scorer = module_in(shared / "sites", "score")
    made, sketch = module_in(TESTS / "tree", "made_sites"), module_in(TESTS, "sketch")

    def file_of(path: str) -> str:
        return path[1:] + "index.html" * path.endswith("/")

    for kind in made.KINDS:
        for seed in MADE_SEEDS:
            site = made.make_site(kind, seed)
            gold = {
                "site": kind,
                "home": ["index.html"],
                "parents": {file_of(p): [file_of(above)] for p, above in site.parents().items()},
                "topics": [],
                "opaque": {file_of(node.path): "" for node in site.nodes},
            }
            capture = replace(sketch.capture_of(site.pages()), texts=())
            yield Case(kind, "blind", "made up", kind, capture, gold, scorer)
