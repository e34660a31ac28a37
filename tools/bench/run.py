"""Rerun the benchmarks: python tools/bench/run.py SHARED [PART...]

SHARED is the folder of corpora and scorers. It needs nginx, and scrapy, fastwarc and
"resiliparse<2" in this interpreter. Only ratios within one run carry over to another machine.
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
PREPARED = Path.home() / ".cache/sitegrove-sites"
REAL_SITES = {
    "postgresql": "sites.toml",
    "xiaofei": "wild.toml",
    "okc-free-press": "web.toml",
    "radixtalk": "wild.toml",
    "imss": "web.toml",
    "lpinnova": "web.toml",
}

SHARE_OF_ANALYZE = {"analyze again": 0.5, "report": 0.25, "reanalyze": 0.15}
# (verb, the pages that 100,000 are compared with): how many times as long it may take
GROWTH = {
    **{(verb, 1000): 2 for verb in ("explain", "tree", "subsites")},
    **{(verb, 10_000): 11 for verb in ("delete", "audit", "suggest", "diff")},
}
PEAK_GIB = 1.5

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


def real_sites(shared: Path, *names: str) -> list[Path]:
    for name in names:
        script(shared / "sites/prepare.py", name, "--sites", shared / "sites" / REAL_SITES[name])
    return [PREPARED / name / "published" for name in names]


def hold(label: str, ratio: float, most: float) -> None:
    print(f"{label}: {ratio:.2f}{f', over {most:.2f}' * (ratio > most)}", flush=True)
    if ratio > most:
        missed.append(label)


def race(shared: Path, work: Path) -> None:
    leads = dict.fromkeys(real_sites(shared, "postgresql", "xiaofei", "okc-free-press"), 2)
    for folder, lead in (leads | {portal(shared, work / "race", 10_000): 3}).items():
        command = [sys.executable, shared / "bench/race.py", folder, "--json", "--only"]
        rows = json.loads(subprocess.check_output([*command, "sitegrove", "scrapy"]))
        print(folder, rows)
        ratio = rows["sitegrove"]["seconds"] / rows["scrapy"]["seconds"]
        hold("our time over Scrapy's", ratio, 1 / lead)


def archive(shared: Path, work: Path) -> None:
    script(HERE / "archive.py", *real_sites(shared, *REAL_SITES))


def time_verbs(shared: Path, folder: Path, site: str, work: Path) -> Iterator[tuple[str, Run]]:
    """Each verb on one portal. Before the second crawl, one page in a hundred is edited."""
    serve = runpy.run_path(str(shared / "bench/race.py"))["serve"]
    true = json.loads(Path(f"{folder}.parents.json").read_bytes())
    leaves = sorted(true.keys() - true.values())
    article = leaves[len(leaves) // 2]
    with serve(folder) as url:
        yield "analyze", timed("analyze", url, "--site", site, "--delay", 0)
        for leaf in leaves[::100]:
            page = (folder / leaf).read_bytes()
            (folder / leaf).write_bytes(page.replace(b"<p>", b"<p>This was corrected. ", 1))
        yield "analyze again", timed("analyze", url, "--site", site, "--delay", 0)
    found = {row["url"]: row["parent"] for row in sitegrove.tree(site, pages=True)}
    right = sum(found.get(url + p) == url + true[p].removesuffix("index.html") for p in true)
    print(f"{len(found):,} pages: {right / len(true):.2%} of parents right", flush=True)
    for verb, *arguments in (("explain", article), ("tree",), ("subsites",)):
        yield verb, min((timed(verb, site, *arguments) for _ in range(3)), key=lambda r: r.seconds)
    yield "export", timed("export", site, "--output", work / "export.json")
    yield "report", timed("report", site, "--output", work / "report.html")
    for verb in ("audit", "suggest", "diff"):
        yield verb, timed(verb, site)
    other = max(set(true.values()) - {true[article], "index.html"})
    (fixes := work / "fixes.txt").write_text(f"parent /{article} /{other}")
    yield "reanalyze", timed("reanalyze", site, "--corrections", fixes)
    yield "delete", timed("delete", site, "--yes")


def scale(shared: Path, work: Path, sizes: tuple[int, ...] = (1000, 10_000, 100_000)) -> None:
    runs: dict[int, dict[str, Run]] = {}
    for pages in sizes:
        folder, own = portal(shared, work / f"scale-{pages}", pages), runs.setdefault(pages, {})
        for verb, own[verb] in time_verbs(shared, folder, f"bench-{pages}", work):
            show(f"{verb}, {pages:,} pages", own[verb], runs.get(pages // 10, {}).get(verb))
        for verb, most in SHARE_OF_ANALYZE.items() if pages > 1000 else ():
            hold(f"{verb} over analyze", own[verb].seconds / own["analyze"].seconds, most)
    if large := runs.get(100_000):
        for (verb, pages), most in GROWTH.items():
            ratio = large[verb].seconds / runs[pages][verb].seconds
            hold(f"{verb}, 100,000 pages over {pages:,}", ratio, most)
        hold("peak GiB", large["analyze"].peak_mib / 1024, PEAK_GIB)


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


USUAL = {
    "start": start,
    "race": race,
    "archive": archive,
    "scale": scale,
    "shapes": odd_shapes,
    "latency": latency,
    "batch": many_sites,
}
PARTS = USUAL | {"scale-small": partial(scale, sizes=(1000, 10_000))}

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
    if missed:
        print(f"Targets were missed in {', '.join(missed)}.")
        sys.exit(MISSED)
