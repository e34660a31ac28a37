"""A script that measures a figure of the manual still fits the product."""

import json
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).parents[2] / "tools"


def test_crawl_orders_are_measured_on_a_prepared_site(tmp_path):
    (site := tmp_path / "tiny/published").mkdir(parents=True)
    for name, linked in {"index": "ab", "a": "c", "b": "", "c": ""}.items():
        links = "".join(f'<a href="{other}.html">{other}</a>' for other in linked)
        (site / f"{name}.html").write_text(f"<title>{name}</title>{links}")
    gold = {"topics": [["index.html", "a.html"]], "parents": {"c.html": ["a.html"]}}
    (site.parent / "gold.json").write_text(json.dumps(gold))
    command = [sys.executable, TOOLS / "crawl_orders.py", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == ""
    assert done.stdout.splitlines()[2].split()[:4] == ["tiny", "4", "1", "50.0%"]
