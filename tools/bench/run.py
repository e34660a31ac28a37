"""Rerun the benchmarks: python tools/bench/run.py SHARED [PART...]

SHARED is the folder of corpora and scorers. The races need nginx, and scrapy and advertools in
this interpreter. Only ratios within one run carry over to another machine.
"""

import argparse
import json
import runpy
import statistics
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import shapes
from timing import Run, timed

import sitegrove

HERE = Path(__file__).parent
MANUAL = Path.home() / ".cache/sitegrove-sites/postgresql/published"


def script(file: Path, *arguments: object) -> None:
    subprocess.run([sys.executable, file, *map(str, arguments)], check=True)


def show(label: str, run: Run, base: Run | None = None) -> None:
    ratio = f"{run.seconds / base.seconds:5.1f} x" if base else " " * 7
    stages = run.stages if len(run.stages) > 1 else ""
    print(f"{label:28}{run.seconds:7.1f} s {ratio}{run.peak_mib:6} MiB  {stages}", flush=True)


def portal(shared: Path, work: Path, pages: int) -> Path:
    if not (folder := work / f"portal-{pages}").exists():
        script(shared / "bench/large_site.py", folder, "--pages", pages)
    return folder


def start(shared: Path, work: Path) -> None:
    for command in ("--help", "sites"):
        seconds = statistics.median(timed(command).seconds for _ in range(7))
        print(f"sitegrove {command}: {seconds:.2f} s")


def race(shared: Path, work: Path) -> None:
    script(shared / "sites/prepare.py", "postgresql")
    script(shared / "bench/race.py", MANUAL, "--only", "sitegrove", "scrapy", "advertools")
    script(shared / "bench/race.py", portal(shared, work, 10_000), "--only", "sitegrove", "scrapy")


def scale(shared: Path, work: Path) -> None:
    serve = runpy.run_path(str(shared / "bench/race.py"))["serve"]
    smaller: dict[str, Run] = {}
    for pages in (10_000, 100_000):
        folder, site = portal(shared, work, pages), f"bench-{pages}"
        with serve(folder) as url:
            runs = {"analyze": timed("analyze", url, "--site", site, "--delay", 0)}
        true = json.loads(Path(f"{folder}.parents.json").read_bytes())
        found = {row["url"]: row["parent"] for row in sitegrove.tree(site, pages=True)}
        right = sum(found.get(url + p) == url + true[p].removesuffix("index.html") for p in true)
        print(f"{pages:,} pages: {right / len(true):.2%} of parents right", flush=True)
        if pages == 100_000:
            script(HERE / "queries.py", site)
        runs["export"] = timed("export", site, "--output", work / "export.json")
        runs["report"] = timed("report", site, "--output", work / "report.html")
        runs["diff"] = timed("diff", site, site)
        runs["reanalyze"] = timed("reanalyze", site)
        runs["delete"] = timed("delete", site, "--yes")
        for verb, run in runs.items():
            show(f"{verb}, {pages:,} pages", run, smaller.get(verb))
        smaller = runs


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


def million(shared: Path, work: Path) -> None:
    show("1,000,000 short pages", analyze_folder(shapes.balanced(1_000_000), work / "million"))


USUAL = {
    "start": start,
    "race": race,
    "scale": scale,
    "shapes": odd_shapes,
    "latency": latency,
    "batch": many_sites,
}
PARTS = USUAL | {"million": million}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument(
        "parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all but the last"
    )
    arguments = parser.parse_args()
    timed("server", "start")
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts or USUAL:
            PARTS[part](arguments.shared.resolve(), Path(scratch))
