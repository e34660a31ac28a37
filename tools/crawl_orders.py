"""How soon each crawl order meets a site's topics, on the prepared sites that have trails.

    python tools/crawl_orders.py ~/.cache/sitegrove-sites --plot docs/images/crawl-orders.svg

It runs the crawler's own walk and frontier, and reads the pages from disk. A gold topic is known
once a fetched page's gold trail names it, the page itself included. It fails if `topics` misses
its target.
"""

from __future__ import annotations

import argparse
import json
import pickle
import sys
from collections import deque
from pathlib import Path
from statistics import fmean
from urllib.parse import unquote

from sitegrove_loaders.crawl.frontier import Job, Visit
from sitegrove_loaders.crawl.options import ORDERS, CrawlOptions, Order
from sitegrove_loaders.crawl.walk import Walk
from sitegrove_loaders.parse.pool import ParsePool
from sitegrove_loaders.records import Miss, Page, ParseOptions, Redirect, Response, Scope, State

BASE = "http://site.test/"
KNOWN_SHARE = 0.8
TARGET = 0.3
COLOURS = {"topics": "#009e73", "breadth": "#0072b2", "depth": "#d55e00"}


class Site:
    """A folder that answers as a static web server does, with its gold topics."""

    def __init__(self, folder: Path, cache: Path | None) -> None:
        gold = json.loads((folder / "gold.json").read_bytes())
        self.name = folder.name
        self.topics = {child for _, child in gold["topics"]}
        self._parents = {child: parent for parent, child in gold["topics"]}
        self._parents |= {page: parents[0] for page, parents in gold["parents"].items()}
        self._root = folder / "published"
        self._cache = cache / f"{self.name}.pickle" if cache else None
        self._records: dict[str, Page | Redirect | Miss] = {}
        if self._cache and self._cache.exists():
            self._records = pickle.loads(self._cache.read_bytes())
        self._jobs: deque[Job] = deque()

    def save(self) -> None:
        if self._cache and not self._cache.exists():
            self._cache.parent.mkdir(parents=True, exist_ok=True)
            self._cache.write_bytes(pickle.dumps(self._records))

    def __len__(self) -> int:
        return len(self._jobs)

    def add(self, visit: Visit) -> None:
        if visit.url not in self._records:
            self._records[visit.url] = self._answer(visit.url)
        self._jobs.append(Job(visit, self._records[visit.url]))

    def next(self) -> Job:
        return self._jobs.popleft()

    def _answer(self, url: str) -> Page | Redirect | Miss:
        file = self._root / file_name(url)
        try:
            if file.is_dir():
                return Redirect(url, url.partition("?")[0] + "/", 301)
            body = file.read_bytes()
        except (OSError, ValueError):
            return Miss(url, State.FAILED, "no such file", 404)
        if file.suffix not in (".html", ".htm"):
            return Miss(url, State.NOT_HTML, file.suffix)
        return next(ParsePool(ParseOptions()).map([Response(url, body, "text/html")]))

    def trail(self, url: str) -> set[str]:
        names: set[str] = set()
        name: str | None = file_name(url)
        while name and name not in names:
            names.add(name)
            name = self._parents.get(name)
        return names


def file_name(url: str) -> str:
    path = unquote(url.removeprefix(BASE).partition("?")[0]).lstrip("/")
    return f"{path}index.html" if not path or path.endswith("/") else path


def curve(site: Site, order: Order) -> list[float]:
    """After each page, the share of the topics that a whole crawl knows."""
    walk = Walk(Scope(BASE), CrawlOptions(order=order), lambda _: None, logged_in=False)
    walk.add_seed(f"{BASE}index.html")
    known: set[str] = set()
    counts = []
    for record in walk.run(site):
        if isinstance(record, Page):
            known |= site.trail(record.url) & site.topics
            counts.append(len(known))
    return [count / len(known) for count in counts]


def share_needed(shares: list[float]) -> float:
    return next(n for n, share in enumerate(shares, 1) if share >= KNOWN_SHARE) / len(shares)


def plot(curves: dict[str, list[list[float]]]) -> str:
    """The mean curve of each order, as SVG."""

    def at(x: float, y: float) -> tuple[float, float]:
        return round(70 + 540 * x, 1), round(330 - 300 * y, 1)

    def text(x: float, y: float, words: str, more: str = 'text-anchor="middle"') -> str:
        return f'<text x="{x}" y="{y}" {more}>{words}</text>'

    def line(points: list[tuple[float, float]], colour: str, width: float = 1) -> str:
        path = " ".join(f"{x},{y}" for x, y in points)
        return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'

    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 390" role="img" '
        'font-family="sans-serif" font-size="14">',
        "<title>Topics known against pages fetched, for three crawl orders</title>",
        '<rect width="640" height="390" fill="white"/>',
        text(340, 378, f"pages fetched (mean of {len(curves['topics'])} sites)"),
        text(-180, 20, "topics known", 'text-anchor="middle" transform="rotate(-90)"'),
    ]
    for tick in (n / 5 for n in range(6)):
        x, y = at(tick, tick)
        parts += [line([at(tick, 0), at(tick, 1)], "#ddd"), text(x, 350, f"{tick:.0%}")]
        parts += [line([at(0, tick), at(1, tick)], "#ddd"), text(46, y + 5, f"{tick:.0%}")]
    for row, (order, colour) in enumerate(COLOURS.items()):
        steps = (n / 200 for n in range(1, 201))
        means = [(x, fmean(c[max(0, round(x * len(c)) - 1)] for c in curves[order])) for x in steps]
        y = 250 + 24 * row
        parts.append(line([at(0, 0), *(at(*point) for point in means)], colour, 2.5))
        parts.append(line([(440, y), (470, y)], colour, 2.5))
        parts.append(text(480, y + 5, f"--order {order}", 'text-anchor="start"'))
    return "\n".join([*parts, "</svg>", ""])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path, help="the folder of prepared sites")
    parser.add_argument("sites", nargs="*", help="default: all that have trails")
    parser.add_argument("--cache", type=Path, help="keep parsed pages here between runs")
    parser.add_argument("--plot", type=Path, help="write the curves to this SVG file")
    arguments = parser.parse_args()

    curves: dict[str, list[list[float]]] = {order: [] for order in ORDERS}
    print(f"Pages fetched when {KNOWN_SHARE:.0%} of the topics are known")
    print(f"{'site':16}{'pages':>7}{'topics':>8}" + "".join(f"{order:>9}" for order in ORDERS))
    for gold in sorted(arguments.corpus.glob("*/gold.json")):
        if arguments.sites and gold.parent.name not in arguments.sites:
            continue
        site = Site(gold.parent, arguments.cache)
        if site.topics:
            for order in ORDERS:
                curves[order].append(curve(site, order))
            site.save()
            shares = "".join(f"{share_needed(curves[order][-1]):9.1%}" for order in ORDERS)
            print(f"{site.name:16}{len(curves['topics'][-1]):7}{len(site.topics):8}{shares}")
    if not curves["topics"]:
        parser.error(f"no prepared site with trails in {arguments.corpus}")
    means = {order: fmean(map(share_needed, curves[order])) for order in ORDERS}
    print(f"{'mean':31}" + "".join(f"{means[order]:9.1%}" for order in ORDERS))
    if arguments.plot:
        arguments.plot.parent.mkdir(parents=True, exist_ok=True)
        arguments.plot.write_text(plot(curves), encoding="utf-8")
    return 0 if means["topics"] < min(TARGET, means["breadth"]) else 1


if __name__ == "__main__":
    sys.exit(main())
