"""Fail if accuracy on a quick part of the corpora falls below its floor.

    python tools/check_floors.py SHARED

The trail, text and tree models have seen these pages, so the floors catch regressions and are
no estimate for other sites: docs/accuracy.md has those. Lower a floor only with a reason.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TRAIL_F1 = {"overall": 0.95, "marked-up": 0.98, "chinese": 0.85}
TEXT_F1 = {"overall": 0.86, "article": 0.94, "documentation": 0.95}  # on the fifth fold
# (list of sites, sites, view): the floor of mean parent accuracy
PARENTS = {
    ("sites.toml", "httpd", "published"): 0.98,
    ("sites.toml", "ant handbook-zh", "blind"): 0.95,
    ("sites.toml", "handbook-zh", "opaque"): 0.95,
    ("web.toml", "tju-crs", "opaque"): 0.95,
}
SUBJECTS = {"pages_right": 0.90, "subsites_found": 0.85, "verdict_right": 1.0}
PORTAL = {"diffused_accuracy": 0.90, "subsite_recall": 0.85, "assignment_accuracy": 0.85}
# (part of audit/score.py, a site that PARENTS prepares): a metric and its floor
ADVICE = {("findings", "tju-crs"): ("net", 0.92), ("links", "httpd"): ("recall", 0.78)}
# (part of migration/score.py, metric): the floor on one small site
CHANGES = {
    ("redirects", "right"): 0.95,
    ("redirects", "confident_precision"): 0.97,
    ("monitoring", "f1"): 0.95,
}


def score(script: Path, *arguments: object) -> Any:
    command = [sys.executable, str(script), *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def measure(shared: Path) -> Iterator[tuple[str, float, float]]:
    groups = score(shared / "breadcrumbs/score.py", "--no-url")["groups"]
    for group, floor in TRAIL_F1.items():
        yield f"trail F1, {group}", groups[group]["trail_f1"], floor
    groups = score(shared / "text/score.py", "--fold", 4)["groups"]
    for group, floor in TEXT_F1.items():
        yield f"main text F1, {group}", groups[group]["f1"], floor
    for (listing, sites, view), floor in PARENTS.items():
        chosen = [*sites.split(), "--sites", str(shared / "sites" / listing)]
        subprocess.run([sys.executable, shared / "sites/prepare.py", *chosen], check=True)
        means = score(shared / "sites/score.py", *chosen, "--view", view)["macro"][view]
        yield f"parents, {sites}, {view}", means["parent_accuracy"], floor
    for (part, site), (metric, floor) in ADVICE.items():
        means = score(shared / "audit/score.py", site, "--part", part)[part]["macro"]
        yield f"{part}, {site}, {metric}", means[metric], floor
    summary = score(shared / "migration/score.py", "tju-crs", "--seed", 7)["summary"]
    for (part, metric), floor in CHANGES.items():
        yield f"{part}, tju-crs, {metric}", summary[part][metric], floor
    chosen = ["noventa", "--sites", str(shared / "sites/wild.toml")]
    subprocess.run([sys.executable, shared / "sites/prepare.py", *chosen], check=True)
    means = score(shared / "sites/subjects.py", *chosen)["mean"]
    for metric, floor in SUBJECTS.items():
        yield f"subjects, noventa, {metric}", means[metric], floor
    portals = score(shared / "domains/score.py", "--only", "portal-flat-en", "--pages", 500)
    for name, row in portals["sites"].items():
        for metric, floor in PORTAL.items():
            yield f"{name}, {metric}", row[metric], floor


if __name__ == "__main__":
    below = 0
    for label, value, floor in measure(Path(sys.argv[1])):
        below += value < floor
        print(f"{'BELOW' if value < floor else 'ok':6}{value:.3f}  floor {floor:.2f}  {label}")
    sys.exit(1 if below else 0)
