"""The Changes view's data: the new tree, with removed pages put back and every change marked."""

from __future__ import annotations

import numpy as np

from sitegrove.analysis.sections import short_titles
from sitegrove.compare.changes import compare
from sitegrove.output.changes import REDIRECT_COLUMNS, redirect_rows
from sitegrove.results import Snapshot


def changes_data(old: Snapshot, new: Snapshot) -> dict[str, object]:
    changes = compare(old, new)
    size, old_titles = len(new.capture.pages), short_titles(old.capture)
    node = {pair.old: pair.new for pair in changes.pairs}
    node |= {page: size + n for n, page in enumerate(changes.removed)}
    node[-1] = new.capture.root  # for an old root that is gone
    old_parent = old.analysis.tree.parent.tolist()
    parent = [
        *new.analysis.tree.parent.tolist(),
        *(node.get(old_parent[n], node[-1]) for n in changes.removed),
    ]
    marked = {
        "added": list(changes.added),
        "removed": [node[page] for page in changes.removed],
        "moved": [pair.new for pair in changes.moved],
        "re-parented": [pair.new for pair in changes.reparented],
        "edited": [pair.new for pair in changes.edited],
        "unlinked": [pair.new for pair in changes.unlinked],
    }
    marks = np.zeros(len(parent), dtype=np.uint8)
    for bit, nodes in enumerate(marked.values()):
        marks[nodes] |= 1 << bit
    origin = old.capture.origin
    return {
        "changeParent": np.array(parent),
        "changeMarks": marks,
        "changes": {
            "before": {"name": old.site, "takenAt": origin.taken_at, "pages": len(old_titles)},
            "notes": [
                f"The {age} snapshot is incomplete ({reason}), so pages may only seem {change}."
                for age, snapshot, change in (("earlier", old, "added"), ("later", new, "removed"))
                if (reason := snapshot.capture.origin.partial)
            ],
            "kinds": list(marked),
            "counts": [len(nodes) for nodes in marked.values()],
            "removedTitles": [old_titles[page] for page in changes.removed],
            "tables": [
                {
                    "name": "redirect-map",
                    "title": "Redirect map",
                    "columns": REDIRECT_COLUMNS,
                    "rows": [list(row.values()) for row in redirect_rows(old, new, changes)],
                },
                {
                    "name": "section-changes",
                    "title": "Sections that changed in size",
                    "columns": ["section", "change", "old_pages", "pages"],
                    "rows": [[s.title, s.change, s.before, s.after] for s in changes.sections],
                },
            ],
        },
    }
