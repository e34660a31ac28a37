"""Time every named query on a stored site.

Usage: python tools/bench/queries.py SITE [QUERY...]

A query about one page or section should take under 1 s, and a site-wide one under 10 s. Each runs
twice and the faster counts, since the first also plans it. The status is 1 if any is over.
"""

import sys
import time

from timing import MISSED

from sitegrove.api.connect import open_store
from sitegrove_cypher import statement
from sitegrove_cypher.library import named_queries

DEEPEST = """MATCH (page:Page {site: $site}) WHERE page.click_depth IS NOT NULL
RETURN page.url AS url ORDER BY page.click_depth DESC, url LIMIT 1"""
ABOUT_A_SECTION = ("anchors", "logical-tree", "scores", "neighbourhood")


def main(site: str, *only: str) -> int:
    misses = 0
    with open_store() as store:
        snapshots = store.snapshots(site)
        page = store.query(DEEPEST, {"site": site})[0]["url"]
        section = store.query(statement("lookup/largest-section"), {"site": site})[0]["url"]
        print(f"{site}: {snapshots[0].pages:,} pages; snapshots: {len(snapshots)}")
        print(f"{'query':16}{'about':9}{'rows':>9}{'first s':>9}{'best s':>9}")
        for named in (*named_queries(), *named_queries("pictures")):
            if only and named.name not in only:
                continue
            cases = []
            if url := next((p for p in named.parameters if p.name == "url"), None):
                about = "section" if named.name in ABOUT_A_SECTION else "page"
                cases.append((about, {"url": section if about == "section" else page}, 1))
            if not (url and url.required):
                cases.append(("site", {}, 10))
            for about, values, limit in cases:
                seconds = []
                for _ in range(2):
                    start = time.perf_counter()
                    _, rows = store.table(named.cypher, {**named.defaults, "site": site, **values})
                    seconds.append(time.perf_counter() - start)
                over = min(seconds) > limit
                misses += over
                figures = f"{len(rows):9,}{seconds[0]:9.2f}{min(seconds):9.2f}"
                print(f"{named.name:16}{about:9}{figures}{'  over' * over}", flush=True)
    return MISSED if misses else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
