"""Rerun the benchmarks: python tools/bench/run.py SHARED [PART...]

SHARED is the folder of corpora and scorers. The races need nginx, and scrapy and advertools in
this interpreter. Only ratios within one run carry over to another machine.
The exit status is 3 if a target was missed, and 1 after a crash.
"""

import argparse
import json
import runpy
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path

import shapes
from timing import MISSED, Run, timed

import sitegrove

HERE = Path(__file__).parent
MANUAL = Path.home() / ".cache/sitegrove-sites/postgresql/published"


missed: list[str] = []


def script(file: Path, *arguments: object) -> None:
    """A crash ends the run. After a missed target, the other parts still run."""
    done = subprocess.run([sys.executable, file, *map(str, arguments)])
    if done.returncode == MISSED:
        missed.append(file.name)
    else:
        done.check_returncode()


def show(label: str, run: Run, base: Run | None = None) -> None:
    ratio = f"{run.seconds / base.seconds:5.1f} x" if base else " " * 7
    stages = run.stages if len(run.stages) > 1 else ""
    print(f"{label:32}{run.seconds:7.1f} s {ratio}{run.peak_mib:6} MiB  {stages}", flush=True)


def portal(shared: Path, folder: Path, pages: int) -> Path:
    script(shared / "bench/large_site.py", folder, "--pages", pages)
    return folder


def start(shared: Path, work: Path) -> None:
    for command in ("--help", "sites"):
        seconds = statistics.median(timed(command).seconds for _ in range(7))
        print(f"sitegrove {command}: {seconds:.2f} s")


def race(shared: Path, work: Path) -> None:
    script(shared / "sites/prepare.py", "postgresql")
    script(shared / "bench/race.py", MANUAL, "--only", "sitegrove", "scrapy", "advertools")
    folder = portal(shared, work / "race", 10_000)
    script(shared / "bench/race.py", folder, "--only", "sitegrove", "scrapy")


def time_verbs(shared: Path, folder: Path, site: str, work: Path) -> Iterator[tuple[str, Run]]:
    """Each verb on one portal. The second snapshot lacks one page in a hundred."""
    serve = runpy.run_path(str(shared / "bench/race.py"))["serve"]
    true = json.loads(Path(f"{folder}.parents.json").read_bytes())
    with serve(folder) as url:
        yield "analyze", timed("analyze", url, "--site", site, "--delay", 0)
        found = {row["url"]: row["parent"] for row in sitegrove.tree(site, pages=True)}
        right = sum(found.get(url + p) == url + true[p].removesuffix("index.html") for p in true)
        print(f"{len(found):,} pages: {right / len(true):.2%} of parents right", flush=True)
        yield "export", timed("export", site, "--output", work / "export.json")
        yield "report", timed("report", site, "--output", work / "report.html")
        yield "reanalyze", timed("reanalyze", site)
        for leaf in sorted(true.keys() - true.values())[::100]:
            (folder / leaf).unlink()
        yield "analyze again", timed("analyze", url, "--site", site, "--delay", 0)
    yield "diff", timed("diff", site)
    script(HERE / "queries.py", site)
    yield "delete", timed("delete", site, "--yes")


def scale(shared: Path, work: Path) -> None:
    smaller: dict[str, Run] = {}
    for pages in (10_000, 100_000):
        folder = portal(shared, work / f"scale-{pages}", pages)
        for verb, run in time_verbs(shared, folder, f"bench-{pages}", work):
            show(f"{verb}, {pages:,} pages", run, smaller.get(verb))
            smaller[verb] = run


def analyze_folder(pages: shapes.Pages, folder: Path) -> Run:
    shapes.write_folder(folder, pages)
    run = timed("analyze", folder, "--site", "bench-shape", "--max-pages", 2_000_000)
    sitegrove.delete("bench-shape")
    return run


def odd_shapes(shared: Path, work: Path) -> None:
    for name, (make, size) in shapes.SHAPES.items():
        small = analyze_folder(make(size // 5), work / f"{name} small")
        show(f"{name}, {size // 5:,} pages", small)
        show(f"{name}, {size:,} pages", analyze_folder(make(size), work / name), small)


def latency(shared: Path, work: Path) -> None:
    script(HERE / "latency.py")


def many_sites(shared: Path, work: Path) -> None:
    show("batch of 500 sites", timed("batch", shapes.write_collection(work / "all.warc.gz", 500)))
    stored = sitegrove.query(
        "MATCH (s:Snapshot) WHERE s.site =~ 'bench-[0-9]+.test' RETURN s.site AS site, "
        "s.stored_at AS at ORDER BY at"
    )
    times = [datetime.fromisoformat(row["at"]).timestamp() for row in stored]
    print(
        f"sites 1 to 100: {times[99] - times[0]:.1f} s; 401 to 500: {times[-1] - times[-100]:.1f} s"
    )
    show("collection query", timed("query", "collection"))
    show("collection report", timed("report", "--all", "--output", work / "all.html"))
    for row in stored:
        sitegrove.delete(row["site"])


def short_pages(pages: int, shared: Path, work: Path) -> None:
    show(f"{pages:,} short pages", analyze_folder(shapes.balanced(pages), work / str(pages)))


USUAL = {
    "start": start,
    "race": race,
    "scale": scale,
    "shapes": odd_shapes,
    "latency": latency,
    "batch": many_sites,
}
PARTS = USUAL | {"large": partial(short_pages, 250_000), "million": partial(short_pages, 1_000_000)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all but the last two"
    )
    arguments = parser.parse_args()
    timed("server", "start")
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts or USUAL:
            PARTS[part](arguments.shared.resolve(), Path(scratch))
    if missed:
        print(f"Targets were missed in {', '.join(missed)}.")
        sys.exit(MISSED)
