"""Write the fixtures of the current graph and backup formats into tests/store/formats.

Run it once for each new format number, and keep the files of the earlier ones:

    python tools/freeze_store_formats.py
"""

import json
import sys
from pathlib import Path

from sitegrove.api.backup import backup
from sitegrove.api.connect import open_store
from sitegrove.store.backup import FORMAT as BACKUP_FORMAT
from sitegrove.store.schema import FORMAT as GRAPH_FORMAT

TESTS = Path(__file__).parent.parent / "tests"
SITE = "frozen-sample"


def main() -> None:
    sys.path.insert(0, str(TESTS))
    from store.graphs import dump
    from store.sample import MEMORY, load

    folder = TESTS / "store" / "formats"
    folder.mkdir(exist_ok=True)
    with open_store() as store:
        load(store, SITE, "2024-01-01T10:00:00Z")
        try:
            load(store, SITE)
            store.remember(SITE, MEMORY)
            backup(SITE, folder / f"backup-{BACKUP_FORMAT}.sitegrove")
            graph = dump(store, SITE)
        finally:
            store.delete(SITE)
    parts = (
        f'"{part}": [\n' + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]"
        for part, rows in graph.items()
    )
    text = "{\n" + ",\n".join(parts) + "\n}\n"
    (folder / f"graph-{GRAPH_FORMAT}.json").write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
