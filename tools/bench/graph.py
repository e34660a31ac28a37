"""What it costs to keep sites in the graph: python tools/bench/graph.py SHARED PART...

SHARED is the folder of corpora and scorers, and the portals are served by nginx. Each figure is a
ratio within one run, by the clock and by the CPU time of sitegrove and its private Neo4j together.
The exit status is 3 if a ratio by the clock is over its limit, and 1 after a crash.
"""

import argparse
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import shapes
from timing import MISSED, timed

from sitegrove.analysis.run import analyze_capture
from sitegrove.api.connect import open_store
from sitegrove.server import Instance
from sitegrove.settings import Settings

SITE = "bench-graph"
AGAINST_RELEASE = 1.5


class Cost(NamedTuple):
    seconds: float
    cpu: float
    peak_mib: int

    def __str__(self) -> str:
        return f"{self.seconds:7.1f} s {self.cpu:7.1f} CPU s {self.peak_mib:5} MiB"


def cpu_so_far() -> float:
    own, server = os.times(), Instance().process()
    return own.children_user + own.children_system + (sum(server.cpu_times()[:2]) if server else 0)


def cost(*arguments: object, runs: int = 1) -> Cost:
    """Of the fastest run."""
    costs = []
    for _ in range(runs):
        before, run = cpu_so_far(), timed(*arguments)
        costs.append(Cost(run.seconds, cpu_so_far() - before, run.peak_mib))
    print(f"  {arguments[0]:10}{min(costs)}", flush=True)
    return min(costs)


class Bench:
    def __init__(self, options: argparse.Namespace, work: Path) -> None:
        self.options, self.work, self.missed = options, work, False

    def compare(self, label: str, measured: Cost, base: Cost, limit: float) -> None:
        ratio = measured.seconds / base.seconds
        self.missed |= ratio > limit
        verdict = f"over {limit}" if ratio > limit else ""
        print(f"{label}: {ratio:.2f}, by CPU {measured.cpu / base.cpu:.2f} {verdict}", flush=True)

    @contextmanager
    def portal(self, pages: int) -> Iterator[None]:
        print(f"A portal of {pages:,} pages", flush=True)
        folder, tools = self.work / str(pages), self.options.shared / "bench"
        command = [sys.executable, tools / "large_site.py", folder, f"--pages={pages}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with runpy.run_path(str(tools / "race.py"))["serve"](folder) as url:
            cost("analyze", url, "--site", SITE, "--delay", 0)
        yield
        cost("delete", SITE, "--yes")

    def release(self) -> None:
        """An older checkout stores a portal in a home of its own, which this one then migrates."""
        roots = (str(self.options.release / root) for root in ("platform", "loaders", "cypher"))
        (home := self.work / "home").mkdir()
        (home / "downloads").symlink_to(Instance().downloads)

        def outputs() -> dict[str, Cost]:
            files = {"export": "site.json", "report": "site.html"}
            return {v: cost(v, SITE, "-o", self.work / file, runs=2) for v, file in files.items()}

        with mock.patch.dict(os.environ, SITEGROVE_HOME=str(home)):
            own_path = os.environ.get("PYTHONPATH", "")
            os.environ["PYTHONPATH"] = os.pathsep.join(roots)
            timed("server", "start")
            try:
                with self.portal(self.options.pages):
                    before = outputs()
                    os.environ["PYTHONPATH"] = own_path
                    print("This checkout, whose first command migrates the portal", flush=True)
                    cost("sites")
                    for verb, now in outputs().items():
                        self.compare(
                            f"{verb} against the release", now, before[verb], AGAINST_RELEASE
                        )
            finally:
                timed("server", "stop")

    def largest(self) -> None:
        """Short pages are stored, replaced and deleted. It is enough that nothing fails.

        Only the store is under test, so the pages are not parsed, and are analysed once.
        """
        capture = shapes.capture_of_folders(self.options.short_pages)
        analysis = analyze_capture(capture, Settings(tree="folders"))
        print(f"{len(capture.pages):,} short pages, {len(capture.links):,} links", flush=True)
        for step in ("store", "replace"):
            started = time.perf_counter()
            with open_store() as store, store.draft(SITE, capture) as draft:
                draft.publish(analysis)
            print(f"  {step:10}{time.perf_counter() - started:7.1f} s", flush=True)
        cost("delete", SITE, "--yes")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("parts", nargs="+", choices=("release", "largest"))
    parser.add_argument("--pages", type=int, default=10_000)
    parser.add_argument("--short-pages", type=int, default=1_000_000)
    parser.add_argument("--release", type=Path, help="the last release; install what it needs too")
    options = parser.parse_args()
    if "release" in options.parts and not options.release:
        parser.error("the part `release` needs --release")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for part in options.parts:
            if part != "release":
                timed("server", "start")
            getattr(bench, part)()
    return MISSED if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
