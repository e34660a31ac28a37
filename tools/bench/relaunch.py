"""CPU time of a comparison in which every page has moved and lost half of its text.

    python tools/bench/relaunch.py 1000 10000

No rule pairs such pages, so the model gets them all. Reading the snapshots is not counted.
"""

import sys
import time

import numpy as np

from sitegrove.analysis.run import analyze_capture
from sitegrove.compare.changes import compare
from sitegrove.compare.redirects import redirect_map
from sitegrove.results import Snapshot
from sitegrove.settings import Settings
from sitegrove_loaders.capture.builder import CaptureBuilder
from sitegrove_loaders.parse.page import parse_page
from sitegrove_loaders.records import Origin, ParseOptions, Response, Scope

BASE = "https://site.test/"
WORDS, VOCABULARY = 300, 100_000


def snapshot(texts: list[list[str]], paths: list[str]) -> Snapshot:
    """Each page has ten children, and its last three words as its title."""
    titles = [" ".join(text[-3:]) for text in texts]
    builder = CaptureBuilder()
    for n, text in enumerate(texts):
        linked = max(n - 1, 0) // 10, *range(10 * n + 1, min(10 * n + 11, len(texts)))
        items = "".join(f'<li><a href="/{paths[m]}">{titles[m]}</a>' for m in linked)
        markup = f"<title>{titles[n]}</title><p>{' '.join(text)}.<ul>{items}</ul>"
        response = Response(BASE + paths[n], markup.encode(), "text/html")
        builder.add(parse_page(response, ParseOptions()))
    capture = builder.finish(Origin("crawl", BASE, BASE, Scope(BASE), "2025-01-01T00:00:00Z"))
    return Snapshot("bench", "1", capture, analyze_capture(capture, Settings()))


def measure(size: int) -> str:
    random = np.random.default_rng(1)
    letters = random.choice([*"abdefgiklmnoprstu"], (VOCABULARY, 7))
    words = np.array(list(map("".join, letters)))
    odds = 1 / np.arange(1, VOCABULARY + 1)
    before, fresh = random.choice(VOCABULARY, (2, size, WORDS), p=odds / odds.sum())
    after = np.where(np.repeat(random.random((size, WORDS // 10)) < 0.5, 10, axis=1), before, fresh)
    old_paths = ["", *(f"old/{n}" for n in range(1, size))]
    new_paths = ["", *(f"new/{size + n}" for n in random.permutation(size - 1))]
    old = snapshot([words[text].tolist() for text in before], old_paths)
    new = snapshot([words[text].tolist() for text in after], new_paths)
    start = time.process_time()
    rows = redirect_map(compare(old, new).match)
    seconds = time.process_time() - start
    truth = {BASE + a: BASE + b for a, b in zip(old_paths, new_paths, strict=True)}
    right = np.mean([truth[row.old_url] == row.new_url for row in rows])
    return f"{size:9,} pages a side {seconds:7.1f} s {right:7.3f} right"


if __name__ == "__main__":
    measure(100)  # loads SciPy and the model
    for size in sys.argv[1:]:
        print(measure(int(size)), flush=True)
